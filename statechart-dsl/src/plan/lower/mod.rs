//! Writes the plan's procedures. Every rule of the semantics is decided in this folder.

mod actions;
mod can;
mod candidates;
mod dispatch;
mod enter;
mod exit;
mod history;
mod hooks;
mod picks;
mod route;
mod split;
mod stacks;
mod timers;
mod together;
mod transition;

pub use transition::{domain, left_data};

use super::{
    Cond, Entries, Family, Input, Label, Layout, Needs, Op, Ops, Plan, Proc, ProcId, Role, VarId,
};
use crate::chart::{Chart, HookId, Kind, StateId};
use crate::finding::Finding;
use crate::lean::{Container, Gather, Order, SortedMap, SortedSet};
use crate::naming;
use split::{split, split_after};

pub fn lower(chart: &Chart, layout: Layout) -> (Plan, Vec<Finding>) {
    let mut lowerer = Lowerer {
        chart,
        layout,
        procs: Vec::new(),
        written: SortedMap::new(),
        extra_vars: SortedMap::new(),
        done_signals: candidates::heard_done(chart),
        hears_errors: candidates::hears_errors(chart),
        defers: chart.defers(),
        reads_from: route::reads_from(chart),
        restoring: Vec::new(),
        findings: Vec::new(),
    };
    let mut entries = Entries {
        start: lowerer.start(),
        event: lowerer.dispatch(Family::Event),
        done: lowerer.dispatch_if_heard(Family::Done),
        error: lowerer.dispatch_if_heard(Family::Error),
        eventless: lowerer.dispatch_if_heard(Family::Eventless),
        fire: lowerer.firings(),
        hooks: Vec::new(),
    };
    for hook in chart.hook_ids() {
        entries.hooks.push(lowerer.hook(hook));
    }
    let can = lowerer.can();
    let Lowerer {
        layout,
        procs,
        done_signals,
        mut findings,
        ..
    } = lowerer;
    // A transition that is written out for several leaves reports its fault for each.
    findings.order_by(|a, b| (a.span, &a.message).cmp(&(b.span, &b.message)));
    findings.dedup();
    let done_signals = done_signals.into_vec();
    (
        Plan {
            layout,
            procs,
            entries,
            can,
            done_signals,
            raised_capacity: 0,
            kept_capacity: 0,
        },
        findings,
    )
}

struct Lowerer<'a> {
    chart: &'a Chart,
    layout: Layout,
    procs: Vec<Proc>,
    written: SortedMap<(Job, StateId), ProcId>,
    /// The variables that are added on first use.
    extra_vars: SortedMap<Role, VarId>,
    done_signals: SortedSet<StateId>,
    hears_errors: bool,
    defers: bool,
    reads_from: bool,
    /// The histories whose defaults are being followed.
    restoring: Vec<StateId>,
    findings: Vec<Finding>,
}

/// What a shared procedure does for its state.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Job {
    Enter,
    EnterInside,
    Restore { enters_parent: bool },
    Exit,
    ExitInside,
    ExitTop,
    Unwind,
    Cover,
    Uncover,
    Suspend,
    Resume,
    FindFirstLeaf,
    React(Family),
    ReactInside(Family),
    Draw(HookId),
}

