use fastrand::Rng;
use statechart_dsl::__private::syntax::{Run, Syntax};
use statechart_tests::mutation::{mutate, seeds};
use statechart_tests::random::{self, Features};

const EVERYTHING: &str = include_str!("../../../tests/input/everything.sc");

const PARTS: &str = include_str!("../../../tests/input/parts.sc");

fn format(text: &str) -> Option<String> {
    super::format("chart.sc".as_ref(), text.as_bytes()).ok()
}

/// The tokens, less the `;` and `,` that a layout may add or drop, and apart from them the rest of
/// the text: the comments.
fn content(text: &str) -> (String, String) {
    let syntax = Syntax::without_imports("chart.sc".as_ref(), text.as_bytes());
    let (tokens, text) = (&syntax.tokens, &syntax.sources.files()[0].text);
    let end = syntax.documents[0]
        .items
        .last()
        .map_or(0, |item| item.run.end);
    let squeeze = |text: &str| {
        text.replace(
            |letter: char| letter.is_whitespace() || ";,".contains(letter),
            "",
        )
    };
    let words = Run::new(0, end)
        .indices()
        .map(|at| squeeze(tokens.text(at)))
        .filter(|word| !word.is_empty());
    (words.collect::<Vec<_>>().join(" "), squeeze(text))
}

/// What the later stages make of it, in words that do not depend on the layout.
fn meaning(text: &str) -> Vec<String> {
    let (charts, findings) = statechart_dsl::__private::chart::from_text(text);
    let pictures = charts.iter().map(statechart_dsl::__private::picture::dot);
    pictures.chain([findings.is_empty().to_string()]).collect()
}

fn assert_sound(text: &str) {
    let Some(once) = format(text) else { return };
    assert_eq!(content(&once), content(text), "{text}\n{once}");
    assert_eq!(meaning(&once), meaning(text), "{text}\n{once}");
    assert_eq!(format(&once).as_ref(), Some(&once), "{text}");
}

/// Puts comments and line breaks between tokens.
fn scatter(text: &str, rng: &mut Rng) -> String {
    let fillers = [
        "\n",
        "\n\n\n",
        " // note\n",
        "\n// line\n",
        " /* a /* b */ */ ",
        "\n/* c\n d */",
        "\n\n// e\n\n",
        "\t",
    ];
    let syntax = Syntax::without_imports("chart.sc".as_ref(), text.as_bytes());
    let end = syntax.documents[0].items.last().unwrap().run.end;
    let rarity = rng.usize(2..40);
    let mut text = text.to_owned();
    for token in (0..end).rev().map(|at| &syntax.tokens[at]) {
        if !token.is_joint && !token.text.starts_with("//") && rng.usize(..rarity) == 0 {
            text.insert_str(token.span.end as usize, fillers[rng.usize(..fillers.len())]);
        }
    }
    text
}

#[test]
fn formatting_keeps_every_comment_and_the_meaning_and_is_idempotent() {
    for seed in seeds(200) {
        let mut rng = Rng::with_seed(seed);
        let text = if seed % 4 == 1 {
            PARTS.to_owned()
        } else if seed % 2 == 0 {
            EVERYTHING.to_owned()
        } else {
            random::chart(seed, 5, Features::some(seed))
        };
        let scattered = scatter(&text, &mut rng);
        assert!(format(&scattered).is_some(), "{scattered}");
        assert_sound(&scattered);
        assert_sound(&mutate(&text, &mut rng));
    }
}

#[test]
fn sums_ranges_and_arms_are_spaced_as_in_rust() {
    let messy = "machine M{var a:-1..=3=0;first on E if a+1<=-a&&A.b<2 do a-=1,a=f(a);
choice C match f(&x).await{Ok(1..)|Err(_)if g=>A;
_=>B;}}";
    let tidy = "machine M {
    var a: -1..=3 = 0;
    first on E if a + 1 <= -a && A.b < 2 do a -= 1, a = f(a);
    choice C match f(&x).await {
        Ok(1..) | Err(_) if g => A;
        _ => B;
    }
}
";
    assert_eq!(format(messy).unwrap(), tidy);
}

#[test]
fn constants_and_expressions_are_spaced_as_in_rust() {
    let messy = "machine M{const N:u8=2*(A+1);assert never in(S)for more than(N+1)*1s;
on E(v)if v.any(|x|*x>N)&&let Some(k)=f(v as u8)do hp=(hp-k).max(0);}";
    let tidy = "machine M {
    const N: u8 = 2 * (A + 1);
    assert never in(S) for more than (N + 1) * 1s;
    on E(v) if v.any(|x| *x > N) && let Some(k) = f(v as u8) do hp = (hp - k).max(0);
}
";
    assert_eq!(format(messy).unwrap(), tidy);
}

#[test]
fn a_messy_file_is_laid_out() {
    let messy = r#"

// Before everything.
import"parts.sc" ;
#[derive( Clone )] pub machine Door<T:?Sized>( key:&'static T ){ events{Open,Knock{loud:bool},}


  state Shut{on Open if!in(Locked)&&has_key=>Ajar do creak,light( &mut lamp );};  // Trailing.
state Ajar{ state Wide{}

    // On its own.
      on Knock{loud:true,..} if is_anyone_at_home&&is_willing_to_come_to_the_door=>Ajar.Wide do greet_the_visitor,offer_them_tea;
            enter do {
                cx.log( "kept  as it is" );
            };
    // Last in the body.
}}"#;
    let tidy = r#"// Before everything.
import "parts.sc";
#[derive(Clone)]
pub machine Door<T: ?Sized>(key: &'static T) {
    events { Open, Knock { loud: bool } }

    state Shut { on Open if !in(Locked) && has_key => Ajar do creak, light(&mut lamp); } // Trailing.
    state Ajar {
        state Wide {}

        // On its own.
        on Knock { loud: true, .. } if is_anyone_at_home && is_willing_to_come_to_the_door
            => Ajar.Wide do greet_the_visitor, offer_them_tea;
        enter do {
            cx.log( "kept  as it is" );
        };
        // Last in the body.
    }
}
"#;
    assert_eq!(format(messy).unwrap(), tidy);
}

#[test]
fn a_list_of_events_that_cannot_be_split_is_left_as_it_is() {
    for events in ["{,}", "{ A,, B }", "{ A, <B, C,, }", "{ A, #[x] }"] {
        let text = format!("machine M {{\n    events {events}\n    state A;\n}}\n");
        assert_eq!(format(&text).as_ref(), Some(&text));
    }
}

#[test]
fn marks_that_were_apart_do_not_become_an_operator() {
    for value in [
        "(. = d)",
        "(! = d)",
        "(- > d)",
        "(& = d)",
        "(* = d)",
        "A::< <T>::B>",
    ] {
        let text = format!("machine M {{\n    let x: u8 = {value};\n}}\n");
        assert_eq!(format(&text).as_ref(), Some(&text));
    }
}

#[test]
fn a_qualified_path_is_spaced_as_rustfmt_would() {
    for ty in [
        "<T as Add>::Output",
        "Vec<<T as Add>::Output>",
        "(u8, &<T>::Item)",
    ] {
        let text = format!("machine M {{\n    let x: {ty} = <T as Default>::default();\n}}\n");
        assert_eq!(format(&text).as_ref(), Some(&text));
    }
}
