//! Takes an item of a fragment, and puts the arguments of the current copy in place of its parameters.
//!
//! No other file knows about arguments. One that does not fit where its parameter is used is
//! reported here, and the parameter then stays, as a name that is not reported again.

use crate::base::draft::Draft;
use crate::base::rust::{is_chart_name, refuses_self};
use proc_macro2::TokenStream;
use statechart_chart::Symbol;
use statechart_source::finding::Finding;
use statechart_syntax::expr::{Call, Expr, ExprKind, Path, UnaryOp};
use statechart_syntax::tree::{
    Action, ActionKind, Alternative, Claim, DataKind, EffectKind, Item, ItemKind, Targets, Trigger,
    TriggerKind, VarType,
};
use statechart_syntax::{Run, TokenKind};

const EVENT: &str = "an event";
const FUNCTION: &str = "a function's name";

/// The items inside it are left as they are.
pub fn item(draft: &mut Draft<'_>, item: &mut Item) {
    let mut substitution = Substitution(draft);
    substitution.item(&mut item.kind);
}

/// For a call that is found among the tokens of an expression.
pub fn call(draft: &mut Draft<'_>, call: &mut Call) {
    Substitution(draft).call(call);
}

/// The argument, if the token is a parameter.
pub fn argument(draft: &mut Draft<'_>, token: usize) -> Option<Expr> {
    Substitution(draft).argument(token)
}

/// A Rust value that is passed on as tokens.
pub fn rust_value(draft: &mut Draft<'_>, run: Run) -> Option<TokenStream> {
    let value = draft.reported(draft.tokens.value(run))?;
    let value = rust(draft, run).unwrap_or(value);
    (!refuses_self(draft, run)).then_some(value)
}

/// A pattern or a Rust value with its arguments and constants in place, if it names any. Such Rust has
/// no tree, so this works on its tokens, and only once the resolver has found that they are Rust.
pub fn rust(draft: &mut Draft<'_>, run: Run) -> Option<TokenStream> {
    let has_constants = draft.refer_to_constants(run);
    let unchanged = has_constants
        .then(|| draft.tokens.stream(run).ok())
        .flatten();
    with_arguments(draft, run)
        .or(unchanged)
        .map(|rust| draft.with_numbers(rust))
}

fn with_arguments(draft: &mut Draft<'_>, run: Run) -> Option<TokenStream> {
    draft.expansions.current?;
    let (tokens, mut substitution, mut has_any) = (draft.tokens, Substitution(draft), false);
    for at in run.indices() {
        let is_member = tokens.text(at - 1) == "." && !tokens.is_pair(at - 2, "..")
            || tokens.is_pair(at - 2, "::");
        if is_member || tokens.text(at + 1) == ":" {
            continue;
        }
        let Some(Expr { run: argument, .. }) = substitution.argument(at) else {
            continue;
        };
        let unsigned = argument.skip(usize::from(tokens.text(argument.start) == "-"));
        let is_plain = |at: usize| {
            matches!(tokens[at].kind, TokenKind::Word | TokenKind::Number) || tokens.text(at) == ":"
        };
        let is_variable = is_chart_name(tokens, argument.start)
            && !substitution.0.unbound.contains(tokens.word(argument.start));
        if is_variable || !unsigned.indices().all(is_plain) {
            substitution.refuse(at, argument, "a number or a constant");
            return None;
        }
        has_any = true;
    }
    has_any.then(|| draft.spell(run).parse().ok())?
}

struct Substitution<'d, 'a>(&'d mut Draft<'a>);

impl Substitution<'_, '_> {
    /// The argument, if `token` is a parameter.
    fn argument(&mut self, token: usize) -> Option<Expr> {
        let draft = &mut *self.0;
        let (copy, argument) = draft.expansions.argument(token, draft.word(token))?;
        let (symbol, value) = (
            Symbol::Parameter(copy, argument.index),
            argument.value.clone(),
        );
        draft.refer(token, symbol);
        draft.expansions.note_replacement(copy, token, value.run);
        Some(value)
    }

    fn refuse(&mut self, parameter: usize, argument: Run, what: &str) {
        let draft = &mut *self.0;
        let (word, text) = (draft.word(parameter), draft.tokens.spell(argument));
        let finding = Finding::invalid(draft.span(argument), format!("`{text}` is not {what}"))
            .label(
                draft.tokens[parameter].span,
                format!("`{word}` is used as {what} here"),
            );
        draft.report(finding.help("check the order of the arguments"));
        draft.skip(Run::single(parameter));
    }

