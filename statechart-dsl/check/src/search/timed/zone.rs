//! Zones: the times that some clocks may have left, as a bound on each difference of two.
//!
//! Clocks count down, and hold whole ticks or nanoseconds. So every bound includes its end, there
//! are finitely many zones, and none needs widening for a search to stop.

use crate::model::ENDLESS;

/// Wide enough for any sum of a few `Duration`s in nanoseconds.
pub type Amount = i128;

/// No bound at all. A sum that comes to half of it has it among its terms.
const UNBOUNDED: Amount = ENDLESS as Amount;
const HALF: Amount = UNBOUNDED / 2;
/// Longer than any time, and far from [`UNBOUNDED`].
const AGE: Amount = 1 << 100;

fn sum(a: Amount, b: Amount) -> Amount {
    if a + b < HALF { a + b } else { UNBOUNDED }
}

/// The first clock less the second is at most the amount. Clock 0 is always zero.
pub type Bound = (usize, usize, Amount);

/// A new clock's value: that of an old clock, plus any amount from the first to the second.
pub type Source = (usize, Amount, Amount);

/// A frozen clock with more values than this is not taken one value at a time.
const MOST_VALUES: Amount = 32;
const MOST_PARTS: usize = 256;

/// Never empty, and each bound is as tight as the others imply.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Zone {
    size: usize,
    bounds: Box<[Amount]>,
}

impl Zone {
    pub fn without_clocks() -> Self {
        Self {
            size: 1,
            bounds: Box::new([0]),
        }
    }

    /// What an operation on it costs on the meter.
    pub fn cost(&self) -> u64 {
        2 + self.bounds.len() as u64 / 2
    }

    fn bound(&self, a: usize, b: usize) -> Amount {
        self.bounds[a * self.size + b]
    }

    pub fn most(&self, clock: usize) -> Amount {
        self.bound(clock, 0)
    }

    pub fn least(&self, clock: usize) -> Amount {
        -self.bound(0, clock)
    }

    fn all_bounds(&self) -> impl Iterator<Item = Bound> {
        let size = self.size;
        (self.bounds.iter().enumerate()).map(move |(at, &most)| (at / size, at % size, most))
    }

    // This and `meeting` are most of a search, which runs unoptimised in the macro: hence the loops.
    pub fn includes(&self, other: &Self) -> bool {
        let mut at = 1;
        while at < self.bounds.len() && self.bounds[at] >= other.bounds[at] {
            at += 1;
        }
        at >= self.bounds.len()
    }

    /// The part that keeps to the bounds.
    pub fn meeting(mut self, bounds: impl IntoIterator<Item = Bound>) -> Option<Self> {
        let size = self.size;
        for (a, b, most) in bounds {
            if most >= HALF || most >= self.bounds[a * size + b] {
                continue;
            } else if most + self.bounds[b * size + a] < 0 {
                return None;
            }
            for from in 0..size {
                let to_b = self.bounds[from * size + a] + most;
                if to_b < HALF && to_b < self.bounds[from * size + b] {
                    for to in 0..size {
                        let through = to_b + self.bounds[b * size + to];
                        if through < HALF && through < self.bounds[from * size + to] {
                            self.bounds[from * size + to] = through;
                        }
                    }
                }
            }
        }
        Some(self)
    }

    pub fn and(&self, other: &Self) -> Option<Self> {
        self.clone().meeting(other.all_bounds())
    }

    /// `None` if the two have nothing in common. The parts do not overlap.
    pub fn minus(&self, other: &Self) -> Option<Vec<Self>> {
        let (mut parts, mut rest) = (Vec::new(), self.clone());
        for (a, b, most) in other.all_bounds() {
            if most < rest.bound(a, b) {
                parts.extend(rest.clone().meeting([(b, a, -most - 1)]));
                rest = rest.meeting([(a, b, most)])?;
            }
        }
        Some(parts)
    }

    /// The zone of new clocks, of which the first must be clock 0 again.
    pub fn assigned(&self, sources: &[Source]) -> Self {
        let mut bounds = Vec::with_capacity(sources.len() * sources.len());
        for &(a, _, plus) in sources {
            for &(b, minus, _) in sources {
                bounds.push(sum(self.bounds[a * self.size + b], plus - minus));
            }
        }
        for clock in 0..sources.len() {
            bounds[clock * sources.len() + clock] = 0;
        }
        Self {
            size: sources.len(),
            bounds: bounds.into(),
        }
    }

