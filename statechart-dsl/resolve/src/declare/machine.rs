//! Reads what belongs to the machine as a whole: its head, settings, events, hooks and signatures.

use super::outline::Outline;
use super::repeats::Repeats;
use super::{events, params, variables};
use crate::base::attributes::{self, Owner};
use crate::base::diagnostics::twice;
use crate::base::draft::Draft;
use crate::base::rust;
use crate::base::scope::{Clause, Scope};
use crate::exprs::evaluate::{Evaluated, evaluate, is_constant};
use crate::symbols::Env;
use crate::symbols::events::without_lifetimes;
use rustc_hash::FxHashMap;
use statechart_chart::{Hook, Param, Role, StateId};
use statechart_source::limits;
use statechart_syntax::Run;
use statechart_syntax::expr::{Expr, ExprKind, Number};
use statechart_syntax::tree::{self, Item, ItemKind, Setting, Signature, SignatureKind};
use syn::parse::Parse;

/// `pub machine M<T: B>(p: P) where …`
pub fn head(env: &mut Env<'_>, machine: &tree::Machine) {
    let (tokens, draft) = (env.draft.tokens, &mut env.draft);
    let visibility = machine
        .visibility
        .and_then(|run| draft.reported(tokens.parse(run, "a visibility", syn::Visibility::parse)));
    draft.chart.visibility = visibility.unwrap_or(syn::Visibility::Inherited);
    let generics = machine.generics.and_then(|run| {
        draft.reported(tokens.parse(run, "generic parameters", syn::Generics::parse))
    });
    draft.chart.generics = generics.unwrap_or_default();
    for at in machine.generics.into_iter().flat_map(Run::indices) {
        if draft.is_constant(at) && matches!(tokens.text(at - 1), "<" | "," | "const") {
            draft.error(
                Run::single(at),
                format!("`{}` is also the name of a constant", tokens.text(at)),
                "rename one of them",
            );
        }
    }
    let clause = machine.where_clause;
    match tokens.nth(clause, 0) {
        "" => {}
        "where" => {
            draft.chart.generics.where_clause =
                draft.reported(tokens.parse(clause, "a `where` clause", syn::WhereClause::parse))
        }
        found => draft.error(
            Run::single(clause.start),
            format!("expected `{{`, found `{found}`"),
            "a machine is written `machine Name<T>(parameter: T) where … { … }`",
        ),
    }
    variables::declare_params(env, StateId::ROOT, &machine.params);
}

/// Every time depends on it, a constant's too.
pub fn clock<'a>(env: &mut Env<'a>, outline: &Outline<'a>) {
    for member in outline.body(env.draft.top()) {
        if let ItemKind::Setting(Setting::Clock {
            is_wall,
            rate: written,
        }) = &member.item.kind
        {
            env.draft.expansions.current = member.expansion;
            env.draft.chart.is_wall = *is_wall;
            return env.draft.chart.clock = written
                .as_ref()
                .map(|written| rate(&mut env.draft, written));
        }
    }
}

/// Those that stand directly in the machine or in a fragment.
pub fn items<'a>(env: &mut Env<'a>, outline: &Outline<'a>) {
    let (mut firsts, mut repeats) = (FxHashMap::default(), Repeats::default());
    outline.for_each(env, |env, state, item| {
        let draft = &mut env.draft;
        let (keyword, is_single) = match &item.kind {
            _ if !draft.is_outermost(state) => return,
            ItemKind::Events(events) => {
                env.events.is_closed |= !events.is_internal && state == StateId::ROOT;
                (
                    if events.is_internal {
                        "internal events"
                    } else {
                        "events"
                    },
                    draft.expansions.current.is_none(),
                )
            }
            ItemKind::Setting(_) if state == draft.top() => (draft.word(item.run.start), true),
            _ => return,
        };
        let span = draft.tokens[item.run.start].span;
        if is_single && let Some(first) = firsts.insert(keyword, span) {
            draft.report(twice(span, first, "the machine's", keyword).help("keep one"));
            draft.skip(item.run);
        } else if let ItemKind::Events(written) = &item.kind {
            events::declare(env, &mut repeats, item, written);
        } else if let ItemKind::Setting(written) = &item.kind {
            attributes::docs(draft, item);
            setting(env, written);
        }
    });
    // After `events`, whose lifetimes a signature may name.
    outline.for_each(env, |env, state, item| {
        if let ItemKind::Signature(written) = &item.kind
            && env.draft.is_outermost(state)
        {
            signature(env, &mut repeats, item, written);
        }
    });
}

