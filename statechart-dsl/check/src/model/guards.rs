//! Tells guards apart by what they ask: the function or block, and what each name in it stands for.
//!
//! Guards that ask the same agree while one signal's transitions are chosen, and so are one input.
//! Rust tries a guard once for each case of an or-pattern, so each case has its own bindings.

use super::translate::{Translator, is_true};
use super::{Identity, InputKind, Test};
use statechart_chart::pattern::{Member, Shape};
use statechart_chart::{
    Block, Call, DatumId, Form, FunctionId, Guard, Let, Mentions, Name, Passing, Pattern, Signal,
    Source, StateId, Value, ValueKind, VarId, Variable,
};
use std::collections::BTreeMap;
use std::rc::Rc;

/// With more cases than this, a guard on a pattern's bindings agrees with no other.
const MOST_CASES: usize = 64;

/// Two of these that are equal have the same value.
#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Meaning {
    Call(FunctionId, Vec<(Passing, Meaning)>),
    /// The text, and the chart's names in it.
    Rust(String, Vec<(String, Meaning)>),
    Datum(DatumId),
    Var(VarId),
    Field(Box<Meaning>, Vec<syn::Member>),
    /// The part of the payload that a name binds.
    Part(Vec<Descent>),
    /// A name whose part depends on which case of this pattern matches.
    AnyPart(Identity, String),
    /// What a pattern of this text binds under this name, in the value of an `if let`.
    Local(Box<Meaning>, String, String),
    /// The context, `from`, `to` or a hook's parameter, of which each name has one.
    Fixed(String),
    /// A choice's call may change what the guards say.
    AfterCall(StateId, Box<Meaning>),
}

/// One step from a value to a part of it.
#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Descent {
    /// A field of the constructor of this name. The payload, a tuple and a slice have no name.
    Field(String, Member),
    /// A slice less so many items at each end.
    Middle(usize, usize),
}

/// One way in which a trigger or an arm can match.
#[derive(Clone)]
pub struct Case {
    signal: Signal,
    shapes: Vec<Shape>,
    /// What each name binds, or else the pattern, if it has too many cases.
    parts: Result<BTreeMap<String, Vec<Descent>>, Identity>,
}

/// The input that a call or a block is, in one case of its transition.
#[derive(Clone)]
pub struct GuardInput {
    pub input: usize,
    /// Where there are several cases: whether this one's pattern and guard hold, and whether its pattern does.
    pub case: Option<Rc<[Test; 2]>>,
}

pub fn cases(signal: Signal, pattern: Option<&Pattern>) -> Vec<Case> {
    let shapes = pattern.map_or(&[][..], |pattern| &pattern.shapes);
    let whole = Shape::items(shapes.to_vec());
    let Some(expanded) = expand(&whole) else {
        return vec![Case {
            signal,
            shapes: shapes.to_vec(),
            parts: Err(Identity::of(shapes)),
        }];
    };
    let case = |whole: Shape| {
        let mut parts = BTreeMap::new();
        bind(&whole, &mut Vec::new(), &mut parts);
        Case {
            signal,
            shapes: whole.parts().into_iter().cloned().collect(),
            parts: Ok(parts),
        }
    };
    expanded.into_iter().map(case).collect()
}

/// The shape as cases in which no or-pattern binds a name. `None` if there are too many.
fn expand(shape: &Shape) -> Option<Vec<Shape>> {
    fn binds(shape: &Shape) -> bool {
        matches!(shape, Shape::Binding(..)) || shape.parts().into_iter().any(binds)
    }
    if !binds(shape) {
        return Some(vec![shape.clone()]);
    }
    let mut rows: Vec<Vec<Shape>> = vec![Vec::new()];
    let mut all = Vec::new();
    for part in shape.parts() {
        let choices = expand(part)?;
        if matches!(shape, Shape::Or(_)) {
            all.extend(choices);
        } else {
            let longer = |row: &Vec<Shape>| {
                Vec::from_iter(
                    choices
                        .iter()
                        .map(|choice| [&row[..], std::slice::from_ref(choice)].concat()),
                )
            };
            rows = rows.iter().flat_map(longer).collect();
        }
        if rows.len().max(all.len()) > MOST_CASES {
            return None;
        }
    }
    if all.is_empty() {
        all.extend(rows.into_iter().map(|row| {
            let mut parts = row.into_iter();
            shape.map(|_| parts.next().unwrap_or(Shape::Any))
        }));
    }
    Some(all)
}

