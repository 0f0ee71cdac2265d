//! A timer slot in some bits of a word, which it shares with a machine's states.

use core::marker::PhantomData;
use core::time::Duration;

/// A word, or a machine's time in ticks or nanoseconds.
pub trait Count {
    /// A time of centuries gives the greatest count, which is more than any slot holds.
    fn count(self) -> u64;

    fn of(count: u64) -> Self;
}

impl Count for Duration {
    #[inline]
    fn count(self) -> u64 {
        self.as_nanos().try_into().unwrap_or(u64::MAX)
    }

    #[inline]
    fn of(count: u64) -> Self {
        Self::from_nanos(count)
    }
}

macro_rules! counts {
    ($($word:ty)*) => {$(
        impl Count for $word {
            #[inline]
            fn count(self) -> u64 {
                self.into()
            }

            #[inline]
            fn of(count: u64) -> Self {
                count as Self
            }
        }
    )*};
}
counts!(u8 u16 u32 u64);

/// While no timer runs all its bits are set, which is more than any of its times.
pub struct Packed<Time, const SHIFT: u32, const WIDTH: u32>(PhantomData<Time>);

impl<Time: Count, const SHIFT: u32, const WIDTH: u32> Packed<Time, SHIFT, WIDTH> {
    const MASK: u64 = ((1 << WIDTH) - 1) << SHIFT;

    #[inline]
    pub fn time(word: impl Count) -> Time {
        Time::of((word.count() & Self::MASK) >> SHIFT)
    }

    /// The time fits the slot.
    #[inline]
    pub fn set<Word: Count + Copy>(time: Time, word: &mut Word) {
        *word = Word::of(word.count() & !Self::MASK | time.count() << SHIFT);
    }

    #[inline]
    pub fn clear<Word: Count + Copy>(word: &mut Word) {
        *word = Word::of(word.count() | Self::MASK);
    }

    #[inline]
    pub fn runs(word: impl Count) -> bool {
        word.count() & Self::MASK != Self::MASK
    }

    #[inline]
    pub fn left<Word: Count + Copy>(word: Word) -> Option<Time> {
        Self::runs(word).then(|| Self::time(word))
    }

    /// If not, a timer falls due within `dt`, or else none runs and `dt` is long.
    #[inline]
    pub fn is_later(dt: Time, word: impl Count) -> bool {
        (word.count() & Self::MASK) >> SHIFT > dt.count()
    }

    /// A timer that runs has at least `dt` left.
    #[inline]
    pub fn shorten<Word: Count + Copy>(dt: Time, word: &mut Word) {
        // A product, since a branch would be mispredicted in a crowd of machines.
        let passing = dt.count() * u64::from(Self::runs(*word));
        *word = Word::of(word.count() - (passing << SHIFT));
    }
}
