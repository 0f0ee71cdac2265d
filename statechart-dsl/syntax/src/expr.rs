//! Expressions: every guard, argument, initialiser, time, bound and assigned value is one.
//!
//! The tree has the shapes that a chart can give a meaning to. Any other Rust is a leaf, which is
//! passed on as it is written. Which shapes may stand where is for the resolver to say.

use crate::token::Run;

#[derive(Clone, Debug)]
pub struct Expr {
    pub kind: ExprKind,
    pub run: Run,
    /// In a copy of a fragment, the use of a parameter that this expression has replaced.
    pub parameter: Option<usize>,
}

#[derive(Clone, Debug)]
pub enum ExprKind {
    Bool(bool),
    Number(Number),
    Name(usize),
    /// `in(State)`
    In(Path),
    /// `name(…)`. In an action, the parentheses are optional.
    Call(Call),
    Raise {
        event: usize,
        payload: Payload,
    },
    Block,
    Paren(Box<Expr>),
    Unary(UnaryOp, Box<Expr>),
    Binary(Box<Binary>),
    /// `a && b && …`
    All(Vec<Expr>),
    /// `a || b || …`
    Any(Vec<Expr>),
    /// The member is a name or a number. In `pair.0.1`, `0.1` is one token.
    Field(Box<Expr>, usize),
    Method(Box<Expr>, Call),
    Index(Box<Expr>, Box<Expr>),
    /// `value as Type`
    Cast(Box<Expr>, Run),
    /// `let PATTERN = value`
    Let(Run, Box<Expr>),
    Await(Box<Expr>),
    /// `?`
    Try(Box<Expr>),
    /// A path, a string, a macro call or any other Rust.
    Rust,
    /// Nothing, where an expression should be.
    Missing,
}

/// A literal that begins with a digit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Number {
    Integer(i128),
    Time(Time),
    /// `60hz`, in hertz.
    Rate(u128),
    /// A fraction, or a number with an unknown unit.
    Other,
}

/// `None` is a time that is not a whole number of its kind, or is far too long.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Time {
    Nanos(Option<u128>),
    Ticks(Option<u128>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum UnaryOp {
    Not,
    Negate,
    Deref,
    Borrow,
    BorrowMut,
}

#[derive(Clone, Debug)]
pub struct Binary {
    pub left: Expr,
    pub op: BinaryOp,
    pub op_run: Run,
    pub right: Expr,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BinaryOp {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    /// `&`, `|`, `^`, `<<` or `>>`
    Bitwise,
    /// `None` for a slip, such as `=`.
    Compare(Option<Relation>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Relation {
    Equal,
    Unequal,
    Less,
    AtMost,
    Greater,
    AtLeast,
}

#[derive(Clone, Debug)]
pub struct Call {
    pub name: usize,
    pub args: Option<Args>,
    pub run: Run,
}

#[derive(Clone, Debug)]
pub struct Args {
    pub list: Vec<Expr>,
    /// With the parentheses.
    pub run: Run,
}

/// What follows the event's name in a `raise`.
#[derive(Clone, Debug)]
pub enum Payload {
    Positional(Vec<Expr>),
    /// Each field's name with its value, which in `{ x }` is that name too.
    Named(Vec<(usize, Expr)>),
}

/// `Outer.Inner(argument)`: a state.
#[derive(Clone, Debug)]
pub struct Path {
    pub segments: Vec<Segment>,
    pub run: Run,
}

#[derive(Clone, Debug)]
pub struct Segment {
    pub name: usize,
    pub args: Option<Args>,
}

/// The expressions directly inside one, by `&` or by `&mut`.
macro_rules! children {
    ($kind:expr, $($borrow:tt)+) => {
        match $kind {
            ExprKind::Paren(inner) | ExprKind::Unary(_, inner) | ExprKind::Field(inner, _)
            | ExprKind::Cast(inner, _)
            | ExprKind::Let(_, inner) | ExprKind::Await(inner) | ExprKind::Try(inner) => vec![$($borrow)+ **inner],
            ExprKind::Binary(binary) => vec![$($borrow)+ binary.left, $($borrow)+ binary.right],
            ExprKind::Index(base, index) => vec![$($borrow)+ **base, $($borrow)+ **index],
            ExprKind::All(list) | ExprKind::Any(list)
            | ExprKind::Call(Call { args: Some(Args { list, .. }), .. })
            | ExprKind::Raise { payload: Payload::Positional(list), .. } => Vec::from_iter(list),
            ExprKind::Raise { payload: Payload::Named(fields), .. } => {
                IntoIterator::into_iter(fields).map(|(_, value)| value).collect()
            }
            ExprKind::Method(receiver, Call { args, .. }) => {
                let args = IntoIterator::into_iter(args).flat_map(|args| $($borrow)+ args.list);
                std::iter::once($($borrow)+ **receiver).chain(args).collect()
            }
            ExprKind::Bool(_) | ExprKind::Number(_) | ExprKind::Name(_) | ExprKind::In(_) | ExprKind::Call(_)
            | ExprKind::Block | ExprKind::Rust | ExprKind::Missing => Vec::new(),
        }
    };
}

impl Expr {
    /// Where it stands in its item. For an argument of a fragment, that is the parameter.
    pub fn written(&self) -> Run {
        self.parameter.map_or(self.run, Run::single)
    }

    pub fn children(&self) -> Vec<&Self> {
        children!(&self.kind, &)
    }

    pub fn children_mut(&mut self) -> Vec<&mut Self> {
        children!(&mut self.kind, &mut)
    }

    /// Whether `test` holds of this expression or of any inside it.
    pub fn contains(&self, test: &impl Fn(&Self) -> bool) -> bool {
        test(self)
            || self
                .children()
                .into_iter()
                .any(|child| child.contains(test))
    }

    pub fn name(&self) -> Option<usize> {
        match self.kind {
            ExprKind::Name(name) => Some(name),
            _ => None,
        }
    }

    /// The tokens `a`, `b` and `c`, if this is `a.b.c`.
    pub fn dotted(&self) -> Option<Vec<usize>> {
        let ExprKind::Field(base, member) = &self.kind else {
            return Some(vec![self.name()?]);
        };
        let mut parts = base.dotted()?;
        parts.push(*member);
        Some(parts)
    }

    pub fn without_parentheses(&self) -> &Self {
        match &self.kind {
            ExprKind::Paren(inner) => inner.without_parentheses(),
            _ => self,
        }
    }

    /// What is left without any `.await` and `?` at the end.
    pub fn without_suffixes(&self) -> &Self {
        match &self.kind {
            ExprKind::Await(inner) | ExprKind::Try(inner) => inner.without_suffixes(),
            _ => self,
        }
    }
}

impl Call {
    pub fn arguments(&self) -> &[Expr] {
        self.args.as_ref().map_or(&[], |args| &args.list)
    }
}

impl Path {
    /// A path without arguments.
    pub fn of_names(names: &[usize], run: Run) -> Self {
        let segments = names
            .iter()
            .map(|&name| Segment { name, args: None })
            .collect();
        Self { segments, run }
    }

    pub fn first_name(&self) -> usize {
        self.segments[0].name
    }
}
