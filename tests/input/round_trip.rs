use crate::trace;
use statechart_dsl::__private::chart::{self, Chart, Role};
use statechart_dsl::__private::{finding, passes, scxml};
use statechart_tests::random::{self, Features};
use statechart_tests::{mutation, traces};

/// `None` if SCXML cannot say it.
pub fn exported_and_imported(chart: &Chart) -> Option<(Chart, String)> {
    let (xml, losses) = scxml::export(chart);
    if losses.iter().any(|loss| loss.is_error()) {
        return None;
    }
    let ids: Vec<_> = xml
        .split(" id=\"")
        .skip(1)
        .map(|rest| rest.split('"').next())
        .collect();
    assert_eq!(
        ids.iter().collect::<std::collections::BTreeSet<_>>().len(),
        ids.len(),
        "an id repeats in {xml}"
    );
    let syntax = passes::read("m.scxml".as_ref(), xml.as_bytes());
    let (mut charts, findings) = chart::resolve(&syntax);
    let is_fine = findings
        .iter()
        .all(|finding| finding.message.contains("is left to implement"));
    assert!(
        is_fine,
        "{}\n{xml}",
        finding::render(&findings, &syntax.sources, false)
    );
    Some((charts.remove(0), xml))
}

/// SCXML declares no events, so the script leaves out any that the machine does nothing with.
pub fn assert_alike<'a>(
    original: &Chart,
    again: &Chart,
    script: impl Iterator<Item = &'a str>,
    xml: &str,
) {
    let is_known = |name| {
        again
            .events
            .iter()
            .any(|event| event.label == name || event.label == "*")
    };
    let script: Vec<_> = script
        .filter(|line| line.strip_prefix("send ").is_none_or(is_known))
        .collect();
    assert_eq!(
        trace(again, script.clone()),
        trace(original, script.clone()),
        "{xml}\n{script:?}"
    );
}

#[test]
fn recorded_traces_are_the_same_after_export_and_import() {
    let core = traces::all()
        .into_iter()
        .filter(|case| !case.chart.contains("stack "));
    for case in core {
        let original = chart::from_text(&case.chart).0.remove(0);
        let (again, xml) = exported_and_imported(&original).unwrap();
        assert_alike(&original, &again, case.script.lines(), &xml);
    }
}

#[test]
fn named_timers_behave_the_same_after_export_and_import() {
    let text = "machine M {
        state A {
            timer idle after 500ms => B;
            timer beat every 300ms do tick;
            on Key do restart idle;
            on Hold do stop idle, stop beat;
            state Inner { on Resume do restart beat; }
        }
        state B { on Key => A; }
    }";
    let original = chart::from_text(text).0.remove(0);
    let (again, xml) = exported_and_imported(&original).unwrap();
    for seed in mutation::seeds(20) {
        let script = random_script(&original, seed);
        assert_alike(&original, &again, script.iter().map(String::as_str), &xml);
    }
}

#[test]
fn random_charts_behave_the_same_after_export_and_import() {
    let (mut tried, mut compared) = (0, 0);
    for seed in mutation::seeds(150) {
        let features = Features {
            clock: seed % 2 == 0,
            computed_times: seed % 3 == 0,
            fragments: true,
            ..Features::default()
        };
        let text = random::chart(seed, 12, features);
        let original = chart::from_text(&text).0.remove(0);
        tried += 1;
        let Some((again, xml)) = exported_and_imported(&original) else {
            continue;
        };
        let script = random_script(&original, seed);
        assert_alike(&original, &again, script.iter().map(String::as_str), &xml);
        compared += 1;
    }
    assert!(
        compared * 2 > tried,
        "only {compared} of {tried} charts could be exported"
    );
}

fn random_script(chart: &Chart, seed: u64) -> Vec<String> {
    let mut rng = fastrand::Rng::with_seed(seed);
    let named = |role| {
        chart
            .functions
            .iter()
            .filter(move |function| function.role == role)
    };
    let mut steps = vec!["advance 100ms".to_owned(), "advance 700ms".to_owned()];
    steps.extend(
        chart
            .events
            .iter()
            .map(|event| format!("send {}", event.label)),
    );
    steps.extend(named(Role::Guard).flat_map(|guard| {
        ["true", "false"].map(|value| format!("set {} {value}", guard.name.text))
    }));
    steps.extend(named(Role::Time).map(|time| format!("set {} 200ms", time.name.text)));
    (0..40)
        .map(|_| steps[rng.usize(..steps.len())].clone())
        .collect()
}
