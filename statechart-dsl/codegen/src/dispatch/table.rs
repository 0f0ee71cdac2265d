//! A large chart's table of transitions, and the one method that takes its rows.

use super::code::{Code, Head, Rest};
use super::procedures::method_call;
use super::rows::Rows;
use crate::names::Scope;
use crate::user::expressions::Site;
use crate::{Writer, file, number};
use proc_macro2::{Literal, TokenStream};
use quote::{ToTokens, format_ident, quote};
use rustc_hash::FxHashMap;
use statechart_chart::StateId;
use statechart_plan::{
    Arm, Cond, Family, Motion, Op, Ops, ProcId, RegisterId, Row, Table, Verdict,
};
use statechart_syntax::trees::is_mark;

const LEAF_IDS: &str = "LEAF_IDS";
const LANDINGS: &str = "LANDINGS";
const TABLE: &str = "TABLE";

/// Pieces of code, numbered from one. Those that are the same are one, unless they have braces:
/// a block of the user's may have a `static` in it, or say where it is.
#[derive(Default)]
struct Pieces {
    all: Vec<Code>,
    numbers: FxHashMap<String, usize>,
}

impl Pieces {
    /// Zero for no code.
    fn add(&mut self, code: Code) -> usize {
        if code.tokens.is_empty() {
            return 0;
        }
        let (next, text) = (
            self.all.len() + 1,
            file::plain(code.tokens.clone()).to_string(),
        );
        let number = if text.contains('{') {
            next
        } else {
            *self.numbers.entry(text).or_insert(next)
        };
        self.all.extend((number == next).then_some(code));
        number
    }

    fn numbered(self) -> impl Iterator<Item = (Literal, Code)> {
        (1..).map(number::<usize>).zip(self.all)
    }
}

