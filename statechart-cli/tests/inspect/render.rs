use crate::{HOSTILE, Scratch};
use std::io::{BufRead, BufReader};
use std::process::{Child, Stdio};

const NESTED: &str = "machine M {
    state Outer {
        state Inner { state Deep { on Out => Far; on In => Deeper; } state Deeper; }
        state Beside { on Go => Inner; }
        on Side => Beside;
    }
    state Far { on Back => Deep; on Away => Farther; }
    state Farther { on Back => Far; }
}";

/// The `data-state` of each group that has this class.
pub fn states_with_class(svg: &str, class: &str) -> Vec<String> {
    let document = roxmltree::Document::parse(svg).unwrap();
    let classed = document.descendants().filter(|node| {
        let classes = node.attribute("class").unwrap_or_default();
        classes.split(' ').any(|own| own == class)
    });
    let states = classed.filter_map(|node| node.attribute("data-state"));
    states.map(str::to_owned).collect()
}

/// What a reader of the SVG sees, tooltips included.
pub fn texts(svg: &str) -> String {
    let options = roxmltree::ParsingOptions {
        allow_dtd: true,
        ..Default::default()
    };
    let document = roxmltree::Document::parse_with_options(svg, options).unwrap();
    let texts = document.descendants().filter(roxmltree::Node::is_text);
    texts.filter_map(|node| node.text()).collect()
}

pub fn assert_hostile_text_is_intact(svg: &str) {
    let texts = texts(svg).replace('\u{a0}', " ");
    for text in [
        r#"q"uote' <b>&amp; \N \"#,
        r"new\nline\u{1} é Ж 漢 ]",
        r"**x** __y__ //z// --w--",
        r#"%getenv(\"HOME\") $$a$$ #35; `t`"#,
        "a;b: %%{init}%% <<fork>> }",
        r#"Key("<&\\n\"> direction LR")"#,
        "@enduml !include x [[a]]",
    ] {
        assert!(texts.contains(text), "{text} is not in {texts}");
    }
}

#[test]
fn dot_is_the_default() {
    for name in ["ghost", "link", "player", "screens"] {
        let scratch = Scratch::of_fixture(&format!("charts/{name}.sc"));
        insta::assert_snapshot!(format!("{name}_dot"), scratch.text("render"));
    }
}

#[test]
fn names_and_docs_are_escaped_in_each_language() {
    let scratch = Scratch::new(HOSTILE);
    for format in ["dot", "mermaid", "plantuml"] {
        let text = scratch.text(&format!("render --format {format}"));
        insta::assert_snapshot!(format!("hostile_{format}"), text);
    }
}

#[test]
fn names_and_docs_stay_text_in_svg() {
    let svg = Scratch::new(HOSTILE).text("render --format svg");
    assert_hostile_text_is_intact(&svg);
    assert!(texts(&svg).contains(r#"<script>alert("x")</script> \G"#));
    assert_eq!(
        states_with_class(&svg, "sc-state")[0],
        r#"q"uote' <b>&amp; \N \"#
    );
}

#[test]
fn the_extension_picks_the_format() {
    let scratch = Scratch::new("machine M { final A; }");
    for (file, start) in [
        ("m.gv", &b"digraph"[..]),
        ("m.SVG", b"<svg"),
        ("m.png", b"\x89PNG"),
        ("m.mmd", b"stateDiagram-v2"),
        ("m.puml", b"@startuml"),
    ] {
        scratch.text(&format!("render -o {file}"));
        assert!(
            std::fs::read(scratch.path(file))
                .unwrap()
                .starts_with(start),
            "{file}"
        );
    }
    assert!(
        scratch
            .usage_error("render -o m.jpg")
            .contains("give `--format`")
    );
    assert!(!scratch.path("m.jpg").exists());
}

#[test]
fn depth_closes_states_and_keeps_the_arrows_that_leave_them() {
    let svg = Scratch::new(NESTED).text("render --format svg --depth 1");
    assert_eq!(
        states_with_class(&svg, "sc-state"),
        ["Outer", "Far", "Farther"]
    );
    assert!(texts(&svg).contains("… 4 states inside"));
    assert!(svg.contains(">Out<") && !svg.contains(">In<") && !svg.contains(">Side<"));
}

#[test]
fn focus_shows_one_state_and_its_neighbours() {
    let scratch = Scratch::new(NESTED);
    let svg = scratch.text("render --format svg --focus Outer.Inner");
    assert_eq!(states_with_class(&svg, "sc-elsewhere"), ["Far", "Beside"]);
    assert!(!svg.contains("Farther"));
    assert!(
        scratch
            .usage_error("render --focus Iner")
            .contains("`Inner`")
    );
}

#[test]
fn a_pop_points_at_the_layer_beneath_only_if_there_is_just_one() {
    let stack = |more| {
        let chart = format!(
            "machine M {{ stack S {{
                state A {{ on Next => B; on Open => push Menu; }}
                state B {{ on Next => A; {more} }}
                state Menu {{ on Close => pop; }}
            }} }}"
        );
        Scratch::new(&chart)
            .text("render")
            .contains("layer beneath")
    };
    assert!(!stack(""));
    assert!(stack("on Open => push Menu;"));
}