    fn item(&mut self, kind: &mut ItemKind) {
        match kind {
            ItemKind::Events(events) => {
                let names = events
                    .variants
                    .iter_mut()
                    .flat_map(|variant| &mut variant.name);
                names.for_each(|name| self.name(name, EVENT));
            }
            ItemKind::Constant(constant) => self.exprs(&mut constant.value),
            ItemKind::Signature(signature) => self.name(&mut signature.name, FUNCTION),
            ItemKind::Assertion(assertion) => {
                if let Claim::On(stimulus) | Claim::Handled(stimulus) = &mut assertion.claim {
                    self.trigger(&mut stimulus.trigger);
                    stimulus
                        .guard
                        .iter_mut()
                        .for_each(|guard| self.guard(guard));
                }
                assertion
                    .condition
                    .iter_mut()
                    .for_each(|condition| self.guard(condition));
                self.exprs(&mut assertion.longest);
            }
            ItemKind::State(state) => state
                .subject
                .iter_mut()
                .for_each(|subject| self.guard(subject)),
            ItemKind::History {
                default, actions, ..
            } => {
                default.iter_mut().for_each(|targets| self.targets(targets));
                self.actions(actions);
            }
            ItemKind::Initial { targets, actions } => {
                self.targets(targets);
                self.actions(actions);
            }
            ItemKind::Lifecycle { actions, .. } => self.actions(actions),
            ItemKind::During { hook, actions } => {
                self.name(hook, "a hook");
                self.actions(actions);
            }
            ItemKind::Data { init, kind, .. } => {
                self.exprs(init);
                if let DataKind::Child(arguments) = kind {
                    self.exprs(arguments);
                }
            }
            ItemKind::Var(var) => {
                if let VarType::Range(range) = &mut var.ty {
                    self.exprs([&mut range.start, &mut range.end]);
                }
                self.exprs(&mut var.initial);
            }
            ItemKind::Defer { events } => {
                events.iter_mut().for_each(|event| self.name(event, EVENT))
            }
            ItemKind::Task { call, event } => {
                self.call(call);
                self.name(event, EVENT);
            }
            ItemKind::Include { args, .. } => {
                self.exprs(args.iter_mut().flat_map(|args| &mut args.list))
            }
            ItemKind::Transition(transition) => {
                transition
                    .trigger
                    .iter_mut()
                    .for_each(|trigger| self.trigger(trigger));
                transition
                    .guard
                    .iter_mut()
                    .for_each(|guard| self.guard(guard));
                if let Some(
                    EffectKind::Go(targets)
                    | EffectKind::Reenter(targets)
                    | EffectKind::Push(targets)
                    | EffectKind::Reset(targets),
                ) = transition.effect.as_mut().map(|effect| &mut effect.kind)
                {
                    self.targets(targets);
                }
                self.actions(&mut transition.actions);
            }
            ItemKind::Import { .. }
            | ItemKind::Fragment(_)
            | ItemKind::Machine(_)
            | ItemKind::Setting(_)
            | ItemKind::Stopwatch { .. }
            | ItemKind::Junk => {}
        }
    }

    fn trigger(&mut self, trigger: &mut Trigger) {
        match &mut trigger.kind {
            TriggerKind::On(alternatives) => {
                for alternative in alternatives {
                    match alternative {
                        Alternative::Event { name, .. } => self.name(name, EVENT),
                        Alternative::Done {
                            state: Some(path), ..
                        } => self.path(path),
                        Alternative::Done { .. } | Alternative::Error { .. } => {}
                    }
                }
            }
            TriggerKind::After(time) | TriggerKind::Every(time) => self.expr(time),
            TriggerKind::Any | TriggerKind::Always | TriggerKind::Else | TriggerKind::Arm => {}
        }
    }

    fn actions(&mut self, actions: &mut [Action]) {
        for action in actions {
            match &mut action.kind {
                ActionKind::Expr(expr) => self.guard(expr),
                ActionKind::Assign(assignment) => {
                    self.name(&mut assignment.var, "a var");
                    self.expr(&mut assignment.value);
                }
                ActionKind::Send { event, recipient } => self.exprs([event, recipient]),
                ActionKind::Restart { timer } | ActionKind::Stop { timer } => {
                    self.name(timer, "a timer")
                }
            }
        }
    }

    fn targets(&mut self, targets: &mut Targets) {
        targets.paths.iter_mut().for_each(|path| self.path(path));
    }

