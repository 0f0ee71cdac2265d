//! Takes a chart's patterns, and sorts each part of a payload into the classes that they tell apart.
//!
//! A pattern is then a test of those classes, so one pattern can imply or exclude another. A part
//! that only Rust can judge, such as a constant, leaves the pattern an input of its own as well.

use super::translate::{Asked, Translator, is_true};
use super::{Input, InputKind, Test};
use quote::ToTokens;
use rustc_hash::{FxHashMap, FxHashSet};
use statechart_chart::{Chart, Pattern, Signal};
use statechart_interpret::{Literal, literal};
use statechart_syntax::pattern;
use std::ops::{Range, RangeInclusive};
use syn::parse::Parser;
use syn::{Expr, Fields, Pat};

#[derive(Default)]
pub struct Payloads {
    places: Vec<Place>,
    /// By signal and field.
    fields: FxHashMap<(Signal, usize), usize>,
    /// By signal and the pattern's text.
    shapes: FxHashMap<(Signal, String), Shape>,
    /// The signals with a pattern that only Rust can judge.
    opaque: FxHashSet<Signal>,
}

/// A field of a payload, or a part of one.
#[derive(Default)]
enum Place {
    #[default]
    Untested,
    /// A class begins at each of the sorted values, and the last ends with the range.
    Ordered(Scale, RangeInclusive<i128>, Vec<i128>),
    /// Each is a class. Unless they are all there can be, the first class is any other value.
    Forms(Vec<Form>),
}

#[derive(Clone, Copy, PartialEq)]
enum Scale {
    Integer,
    Char,
    Bool,
    /// By its bits, which sort as the numbers do.
    Float,
}

/// A variant, a struct, a tuple or a string.
struct Form {
    name: String,
    /// With the path that the first pattern gave it.
    spelling: String,
    brackets: Brackets,
    /// Each part's name or index, and its place.
    parts: Vec<(String, usize)>,
}

#[derive(Clone, Copy, PartialEq)]
enum Brackets {
    None,
    Round,
    Curly,
}

/// What a pattern asks.
#[derive(Clone)]
enum Shape {
    Within(usize, RangeInclusive<i128>),
    Form(usize, usize),
    All(Vec<Shape>),
    Any(Vec<Shape>),
    Unknown,
}

impl Shape {
    fn is_known(&self) -> bool {
        match self {
            Self::Within(..) | Self::Form(..) => true,
            Self::All(parts) | Self::Any(parts) => parts.iter().all(Self::is_known),
            Self::Unknown => false,
        }
    }
}

impl Payloads {
    pub(super) fn new(chart: &Chart) -> Self {
        let mut payloads = Self::default();
        let stimuli = chart.assertions.iter().flat_map(|it| &it.stimulus);
        let triggers = chart.transitions.iter().map(|it| &it.trigger);
        for trigger in triggers.chain(stimuli.map(|it| &it.trigger)) {
            for alternative in trigger.alternatives() {
                if let Some(pattern) = alternative
                    .pattern
                    .as_deref()
                    .filter(|it| !it.is_irrefutable)
                {
                    payloads.learn(alternative.signal, pattern);
                }
            }
        }
        payloads
    }

    fn learn(&mut self, signal: Signal, pattern: &Pattern) {
        let mut parts = Vec::new();
        for (at, pat) in pattern.fields.iter().enumerate() {
            let next = self.places.len();
            let place = *self.fields.entry((signal, at)).or_insert(next);
            if place == next {
                let field = pattern.declared.iter().nth(at);
                let limits = field.and_then(|it| limits_of(&it.ty));
                self.places.push(limits.map_or(Place::Untested, |it| {
                    Place::Ordered(Scale::Integer, it.clone(), vec![*it.start()])
                }));
            }
            parts.push(self.shape(pat, place));
        }
        let shape = Shape::All(parts);
        self.opaque.extend((!shape.is_known()).then_some(signal));
        self.shapes.insert((signal, pattern.text.clone()), shape);
    }

    fn shape(&mut self, pat: &Pat, place: usize) -> Shape {
        let mut each = |pat| {
            let parts = pattern::parts(pat).into_iter();
            parts.map(|it| self.shape(it, place)).collect()
        };
        match pat {
            _ if pattern::matches_anything(pat) => Shape::All(Vec::new()),
            Pat::Or(_) => Shape::Any(each(pat)),
            Pat::Paren(_) | Pat::Reference(_) => Shape::All(each(pat)),
            Pat::Ident(name) if pattern::is_binding(name) => Shape::All(each(pat)),
            _ => match values_of(pat) {
                Some((scale, values)) => self.within(place, scale, values),
                None => self.form(pat, place),
            }
            .unwrap_or(Shape::Unknown),
        }
    }

