//! Writes the plan's procedures. Every rule of the semantics is decided in this folder.

mod actions;
mod anywhere;
mod attempts;
mod can;
mod candidates;
mod children;
mod choices;
mod conflicts;
mod deferring;
mod dispatch;
mod enter;
mod exit;
mod history;
mod hooks;
mod locals;
mod payload;
mod picks;
mod results;
mod route;
mod stacks;
mod timers;
mod together;
mod transition;
mod turns;
mod vars;

pub use timers::{are_twins, leaves};
pub use transition::{domain, left_data};
pub use vars::{longest_time, range_of};

use super::{
    Cond, Ending, Entries, Family, Input, Label, Layout, Needs, Op, Ops, Plan, Proc, ProcId,
    RegisterId, Role, Runaways, Settling,
};
use rustc_hash::FxHashMap;
use statechart_chart::naming;
use statechart_chart::{Chart, HookId, Kind, Signal, StateId, TransitionId};
use statechart_source::finding::Finding;
use std::collections::{BTreeMap, BTreeSet};

/// Writing out more regions for each transition would make a chart grow with their square.
const MOST_REGIONS_WRITTEN_OUT: usize = 4;

pub fn lower(chart: &Chart, mut layout: Layout) -> (Plan, Vec<Finding>) {
    let mut lowerer = Lowerer {
        chart,
        frozen_deferrers: deferring::frozen_deferrers(chart, &layout),
        retries: attempts::retries(chart, &mut layout),
        layout,
        procs: Vec::new(),
        written: FxHashMap::default(),
        extra_registers: FxHashMap::default(),
        done_signals: candidates::heard_done(chart),
        hears_errors: candidates::hears_errors(chart),
        defers: chart.defers(),
        reads_from: route::reads_from(chart),
        restoring: Vec::new(),
        skips_actions: false,
        findings: Vec::new(),
    };
    let entries = Entries {
        start: lowerer.start(),
        event: lowerer.dispatch(Family::Event),
        done: lowerer.dispatch_if_heard(Family::Done),
        error: lowerer.dispatch_if_heard(Family::Error),
        eventless: lowerer.dispatch_if_heard(Family::Eventless),
        fire: lowerer.firings(),
        hooks: chart.hook_ids().map(|hook| lowerer.hook(hook)).collect(),
        stop: lowerer.stop(),
        anywhere: chart.starts_anywhere.then(|| lowerer.anywhere()),
    };
    lowerer.check_choices();
    lowerer.check_sends();
    let (can, may_move) = (lowerer.can(), lowerer.may_move());
    let Lowerer {
        layout,
        procs,
        done_signals,
        mut findings,
        ..
    } = lowerer;
    // A transition that is written out for several leaves reports its fault for each.
    findings.sort_by(|a, b| (a.span, &a.message).cmp(&(b.span, &b.message)));
    findings.dedup();
    let done_signals = done_signals.into_iter().collect();
    (
        Plan {
            layout,
            procs,
            entries,
            settling: Settling::default(),
            can,
            may_move,
            done_signals,
            raised: Vec::new(),
            raised_capacity: 0,
            error_capacity: 0,
            runaways: Runaways::default(),
            deferred_capacity: 0,
        },
        findings,
    )
}

struct Lowerer<'a> {
    chart: &'a Chart,
    layout: Layout,
    procs: Vec<Proc>,
    /// Each job, also by whether it skips actions.
    written: FxHashMap<(Job, StateId, bool), ProcId>,
    /// The variables that are added on first use.
    extra_registers: FxHashMap<Role, RegisterId>,
    done_signals: BTreeSet<StateId>,
    hears_errors: bool,
    defers: bool,
    /// For each event, the states that defer it and can be suspended.
    frozen_deferrers: BTreeMap<Signal, Vec<StateId>>,
    retries: BTreeMap<TransitionId, attempts::Retry>,
    reads_from: bool,
    /// The histories whose defaults are being followed.
    restoring: Vec<StateId>,
    /// While states are entered for `restore_in`.
    skips_actions: bool,
    findings: Vec<Finding>,
}

/// What a shared procedure does for its state.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Job {
    Enter,
    EnterInside,
    /// So many, from this one on.
    EnterRegions(usize),
    Restore {
        enters_parent: bool,
    },
    RestoreInside(StateId),
    Exit,
    ExitInside,
    ExitTop,
    Unwind,
    Cover,
    Uncover,
    Suspend,
    Resume,
    ResumeTop,
    FindFirstLeaf,
    FindLayerBeneath,
    Unmake,
    UnmakeInside,
    Ignore,
    NoteWait,
    React(Family),
    ReactInside(Family),
    Draw(HookId),
}