impl Writer<'_> {
    /// The state from which the table is asked, in place of this procedure. A trace needs each transition's own code.
    pub(super) fn asked_by(&self, proc: ProcId) -> Option<StateId> {
        self.plan[proc]
            .asks
            .filter(|_| self.plan.table.is_some() && self.trace.is_none())
    }

    /// `state` is an `Option` of an id.
    pub(super) fn looking_up(&self, state: &TokenStream, core: &TokenStream) -> TokenStream {
        let (event, needs) = (
            &self.scope.event,
            self.plan
                .table
                .as_ref()
                .map(|table| table.needs)
                .unwrap_or_default(),
        );
        self.used.borrow_mut().looks_up = true;
        let call = method_call(
            &format_ident!("look_up"),
            needs,
            &[state.clone(), quote!(#event)],
            &self.scope,
        );
        quote!(#core #call)
    }

    pub(super) fn looking_up_from_leaf(&self, core: &TokenStream) -> TokenStream {
        let (some, leaf) = (
            &self.scope.some,
            self.id_of_leaf(&self.read(self.leaf_var(), core)),
        );
        self.looking_up(&quote!(#some(#leaf)), core)
    }

    fn leaf_var(&self) -> RegisterId {
        self.plan.layout.place(StateId::ROOT).region
    }

    fn id_of_leaf(&self, leaf: &dyn ToTokens) -> TokenStream {
        let (ids, [usize]) = (self.scope.free(LEAF_IDS), self.scope.imported(["usize"]));
        quote!(#ids[#leaf as #usize])
    }

    /// The table's statics, and the method that takes its rows.
    pub(super) fn table(&self, table: &Table) -> (TokenStream, TokenStream) {
        let site = Site {
            family: Some(Family::Event),
            ..Site::new(quote!(self))
        };
        let (mut tests, mut works) = (Pieces::default(), Pieces::default());
        let (mut rows, mut is_whole) = (Rows::default(), Vec::new());
        // Most rows do the same as many others, so that is spelt only once.
        let mut bare_works = FxHashMap::default();
        for owner in self.chart.named_states().chain([StateId::ROOT]) {
            for row in table.rows_of(owner) {
                let mut work = || works.add(self.row_work(row, &site));
                let pieces = match row.bare_calls(self.chart) {
                    Some(calls) => [0, *bare_works.entry(calls).or_insert_with(work)],
                    None => [tests.add(self.row_test(&row.arm, &site).into()), work()],
                };
                is_whole.resize(works.all.len(), row.motion == Motion::InWork);
                rows.add(row, pieces, &self.names);
            }
            rows.end_state();
        }
        let statics = self.statics(table, &rows);
        let (whole, partial): (Vec<_>, Vec<_>) = works
            .numbered()
            .zip(is_whole)
            .partition(|(_, is_whole)| *is_whole);
        let works = [whole, partial].map(|works| {
            let cases = works.into_iter().map(|((at, code), _)| (quote!(#at), code));
            self.among(&self.scope.local("work"), cases.collect())
        });
        (statics, self.look_up(table, tests, works, &site))
    }

    fn statics(&self, table: &Table, rows: &Rows) -> TokenStream {
        let (state_id, layout, var) = (&self.scope.state_id, &self.plan.layout, self.leaf_var());
        let [leaf_ids, landings, name] =
            [LEAF_IDS, LANDINGS, TABLE].map(|name| self.scope.free(name));
        let ids: Vec<_> = layout[var]
            .labels
            .iter()
            .filter_map(|label| Some(self.state_id(label.state()?)))
            .collect();
        // A state that no row goes to may have any leaf.
        let mut values = vec![0; self.chart.states.len()];
        for row in &table.rows {
            if let Motion::Go {
                target, landing, ..
            } = row.motion
            {
                values[target.index()] = layout.place(landing).values.start;
            }
        }
        let leaves: Vec<_> = self
            .chart
            .named_states()
            .map(|state| self.value_of(var, values[state.index()]))
            .collect();
        let (leaf, [id_count, leaf_count]) =
            (self.var_type(var), [ids.len(), leaves.len()].map(number));
        let rows = self.static_of_rows(&name, rows);
        quote! {
            static #leaf_ids: [#state_id; #id_count] = [#(#ids),*];
            static #landings: [#leaf; #leaf_count] = [#(#leaves),*];
            #rows
        }
    }

    /// Binds the pattern `found` to the first of the `rows` whose test passes. A closure would not
    /// do for the tests: it would take a payload that one of them only peeks at.
    fn first_passing(
        &self,
        found: &TokenStream,
        rows: &TokenStream,
        tests: Pieces,
        untaken: &TokenStream,
    ) -> TokenStream {
        let some = &self.scope.some;
        if tests.all.is_empty() {
            return quote!(let #some((_, #found)) = #rows.next() else { #untaken };);
        }
        let [left, test, row, passes] = self.scope.locals(["rows", "test", "row", "passes"]);
        let tests = tests
            .numbered()
            .map(|(at, code)| (Head::of(quote!(#at)), code.tokens));
        let testing = self.choose(
            &quote!(#test),
            tests.collect(),
            &Rest::wildcard(),
            quote!(true),
        );
        // An `allow` can stand before a block's last expression, but not after `=`.
        let testing = match is_mark(testing.clone().into_iter().next().as_ref(), '#') {
            true => quote!({ #testing }),
            false => testing,
        };
        quote! {
            let mut #left = #rows;
            let #found = loop {
                let #some((#test, #row)) = #left.next() else { #untaken };
                let #passes = #testing;
                if #passes { break #row; }
            };
        }
    }

    /// A `whole` work takes its transition by itself. A `partial` one goes between exits and entries.
    fn look_up(
        &self,
        table: &Table,
        tests: Pieces,
        [whole, partial]: [TokenStream; 2],
        site: &Site,
    ) -> TokenStream {
        let Scope {
            private,
            event,
            id,
            some,
            step,
            outcome,
            state_id,
            ..
        } = &self.scope;
        let [from, work, source, target, leaf, count, state, landing] = self.scope.locals([
            "from", "work", "source", "target", "leaf", "count", "state", "landing",
        ]);
        let [landings, name] = [LANDINGS, TABLE].map(|name| self.scope.free(name));
        let [option, u16, usize] = self.scope.imported(["Option", "u16", "usize"]);
        let [records, before_exit, after_exit, after_entry] = [
            &table.records,
            &table.before_exit,
            &table.after_exit,
            &table.after_entry,
        ]
        .map(|lists| self.for_each_state(lists, site));

        let current = self.id_of_leaf(&self.read(self.leaf_var(), &site.core));
        let exited = quote!(#private::exited(#current, #landing, #count));
        let recording = (!records.is_empty()).then(|| quote!(for #state in #exited { #records }));
        let [exiting, entering] =
            [quote!(Exit), quote!(Enter)].map(|kind| self.observe(&quote!(#step::#kind(#state))));
        let source_field = if source == "source" {
            quote!(#source)
        } else {
            quote!(source: #source)
        };
        let taking = self.observe(&quote!(#step::Transition { #source_field, target: (#count > 0).then_some(#target), event: #some(#id) }));
        let (let_id, landing_id, arriving, untaken) = (
            self.let_event_id(),
            self.id_of_leaf(&leaf),
            self.write(self.leaf_var(), &quote!(#leaf), &site.core),
            self.statements(&table.untaken, site).tokens,
        );
        let work = self.param_name(&work, &quote!(#whole #partial));
        let finding = self.first_passing(
            &quote!((#source, #work, #target, #count)),
            &quote!(#name.rows_for(#from, #id as #u16)),
            tests,
            &untaken,
        );
        let body = quote! {
            #let_id
            #finding
            #whole
            let #leaf = #landings[#target as #usize];
            let #landing = #landing_id;
            #recording
            for #state in #exited { #before_exit #exiting #after_exit }
            #taking
            #partial
            for #state in #private::entered(#landing, #count) {
                if #state == #landing { #arriving }
                #entering
                #after_entry
            }
            #outcome::Handled
        };
        let (ty, mutability) = (self.offered_type(), self.payload_mutability());
        let allow = mutability.allow();
        let method = self.method_with(
            table.needs,
            &quote!(look_up),
            &quote!(#from: #option<#state_id>, #allow #mutability #event: #ty),
            &body,
        );
        // Inlined, it would take the registers of a loop that mostly ignores events.
        quote!(#[inline(never)] #method)
    }

    /// Whether a row applies to its event, or nothing if it always does.
    fn row_test(&self, arm: &Arm, site: &Site) -> TokenStream {
        let (event, cond) = (
            &self.scope.event,
            Cond::all([arm.permit.clone(), arm.guard.clone()]),
        );
        if self.spelt_by(arm, false, site).is_some() {
            let head = self.head(arm, false, &quote!(#event), site).tokens();
            quote!(::core::matches!(#event, #head))
        } else if cond.is_always(true) {
            TokenStream::new()
        } else {
            self.cond(&cond, site)
        }
    }

    fn row_work(&self, Row { arm, motion, .. }: &Row, site: &Site) -> Code {
        if arm
            .transition
            .is_none_or(|it| self.chart[it].payload_uses().is_empty())
        {
            return self.statements(&arm.body, site);
        }
        let bound = Arm {
            permit: Cond::TRUE,
            guard: Cond::TRUE,
            ..arm.clone()
        };
        let mut ops = vec![Op::Match {
            arms: vec![bound],
            consumes: true,
        }];
        // rustc must see that the payload is not used again.
        ops.extend((*motion == Motion::InWork).then_some(Op::Return(Verdict::Ignored)));
        self.statements(&ops, site)
    }

    /// A `match` on the local `state`.
    fn for_each_state(&self, lists: &[(StateId, Ops)], site: &Site) -> TokenStream {
        let (mut pieces, mut sharers) = (Pieces::default(), Vec::<Vec<TokenStream>>::new());
        for (state, ops) in lists {
            let at = pieces.add(self.statements(ops, site));
            sharers.resize(pieces.all.len(), Vec::new());
            if at > 0 {
                sharers[at - 1].push(self.state_id(*state));
            }
        }
        self.among(
            &self.scope.local("state"),
            sharers
                .iter()
                .map(|states| quote!(#(#states)|*))
                .zip(pieces.all)
                .collect(),
        )
    }

    /// Runs the code of whichever pattern fits, if any does.
    fn among(&self, subject: &dyn ToTokens, cases: Vec<(TokenStream, Code)>) -> TokenStream {
        if cases.is_empty() {
            return TokenStream::new();
        }
        let cases = cases
            .into_iter()
            .map(|(pattern, code)| (Head::of(pattern), code));
        self.match_on(
            &quote!(#subject),
            cases.collect(),
            &Rest {
                is_doubtful: true,
                ..Rest::wildcard()
            },
            Code::default(),
        )
        .tokens
    }
}