fn bind(shape: &Shape, path: &mut Vec<Descent>, parts: &mut BTreeMap<String, Vec<Descent>>) {
    let descents = match shape {
        Shape::Binding(name, inner) => {
            parts.insert(name.clone(), path.clone());
            return bind(inner, path, parts);
        }
        Shape::Constructor(constructor) => {
            let members = constructor.fields.iter().map(|(member, _)| member.clone());
            members
                .map(|member| Descent::Field(constructor.name().to_owned(), member))
                .collect()
        }
        Shape::Slice {
            before,
            rest,
            after,
        } => {
            let item = |member| Descent::Field(String::new(), member);
            let first = (0..before.len()).map(Member::Index).map(item);
            let last = (1..=after.len()).rev().map(Member::FromEnd).map(item);
            first
                .chain(
                    rest.as_ref()
                        .map(|_| Descent::Middle(before.len(), after.len())),
                )
                .chain(last)
                .collect()
        }
        _ => Vec::new(),
    };
    for (descent, inner) in descents.into_iter().zip(shape.parts()) {
        path.push(descent);
        bind(inner, path, parts);
        path.pop();
    }
}

fn reads_bindings(guard: &Guard) -> bool {
    guard
        .mentions()
        .iter()
        .any(|mention| mention.variable == Variable::Binding)
}

