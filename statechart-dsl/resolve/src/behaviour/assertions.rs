//! Reads assertions.

use super::{conditions, triggers};
use crate::base::attributes::{self, Owner};
use crate::base::scope::{Clause, Scope};
use crate::exprs::evaluate::{constant_time, is_constant_time, refuse_unknown};
use crate::exprs::guards::guard;
use crate::exprs::outside;
use crate::exprs::time::Rounding;
use crate::symbols::Env;
use statechart_chart::{Assertion, AssertionKind, Guard, Signal, StateId, Stimulus};
use statechart_syntax::Run;
use statechart_syntax::expr::Expr;
use statechart_syntax::tree::{self, Claim, Item};

pub fn read(env: &mut Env<'_>, state: StateId, item: &Item, written: &tree::Assertion) {
    let lints = attributes::read(&mut env.draft, &item.attributes, Owner::Checked).lints;
    let scope = Scope {
        lints,
        is_in_assertion: true,
        ..Scope::new(state, Clause::Assertion)
    };
    let stimulus = match &written.claim {
        Claim::On(written) => stimulus(env, written, false, &scope).map(Some),
        Claim::Handled(written) => stimulus(env, written, true, &scope).map(Some),
        _ => Some(None),
    };
    let condition = written
        .condition
        .as_ref()
        .map_or(Some(Guard::All(Vec::new())), |condition| {
            guard(env, condition, &scope)
        });
    let (Some(stimulus), Some(condition)) = (stimulus, condition) else {
        return;
    };
    let kind = match (&written.claim, &written.longest) {
        (Claim::Never, None) => Some(AssertionKind::Never),
        (Claim::Reachable, None) => Some(AssertionKind::Reachable),
        (Claim::Recoverable, None) => Some(AssertionKind::Recoverable),
        (Claim::On(_), None) => Some(AssertionKind::On),
        (Claim::Handled(_), None) => Some(AssertionKind::Handled),
        (Claim::Never, Some(time)) => bound(env, time, &scope).map(AssertionKind::NeverFor),
        (_, Some(time)) => {
            let message = format!(
                "`assert {}` takes no time",
                env.draft.tokens.nth(item.run, 1)
            );
            env.draft.fail(
                time.written(),
                message,
                "write `assert never C for more than T;`, or leave the time out",
            )
        }
    };
    let draft = &mut env.draft;
    let (text, span, expansion) = (
        written.condition.as_ref().map_or_else(
            || {
                stimulus
                    .iter()
                    .map(|stimulus| stimulus.text.clone())
                    .collect()
            },
            |condition| draft.spell(condition.run),
        ),
        draft.span(item.run),
        draft.expansions.current,
    );
    draft.chart.assertions.extend(kind.map(|kind| Assertion {
        kind,
        stimulus,
        state,
        expansion,
        condition,
        text,
        span,
        lints: scope.lints,
    }));
}

/// The time after `for more than`. It is rounded down, since the next whole tick is already too long.
fn bound(env: &mut Env<'_>, time: &Expr, scope: &Scope) -> Option<u128> {
    if is_constant_time(env, time) {
        return Some(constant_time(env, time, scope)?.round(&mut env.draft, Rounding::Down, scope));
    }
    // A standalone fragment cannot know its argument, so the assertion is left out.
    if outside::needs_constant(env, time) {
        return None;
    }
    refuse_unknown(
        env,
        time,
        "the checker cannot know a time that comes from Rust",
    )
}

fn stimulus(
    env: &mut Env<'_>,
    written: &tree::Stimulus,
    may_be_raised: bool,
    scope: &Scope,
) -> Option<Stimulus> {
    let (mut scope, run) = (
        Scope {
            clause: Clause::Guard,
            ..scope.clone()
        },
        written.trigger.run,
    );
    let trigger = triggers::read(env, &written.trigger, &mut scope);
    let guard = written.guard.as_ref().map_or(Some(None), |written| {
        conditions::read(env, written, &mut scope).map(Some)
    });
    let (trigger, chart) = (trigger?, &env.draft.chart);
    let unsendable =
        trigger
            .alternatives()
            .iter()
            .find_map(|alternative| match alternative.signal {
                Signal::Event(event) => {
                    (chart[event].is_internal && !may_be_raised).then_some(&*chart[event].name.text)
                }
                Signal::Done(_) => Some("done"),
                Signal::Error => Some("error"),
            });
    if let Some(name) = unsendable.filter(|_| may_be_raised) {
        return env.draft.fail(
            run,
            format!("`assert handled` is about events, and `{name}` is not one"),
            "name an event, or write `assert never`",
        );
    } else if let Some(name) = unsendable {
        let message = format!("`{name}` is never sent: the machine raises it itself");
        return env.draft.fail(
            run,
            message,
            "`assert on` is about a call of `send`; name the event that leads to this one",
        );
    }
    let end = written
        .guard
        .as_ref()
        .map_or(run.end, |guard| guard.run.end);
    Some(Stimulus {
        trigger,
        guard: guard?,
        text: env.draft.spell(Run::new(run.start, end)),
    })
}

#[cfg(test)]
mod tests {
    use statechart_chart::AssertionKind;

    #[test]
    fn a_bound_is_rounded_down_and_may_be_a_fragments_argument() {
        let (charts, findings) = crate::from_text(
            "fragment Body(limit) { state B; assert never in(B) for more than limit; }
             machine M { clock 60hz; assert never in(A) for more than 20ms; state A { include Body(3s); } }",
        );
        let kinds = Vec::from_iter(charts[0].assertions.iter().map(|assertion| assertion.kind));
        assert_eq!(
            kinds,
            [AssertionKind::NeverFor(1), AssertionKind::NeverFor(180)]
        );
        let helps = Vec::from_iter(findings.iter().flat_map(|finding| &finding.help));
        assert_eq!(helps, ["it is rounded down; to say so, write `1 tick`"]);
    }
}
