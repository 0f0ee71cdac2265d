//! Takes arithmetic on whole numbers, and gives a formula: what the chart computes exactly, around the operands that Rust gives.

use super::evaluate::{
    Evaluated, as_limited, evaluate, is_constant, is_known, number_limits, term,
};
use super::inference::{type_of, values_of};
use super::suffixes::suffixes;
use super::{calls, values};
use crate::base::scope::Scope;
use crate::symbols::Env;
use crate::symbols::functions::Suffixes;
use statechart_chart::{Formula, Operand, Operator, Source, Sum, Term, UNBOUNDED, ValueKind};
use statechart_source::limits;
use statechart_syntax::Tokens;
use statechart_syntax::expr::{BinaryOp, Expr, ExprKind, UnaryOp};

pub struct Builder<'s> {
    scope: &'s Scope,
    /// The type of a block, and of a call that is not declared.
    usual: syn::Type,
    operands: Vec<Operand>,
    /// Those of the operands, together.
    pub suffixes: Suffixes,
}

/// The parts of `expr` that are not themselves exact arithmetic.
pub fn leaves<'e>(env: &Env<'_>, expr: &'e Expr) -> Vec<&'e Expr> {
    match is_arithmetic(env, expr) {
        true => expr
            .children()
            .into_iter()
            .flat_map(|child| leaves(env, child))
            .collect(),
        false => vec![expr],
    }
}

fn is_arithmetic(env: &Env<'_>, expr: &Expr) -> bool {
    match &expr.kind {
        _ if is_constant(env, expr) => false,
        ExprKind::Paren(_) | ExprKind::Unary(UnaryOp::Negate, _) => true,
        ExprKind::Binary(binary) => match binary.op {
            BinaryOp::Add | BinaryOp::Subtract | BinaryOp::Multiply => true,
            BinaryOp::Divide | BinaryOp::Remainder => is_constant(env, &binary.right),
            BinaryOp::Bitwise | BinaryOp::Compare(_) => false,
        },
        _ => as_limited(env.draft.tokens, expr).is_some(),
    }
}

/// Whether rustc can work it out while it compiles: literals and names in capitals, with operators and casts.
pub fn is_rust_constant(tokens: &Tokens, expr: &Expr) -> bool {
    match expr.kind {
        ExprKind::Number(_) => true,
        ExprKind::Name(_) | ExprKind::Rust => tokens
            .text(expr.run.end - 1)
            .starts_with(char::is_uppercase),
        ExprKind::Paren(_)
        | ExprKind::Unary(UnaryOp::Negate, _)
        | ExprKind::Binary(_)
        | ExprKind::Cast(..) => expr
            .children()
            .into_iter()
            .all(|child| is_rust_constant(tokens, child)),
        _ => false,
    }
}

impl<'s> Builder<'s> {
    pub fn new(usual: syn::Type, scope: &'s Scope) -> Self {
        Self {
            scope,
            usual,
            operands: Vec::new(),
            suffixes: Suffixes::default(),
        }
    }

    pub fn finish(self, term: Term) -> Formula {
        Formula {
            term,
            operands: self.operands,
        }
    }

    pub fn term(&mut self, env: &mut Env<'_>, expr: &Expr) -> Option<Term> {
        if leaves(env, expr).len() > limits::TERMS {
            return env.draft.fail(
                expr.written(),
                format!("this sum has more than {} terms", limits::TERMS),
                "work it out in several steps",
            );
        }
        self.node(env, expr)
    }

