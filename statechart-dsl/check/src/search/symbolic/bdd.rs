//! Binary decision diagrams, with just the operations that a search needs.
//!
//! Levels come in pairs. A bit of state has the even one before a step and the odd one after it;
//! an input has the even one alone. Nodes are never freed, since the meter bounds their number.
//!
//! This runs unoptimised inside the macro, so it keeps to loops and boxed slices, which are
//! indexed without a call.

use crate::search::Meter;

pub type Bdd = u32;
pub const FALSE: Bdd = 0;
pub const TRUE: Bdd = 1;

const LEAF_LEVEL: u32 = u32::MAX - 1;
const FIRST_SIZE: usize = 1 << 10;
const LARGEST_CACHE: usize = 1 << 21;

/// In the cache, these stand where `ite` has its third operand.
const MEETS: u32 = u32::MAX;
const FORGET: u32 = u32::MAX - 1;
const IMAGE: u32 = u32::MAX - 3;
const CLOSURE: u32 = u32::MAX - 5;

#[derive(Clone, Copy, PartialEq)]
pub enum Direction {
    Forward = 0,
    Backward = 1,
}

#[derive(Clone, Copy)]
struct Node {
    level: u32,
    low: Bdd,
    high: Bdd,
    /// The next in its bucket.
    next: Bdd,
}

const LEAF: Node = Node {
    level: LEAF_LEVEL,
    low: FALSE,
    high: FALSE,
    next: FALSE,
};

/// Once the meter is spent, results mean nothing and none is remembered.
pub struct Diagrams {
    pub meter: Meter,
    nodes: Box<[Node]>,
    count: usize,
    buckets: Box<[Bdd]>,
    /// Three operands and the result.
    cache: Box<[[u32; 4]]>,
    stores: usize,
    /// For each pair of levels.
    is_input: Box<[bool]>,
}

/// No product can overflow.
macro_rules! hash {
    ($a:expr, $b:expr, $c:expr) => {
        (($a as u64 * 0x9e37_79b1 ^ $b as u64 * 0x85eb_ca77 ^ $c as u64 * 0xc2b2_ae3d) >> 13)
            as usize
    };
}

/// Returns a remembered result, or gives up if there is no work left.
macro_rules! recall {
    ($this:ident, $a:expr, $b:expr, $c:expr) => {
        let entry = $this.cache[hash!($a, $b, $c) & ($this.cache.len() - 1)];
        if entry[0] == $a && entry[1] == $b && entry[2] == $c {
            return entry[3];
        }
        $this.meter.used += 1;
        if $this.meter.used > $this.meter.limit {
            return FALSE;
        }
    };
}

/// What a diagram is when the variable at a level is false, and when it is true.
macro_rules! halves {
    ($this:ident, $bdd:expr, $level:expr) => {{
        let node = $this.nodes[$bdd as usize];
        if node.level == $level {
            (node.low, node.high)
        } else {
            ($bdd, $bdd)
        }
    }};
}

impl Diagrams {
    pub fn new(is_input: Vec<bool>, meter: Meter) -> Self {
        Self {
            meter,
            nodes: vec![LEAF; FIRST_SIZE].into(),
            count: 2,
            buckets: vec![FALSE; FIRST_SIZE].into(),
            cache: vec![[0; 4]; 4 * FIRST_SIZE].into(),
            stores: 0,
            is_input: is_input.into(),
        }
    }

    /// Both halves must lie below `level`.
    pub fn node(&mut self, level: u32, low: Bdd, high: Bdd) -> Bdd {
        if low == high {
            return low;
        }
        let bucket = hash!(level, low, high) & (self.buckets.len() - 1);
        let mut at = self.buckets[bucket];
        while at != FALSE {
            let node = self.nodes[at as usize];
            if node.low == low && node.high == high && node.level == level {
                return at;
            }
            at = node.next;
        }
        let new = self.count as Bdd;
        self.nodes[self.count] = Node {
            level,
            low,
            high,
            next: self.buckets[bucket],
        };
        self.buckets[bucket] = new;
        self.count += 1;
        if self.count == self.nodes.len() {
            self.grow();
        }
        new
    }

