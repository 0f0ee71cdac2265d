//! Nests states' data in cells, so that states which never exist together share their storage.
//!
//! A cell is empty or has one holder. A holder is a state with data, or one that needs several
//! cells for the states inside it.

use super::Layout;
use statechart_chart::index_type;
use statechart_chart::{Chart, StateId};

index_type!(CellId => Layout.cells: Cell, cell_ids);

pub struct Cell {
    /// The holder that it is part of, or the root.
    pub owner: StateId,
    pub holders: Vec<StateId>,
}

#[derive(Clone, Default)]
pub struct Holding {
    pub is_holder: bool,
    /// The cell that has all the data at and under the state, if there is any.
    pub home: Option<CellId>,
    /// A holder's own cells, or the root's.
    pub cells: Vec<CellId>,
}

impl Layout {
    pub(super) fn place_data(&mut self, chart: &Chart) {
        let groups = self.holder_groups(chart, StateId::ROOT);
        self.add_cells(chart, StateId::ROOT, groups);
    }

    /// The outermost holders inside a state, in groups that can each share a cell.
    fn holder_groups(&mut self, chart: &Chart, state: StateId) -> Vec<Vec<StateId>> {
        let mut groups = Vec::new();
        for children in self.exclusive_groups(chart, state) {
            let mut holders = Vec::new();
            for child in children {
                let inner = self.holder_groups(chart, child);
                if inner.len() > 1 || !chart[child].data.is_empty() {
                    self.places[child.index()].holding.is_holder = true;
                    self.add_cells(chart, child, inner);
                    holders.push(child);
                } else {
                    holders.extend(inner.into_iter().flatten());
                }
            }
            groups.extend((!holders.is_empty()).then_some(holders));
        }
        groups
    }

    fn add_cells(&mut self, chart: &Chart, owner: StateId, groups: Vec<Vec<StateId>>) {
        for holders in groups {
            let cell = CellId::new(self.cells.len());
            for &holder in &holders {
                for state in chart.lineage(holder).take_while(|&state| state != owner) {
                    self.places[state.index()].holding.home = Some(cell);
                }
            }
            self.cells.push(Cell { owner, holders });
            self.places[owner.index()].holding.cells.push(cell);
        }
    }
}
