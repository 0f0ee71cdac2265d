//! Compiles random charts, wide ones and those of the recorded traces, each with a harness round it.
//!
//! `STATECHART_SEEDS=100..400` picks other random charts.

use quote::ToTokens;
use statechart_dsl::__private::chart::{Chart, Function, Role};
use statechart_dsl::__private::passes::{self, Goal};
use statechart_dsl::__private::syntax::snake;
use statechart_tests::random::{self, Features};
use statechart_tests::{traces, wide};
use std::fmt::Write;
use std::path::PathBuf;

/// Few random runs come to a choice that matches.
const MATCHING: &str = "#[statechart(trace)] pub machine M {
    action outcome() -> Result<Token, u8>;
    state S1 { on E0 => S2; }
    choice S2 match outcome() { Ok(_) => S1; Err(0) if g0 => S1; Err(_) => S3; }
    state S3 { on E1 => S1; }
}";

fn main() {
    println!("cargo::rerun-if-env-changed=STATECHART_SEEDS");
    println!("cargo::rerun-if-changed=../traces");
    let seeds = std::env::var("STATECHART_SEEDS").unwrap_or_else(|_| "0..48".to_owned());
    let (first, end) = seeds
        .split_once("..")
        .expect("STATECHART_SEEDS is a range such as 0..60");
    let seeds = first.parse::<u64>().unwrap()..end.parse().unwrap();
    let traced = seeds.clone().step_by(3).map(|seed| {
        let chart = random::chart(seed, 5 + seed as usize % 14, Features::some(seed));
        let chart = chart.replacen("\npub ", "\n#[statechart(trace)]\npub ", 1);
        assert!(chart.contains("(trace)"));
        (format!("traced_{seed}"), chart)
    });
    let random = seeds.map(|seed| {
        (
            format!("seed_{seed}"),
            with_other_api(
                seed,
                random::chart(seed, 5 + seed as usize % 14, Features::some(seed)),
            ),
        )
    });
    let rivalries = (0..2).flat_map(|seed| {
        [
            (format!("rivalry_{seed}"), random::rivalry(seed)),
            (format!("crowding_{seed}"), random::crowding(seed)),
        ]
    });
    let recorded = traces::all()
        .into_iter()
        .enumerate()
        .map(|(at, trace)| (format!("trace_{at}"), trace.chart));
    let wide = [4, 5, 6, 7, 8, 9, 13, 16, 17]
        .into_iter()
        .map(|count| (format!("states_{count}"), wide::states(count)))
        .chain([("events".to_owned(), wide::events(9))]);

    let out = PathBuf::from(std::env::var_os("OUT_DIR").unwrap());
    let mut index = String::new();
    for (list, charts) in [
        ("RANDOM", random.chain(rivalries).collect::<Vec<_>>()),
        (
            "TRACED",
            traced
                .chain([("traced_match".to_owned(), MATCHING.to_owned())])
                .collect(),
        ),
        (
            "WIDE",
            wide.chain([
                ("layers".to_owned(), wide::layers(8)),
                ("regions".to_owned(), wide::regions(11)),
            ])
            .chain((0..4).map(|seed| (format!("moves_{seed}"), wide::moves(seed))))
            .collect(),
        ),
        ("RECORDED", recorded.collect()),
    ] {
        for (name, text) in &charts {
            std::fs::write(out.join(format!("{name}.rs")), module(text)).unwrap();
            writeln!(
                index,
                "pub mod {name} {{ statechart_runtime::include_chart!({name:?}); }}"
            )
            .unwrap();
        }
        let cases = charts.iter().map(|(name, text)| {
            format!(
                "crate::subject::Case {{ name: {name:?}, text: {text:?}, start: {name}::start, start_in: {name}::START_IN }},"
            )
        });
        writeln!(
            index,
            "pub const {list}: &[crate::subject::Case] = &[{}];",
            cases.collect::<String>()
        )
        .unwrap();
    }
    std::fs::write(out.join("index.rs"), index).unwrap();
}

/// Some charts also start anywhere, some take an enum of the harness's, and some are padded until
/// they count as large, and so answer queries from tables.
fn with_other_api(seed: u64, mut text: String) -> String {
    if seed.is_multiple_of(3) {
        text = text.replacen("\npub ", "\n#[statechart(start_in)]\npub ", 1);
    }
    if seed % 4 == 1 {
        text = text.replacen("events {", "events: Input {", 1);
    }
    if seed % 5 < 2 {
        let end = text.rfind('}').unwrap();
        // With more than 256 leaves, `state()` is written another way too.
        let padding = match seed % 10 {
            1 => (0..256).map(|n| format!("state Pad{n}; ")).collect(),
            _ => "on E0; ".repeat(256),
        };
        text.insert_str(end, &format!("state Padding {{ {padding} }}\n"));
    }
    text
}

