//! Grows the tree of states of a random chart.

use super::Features;
use fastrand::Rng;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    State,
    Parallel,
    Stack,
    Final,
    Choice,
    History { deep: bool },
}

/// Node `n` is named `Sn`, and its data `dn`. The root is node 0.
#[derive(Clone)]
pub struct Node {
    pub kind: Kind,
    pub parent: usize,
    pub children: Vec<usize>,
    pub has_let: bool,
    pub has_param: bool,
}

pub fn grow(rng: &mut Rng, states: usize, features: Features) -> Vec<Node> {
    let mut grower = Grower {
        rng,
        features,
        nodes: Vec::new(),
    };
    grower.add(Kind::State, 0, states.max(2), false);
    grower.nodes
}

struct Grower<'a> {
    rng: &'a mut Rng,
    features: Features,
    nodes: Vec<Node>,
}

impl Grower<'_> {
    /// Adds a state with `size` states inside it.
    fn add(&mut self, kind: Kind, parent: usize, size: usize, under_history: bool) -> usize {
        let at = self.nodes.len();
        let holds_data = self.features.data
            && !matches!(kind, Kind::Choice | Kind::History { .. })
            && self.rng.u8(..100) < 40;
        // Only a state that nothing enters by default can count on being handed its data.
        let is_optional = at > 0
            && self.nodes[parent].kind != Kind::Parallel
            && !self.nodes[parent].children.is_empty();
        let has_param = holds_data && is_optional && size == 0 && !under_history && self.rng.bool();
        self.nodes.push(Node {
            kind,
            parent,
            children: Vec::new(),
            has_let: holds_data && !has_param,
            has_param,
        });
        if size == 0 {
            return at;
        }

        let has_history = at > 0 && kind != Kind::Stack && self.rng.u8(..100) < 35;
        let count = self.rng.usize(2..=4).min(size);
        let mut sizes = vec![0; count];
        let roomy = if kind == Kind::Parallel {
            count
        } else {
            self.rng.usize(1..=count)
        };
        for _ in count..size {
            sizes[self.rng.usize(..roomy)] += 1;
        }
        self.rng.shuffle(&mut sizes);
        for (place, size) in sizes.into_iter().enumerate() {
            let child_kind = self.child_kind(kind, place, size);
            let child = self.add(child_kind, at, size, under_history || has_history);
            self.nodes[at].children.push(child);
        }
        if has_history {
            let deep =
                self.rng.bool() && self.nodes[at..].iter().all(|node| node.kind != Kind::Stack);
            let history = self.add(Kind::History { deep }, at, 0, true);
            self.nodes[at].children.push(history);
        }
        at
    }

    fn child_kind(&mut self, parent: Kind, place: usize, size: usize) -> Kind {
        match (size, self.rng.u8(..100)) {
            (0, ..22) if parent == Kind::State => Kind::Final,
            (0, 22..34) if parent == Kind::State && place > 0 => Kind::Choice,
            (2.., ..30) if self.features.stacks => Kind::Stack,
            (2..5, 80..) | (5.., 45..) => Kind::Parallel,
            _ => Kind::State,
        }
    }
}
