//! Tells guards apart by what they mean: the function or block, and what each name in it stands for.

use quote::ToTokens;
use rustc_hash::FxHashMap;
use statechart_chart::{
    Alternative, Block, DatumId, FunctionId, Name, Passing, Pattern, Question, QuestionId, Signal,
    StateId, Value, ValueKind, VarId, Variable,
};
use statechart_syntax::pattern;
use std::collections::{BTreeMap, BTreeSet};
use syn::Pat;
use syn::ext::IdentExt;

/// Two of these that are equal have the same value while one signal's transitions are chosen.
#[derive(PartialEq, Eq, Hash)]
pub enum Meaning {
    Call(FunctionId, Vec<(Passing, Meaning)>),
    /// The text, and the chart's names in it.
    Rust(String, Vec<(String, Meaning)>),
    Datum(DatumId),
    Var(VarId),
    Field(Box<Meaning>, Vec<syn::Member>),
    /// The way from the payload to the part that a name binds.
    Part(String),
    /// A name whose part depends on which of these patterns matches.
    Alternating(String, Vec<String>),
    /// The context, `from`, `to` or a hook's parameter, of which each name has one.
    Fixed(String),
}

pub type Payloads = BTreeMap<Signal, Payload>;

#[derive(Default)]
pub struct Questions(FxHashMap<Meaning, QuestionId>);

impl Questions {
    pub fn call(&mut self, function: FunctionId, args: &[Value], payloads: &Payloads) -> Question {
        self.question(payloads, |payload| {
            let args = args.iter().map(|arg| (arg.passing, payload.value(arg)));
            Meaning::Call(function, args.collect())
        })
    }

    pub fn block(
        &mut self,
        text: &str,
        uses: &[(Variable, Name)],
        payloads: &Payloads,
    ) -> Question {
        self.question(payloads, |payload| payload.rust(text, uses))
    }

    fn question(&mut self, payloads: &Payloads, meaning: impl Fn(&Payload) -> Meaning) -> Question {
        let mut ask = |payload: &Payload| {
            let next = QuestionId(self.0.len());
            *self.0.entry(meaning(payload)).or_insert(next)
        };
        let payloads = payloads.iter();
        let each: Vec<_> = payloads
            .map(|(&signal, payload)| (signal, ask(payload)))
            .collect();
        match each.first() {
            None => Question::One(ask(&Payload::default())),
            Some(&(_, first)) if each.iter().all(|&(_, other)| other == first) => {
                Question::One(first)
            }
            Some(_) => Question::BySignal(each),
        }
    }
}

/// What a trigger's patterns for one signal bind.
#[derive(Clone, Default)]
pub struct Payload {
    patterns: Vec<String>,
    /// For each name, the ways to the parts that it may stand for.
    ways: BTreeMap<String, BTreeSet<String>>,
}

impl Payload {
    /// Only for the signals that have a pattern.
    pub fn of(alternatives: &[Alternative]) -> BTreeMap<Signal, Self> {
        let mut payloads = BTreeMap::<_, Self>::new();
        for alternative in alternatives {
            if let Some(pattern) = &alternative.pattern {
                let payload = payloads.entry(alternative.signal).or_default();
                payload.patterns.push(pattern.text.clone());
                for (at, part) in pattern.fields.iter().enumerate() {
                    payload.bind(part, &at.to_string());
                }
            }
        }
        payloads
    }

    /// The result that an arm of `choice` matches is no other choice's.
    pub fn of_arm(choice: StateId, arm: &Pattern) -> Self {
        let way = format!("result {}", choice.index());
        let mut payload = Self {
            patterns: vec![way.clone(), arm.text.clone()],
            ..Self::default()
        };
        payload.bind(&arm.fields[0], &way);
        payload
    }

    fn bind(&mut self, pat: &Pat, way: &str) {
        if let Pat::Ident(name) = pat
            && pattern::is_binding(name)
        {
            let how = if name.by_ref.is_some() { "&" } else { "" };
            let ways = self.ways.entry(name.ident.unraw().to_string()).or_default();
            ways.insert(format!("{how}{way}"));
        }
        let parts = pattern::parts(pat);
        let rest = parts.iter().position(|part| pattern::is_rest(part));
        let index = |at: usize| match rest {
            Some(rest) if at == rest => format!("{at}..-{}", parts.len() - at - 1),
            Some(rest) if at > rest => format!("-{}", parts.len() - at),
            _ => at.to_string(),
        };
        let spell = |tokens: &dyn ToTokens| tokens.to_token_stream().to_string();
        for (at, part) in parts.iter().enumerate() {
            let step = match pat {
                Pat::Struct(named) => format!(
                    "/{}.{}",
                    spell(&named.path),
                    spell(&named.fields[at].member)
                ),
                Pat::TupleStruct(tuple) => format!("/{}.{}", spell(&tuple.path), index(at)),
                Pat::Tuple(_) | Pat::Slice(_) => format!("/{}", index(at)),
                _ => String::new(),
            };
            self.bind(part, &format!("{way}{step}"));
        }
    }

    fn value(&self, value: &Value) -> Meaning {
        match &value.kind {
            ValueKind::Variable(variable, name) => self.variable(*variable, &name.text),
            ValueKind::Field(variable, name, members) => Meaning::Field(
                Box::new(self.variable(*variable, &name.text)),
                members.clone(),
            ),
            ValueKind::Rust(_) => Meaning::Rust(value.text.clone(), Vec::new()),
            ValueKind::Block(Block { text, uses, .. }) => self.rust(text, uses),
        }
    }

    fn rust(&self, text: &str, uses: &[(Variable, Name)]) -> Meaning {
        let meaning = |(variable, name): &(Variable, Name)| {
            (name.text.clone(), self.variable(*variable, &name.text))
        };
        Meaning::Rust(text.to_owned(), uses.iter().map(meaning).collect())
    }

    fn variable(&self, variable: Variable, name: &str) -> Meaning {
        match variable {
            Variable::Datum(datum) => Meaning::Datum(datum),
            Variable::Var(var) => Meaning::Var(var),
            Variable::Binding => match self.ways.get(name).map(Vec::from_iter).as_deref() {
                Some([only]) => Meaning::Part((*only).clone()),
                _ => Meaning::Alternating(name.to_owned(), self.patterns.clone()),
            },
            Variable::Context | Variable::From | Variable::To | Variable::HookParam(_) => {
                Meaning::Fixed(name.to_owned())
            }
        }
    }
}