    /// The part of `within` that [`Self::assigned`] takes into this zone.
    pub fn before_assigning(&self, sources: &[Source], within: Self) -> Option<Self> {
        // Once the zone keeps to what the free clocks can start with, it says nothing more about them.
        let is_free = |clock: usize| sources[clock].1 < sources[clock].2;
        let starts = (0..self.size)
            .filter(|&clock| is_free(clock))
            .flat_map(|clock| [(clock, 0, sources[clock].2), (0, clock, -sources[clock].1)]);
        let possible = self.clone().meeting(starts)?;
        let bounds = possible
            .all_bounds()
            .filter(|&(a, b, _)| !is_free(a) && !is_free(b));
        within.meeting(bounds.map(|(a, b, most)| {
            let ((a, plus, _), (b, minus, _)) = (sources[a], sources[b]);
            (a, b, most - plus + minus)
        }))
    }

    fn still(&self, live: usize) -> impl Iterator<Item = usize> + Clone + use<> {
        [0].into_iter().chain(live + 1..self.size)
    }

    /// After any time in which none of clocks `1..=live` passes zero. The rest are frozen.
    /// Unless [`Self::is_separable`], it may hold too much.
    pub fn later(&self, live: usize) -> Self {
        let mut later = self.clone();
        for clock in 1..=live {
            let lead = (1..=live).map(|other| self.bound(other, clock)).min();
            for still in self.still(live) {
                later.bounds[still * self.size + clock] = sum(self.most(still), lead.unwrap_or(0));
            }
        }
        later
    }

    /// The part of `within` from which waiting leads here; as exact as [`Self::later`].
    pub fn earlier(&self, live: usize, within: Self) -> Option<Self> {
        let is_live = |clock| (1..=live).contains(&clock);
        within.meeting(
            self.all_bounds()
                .filter(|&(a, b, _)| !is_live(a) || is_live(b)),
        )
    }

    /// Whether a zone can say exactly where waiting leads. It cannot if the gap between two live
    /// clocks depends on a frozen one, which takes a bound on four clocks at once.
    pub fn is_separable(&self, live: usize) -> bool {
        let still = self.still(live);
        let is_free = |a, b| {
            still.clone().all(|c| {
                still.clone().all(|d| {
                    sum(self.bound(a, b), self.bound(d, c))
                        <= sum(self.bound(a, c), self.bound(d, b))
                })
            })
        };
        live + 1 == self.size || (1..=live).all(|a| (1..=live).all(|b| is_free(a, b)))
    }

    /// The zone in parts that are each separable, if few enough will do.
    pub fn separated(&self, live: usize) -> Option<Vec<Self>> {
        let (mut parts, mut ahead) = (Vec::new(), vec![self.clone()]);
        while let Some(zone) = ahead.pop() {
            if zone.is_separable(live) {
                parts.push(zone);
                continue;
            }
            let spread = |&clock: &usize| zone.most(clock) - zone.least(clock);
            let clock = (live + 1..self.size)
                .filter(|clock| spread(clock) > 0)
                .min_by_key(spread)?;
            if spread(&clock) >= MOST_VALUES || parts.len() > MOST_PARTS {
                return None;
            }
            let values = zone.least(clock)..=zone.most(clock);
            ahead.extend(values.filter_map(|value| {
                zone.clone()
                    .meeting([(clock, 0, value), (0, clock, -value)])
            }));
        }
        Some(parts)
    }

    /// Two separable parts: with the frozen clocks at their least, and at their most.
    pub fn ends(&self, live: usize) -> Vec<Self> {
        let frozen = live + 1..self.size;
        let least = self
            .clone()
            .meeting(frozen.clone().map(|clock| (clock, 0, self.least(clock))));
        let most = self
            .clone()
            .meeting(frozen.map(|clock| (0, clock, -self.most(clock))));
        least.into_iter().chain(most).collect()
    }

    /// One point of it, given by [`Self::least`] or [`Self::most`].
    pub fn corner(&self, value: fn(&Self, usize) -> Amount) -> Self {
        let bounded = (1..self.size).fold(self.clone(), |zone, clock| {
            let most = (clock, 0, zone.least(clock) + AGE);
            zone.meeting([most]).expect("a clock can have its least")
        });
        let values: Vec<Source> = (0..self.size)
            .map(|clock| (0, value(&bounded, clock), value(&bounded, clock)))
            .collect();
        self.assigned(&values)
    }
}
