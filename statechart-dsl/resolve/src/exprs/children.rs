//! Reads what is done with a child machine: its start, `send … to` and `done(…)`.

use super::suffixes::suffixes;
use super::values::{value, values};
use super::{expressions, outside};
use crate::base::scope::{Clause, Scope};
use crate::symbols::Env;
use crate::symbols::functions::Suffixes;
use proc_macro2::TokenStream;
use statechart_chart::{
    Block, ChildCall, ChildCallKind, DatumId, Form, Passing, Recipient, Value, Variable,
};
use statechart_syntax::Run;
use statechart_syntax::expr::{Call, Expr, ExprKind};

/// The `child` or `children` that the token names.
pub fn named(env: &Env<'_>, token: usize, scope: &Scope) -> Option<DatumId> {
    match env.variables.get(&env.draft, token, scope)? {
        Variable::Datum(datum) if env.draft.chart.datum(datum).children.is_some() => Some(datum),
        _ => None,
    }
}

fn block(env: &Env<'_>, datum: DatumId, name: usize, kind: ChildCallKind, run: Run) -> Block {
    // Whether the child is `async` is for rustc to find out.
    let awaits = env.draft.chart.is_async && !matches!(kind, ChildCallKind::Done);
    let call = ChildCall {
        datum,
        name: env.draft.name(name),
        kind,
    };
    Block {
        awaits,
        ..expressions::block_of(env, Form::Child(call.into()), TokenStream::new(), run)
    }
}

pub fn start(
    env: &mut Env<'_>,
    datum: DatumId,
    name: usize,
    arguments: &[Expr],
    scope: &Scope,
) -> Option<Block> {
    let arguments = values(env, arguments, &[], scope)
        .into_iter()
        .map(|argument| argument.value);
    let kind = ChildCallKind::Start(arguments.collect::<Option<_>>()?);
    Some(block(env, datum, name, kind, Run::single(name)))
}

/// `None` if the call is of a function that is named `done`.
pub fn done(env: &Env<'_>, call: &Call, scope: &Scope) -> Option<Block> {
    let ([argument], "done") = (call.arguments(), env.draft.tokens.text(call.name)) else {
        return None;
    };
    let name = argument.name()?;
    Some(block(
        env,
        named(env, name, scope)?,
        name,
        ChildCallKind::Done,
        call.run,
    ))
}

pub fn send(
    env: &mut Env<'_>,
    event: &Expr,
    recipient: &Expr,
    run: Run,
    scope: &Scope,
) -> Option<(Block, Suffixes)> {
    if scope.clause == Clause::View {
        return env.draft.fail(
            run,
            "a view cannot send an event",
            "a view changes nothing; send it in a `hook`",
        );
    }
    let (suffixes, recipient) = (
        suffixes(&mut env.draft, recipient, scope),
        recipient.without_suffixes(),
    );
    let mut owner = recipient;
    while let ExprKind::Index(base, _) | ExprKind::Method(base, _) = &owner.kind {
        owner = base;
    }
    let name = owner.run.start;
    if outside::is_outside(env, name, scope) {
        return Some((outside::opaque_block(env, run, scope), suffixes));
    }
    let Some(datum) = owner.name().and_then(|name| named(env, name, scope)) else {
        let (text, help) = (
            env.draft.spell(owner.run),
            "declare it with `child` or `children`, in this state or an ancestor; to send the machine itself an event, write `raise`",
        );
        return env
            .draft
            .fail(owner.written(), format!("`{text}` is not a child"), help);
    };
    let recipient = match &recipient.kind {
        ExprKind::Name(_) => Recipient::All,
        ExprKind::Index(..) => Recipient::One(Box::new(Value {
            passing: Passing::Mutable,
            ..value(env, recipient, None, scope).value?
        })),
        _ => Recipient::Optional(Box::new(value(env, recipient, None, scope).value?)),
    };
    let (tokens, first) = (env.draft.tokens, env.draft.tokens.text(event.run.start));
    let is_variant = first.starts_with(char::is_uppercase)
        && !matches!(tokens.nth(event.run, 1), ":" | "." | "[")
        && (first.len() == 1 || first.contains(char::is_lowercase));
    let kind = ChildCallKind::Send {
        event: Box::new(value(env, event, None, scope).value?),
        is_variant,
        recipient,
    };
    let block = block(env, datum, name, kind, run);
    let is_async = block.awaits;
    Some((
        block,
        Suffixes {
            is_async,
            ..suffixes
        },
    ))
}