impl Translator<'_> {
    /// Holds if some pattern matches, and the guard holds of what that binds. `test` gives the guard's test.
    pub(super) fn is_enabled(
        &mut self,
        patterns: &[(Signal, Option<&Pattern>)],
        guard: Option<&Guard>,
        test: &dyn Fn(&mut Self) -> Test,
    ) -> Test {
        let matching = self.is_matched(patterns);
        if !guard.is_some_and(reads_bindings) {
            let holds = test(self);
            self.note_guards(None);
            return Test::All(matching.into_iter().chain([holds]).collect());
        }
        let all: Vec<Case> = patterns
            .iter()
            .flat_map(|&(signal, pattern)| cases(signal, pattern))
            .collect();
        let has_several = all.len() > 1;
        let tests = all.into_iter().map(|case| {
            let matches = Test::All(vec![
                self.is_offered(case.signal),
                self.payload_matches(case.signal, &case.shapes),
            ]);
            let is_enabled = Test::All(vec![matches.clone(), self.in_case(case, test)]);
            self.note_guards(has_several.then(|| Rc::new([is_enabled.clone(), matches])));
            is_enabled
        });
        Test::Any(tests.collect())
    }

    pub(super) fn in_case<T>(&mut self, case: Case, ask: &dyn Fn(&mut Self) -> T) -> T {
        self.case = Some(case);
        let answer = ask(self);
        self.case = None;
        answer
    }

    /// `None` if no pattern can fail.
    fn is_matched(&mut self, patterns: &[(Signal, Option<&Pattern>)]) -> Option<Test> {
        let can_fail = |pattern: &&Pattern| !pattern.is_irrefutable;
        patterns
            .iter()
            .find_map(|(_, pattern)| pattern.filter(can_fail))?;
        let tests = patterns.iter().map(|&(signal, pattern)| {
            let mut tests = vec![self.is_offered(signal)];
            if let Some(pattern) = pattern.filter(can_fail) {
                tests.push(self.payload_matches(signal, &pattern.shapes));
                self.questions
                    .patterns
                    .insert(Identity::of(pattern), tests[1].clone());
            }
            Test::All(tests)
        });
        Some(Test::Any(tests.collect()))
    }

    /// A choice's result is there whenever its arms are tried.
    fn is_offered(&self, signal: Signal) -> Test {
        match self.choice {
            Some(_) => Test::Always(true),
            None => self.signal_is([signal]),
        }
    }

    fn note_guards(&mut self, case: Option<Rc<[Test; 2]>>) {
        for (atom, input) in self.unnoted.drain(..) {
            let known = self.questions.guards.entry(atom).or_default();
            if !known
                .iter()
                .any(|other| other.input == input && other.case == case)
            {
                known.push(GuardInput {
                    input,
                    case: case.clone(),
                });
            }
        }
    }

    pub(super) fn call_holds(&mut self, call: &Call) -> Test {
        self.holds(Identity::of(call), self.answer_of(call))
    }

    pub(super) fn block_holds(&mut self, block: &Block) -> Test {
        self.holds(Identity::of(block), self.rust(block))
    }

    /// Those that ask the same match one value, so one pattern can imply or exclude another.
    pub(super) fn let_holds(&mut self, binder: &Let) -> Test {
        let meaning = self.in_time(match &binder.scrutinee {
            Source::Call(call) => self.answer_of(call),
            Source::Value(value) => self.value(value),
        });
        for name in &binder.bindings {
            let local = Meaning::Local(
                Box::new(meaning.clone()),
                binder.pattern.text.clone(),
                name.text.clone(),
            );
            self.locals.insert(name.text.clone(), local);
        }
        let part = *self
            .scrutinees
            .entry(meaning)
            .or_insert_with(|| self.payloads.add_scrutinee(self.chart, binder));
        let test = self.part_matches(part, &binder.pattern.shapes[0]);
        let known = self.questions.lets.entry(Identity::of(binder)).or_default();
        known.extend(
            known
                .iter()
                .all(|(other, _)| *other != part)
                .then(|| (part, test.clone())),
        );
        test
    }

    fn in_time(&self, meaning: Meaning) -> Meaning {
        match self.choice {
            Some(choice) => Meaning::AfterCall(choice, Box::new(meaning)),
            None => meaning,
        }
    }

    fn answer_of(&self, call: &Call) -> Meaning {
        Meaning::Call(
            call.function,
            call.args
                .iter()
                .map(|arg| (arg.passing, self.value(arg)))
                .collect(),
        )
    }

    fn holds(&mut self, atom: Identity, meaning: Meaning) -> Test {
        let meaning = self.in_time(meaning);
        let input = match self.meanings.get(&meaning) {
            Some(&input) => input,
            None => self.add_input(InputKind::Guard, None),
        };
        self.meanings.insert(meaning, input);
        self.inputs[input].near = self.inputs[input].near.max(self.near);
        self.unnoted.push((atom, input));
        is_true(input)
    }

    fn value(&self, value: &Value) -> Meaning {
        match &value.kind {
            ValueKind::Variable(variable, name) => self.variable(*variable, name),
            ValueKind::Field(variable, name, members) => {
                Meaning::Field(Box::new(self.variable(*variable, name)), members.clone())
            }
            ValueKind::Rust(_) => Meaning::Rust(value.text.clone(), Vec::new()),
            ValueKind::Block(block) => self.rust(block),
        }
    }

    fn rust(&self, block: &Block) -> Meaning {
        let meaning = |(variable, name): &(Variable, Name)| {
            (name.text.clone(), self.variable(*variable, name))
        };
        let vars = match &block.form {
            Form::Comparison(formula) => formula.term.vars(),
            Form::Braces | Form::Expression(_) | Form::Child(_) => Vec::new(),
        };
        let vars = vars
            .into_iter()
            .map(|var| (String::new(), Meaning::Var(var)));
        Meaning::Rust(
            block.text.clone(),
            block.uses.iter().map(meaning).chain(vars).collect(),
        )
    }

    fn variable(&self, variable: Variable, name: &Name) -> Meaning {
        match variable {
            Variable::Datum(datum) => Meaning::Datum(datum),
            Variable::Var(var) => Meaning::Var(var),
            Variable::Binding => match self.case.as_ref().map(|case| &case.parts) {
                Some(Ok(parts)) if parts.contains_key(&name.text) => {
                    Meaning::Part(parts[&name.text].clone())
                }
                Some(Err(pattern)) => Meaning::AnyPart(*pattern, name.text.clone()),
                _ => Meaning::AnyPart(Identity::of(name), name.text.clone()),
            },
            // Any other is a closure's parameter, which the text settles.
            Variable::Local => self
                .locals
                .get(&name.text)
                .cloned()
                .unwrap_or_else(|| Meaning::Fixed(name.text.clone())),
            Variable::Context | Variable::From | Variable::To | Variable::HookParam(_) => {
                Meaning::Fixed(name.text.clone())
            }
        }
    }
}
