//! Takes a pattern, and gives the test of a payload's classes that it comes to.

use super::Reading;
use super::classes::{Class, Kind, Part, PartId, spread};
use crate::model::translate::{Translator, is_true};
use crate::model::{Input, InputKind, Test};
use statechart_chart::Signal;
use statechart_chart::pattern::{Brackets, Shape};
use std::ops::Range;

impl Translator<'_> {
    /// Holds if the payload of the signal, which is the one offered, has these shapes.
    pub(in crate::model) fn payload_matches(&mut self, signal: Signal, shapes: &[Shape]) -> Test {
        let fields = self
            .payloads
            .fields
            .get(&signal)
            .cloned()
            .unwrap_or_default();
        self.each(fields.into_iter().zip(shapes))
    }

    pub(in crate::model) fn part_matches(&mut self, part: PartId, shape: &Shape) -> Test {
        self.each([(part, shape)].into_iter())
    }

    fn each<'s>(&mut self, pairs: impl Iterator<Item = (PartId, &'s Shape)>) -> Test {
        // Patterns that differ only in their bindings get one test.
        let refutable = pairs.filter(|(_, shape)| !shape.matches_anything());
        Test::All(
            refutable
                .map(|(part, shape)| self.matches(part, shape))
                .collect(),
        )
    }

    fn matches(&mut self, id: PartId, shape: &Shape) -> Test {
        let (part, shape) = (&self.payloads.parts[id], shape.unnamed());
        if let Some(at) = part.unknowns.iter().position(|unknown| unknown == shape) {
            return is_true(self.reading(id).unknowns[at]);
        }
        match (shape, &part.classes[0].kind) {
            (Shape::Any, _) => Test::Always(true),
            (Shape::Or(cases), _) => {
                Test::Any(cases.iter().map(|case| self.matches(id, case)).collect())
            }
            (_, Kind::Interval(scale, ..)) if scale.interval(shape).is_some() => {
                let values = scale.interval(shape).expect("it is one of this scale");
                let start = |class: &Class| match &class.kind {
                    Kind::Interval(_, own, _) => Some(*own.start()),
                    _ => None,
                };
                let first = part
                    .classes
                    .partition_point(|class| start(class) < Some(*values.start()));
                let end = part
                    .classes
                    .partition_point(|class| start(class) <= Some(*values.end()));
                self.is_in(id, first..end)
            }
            (Shape::Slice { .. } | Shape::Bytes(_), Kind::Items(..)) => {
                let fitting =
                    part.classes
                        .iter()
                        .enumerate()
                        .filter_map(|(at, class)| match &class.kind {
                            Kind::Items(items, gap) => Some((
                                at,
                                items.clone(),
                                spread(shape, items.len(), gap.is_some())?,
                            )),
                            _ => None,
                        });
                let cases = Vec::from_iter(fitting)
                    .into_iter()
                    .map(|(at, items, shapes)| {
                        Test::All(vec![
                            self.is_in(id, at..at + 1),
                            self.each(items.into_iter().zip(&shapes)),
                        ])
                    });
                Test::Any(cases.collect())
            }
            _ => self
                .has_form(id, shape)
                .unwrap_or_else(|| self.coin(InputKind::Payload, self.near)),
        }
    }

    /// `None` for a case of an or-pattern that was left to Rust as a whole.
    fn has_form(&mut self, id: PartId, shape: &Shape) -> Option<Test> {
        let part = &self.payloads.parts[id];
        let Shape::Constructor(constructor) = shape else {
            let is_it =
                |class: &Class| matches!(&class.kind, Kind::Literal(string) if string == shape);
            let at = part.classes.iter().position(is_it)?;
            return Some(self.is_in(id, at..at + 1));
        };
        let at = part.class_of(constructor)?;
        let Kind::Constructor { arity, fields, .. } = &part.classes[at].kind else {
            return None;
        };
        let refutable = constructor
            .fields
            .iter()
            .filter(|(_, shape)| !shape.matches_anything());
        let pairs =
            refutable.map(|(member, shape)| Some((*fields.get(&member.resolved(*arity)?)?, shape)));
        let pairs: Vec<_> = pairs.collect::<Option<_>>()?;
        Some(Test::All(vec![
            self.is_in(id, at..at + 1),
            self.each(pairs.into_iter()),
        ]))
    }

    fn is_in(&mut self, id: PartId, classes: Range<usize>) -> Test {
        let count = self.payloads.parts[id].classes.len();
        among(&self.reading(id).bits, count, classes)
    }

    /// Makes the part's inputs when it is first tested.
    fn reading(&mut self, id: PartId) -> &Reading {
        let (payloads, inputs) = (&mut self.payloads, &mut self.inputs);
        let reading = payloads.readings.entry(id).or_insert_with(|| {
            let part = &payloads.parts[id];
            let mut add = |_| {
                payloads.owners.insert(inputs.len(), id);
                inputs.push(Input {
                    kind: InputKind::Payload,
                    size: 2,
                    near: None,
                });
                inputs.len() - 1
            };
            let bits = (0..part.classes.len().next_power_of_two().ilog2() as usize)
                .map(&mut add)
                .collect();
            Reading::new(part, bits, (0..part.unknowns.len()).map(add).collect())
        });
        for &input in reading.bits.iter().chain(&reading.unknowns) {
            inputs[input].near = inputs[input].near.max(self.near);
        }
        reading
    }
}