    fn within(&mut self, at: usize, scale: Scale, values: RangeInclusive<i128>) -> Option<Shape> {
        let place = &mut self.places[at];
        if matches!(place, Place::Untested) {
            *place = Place::Ordered(scale, scale.limits(), vec![*scale.limits().start()]);
        }
        let Place::Ordered(own, limits, starts) = place else {
            return None;
        };
        for cut in [*values.start(), values.end().saturating_add(1)] {
            if let (true, Err(at)) = (limits.contains(&cut), starts.binary_search(&cut)) {
                starts.insert(at, cut);
            }
        }
        (*own == scale).then_some(Shape::Within(at, values))
    }

    fn form(&mut self, pat: &Pat, place: usize) -> Option<Shape> {
        let (name, spelling) = form_name(pat)?;
        if matches!(self.places[place], Place::Untested) {
            self.places[place] = Place::Forms(Vec::new());
        }
        let forms = self.forms(place)?;
        let at = forms.iter().position(|it| it.name == name);
        let at = at.unwrap_or_else(|| {
            forms.push(Form {
                name,
                spelling,
                brackets: match pat {
                    Pat::Struct(_) => Brackets::Curly,
                    Pat::Tuple(_) | Pat::TupleStruct(_) => Brackets::Round,
                    _ => Brackets::None,
                },
                parts: Vec::new(),
            });
            forms.len() - 1
        });
        let mut shapes = vec![Shape::Form(place, at)];
        let mut is_past_rest = false;
        for (index, part) in pattern::parts(pat).into_iter().enumerate() {
            is_past_rest |= pattern::is_rest(part);
            if is_past_rest {
                // Only the type says which part this is.
                shapes.extend((!pattern::matches_anything(part)).then_some(Shape::Unknown));
                continue;
            }
            let member = match pat {
                Pat::Struct(named) => spell(&named.fields[index].member),
                _ => index.to_string(),
            };
            let next = self.places.len();
            let parts = &mut self.forms(place)?[at].parts;
            let inner = parts.iter().find(|it| it.0 == member).map(|it| it.1);
            if inner.is_none() {
                parts.push((member, next));
                self.places.push(Place::Untested);
            }
            shapes.push(self.shape(part, inner.unwrap_or(next)));
        }
        Some(Shape::All(shapes))
    }

    fn forms(&mut self, place: usize) -> Option<&mut Vec<Form>> {
        match &mut self.places[place] {
            Place::Forms(forms) => Some(forms),
            Place::Untested | Place::Ordered(..) => None,
        }
    }

    /// A payload for a script, of the classes that a step read. It is empty if any would do.
    pub fn sample(
        &self,
        signal: Signal,
        fields: &Fields,
        inputs: &[Input],
        read: &[(usize, u32)],
    ) -> String {
        let mut codes = FxHashMap::default();
        for &(input, value) in read {
            if let InputKind::Class { place, bit } = inputs[input].kind {
                *codes.entry(place).or_insert(0) |= (value as usize) << bit;
            }
        }
        let values = (0..fields.len()).map(|at| {
            let place = *self.fields.get(&(signal, at))?;
            self.value(place, &codes)
        });
        let values: Vec<Option<String>> = values.collect();
        if values.iter().all(Option::is_none) {
            return String::new();
        }
        let parts = fields.iter().zip(values).map(|(field, value)| {
            let value = value.unwrap_or("_".to_owned());
            match &field.ident {
                Some(name) => format!("{name}: {value}"),
                None => value,
            }
        });
        bracketed(matches!(fields, Fields::Named(_)), parts.collect())
    }

