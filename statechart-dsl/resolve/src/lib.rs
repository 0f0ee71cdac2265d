//! Takes syntax trees, and gives a chart for each machine, with every broken rule reported.
//!
//! A faulty item is still read to its end before it is left out, so that one run reports all its
//! errors and the functions it names stay in the machine's trait.
//!
//! A part of `statechart-dsl`, and not API: it changes in any release.

#![doc(hidden)]

mod actions;
mod alone;
mod arguments;
mod arms;
mod assertions;
mod attributes;
mod blocks;
mod data;
mod declarations;
mod events;
mod existing_events;
mod fields;
mod former;
mod fragments;
mod functions;
mod items;
mod labels;
mod patterns;
mod questions;
mod settings;
mod states;
mod sums;
mod targets;
mod tasks;
mod time;
mod timers;
mod transitions;
mod values;
mod vars;

use fragments::{Fragments, Placed};
use petgraph::graph::{DiGraph, NodeIndex};
use rustc_hash::{FxHashMap, FxHashSet};
use statechart_chart::{Chart, EventId, ExpansionId, HookId, Name, QuestionId, StateId, VarId};
use statechart_source::finding::{Finding, MachineId};
use statechart_source::limits;
use statechart_source::suggest;
use statechart_source::{Sources, Span};
use statechart_syntax::tree::{self, Item, ItemKind};
use statechart_syntax::{Run, Syntax, Tokens};
use std::collections::BTreeMap;

/// The machines in the text of a `.sc` file, and what is wrong with its syntax and names.
pub fn from_text(text: &str) -> (Vec<Chart>, Vec<Finding>) {
    resolve(&Syntax::from_chart_file(
        "chart.sc".as_ref(),
        text.as_bytes(),
    ))
}

