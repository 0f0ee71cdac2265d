//! Declares the data, vars and stopwatches that states own.

use super::method_names;
use super::outline::Outline;
use super::params::{self, TypedName};
use crate::base::attributes::{self, Owner};
use crate::base::draft::Draft;
use crate::base::rust;
use crate::exprs::evaluate::constant;
use crate::exprs::outside;
use crate::symbols::Env;
use statechart_chart::{Children, Datum, Init, Kind, StateId, Symbol, Var, VarKind};
use statechart_syntax::Run;
use statechart_syntax::expr::Expr;
use statechart_syntax::tree::{self, DataKind, Item, ItemKind, VarType};

/// Each type that a var may have, narrowest first.
const INTEGERS: [(&str, i64, i64); 6] = [
    ("u8", 0, u8::MAX as i64),
    ("u16", 0, u16::MAX as i64),
    ("u32", 0, u32::MAX as i64),
    ("i8", i8::MIN as i64, i8::MAX as i64),
    ("i16", i16::MIN as i64, i16::MAX as i64),
    ("i32", i32::MIN as i64, i32::MAX as i64),
];

fn integer_type(min: i64, max: i64) -> Option<&'static str> {
    let fitting = INTEGERS
        .iter()
        .find(|&&(_, least, most)| least <= min && max <= most);
    fitting.map(|&(name, ..)| name)
}

/// Names and types only: an initialiser may call what is not declared yet.
pub fn declare_data<'a>(env: &mut Env<'a>, outline: &Outline<'a>) {
    for state in env.draft.chart.state_ids() {
        env.draft.expansions.current = env.draft.chart[state].expansion;
        declare_params(
            env,
            state,
            outline
                .written(state)
                .map_or(&[], |written| &written.params),
        );
    }
    outline.for_each(env, |env, state, item| {
        if let &ItemKind::Data {
            name,
            ty,
            ref init,
            ref kind,
        } = &item.kind
            && env.draft.chart[state].kind != Kind::Choice
        {
            let attributes = attributes::read(&mut env.draft, &item.attributes, Owner::RustItem);
            let run = match kind {
                DataKind::Let => Run::new(name, init.as_ref().map_or(ty, Expr::written).end),
                DataKind::Child(_) | DataKind::Children => Run::new(
                    item.run.start,
                    item.run.end - usize::from(env.draft.tokens.text(item.run.end - 1) == ";"),
                ),
            };
            let (written, ty) = (ty, rust::ty(&mut env.draft, ty));
            let children = children(&mut env.draft, kind, &ty, written);
            add_datum(
                env,
                state,
                TypedName {
                    name,
                    ty,
                    attributes,
                    run,
                },
                Init::Default,
                children,
            );
        }
    });
}

fn children(draft: &mut Draft<'_>, kind: &DataKind, ty: &syn::Type, run: Run) -> Option<Children> {
    let (machine, is_collection, help) = match kind {
        DataKind::Let => return None,
        DataKind::Child(_) => (
            path_of(ty).filter(|path| !is_collection(path)),
            false,
            "write `child fuse: Fuse;`, or for several `children fuses: [Fuse; 3] = …;`",
        ),
        DataKind::Children => (
            member_of(ty),
            true,
            "write the collection's type out, as in `Vec<Minion>`, `[Minion; 4]` or `BTreeMap<Id, Minion>`; for one machine, write `child`",
        ),
    };
    match machine {
        Some(machine) => Some(Children {
            machine: machine.clone(),
            is_collection,
            capacity: capacity_of(ty).filter(|_| is_collection).cloned(),
        }),
        None => draft.fail(run, "this does not show which machine the child is", help),
    }
}

fn path_of(ty: &syn::Type) -> Option<&syn::Path> {
    match ty {
        syn::Type::Path(ty) if ty.qself.is_none() => Some(&ty.path),
        syn::Type::Group(group) => path_of(&group.elem),
        _ => None,
    }
}

fn is_collection(path: &syn::Path) -> bool {
    let last = path
        .segments
        .last()
        .filter(|last| !last.arguments.is_empty());
    last.is_some_and(|last| {
        ["Vec", "VecDeque", "BTreeMap", "HashMap"].contains(&&*last.ident.to_string())
    })
}

/// An array's element, a map's second type argument, or any other collection's first.
fn member_of(ty: &syn::Type) -> Option<&syn::Path> {
    let inner = match ty {
        syn::Type::Array(syn::TypeArray { elem, .. })
        | syn::Type::Slice(syn::TypeSlice { elem, .. }) => elem,
        _ => {
            let last = path_of(ty)?.segments.last()?;
            let syn::PathArguments::AngleBracketed(arguments) = &last.arguments else {
                return None;
            };
            let mut types = arguments.args.iter().filter_map(|argument| match argument {
                syn::GenericArgument::Type(ty) => Some(ty),
                _ => None,
            });
            types.nth(last.ident.to_string().ends_with("Map").into())?
        }
    };
    path_of(inner)
        .filter(|path| path.segments.last().is_some_and(|last| last.ident != "Box"))
        .or_else(|| member_of(inner))
}

/// An array's length, or the number in a type such as `heapless::Vec<Minion, 8>`.
fn capacity_of(ty: &syn::Type) -> Option<&syn::Expr> {
    if let syn::Type::Array(array) = ty {
        return Some(&array.len);
    }
    let syn::PathArguments::AngleBracketed(arguments) = &path_of(ty)?.segments.last()?.arguments
    else {
        return None;
    };
    match arguments.args.last()? {
        syn::GenericArgument::Const(capacity @ syn::Expr::Lit(_)) => Some(capacity),
        _ => None,
    }
}

