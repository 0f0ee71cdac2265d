//! What can be seen only by reading generated code.

use statechart_dsl::__private::passes::{self, Goal};
use statechart_tests::large::{self, Coupling};
use statechart_tests::random::{self, Features};
use std::collections::BTreeSet;
use syn::fold::Fold;

fn code(chart: &str) -> String {
    let syntax = passes::read("m.sc".as_ref(), chart.as_bytes());
    let compilation = passes::run(syntax, &Goal::code_for_a_file(), None);
    assert!(!compilation.has_errors(), "{:#?}", compilation.findings);
    passes::rust_file(compilation.machines, &compilation.syntax)
}

/// What stands between the first line that begins with `item` and the item before it.
fn above(code: &str, item: &str) -> String {
    let lines = code.lines().map(str::trim);
    let lines: Vec<_> = lines.take_while(|line| !line.starts_with(item)).collect();
    assert!(lines.len() < code.lines().count(), "there is no `{item}`");
    let is_code =
        |line: &&str| line.ends_with([';', '{', '}']) || ["Idle,", "Busy,"].contains(line);
    lines.rsplit(is_code).next().unwrap().join("\n")
}

#[test]
fn docs_and_attributes_reach_their_items_and_states_list_their_transitions() {
    let code = code(
        "/// Of the machine.
        #[doc(alias = \"engine\")]
        pub machine M {
            events { /** Of the event. */ Go, Stop }
            /// Of the action.
            action work();
            state Idle { on Go => Busy do work; on Stop; }
            /// Of the state.
            state Busy { /** Of the data. */ let n: u8; after 1s => Idle; }
        }",
    );
    for (item, expected) in [
        ("pub struct M ", "Of the machine."),
        ("pub struct M ", "alias = \"engine\""),
        ("Go,", "Of the event."),
        ("fn work(", "Of the action."),
        ("pub n: u8", "Of the data."),
        ("Busy,", "Of the state."),
        ("Busy,", "`on Go => Busy do work`"),
        ("Busy,", "`after 1s => Idle`"),
    ] {
        let above = above(&code, item);
        assert!(above.contains(expected), "{item}: {above}");
    }
    assert!(!above(&code, "Busy,").contains("on Stop"));
}

#[test]
fn public_parameters_keep_their_names_beside_the_charts_own() {
    let chart = |block: &str| {
        format!(
            "#[statechart(start_in)] pub machine M {{
                events {{ Go, Key(u8) }}
                hook update(dt: f32, name: u8, ids: u8);
                context cx: World;
                let state: f32;
                state Idle {{
                    during update do {{ *state += dt; {block} }};
                    on Key(event) if {{ event > 1 }} => Busy;
                }}
                state Busy {{ after 1s => Idle; on Go => Idle; }}
            }}"
        )
    };
    let squeezed = |block| code(&chart(block)).replace([' ', '\n'], "");
    let plain = squeezed("cx.event = 1;");
    for signature in [
        "advance(&mutself,dt:",
        "send(&mutself,event:",
        "can(&self,event:",
        "is_in(&self,state:",
        "time_left(&self,state:",
        "from_name(name:",
        "start_in(ids:",
        "start(cx:",
    ] {
        assert!(plain.contains(&format!("pubfn{signature}")), "{signature}");
    }
    let (_, hook) = plain.split_once("pubfnupdate(").unwrap();
    assert!(hook.split_once("->").unwrap().0.contains("cx:"));
    // Here the plain name would hide the user's function.
    assert!(squeezed("event();").contains("pubfncan(&self,event2:"));
}

#[test]
fn a_machine_uses_no_dyn_heap_or_unsafe() {
    for seed in 10..16 {
        let features = Features {
            snapshots: false,
            ..Features::some(seed)
        };
        let code = code(&random::chart(seed, 8, features));
        let mut words = code.split(|letter: char| !letter.is_alphanumeric() && letter != '_');
        let banned = ["dyn", "unsafe", "alloc", "std", "Box", "Vec"];
        assert_eq!(words.find(|word| banned.contains(word)), None);
    }
}