impl Job {
    fn verb(self, chart: &Chart) -> String {
        let verb = match self {
            Self::Enter => "enter",
            Self::EnterInside => "enter_inside",
            Self::Restore { .. } => "restore",
            Self::Exit => "exit",
            Self::ExitInside => "exit_inside",
            Self::ExitTop => "exit_top_of",
            Self::Unwind => "unwind",
            Self::Cover => "cover_top_of",
            Self::Uncover => "uncover_in",
            Self::Suspend => "suspend",
            Self::Resume => "resume",
            Self::FindFirstLeaf => "set_from_in",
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
        if let Some(&proc) = self.written.get(&(job, state)) {
            return proc;
        }
        let body = write(self);
        self.add_shared(job, state, body)
    }

    fn add_shared(&mut self, job: Job, state: StateId, body: Ops) -> ProcId {
        let name = format!(
            "{}_{}",
            job.verb(self.chart),
            naming::snake(&self.chart[state].name.text)
        );
        let proc = self.add_proc(name, job.input(self.chart, state), body);
        self.written.insert((job, state), proc);
        proc
    }

    fn call(&mut self, job: Job, state: StateId, write: impl FnOnce(&mut Self) -> Ops) -> Op {
        Op::Call(self.shared(job, state, write), None)
    }

    fn needs(&self, ops: &[Op]) -> Needs {
        Needs::of(ops, self.chart, &self.layout, &self.procs)
    }

    fn extra_var(&mut self, role: Role, add: fn(&mut Layout, Role) -> VarId) -> VarId {
        *self
            .extra_vars
            .get_or_insert_with(role, || add(&mut self.layout, role))
    }

    /// Nothing, if the variable has only one value.
    fn set(&self, var: VarId, value: u32) -> Option<Op> {
        (self.layout[var].labels.len() > 1).then_some(Op::Set(var, value))
    }

    fn set_label(&self, var: VarId, label: Label) -> Option<Op> {
        self.set(var, self.layout[var].value_of(label)?)
    }

    /// Runs the instructions of whichever of an active state's children are active.
    fn in_children(&self, state: StateId, bodies: Vec<(StateId, Ops)>) -> Ops {
        let chart = self.chart;
        if chart[state].kind == Kind::Parallel || chart[state].children.len() == 1 {
            return in_turn(bodies);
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
        let mut bodies = Vec::new();
        for &child in &self.chart[state].children {
            bodies.push((child, write(self, child)));
        }
        self.in_children(state, bodies)
    }

    /// As [`Self::in_each_child`], with regions taken last to first.
    fn in_each_child_backwards(
        &mut self,
        state: StateId,
        mut write: impl FnMut(&mut Self, StateId) -> Ops,
    ) -> Ops {
        let mut bodies = Vec::new();
        for &child in &self.chart[state].children {
            bodies.push((child, write(self, child)));
        }
        if self.chart[state].kind == Kind::Parallel {
            bodies.reverse();
        }
        self.in_children(state, bodies)
    }

    /// Switches on a region's variable, or a copy of it, by which of some siblings it lies in.
    fn switch_in_region(&self, var: VarId, bodies: Vec<(StateId, Ops)>) -> Ops {
        let mut arms = Vec::new();
        for (state, body) in bodies {
            arms.push((self.layout.place(state).values.clone().gather(), body));
        }
        self.switch(var, arms)
    }

    /// Switches on a variable whose labels are the states themselves.
    fn switch_on_state(&self, var: VarId, bodies: Vec<(StateId, Ops)>) -> Ops {
        let mut values = SortedMap::new();
        for (value, &label) in self.layout[var].labels.iter().enumerate() {
            values.insert(label, value as u32);
        }
        let mut arms = Vec::new();
        for (state, body) in bodies {
            if let Some(&value) = values.get(&Label::State(state)) {
                arms.push((vec![value], body));
            }
        }
        self.switch(var, arms)
    }

    fn switch(&self, var: VarId, arms: Vec<(Vec<u32>, Ops)>) -> Ops {
        let mut flat: Vec<(Vec<u32>, Ops)> = Vec::new();
        let mut forwards: SortedMap<ProcId, usize> = SortedMap::new();
        let mut spliced = Vec::new();
        for (values, mut body) in arms {
            match &mut body[..] {
                [] => {}
                [Op::Switch(inner, arms)] if *inner == var => spliced.append(arms),
                _ => spliced.push((values, body)),
            }
        }
        for (values, body) in spliced {
            let at = match body[..] {
                [Op::Forward(proc)] => *forwards.get_or_insert(proc, flat.len()),
                _ => flat.len(),
            };
            match flat.get_mut(at) {
                Some((same, _)) => same.add_all(values),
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
fn then(mut ops: Ops, more: Ops) -> Ops {
    if !super::ends_in_verdict(&ops) {
        ops.add_all(more);
    }
    ops
}

/// Each state's instructions, one after another.
fn in_turn(bodies: Vec<(StateId, Ops)>) -> Ops {
    let mut ops = Vec::new();
    for (_, body) in bodies {
        ops.add_all(body);
    }
    ops
}
