//! Makes a lowered plan read as a person would have written it: a procedure that is tiny is
//! written out where it is called, and one that nothing calls is dropped.

use super::{Entries, Input, Op, Ops, Plan, Proc, ProcId, visit};

pub fn tidy(plan: &mut Plan) {
    for at in 0..plan.procs.len() {
        let (earlier, rest) = plan.procs.split_at_mut(at);
        inline(&mut rest[0].body, earlier);
    }
    drop_uncalled(plan);
}

fn inline(ops: &mut Ops, procs: &[Proc]) {
    for mut op in std::mem::take(ops) {
        for block in op.blocks_mut() {
            inline(block, procs);
        }
        match &mut op {
            Op::Call(proc, None) | Op::Forward(proc) if is_tiny(&procs[proc.index()]) => {
                ops.append(&mut procs[proc.index()].body.clone());
                continue;
            }
            Op::Switch(_, arms) => {
                for (values, body) in std::mem::take(arms) {
                    if !body.is_empty() {
                        arms.push((values, body));
                    }
                }
            }
            _ => {}
        }
        let is_idle = matches!(op, Op::Switch(..) | Op::If(..))
            && op.blocks().iter().all(|block| block.is_empty());
        if !is_idle {
            ops.push(op);
        }
    }
}

fn is_tiny(proc: &Proc) -> bool {
    let is_single = matches!(
        proc.body[..],
        [] | [Op::Call(_, None) | Op::Forward(_) | Op::Return(_) | Op::Set(..)]
    );
    is_single && !matches!(proc.input, Input::Params(_))
}

fn drop_uncalled(plan: &mut Plan) {
    let count = plan.procs.len();
    let mut is_called = vec![false; count];
    visit_entries(&mut plan.entries, &mut |entry| {
        is_called[entry.index()] = true
    });
    for at in (0..count).rev() {
        if is_called[at] {
            visit(&plan.procs[at].body, &mut |op| {
                if let Op::Call(callee, _) | Op::Forward(callee) = op {
                    is_called[callee.index()] = true;
                }
            });
        }
    }
    let mut new_ids = Vec::new();
    for mut proc in std::mem::take(&mut plan.procs) {
        let is_kept = is_called[new_ids.len()];
        new_ids.push(ProcId::new(plan.procs.len()));
        if is_kept {
            renumber(&mut proc.body, &new_ids);
            plan.procs.push(proc);
        }
    }
    visit_entries(&mut plan.entries, &mut |entry| {
        *entry = new_ids[entry.index()]
    });
}

fn visit_entries(entries: &mut Entries, visitor: &mut dyn FnMut(&mut ProcId)) {
    visitor(&mut entries.start);
    visitor(&mut entries.event);
    let mut visit_all = |procs: &mut [ProcId]| {
        for proc in procs {
            visitor(proc);
        }
    };
    visit_all(entries.done.as_mut_slice());
    visit_all(entries.error.as_mut_slice());
    visit_all(entries.eventless.as_mut_slice());
    visit_all(&mut entries.fire);
    visit_all(&mut entries.hooks);
}

fn renumber(ops: &mut Ops, new_ids: &[ProcId]) {
    for op in ops {
        if let Op::Call(proc, _) | Op::Forward(proc) = op {
            *proc = new_ids[proc.index()];
        }
        for block in op.blocks_mut() {
            renumber(block, new_ids);
        }
    }
}
