//! Takes all the patterns that stand at one part of a payload, and splits its values into classes.

use super::scale::{Scale, literals};
use statechart_chart::pattern::{Brackets, Constructor, Integer, Member, Shape, Type};
use std::collections::{BTreeMap, BTreeSet};
use std::ops::RangeInclusive;

/// Each length of a slice is a class with a part for each item, so longer patterns are left to Rust.
const LONGEST_SLICE: usize = 16;

pub type PartId = usize;

/// A field of a payload, or something inside one.
pub struct Part {
    /// At least one. Each value is in exactly one.
    pub classes: Vec<Class>,
    /// The patterns that only Rust can judge.
    pub unknowns: Vec<Shape>,
    /// Whether it is in a choice's result. rustc warns of an arm that nothing fits, so every class counts as real.
    pub is_result: bool,
}

pub struct Class {
    pub kind: Kind,
    /// Whether some pattern asks for it.
    pub is_named: bool,
    /// How many values it surely has, as far as that matters. Zero if it may have none.
    pub least_values: usize,
}

pub enum Kind {
    /// With the values of it that are sure to exist, if there are any.
    Interval(
        Scale,
        RangeInclusive<Integer>,
        Option<RangeInclusive<Integer>>,
    ),
    /// A string.
    Literal(Shape),
    Constructor {
        /// As the first pattern spelt it.
        spelling: Constructor,
        arity: Option<usize>,
        fields: BTreeMap<Member, PartId>,
    },
    /// A slice of just these items or, with a gap, of any more at that index.
    Items(Vec<PartId>, Option<usize>),
    Other,
}

impl Part {
    /// The class of a constructor. That of a struct stands alone, whatever alias names it.
    pub fn class_of(&self, constructor: &Constructor) -> Option<usize> {
        let is_named_so = |class: &Class| match &class.kind {
            Kind::Constructor { spelling, .. } => {
                spelling.name() == constructor.name() || self.classes.len() == 1
            }
            _ => false,
        };
        self.classes.iter().position(is_named_so)
    }
}

/// The items that a slice pattern asks for, if it fits a class of `length` items.
pub fn spread(pattern: &Shape, length: usize, has_gap: bool) -> Option<Vec<Shape>> {
    match pattern {
        Shape::Bytes(bytes) => spread(&Shape::of_bytes(bytes), length, has_gap),
        Shape::Slice {
            before,
            rest,
            after,
        } => {
            let left = length.checked_sub(before.len() + after.len())?;
            let fits = rest.is_some() || left == 0 && !has_gap;
            fits.then(|| [&before[..], &vec![Shape::Any; left], after].concat())
        }
        _ => None,
    }
}

pub fn split(parts: &mut Vec<Part>, ty: &Type, column: &[&Shape], is_result: bool) -> PartId {
    let mut splitter = Splitter { parts, is_result };
    splitter.part(ty, column.iter().copied())
}

struct Splitter<'a> {
    parts: &'a mut Vec<Part>,
    is_result: bool,
}