    fn grow(&mut self) {
        let size = 2 * self.count;
        self.nodes = self.nodes.repeat(2).into();
        self.buckets = vec![FALSE; size].into();
        let mut at = 2;
        while at < self.count {
            let node = &mut self.nodes[at];
            let bucket = hash!(node.level, node.low, node.high) & (size - 1);
            node.next = self.buckets[bucket];
            self.buckets[bucket] = at as Bdd;
            at += 1;
        }
    }

    fn remember(&mut self, a: u32, b: u32, c: u32, result: Bdd) -> Bdd {
        if self.meter.used <= self.meter.limit {
            self.stores += 1;
            if self.stores > self.cache.len() && self.cache.len() < LARGEST_CACHE {
                // Each entry's new place is one of its two copies.
                self.cache = self.cache.repeat(2).into();
            }
            self.cache[hash!(a, b, c) & (self.cache.len() - 1)] = [a, b, c, result];
        }
        result
    }

    /// If `f` then `g` else `h`.
    pub fn ite(&mut self, f: Bdd, mut g: Bdd, mut h: Bdd) -> Bdd {
        if f <= TRUE {
            return if f == TRUE { g } else { h };
        }
        if g == f {
            g = TRUE;
        }
        if h == f {
            h = FALSE;
        }
        if g == h {
            return g;
        }
        if g == TRUE && h == FALSE {
            return f;
        }
        recall!(self, f, g, h);
        let (a, b, c) = (
            self.nodes[f as usize],
            self.nodes[g as usize],
            self.nodes[h as usize],
        );
        let level = if a.level < b.level { a.level } else { b.level };
        let level = if c.level < level { c.level } else { level };
        let (f0, f1) = if a.level == level {
            (a.low, a.high)
        } else {
            (f, f)
        };
        let (g0, g1) = if b.level == level {
            (b.low, b.high)
        } else {
            (g, g)
        };
        let (h0, h1) = if c.level == level {
            (c.low, c.high)
        } else {
            (h, h)
        };
        let (low, high) = (self.ite(f0, g0, h0), self.ite(f1, g1, h1));
        let result = self.node(level, low, high);
        self.remember(f, g, h, result)
    }

    pub fn and(&mut self, a: Bdd, b: Bdd) -> Bdd {
        if a < b {
            self.ite(a, b, FALSE)
        } else {
            self.ite(b, a, FALSE)
        }
    }

    pub fn or(&mut self, a: Bdd, b: Bdd) -> Bdd {
        if a < b {
            self.ite(a, TRUE, b)
        } else {
            self.ite(b, TRUE, a)
        }
    }

    pub fn minus(&mut self, a: Bdd, b: Bdd) -> Bdd {
        if a == b { FALSE } else { self.ite(b, FALSE, a) }
    }

    pub fn same(&mut self, a: Bdd, b: Bdd) -> Bdd {
        let not_b = self.minus(TRUE, b);
        self.ite(a, b, not_b)
    }

    fn top_level(&self, a: Bdd, b: Bdd) -> u32 {
        let (a, b) = (self.nodes[a as usize].level, self.nodes[b as usize].level);
        if a < b { a } else { b }
    }

    /// [`TRUE`] if both can hold at once.
    pub fn meets(&mut self, a: Bdd, b: Bdd) -> Bdd {
        if a == FALSE || b == FALSE {
            return FALSE;
        }
        if a == TRUE || b == TRUE || a == b {
            return TRUE;
        }
        recall!(self, a, b, MEETS);
        let level = self.top_level(a, b);
        let ((a0, a1), (b0, b1)) = (halves!(self, a, level), halves!(self, b, level));
        let result = if self.meets(a0, b0) == TRUE {
            TRUE
        } else {
            self.meets(a1, b1)
        };
        self.remember(a, b, MEETS, result)
    }