    fn value(&self, at: usize, codes: &FxHashMap<usize, usize>) -> Option<String> {
        let place = &self.places[at];
        let last = place.classes() - 1;
        let class = last.min(*codes.get(&at).or((last == 0).then_some(&0))?);
        match place {
            Place::Untested => None,
            Place::Ordered(scale, limits, starts) => {
                let end = starts.get(class + 1).map_or(*limits.end(), |next| next - 1);
                scale.sample(starts[class], end)
            }
            Place::Forms(forms) => {
                let form = &forms[class.checked_sub(place.classes() - forms.len())?];
                if form.brackets == Brackets::None {
                    return Some(form.spelling.clone());
                }
                let are_named = form.brackets == Brackets::Curly;
                let parts = form.parts.iter().map(|(member, place)| {
                    let value = self.value(*place, codes).unwrap_or("_".to_owned());
                    match are_named {
                        true => format!("{member}: {value}"),
                        false => value,
                    }
                });
                Some(form.spelling.clone() + &bracketed(are_named, parts.collect()))
            }
        }
    }
}

impl Place {
    fn classes(&self) -> usize {
        match self {
            Self::Untested => 1,
            Self::Ordered(_, _, starts) => starts.len(),
            Self::Forms(forms) => {
                let names: Vec<&str> = forms.iter().take(3).map(|it| &*it.name).collect();
                let are_all = matches!(
                    names[..],
                    [""] | ["Some", "None"] | ["None", "Some"] | ["Ok", "Err"] | ["Err", "Ok"]
                ) && forms.iter().all(|it| it.name == it.spelling);
                forms.len() + usize::from(!are_all)
            }
        }
    }
}

const INFINITY: i128 = f64::INFINITY.to_bits() as i128;

impl Scale {
    /// A float's last value is NaN, which no pattern matches.
    fn limits(self) -> RangeInclusive<i128> {
        match self {
            Self::Integer => i128::MIN..=i128::MAX,
            Self::Char => 0..=u32::from(char::MAX).into(),
            Self::Bool => 0..=1,
            Self::Float => -INFINITY..=INFINITY + 1,
        }
    }

    /// The plainest value between the two.
    fn sample(self, start: i128, end: i128) -> Option<String> {
        let value = if self == Self::Char { 97 } else { 0 }.clamp(start, end);
        Some(match self {
            Self::Integer => value.to_string(),
            Self::Char => format!("{:?}", char::from_u32(value as u32)?),
            Self::Bool => (value == 1).to_string(),
            Self::Float => {
                let size = f64::from_bits(value.unsigned_abs() as u64);
                size.is_finite()
                    .then(|| format!("{:?}", size.copysign(value as f64)))?
            }
        })
    }
}

fn spell(tokens: &dyn ToTokens) -> String {
    tokens.to_token_stream().to_string().replace(" :: ", "::")
}

fn bracketed(are_named: bool, parts: Vec<String>) -> String {
    let parts = if parts.is_empty() {
        "..".to_owned()
    } else {
        parts.join(", ")
    };
    match are_named {
        true => format!(" {{ {parts} }}"),
        false => format!("({parts})"),
    }
}

fn limits_of(ty: &syn::Type) -> Option<RangeInclusive<i128>> {
    let name = spell(ty);
    let (sign, bits) = name.split_at_checked(1)?;
    let bits = match bits {
        "8" | "16" | "32" | "64" => bits.parse().ok()?,
        "size" => 64,
        _ => return None,
    };
    let count: i128 = 2_i128.pow(bits);
    match sign {
        "u" => Some(0..=count - 1),
        "i" => Some(-count / 2..=count / 2 - 1),
        _ => None,
    }
}

fn value_of(pat: &Pat) -> Option<(Scale, i128)> {
    match literal(pat)? {
        Literal::Integer(is_natural, bits) => {
            let value = bits.cast_signed();
            (is_natural == (value >= 0) && value != i128::MAX).then_some((Scale::Integer, value))
        }
        Literal::Char(letter) => Some((Scale::Char, u32::from(letter).into())),
        Literal::Bool(value) => Some((Scale::Bool, value.into())),
        Literal::Float(value) => {
            let size = i128::from(value.abs().to_bits());
            // With more digits than an `f32` has, two spellings may be one value.
            ((value as f32).to_string() == value.to_string())
                .then_some((Scale::Float, if value < 0.0 { -size } else { size }))
        }
        Literal::Text(_) => None,
    }
}

