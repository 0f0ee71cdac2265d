//! Reads the chart's own arithmetic: comparisons, and what is assigned to vars.

use super::Resolver;
use super::actions::Suffixes;
use super::values::{Place, Scope};
use statechart_chart::{
    ActionKind, Assigned, Comparison, Guard, Passing, Relation, StateId, Sum, Time, Value,
    ValueKind, VarId, VarKind,
};
use statechart_source::limits;
use statechart_syntax::{Run, TokenKind};

/// One side of a comparison, or a part of one.
enum Amount {
    Number(Sum),
    Truth(Sum),
    Stopwatch(VarId),
    /// In ticks or nanoseconds.
    Time(u128),
}

impl Amount {
    fn noun(&self) -> &'static str {
        match self {
            Self::Number(_) => "a number",
            Self::Truth(_) => "a `bool`",
            Self::Stopwatch(_) => "a stopwatch",
            Self::Time(_) => "a time",
        }
    }
}

impl Resolver<'_> {
    pub(super) fn comparison(
        &mut self,
        left: Run,
        operator: Run,
        right: Run,
        scope: &Scope,
    ) -> Option<Guard> {
        let (whole, text) = (Run::new(left.start, right.end), self.tokens.spell(operator));
        let Some(relation) = Relation::ALL.into_iter().find(|it| it.operator() == text) else {
            self.error(
                operator,
                format!("`{text}` is not a comparison"),
                "write `==`, `!=`, `<`, `<=`, `>` or `>=`",
            );
            return None;
        };
        if self.reads_outside(whole, scope) {
            return self.unknown_guard(whole, scope);
        }
        let (left, right) = (self.amount(left, scope)?, self.amount(right, scope)?);
        let (message, help) = match (left, right) {
            (Amount::Truth(_), Amount::Truth(_))
                if !matches!(relation, Relation::Equal | Relation::Unequal) =>
            {
                (
                    "a `bool` has no order".to_owned(),
                    "write `==` or `!=`, or the var by itself",
                )
            }
            (Amount::Number(left), Amount::Number(right))
            | (Amount::Truth(left), Amount::Truth(right)) => {
                return Some(Guard::Compare(Comparison {
                    left,
                    relation,
                    right,
                }));
            }
            (Amount::Stopwatch(var), Amount::Time(time)) => {
                return self.elapsed(Guard::Elapsed(var, relation, time), whole, scope);
            }
            (Amount::Time(time), Amount::Stopwatch(var)) => {
                return self.elapsed(Guard::Elapsed(var, relation.mirrored(), time), whole, scope);
            }
            (left, right) => {
                let help = match (&left, &right) {
                    (Amount::Stopwatch(_), _) | (_, Amount::Stopwatch(_)) => {
                        "compare a stopwatch with a literal time, such as `2s`"
                    }
                    (Amount::Time(_), _) | (_, Amount::Time(_)) => {
                        "only a `stopwatch` is compared with a time"
                    }
                    _ => "a `bool` var is a guard by itself",
                };
                (
                    format!("{} cannot be compared with {}", left.noun(), right.noun()),
                    help,
                )
            }
        };
        self.error(whole, message, help);
        None
    }

    fn elapsed(&mut self, guard: Guard, run: Run, scope: &Scope) -> Option<Guard> {
        let (message, help) = if scope.place == Place::Assertion {
            (
                "an assertion cannot ask a stopwatch",
                "write `assert never in(State) for more than 2s;`",
            )
        } else if scope.is_eventless {
            (
                "a stopwatch fires nothing, so this would be noticed late or never",
                "use a timer: `after 2s => Target;`",
            )
        } else {
            return Some(guard);
        };
        self.error(run, message, help);
        None
    }

    /// A var that is a guard by itself.
    pub(super) fn flag(&mut self, var: VarId, run: Run) -> Option<Guard> {
        let (what, example) = match self.chart[var].kind {
            VarKind::Bool => {
                let (left, right) = (Sum::var(var), Sum::number(0));
                return Some(Guard::Compare(Comparison {
                    left,
                    relation: Relation::Unequal,
                    right,
                }));
            }
            VarKind::Integer { .. } => ("a number", "> 0"),
            VarKind::Stopwatch => ("a stopwatch", ">= 2s"),
        };
        let text = self.spell(run);
        self.error(
            run,
            format!("`{text}` is {what}, not a `bool`"),
            format!("compare it: `{text} {example}`"),
        );
        None
    }

    /// A bound or a first value.
    pub(super) fn constant(&mut self, run: Run, is_bool: bool) -> Option<i64> {
        let is_known = |resolver: &mut Self, at| {
            let at = resolver
                .origin(Run::single(at))
                .map_or(at, |given| given.run.start);
            resolver.tokens[at].kind != TokenKind::Word
                || matches!(resolver.tokens.text(at), "true" | "false")
        };
        if !run.is_empty() && run.indices().all(|at| is_known(self, at)) {
            match self.amount(run, &Scope::new(StateId::ROOT, Place::Initialiser))? {
                Amount::Truth(sum) if is_bool => return Some(sum.constant),
                Amount::Number(sum) if !is_bool => return Some(sum.constant),
                _ => {}
            }
        }
        let expected = if is_bool {
            "`true` or `false`"
        } else {
            "a whole number"
        };
        self.error(run, format!("expected {expected}"), "the checker must know it, so write a literal; `enter do name = value;` takes one from Rust");
        None
    }

    fn amount(&mut self, run: Run, scope: &Scope) -> Option<Amount> {
        let tokens = self.tokens;
        if run
            .indices()
            .filter(|&at| matches!(tokens.text(at), "+" | "-" | "!"))
            .count()
            >= limits::TERMS
        {
            self.error(
                run,
                format!("this sum has more than {} terms", limits::TERMS),
                "work it out in several steps",
            );
            return None;
        }
        let is_sign = |at: usize| matches!(tokens.text(at), "+" | "-");
        let signs = tokens
            .trees(run)
            .filter(|&at| at > run.start && is_sign(at) && !is_sign(at - 1));
        let ends: Vec<_> = signs.chain([run.end]).collect();
        if ends.len() == 1 && tokens.nth(run, 0) != "-" {
            return self.term(run, scope);
        }
        let (mut sum, mut start) = (Sum::default(), run.start);
        for end in ends {
            let first = (start..end).find(|&at| !is_sign(at)).unwrap_or(end);
            let minuses = (start..first).filter(|&at| tokens.text(at) == "-").count();
            let part = Run::new(first, end);
            match self.term(part, scope)? {
                Amount::Number(term) => sum = sum.plus(if minuses % 2 == 0 { 1 } else { -1 }, term),
                other => {
                    let help = match other {
                        Amount::Truth(_) => "to count with it, give it a range: `0..=1`",
                        _ => "compare a stopwatch by itself with one literal time",
                    };
                    self.error(
                        part,
                        format!("{} cannot be part of a sum", other.noun()),
                        help,
                    );
                    return None;
                }
            }
            start = end;
        }
        Some(Amount::Number(sum))
    }

    fn term(&mut self, run: Run, scope: &Scope) -> Option<Amount> {
        let tokens = self.tokens;
        if run.is_empty() {
            self.error(
                run,
                "expected a var or a number after this",
                "write a sum such as `tries + 1`",
            );
            return None;
        }
        if let Some(given) = self.given(run) {
            // An argument is one term: sums that were passed on could double with each fragment.
            return self.at_include(given, |outer| match tokens.text(given.run.start) {
                "-" => outer.amount(given.run, &given.scope(scope)),
                _ => outer.term(given.run, &given.scope(scope)),
            });
        }
        let is_one_tree = tokens.tree(run.start) == run;
        let var = match (tokens[run.start].kind, tokens.text(run.start)) {
            (_, "(") if is_one_tree => return self.amount(run.inside(), scope),
            (_, word @ ("true" | "false")) if is_one_tree => {
                return Some(Amount::Truth(Sum::number((word == "true").into())));
            }
            (_, "!") => {
                if let Amount::Truth(sum) = self.term(run.skip(1), scope)? {
                    return Some(Amount::Truth(Sum::number(1).plus(-1, sum)));
                }
                self.error(run, "`!` needs a `bool`", "write `-` to negate a number");
                return None;
            }
            _ if self.is_time(run) => {
                return match self.time(run, scope)? {
                    Time::Ticks(ticks) => Some(Amount::Time(ticks.into())),
                    Time::Duration(time) => Some(Amount::Time(time.as_nanos())),
                    Time::Call(_) | Time::Value(_) => None,
                };
            }
            (TokenKind::Number, _) if is_one_tree => {
                return self.integer(run).map(|it| Amount::Number(Sum::number(it)));
            }
            (TokenKind::Word, _) if is_one_tree && self.is_chart_name(run.start) => {
                self.plain_var(run, scope).or_else(|| {
                    self.not_a_var(run.start, scope, "…");
                    None
                })?
            }
            _ if self.begins_with_state(run, scope) => self.states_var(run, scope)?,
            _ => {
                let message = format!("`{}` is neither a var nor a literal", tokens.spell(run));
                self.error(run, message, "the chart adds, subtracts and compares only those; other Rust goes in braces: `{ *lives == 0 }`");
                return None;
            }
        };
        Some(match self.chart[var].kind {
            VarKind::Bool => Amount::Truth(Sum::var(var)),
            VarKind::Integer { .. } => Amount::Number(Sum::var(var)),
            VarKind::Stopwatch => Amount::Stopwatch(var),
        })
    }

    fn integer(&mut self, run: Run) -> Option<i64> {
        let literal = syn::parse_str::<syn::LitInt>(self.tokens.text(run.start)).ok();
        let literal =
            literal.filter(|it| it.suffix().is_empty() || it.suffix().starts_with(['u', 'i']));
        let number = literal.and_then(|it| it.base10_parse::<u32>().ok());
        if number.is_none() {
            self.error(
                run,
                "expected a whole number that fits 32 bits",
                "a var holds only those; keep any other number as data: `let name: f32;`",
            );
        }
        number.map(i64::from)
    }

    /// With what follows a call on the right.
    pub(super) fn assignment(
        &mut self,
        name: usize,
        operator: Run,
        value: Run,
        scope: &Scope,
    ) -> Option<(ActionKind, Suffixes)> {
        let (target, whole) = (Run::single(name), Run::new(name, value.end));
        let Some(var) = self.plain_var(target, scope) else {
            self.not_a_var(
                name,
                scope,
                &self.tokens.spell(Run::new(operator.start, value.end)),
            );
            return None;
        };
        let (kind, is_step) = (self.chart[var].kind, operator.len() == 2);
        let (message, help) = match kind {
            _ if scope.place == Place::View => (
                "a view cannot assign a var",
                "a view changes nothing; do it in a `hook`",
            ),
            VarKind::Stopwatch => (
                "a stopwatch cannot be assigned",
                "it starts again when its state is entered: `=> reenter State`",
            ),
            VarKind::Bool if is_step => (
                "a `bool` cannot be part of a sum",
                "assign `true` or `false` with `=`",
            ),
            _ if !self.is_from_rust(value, scope) && self.reads_outside(value, scope)
                || is_step && self.reads_outside(value, scope) =>
            {
                let unknown = Value {
                    kind: ValueKind::Block(self.unknown_block(value, scope)),
                    passing: Passing::ByValue,
                    transition: None,
                    text: self.spell(value),
                    span: self.span(value),
                };
                return Some((
                    ActionKind::Assign(var, Assigned::Value(unknown)),
                    Suffixes::default(),
                ));
            }
            _ if !is_step && self.is_from_rust(value, scope) => {
                let (assigned, suffixes) = self.rust_assigned(var, value, scope)?;
                return Some((ActionKind::Assign(var, assigned), suffixes));
            }
            _ if self.is_from_rust(value, scope) => (
                "only `=` takes a value from Rust",
                "let Rust do the sum, `level = next(level)`, or put the value in a var first",
            ),
            _ => {
                let sum = match (self.amount(value, scope)?, kind) {
                    (Amount::Number(sum), _) if is_step => Sum::var(var).plus(
                        if self.tokens.text(operator.start) == "+" {
                            1
                        } else {
                            -1
                        },
                        sum,
                    ),
                    (Amount::Number(sum), VarKind::Integer { .. })
                    | (Amount::Truth(sum), VarKind::Bool) => sum,
                    (other, _) => {
                        let message = format!(
                            "`{}` cannot be given {}",
                            self.chart[var].name.text,
                            other.noun()
                        );
                        self.error(
                            value,
                            message,
                            format!("it is declared as `{}`", self.chart[var].text),
                        );
                        return None;
                    }
                };
                return Some((
                    ActionKind::Assign(var, Assigned::Sum(sum)),
                    Suffixes::default(),
                ));
            }
        };
        self.error(whole, message, help);
        None
    }

    /// Whether `run` is one call, block, constant, field or name that is not a var.
    fn is_from_rust(&mut self, run: Run, scope: &Scope) -> bool {
        if let Some(given) = self.given(run) {
            return self.at_include(given, |outer| {
                outer.is_from_rust(given.run, &given.scope(scope))
            });
        }
        let tokens = self.tokens;
        let is_word = tokens[run.start].kind == TokenKind::Word
            && !matches!(tokens.text(run.start), "true" | "false");
        (is_word || tokens.text(run.start) == "{")
            && tokens
                .trees(run)
                .all(|at| !matches!(tokens.text(at), "+" | "-"))
            && self.plain_var(run, scope).is_none()
            && !self.begins_with_state(run, scope)
    }

    fn rust_assigned(
        &mut self,
        var: VarId,
        run: Run,
        scope: &Scope,
    ) -> Option<(Assigned, Suffixes)> {
        if let Some((args, rest)) = self.call_parts(run) {
            let (suffixes, ty) = (self.suffixes(rest, scope), self.chart[var].ty.clone());
            let call = self.call(run.start, Some(args), suffixes, Some(ty), scope)?;
            return Some((Assigned::Call(call), suffixes));
        }
        let value = self.argument(run, scope).value?;
        let is_async = matches!(&value.kind, ValueKind::Block(block) if block.awaits);
        Some((
            Assigned::Value(value),
            Suffixes {
                is_async,
                is_fallible: false,
            },
        ))
    }
}