    /// Holds where some values of the inputs make `f` hold.
    pub fn forget_inputs(&mut self, f: Bdd) -> Bdd {
        if f <= TRUE {
            return f;
        }
        recall!(self, f, f, FORGET);
        let node = self.nodes[f as usize];
        let (low, high) = (self.forget_inputs(node.low), self.forget_inputs(node.high));
        let result = match self.is_input[node.level as usize / 2] {
            true => self.or(low, high),
            false => self.node(node.level, low, high),
        };
        self.remember(f, f, FORGET, result)
    }

    /// A relation by one bit's value where a step begins and where it ends: 00, 01, 10 and 11.
    fn quarters(&self, relation: Bdd, level: u32, direction: Direction) -> [Bdd; 4] {
        let (from_low, from_high) = halves!(self, relation, level);
        let (stays_low, rises) = halves!(self, from_low, level + 1);
        let (falls, stays_high) = halves!(self, from_high, level + 1);
        match direction {
            Direction::Forward => [stays_low, rises, falls, stays_high],
            Direction::Backward => [stays_low, falls, rises, stays_high],
        }
    }

    /// The states one step from `set`. The relation has no inputs.
    pub fn image(&mut self, set: Bdd, relation: Bdd, direction: Direction) -> Bdd {
        if set == FALSE || relation <= TRUE {
            return if set == FALSE { FALSE } else { relation };
        }
        let key = IMAGE + direction as u32;
        recall!(self, set, relation, key);
        let level = self.top_level(set, relation) & !1;
        let (s0, s1) = halves!(self, set, level);
        let [r00, r01, r10, r11] = self.quarters(relation, level, direction);
        let (stays, falls) = (
            self.image(s0, r00, direction),
            self.image(s1, r10, direction),
        );
        let low = self.or(stays, falls);
        let (stays, rises) = (
            self.image(s1, r11, direction),
            self.image(s0, r01, direction),
        );
        let high = self.or(stays, rises);
        let result = self.node(level, low, high);
        self.remember(set, relation, key, result)
    }

    /// The states any number of steps from `set`.
    ///
    /// Each half is closed under the steps that leave its bit alone before any that flips it is
    /// tried. So a region is explored once, not again for each state of the others, and the length
    /// of the longest run hardly matters.
    pub fn closure(&mut self, set: Bdd, relation: Bdd, direction: Direction) -> Bdd {
        if set <= TRUE || relation <= TRUE {
            return if set != FALSE && relation == TRUE {
                TRUE
            } else {
                set
            };
        }
        let key = CLOSURE + direction as u32;
        recall!(self, set, relation, key);
        let level = self.top_level(set, relation) & !1;
        let (mut low, mut high) = halves!(self, set, level);
        let [r00, r01, r10, r11] = self.quarters(relation, level, direction);
        loop {
            low = self.closure(low, r00, direction);
            let risen = self.image(low, r01, direction);
            high = self.or(high, risen);
            high = self.closure(high, r11, direction);
            let fallen = self.image(high, r10, direction);
            let grown = self.or(low, fallen);
            self.meter.used += 1;
            if grown == low || self.meter.is_spent() {
                break;
            }
            low = grown;
        }
        let result = self.node(level, low, high);
        self.remember(set, relation, key, result)
    }

    /// The levels that are true in one solution of `f`, which sets as few early ones as it can.
    pub fn solution(&self, mut f: Bdd) -> Vec<u32> {
        let mut levels = Vec::new();
        while f > TRUE {
            let node = self.nodes[f as usize];
            levels.extend((node.low == FALSE).then_some(node.level));
            f = if node.low == FALSE {
                node.high
            } else {
                node.low
            };
        }
        levels
    }

    pub fn holds(&self, mut f: Bdd, value_at: impl Fn(u32) -> bool) -> bool {
        while f > TRUE {
            let node = self.nodes[f as usize];
            f = if value_at(node.level) {
                node.high
            } else {
                node.low
            };
        }
        f == TRUE
    }
}
