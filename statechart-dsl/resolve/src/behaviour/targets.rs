//! Reads what follows `=>`, and checks that a transition can lead there.

use crate::base::diagnostics::count;
use crate::base::draft::Draft;
use crate::base::scope::{Clause, Scope};
use crate::exprs::values::values;
use crate::symbols::Env;
use crate::symbols::states::dotted;
use rustc_hash::FxHashSet;
use statechart_chart::{Effect, Kind, Name, StateId, Targets, Value};
use statechart_syntax::Run;
use statechart_syntax::expr::Args;
use statechart_syntax::tree::{self, EffectKind};

pub fn effect(env: &mut Env<'_>, effect: &tree::Effect, scope: &Scope) -> Option<Effect> {
    let keyword = effect.run.start;
    match &effect.kind {
        EffectKind::Reenter(_) if scope.state == StateId::ROOT => env.draft.fail(
            Run::single(keyword),
            "the machine itself cannot be entered again",
            "remove `reenter`",
        ),
        EffectKind::Go(written) => Some(Effect::Go {
            targets: targets(env, written, scope)?,
            reenter: false,
        }),
        EffectKind::Reenter(written) => Some(Effect::Go {
            targets: targets(env, written, scope)?,
            reenter: true,
        }),
        EffectKind::Push(written) | EffectKind::Reset(written) => {
            let (targets, draft) = (targets(env, written, scope)?, &mut env.draft);
            let is_in_stack = draft
                .chart
                .ancestors(targets.states[0])
                .any(|outer| draft.chart[outer].kind == Kind::Stack);
            if !is_in_stack && requires_stack(draft, keyword) {
                return Some(Effect::Go {
                    targets,
                    reenter: false,
                });
            }
            let layer = layer(draft, written, &targets, keyword)?;
            Some(match effect.kind {
                EffectKind::Push(_) => Effect::Push { layer, targets },
                _ => Effect::Reset { layer, targets },
            })
        }
        EffectKind::Pop => {
            let draft = &mut env.draft;
            if let Some(stack) = draft
                .chart
                .lineage(scope.state)
                .find(|&state| draft.chart[state].kind == Kind::Stack)
            {
                return Some(Effect::Pop { stack });
            }
            if !requires_stack(draft, keyword) {
                let help =
                    "write it in a `stack` or one of its layers; a state of that name is `r#pop`";
                return draft.fail(effect.run, "`pop` is not inside a stack", help);
            }
            let beneath = Name {
                text: "layer beneath".to_owned(),
                ..draft.name(keyword)
            };
            Some(Effect::Go {
                targets: stand_in(env, beneath, effect.run),
                reenter: false,
            })
        }
    }
}

/// Whether this is a standalone fragment, whose includer may provide the stack.
fn requires_stack(draft: &mut Draft<'_>, keyword: usize) -> bool {
    draft.require_setting("stack", keyword) && draft.depends_on_includer(draft.top())
}

fn stand_in(env: &mut Env<'_>, name: Name, run: Run) -> Targets {
    Targets {
        states: vec![env.states.stand_in(&mut env.draft, name)],
        handed: Vec::new(),
        span: env.draft.span(run),
    }
}