/// The enum of a chart that lists its events, with one variant more.
fn input_enum(chart: &Chart) -> String {
    let listed = chart.events.iter().filter(|event| !event.is_internal);
    let variants: String = listed
        .map(|event| format!("{}{}, ", event.name.text, event.fields.to_token_stream()))
        .collect();
    format!("#[allow(dead_code)] pub enum Input {{ Unlisted(String), {variants} }}")
}

fn module(text: &str) -> String {
    let compilation = passes::run(
        passes::read("chart.sc".as_ref(), text.as_bytes()),
        &Goal::code_for_a_file(),
        None,
    );
    assert!(
        !compilation.has_errors(),
        "{:#?}\n{text}",
        compilation.findings
    );
    let harness = harness(&compilation.machines[0].chart, text.contains("Serialize"));
    format!(
        "{}\n#[allow(unused_imports, clippy::wildcard_imports)] use crate::world::*;\n{harness}",
        passes::rust_file(compilation.machines, &compilation.syntax)
    )
}

/// Implements the machine's traits for `World`, and `Subject` for the machine.
fn harness(chart: &Chart, has_snapshots: bool) -> String {
    let name = &chart.name.text;
    let is_generic = !chart.generics.params.is_empty();
    let generics = if is_generic { "<u8>" } else { "" };
    let methods = |of_views: bool| -> String {
        let functions = chart
            .functions
            .iter()
            .filter(|function| (function.role == Role::View) == of_views);
        functions.map(|function| method(chart, function)).collect()
    };
    let has_hooks = !chart.hooks.is_empty();
    let views = if has_hooks {
        format!(
            "impl {name}Views{generics} for World {{ {} }}",
            methods(true)
        )
    } else {
        String::new()
    };
    let finish = if chart.is_async {
        "crate::world::drive"
    } else {
        "Some"
    };
    let limit = if is_generic { "7_u8, " } else { "" };
    let start = format!("{finish}({name}::start({limit}world))");
    let start_in = if chart.starts_anywhere {
        format!("Some(|names, restores, world| {{
            let ids: Vec<{name}StateId> = names.iter().map(|name| name.parse().unwrap()).collect();
            let started = if restores {{ {finish}({name}::restore_in(&ids, {limit}world)) }} else {{ {finish}({name}::start_in(&ids, {limit}world)) }};
            Ok(Box::new(started.unwrap().map_err(crate::subject::without_cause)?))
        }})")
    } else {
        "None".to_owned()
    };
    let (input, plain_events) = match chart.existing_events() {
        Some(_) => {
            let plain = chart
                .events
                .iter()
                .filter(|event| !event.is_internal && event.fields.is_empty());
            let arms: String = plain
                .map(|event| format!("{0:?} => Input::{0}, ", event.name.text))
                .collect();
            (input_enum(chart), format!("{arms} _ => unreachable!()"))
        }
        None => (
            String::new(),
            format!("_ => {name}Event::from_name(name).unwrap()"),
        ),
    };
    let start = if chart.error.is_some() {
        format!("{start}?.ok()?")
    } else {
        format!("{start}?")
    };
    let payloads = if chart.events.iter().any(|event| event.label == "Post") {
        format!(
            r#""Num" => {name}Event::Num(number), "Post" => {name}Event::Post {{ parcel: Parcel::new(), urgent: number % 2 == 1 }},"#
        )
    } else {
        String::new()
    };
    let hooks = if has_hooks {
        format!(
            "Call::Update => {finish}(self.update(1, world)).map(reply), Call::Draw => {{ self.draw(&mut 0, world); Some(\"Ignored\".into()) }}"
        )
    } else {
        "Call::Update | Call::Draw => unreachable!(),".to_owned()
    };
    let holders = chart
        .named_states()
        .filter(|&state| !chart[state].data.is_empty());
    let holders: String = holders
        .map(|state| {
            format!(
                "({:?}, self.{}_data().is_some()),",
                chart[state].label,
                snake(&chart[state].label)
            )
        })
        .collect();
    let vars: String = (chart.vars.iter())
        .map(|var| {
            format!(
                "Option::from(self.{}()).map(|value: {}| Number::get(value)),",
                var.accessor,
                var.ty.to_token_stream()
            )
        })
        .collect();
    let reload = if has_snapshots {
        "crate::subject::reload(self, as_text)"
    } else {
        "false"
    };
    let actions = methods(false);
    format!(
        r#"
#[allow(unused_imports, unused_variables, clippy::pedantic, clippy::complexity)]
mod harness {{
    use super::*;
    use crate::subject::{{Call, Look, Number, Subject, reply}};

    impl {name}Actions{generics} for World {{
        {actions}
        fn observe(&mut self, step: statechart_runtime::Step<{name}StateId, {name}EventId>) {{ self.note(step.to_string()); }}
    }}
    {views}

    pub fn start(world: &mut World) -> Option<Box<dyn Subject>> {{
        let machine = {start};
        Some(Box::new(machine))
    }}

    pub const START_IN: Option<crate::subject::StartIn> = {start_in};

    fn event(name: &str, number: u8) -> {name}Event {{
        #[allow(clippy::match_single_binding)]
        match name {{ {payloads} {plain_events} }}
    }}

    impl Subject for {name}{generics} {{
        fn call(&mut self, call: &Call, world: &mut World) -> Option<String> {{
            match *call {{
                Call::Send(ref name, number) => {finish}(self.send(event(name, number), world)).map(reply),
                Call::Advance(time) => {finish}(self.advance(Amount::of(time), world)).map(reply),
                Call::Poll => {finish}(self.poll(world)).map(reply),
                {hooks}
            }}
        }}

        fn look(&self, world: &World) -> Look {{
            let names = |wanted: &dyn Fn({name}StateId) -> bool| {name}StateId::ALL.into_iter().filter(|id| wanted(*id)).map(|id| id.to_string()).collect();
            let holders: &[(&str, bool)] = &[{holders}];
            Look {{
                leaves: self.active().map(|id| id.to_string()).collect(),
                active: names(&|id| self.is_in(id)),
                suspended: names(&|id| self.is_suspended(id)),
                with_data: holders.iter().filter(|(_, has)| *has).map(|(name, _)| (*name).to_owned()).collect(),
                is_done: self.is_done(),
                vars: vec![{vars}],
                deadline: self.next_deadline().map(Amount::get),
                times: {name}StateId::ALL.into_iter().map(|id| self.time_left(id).map(Amount::get)).collect(),
                can: {name}EventId::ALL.into_iter().filter(|id| !id.name().starts_with('I')).flat_map(|id| (0..4).map(move |number| self.can(&event(id.name(), number), world))).collect(),
            }}
        }}

        fn state(&self) -> String {{ format!("{{:?}}", self.state()) }}

        fn is_poisoned(&self) -> bool {{ self.is_poisoned() }}

        fn reload(&mut self, as_text: bool) -> bool {{ {reload} }}
    }}
}}
pub use harness::{{START_IN, start}};
{input}
"#
    )
}

