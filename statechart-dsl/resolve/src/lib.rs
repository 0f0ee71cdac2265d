//! Takes syntax trees, and gives a chart for each machine, with every broken rule reported.
//!
//! A faulty item is still read to its end before it is left out, so that one run reports all its
//! errors and the functions it names stay in the machine's trait.
//!
//! Each module imports only those above it in this list.
//!
//! | Module | Does |
//! |---|---|
//! | `base` | Holds the chart being built, its findings, and scopes |
//! | `fragments` | Expands each `include`, and substitutes its arguments |
//! | `symbols` | Keeps a table for each kind of name |
//! | `exprs` | Gives an expression its meaning |
//! | `declare` | Builds the tree of states, and fills the tables |
//! | `behaviour` | Reads transitions, actions and assertions |
//! | `former` | Works out the names that older snapshots have |
//! | `passes`, `standalone` | Run all that in order, for a machine and for a fragment by itself |
//!
//! A part of `statechart-dsl`, and not API: it changes in any release.

#![doc(hidden)]

mod base;
mod behaviour;
mod declare;
mod exprs;
mod former;
mod fragments;
mod passes;
mod standalone;
mod symbols;

use base::diagnostics::twice;
use base::draft::Draft;
use fragments::catalog::Catalog;
use fragments::include::Includer;
use rustc_hash::FxHashMap;
use statechart_chart::Chart;
use statechart_source::Span;
use statechart_source::finding::{Finding, MachineId};
use statechart_syntax::tree::{Item, ItemKind};
use statechart_syntax::{Run, Syntax, Tokens};
use std::collections::BTreeMap;
use symbols::Env;

/// The machines in the text of a `.sc` file, and what is wrong with its syntax and names.
pub fn from_text(text: &str) -> (Vec<Chart>, Vec<Finding>) {
    resolve(&Syntax::from_chart_file(
        "chart.sc".as_ref(),
        text.as_bytes(),
    ))
}

/// The findings include those of the syntax.
pub fn resolve(syntax: &Syntax) -> (Vec<Chart>, Vec<Finding>) {
    let (tokens, mut charts) = (&syntax.tokens, Vec::new());
    // The findings that only their place ties to a machine, and those that know their machine.
    let (mut of_text, mut of_machines) = (syntax.findings.clone(), Vec::new());
    // The text of each machine and fragment, with the machines that it is a part of.
    let mut texts = BTreeMap::<Span, Vec<MachineId>>::new();
    let (mut copied_tokens, mut machines) = (0, 0);
    for document in &syntax.documents {
        let (catalog, mut findings) = Catalog::collect(tokens, document);
        findings.extend(faults_of_constants(syntax, &catalog));
        let mut names = FxHashMap::default();
        for item in &document.items {
            let ItemKind::Machine(machine) = &item.kind else {
                findings.extend(outside_a_machine(tokens, item));
                continue;
            };
            let (name, span) = (tokens.word(machine.name), tokens[machine.name].span);
            // Each of two machines of one name may be under its own `#[cfg]`.
            if cfg_of(tokens, item).is_none()
                && let Some(first) = names.insert(name, span)
            {
                findings.push(twice(span, first, "machine", name));
                continue;
            }
            let id = MachineId(machines);
            machines += 1;
            let mut env = Env::new(Draft::new(syntax, id, machine.name));
            let fits = passes::machine(
                &mut env,
                Includer::new(&catalog, &mut copied_tokens),
                item,
                machine,
            );
            let Draft {
                mut chart,
                diagnostics,
                ..
            } = env.draft;
            chart.matches_event_prefixes = syntax.matches_event_prefixes;
            if document.is_sound {
                of_machines.extend(diagnostics.into_findings(&chart));
            }
            // Otherwise an error anywhere may have hidden a part of this machine.
            if document.is_sound && document.has_all_imports {
                for text in chart
                    .expansions
                    .iter()
                    .map(|copy| copy.body)
                    .chain([tokens.span(item.run)])
                {
                    let machines = texts.entry(text).or_default();
                    machines.extend((machines.last() != Some(&id)).then_some(id));
                }
            }
            charts.extend(fits.map(|()| chart));
        }
        of_text.extend(findings.into_iter().filter(|_| document.is_sound));
    }
    for finding in &mut of_text {
        let last_begun = texts
            .range(
                ..=Span {
                    end: u32::MAX,
                    ..finding.span
                },
            )
            .next_back();
        if let Some((_, machines)) = last_begun.filter(|(text, _)| text.holds(finding.span)) {
            finding.machines.clone_from(machines);
        }
    }
    (charts, merged([of_text, of_machines].concat()))
}

