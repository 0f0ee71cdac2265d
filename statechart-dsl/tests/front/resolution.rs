use crate::{chart, labels, messages, read};
use quote::{ToTokens, quote};
use statechart_dsl::__private::chart::*;
use statechart_dsl::__private::syntax::Syntax;
use std::time::Duration;

/// The label of each transition's first target.
fn targets(chart: &Chart) -> Vec<&str> {
    let first = |transition: &Transition| match &transition.effect {
        Effect::Go { targets, .. } => &*chart[targets.states[0]].label,
        _ => "-",
    };
    chart.transitions.iter().map(first).collect()
}

fn signatures(chart: &Chart) -> Vec<String> {
    let spell = |ty: &syn::Type| ty.to_token_stream().to_string().replace(' ', "");
    let signature = |function: &Function| {
        let params = function
            .params
            .iter()
            .map(|param| format!("{}: {}", param.name.text, spell(&param.ty)));
        let returns = function
            .returns
            .as_ref()
            .map_or(String::new(), |ty| format!(" -> {}", spell(ty)));
        format!(
            "{:?} {}({}){returns}",
            function.role,
            function.name.text,
            params.collect::<Vec<_>>().join(", ")
        )
    };
    chart.functions.iter().map(signature).collect()
}

#[test]
fn a_name_is_found_among_children_then_outward_then_anywhere() {
    let chart = chart(
        "machine M {
            state Off;
            state Alarm { state Off; state On { on A => Off; on B => M.Off; on C => Dim; on D => Light.Off; } }
            state Light { state Off; state Dim { on A => Off; } }
        }",
    );
    assert_eq!(
        targets(&chart),
        ["Alarm.Off", "Off", "Dim", "Light.Off", "Light.Off"]
    );
}

#[test]
fn namesakes_get_as_many_prefixes_as_tell_them_apart() {
    let chart =
        chart("machine M { state A { state X; } state B { state A { state X; } state X; } }");
    assert_eq!(labels(&chart), ["A", "A.X", "B", "B.A", "B.A.X", "B.X"]);
}

#[test]
fn keywords_are_contextual() {
    let chart = chart(
        "machine M { state on { on state => push; on r#done => r#pop; } state push; state pop; }",
    );
    assert_eq!(targets(&chart), ["push", "pop"]);
    assert_eq!(chart.events[1].label, "done");
}

#[test]
fn signatures_are_inferred_from_uses() {
    let chart = chart(
        "machine M {
            events<'a> { Say(&'a str), Move { x: i32, y: u8 } }
            view draw(canvas: &mut Canvas);
            state A {
                let map: Map<u8, u8> = load(from);
                on Say(text) if is_rude(text) do log(text), log(\"said\");
                on Move { y, ref x } do go(x, y, &mut map, y), stop(3, true);
                on Move { y, .. } do stop(y, false);
                after wait(&map);
                during draw do paint(canvas);
            }
        }",
    );
    let expected = [
        "Action load(from: ::core::option::Option<MStateId>) -> Map<u8,u8>",
        "Guard is_rude(text: &'_str)",
        "Action log(text: &'_str)",
        "Action go(x: &i32, y: u8, map: &mutMap<u8,u8>, y4: u8)",
        "Action stop(y: u8, value: bool)",
        "Time wait(map: &Map<u8,u8>)",
        "View paint(canvas: &mutCanvas)",
    ];
    assert_eq!(signatures(&chart), expected);
}

#[test]
fn a_block_lists_the_names_that_it_mentions() {
    let chart = chart(
        r#"machine M(a: u8, b: u8, c: u8, d: u8, e: usize, f: u8) {
            context cx: World;
            enter do { cx.a = Thing { b: 0..c }; println!("{d:e$} {{f}}"); let _ = "{f}"; };
            state A;
        }"#,
    );
    let ActionKind::Block(block) = &chart.states[0].enter[0][0].kind else {
        panic!()
    };
    let names: Vec<_> = block.uses.iter().map(|(_, name)| &name.text).collect();
    assert_eq!(names, ["cx", "c", "d", "e"]);
    assert_eq!(block.position, "3:22");
}

#[test]
fn times_are_exact_and_round_up_to_ticks() {
    let real = chart("machine M { state A { after 0.1s; after 2min; after 1_500us; } }");
    let durations = real
        .transitions
        .iter()
        .map(|transition| match transition.trigger {
            Trigger::After(Time::Duration(duration)) => duration,
            _ => panic!(),
        });
    assert!(durations.eq([100_000, 120_000_000, 1_500].map(Duration::from_micros)));
    let ticked = chart(
        "#[allow(statechart::inexact_time)] machine M { clock 60hz; state A { after 10ms; } }",
    );
    assert!(matches!(
        ticked.transitions[0].trigger,
        Trigger::After(Time::Ticks(1))
    ));
}

