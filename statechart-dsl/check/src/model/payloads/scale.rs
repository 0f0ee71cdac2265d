//! Puts the values of a scalar type in a row, so that a literal or a range is an interval.

use statechart_chart::pattern::{Integer, Scalar, Shape, Type};
use std::ops::RangeInclusive;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Scale {
    Bool,
    /// Without the surrogates, which are no `char`s.
    Char,
    Integer,
    /// By its bits, which sort as the numbers do. The last value is NaN, which no pattern matches.
    Float,
}

const SURROGATES: std::ops::Range<i128> = 0xD800..0xE000;
const INFINITY: i128 = f64::INFINITY.to_bits() as i128;

fn place_of(value: Scalar) -> (Scale, Integer) {
    match value {
        Scalar::Bool(value) => (Scale::Bool, i128::from(value).into()),
        Scalar::Char(letter) => {
            let code = i128::from(u32::from(letter));
            let skipped = if code < SURROGATES.start {
                0
            } else {
                SURROGATES.end - SURROGATES.start
            };
            (Scale::Char, (code - skipped).into())
        }
        Scalar::Integer(number) => (Scale::Integer, number),
        Scalar::Float(bits) => {
            let size = i128::from(f64::from_bits(bits).abs().to_bits());
            (
                Scale::Float,
                if f64::from_bits(bits) < 0.0 {
                    -size
                } else {
                    size
                }
                .into(),
            )
        }
    }
}

/// The literals that a shape is made of.
pub fn literals(shape: &Shape) -> impl Iterator<Item = (Scale, Integer)> {
    let bounds = match shape {
        Shape::Range { start, end, .. } => [start.as_deref(), end.as_deref()],
        other => [Some(other), None],
    };
    bounds
        .into_iter()
        .flatten()
        .filter_map(|bound| match bound {
            Shape::Scalar(value) => Some(place_of(*value)),
            _ => None,
        })
}

impl Scale {
    pub fn of(ty: &Type) -> Option<Self> {
        match ty {
            Type::Bool => Some(Self::Bool),
            Type::Char => Some(Self::Char),
            Type::Integer(_) => Some(Self::Integer),
            Type::F32 | Type::F64 => Some(Self::Float),
            _ => None,
        }
    }

    pub fn limits(self, ty: &Type) -> RangeInclusive<Integer> {
        match (self, ty) {
            (Self::Integer, Type::Integer(range)) => range.clone(),
            (Self::Integer, _) => Integer::MIN..=Integer::MAX,
            (Self::Bool, _) => 0.into()..=1.into(),
            (Self::Char, _) => 0.into()..=place_of(Scalar::Char(char::MAX)).1,
            (Self::Float, _) => (-INFINITY).into()..=(INFINITY + 1).into(),
        }
    }

    /// What a literal of this scale matches, or a range of such literals.
    pub fn interval(self, shape: &Shape) -> Option<RangeInclusive<Integer>> {
        let place = |bound: &Shape| match bound {
            Shape::Scalar(value) => Some(place_of(*value)).filter(|(scale, _)| *scale == self),
            _ => None,
        };
        let Shape::Range {
            start,
            end,
            includes_end,
        } = shape
        else {
            return place(shape).map(|(_, value)| value..=value);
        };
        let start = match start {
            Some(start) => place(start)?.1,
            None => Integer::MIN,
        };
        let end = match end {
            Some(end) if *includes_end => place(end)?.1,
            Some(end) => place(end)?.1.previous()?,
            None if self == Self::Float => INFINITY.into(),
            None => Integer::MAX,
        };
        Some(start..=end)
    }

    /// The plainest value in the interval. `None` if it has none that every type of the scale has.
    pub fn sample(self, values: &RangeInclusive<Integer>) -> Option<Shape> {
        let nearest = |plain: i128| Integer::from(plain).clamp(*values.start(), *values.end());
        Some(Shape::Scalar(match self {
            Self::Bool => Scalar::Bool(nearest(0) == 1.into()),
            Self::Integer => Scalar::Integer(nearest(0)),
            Self::Char => {
                let code = nearest(97).saturated();
                let skipped = if code < SURROGATES.start {
                    0
                } else {
                    SURROGATES.end - SURROGATES.start
                };
                Scalar::Char(char::from_u32((code + skipped) as u32)?)
            }
            Self::Float => return float_in(values),
        }))
    }
}

fn float_in(values: &RangeInclusive<Integer>) -> Option<Shape> {
    let [start, end] = [values.start(), values.end()].map(|place| {
        let place = place.saturated().clamp(-INFINITY, INFINITY);
        f64::from_bits(place.unsigned_abs() as u64).copysign(place as f64)
    });
    let guesses = [
        0.0,
        start.ceil(),
        end.floor(),
        start,
        end,
        start.midpoint(end),
        start * 2.0,
        end * 2.0,
    ];
    let singles = guesses
        .into_iter()
        .filter_map(|guess| (guess as f32).to_string().parse::<f64>().ok());
    let mut finite = singles
        .filter(|single| single.is_finite())
        .map(|single| Scalar::Float((single + 0.0).to_bits()));
    let found = finite.find(|&value| values.contains(&place_of(value).1));
    let is_open = values.contains(&(INFINITY + 1).into());
    let nan = || is_open.then(|| Shape::Constant(vec!["NAN".to_owned()]));
    found.map(Shape::Scalar).or_else(nan)
}