fn setting(env: &mut Env<'_>, setting: &Setting) {
    let draft = &mut env.draft;
    match setting {
        Setting::Clock { .. } => {}
        Setting::Queue(size) => env.draft.chart.queue = queue(env, size),
        &Setting::Error(ty) => draft.chart.error = Some(rust::ty(draft, ty)),
        &Setting::Context { name, ty } => draft.chart.context = Some(context(draft, name, ty)),
    }
}

/// After an error, time still counts in ticks.
fn rate(draft: &mut Draft<'_>, rate: &Expr) -> u32 {
    if let ExprKind::Number(Number::Rate(hertz)) = rate.kind
        && let Ok(hertz @ 1..) = u32::try_from(hertz)
    {
        return hertz;
    }
    draft.error(
        rate.run,
        "a clock ticks a whole number of times a second, at least once",
        "write it like `clock 60hz;`, `clock wall;` or `clock wall 1khz;`",
    );
    draft.is_clock_assumed = true;
    1
}

fn queue(env: &mut Env<'_>, size: &Expr) -> Option<usize> {
    if is_constant(env, size)
        && let Evaluated::Whole(size) =
            evaluate(env, size, &Scope::new(StateId::ROOT, Clause::Initialiser))?
        && let Ok(size @ 1..=limits::QUEUE) = usize::try_from(size)
    {
        return Some(size);
    }
    env.draft.fail(
        size.run,
        format!("a queue's size is a number from 1 to {}", limits::QUEUE),
        "write `queue 32;`",
    )
}

fn context(draft: &mut Draft<'_>, name: usize, run: Run) -> Param {
    let ty = match rust::ty(draft, run) {
        syn::Type::Reference(reference) if reference.mutability.is_some() => {
            let referent = draft
                .tokens
                .spell(run.skip(if reference.lifetime.is_some() { 4 } else { 2 }));
            let message = format!(
                "every method borrows the context itself, so with this type it would take a `&mut &mut {referent}`"
            );
            draft.error(
                Run::single(name),
                message,
                format!("write `context {}: {referent};`", draft.tokens.text(name)),
            );
            *reference.elem
        }
        // `dyn A + B` needs parentheses to follow a `&`.
        syn::Type::TraitObject(object) if object.bounds.len() > 1 => {
            syn::Type::Verbatim(quote::quote!((#object)))
        }
        ty => ty,
    };
    Param {
        name: draft.name(name),
        ty,
    }
}

fn signature<'a>(env: &mut Env<'a>, repeats: &mut Repeats<'a>, item: &Item, written: &Signature) {
    let (tokens, draft, name) = (env.draft.tokens, &mut env.draft, written.name);
    let (docs, keyword) = (attributes::docs(draft, item), tokens.text(item.run.start));
    let role = match written.kind {
        SignatureKind::Action => Some(Role::Action),
        SignatureKind::Guard => Some(Role::Guard),
        SignatureKind::Hook | SignatureKind::View => None,
    };
    let list = Vec::from_iter(written.params.iter().map(|param| tokens.spell(param.run)));
    let returns = written.returns.filter(|&run| {
        role.is_some_and(|role| role == Role::Action || tokens.spell(run) != "bool")
    });
    let arrow = returns.map_or(String::new(), |run| format!(" -> {}", tokens.spell(run)));
    let text = format!(
        "{keyword} {}({}){arrow}",
        tokens.word(name),
        list.join(", ")
    );
    if draft.is_parameter(name)
        || repeats.is_repeat(draft, role.map_or("hook", |_| "function"), name, item, text)
    {
        return;
    }
    let params = params::read(draft, &written.params, Owner::Other).into_iter();
    let params = params
        .map(|param| Param {
            name: draft.name(param.name),
            ty: without_lifetimes(&draft.chart, param.ty),
        })
        .collect();
    if let Some(run) = written.returns.filter(|_| role.is_none()) {
        draft.error(
            run,
            format!("a {keyword} cannot say what it returns"),
            "remove the `->` and the type",
        );
    }
    let returns = returns.map(|run| rust::ty(draft, run));
    let Some(role) = role else {
        let hook = Hook {
            name: draft.name(name),
            docs,
            is_view: written.kind == SignatureKind::View,
            params,
        };
        return env.hooks.declare(draft, name, hook);
    };
    if let Some(id) = env.functions.declare(draft, name, role, returns) {
        (draft.chart[id].docs, draft.chart[id].params) = (docs, params);
    }
}