impl Job {
    fn verb(self, chart: &Chart) -> String {
        let verb = match self {
            Self::Enter => "enter",
            Self::EnterInside => "enter_inside",
            Self::EnterRegions(count) => return format!("enter_{count}_regions_from"),
            Self::Restore { .. } => "restore",
            Self::RestoreInside(history) => {
                return format!(
                    "restore_{}_inside",
                    naming::snake(&chart[history].name.text)
                );
            }
            Self::Exit => "exit",
            Self::ExitInside => "exit_inside",
            Self::ExitTop => "exit_top_of",
            Self::Unwind => "unwind",
            Self::Cover => "cover_top_of",
            Self::Uncover => "uncover_in",
            Self::Suspend => "suspend",
            Self::Resume => "resume",
            Self::ResumeTop => "resume_top_of",
            Self::FindLayerBeneath => "set_to_in",
            Self::FindFirstLeaf => "set_from_in",
            Self::Unmake => "unmake_vars_of",
            Self::UnmakeInside => "unmake_vars_inside",
            Self::Ignore => "untaken_in",
            Self::NoteWait => "note_wait_in",
            Self::React(family) => return format!("{}_in", family_verb(family)),
            Self::ReactInside(family) => return format!("{}_inside", family_verb(family)),
            Self::Draw(hook) => return naming::snake(&chart[hook].name.text),
        };
        verb.to_owned()
    }

    fn input(self, chart: &Chart, state: StateId) -> Input {
        match self {
            Self::Enter if chart.params(state).next().is_some() => Input::Params(state),
            Self::React(family) | Self::ReactInside(family) => family_input(family),
            Self::Ignore => Input::Signal(Family::Event),
            Self::Draw(hook) => Input::Hook(hook),
            _ => Input::Nothing,
        }
    }
}

fn family_verb(family: Family) -> &'static str {
    match family {
        Family::Event => "on_event",
        Family::Done => "on_done",
        Family::Error => "on_error",
        Family::Eventless => "eventless",
    }
}

fn family_input(family: Family) -> Input {
    match family {
        Family::Eventless => Input::Nothing,
        _ => Input::Signal(family),
    }
}