/// The findings include those of the syntax.
pub fn resolve(syntax: &Syntax) -> (Vec<Chart>, Vec<Finding>) {
    let tokens = &syntax.tokens;
    let mut charts = Vec::new();
    // Those that only their place ties to a machine, and those of each machine's own.
    let (mut of_text, mut of_machines) = (syntax.findings.clone(), Vec::new());
    let mut texts = BTreeMap::<Span, Vec<MachineId>>::new();
    let (mut copied_tokens, mut next_id) = (0, 0);
    for document in &syntax.documents {
        let (fragments, mut findings) = Fragments::collect(tokens, document);
        let mut names = FxHashMap::default();
        for item in &document.items {
            let ItemKind::Machine(machine) = &item.kind else {
                findings.extend(items::outside_a_machine(tokens, item));
                continue;
            };
            let (name, span) = (tokens.word(machine.name), tokens[machine.name].span);
            // Each of two machines of one name may be under its own `#[cfg]`.
            let is_conditional = item
                .attributes
                .iter()
                .any(|&run| tokens.nth(run, 2) == "cfg");
            if !is_conditional && let Some(first) = names.insert(name, span) {
                findings.push(twice(span, first, "machine", name).help("rename one of them"));
                continue;
            }
            let id = MachineId(next_id);
            next_id += 1;
            let mut resolver = Resolver::new(syntax, &fragments, id, machine.name, copied_tokens);
            resolver.chart.is_async = machine.is_async;
            resolver.run(item, machine);
            resolver.chart.matches_event_prefixes = syntax.matches_event_prefixes;
            copied_tokens = resolver.copied_tokens;
            if document.is_sound {
                of_machines.append(&mut resolver.findings);
            }
            // Otherwise a fault anywhere may have hidden some of this machine's.
            if document.is_sound && document.has_all_imports {
                let included = resolver.chart.expansions.iter().map(|copy| copy.body);
                for text in included.chain([tokens.span(item.run)]) {
                    let machines = texts.entry(text).or_default();
                    machines.extend((machines.last() != Some(&id)).then_some(id));
                }
            }
            charts.extend((!resolver.is_too_big).then_some(resolver.chart));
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
    for document in syntax.documents.iter().filter(|it| it.is_sound) {
        let (fragments, _) = Fragments::collect(&syntax.tokens, document);
        for item in &document.items {
            let ItemKind::Fragment {
                name,
                params,
                ref body,
            } = item.kind
            else {
                continue;
            };
            let mut resolver = Resolver::new(
                syntax,
                &fragments,
                MachineId(charts.len()),
                name,
                copied_tokens,
            );
            resolver.run_alone(item, params, body);
            findings.append(&mut resolver.findings);
            if resolver.is_too_big {
                return (Vec::new(), merged(findings));
            }
            copied_tokens = resolver.copied_tokens;
            charts.push(resolver.chart);
        }
    }
    (charts, merged(findings))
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

fn twice(span: Span, first: Span, what: &str, name: &str) -> Finding {
    Finding::invalid(span, format!("{what} `{name}` is declared twice"))
        .label(first, "first declared here")
}

/// Each set of nodes that all lead to each other, sorted. Kosaraju's search needs no recursion,
/// and a chain may be as long as the file.
fn cycles(graph: &DiGraph<(), ()>) -> impl Iterator<Item = Vec<NodeIndex>> {
    let parts = petgraph::algo::kosaraju_scc(graph).into_iter();
    let cyclic = parts.filter(|nodes| nodes.len() > 1 || graph.contains_edge(nodes[0], nodes[0]));
    cyclic.map(|mut nodes| {
        nodes.sort();
        nodes
    })
}

/// "1 field", "2 fields"
fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// One machine on its way to a chart.
struct Resolver<'a> {
    tokens: &'a Tokens,
    sources: &'a Sources,
    fragments: &'a Fragments<'a>,
    chart: Chart,
    findings: Vec<Finding>,
    errors: usize,
    /// Each state's items, with fragments expanded.
    bodies: Vec<Vec<Placed<'a>>>,
    /// The copy of a fragment that the item being read is in.
    expansion: Option<ExpansionId>,
    questions: FxHashMap<questions::Meaning, QuestionId>,
    arguments: arguments::Arguments<'a>,
    timers: timers::Timers<'a>,
    former: former::Written,
    /// The item that declares each state but the root.
    declarations: Vec<Option<&'a Item>>,
    copied_tokens: usize,
    states_named: FxHashMap<&'a str, Vec<StateId>>,
    child_named: FxHashMap<(StateId, &'a str), StateId>,
    datum_named: FxHashMap<(StateId, &'a str), usize>,
    event_named: FxHashMap<&'a str, EventId>,
    event_labels: FxHashMap<String, Span>,
    var_named: FxHashMap<(StateId, &'a str), VarId>,
    hook_named: FxHashMap<&'a str, HookId>,
    /// Whether the machine lists its events, so that any other name is a mistake.
    lists_events: bool,
    /// The first declaration of each event and signature.
    shared: FxHashMap<(&'static str, &'a str), declarations::Shared>,
    signatures: functions::Signatures<'a>,
    /// Words in items that were left out. That one is unknown is no news.
    lost_words: FxHashSet<&'a str>,
    /// The same for any word, since a whole fragment or subtree is missing.
    has_gaps: bool,
    has_faulty_clock: bool,
    /// The state whose items are the machine's own: the root, unless a fragment is read by itself.
    top: StateId,
    /// That fragment's parameters, and the vars whose ranges they decide.
    own_unknowns: FxHashSet<&'a str>,
    stand_ins: FxHashMap<String, StateId>,
    /// Past a limit on size. It gives no chart, since what is left would still be slow to compile.
    is_too_big: bool,
}

impl<'a> Resolver<'a> {
    fn new(
        syntax: &'a Syntax,
        fragments: &'a Fragments<'a>,
        id: MachineId,
        name: usize,
        copied_tokens: usize,
    ) -> Self {
        Self {
            tokens: &syntax.tokens,
            sources: &syntax.sources,
            fragments,
            chart: declarations::blank_chart(id, name_at(&syntax.tokens, name)),
            findings: Vec::new(),
            errors: 0,
            bodies: Vec::new(),
            expansion: None,
            questions: FxHashMap::default(),
            arguments: arguments::Arguments::default(),
            timers: timers::Timers::default(),
            former: former::Written::default(),
            declarations: Vec::new(),
            copied_tokens,
            states_named: FxHashMap::default(),
            child_named: FxHashMap::default(),
            datum_named: FxHashMap::default(),
            event_named: FxHashMap::default(),
            event_labels: FxHashMap::default(),
            var_named: FxHashMap::default(),
            hook_named: FxHashMap::default(),
            lists_events: false,
            shared: FxHashMap::default(),
            signatures: functions::Signatures::default(),
            lost_words: FxHashSet::default(),
            has_gaps: false,
            has_faulty_clock: false,
            top: StateId::ROOT,
            own_unknowns: FxHashSet::default(),
            stand_ins: FxHashMap::default(),
            is_too_big: false,
        }
    }

    /// Everything that can be named is declared before any name is looked up.
    fn run(&mut self, item: &'a Item, machine: &'a tree::Machine) {
        self.build_states(item, machine);
        if self.is_too_big {
            return;
        }
        self.label_states();
        self.declare_head(machine);
        self.declare_shared();
        self.fill_states();
    }

    fn fill_states(&mut self) {
        self.declare_data();
        self.declare_timers();
        self.declare_vars();
        self.check_method_names();
        for state in self.chart.state_ids() {
            self.fill_state(state);
        }
        self.expansion = None;
        self.link_timers();
        self.break_history_loops();
        self.finish_functions();
        self.check_tasks();
        self.check_existing_events();
        self.finish_former();
    }

    fn name(&self, token: usize) -> Name {
        name_at(self.tokens, token)
    }

    fn span(&self, run: Run) -> Span {
        self.tokens.span(run)
    }

    fn report(&mut self, finding: Finding) {
        self.errors += usize::from(finding.is_error());
        if self.errors <= limits::ERRORS {
            let holds_it = |&copy: &ExpansionId| self.chart[copy].body.holds(finding.span);
            let current = std::iter::successors(self.expansion, |&copy| self.chart[copy].outer);
            let any = self
                .chart
                .expansion_ids()
                .take_while(|_| finding.is_error());
            let copy = current.chain(any).find(holds_it);
            self.findings
                .push(self.chart.with_includes(finding, copy).about(self.chart.id));
        }
    }

    fn error(&mut self, run: Run, message: impl Into<String>, help: impl Into<String>) {
        self.report(Finding::invalid(self.span(run), message).help(help));
    }

    fn reported<T>(&mut self, result: Result<T, Box<Finding>>) -> Option<T> {
        result.map_err(|finding| self.report(*finding)).ok()
    }

    /// Whether to report that the word at `token` is unknown.
    fn is_news(&self, token: usize) -> bool {
        self.errors < limits::ERRORS
            && !self.has_gaps
            && !self.lost_words.contains(self.tokens.word(token))
    }

    /// The error for an unknown name, with the nearest of `known` or else `help`.
    fn unknown<'n>(
        &self,
        token: usize,
        what: &str,
        known: impl IntoIterator<Item = &'n str>,
        help: &str,
    ) -> Option<Finding> {
        let word = self.tokens.word(token);
        self.is_news(token).then(|| {
            Finding::invalid(
                self.tokens[token].span,
                format!("there is no {what} `{word}`"),
            )
            .help(help)
            .help_if(suggest::did_you_mean(
                word,
                known.into_iter().take(suggest::effort(self.errors)),
            ))
        })
    }

    fn report_if(&mut self, finding: Option<Finding>) {
        if let Some(finding) = finding {
            self.report(finding);
        }
    }

    fn lose(&mut self, run: Run) {
        let tokens = self.tokens;
        self.lost_words
            .extend(run.indices().map(|at| tokens.word(at)));
    }

    /// `()` stands in for a type that cannot be read.
    fn rust_type(&mut self, run: Run) -> syn::Type {
        let ty = self
            .tokens
            .parse(run, "a Rust type", <syn::Type as syn::parse::Parse>::parse);
        let ty = self.reported(ty).filter(|_| !self.refuses_self(run));
        ty.unwrap_or_else(|| syn::parse_quote!(()))
    }

    fn rust_value(&mut self, run: Run) -> Option<proc_macro2::TokenStream> {
        let value = self.reported(self.tokens.value(run))?;
        let value = self.filled(run).unwrap_or(value);
        (!self.refuses_self(run)).then_some(value)
    }
}

fn name_at(tokens: &Tokens, token: usize) -> Name {
    Name {
        text: tokens.word(token).to_owned(),
        span: tokens[token].span,
        token: tokens.rust_span(token),
    }
}