impl Splitter<'_> {
    fn part<'s>(&mut self, ty: &Type, column: impl Iterator<Item = &'s Shape>) -> PartId {
        let mut shapes = Vec::new();
        column.for_each(|shape| flatten(shape, &mut shapes));
        let scale = Scale::of(ty).or_else(|| {
            shapes
                .iter()
                .flat_map(|shape| literals(shape))
                .next()
                .map(|(scale, _)| scale)
        });
        let has = |is_it: fn(&Shape) -> bool| shapes.iter().any(|shape| is_it(shape));
        // Each takes out the shapes that it understands.
        let classes = if let Some(scale) = scale {
            intervals(scale, ty, &mut shapes)
        } else if has(|shape| matches!(shape, Shape::Slice { .. })) {
            self.lengths(ty, &mut shapes)
        } else if has(|shape| matches!(shape, Shape::Text(_) | Shape::Bytes(_))) || *ty == Type::Str
        {
            strings(ty, &mut shapes)
        } else {
            self.constructors(ty, &mut shapes)
        };
        let mut unknowns: Vec<Shape> = Vec::new();
        for shape in shapes {
            unknowns.extend((!unknowns.contains(shape)).then(|| shape.clone()));
        }
        self.parts.push(Part {
            classes,
            unknowns,
            is_result: self.is_result,
        });
        self.parts.len() - 1
    }

    fn lengths(&mut self, ty: &Type, shapes: &mut Vec<&Shape>) -> Vec<Class> {
        let extent = |shape: &Shape| match shape {
            Shape::Bytes(bytes) => Some((bytes.len(), None)),
            Shape::Slice {
                before,
                rest,
                after,
            } => Some((before.len(), rest.as_ref().map(|_| after.len()))),
            _ => None,
        };
        let is_short = |shape: &mut &Shape| {
            extent(shape)
                .is_some_and(|(before, after)| before + after.unwrap_or(0) <= LONGEST_SLICE)
        };
        let known: Vec<&Shape> = shapes.extract_if(.., is_short).collect();
        let extents = || known.iter().filter_map(|shape| extent(shape));
        let exact: BTreeSet<usize> = extents()
            .filter(|(_, after)| after.is_none())
            .map(|(length, _)| length)
            .collect();
        let open = || extents().filter_map(|(before, after)| Some((before, after?)));
        let last = open().map(|(_, after)| after).max().unwrap_or(0);
        let first = open().map(|(before, _)| before).max().unwrap_or(0);
        // From this length on, no pattern tells one length from another.
        let longest = (first + last).max(exact.last().map_or(0, |length| length + 1));
        let lengths = match ty {
            Type::Array(_, Some(length)) => longest.min(*length)..=longest.min(*length),
            Type::Array(_, None) if exact.len() == 1 => longest - 1..=longest - 1,
            _ => 0..=longest,
        };
        let is_only = lengths.start() == lengths.end();
        let class = |length: usize| {
            let rows: Vec<Vec<Shape>> = known
                .iter()
                .filter_map(|shape| spread(shape, length, length == longest))
                .collect();
            let items = (0..length).map(|at| self.part(ty.item(), rows.iter().map(|row| &row[at])));
            // The user's own type may be an array, of one length.
            let exists = is_only
                || matches!(ty, Type::Slice(_))
                || exact.contains(&length)
                || exact.is_empty() && length == longest;
            Class {
                kind: Kind::Items(items.collect(), (length == longest).then(|| longest - last)),
                is_named: !rows.is_empty(),
                least_values: usize::from(exists),
            }
        };
        lengths.map(class).collect()
    }

    fn constructors(&mut self, ty: &Type, shapes: &mut Vec<&Shape>) -> Vec<Class> {
        let all = Vec::from_iter(shapes.iter().filter_map(|shape| match shape {
            Shape::Constructor(constructor) => Some(constructor),
            _ => None,
        }));
        let whole = all
            .iter()
            .copied()
            .find(|constructor| is_whole(constructor, ty));
        let standard = standard_variants(ty, &all);
        let mut groups: Vec<(Constructor, Vec<&Constructor>)> = Vec::new();
        groups.extend(
            whole
                .cloned()
                .into_iter()
                .chain(standard.clone())
                .map(|spelling| (spelling, Vec::new())),
        );
        let is_closed = !groups.is_empty();
        for &constructor in &all {
            let is_alias = whole.is_some() && constructor.brackets != Brackets::None;
            match groups
                .iter_mut()
                .find(|(first, _)| is_alias || first.name() == constructor.name())
            {
                Some((_, group)) => group.push(constructor),
                None if is_closed => {}
                None => groups.push((constructor.clone(), vec![constructor])),
            }
        }
        let mut classes = Vec::new();
        for (spelling, mut group) in groups {
            let arity = ty
                .arity()
                .or_else(|| group.iter().find_map(|constructor| constructor.arity()));
            // Only the type says which field stands after a `..`.
            group.retain(|constructor| {
                let mut fields = constructor.fields.iter();
                fields.all(|(member, shape)| {
                    member.resolved(arity).is_some() || shape.matches_anything()
                })
            });
            shapes
                .retain(|shape| !matches!(shape, Shape::Constructor(own) if group.contains(&own)));
            classes.push(self.constructor(ty, spelling, arity, &group));
        }
        classes.extend((!is_closed).then(|| Class {
            kind: Kind::Other,
            is_named: false,
            least_values: usize::from(all.is_empty()),
        }));
        classes
    }

    fn constructor(
        &mut self,
        ty: &Type,
        spelling: Constructor,
        arity: Option<usize>,
        group: &[&Constructor],
    ) -> Class {
        let mut columns: BTreeMap<Member, Vec<&Shape>> = BTreeMap::new();
        for (member, shape) in group.iter().flat_map(|constructor| &constructor.fields) {
            if let Some(member) = member.resolved(arity) {
                columns.entry(member).or_default().push(shape);
            }
        }
        let type_of = |member: &Member| match member {
            Member::Index(index) => ty.field(spelling.name(), *index),
            Member::Named(_) | Member::FromEnd(_) => &Type::Unknown,
        };
        let fields = columns.into_iter().map(|(member, column)| {
            let part = self.part(type_of(&member), column.into_iter());
            (member, part)
        });
        let fields = fields.collect();
        let is_empty = matches!(type_of(&Member::Index(0)), Type::Named(path) if path.ends_with(&["Infallible".to_owned()]));
        Class {
            kind: Kind::Constructor {
                spelling,
                arity,
                fields,
            },
            is_named: !group.is_empty(),
            least_values: usize::from(!is_empty),
        }
    }
}