/// Each fragment of a file that has no machine, as a chart of its own, and what is wrong with them.
pub fn resolve_fragments(syntax: &Syntax) -> (Vec<Chart>, Vec<Finding>) {
    let (mut charts, mut findings, mut copied_tokens) = (Vec::new(), Vec::new(), 0);
    for document in syntax.documents.iter().filter(|document| document.is_sound) {
        let (catalog, _) = Catalog::collect(&syntax.tokens, document);
        for item in &document.items {
            let ItemKind::Fragment(fragment) = &item.kind else {
                continue;
            };
            let mut env = Env::new(Draft::new(syntax, MachineId(charts.len()), fragment.name));
            let fits = standalone::fragment(
                &mut env,
                Includer::new(&catalog, &mut copied_tokens),
                item,
                fragment,
            );
            let Draft {
                chart, diagnostics, ..
            } = env.draft;
            findings.extend(diagnostics.into_findings(&chart));
            if fits.is_none() {
                return (Vec::new(), merged(findings));
            }
            charts.push(chart);
        }
    }
    (charts, merged(findings))
}

fn faults_of_constants<'a>(syntax: &'a Syntax, catalog: &Catalog<'a>) -> Vec<Finding> {
    let runs = Vec::from_iter(catalog.constants.iter().map(|item| item.run));
    let Some(first) = runs.first() else {
        return Vec::new();
    };
    let mut env = Env::new(Draft::new(syntax, MachineId(0), first.start));
    passes::constants(&mut env, &catalog.constants, &runs);
    let Draft {
        chart, diagnostics, ..
    } = env.draft;
    let of_file = |finding| Finding {
        machines: Vec::new(),
        ..finding
    };
    diagnostics
        .into_findings(&chart)
        .into_iter()
        .map(of_file)
        .collect()
}

fn cfg_of(tokens: &Tokens, item: &Item) -> Option<Run> {
    item.attributes
        .iter()
        .copied()
        .find(|&run| tokens.nth(run, 2) == "cfg")
}

/// The error for an item at the top of a file, unless it belongs there.
fn outside_a_machine(tokens: &Tokens, item: &Item) -> Option<Finding> {
    if let ItemKind::Import { .. }
    | ItemKind::Fragment(_)
    | ItemKind::Constant(_)
    | ItemKind::Junk = item.kind
    {
        let finding = Finding::invalid(
            tokens.span(cfg_of(tokens, item)?),
            "`#[cfg]` is allowed only on a whole machine",
        );
        return Some(finding.help("remove it"));
    }
    let keyword = &tokens[item.run.start];
    let finding = Finding::invalid(
        keyword.span,
        format!("`{}` belongs inside a machine", keyword.text),
    );
    Some(finding.help("put it in `machine Name { … }`, or look for a `}` too many above it"))
}

/// Past so many, the places of further copies of a fault tell nothing new.
const MOST_LABELS: usize = 4;

/// A fault in a fragment is found once for each `include`, and reported once.
fn merged(mut findings: Vec<Finding>) -> Vec<Finding> {
    fn key(finding: &Finding) -> impl Ord {
        (finding.span, &finding.message, finding.severity)
    }
    findings.sort_by(|a, b| key(a).cmp(&key(b)));
    findings.dedup_by(|later, first| {
        let is_same = key(later) == key(first);
        if is_same {
            first.machines.append(&mut later.machines);
            later.labels.retain(|label| !first.labels.contains(label));
            if first.labels.len() < MOST_LABELS {
                first.labels.append(&mut later.labels);
            }
        }
        is_same
    });
    for finding in &mut findings {
        finding.machines.sort();
        finding.machines.dedup();
    }
    findings
}