pub fn declare_params(env: &mut Env<'_>, state: StateId, params: &[tree::Param]) {
    for param in params::read(&mut env.draft, params, Owner::RustItem) {
        add_datum(env, state, param, Init::Param, None);
    }
}

fn add_datum(
    env: &mut Env<'_>,
    state: StateId,
    written: TypedName,
    init: Init,
    children: Option<Children>,
) {
    let datum = Datum {
        name: env.draft.name(written.name),
        docs: written.attributes.docs,
        attributes: written.attributes.others,
        ty: written.ty,
        init,
        children,
        text: env.draft.tokens.spell(written.run),
    };
    env.variables
        .declare_datum(&mut env.draft, state, written.name, datum);
}

pub fn declare_vars<'a>(env: &mut Env<'a>, outline: &Outline<'a>) {
    outline.for_each(env, |env, state, item| match &item.kind {
        _ if env.draft.chart[state].kind == Kind::Choice => {}
        ItemKind::Var(var) if is_unbound(env, var) => {
            _ = env.draft.unbound.insert(env.draft.word(var.name))
        }
        ItemKind::Var(var) => match kind_and_initial(env, var) {
            Some((kind, initial)) => add_var(env, state, item, var.name, kind, initial),
            None => env.draft.skip(Run::single(var.name)),
        },
        &ItemKind::Stopwatch { name } => add_var(env, state, item, name, VarKind::Stopwatch, 0),
        _ => {}
    });
}

/// Whether something outside a standalone fragment decides the var's range or its first value.
fn is_unbound(env: &mut Env<'_>, var: &tree::Var) -> bool {
    let ends = match &var.ty {
        VarType::Range(range) => vec![&range.start, &range.end],
        VarType::Bool | VarType::Other => Vec::new(),
    };
    ends.into_iter()
        .chain(&var.initial)
        .any(|expr| outside::needs_constant(env, expr))
}

fn kind_and_initial(env: &mut Env<'_>, var: &tree::Var) -> Option<(VarKind, i64)> {
    let (min, max) = match &var.ty {
        VarType::Bool => {
            return Some((
                VarKind::Bool,
                var.initial
                    .as_ref()
                    .map_or(Some(0), |value| constant(env, value, true))?,
            ));
        }
        VarType::Range(range) => bounds(env, range, var.ty_run)?,
        VarType::Other => {
            let text = env.draft.tokens.spell(var.ty_run);
            let help = match INTEGERS.iter().find(|(name, ..)| *name == text) {
                Some((_, min, max)) => {
                    format!("write `{min}..={max}`, or just the values that it needs")
                }
                None => {
                    "write `0..=3` or `bool`; any other type is data: `let name: Type;`".to_owned()
                }
            };
            return env.draft.fail(
                var.ty_run,
                "a var is a `bool`, or has a range with both its ends",
                help,
            );
        }
    };
    let initial = var
        .initial
        .as_ref()
        .map_or(Some(min), |value| constant(env, value, false))?;
    if !(min..=max).contains(&initial) {
        return env.draft.fail(
            var.initial.as_ref()?.written(),
            format!("{initial} is not in `{min}..={max}`"),
            "start within the range, or widen it",
        );
    }
    Some((VarKind::Integer { min, max }, initial))
}

/// The least value and the greatest.
fn bounds(env: &mut Env<'_>, range: &tree::Range, run: Run) -> Option<(i64, i64)> {
    let (min, end) = (
        constant(env, &range.start, false),
        constant(env, &range.end, false),
    );
    let (min, max) = (min?, end? - i64::from(!range.is_inclusive));
    if min > max {
        env.draft.fail(
            run,
            "this range is empty",
            "write the least value first, and `..=` before the greatest",
        )
    } else if integer_type(min, max).is_none() {
        env.draft.fail(
            run,
            "this range fits neither a `u32` nor an `i32`",
            "narrow it, or make it data: `let name: i64;`",
        )
    } else {
        Some((min, max))
    }
}

fn add_var(
    env: &mut Env<'_>,
    state: StateId,
    item: &Item,
    token: usize,
    kind: VarKind,
    initial: i64,
) {
    let draft = &mut env.draft;
    let (word, attributes) = (
        draft.word(token),
        attributes::read(draft, &item.attributes, Owner::Saved),
    );
    let ty = match kind {
        VarKind::Bool => syn::parse_quote!(bool),
        VarKind::Integer { min, max } => {
            let name = quote::format_ident!("{}", integer_type(min, max).unwrap_or("i32"));
            syn::parse_quote!(#name)
        }
        VarKind::Stopwatch => draft.chart.time_type(),
    };
    let (label, accessor) = match state {
        StateId::ROOT => (word.to_owned(), word.to_owned()),
        _ => (
            format!("{}.{word}", draft.chart[state].label),
            format!("{}_{word}", method_names::stem(&draft.chart, state)),
        ),
    };
    let var = Var {
        name: draft.name(token),
        state,
        kind,
        initial,
        ty,
        label,
        accessor,
        docs: attributes.docs,
        lints: attributes.lints,
        text: draft.spell(item.run).trim_end_matches(';').to_owned(),
    };
    if let Some(id) = env.variables.declare_var(draft, token, var) {
        draft.add_former_names(Symbol::Var(id), attributes.settings.was);
    }
}