pub fn targets(env: &mut Env<'_>, written: &tree::Targets, scope: &Scope) -> Option<Targets> {
    let scope = Scope {
        clause: Clause::TargetArgument,
        ..scope.clone()
    };
    let mut first_outside = None;
    for path in &written.paths {
        if let Some(name) = env.states.outside(&mut env.draft, path) {
            first_outside.get_or_insert(name);
            for args in path.segments.iter().flat_map(|segment| &segment.args) {
                values(env, &args.list, &[], &scope);
            }
        }
    }
    if let Some(name) = first_outside {
        return Some(stand_in(env, name, written.run));
    }
    let mut targets = Targets {
        states: Vec::new(),
        handed: Vec::new(),
        span: env.draft.span(written.run),
    };
    let (mut is_sound, mut has_arguments) = (true, FxHashSet::default());
    for path in &written.paths {
        let states = env
            .states
            .resolve(&mut env.draft, path, &scope)
            .unwrap_or_default();
        targets.states.extend(states.last().copied());
        for (&state, segment) in states.iter().zip(&path.segments) {
            let Some(args) = &segment.args else { continue };
            if !has_arguments.insert(state) {
                let message = format!(
                    "`{}` is handed its arguments twice",
                    env.draft.chart[state].label
                );
                env.draft.error(args.run, message, "hand them once");
                continue;
            }
            match arguments(env, state, args, &scope) {
                Some(values) if values.is_empty() => {}
                Some(values) => targets.handed.push((state, values)),
                None => is_sound = false,
            }
        }
    }
    let is_sound = is_sound && targets.states.len() == written.paths.len();
    (is_sound && are_orthogonal(&mut env.draft, &targets.states, written.run)).then_some(targets)
}

fn arguments(env: &mut Env<'_>, state: StateId, args: &Args, scope: &Scope) -> Option<Vec<Value>> {
    let expected = Vec::from_iter(env.draft.chart.params(state).map(|datum| datum.ty.clone()));
    let (values, chart) = (values(env, &args.list, &expected, scope), &env.draft.chart);
    let params: Vec<_> = chart.params(state).map(|datum| &*datum.text).collect();
    if params.len() != values.len() {
        let name = &chart[state].name.text;
        let message = format!(
            "`{name}` takes {}, not {}",
            count(params.len(), "argument"),
            values.len()
        );
        let help = format!("it is declared as `{name}({})`", params.join(", "));
        return env.draft.fail(args.run, message, help);
    }
    values.into_iter().map(|typed| typed.value).collect()
}

/// Whether all can be active at once, none inside another. It is enough to test neighbours in
/// document order, since the common ancestor of any two states is also that of two neighbours.
fn are_orthogonal(draft: &mut Draft<'_>, states: &[StateId], run: Run) -> bool {
    let (chart, top, mut sorted) = (&draft.chart, draft.top(), states.to_vec());
    sorted.sort_by_key(|&state| chart.extent(state));
    let clash = sorted.windows(2).find(|pair| {
        let (first, second) = (chart.extent(pair[0]), chart.extent(pair[1]));
        let common = chart
            .lineage(first)
            .find(|&outer| chart.holds(outer, second));
        common.is_none_or(|common| common == first || chart[common].kind != Kind::Parallel)
    });
    let Some(pair) = clash else { return true };
    let message = format!(
        "`{}` and `{}` are not in different regions",
        chart[pair[0]].label, chart[pair[1]].label
    );
    let are_apart = chart.child_towards(top, pair[0]) != chart.child_towards(top, pair[1]);
    if !(are_apart && draft.depends_on_includer(top)) {
        draft.error(
            run,
            message,
            "`&` joins states in different regions of one `parallel`",
        );
    }
    false
}

/// The innermost layer that the first path names and that holds every target.
fn layer(
    draft: &mut Draft<'_>,
    written: &tree::Targets,
    targets: &Targets,
    keyword: usize,
) -> Option<StateId> {
    let (chart, keyword) = (&draft.chart, draft.word(keyword));
    let is_layer = |&(_, state): &(usize, StateId)| {
        chart[state]
            .parent
            .is_some_and(|parent| chart[parent].kind == Kind::Stack)
            && targets
                .states
                .iter()
                .all(|&target| chart.holds(state, target))
    };
    let help = match chart.lineage(targets.states[0]).enumerate().find(is_layer) {
        Some((steps, layer)) if steps < written.paths[0].segments.len() => return Some(layer),
        Some((steps, _)) => format!(
            "begin with its layer: `{keyword} {}`",
            dotted(chart, targets.states[0], steps)
        ),
        None => {
            format!("a layer is a child of a `stack`; for any other state, leave out `{keyword}`")
        }
    };
    draft.fail(
        written.run,
        format!("`{keyword}` needs a layer of a stack"),
        help,
    )
}
