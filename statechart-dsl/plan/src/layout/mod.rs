//! What a machine stores: finite registers, timer slots and cells of data.

mod data;
mod history;
mod regions;
mod timers;

pub use data::{Cell, CellId, Holding};
pub use history::Record;
pub use regions::Stack;
pub use timers::{Slot, SlotId, Timer};

use statechart_chart::index_type;
use statechart_chart::{Chart, StateId, TransitionId};
use std::collections::BTreeMap;
use std::ops::Range;

index_type!(RegisterId => Layout.registers: Register, register_ids);

#[derive(Default)]
pub struct Layout {
    /// A region's register comes after those of the regions and stacks around it.
    pub registers: Vec<Register>,
    places: Vec<Placement>,
    pub stacks: BTreeMap<StateId, Stack>,
    /// For each history that something leads to.
    pub records: BTreeMap<StateId, Record>,
    /// The live slots, then the frozen ones.
    pub slots: Vec<Slot>,
    pub live_slots: usize,
    pub timers: BTreeMap<TransitionId, Timer>,
    pub cells: Vec<Cell>,
}

/// A register's value is an index into its labels. It starts at zero, and returns to zero when its
/// state is exited, so machines in the same situation hold the same values.
pub struct Register {
    pub role: Role,
    pub labels: Vec<Label>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Role {
    /// Where the root, a region or a layer is: at which leaf, parallel state or stack.
    Region(StateId),
    /// A stack's top layer.
    Top(StateId),
    /// A stack's suspended layer, counting down from the top.
    Beneath(StateId, usize),
    /// The child that a shallow history restores.
    LastChild(StateId),
    /// Whether a history has a record.
    Recorded(StateId),
    /// A deep history's copy of a region's register.
    Remembered(StateId, RegisterId),
    /// Whether a region's final state is active.
    Finished(StateId),
    Running(SlotId),

    From,
    To,
    /// The `from` of the transition into a choice.
    Origin(StateId),
    /// Whether an eventless transition's attempt has failed in this call.
    Failed(TransitionId),
    /// Whether a timer has fired since.
    Waited(TransitionId),

    /// What a region, or the states around all regions, chose for this microstep.
    Pick(StateId),
    /// Whether that pick has been held against the others.
    Judged(StateId),
    /// Whether that pick's attempt has had its turn.
    Attempted(StateId),
    /// Whether that pick's actions have had their turn.
    Acted(StateId),
    /// Whether a pick that stands has this domain.
    Claimed(StateId),
    /// Whether one has a domain inside this.
    ClaimedInside(StateId),
    PickedFrom(StateId),
    PickedTo(StateId),
    /// Whether the `enter` actions have stopped a timer that is yet to start.
    Stopped(TransitionId),
}

/// How long a register lives.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Lifespan {
    Machine,
    /// From zero at the start of each call.
    Call,
    /// From its [`Op::Declare`](super::Op::Declare) to the end of that list.
    Local,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Label {
    Nothing,
    State(StateId),
    Flag(bool),
    /// A pick that found nothing, so the states further out are asked.
    Outward,
    Defer,
    Take(TransitionId),
}

/// How one state is stored.
#[derive(Clone)]
pub struct Placement {
    /// The root, region or layer that it is, or is in.
    pub region_root: StateId,
    pub region: RegisterId,
    /// The values of `region` under which it is active, if its region is.
    pub values: Range<u32>,
    /// Whether it is a layer that something can be pushed over.
    pub can_be_covered: bool,
    pub holding: Holding,
}

impl Layout {
    pub(super) fn new(chart: &Chart) -> Self {
        let mut layout = Self::default();
        layout.place_regions(chart);
        layout.place_records(chart);
        layout.place_timers(chart);
        layout.place_data(chart);
        layout
    }

    pub fn place(&self, state: StateId) -> &Placement {
        &self.places[state.index()]
    }

    pub(super) fn add_register(&mut self, role: Role, labels: Vec<Label>) -> RegisterId {
        self.registers.push(Register { role, labels });
        RegisterId::new(self.registers.len() - 1)
    }

    pub(super) fn add_flag(&mut self, role: Role) -> RegisterId {
        self.add_register(role, vec![Label::Flag(false), Label::Flag(true)])
    }

    /// Splits a state's children into groups, of each of which at most one exists at a time.
    fn exclusive_groups(&self, chart: &Chart, state: StateId) -> Vec<Vec<StateId>> {
        let is_parallel = chart[state].kind == statechart_chart::Kind::Parallel;
        let (alone, shared): (Vec<StateId>, Vec<StateId>) = (chart[state].children.iter())
            .partition(|&&child| is_parallel || self.place(child).can_be_covered);
        let mut groups: Vec<Vec<StateId>> = alone.into_iter().map(|child| vec![child]).collect();
        groups.extend((!shared.is_empty()).then_some(shared));
        groups
    }
}

impl Label {
    pub fn state(self) -> Option<StateId> {
        if let Self::State(state) = self {
            Some(state)
        } else {
            None
        }
    }
}

impl Register {
    pub fn value_of(&self, label: Label) -> Option<u32> {
        self.labels
            .iter()
            .position(|&other| other == label)
            .map(|at| at as u32)
    }

    pub fn lifespan(&self) -> Lifespan {
        match self.role {
            Role::From | Role::To | Role::Origin(_) | Role::Failed(_) | Role::Waited(_) => {
                Lifespan::Call
            }
            Role::Stopped(_)
            | Role::Pick(_)
            | Role::Judged(_)
            | Role::Attempted(_)
            | Role::Acted(_)
            | Role::Claimed(_)
            | Role::ClaimedInside(_)
            | Role::PickedFrom(_)
            | Role::PickedTo(_) => Lifespan::Local,
            _ => Lifespan::Machine,
        }
    }

    /// Whether it only carries `from` or `to`. Nothing branches on such a register, and its value
    /// is a state's index, with zero for none.
    pub fn is_route(&self) -> bool {
        matches!(
            self.role,
            Role::From | Role::To | Role::Origin(_) | Role::PickedFrom(_) | Role::PickedTo(_)
        )
    }

    pub fn is_flag(&self) -> bool {
        matches!(self.labels.first(), Some(Label::Flag(_)))
    }
}
