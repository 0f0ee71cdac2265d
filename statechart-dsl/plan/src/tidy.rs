//! Makes a lowered plan read as a person would have written it: a procedure that is tiny is
//! written out where it is called, and one that nothing calls is dropped.

use super::{Input, Op, Ops, Plan, Proc, ProcId, walk};

/// rustc's recursion limit allows little more than twice as many futures inside one another.
const MOST_NESTED_FUTURES: usize = 12;
/// Writing out a procedure that is longer would cost more than a higher limit does.
const LONGEST_FLATTENED: usize = 2_000;

pub fn tidy(plan: &mut Plan) {
    inline_all(plan, |_, proc| is_tiny(proc));
    if plan.procs.iter().any(|proc| proc.needs.awaits) {
        flatten_futures(plan);
    }
    drop_uncalled(plan);
}

fn inline_all(plan: &mut Plan, is_wanted: impl Fn(ProcId, &Proc) -> bool) {
    for at in 0..plan.procs.len() {
        let (earlier, rest) = plan.procs.split_at_mut(at);
        inline(&mut rest[0].body, earlier, &is_wanted);
    }
}

/// In a deep `async` chart, writes out all but every so many of a chain of awaited procedures.
fn flatten_futures(plan: &mut Plan) {
    let mut depths: Vec<usize> = Vec::new();
    for proc in &plan.procs {
        let callees = walk(&proc.body).filter_map(Op::callee);
        let inside = callees.map(|callee| depths[callee.index()]).max();
        depths.push(usize::from(proc.needs.awaits) + inside.unwrap_or(0));
    }
    let stride = depths
        .iter()
        .max()
        .map_or(0, |depth| depth.div_ceil(MOST_NESTED_FUTURES));
    if stride > 1 {
        inline_all(plan, |id, proc| {
            // A payload's bindings, in scope at a call, must not hide a name from the user's Rust.
            let is_safe = proc.gives_verdict || walk(&proc.body).all(|op| !holds_users_rust(op));
            !depths[id.index()].is_multiple_of(stride)
                && is_safe
                && walk(&proc.body).nth(LONGEST_FLATTENED).is_none()
        });
    }
}

fn holds_users_rust(op: &Op) -> bool {
    match op {
        Op::Act(_)
        | Op::Try { .. }
        | Op::Receive { .. }
        | Op::Choose { .. }
        | Op::Raise(..)
        | Op::Match { .. }
        | Op::Bind { .. }
        | Op::Carry(..)
        | Op::Unpack(..)
        | Op::Repack(..)
        | Op::EvaluateArguments(_)
        | Op::Make(_)
        | Op::StartTimer(..) => true,
        Op::Declare(_)
        | Op::Set(..)
        | Op::Copy { .. }
        | Op::Cancel(..)
        | Op::If(..)
        | Op::While(..)
        | Op::Switch(..)
        | Op::Together(_)
        | Op::Call(..)
        | Op::Forward(_)
        | Op::Return(_)
        | Op::ReportError
        | Op::Reconfigured
        | Op::Observe(_)
        | Op::ObservePop(..)
        | Op::MoveOut(_)
        | Op::Drop(_)
        | Op::ClearTimer(_)
        | Op::CopyTimer { .. }
        | Op::Assign { .. }
        | Op::ResetStopwatch(_)
        | Op::Hold(_)
        | Op::StopChildren(_)
        | Op::BeginVisit(_)
        | Op::Steer { .. } => false,
    }
}

fn inline(ops: &mut Ops, procs: &[Proc], is_wanted: &impl Fn(ProcId, &Proc) -> bool) {
    let old = std::mem::replace(ops, Ops::with_capacity(ops.len()));
    for mut op in old {
        match op.callee().map(|id| (id, &procs[id.index()])) {
            Some((id, proc)) if !matches!(proc.input, Input::Params(_)) && is_wanted(id, proc) => {
                ops.extend_from_slice(&proc.body);
            }
            Some(_) => ops.push(op),
            None => {
                for block in op.blocks_mut() {
                    inline(block, procs, is_wanted);
                }
                if let Op::Switch(_, arms) = &mut op {
                    arms.retain(|(_, body)| !body.is_empty());
                }
                if !op.only_branches() || op.blocks().iter().any(|block| !block.is_empty()) {
                    ops.push(op);
                }
            }
        }
    }
}

fn is_tiny(proc: &Proc) -> bool {
    let is_simple = |op: &Op| op.blocks().is_empty() && !holds_users_rust(op);
    proc.body.len() <= 1 && proc.body.iter().all(is_simple)
}

fn drop_uncalled(plan: &mut Plan) {
    let mut is_called = vec![false; plan.procs.len()];
    for entry in entries(plan) {
        is_called[entry.index()] = true;
    }
    for (at, proc) in plan.procs.iter().enumerate().rev() {
        if is_called[at] {
            for callee in walk(&proc.body).filter_map(Op::callee) {
                is_called[callee.index()] = true;
            }
        }
    }
    let mut new_ids = Vec::new();
    for (mut proc, is_called) in std::mem::take(&mut plan.procs).into_iter().zip(is_called) {
        new_ids.push(ProcId::new(plan.procs.len()));
        if is_called {
            renumber(&mut proc.body, &new_ids);
            plan.procs.push(proc);
        }
    }
    for entry in entries(plan) {
        *entry = new_ids[entry.index()];
    }
}

fn entries(plan: &mut Plan) -> impl Iterator<Item = &mut ProcId> {
    let entries = &mut plan.entries;
    [&mut entries.start, &mut entries.event, &mut entries.stop]
        .into_iter()
        .chain(&mut entries.done)
        .chain(&mut entries.error)
        .chain(&mut entries.eventless)
        .chain(&mut entries.fire)
        .chain(&mut entries.hooks)
        .chain(
            entries
                .anywhere
                .iter_mut()
                .flat_map(|anywhere| [&mut anywhere.start, &mut anywhere.restore]),
        )
}

fn renumber(ops: &mut Ops, new_ids: &[ProcId]) {
    for op in ops {
        if let Some(proc) = op.callee_mut() {
            *proc = new_ids[proc.index()];
        } else {
            for block in op.blocks_mut() {
                renumber(block, new_ids);
            }
        }
    }
}
