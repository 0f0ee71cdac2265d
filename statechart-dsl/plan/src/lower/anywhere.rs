//! Enters whichever states are asked for, for `start_in` and `restore_in`.

use super::Lowerer;
use super::enter::Way;
use crate::{Anywhere, ArgumentSource, Input, Op, Ops, walk};
use statechart_chart::{Kind, StateId};

/// What cannot be started for want of parameters.
#[derive(Default)]
struct Gaps {
    unhanded: Vec<StateId>,
    unhanded_inside: Vec<(StateId, StateId)>,
    /// For each procedure so far, a state that it enters without them.
    of_procs: Vec<Option<StateId>>,
}

impl Lowerer<'_> {
    /// It goes last, and what it finds is no fault of the chart's: the constructors refuse those ids.
    pub(super) fn anywhere(&mut self) -> Anywhere {
        let (findings, mut gaps) = (self.findings.len(), Gaps::default());
        let [start, restore] =
            [("begin_in", false), ("restore_in", true)].map(|(name, skips_actions)| {
                (self.skips_actions, gaps) = (skips_actions, Gaps::default());
                let mut body = self.enter_root();
                body.extend(self.steer(StateId::ROOT, &mut gaps));
                self.add_proc(name.to_owned(), Input::Nothing, body)
            });
        self.skips_actions = false;
        self.findings.truncate(findings);
        Anywhere {
            start,
            restore,
            unhanded: gaps.unhanded,
            unhanded_inside: gaps.unhanded_inside,
        }
    }

    fn steer(&mut self, state: StateId, gaps: &mut Gaps) -> Ops {
        let chart = self.chart;
        let mut open = self.enter_inside(state, Way::usual(chart[state].name.span), true);
        if let Some(lacking) = self.lacking_in(&open, gaps) {
            gaps.unhanded_inside.push((state, lacking));
            open.clear();
        }
        let children = chart[state]
            .children
            .iter()
            .filter(|&&child| chart[child].kind != Kind::Choice);
        let mut ways: Vec<_> = children
            .filter_map(|&child| Some((vec![child], self.enter_asked(child, gaps)?)))
            .collect();
        if ways.is_empty() {
            return open;
        }
        if chart[state].kind == Kind::Parallel {
            ways = vec![(
                chart[state].children.clone(),
                ways.into_iter().flat_map(|(_, ops)| ops).collect(),
            )];
        }
        vec![Op::Steer { state, ways, open }]
    }

    /// A state with parameters gets those that the nearest `initial` has for it.
    fn enter_asked(&mut self, state: StateId, gaps: &mut Gaps) -> Option<Ops> {
        let (chart, blame) = (self.chart, self.chart[state].name.span);
        let mut givers = chart
            .ancestors(state)
            .map(|owner| ArgumentSource::InitialFor(owner, state));
        let arguments = givers.find(|arguments| !arguments.handed(chart).is_empty());
        if arguments.is_none() && chart.params(state).next().is_some() {
            gaps.unhanded.push(state);
            return None;
        }
        let mut ops = Vec::from_iter(arguments.map(Op::EvaluateArguments));
        ops.push(self.enter_alone(
            state,
            arguments.map_or(Way::usual(blame), |arguments| {
                Way::handing(arguments, blame)
            }),
        ));
        ops.extend(self.steer(state, gaps));
        Some(ops)
    }

    /// A state that the instructions would enter without its parameters.
    fn lacking_in(&self, ops: &[Op], gaps: &mut Gaps) -> Option<StateId> {
        let find = |ops: &[Op], of_procs: &[Option<StateId>]| {
            walk(ops).find_map(|op| {
                let callee = op.callee()?;
                match (op, self.procs[callee.index()].input) {
                    (Op::Call(_, None), Input::Params(state)) => Some(state),
                    _ => of_procs[callee.index()],
                }
            })
        };
        for proc in &self.procs[gaps.of_procs.len()..] {
            let lacking = find(&proc.body, &gaps.of_procs);
            gaps.of_procs.push(lacking);
        }
        find(ops, &gaps.of_procs)
    }
}
