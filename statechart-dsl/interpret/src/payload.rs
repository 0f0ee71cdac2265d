//! Matches a payload against a pattern, as far as the payload's spelling tells its value.

use rustc_hash::FxHashMap;
use statechart_chart::pattern::{Constructor, Scalar, Shape, Type, spell_fields};
use statechart_chart::{
    Chart, EventId, Pattern, Signal, Transition, TransitionId, Value, ValueKind, VarKind, Variable,
};
use std::cmp::Ordering;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Message {
    pub signal: Signal,
    pub payload: Payload,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Payload {
    LeftOut,
    /// In their declared order.
    Fields(Vec<Shape>),
    /// The error of the action that a script calls so.
    ErrorOf(String),
}

impl Message {
    pub fn event(event: EventId, payload: Payload) -> Self {
        Self {
            signal: Signal::Event(event),
            payload,
        }
    }

    /// The values in the payload that their fields' types do not have.
    pub fn misfits<'a>(&'a self, chart: &Chart) -> Vec<&'a Shape> {
        let (Signal::Event(event), Payload::Fields(values)) = (self.signal, &self.payload) else {
            return Vec::new();
        };
        let fields = values.iter().zip(Type::of_fields(&chart[event].fields));
        let misfits = fields.filter(|(value, ty)| ty.excludes(value));
        misfits.map(|(value, _)| value).collect()
    }

    /// What follows the event's name in a script.
    pub fn spell_payload(&self, chart: &Chart) -> String {
        match (self.signal, &self.payload) {
            (Signal::Event(event), Payload::Fields(values)) => {
                spell_fields(&chart[event].fields, values)
            }
            _ => String::new(),
        }
    }
}

impl Payload {
    /// `None` if only Rust can tell.
    pub fn matches(&self, pattern: &Pattern) -> Option<bool> {
        Bindings::default().payload(pattern, self)
    }
}

/// For each transition with [guarded cases](Transition::guarded_cases), the one that its guard was last tried on.
pub(super) type Cases = FxHashMap<TransitionId, Pattern>;

/// A raised event's payload. `cause` is what the raising transition was taken for.
pub(super) fn raised(
    chart: &Chart,
    event: EventId,
    values: &[Value],
    cause: Option<&Message>,
    cases: &Cases,
    numbers: &[i128],
) -> Payload {
    let field = |(value, ty): (&Value, Type)| match value.kind {
        ValueKind::Variable(Variable::Var(var), _) => match chart[var].kind {
            VarKind::Bool => Shape::boolean(numbers[var.index()] == 1),
            VarKind::Stopwatch if chart.clock.is_none() => Shape::Any,
            VarKind::Integer { .. } | VarKind::Stopwatch => Shape::integer(numbers[var.index()]),
        },
        _ => evaluated(chart, value, &ty, cause, cases),
    };
    let fields = values.iter().zip(Type::of_fields(&chart[event].fields));
    match values {
        [] => Payload::LeftOut,
        _ => Payload::Fields(fields.map(field).collect()),
    }
}

/// The value, as far as `cause` tells it.
pub(super) fn evaluated(
    chart: &Chart,
    value: &Value,
    ty: &Type,
    cause: Option<&Message>,
    cases: &Cases,
) -> Shape {
    let bindings = (value.transition.zip(cause))
        .and_then(|(id, cause)| Bindings::of(&chart[id], cause, cases.get(&id)));
    bindings.unwrap_or_default().fill(&value.shape(ty))
}

/// What each name of the pattern stands for, as far as the value tells that.
pub(super) fn bound(pattern: &Pattern, value: &Shape) -> FxHashMap<String, Shape> {
    let mut bindings = Bindings::default();
    bindings.part(&pattern.shapes[0], value);
    bindings.0
}

/// The values of the names that a match has bound so far.
#[derive(Default)]
struct Bindings(FxHashMap<String, Shape>);

impl Bindings {
    fn of(transition: &Transition, message: &Message, case: Option<&Pattern>) -> Option<Self> {
        let alternatives = transition.trigger.alternatives().iter();
        let own = alternatives.filter(|alternative| alternative.signal == message.signal);
        let patterns = own.filter_map(|alternative| alternative.pattern.as_deref());
        // The first that matches binds the names, so they are unknown if an earlier one may.
        for pattern in case
            .into_iter()
            .chain(patterns)
            .chain(transition.arm.as_deref())
        {
            let mut bindings = Self::default();
            if bindings.payload(pattern, &message.payload)? {
                return Some(bindings);
            }
        }
        None
    }

    fn fill(&self, shape: &Shape) -> Shape {
        match shape {
            Shape::Binding(name, _) => self.0.get(name).cloned().unwrap_or(Shape::Any),
            other => other.map(|part| self.fill(part)),
        }
    }