impl Part {
    /// Whether each unknown pattern matches one value. Any other may match all, or overlap with the rest.
    pub(super) fn has_only_constants(&self) -> bool {
        self.unknowns.iter().all(|unknown| match unknown {
            Shape::Constructor(constructor) => constructor.brackets == Brackets::None,
            other => matches!(other, Shape::Constant(_)),
        })
    }

    /// Whether nothing can be said of how its unknown patterns go together with the others.
    pub(super) fn is_murky(&self) -> bool {
        let is_alone = self.unknowns.len() == 1 && self.classes.iter().all(|class| !class.is_named);
        !self.has_only_constants() && !is_alone
    }
}

impl Reading {
    /// Constants are taken to differ from each other. A plain one also differs from what the other patterns name.
    fn new(part: &Part, bits: Vec<usize>, unknowns: Vec<usize>) -> Self {
        let those = |is_it: &dyn Fn(&Class) -> bool| {
            let chosen = (0..part.classes.len()).filter(|&at| is_it(&part.classes[at]));
            let runs = crate::model::ranges(chosen.map(|at| at as u32)).into_iter();
            Test::Any(
                runs.map(|run| {
                    among(
                        &bits,
                        part.classes.len(),
                        run.start as usize..run.end as usize,
                    )
                })
                .collect(),
            )
        };
        let (has_rest, is_rest) = (
            part.classes.iter().any(|class| !class.is_named),
            those(&|class| !class.is_named),
        );
        let is_unknown = || Test::Any(unknowns.iter().copied().map(is_true).collect());
        let is_one_thing = Test::All(vec![
            at_most_one(&unknowns),
            Test::Any(vec![
                is_unknown().negated(),
                is_rest,
                Test::Always(!has_rest),
            ]),
        ]);
        let may_be_used_up = |class: &Class| match part.is_murky() {
            true => 0,
            false if part.has_only_constants() => unknowns.len(),
            false if class.is_named => 0,
            false => usize::MAX,
        };
        let has_value = those(&|class| class.least_values > may_be_used_up(class));
        let is_sure = match part.is_murky() {
            _ if part.is_result => Test::Always(true),
            true => has_value,
            false => Test::Any(vec![
                Test::All(vec![is_unknown().negated(), has_value]),
                Test::All(vec![
                    is_unknown(),
                    is_one_thing.clone(),
                    Test::Always(has_rest),
                ]),
            ]),
        };
        Self {
            exists: those(&|class| part.is_result || class.least_values > 0),
            bits,
            unknowns,
            is_plain: is_one_thing,
            is_sure,
        }
    }
}

fn at_most_one(inputs: &[usize]) -> Test {
    if inputs.len() < 2 {
        return Test::Always(true);
    }
    let (first, second) = inputs.split_at(inputs.len() / 2);
    let any = |half: &[usize]| Test::Any(half.iter().copied().map(is_true).collect());
    Test::All(vec![
        Test::All(vec![any(first), any(second)]).negated(),
        at_most_one(first),
        at_most_one(second),
    ])
}

/// Holds if the bits spell one of the classes. The codes that are left over stand for the last.
fn among(bits: &[usize], count: usize, classes: Range<usize>) -> Test {
    let end = if classes.end == count && !classes.is_empty() {
        usize::MAX
    } else {
        classes.end
    };
    spells(bits, 0, &(classes.start..end))
}

/// Holds if `base` and the bits, highest first, add up to one of the codes.
fn spells(bits: &[usize], base: usize, codes: &Range<usize>) -> Test {
    let end = base + (1 << bits.len());
    let is_whole = codes.start <= base && end <= codes.end;
    match bits.split_first() {
        Some((&bit, rest)) if !is_whole && codes.start < end && base < codes.end => {
            let halves = [
                (is_true(bit).negated(), spells(rest, base, codes)),
                (is_true(bit), spells(rest, base.midpoint(end), codes)),
            ];
            let possible = halves
                .into_iter()
                .filter(|(_, rest)| *rest != Test::Always(false));
            Test::Any(
                possible
                    .map(|(bit, rest)| Test::All(vec![bit, rest]))
                    .collect(),
            )
        }
        _ => Test::Always(is_whole),
    }
}
