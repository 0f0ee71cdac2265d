//! Seeded random types, with patterns from all of Rust's grammar, and values that tell those apart.

use fastrand::Rng;

/// What the patterns name.
pub const PRELUDE: &str = r#"
#[derive(Clone, Copy, PartialEq)] enum Key { Up, Down, Code(u8), At { x: bool, y: i8 } }
#[derive(Clone, Copy, PartialEq)] struct Pin { high: bool, line: u8 }
#[derive(Clone, Copy, PartialEq)] struct Level(u8);
impl Key { const HOME: Key = Key::Up; const FIRST: Key = Key::Up; const BELL: Key = Key::Code(7); }
type Keys = Key;
type Byte = u8;
const SEVEN: u8 = 7;
const LUCKY: u8 = 7;
const NAME: &str = "a";
const YES: bool = true;
mod limits { pub const ONE: u8 = 1; pub const SEVEN: u8 = 255; }
macro_rules! seven { () => { 7 }; }
"#;

/// A type whose values are in order.
pub struct Scalar {
    name: &'static str,
    /// Each value that a pattern may name, in all its spellings. The first is the type's least.
    named: &'static [&'static [&'static str]],
    /// One for each gap between those.
    others: &'static [&'static str],
}

const BYTES: &[&[&str]] = &[
    &["0", "u8::MIN", "0u8"],
    &["1", "limits::ONE", "0b1"],
    &["7", "7_u8", "0x07", "b'\\x07'", "SEVEN", "LUCKY", "0o7"],
    &["255", "u8::MAX", "limits::SEVEN", "<u8>::MAX"],
];
const U8: Scalar = Scalar {
    name: "u8",
    named: BYTES,
    others: &["2", "8"],
};
const I8: Scalar = Scalar {
    name: "i8",
    named: &[
        &["-128", "i8::MIN"],
        &["-1", "-1i8", "-0x1"],
        &["0", "-0"],
        &["127", "i8::MAX"],
    ],
    others: &["-2", "1"],
};
const SCALARS: [Scalar; 7] = [
    U8,
    I8,
    Scalar { name: "Byte", ..U8 },
    Scalar {
        name: "u128",
        named: &[
            &["0"],
            &["1"],
            &["340282366920938463463374607431768211455", "u128::MAX"],
        ],
        others: &["2"],
    },
    Scalar {
        name: "usize",
        named: &[&["0"], &["5", "5usize"]],
        others: &["1", "6"],
    },
    Scalar {
        name: "char",
        named: &[
            &["'\\0'"],
            &["'a'", "'\\x61'"],
            &["'b'"],
            &["'\\u{d7ff}'"],
            &["'\\u{e000}'"],
            &["'\\u{10ffff}'", "char::MAX"],
        ],
        others: &["'A'", "'c'", "'\\u{e001}'"],
    },
    Scalar {
        name: "f32",
        named: &[
            &["f32::NEG_INFINITY"],
            &["0.0", "-0.0", "0f32"],
            &["0.1", "0.100000001"],
            &["1.0", "1f32", "1e0"],
            &["2.0", "2_f32"],
        ],
        others: &["-1.0", "0.05", "0.5", "1.5", "3.0", "f32::NAN"],
    },
];

pub enum Type {
    Scalar(&'static Scalar),
    Bool,
    Text,
    Key,
    Pin,
    Level,
    Bytes,
    Slice,
    Option(Box<Type>),
    Result(Box<[Type; 2]>),
    Pair(Box<[Type; 2]>),
    Array(Box<Type>),
    Reference(Box<Type>),
}

/// Each way to join one of `firsts` with one of `seconds`.
fn pairs(
    firsts: &[String],
    seconds: &[String],
    join: impl Fn(&str, &str) -> String,
) -> Vec<String> {
    let all = firsts
        .iter()
        .flat_map(|first| seconds.iter().map(|second| join(first, second)));
    all.collect()
}

impl Type {
    pub fn random(rng: &mut Rng, depth: usize) -> Self {
        let mut inner = || Self::random(&mut rng.fork(), depth.saturating_sub(1));
        let (one, other) = if depth > 0 {
            (inner(), inner())
        } else {
            (Self::Bool, Self::Bool)
        };
        match rng.u8(..if depth > 0 { 28 } else { 14 }) {
            ..7 => Self::Scalar(&SCALARS[rng.usize(..SCALARS.len())]),
            7 => Self::Bool,
            8 => Self::Text,
            9 => Self::Key,
            10 => Self::Pin,
            11 => Self::Level,
            12 => Self::Bytes,
            13 => Self::Slice,
            14..19 => Self::Option(one.into()),
            19..22 => Self::Result([one, other].into()),
            22..26 => Self::Pair([one, other].into()),
            26 => Self::Array(one.into()),
            // An array behind two references would not coerce to a slice.
            _ if one.name().starts_with('&') => one,
            _ => Self::Reference(one.into()),
        }
    }

