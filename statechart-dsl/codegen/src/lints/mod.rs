//! The `#[allow]`s that a chart needs, for lints about what it chose and generated code must follow:
//! its names, its signatures and its size. None is about what stands in an inline block.

mod booleans;

use super::names::{self, Taken};
use super::{Writer, file};
use proc_macro2::{Delimiter, Ident, Spacing, TokenStream, TokenTree};
use quote::{ToTokens, quote};
use rustc_hash::FxHashSet;
use statechart_chart::naming::snake;
use statechart_chart::{Init, Param, StateId, Trigger};
use std::collections::BTreeSet;

/// Clippy's thresholds.
const MOST_ARGUMENTS: usize = 7;
const MOST_BOOLS: usize = 3;
const MOST_COMPLEXITY: usize = 230;
const MOST_LETTERS: usize = 4;
const MOST_LINES: usize = 100;

const PANICKING: [&str; 6] = [
    "assert",
    "assert_eq",
    "assert_ne",
    "expect",
    "panic",
    "unwrap",
];

const STANDARD_NAMES: &str = "bool char f32 f64 i8 i16 i32 i64 i128 isize u8 u16 u32 u64 u128 usize str \
    Box Duration Option String Vec core std mut static _";

/// `#[allow(…)]` of those lints that apply, or nothing.
pub fn allow(lints: impl IntoIterator<Item = (&'static str, bool)>) -> TokenStream {
    allow_those(&Vec::from_iter(lints))
}

fn allow_those(lints: &[(&str, bool)]) -> TokenStream {
    let needed: BTreeSet<&str> = lints
        .iter()
        .filter_map(|&(lint, applies)| applies.then_some(lint))
        .collect();
    if needed.is_empty() {
        return TokenStream::new();
    }
    let attribute = format!("#[allow({})]", Vec::from_iter(needed).join(", "));
    attribute.parse().expect("lints are paths")
}

type Lints = Vec<(&'static str, bool)>;

fn is_camel(name: &str) -> bool {
    let name = name.trim_matches('_');
    !name.starts_with(char::is_lowercase) && !name.contains('_')
}

fn is_snake(name: &str) -> bool {
    !name.contains(char::is_uppercase) && !name.trim_matches('_').contains("__")
}

fn text(name: &Ident) -> String {
    name.to_string().trim_start_matches("r#").to_owned()
}

/// Whether the members all begin or end with one word, or one does with their type's name.
fn repeat_a_word(owner: &Ident, members: &[String]) -> bool {
    let (owner, members) = (snake(&text(owner)), members.iter().map(|name| snake(name)));
    let all_share = |word: fn(&str) -> Option<(&str, &str)>| {
        let mut words = members.clone().map(|name| Some(word(&name)?.0.to_owned()));
        words
            .next()
            .flatten()
            .is_some_and(|first| words.all(|other| other.as_ref() == Some(&first)))
    };
    members.len() >= 3
        && (all_share(|name| name.split_once('_'))
            || all_share(|name| name.rsplit_once('_').map(|(rest, last)| (last, rest)))
            || members
                .clone()
                .any(|name| name.starts_with(&owner) || name.ends_with(&owner)))
}

/// For a module, or the fields of a variant.
pub fn of_names<'a>(names: impl IntoIterator<Item = &'a Ident>) -> Lints {
    vec![(
        "non_snake_case",
        !names.into_iter().all(|name| is_snake(&text(name))),
    )]
}

pub fn of_type_name(name: &Ident) -> Lints {
    of_camel_names(&[text(name)])
}

fn of_camel_names(names: &[String]) -> Lints {
    let is_acronym =
        |name: &String| name.len() > 2 && name.chars().all(|letter| letter.is_ascii_uppercase());
    vec![
        (
            "non_camel_case_types",
            !names.iter().all(|name| is_camel(name)),
        ),
        ("clippy::upper_case_acronyms", names.iter().any(is_acronym)),
    ]
}

pub fn of_variants(owner: &Ident, variants: &[Ident]) -> Lints {
    let names: Vec<String> = variants.iter().map(text).collect();
    let mut lints = of_type_name(owner);
    lints.extend(of_camel_names(&names));
    lints.push(("clippy::enum_variant_names", repeat_a_word(owner, &names)));
    lints
}

/// Each field comes with whether it is a `bool`.
pub fn of_fields(owner: &Ident, fields: Vec<(Ident, bool)>) -> Lints {
    let (names, bools): (Vec<String>, Vec<bool>) = fields
        .into_iter()
        .map(|(name, is_bool)| (text(&name), is_bool))
        .unzip();
    let mut lints = of_type_name(owner);
    lints.extend([
        ("non_snake_case", !names.iter().all(|name| is_snake(name))),
        (
            "clippy::pub_underscore_fields",
            names.iter().any(|name| name.starts_with('_')),
        ),
        ("clippy::struct_field_names", repeat_a_word(owner, &names)),
        (
            "clippy::struct_excessive_bools",
            bools.iter().filter(|&&is_bool| is_bool).count() > MOST_BOOLS,
        ),
    ]);
    lints
}

/// Whether it is made of std's everyday types alone, and has no array, which could be large.
pub fn is_standard(ty: &syn::Type) -> bool {
    let (tokens, mut names) = (ty.to_token_stream(), FxHashSet::default());
    names::unqualified(tokens.clone(), &mut names);
    !tokens.to_string().contains(';')
        && names
            .iter()
            .all(|name| STANDARD_NAMES.split(' ').any(|standard| name == standard))
}

fn may_be_small(ty: &syn::Type) -> bool {
    !matches!(ty, syn::Type::Slice(_))
        && !matches!(ty, syn::Type::Path(it) if it.path.is_ident("str"))
}

/// By clippy's measure, in which a type counts for more the deeper it is.
pub fn is_complex(ty: &TokenStream) -> bool {
    let (mut depth, mut score) = (1_usize, 0);
    for letter in ty.to_string().replace("->", "").chars() {
        match letter {
            '<' | '(' | '[' => depth += 1,
            '>' | ')' | ']' => depth -= 1,
            _ => {}
        }
        score += if matches!(letter, '<' | '(' | '[' | ',') {
            10 * depth
        } else {
            0
        };
    }
    score > MOST_COMPLEXITY
}

pub fn is_bool(ty: &syn::Type) -> bool {
    matches!(ty, syn::Type::Path(path) if path.path.is_ident("bool"))
}

/// For a method of the user's naming, with `own` more parameters than theirs.
pub fn of_signature(name: &str, params: &[(&str, &syn::Type)], own: usize) -> Lints {
    let (names, types): (Vec<_>, Vec<_>) = params.iter().copied().unzip();
    let borrows = |name: &str| {
        types.iter().any(
            |ty| matches!(ty, syn::Type::Reference(it) if Taken::in_tokens(&it.elem).has(name)),
        )
    };
    let is_conversion = ["as_", "from_", "into_", "to_"]
        .iter()
        .any(|start| name.starts_with(start));
    vec![
        (
            "non_snake_case",
            !names.iter().chain([&name]).all(|name| is_snake(name)),
        ),
        (
            "clippy::many_single_char_names",
            names.iter().filter(|name| name.len() == 1).count() > MOST_LETTERS,
        ),
        (
            "clippy::too_many_arguments",
            names.len() + own > MOST_ARGUMENTS,
        ),
        (
            "clippy::fn_params_excessive_bools",
            types.iter().filter(|ty| is_bool(ty)).count() > MOST_BOOLS,
        ),
        (
            "clippy::trivially_copy_pass_by_ref",
            types
                .iter()
                .any(|ty| matches!(ty, syn::Type::Reference(it) if it.mutability.is_none() && may_be_small(&it.elem))),
        ),
        (
            "clippy::ptr_arg",
            ["Vec", "String", "PathBuf", "Cow"].into_iter().any(borrows),
        ),
        ("clippy::ref_option", borrows("Option")),
        (
            "clippy::wrong_self_convention",
            is_conversion || name == "new",
        ),
    ]
}

pub fn params(params: &[Param]) -> Vec<(&str, &syn::Type)> {
    params
        .iter()
        .map(|param| (&*param.name.text, &param.ty))
        .collect()
}

/// About as many lines as a formatter would give these tokens, and their length without spaces.
/// Deep indentation can add a third to the lines.
fn measure(tokens: TokenStream) -> (usize, usize) {
    let (mut count, mut width, mut whole) = (0, 0, 0);
    for tree in tokens {
        let ends_line = match &tree {
            TokenTree::Group(group) => {
                let (lines, length) = measure(group.stream());
                whole += length + 2;
                if group.delimiter() == Delimiter::Brace {
                    count += 1 + lines.max(1);
                } else {
                    width += length;
                    count += if length > 50 { 2 + lines } else { 0 };
                }
                group.delimiter() == Delimiter::Brace
            }
            TokenTree::Punct(mark) => {
                (width, whole) = (width + 1, whole + 1);
                matches!(
                    (mark.as_char(), mark.spacing()),
                    (';' | ',' | '|', _) | ('&', Spacing::Joint)
                )
            }
            word => {
                let length = word.to_string().len();
                (width, whole) = (width + length, whole + length);
                false
            }
        };
        if ends_line {
            count += 1 + std::mem::take(&mut width) / 50;
        }
    }
    (count + width.div_ceil(50), whole)
}

impl Writer<'_> {
    /// Whether some of these types may be the user's own, and less visible than the machine.
    pub fn may_be_private<'t>(&self, types: impl IntoIterator<Item = &'t syn::Type>) -> bool {
        self.is_public() && !types.into_iter().all(is_standard)
    }

    pub fn is_public(&self) -> bool {
        !matches!(self.chart.visibility, syn::Visibility::Inherited)
    }

    pub fn may_name_deprecated(&self) -> bool {
        let chart = self.chart;
        let of_states = chart.states.iter().flat_map(|state| {
            let of_data = state.data.iter().flat_map(|datum| &datum.attributes);
            state.attributes.iter().chain(of_data)
        });
        let mut all = (chart.attributes.iter().chain(of_states))
            .chain(chart.events.iter().flat_map(|event| &event.attributes))
            .chain(chart.events_item.iter().flat_map(|item| &item.attributes));
        all.any(|attribute| Taken::in_tokens(attribute).has("deprecated"))
    }

    /// For the constant that holds every `impl`.
    pub fn allow_in_impls(&self) -> TokenStream {
        let chart = self.chart;
        let data = || chart.states.iter().flat_map(|state| &state.data);
        let hook_params = || chart.hooks.iter().flat_map(|hook| &hook.params);
        let mut names = data()
            .map(|datum| &datum.name)
            .chain(hook_params().map(|param| &param.name));
        let has_payloads = chart.existing_events().is_some()
            || chart.events.iter().any(|event| !event.fields.is_empty());
        let takes_values = has_payloads || chart.error.is_some() || hook_params().next().is_some();
        let params = hook_params().chain(&chart.context).map(|param| &param.ty);
        let shown = params
            .chain(chart.params(StateId::ROOT).map(|datum| &datum.ty))
            .chain(&chart.error)
            .chain(chart.existing_events());
        let mut lints = vec![
            ("deprecated", self.may_name_deprecated()),
            ("private_interfaces", self.may_be_private(shown)),
            (
                "non_snake_case",
                !data().all(|datum| is_snake(&datum.name.text)),
            ),
            (
                "clippy::used_underscore_binding",
                names.any(|name| name.text.starts_with('_')),
            ),
            (
                "clippy::needless_pass_by_value",
                takes_values || data().any(|datum| matches!(datum.init, Init::Param)),
            ),
            ("clippy::result_large_err", self.can_fail() && takes_values),
            ("clippy::elidable_lifetime_names", self.has_lifetimes()),
            (
                "clippy::type_complexity",
                self.run.is_needed && !self.has_run_alias() && is_complex(&self.run_type()),
            ),
            ("clippy::unused_async", chart.is_async),
            (
                "clippy::large_stack_arrays",
                self.plan.layout.slots.len() > 1_024,
            ),
            // Every machine has the same methods, whether or not its chart gives them work.
            ("clippy::unused_self", true),
            ("clippy::trivially_copy_pass_by_ref", true),
        ];
        for hook in &chart.hooks {
            lints.extend(of_signature(
                &hook.name.text,
                &self::params(&hook.params),
                2,
            ));
        }
        for state in chart.state_ids().filter(|&it| !chart[it].data.is_empty()) {
            let params = chart
                .params(state)
                .map(|param| (&*param.name.text, &param.ty));
            lints.extend(of_signature("enter", &Vec::from_iter(params), 3));
        }
        let repeats_event = |trigger: &Trigger| matches!(trigger, Trigger::On(all) if all.len() > 1 && BTreeSet::from_iter(all.iter().map(|one| one.signal)).len() < all.len());
        lints.push((
            "clippy::unnested_or_patterns",
            self.has_internal_events()
                || chart
                    .transitions
                    .iter()
                    .any(|it| repeats_event(&it.trigger)),
        ));
        let has_loose_wildcards = chart.existing_events().is_some()
            || self.has_internal_events()
            || self.used.borrow().looks_up
            || (chart.transitions.iter()).any(|it| matches!(it.trigger, Trigger::Any));
        lints.push((
            "clippy::match_wildcard_for_single_variants",
            has_loose_wildcards,
        ));
        allow(lints)
    }

    /// For one function, by its body.
    pub fn allow_in(&self, body: &TokenStream, is_public: bool) -> TokenStream {
        if !self.is_file {
            return TokenStream::new();
        }
        let (plain, mut locals) = (file::plain(body.clone()), BTreeSet::new());
        collect_locals(plain.clone(), &mut locals);
        let is_like = |(at, name): (usize, &String)| {
            locals.iter().take(at).any(|other| are_similar(name, other))
        };
        let may_panic = || {
            let names = Taken::in_tokens(body);
            PANICKING.iter().any(|name| names.has(name))
        };
        let repeats = booleans::Repeats::of(body.clone());
        allow([
            ("clippy::eq_op", repeats.test),
            ("clippy::nonminimal_bool", repeats.test),
            ("clippy::overly_complex_bool_expr", repeats.test),
            ("clippy::double_comparisons", repeats.subject),
            ("clippy::impossible_comparisons", repeats.subject),
            ("clippy::redundant_comparisons", repeats.subject),
            (
                "clippy::too_many_lines",
                measure(plain).0 * 4 / 3 > MOST_LINES,
            ),
            (
                "clippy::many_single_char_names",
                locals.iter().filter(|name| name.len() == 1).count() > MOST_LETTERS,
            ),
            (
                "clippy::similar_names",
                locals.iter().enumerate().any(is_like),
            ),
            ("clippy::missing_panics_doc", is_public && may_panic()),
        ])
    }

    /// Whether any two of these are the same code. In a macro's expansion nothing would say so.
    pub fn repeats<'t>(&self, parts: impl Iterator<Item = &'t TokenStream>) -> bool {
        let mut seen = FxHashSet::default();
        self.is_file
            && !parts
                .into_iter()
                .all(|part| seen.insert(file::plain(part.clone()).to_string()))
    }
}