fn method(chart: &Chart, function: &Function) -> String {
    let name = &function.name.text;
    let typed = |ty: String| if ty == "T" { "u8".to_owned() } else { ty };
    let params: String = function
        .params
        .iter()
        .map(|param| {
            format!(
                ", {}: {}",
                param.name.text,
                typed(param.ty.to_token_stream().to_string())
            )
        })
        .collect();
    let label = if function
        .params
        .iter()
        .any(|param| param.name.text == "from")
    {
        r#"&routed(NAME, from.map(|id| id.name()), to.map(|id| id.name()))"#
            .replace("NAME", &format!("{name:?}"))
    } else {
        format!("{name:?}")
    };
    let time = if chart.clock.is_some() {
        "u32"
    } else {
        "core::time::Duration"
    };
    let (asyncness, pause) = if function.is_async {
        ("async ", "pause().await;")
    } else {
        ("", "")
    };
    match function.role {
        Role::Guard if name == "finds" => {
            "fn finds(&self) -> Option<Token> { self.guard(\"finds\").then(Token::new) }\n"
                .to_owned()
        }
        Role::Guard if name == "half" => {
            "fn half(&self, number: u8) -> u8 { number / 2 }\n".to_owned()
        }
        Role::Guard => format!("fn {name}(&self{params}) -> bool {{ self.guard({name:?}) }}\n"),
        Role::Time => format!(
            "fn {name}(&self) -> {time} {{ Amount::of(self.time({name:?}, {})) }}\n",
            chart.clock.is_some()
        ),
        Role::Task => unreachable!("random charts have no tasks"),
        Role::View => format!("fn {name}(&self{params}) {{ self.act({name:?}); }}\n"),
        Role::Action if name == "outcome" => format!(
            "fn outcome(&mut self) -> Result<Token, u8> {{ self.act({name:?}); World::outcome(self).map(|()| Token::new()) }}\n"
        ),
        Role::Action if name.starts_with("gives") => {
            let ty = function.returns.to_token_stream().to_string();
            let value = if ty.ends_with("bool") {
                format!("self.number({name:?}, true) == 1")
            } else {
                format!("self.number({name:?}, false) as {ty}")
            };
            if function.is_fallible {
                format!(
                    "fn {name}(&mut self) -> Result<{ty}, Fault> {{ self.attempt({name:?})?; Ok({value}) }}\n"
                )
            } else {
                format!("fn {name}(&mut self) -> {ty} {{ self.act({name:?}); {value} }}\n")
            }
        }
        Role::Action if function.returns.is_some() => {
            format!("fn {name}(&mut self{params}) -> Token {{ self.act({label}); Token::new() }}\n")
        }
        Role::Action if function.is_fallible => format!(
            "{asyncness}fn {name}(&mut self{params}) -> Result<(), Fault> {{ {pause} self.attempt({label}) }}\n"
        ),
        Role::Action => {
            format!("{asyncness}fn {name}(&mut self{params}) {{ {pause} self.act({label}); }}\n")
        }
    }
}