    fn node(&mut self, env: &mut Env<'_>, expr: &Expr) -> Option<Term> {
        if is_known(env, expr, self.scope) {
            return match evaluate(env, expr, self.scope)? {
                Evaluated::Whole(number) => match i64::try_from(number) {
                    Ok(number) => Some(Term::Sum(Sum::number(number))),
                    Err(_) => self.operand(env, expr, false),
                },
                other => term(env, other, expr).map(Term::Sum),
            };
        } else if !is_arithmetic(env, expr) {
            return self.operand(env, expr, false);
        }
        let (operator, left, right) = match (&expr.kind, as_limited(env.draft.tokens, expr)) {
            (_, Some((inner, least, most))) => {
                return self.limited(env, expr, inner, [least, most]);
            }
            (ExprKind::Unary(_, inner), _) => {
                return Some(Term::binary(
                    Operator::Subtract,
                    Term::Sum(Sum::default()),
                    self.node(env, inner)?,
                ));
            }
            (ExprKind::Binary(binary), _) => (binary.op, &binary.left, &binary.right),
            _ => return self.node(env, expr.without_parentheses()),
        };
        let (left_term, right_term) = (self.node(env, left), self.node(env, right)?);
        let operator = match operator {
            BinaryOp::Add => Operator::Add,
            BinaryOp::Subtract => Operator::Subtract,
            BinaryOp::Multiply => Operator::Multiply,
            _ if right_term.constant().is_none_or(|divisor| divisor <= 0) => {
                let message = if right_term.constant() == Some(0) {
                    "this divides by zero"
                } else {
                    "this divisor is out of range"
                };
                return env
                    .draft
                    .fail(right.written(), message, "divide by a positive number");
            }
            BinaryOp::Divide => Operator::Divide,
            _ => Operator::Remainder,
        };
        Some(Term::binary(operator, left_term?, right_term))
    }

    fn limited(
        &mut self,
        env: &mut Env<'_>,
        expr: &Expr,
        inner: &Expr,
        limits: [Option<&Expr>; 2],
    ) -> Option<Term> {
        let mut term = self.node(env, inner)?;
        number_limits(
            env,
            expr,
            limits.map(|limit| limit.filter(|limit| is_constant(env, limit))),
            self.scope,
        )?;
        for (operator, limit) in [Operator::Max, Operator::Min].into_iter().zip(limits) {
            if let Some(limit) = limit {
                term = Term::binary(operator, term, self.node(env, limit)?);
            }
        }
        Some(term)
    }

    /// One that `is_whole` is all that is assigned, and so has the var's type unless another is declared.
    pub fn operand(&mut self, env: &mut Env<'_>, expr: &Expr, is_whole: bool) -> Option<Term> {
        let (scope, usual) = (self.scope, self.usual.clone());
        let (source, suffixes) = match calls::as_call(env.draft.tokens, expr) {
            Some(call) => {
                let suffixes = suffixes(&mut env.draft, expr, scope);
                (
                    Source::Call(calls::operand(
                        env,
                        call,
                        suffixes,
                        Some(usual.clone()),
                        scope,
                    )?),
                    suffixes,
                )
            }
            None => {
                let value = values::value(env, expr, is_whole.then_some(&usual), scope).value?;
                let is_async = matches!(&value.kind, ValueKind::Block(block) if block.awaits);
                (
                    Source::Value(value),
                    Suffixes {
                        is_async,
                        is_fallible: false,
                    },
                )
            }
        };
        if suffixes.is_fallible && !self.operands.is_empty() {
            return env.draft.fail(
                expr.run,
                "only the first value from Rust in a sum can fail",
                "put this call first, or assign it to a var of its own",
            );
        }
        self.suffixes.is_async |= suffixes.is_async;
        self.suffixes.is_fallible |= suffixes.is_fallible;
        let declared = type_of(env, expr, scope)
            .known()
            .as_ref()
            .and_then(values_of);
        let ty = (declared.is_none() && (is_whole || matches!(expr.kind, ExprKind::Block)))
            .then_some(usual);
        let bounds = declared
            .or(ty.as_ref().and_then(values_of))
            .unwrap_or(UNBOUNDED);
        self.operands.push(Operand {
            source,
            bounds,
            ty,
            is_constant: false,
        });
        Some(Term::Operand(self.operands.len() - 1))
    }
}