    fn payload(&mut self, pattern: &Pattern, payload: &Payload) -> Option<bool> {
        let Payload::Fields(values) = payload else {
            return None;
        };
        self.each(pattern.shapes.iter().zip(values))
    }

    /// One `false` decides, even beside answers that are unknown.
    fn each<'a>(&mut self, pairs: impl Iterator<Item = (&'a Shape, &'a Shape)>) -> Option<bool> {
        all(pairs.map(|(pattern, value)| self.part(pattern, value)))
    }

    fn part(&mut self, pattern: &Shape, value: &Shape) -> Option<bool> {
        // So that a script can say "one that matches this" by giving the pattern itself.
        let is_certain = || pattern.matches_anything() || pattern.unnamed() == value.unnamed();
        self.compare(pattern, value.unnamed())
            .or_else(|| is_certain().then_some(true))
    }

    fn compare(&mut self, pattern: &Shape, value: &Shape) -> Option<bool> {
        match (pattern, value) {
            (Shape::Binding(name, inner), _) => {
                self.0.insert(name.clone(), value.clone());
                self.part(inner, value)
            }
            (Shape::Or(cases), _) => self.cases(cases, value),
            (Shape::Scalar(wanted), Shape::Scalar(given)) => {
                wanted.compare(*given).map(Ordering::is_eq)
            }
            (
                Shape::Range {
                    start,
                    end,
                    includes_end,
                },
                Shape::Scalar(given),
            ) => {
                let is_within = if *includes_end {
                    Ordering::is_le
                } else {
                    Ordering::is_lt
                };
                all([
                    keeps_to(*given, start.as_deref(), Ordering::is_ge),
                    keeps_to(*given, end.as_deref(), is_within),
                ]
                .into_iter())
            }
            (Shape::Text(wanted), Shape::Text(given)) => Some(wanted == given),
            (Shape::Bytes(bytes), _) => self.compare(&Shape::of_bytes(bytes), value),
            (Shape::Slice { .. }, Shape::Bytes(bytes)) => {
                self.compare(pattern, &Shape::of_bytes(bytes))
            }
            (
                Shape::Slice {
                    before,
                    rest,
                    after,
                },
                Shape::Slice {
                    before: items,
                    rest: None,
                    ..
                },
            ) => match items.len().checked_sub(before.len() + after.len()) {
                Some(left) if left == 0 || rest.is_some() => {
                    let last = after.iter().zip(&items[before.len() + left..]);
                    self.each(before.iter().zip(items).chain(last))
                }
                _ => Some(false),
            },
            (Shape::Constructor(wanted), Shape::Constructor(given)) => {
                self.constructor(wanted, given)
            }
            (Shape::Constant(wanted), Shape::Constant(given)) => same_constant(wanted, given),
            _ => None,
        }
    }

    fn constructor(&mut self, wanted: &Constructor, given: &Constructor) -> Option<bool> {
        if wanted.name() != given.name() {
            return Some(false);
        }
        all(wanted.fields.iter().map(|(member, part)| {
            let member = member.resolved(given.arity());
            let value = given
                .fields
                .iter()
                .find(|(own, _)| Some(own) == member.as_ref());
            self.part(part, value.map_or(&Shape::Any, |(_, value)| value))
        }))
    }

    /// The first case that matches binds the names, so they are unknown if an earlier one may.
    fn cases(&mut self, cases: &[Shape], value: &Shape) -> Option<bool> {
        let mut is_certain = true;
        for case in cases {
            let mut own = Self::default();
            match own.part(case, value) {
                Some(true) => {
                    self.0.extend(own.0.into_iter().filter(|_| is_certain));
                    return Some(true);
                }
                Some(false) => {}
                None => is_certain = false,
            }
        }
        is_certain.then_some(false)
    }
}

fn keeps_to(value: Scalar, bound: Option<&Shape>, is_fine: fn(Ordering) -> bool) -> Option<bool> {
    match bound {
        Some(Shape::Scalar(bound)) => value.compare(*bound).map(is_fine),
        Some(_) => None,
        None => Some(true),
    }
}

/// In a script, `ESC` stands for `Key::ESC`, and two members of one type differ.
fn same_constant(a: &[String], b: &[String]) -> Option<bool> {
    match (a, b) {
        ([], _) | (_, []) => None,
        _ if a.ends_with(b) || b.ends_with(a) => Some(true),
        ([.., owner, name], [.., other_owner, other]) if owner == other_owner && name != other => {
            owner.starts_with(char::is_uppercase).then_some(false)
        }
        _ => None,
    }
}

fn all(answers: impl Iterator<Item = Option<bool>>) -> Option<bool> {
    let mut all = Some(true);
    for answer in answers {
        match answer {
            Some(true) => {}
            Some(false) => return answer,
            None => all = None,
        }
    }
    all
}
