//! Goes through the picks of a microstep in the order of the leaves that chose them.
//!
//! So a transition on a state around several regions has the turn of the first region that left
//! the signal to it.

use super::picks::{Lane, OUTWARD};
use super::{Lowerer, when};
use crate::{Cond, Op, Ops, RegisterId, Role};
use statechart_chart::StateId;

pub(super) struct Turn<'a> {
    pub lane: &'a Lane,
    /// Outermost first.
    pub around: &'a [&'a Lane],
    /// The lane itself, or one inside it that left the signal to it.
    pub asker: &'a Lane,
}

/// Gives what to do for the values of the lane's pick.
type WriteArms<'a, 'c> = dyn FnMut(&mut Lowerer<'c>, &Turn) -> Vec<(Vec<u32>, Ops)> + 'a;

/// Names the flag which says that a lane has had its turn.
type Flag = fn(StateId) -> Role;

impl<'c> Lowerer<'c> {
    pub(super) fn in_turn(
        &mut self,
        outermost: &Lane,
        flag: Flag,
        arms: &mut WriteArms<'_, 'c>,
    ) -> Ops {
        let turns = self.turns_inside(outermost, &[], flag, arms);
        let sharing = outermost
            .flattened()
            .into_iter()
            .filter(|lane| lane.coincides);
        let flags: Vec<RegisterId> = sharing
            .map(|lane| self.turn_flag(flag(lane.state)))
            .collect();

        let mut ops: Ops = flags.into_iter().map(Op::Declare).collect();
        ops.extend(turns);
        ops
    }

    pub(super) fn turn_flag(&mut self, role: Role) -> RegisterId {
        self.extra_register(role, |layout, role| layout.add_flag(role))
    }

    fn turns_inside(
        &mut self,
        lane: &Lane,
        around: &[&Lane],
        flag: Flag,
        arms: &mut WriteArms<'_, 'c>,
    ) -> Ops {
        let path = [around, &[lane]].concat();
        let inside = lane.inner.iter();
        let mut ops: Ops = inside
            .flat_map(|inner| self.turns_inside(inner, &path, flag, arms))
            .collect();
        // An outermost lane is only ever asked by one inside it.
        if !(around.is_empty() && lane.coincides) {
            ops.extend(self.turn_of(&path, lane, flag, arms));
        }
        ops
    }

    /// Gives the last lane of the path its turn. One that never coincides with the lanes inside it
    /// waits until they have had theirs.
    fn turn_of(
        &mut self,
        path: &[&Lane],
        asker: &Lane,
        flag: Flag,
        arms: &mut WriteArms<'_, 'c>,
    ) -> Ops {
        let Some((lane, around)) = path.split_last() else {
            return Vec::new();
        };
        let mut cases = vec![(vec![OUTWARD], self.turn_of(around, asker, flag, arms))];
        if lane.coincides || lane.pick == asker.pick {
            cases.extend(arms(
                self,
                &Turn {
                    lane,
                    around,
                    asker,
                },
            ));
        }
        let turn = self.switch(lane.pick, cases);
        if !lane.coincides {
            return turn;
        }
        let had_turn = self.turn_flag(flag(lane.state));
        when(
            Cond::Is(had_turn, vec![0]),
            [vec![Op::Set(had_turn, 1)], turn].concat(),
        )
    }
}