#[test]
fn a_box_of_a_thousand_states_is_drawn() {
    let svg = Scratch::new(&statechart_tests::large::hub(1_000)).text("render --format svg");
    assert_eq!(svg.matches("data-state=\"S").count(), 1_000);
}

struct KilledOnDrop(Child);

impl Drop for KilledOnDrop {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

#[test]
fn watching_redraws_and_keeps_the_last_good_picture() {
    let scratch = Scratch::new(r#"import "part.sc"; machine M { include Part; }"#);
    let save = |text| {
        std::fs::write(scratch.path("draft"), text).unwrap();
        std::fs::rename(scratch.path("draft"), scratch.path("part.sc")).unwrap();
    };
    let mut command = scratch.command("render -o m.dot --watch");
    let mut child = KilledOnDrop(command.stderr(Stdio::piped()).spawn().unwrap());
    let mut lines = BufReader::new(child.0.stderr.take().unwrap()).lines();
    let mut picture_after = |word: &str| {
        assert!(lines.any(|line| line.unwrap().starts_with(word)));
        std::fs::read_to_string(scratch.path("m.dot")).unwrap_or_default()
    };
    assert_eq!(picture_after("error"), "");
    save("fragment Part { final First; }");
    assert!(picture_after("drew").contains("First"));
    save("fragment Part { final }");
    assert!(picture_after("error").contains("First"));
    save("fragment Part { final Second; }");
    assert!(picture_after("drew").contains("Second"));
}

#[test]
fn states_that_no_run_enters_are_greyed() {
    let scratch =
        Scratch::new("machine M { state A { on Go => A; on Go => B; } state B { state C; } }");
    let svg = scratch.text("render --format svg");
    assert_eq!(states_with_class(&svg, "sc-unreachable"), ["B", "C"]);
}

#[test]
fn an_arrow_between_a_state_and_its_own_child_ends_on_a_box_inside_it() {
    let scratch = Scratch::new("machine M { state A { on Down => B; state B { on Up => A; } } }");
    for format in ["plantuml", "mermaid"] {
        let text = scratch.text(&format!("render --format {format}"));
        for line in [
            "state \"(A itself)\" as s1_itself",
            "s1_itself --> s2 : Down",
            "s2 --> s1_itself : Up",
        ] {
            assert!(text.contains(line), "{text}");
        }
    }
}

#[test]
fn an_underscore_at_the_end_of_a_word_is_no_markup_to_mermaid() {
    let scratch = Scratch::new("machine M { state A { on Go do type_, match_, _a, b_c; } }");
    assert!(
        scratch
            .text("render --format mermaid")
            .contains("type#95;, match#95;, #95;a, b_c")
    );
}

#[test]
fn text_too_long_for_mermaid_gets_a_warning() {
    let said = |spokes| {
        let output = Scratch::new(&statechart_tests::large::hub(spokes)).run("render -o m.mmd");
        assert!(output.status.success());
        String::from_utf8(output.stderr).unwrap()
    };
    assert_eq!(said(500), "");
    assert!(said(1_000).contains("Mermaid refuses over 50000"));
}