/// Lists the alternatives of a shape that ask anything of a value.
fn flatten<'s>(shape: &'s Shape, all: &mut Vec<&'s Shape>) {
    match shape.unnamed() {
        Shape::Or(cases) => cases.iter().for_each(|case| flatten(case, all)),
        Shape::Any => {}
        other => all.push(other),
    }
}

fn intervals(scale: Scale, ty: &Type, shapes: &mut Vec<&Shape>) -> Vec<Class> {
    let limits = scale.limits(ty);
    // Of an integer whose type is not known, only what every type has, and what the chart names, is sure.
    let named = shapes
        .iter()
        .flat_map(|shape| literals(shape))
        .map(|(_, value)| value);
    let sure = match (scale, ty) {
        (Scale::Integer, Type::Integer(_)) | (Scale::Bool | Scale::Char | Scale::Float, _) => {
            limits.clone()
        }
        (Scale::Integer, _) => named.fold(
            0.into()..=127.into(),
            |hull: RangeInclusive<Integer>, value| {
                value.min(*hull.start())..=value.max(*hull.end())
            },
        ),
    };
    let known = shapes.extract_if(.., |shape| scale.interval(shape).is_some());
    let known: Vec<_> = known.filter_map(|shape| scale.interval(shape)).collect();
    let cuts = known
        .iter()
        .flat_map(|values| [Some(*values.start()), values.end().next()])
        .flatten();
    let starts: BTreeSet<Integer> = cuts
        .filter(|cut| limits.contains(cut))
        .chain([*limits.start()])
        .collect();
    let ends = starts
        .iter()
        .skip(1)
        .filter_map(|next| next.previous())
        .chain([*limits.end()]);
    let class = |(&start, end): (&Integer, Integer)| {
        let sure = start.max(*sure.start())..=end.min(*sure.end());
        let sure = Some(sure).filter(|sure| !sure.is_empty() && scale.sample(sure).is_some());
        let count = |sure: &RangeInclusive<Integer>| {
            sure.end().saturated().abs_diff(sure.start().saturated())
        };
        Class {
            is_named: known.iter().any(|values| values.contains(&start)),
            least_values: sure
                .as_ref()
                .map_or(0, |sure| count(sure).min(1 << 16) as usize + 1),
            kind: Kind::Interval(scale, start..=end, sure),
        }
    };
    starts.iter().zip(ends).map(class).collect()
}

fn strings(ty: &Type, shapes: &mut Vec<&Shape>) -> Vec<Class> {
    let other = Class {
        kind: Kind::Other,
        is_named: false,
        least_values: if matches!(ty, Type::Array(_, Some(0))) {
            0
        } else {
            usize::MAX
        },
    };
    let mut classes = vec![other];
    for string in shapes.extract_if(.., |shape| {
        matches!(shape, Shape::Text(_) | Shape::Bytes(_))
    }) {
        if !classes
            .iter()
            .any(|class| matches!(&class.kind, Kind::Literal(known) if known == string))
        {
            classes.push(Class {
                kind: Kind::Literal(string.clone()),
                is_named: true,
                least_values: 1,
            });
        }
    }
    classes
}

/// Whether it is a tuple, or the struct that the type names, and so the only constructor.
fn is_whole(constructor: &Constructor, ty: &Type) -> bool {
    match (&constructor.path[..], ty) {
        ([], _) => true,
        ([.., owner, _], _) if owner.starts_with(char::is_uppercase) => false,
        (path, Type::Named(declared)) => path.ends_with(declared) || declared.ends_with(path),
        _ => false,
    }
}

/// Those of `Option` or `Result`, if the type or the patterns say that it is one.
fn standard_variants(ty: &Type, named: &[&Constructor]) -> Vec<Constructor> {
    let are_of = |owner: &str, names: [&str; 2]| {
        let is_of = |constructor: &&Constructor| {
            let mut owners = constructor.path.iter().rev().skip(1);
            names.contains(&constructor.name())
                && owners.next().is_none_or(|own| own == owner)
                && owners
                    .next_back()
                    .is_none_or(|library| matches!(&**library, "core" | "std"))
        };
        !named.is_empty() && named.iter().all(is_of)
    };
    let names = match ty {
        Type::Option(_) => ["None", "Some"],
        Type::Result(..) => ["Ok", "Err"],
        _ if are_of("Option", ["None", "Some"]) => ["None", "Some"],
        _ if are_of("Result", ["Ok", "Err"]) => ["Ok", "Err"],
        _ => return Vec::new(),
    };
    let variant = |name: &str| Constructor {
        path: vec![name.to_owned()],
        brackets: if name == "None" {
            Brackets::None
        } else {
            Brackets::Round
        },
        fields: Vec::from_iter((name != "None").then_some((Member::Index(0), Shape::Any))),
        has_rest: false,
    };
    names.map(variant).into()
}