/// One digit in place of another tells names apart well enough.
fn are_similar(a: &str, b: &str) -> bool {
    let mut differences = a.chars().zip(b.chars()).filter(|(a, b)| a != b);
    let is_numbered =
        a.len() == b.len() && differences.all(|(a, b)| a.is_ascii_digit() && b.is_ascii_digit());
    a.len() > 3 && !is_numbered && strsim::levenshtein(a, b) == 1
}

/// The names after each `let`.
fn collect_locals(tokens: TokenStream, locals: &mut BTreeSet<String>) {
    let mut is_declared = false;
    for tree in tokens {
        match &tree {
            TokenTree::Ident(word) if word == "let" => is_declared = true,
            TokenTree::Ident(word) if word == "mut" => {}
            TokenTree::Ident(word) if std::mem::take(&mut is_declared) => {
                let name = text(word);
                locals.extend(is_snake(&name).then_some(name));
            }
            TokenTree::Group(group) => collect_locals(group.stream(), locals),
            _ => {}
        }
    }
}

/// Whether a binding must be `mut`.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Mutability {
    No,
    /// A block may change it.
    Perhaps,
    Yes,
}

impl Mutability {
    /// What goes before the `let` or the parameter.
    pub fn allow(self) -> TokenStream {
        allow([("unused_mut", self == Self::Perhaps)])
    }
}

impl ToTokens for Mutability {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        tokens.extend((*self != Self::No).then(|| quote!(mut)));
    }
}