#[test]
fn a_fragment_is_resolved_where_it_is_included() {
    let chart = chart(
        "fragment Attack { state Aim { on Miss => Rest; } }
        machine M { state Foot { include Attack; state Rest; } state Tank { include Attack; state Rest; } }",
    );
    assert_eq!(targets(&chart), ["Foot.Rest", "Tank.Rest"]);
}

#[test]
fn a_faulty_item_is_left_out_but_its_functions_stay() {
    let (charts, findings) = from_text(
        "machine M {
            events { Hit(u32) }
            state A { on Hti(n) if is_big(n) => Nowhere do hurt(n); on Hit => => A do beep; }
        }",
    );
    assert_eq!(findings.len(), 3);
    assert!(charts[0].transitions.is_empty());
    assert_eq!(
        signatures(&charts[0]),
        [
            "Guard is_big(n: u32)",
            "Action hurt(n: u32)",
            "Action beep()"
        ]
    );
}

#[test]
fn every_use_of_a_name_is_recorded() {
    let text = "machine M { events { Go } state A { state B; on Go if in(B) => A.B; } }";
    let chart = chart(text);
    let name = |symbol| match symbol {
        Symbol::State(state) => &chart[state].name.text,
        Symbol::Event(event) => &chart[event].name.text,
        _ => unreachable!(),
    };
    assert_eq!(chart.references.len(), 4);
    assert!(
        chart
            .references
            .iter()
            .all(|&(span, symbol)| text[span.range()] == **name(symbol))
    );
}

#[test]
fn texts_are_the_same_from_a_macro_and_from_any_layout() {
    let texts = |chart: &Chart| {
        let transition = &chart.transitions[0];
        let Written {
            trigger,
            guard,
            target,
            ..
        } = &transition.written;
        [
            trigger,
            guard,
            target,
            &transition.actions[0].text,
            &chart.states[1].data[0].text,
        ]
        .map(String::clone)
    };
    let cramped = chart(
        "machine M{events{Go{x:u8,y:Key}}error E;state A{let v:Vec<Vec<u8>>=Vec::new();
        on Go{y:Key::Up,..}if!in(A)&&(g||h)=>reenter A do f(&mut v)?;}}",
    );
    let input = quote! {
        machine M {
            events { Go { x: u8, y: Key } }
            error E;
            state A {
                let v: Vec<Vec<u8>> = Vec::new();
                on Go { y: Key::Up, .. } if !in(A) && (g || h) => reenter A do f(&mut v)?;
            }
        }
    };
    let (charts, findings) = resolve(&Syntax::from_macro(input, "".as_ref()));
    assert_eq!(findings, []);
    let expected = [
        "on Go { y: Key::Up, .. }",
        "!in(A) && (g || h)",
        "reenter A",
        "f(&mut v)?",
        "v: Vec<Vec<u8>> = Vec::new()",
    ];
    assert_eq!(texts(&cramped), expected);
    assert_eq!(texts(&charts[0]), expected);
}

#[test]
fn a_rust_file_is_read_in_place() {
    let text = r##"
        // statechart! { in a comment }
        const S: &str = r#"statechart! { "in a string" }"#;
        macro_rules! make { ($name:ident) => { statechart! { machine $name { state A; } } } }
        fn f<'a>(_: &'a u8) -> char { statechart! { machine M { state A { on Go => Bee; } } } '}' }
    "##;
    let (charts, findings) = read("main.rs", text);
    assert_eq!(charts.len(), 1);
    assert_eq!(messages(&findings), ["there is no state `Bee`"]);
    assert_eq!(&text[findings[0].span.range()], "Bee");
}

#[test]
fn a_borrowed_type_with_a_plus_gets_parentheses() {
    use quote::ToTokens;
    let chart = crate::chart("machine M { state A(x: dyn B + C) { enter do f(&mut x); } }");
    let ty = chart.functions[0].params[0].ty.to_token_stream();
    assert_eq!(ty.to_string(), "& mut (dyn B + C)");
}

#[test]
fn each_include_is_an_expansion_of_its_own() {
    let chart = chart(
        "fragment Inner { state Leaf { on Go; } }
        fragment Outer { state Middle { include Inner; } }
        machine M { state A { include Outer; } state B { include Inner; on Stop; } }",
    );
    let includes = |expansion| {
        let chain = std::iter::successors(expansion, |&copy: &ExpansionId| chart[copy].outer);
        let names = chain.map(|copy| {
            format!(
                "{} in {}",
                chart[copy].include.text, chart[chart[copy].state].label
            )
        });
        names.collect::<Vec<_>>().join(", ")
    };
    let of_states: Vec<_> = chart
        .states
        .iter()
        .map(|state| includes(state.expansion))
        .collect();
    assert_eq!(
        of_states,
        [
            "",
            "",
            "Outer in A",
            "Inner in Middle, Outer in A",
            "",
            "Inner in B"
        ]
    );
    let of_transitions: Vec<_> = chart
        .transitions
        .iter()
        .map(|transition| includes(transition.expansion))
        .collect();
    assert_eq!(
        of_transitions,
        ["Inner in Middle, Outer in A", "", "Inner in B"]
    );
}