/// Those that a literal or a range of literals matches.
fn values_of(pat: &Pat) -> Option<(Scale, RangeInclusive<i128>)> {
    let Pat::Range(range) = pat else {
        return value_of(pat).map(|(scale, value)| (scale, value..=value));
    };
    let bound = |bound: &Option<Box<Expr>>| match bound {
        Some(bound) => value_of(&Pat::parse_single.parse2(bound.to_token_stream()).ok()?).map(Some),
        None => Some(None),
    };
    let (start, end) = (bound(&range.start)?, bound(&range.end)?);
    let scale = start.or(end)?.0;
    let top = scale.limits().end() - i128::from(scale == Scale::Float);
    let is_half_open = matches!(range.limits, syn::RangeLimits::HalfOpen(_));
    let end = end.map_or(top, |it| it.1.saturating_sub(is_half_open.into()));
    Some((
        scale,
        start.map_or(*scale.limits().start(), |it| it.1)..=end,
    ))
}

/// The name that tells a form from others, and its spelling. A constant has none: it may equal any.
fn form_name(pat: &Pat) -> Option<(String, String)> {
    let path = match pat {
        Pat::Tuple(_) => return Some((String::new(), String::new())),
        Pat::Lit(_) => match literal(pat)? {
            Literal::Text(bytes) => return Some((format!("{bytes:?}"), spell(pat))),
            _ => return None,
        },
        Pat::Ident(name) => spell(&name.ident),
        Pat::Path(syn::PatPath { path, .. })
        | Pat::Struct(syn::PatStruct { path, .. })
        | Pat::TupleStruct(syn::PatTupleStruct { path, .. }) => spell(path),
        _ => return None,
    };
    let mut names = path.rsplit("::");
    let (name, owner) = (names.next()?, names.next().unwrap_or_default());
    let is_variant = name.starts_with(char::is_uppercase)
        && (name.contains(char::is_lowercase)
            || name.matches(char::is_uppercase).count() == 1
                && owner.starts_with(char::is_uppercase));
    let has_parts = matches!(pat, Pat::Struct(_) | Pat::TupleStruct(_));
    (is_variant || has_parts).then(|| (name.to_owned(), path.clone()))
}

impl Translator<'_> {
    /// Holds if the payload of the signal, which is the one offered, matches.
    pub(super) fn payload_matches(&mut self, signal: Signal, pattern: &Pattern) -> Test {
        let shape = self.payloads.shapes[&(signal, pattern.text.clone())].clone();
        let mut tests = Vec::new();
        if self.payloads.opaque.contains(&signal) {
            // The known ones share an input, so that they too are taken to exclude the others.
            let text = (!shape.is_known()).then(|| pattern.text.clone());
            let input = self.input(Asked::Pattern(text.clone()), || InputKind::Pattern(text));
            tests.push(is_true(input));
        }
        tests.push(self.has_shape(&shape));
        Test::All(tests)
    }

    fn has_shape(&mut self, shape: &Shape) -> Test {
        let (place, classes) = match shape {
            Shape::Unknown => return Test::Always(true),
            Shape::All(parts) => {
                // Patterns that differ only in their bindings get one test.
                let tests = parts.iter().map(|it| self.has_shape(it));
                return Test::All(tests.filter(|it| *it != Test::All(Vec::new())).collect());
            }
            Shape::Any(parts) => {
                return Test::Any(parts.iter().map(|it| self.has_shape(it)).collect());
            }
            Shape::Within(place, values) => match &self.payloads.places[*place] {
                Place::Ordered(_, _, starts) => {
                    let first = starts.partition_point(|start| start < values.start());
                    (
                        *place,
                        first..starts.partition_point(|it| it <= values.end()),
                    )
                }
                Place::Untested | Place::Forms(_) => return Test::Always(true),
            },
            Shape::Form(place, at) => match &self.payloads.places[*place] {
                own @ Place::Forms(forms) => {
                    let class = own.classes() - forms.len() + at;
                    (*place, class..class + 1)
                }
                Place::Untested | Place::Ordered(..) => return Test::Always(true),
            },
        };
        let count = self.payloads.places[place].classes();
        let bits = (0..count.next_power_of_two().ilog2()).rev();
        let bits: Vec<usize> = bits
            .map(|bit| self.input(Asked::Class(place, bit), || InputKind::Class { place, bit }))
            .collect();
        // The codes that are left over stand for the last class.
        let end = match classes.end == count && !classes.is_empty() {
            true => usize::MAX,
            false => classes.end,
        };
        spells(&bits, 0, &(classes.start..end))
    }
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
            let possible = halves.into_iter().filter(|it| it.1 != Test::Always(false));
            Test::Any(possible.map(|it| Test::All(vec![it.0, it.1])).collect())
        }
        _ => Test::Always(is_whole),
    }
}