impl Lowerer<'_> {
    fn add_proc(&mut self, name: String, input: Input, body: Ops) -> ProcId {
        let gives_verdict = super::ends_in_verdict(&body);
        let needs = self.needs(&body);
        self.procs.push(Proc {
            name,
            input,
            gives_verdict,
            body,
            needs,
        });
        ProcId::new(self.procs.len() - 1)
    }

    /// The procedure for a job, written the first time it is asked for.
    fn shared(&mut self, job: Job, state: StateId, write: impl FnOnce(&mut Self) -> Ops) -> ProcId {
        if let Some(&proc) = self.written.get(&(job, state, self.skips_actions)) {
            return proc;
        }
        let body = write(self);
        self.add_shared(job, state, body)
    }

    fn add_shared(&mut self, job: Job, state: StateId, body: Ops) -> ProcId {
        let name = format!(
            "{}_{}{}",
            job.verb(self.chart),
            naming::snake(&self.chart[state].name.text),
            if self.skips_actions { "_quietly" } else { "" }
        );
        let proc = self.add_proc(name, job.input(self.chart, state), body);
        self.written.insert((job, state, self.skips_actions), proc);
        proc
    }

    fn call(&mut self, job: Job, state: StateId, write: impl FnOnce(&mut Self) -> Ops) -> Op {
        Op::Call(self.shared(job, state, write), None)
    }

    fn needs(&self, ops: &[Op]) -> Needs {
        Needs::of(ops, self.chart, &self.layout, &self.procs)
    }

    fn extra_register(
        &mut self,
        role: Role,
        add: impl FnOnce(&mut Layout, Role) -> RegisterId,
    ) -> RegisterId {
        *self
            .extra_registers
            .entry(role)
            .or_insert_with(|| add(&mut self.layout, role))
    }

    /// Nothing, if the variable has only one value.
    fn set(&self, var: RegisterId, value: u32) -> Option<Op> {
        (self.layout[var].labels.len() > 1).then_some(Op::Set(var, value))
    }

    fn set_label(&self, var: RegisterId, label: Label) -> Option<Op> {
        self.set(var, self.layout[var].value_of(label)?)
    }

    /// Runs the instructions of whichever of an active state's children are active.
    fn in_children(&self, state: StateId, bodies: Vec<(StateId, Ops)>) -> Ops {
        let chart = self.chart;
        if chart[state].kind == Kind::Parallel || chart[state].children.len() == 1 {
            return bodies.into_iter().flat_map(|(_, body)| body).collect();
        }
        if let Some(stack) = self.layout.stacks.get(&state) {
            return self.switch_on_state(stack.top, bodies);
        }
        self.switch_in_region(self.layout.place(state).region, bodies)
    }

    fn in_each_child(
        &mut self,
        state: StateId,
        mut write: impl FnMut(&mut Self, StateId) -> Ops,
    ) -> Ops {
        let bodies = self.chart[state]
            .children
            .iter()
            .map(|&child| (child, write(self, child)))
            .collect();
        self.in_children(state, bodies)
    }

    /// As [`Self::in_each_child`], with regions taken last to first.
    fn in_each_child_backwards(
        &mut self,
        state: StateId,
        mut write: impl FnMut(&mut Self, StateId) -> Ops,
    ) -> Ops {
        let mut bodies: Vec<_> = self.chart[state]
            .children
            .iter()
            .map(|&child| (child, write(self, child)))
            .collect();
        if self.chart[state].kind == Kind::Parallel {
            bodies.reverse();
        }
        self.in_children(state, bodies)
    }

    /// Switches on a region's variable, or a copy of it, by which of some siblings it lies in.
    fn switch_in_region(&self, var: RegisterId, bodies: Vec<(StateId, Ops)>) -> Ops {
        let arms = bodies
            .into_iter()
            .map(|(state, body)| (self.layout.place(state).values.clone().collect(), body));
        self.switch(var, arms.collect())
    }

    /// Switches on a variable whose labels are the states themselves.
    fn switch_on_state(&self, var: RegisterId, bodies: Vec<(StateId, Ops)>) -> Ops {
        let values: FxHashMap<Label, u32> =
            self.layout[var].labels.iter().copied().zip(0..).collect();
        let arms = bodies
            .into_iter()
            .filter_map(|(state, body)| Some((vec![*values.get(&Label::State(state))?], body)));
        self.switch(var, arms.collect())
    }

    fn switch(&self, var: RegisterId, arms: Vec<(Vec<u32>, Ops)>) -> Ops {
        let mut flat: Vec<(Vec<u32>, Ops)> = Vec::new();
        let mut forwards: FxHashMap<ProcId, usize> = FxHashMap::default();
        let spliced = arms
            .into_iter()
            .filter(|(_, body)| !body.is_empty())
            .flat_map(|(values, mut body)| {
                // Nested states share their region's variable, and so one switch.
                if let [Op::Switch(inner, arms)] = &mut body[..]
                    && *inner == var
                {
                    return std::mem::take(arms);
                }
                vec![(values, body)]
            });
        for (values, body) in spliced {
            let at = match Ending::alone(&body) {
                Some(Ending::Forward(proc)) => *forwards.entry(proc).or_insert(flat.len()),
                Some(Ending::Return(_)) | None => flat.len(),
            };
            match flat.get_mut(at) {
                Some((same, _)) => same.extend(values),
                None => flat.push((values, body)),
            }
        }
        match &mut flat[..] {
            [] => Vec::new(),
            [(values, body)] if values.len() == self.layout[var].labels.len() => {
                std::mem::take(body)
            }
            _ => vec![Op::Switch(var, flat)],
        }
    }
}

fn when(cond: Cond, then: Ops) -> Ops {
    either(cond, then, Vec::new())
}

fn either(cond: Cond, then: Ops, otherwise: Ops) -> Ops {
    match cond {
        Cond::Always(true) => then,
        Cond::Always(false) => otherwise,
        _ if then.is_empty() && otherwise.is_empty() => Vec::new(),
        _ => vec![Op::If(cond, then, otherwise)],
    }
}

/// Appends instructions unless they could never run.
fn then(mut ops: Ops, more: impl FnOnce() -> Ops) -> Ops {
    if !super::ends_in_verdict(&ops) {
        ops.extend(more());
    }
    ops
}

/// The items of one state's subtree, split into its own and each child's.
struct Split<'a, T> {
    own: &'a [T],
    children: Vec<(StateId, &'a [T])>,
}

/// `items` lie at or under `state`, in document order of `state_of`.
fn split<'a, T>(
    chart: &Chart,
    state: StateId,
    items: &'a [T],
    state_of: impl Fn(&T) -> StateId,
) -> Split<'a, T> {
    let (own, mut rest) = items.split_at(items.partition_point(|item| state_of(item) == state));
    let mut children = Vec::new();
    while let Some(child) = rest
        .first()
        .and_then(|item| chart.child_towards(state, state_of(item)))
    {
        let (inside, after) =
            rest.split_at(rest.partition_point(|item| chart.holds(child, state_of(item))));
        children.push((child, inside));
        rest = after;
    }
    Split { own, children }
}