#[test]
fn code_grows_with_the_chart_and_not_with_the_product_of_its_regions() {
    let size = |chart: String| {
        let code = code(&format!("#[allow(statechart::all)] {chart}"));
        code.split_whitespace().count()
    };
    for coupling in [Coupling::None, Coupling::SharedEvent, Coupling::Chain] {
        let [small, big] = [4, 16].map(|regions| size(large::regions(regions, 3, coupling)));
        assert!(big < 5 * small, "{coupling:?}: {small} words, then {big}");
    }
    let [small, big] = [30, 300].map(|states| size(large::plain(states)));
    assert!(big < 12 * small, "{small} words, then {big}");
}

const BLINKER: &str = "machine Blinker {
    state Off { after 500ms => On; }
    state On { after 500ms => Off; }
}";

#[test]
fn items_stand_apart_and_allow_the_same_lints_whatever_the_chart() {
    let allowed = |chart: &str| {
        let code = code(chart);
        let words = code.split([' ', '\n', ',', '(', ')']);
        let lints = words.filter(|word| word.starts_with("clippy::"));
        BTreeSet::from_iter(lints.map(str::to_owned))
    };
    assert!(allowed(BLINKER).contains("clippy::pedantic"));
    assert_eq!(allowed(BLINKER), allowed(&large::plain(30)));
    assert!(code(BLINKER).contains("}\n\n#[allow(clippy::all"));
}

#[test]
fn an_event_is_looked_up_only_where_it_can_do_no_more_than_move() {
    let is_looked_up = |transition: &str| {
        let chart = format!(
            "#[allow(statechart::all)] machine M {{
                events {{ Go(u8) }}
                state A {{ {transition} }}
                state B {{ state C; on Go(_) => A; }}
            }}"
        );
        code(&chart).contains("static NEXT")
    };
    assert!(is_looked_up("on Go(_) => B;"));
    assert!(is_looked_up("on _ if in(A) => C;"));
    assert!(!is_looked_up("on Go(1) => B;"));
    assert!(!is_looked_up("on Go(_) if ready => B;"));
    assert!(!is_looked_up("on Go(_) => B; exit do work;"));
    assert!(!is_looked_up("on Go(_) => B; after 1s => B;"));
}

#[test]
fn code_grows_no_faster_than_its_regions_or_layers() {
    use statechart_tests::wide;
    let size = |chart: String| code(&chart).split_whitespace().map(str::len).sum::<usize>();
    for chart in [wide::regions, wide::layers] {
        let (some, twice) = (size(chart(24)), size(chart(48)));
        assert!(twice * 10 < some * 22, "{some} bytes, then {twice}");
    }
}

#[test]
fn each_line_of_the_users_rust_says_where_it_was_written() {
    let code = code(
        "#[allow(statechart::all)] machine M {
            events { Key(KeyCode) }
            state A {
                let name: Label;
                on Key(KeyCode::Enter) do {
                    first(name);
                    second(\"two
lines\", third);
                }, beep(&name);
            }
        }",
    );
    for (rust, line) in [
        ("Key(KeyCode),", 2),
        ("pub name: Label", 4),
        ("KeyCode::Enter)", 5),
        ("first(name);", 6),
        ("MActions::beep(", 9),
    ] {
        let lines = code
            .lines()
            .filter(|line| !line.trim_start().starts_with("///") && !line.contains("DOT"));
        let lines: Vec<_> = lines.filter(|line| line.contains(rust)).collect();
        assert!(!lines.is_empty(), "{rust}");
        assert!(
            lines
                .iter()
                .all(|generated| generated.ends_with(&format!(" // m.sc:{line}"))),
            "{lines:#?}"
        );
    }
    assert!(code.contains("\"two\nlines\""), "{code}");
}

#[test]
fn docs_show_the_tree_and_where_each_name_is_used() {
    let code = code(
        "pub machine M {
            parallel P { state Idle { on Go if is_ready do work; } state Busy { enter do work; defer Go; } }
            on Stop => End;
            final End;
        }",
    );
    for (item, expected) in [
        (
            "pub struct M ",
            "/// parallel P\n///     state Idle\n///     state Busy\n/// final End",
        ),
        ("fn work(", "Called by `enter` in `Busy`"),
        (
            "fn work(",
            "Called by `on Go if is_ready do work` in `Idle`",
        ),
        ("fn is_ready(", "by `on Go if is_ready do work` in `Idle`"),
        ("Go,", "Taken by `on Go if is_ready do work` in `Idle`"),
        ("Go,", "Deferred in `Busy`"),
    ] {
        let above = above(&code, item);
        assert!(above.contains(expected), "{item}: {above}");
    }
    assert!(code.contains("pub const DOT: &'static str = __m::DOT;"));
}

