//! Takes the inputs that a step read, and gives a payload that reads so.

use super::Payloads;
use super::classes::{Kind, PartId};
use statechart_chart::pattern::{Brackets, Constructor, Integer, Member, Shape};
use statechart_chart::{Pattern, Signal};
use std::collections::BTreeMap;
use std::ops::RangeInclusive;

/// The values that a binding should have, since a var is to be given one of them.
pub struct Wish<'a> {
    pub pattern: &'a Pattern,
    pub binding: &'a str,
    pub values: RangeInclusive<Integer>,
}

impl Payloads {
    /// The fields, with `_` where any value will do. `None` if any payload will.
    pub fn sample(
        &self,
        signal: Signal,
        inputs: &[(usize, u32)],
        wishes: &[Wish],
    ) -> Option<Vec<Shape>> {
        let fields = self.fields.get(&signal)?;
        let mut wished = BTreeMap::new();
        for wish in wishes {
            for (&part, shape) in fields.iter().zip(&wish.pattern.shapes) {
                self.locate(part, shape, wish, &mut wished);
            }
        }
        let sampler = Sampler {
            payloads: self,
            inputs,
            wished,
        };
        let values: Vec<Shape> = fields.iter().map(|&part| sampler.value(part)).collect();
        values
            .iter()
            .any(|value| *value != Shape::Any)
            .then_some(values)
    }

    /// The value that an `if let` matches.
    pub fn sample_part(&self, part: PartId, inputs: &[(usize, u32)]) -> Shape {
        Sampler {
            payloads: self,
            inputs,
            wished: BTreeMap::new(),
        }
        .value(part)
    }

    /// Whether the step rests on a pattern of which the checker knows too little to name a payload.
    pub fn is_murky(&self, inputs: &[(usize, u32)]) -> bool {
        inputs.iter().any(|(input, value)| {
            self.owners.get(input).is_some_and(|&id| {
                let part = &self.parts[id];
                let reading = &self.readings[&id];
                // Only Rust knows which of the other patterns a constant matches.
                let meets_others =
                    *value == 1 && inputs.iter().any(|(other, _)| reading.bits.contains(other));
                !part.is_result
                    && (part.is_murky() || meets_others)
                    && reading.unknowns.contains(input)
            })
        })
    }

    fn locate<'w>(
        &self,
        id: PartId,
        shape: &Shape,
        wish: &'w Wish,
        wished: &mut BTreeMap<PartId, &'w RangeInclusive<Integer>>,
    ) {
        match shape {
            Shape::Binding(name, _) if name == wish.binding => _ = wished.insert(id, &wish.values),
            Shape::Constructor(constructor) => {
                let class = self.parts[id]
                    .class_of(constructor)
                    .map(|at| &self.parts[id].classes[at].kind);
                let Some(Kind::Constructor { arity, fields, .. }) = class else {
                    return;
                };
                for (member, inner) in &constructor.fields {
                    if let Some(&part) = member
                        .resolved(*arity)
                        .and_then(|member| fields.get(&member))
                    {
                        self.locate(part, inner, wish, wished);
                    }
                }
            }
            Shape::Binding(..) | Shape::Or(_) => {
                shape
                    .parts()
                    .into_iter()
                    .for_each(|inner| self.locate(id, inner, wish, wished));
            }
            _ => {}
        }
    }
}

struct Sampler<'a> {
    payloads: &'a Payloads,
    inputs: &'a [(usize, u32)],
    wished: BTreeMap<PartId, &'a RangeInclusive<Integer>>,
}

impl Sampler<'_> {
    fn value(&self, id: PartId) -> Shape {
        let part = &self.payloads.parts[id];
        let read = |input: &usize| {
            self.inputs
                .iter()
                .find(|(other, _)| other == input)
                .map(|(_, value)| *value)
        };
        let Some(reading) = self.payloads.readings.get(&id) else {
            return Shape::Any;
        };
        if let Some(at) = reading
            .unknowns
            .iter()
            .position(|input| read(input) == Some(1))
        {
            return part.unknowns[at].clone();
        }
        let is_open = reading.bits.iter().all(|bit| read(bit).is_none());
        if is_open
            && !matches!(&part.classes[..], [only] if matches!(only.kind, Kind::Constructor { .. } | Kind::Items(..)))
        {
            return Shape::Any;
        }
        let agrees = |code: &usize| {
            let mut bits = reading.bits.iter().rev().enumerate();
            bits.all(|(at, bit)| read(bit).is_none_or(|value| value as usize == code >> at & 1))
        };
        let codes = (0..1 << reading.bits.len()).filter(agrees);
        let classes = codes.map(|code| &part.classes[code.min(part.classes.len() - 1)]);
        let best = classes.min_by_key(|class| {
            (
                class.least_values == 0,
                self.granted(id, &class.kind).is_none(),
            )
        });
        best.map_or(Shape::Any, |class| self.of_kind(id, &class.kind))
    }

    /// The values of the class that are wished for, if there are any.
    fn granted(&self, id: PartId, kind: &Kind) -> Option<RangeInclusive<Integer>> {
        let (Kind::Interval(_, own, _), wished) = (kind, self.wished.get(&id)?) else {
            return None;
        };
        Some(*own.start().max(wished.start())..=*own.end().min(wished.end()))
            .filter(|both| !both.is_empty())
    }

    fn of_kind(&self, id: PartId, kind: &Kind) -> Shape {
        let value = match kind {
            Kind::Interval(scale, all, sure) => {
                let values = self.granted(id, kind).or(sure.clone());
                scale
                    .sample(values.as_ref().unwrap_or(all))
                    .unwrap_or(Shape::Any)
            }
            Kind::Literal(string) => string.clone(),
            Kind::Items(items, _) => {
                Shape::items(items.iter().map(|&item| self.value(item)).collect())
            }
            Kind::Constructor {
                spelling,
                arity,
                fields,
            } => {
                let value = |member: &Member| {
                    fields
                        .get(member)
                        .map_or(Shape::Any, |&part| self.value(part))
                };
                let members = match spelling.brackets {
                    Brackets::None => Vec::new(),
                    Brackets::Curly => fields.keys().cloned().collect(),
                    Brackets::Round => {
                        let known = fields.keys().filter_map(|member| match member {
                            Member::Index(index) => Some(index + 1),
                            Member::Named(_) | Member::FromEnd(_) => None,
                        });
                        let count = arity.or(spelling.arity()).or(known.max()).unwrap_or(0);
                        (0..count).map(Member::Index).collect()
                    }
                };
                Shape::Constructor(Constructor {
                    fields: members
                        .into_iter()
                        .map(|member| (member.clone(), value(&member)))
                        .collect(),
                    has_rest: spelling.has_rest
                        && (spelling.brackets == Brackets::Curly || arity.is_none()),
                    ..spelling.clone()
                })
            }
            Kind::Other => Shape::Any,
        };
        if value.matches_anything() {
            Shape::Any
        } else {
            value
        }
    }
}