    pub fn name(&self) -> String {
        match self {
            Self::Scalar(scalar) => scalar.name.to_owned(),
            Self::Bool => "bool".to_owned(),
            Self::Text => "&'static str".to_owned(),
            Self::Key => "Key".to_owned(),
            Self::Pin => "Pin".to_owned(),
            Self::Level => "Level".to_owned(),
            Self::Bytes => "&'static [u8]".to_owned(),
            Self::Slice => "&'static [bool]".to_owned(),
            Self::Option(inner) => format!("Option<{}>", inner.name()),
            Self::Result(parts) => format!("Result<{}, {}>", parts[0].name(), parts[1].name()),
            Self::Pair(parts) => format!("({}, {})", parts[0].name(), parts[1].name()),
            Self::Array(inner) => format!("[{}; 2]", inner.name()),
            Self::Reference(inner) => format!("&'static {}", inner.name()),
        }
    }

    /// However some patterns fall out on any value of the type, they do so on one of these.
    pub fn values(&self) -> Vec<String> {
        let listed = |values: &[&str]| values.iter().map(|&value| value.to_owned()).collect();
        let each = |inner: &Self, head: &str| {
            Vec::from_iter(
                inner
                    .values()
                    .iter()
                    .map(|value| format!("{head}({value})")),
            )
        };
        let (flags, byte) = (listed(&["false", "true"]), Self::Scalar(&U8));
        match self {
            Self::Scalar(scalar) => {
                let named = scalar.named.iter().map(|spellings| spellings[0]);
                listed(&Vec::from_iter(named.chain(scalar.others.iter().copied())))
            }
            Self::Bool => flags,
            Self::Text => listed(&[r#""""#, r#""a""#, r#""b""#, r#""zz""#]),
            Self::Key => [
                listed(&["Key::Up", "Key::Down"]),
                each(&byte, "Key::Code"),
                pairs(&flags, &Self::Scalar(&I8).values(), |x, y| {
                    format!("Key::At {{ x: {x}, y: {y} }}")
                }),
            ]
            .concat(),
            Self::Pin => pairs(&flags, &byte.values(), |high, line| {
                format!("Pin {{ high: {high}, line: {line} }}")
            }),
            Self::Level => each(&byte, "Level"),
            Self::Bytes => lists(&["97", "98", "0"], 3),
            Self::Slice => lists(&["false", "true"], 5),
            Self::Option(inner) => [listed(&["None"]), each(inner, "Some")].concat(),
            Self::Result(parts) => [each(&parts[0], "Ok"), each(&parts[1], "Err")].concat(),
            Self::Pair(parts) => pairs(&parts[0].values(), &parts[1].values(), |a, b| {
                format!("({a}, {b})")
            }),
            Self::Array(inner) => pairs(&inner.values(), &inner.values(), |a, b| {
                format!("[{a}, {b}]")
            }),
            Self::Reference(inner) => each(inner, "&"),
        }
    }

    /// One that `may_bind` gives each of its names a number of its own.
    pub fn pattern(&self, rng: &mut Rng, may_bind: bool) -> String {
        let name = format!("b{}", rng.u32(..));
        match rng.u8(..24) {
            0 | 1 => "_".to_owned(),
            2 if may_bind => name,
            3 if may_bind => format!("ref {name}"),
            4 if may_bind => format!("{name} @ ({})", self.pattern(rng, false)),
            5 => format!("({})", self.pattern(rng, may_bind)),
            6..10 => format!(
                "({} | {})",
                self.pattern(rng, false),
                self.pattern(rng, false)
            ),
            _ => self.own_pattern(rng, may_bind),
        }
    }

    fn own_pattern(&self, rng: &mut Rng, may_bind: bool) -> String {
        let byte = Self::Scalar(&U8);
        // `$0` and `$1` are patterns for the parts.
        let (forms, parts): (&[&str], &[&Self]) = match self {
            Self::Scalar(scalar) => return scalar.pattern(rng),
            Self::Bool => (&["true", "false", "true", "false", "YES"], &[]),
            Self::Text => (
                &[r#""""#, r#""a""#, r#"r"a""#, r#""\x61""#, r#""b""#, "NAME"],
                &[],
            ),
            Self::Key => (
                &[
                    "Key::Up",
                    "Key::Down",
                    "Keys::Up",
                    "Key::Up {}",
                    "self::Key::Down",
                    "Key::HOME",
                    "Key::FIRST",
                    "Key::BELL",
                    "Key::Code($0)",
                    "Key::Code(..)",
                    "Keys::Code($0)",
                    "Key::Code { 0: $0 }",
                    "Key::At { .. }",
                    "Key::At { y: $1, .. }",
                    "Key::At { y: $1, x: true }",
                ],
                &[&byte, &Self::Scalar(&I8)],
            ),
            Self::Pin => (
                &[
                    "Pin { high: $0, line: $1 }",
                    "Pin { line: $1, .. }",
                    "Pin { high: $0, .. }",
                ],
                &[&Self::Bool, &byte],
            ),
            Self::Level => (&["Level($0)", "Level { 0: $0 }", "Level($0, ..)"], &[&byte]),
            Self::Bytes => (
                &[
                    r#"b"""#,
                    r#"b"a""#,
                    r#"b"ab""#,
                    "[]",
                    "[97]",
                    "&[b'a', 98]",
                    "[b'a', ..]",
                    "[.., 98]",
                    "[_, _]",
                ],
                &[],
            ),
            Self::Slice => (
                &[
                    "&[]",
                    "[]",
                    "&[$0]",
                    "&[$0, $1]",
                    "&[$0, ..]",
                    "&[.., $0]",
                    "&[$0, .., $1]",
                    "&[$0, $1, ..]",
                    "[..]",
                    "[true, ..]",
                ],
                &[&Self::Bool, &Self::Bool],
            ),
            Self::Option(inner) => (
                &[
                    "None",
                    "Option::None",
                    "::core::option::Option::None",
                    "None::<_>",
                    "Some($0)",
                    "Some($0)",
                    "Some($0)",
                    "Some::<_>($0)",
                    "Option::<_>::Some($0)",
                    "Some { 0: $0 }",
                    "Some(..)",
                    "Some(.., $0)",
                ],
                &[inner],
            ),
            Self::Result(parts) => (
                &[
                    "Ok($0)",
                    "Err($1)",
                    "Result::Ok($0)",
                    "Err::<_, _>($1)",
                    "Ok(..)",
                ],
                &[&parts[0], &parts[1]],
            ),
            Self::Pair(parts) => (
                &[
                    "($0, $1)",
                    "($0, $1,)",
                    "($0, ..)",
                    "(.., $1)",
                    "($0, .., $1)",
                ],
                &[&parts[0], &parts[1]],
            ),
            Self::Array(inner) => (
                &["[$0, $1]", "[$0, ..]", "[.., $1]", "[$0, .., $1]"],
                &[inner, inner],
            ),
            Self::Reference(inner) => (&["&($0)"], &[inner]),
        };
        let form = forms[rng.usize(..forms.len())].to_owned();
        parts.iter().enumerate().fold(form, |form, (at, part)| {
            form.replace(&format!("${at}"), &part.pattern(rng, may_bind))
        })
    }
}

/// Every slice of the items, up to the length.
fn lists(items: &[&str], longest: usize) -> Vec<String> {
    let items = Vec::from_iter(items.iter().map(|item| format!("{item},")));
    let longer =
        |lists: &Vec<String>| Some(pairs(lists, &items, |list, item| format!("{list}{item}")));
    let by_length = std::iter::successors(Some(vec![String::new()]), longer);
    by_length
        .take(longest + 1)
        .flatten()
        .map(|list| format!("&[{list}]"))
        .collect()
}

impl Scalar {
    fn pattern(&self, rng: &mut Rng) -> String {
        let high = rng.usize(1..self.named.len());
        let [low, high] = [rng.usize(..high), high].map(|at| *rng.choice(self.named[at]).unwrap());
        match rng.u8(..12) {
            0 | 1 => low.to_owned(),
            2 if self.name == "u8" => "seven!()".to_owned(),
            2..5 => high.to_owned(),
            5 => format!("({low}..)"),
            6 => format!("({high}..)"),
            7 => format!("(..{high})"),
            8 => format!("(..={low})"),
            9 => format!("({low}..{high})"),
            _ => format!("({low}..={high})"),
        }
    }
}
