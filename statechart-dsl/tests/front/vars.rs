//! Vars, stopwatches and `choice … match`.

use crate::chart;
use quote::ToTokens;
use statechart_dsl::__private::chart::*;
use statechart_dsl::__private::scxml::export;

fn text(tokens: &impl ToTokens) -> String {
    tokens.to_token_stream().to_string().replace(' ', "")
}

fn signature(chart: &Chart, name: &str) -> String {
    let function = chart
        .functions
        .iter()
        .find(|function| function.name.text == name)
        .unwrap();
    let params: Vec<_> = function
        .params
        .iter()
        .map(|param| text(&param.ty))
        .collect();
    format!("({}) {}", params.join(", "), text(&function.returns))
}

#[test]
fn a_var_has_the_first_type_that_holds_its_range() {
    let chart = chart(
        "fragment Count(limit) { var n: 1..=limit + 1 = limit; }
        machine M {
            var a: 0..=255; var b: 0..257; var c: 0..=0x1_0000;
            var d: -128..=127 = 0; var e: -1..=128; var f: bool = true;
            state Alarm { state Off { include Count(4); stopwatch held; } }
            state Off;
        }",
    );
    let show = |var: &Var| {
        format!(
            "{} {}() {} {:?} {}",
            var.label,
            var.accessor,
            text(&var.ty),
            var.range(),
            var.initial
        )
    };
    assert_eq!(
        chart.vars.iter().map(show).collect::<Vec<_>>(),
        [
            "a a() u8 Some(0..=255) 0",
            "b b() u16 Some(0..=256) 0",
            "c c() u32 Some(0..=65536) 0",
            "d d() i8 Some(-128..=127) 0",
            "e e() i16 Some(-1..=128) -1",
            "f f() bool Some(0..=1) 1",
            "Alarm.Off.n alarm_off_n() u8 Some(1..=5) 4",
            "Alarm.Off.held alarm_off_held() ::core::time::Duration None 0",
        ]
    );
}

#[test]
fn sums_are_read_as_rust_reads_them() {
    let (a, b) = (7, 3);
    let cases = [
        ("a - b - 1", a - b - 1),
        ("a - (b - 1)", a - (b - 1)),
        ("-a + -2", -a + -2),
        ("10 - -(a - (1 - b))", 10 - -(a - (1 - b))),
        ("a + a", a + a),
    ];
    for (sum, expected) in cases {
        let chart = chart(&format!(
            "machine M {{ var a: 0..=9; var b: 0..=9; state S {{ on Go if {sum} <= b do b -= {sum}; }} }}"
        ));
        let of = |var: VarId| [a, b][var.index()];
        let go = &chart.transitions[0];
        let Some(Guard::Compare(Comparison {
            left,
            relation: Relation::AtMost,
            ..
        })) = &go.guard
        else {
            panic!("{sum}")
        };
        assert_eq!(left.value(of), expected, "{sum}");
        let ActionKind::Assign(_, Assigned::Sum(assigned)) = &go.actions[0].kind else {
            panic!("{sum}")
        };
        assert_eq!(assigned.value(of), b - expected, "{sum}");
    }
}

#[test]
fn a_stopwatch_may_stand_on_either_side_and_in_a_choice() {
    let chart = chart(
        "machine M {
            clock 10hz;
            stopwatch up;
            state A { on Go if 2s < up => C do note(up); }
            choice C { if up >= 3 ticks => A; else => A; }
        }",
    );
    let elapsed = |guard: &Guard| match *guard {
        Guard::Elapsed(_, relation, time) => (relation, time),
        _ => unreachable!(),
    };
    let guards: Vec<_> = chart.guard_atoms().into_iter().map(elapsed).collect();
    assert_eq!(guards, [(Relation::Greater, 20), (Relation::AtLeast, 3)]);
    assert_eq!(signature(&chart, "note"), "(u32) ");
}

#[test]
fn rust_gives_a_var_its_type() {
    let chart = chart(
        "async machine M {
            events { Set(u16) }
            error Fault;
            var level: 0..=300;
            var armed: bool;
            state A {
                on Set(n) if armed do level = n.min(300), level = next(level).await?.min(300), armed = { level > 1 }, armed = !armed;
            }
        }",
    );
    let kind = |action: &Action| match &action.kind {
        ActionKind::Assign(_, Assigned::Sum(sum)) => {
            format!("{} {}", sum.value(|_| 0), sum.value(|_| 1))
        }
        ActionKind::Assign(_, Assigned::Formula(formula)) => match &formula.operands[0].source {
            Source::Call(_) => format!("call {} {}", action.is_async, action.is_fallible),
            Source::Value(value) => value.text.clone(),
        },
        _ => unreachable!(),
    };
    assert_eq!(
        chart.actions().map(kind).collect::<Vec<_>>(),
        ["n", "call true true", "{ level > 1 }", "1 0"]
    );
    assert_eq!(chart.functions.len(), 1);
    assert_eq!(signature(&chart, "next"), "(u16) u16");
}

#[test]
fn an_arm_knows_the_types_in_a_result() {
    let chart = chart(
        "machine M {
            action charge(order: &Order) -> Result<Option<Fault>, Fault>;
            choice Charging(order: Order) match charge(&order) {
                Ok(Some(why)) if may_retry(&why) => A;
                Err(why) if may_retry(&why) => A do log(why);
                Ok(_) | Err(_) => A;
            }
            state A;
        }",
    );
    assert_eq!(signature(&chart, "may_retry"), "(&Fault) ");
    assert_eq!(signature(&chart, "log"), "(Fault) ");
    assert_eq!(
        chart.transitions[1].written.line(),
        "Err(why) if may_retry(&why) => A"
    );
}

#[test]
fn scxml_gets_clamped_data_restarts_and_conditions_that_give_way() {
    let chart = chart(
        "machine M {
            state Ok {
                var tries: -1..=3;
                timer idle after 1s => Fault;
                state A { on Hot | Cold if tries < 3 do tries -= 2, restart idle; }
                on Cold => Fault;
                first on Hot if is_bad => Fault;
            }
            final Fault;
        }",
    );
    insta::assert_snapshot!(export(&chart).0);
}

#[test]
fn what_is_exported_with_warnings_can_be_imported_again() {
    let chart = chart(
        "machine M {
            action roll() -> u8;
            var level: 0..=6;
            state Ok {
                stopwatch up;
                first if level == 6 => Fault;
                timer idle every 1s if up < 9s => Rolling do restart idle;
                state A;
                choice Rolling match roll() { 1 => A; n => Judging do level = n.min(6); }
                choice Judging { if level > 3 => A do stop idle; else => A; }
            }
            final Fault;
        }",
    );
    let (text, losses) = export(&chart);
    let (_, findings) = crate::read("m.scxml", &text);
    let errors: Vec<_> = losses
        .iter()
        .chain(&findings)
        .filter(|finding| finding.is_error())
        .collect();
    assert!(errors.is_empty(), "{errors:?}\n{text}");
}