    /// Only the first name can be a parameter, and its argument may be a whole path.
    fn path(&mut self, path: &mut Path) {
        let args = path
            .segments
            .iter_mut()
            .flat_map(|segment| &mut segment.args);
        self.exprs(args.flat_map(|args| &mut args.list));
        let parameter = path.first_name();
        let Some(argument) = self.argument(parameter) else {
            return;
        };
        let Some(names) = argument.dotted() else {
            return self.refuse(parameter, argument.run, "a state");
        };
        let outer = Path::of_names(&names[..names.len() - 1], argument.run);
        path.segments[0].name = names[names.len() - 1];
        path.segments.splice(..0, outer.segments);
    }

    /// Where only a name will do.
    fn name(&mut self, name: &mut usize, what: &str) {
        if let Some(argument) = self.argument(*name) {
            match argument.name() {
                Some(token) => *name = token,
                None => self.refuse(*name, argument.run, what),
            }
        }
    }

    fn call(&mut self, call: &mut Call) {
        self.name(&mut call.name, FUNCTION);
        self.exprs(call.args.iter_mut().flat_map(|args| &mut args.list));
    }

    /// In a guard or an action, a name by itself is a function or a var, and so is any callee.
    fn guard(&mut self, expr: &mut Expr) {
        match &mut expr.kind {
            ExprKind::Name(name) => self.name(name, FUNCTION),
            ExprKind::Call(call) => self.call(call),
            ExprKind::All(_)
            | ExprKind::Any(_)
            | ExprKind::Unary(UnaryOp::Not, _)
            | ExprKind::Paren(_)
            | ExprKind::Await(_)
            | ExprKind::Try(_) => {
                expr.children_mut()
                    .into_iter()
                    .for_each(|child| self.guard(child));
            }
            _ => self.expr(expr),
        }
    }

    fn exprs<'e>(&mut self, exprs: impl IntoIterator<Item = &'e mut Expr>) {
        exprs.into_iter().for_each(|expr| self.expr(expr));
    }

    fn expr(&mut self, expr: &mut Expr) {
        match &mut expr.kind {
            &mut ExprKind::Name(name) => {
                if let Some(argument) = self.argument(name) {
                    *expr = Expr {
                        parameter: Some(name),
                        ..argument
                    };
                }
                return;
            }
            // Any other callee is Rust's, such as a variant.
            ExprKind::Call(call) if is_chart_name(self.0.tokens, call.name) => {
                self.name(&mut call.name, FUNCTION)
            }
            ExprKind::Raise { event, .. } => self.name(event, EVENT),
            ExprKind::In(path) => self.path(path),
            _ => {}
        }
        self.exprs(expr.children_mut());
    }
}

#[cfg(test)]
mod tests {
    use crate::from_text;

    #[test]
    fn an_argument_means_what_it_does_at_its_include() {
        let (charts, findings) = from_text(
            "fragment Inner(count) { state Deep { var tries: 0..=1; on Go do count += 1; } }
             fragment Outer(count) { state Middle { var tries: 0..=2; include Inner(count); } }
             machine M { state A { var tries: 0..=3; include Outer(tries); } }",
        );
        assert_eq!(findings, []);
        let action = charts[0].actions().next().unwrap();
        let statechart_chart::ActionKind::Assign(var, _) = action.kind else {
            panic!("not an assignment")
        };
        assert_eq!(
            (&*charts[0][var].label, &*action.text),
            ("A.tries", "tries += 1")
        );
    }

    #[test]
    fn an_argument_that_does_not_fit_is_reported_once_and_declares_nothing() {
        let (charts, findings) = from_text(
            "fragment F(Event, act, Next) { on Event => Next do act; } machine M { state A { include F(1, 2, 3); } }",
        );
        let messages = Vec::from_iter(findings.iter().map(|finding| &*finding.message));
        assert_eq!(
            messages,
            [
                "`1` is not an event",
                "`2` is not a function's name",
                "`3` is not a state"
            ]
        );
        assert!(charts[0].events.is_empty() && charts[0].functions.is_empty());
    }

    #[test]
    fn an_argument_cannot_double_with_each_fragment() {
        let fragment = |n| format!("fragment F{n}(x) {{ include F{}(f(x, x)); }}", n + 1);
        let chain: String = (0..60).map(fragment).collect();
        let (_, findings) = from_text(&format!(
            "{chain} fragment F60(x) {{}} machine M {{ state A {{ include F0(1); }} }}"
        ));
        assert_eq!(
            findings[0].message,
            "a fragment's argument is a name, a time or a number"
        );
    }
}