#[test]
fn what_rustc_would_refuse_gets_a_message_of_ours() {
    for (chart, expected) in [
        (
            "#[repr(C, packed)] machine M { state A { after 1s => A; } }",
            Some("cannot be `#[repr(packed)]`"),
        ),
        (
            "#[repr(packed)] machine M(count: u32) { final A; }",
            Some("cannot be `#[repr(packed)]`"),
        ),
        ("#[repr(packed)] machine M(count: u8) { final A; }", None),
        (
            "machine M { context w: &mut World<'_>; final A; }",
            Some("`&mut &mut World<'_>`"),
        ),
        ("machine M { context w: &World; final A; }", None),
    ] {
        let findings = passes::run(
            passes::read("m.sc".as_ref(), chart.as_bytes()),
            &Goal::Plan,
            None,
        )
        .findings;
        let said: Vec<bool> = findings
            .iter()
            .map(|finding| expected.is_some_and(|words| finding.message.contains(words)))
            .collect();
        assert_eq!(
            said,
            Vec::from_iter(expected.map(|_| true)),
            "{chart}: {findings:?}"
        );
    }
}

#[test]
fn a_new_failure_is_no_use_of_the_error_being_offered() {
    let code = code("machine M { error Fault; state A { on Go do a()?; on error do b()?; } }");
    let (_, handler) = code.split_once("fn on_error_in_a(").unwrap();
    let (params, _) = handler.split_once("->").unwrap();
    assert!(params.contains("_: Fault"), "{params}");
}

#[test]
fn is_in_is_one_pattern_where_the_active_states_never_change() {
    let code = code(
        "#[allow(statechart::all)] machine M { state A { state B; choice C { else => B; } } }",
    );
    assert!(code.contains("matches!(state, Id::A | Id::B)"), "{code}");
}

#[test]
fn constants_give_the_code_that_literals_give() {
    let chart = |constants: &str, [most, half, time]: [&str; 3]| {
        let text = format!(
            "machine M {{ events {{ Hit(u8) }} {constants} action note(number: u8); var hp: 0..={most} = {most};
            state A {{ on Hit({half}..) if hp > {half} => B do hp -= {half}, note({most}); }}
            state B {{ after {time} => A do hp = {most}; }} }}"
        );
        Unquoted.fold_file(syn::parse_file(&code(&text)).unwrap())
    };
    let constants = "const HP: u8 = 200; const HALF: u8 = HP / 2; const STUN = 750ms;";
    assert_eq!(
        chart(constants, ["HP", "HALF", "4 * STUN"]),
        chart("", ["200", "100", "3s"])
    );
}

/// Takes out the constants with their mentions, and the docs and `DOT`, which quote the chart as it is written.
struct Unquoted;

impl Fold for Unquoted {
    fn fold_attribute(&mut self, _: syn::Attribute) -> syn::Attribute {
        syn::parse_quote!(#[doc = ""])
    }

    fn fold_block(&mut self, mut block: syn::Block) -> syn::Block {
        block
            .stmts
            .retain(|statement| !matches!(statement, syn::Stmt::Item(syn::Item::Const(_))));
        syn::fold::fold_block(self, block)
    }

    fn fold_lit_str(&mut self, text: syn::LitStr) -> syn::LitStr {
        let is_dot = text.value().starts_with("digraph");
        if is_dot { syn::parse_quote!("") } else { text }
    }

    fn fold_item_impl(&mut self, mut block: syn::ItemImpl) -> syn::ItemImpl {
        block.items.retain(|item| match item {
            syn::ImplItem::Fn(method) => method.sig.ident != "mention",
            other => !matches!(other, syn::ImplItem::Const(_)),
        });
        syn::fold::fold_item_impl(self, block)
    }
}
