//! Arithmetic on a chart's vars.

/// As a type in which no sum of vars overflows.
#[inline]
pub fn wide(value: impl Into<i64>) -> i64 {
    value.into()
}

/// The nearest value within a var's range.
#[inline]
pub fn clamped<T: Copy + Into<i64> + TryFrom<i64>>(value: i64, least: T, greatest: T) -> T {
    T::try_from(value.max(least.into()).min(greatest.into())).unwrap_or(least)
}

/// The type in which a chart computes with numbers from Rust.
pub type Exact = i128;

#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a whole number",
    label = "the chart computes with this"
)]
pub trait Whole: Copy {
    fn exact(self) -> Exact;
}

macro_rules! whole {
    ($($integer:ty),*) => {$(
        impl Whole for $integer {
            #[inline]
            fn exact(self) -> Exact {
                Exact::try_from(self).unwrap_or(Exact::MAX)
            }
        }
    )*};
}

whole!(
    u8, u16, u32, u64, u128, usize, i8, i16, i32, i64, i128, isize
);

impl<T: Whole> Whole for &T {
    #[inline]
    fn exact(self) -> Exact {
        T::exact(*self)
    }
}

#[inline]
pub fn exact(value: impl Whole) -> Exact {
    value.exact()
}
