//! Takes tokens, runs the grammar over them, and gives the syntax tree.

use super::grammar::{self, Rule};
use super::print::{Printed, print};
use super::tree::*;
use super::{Run, TokenKind, Tokens, mistakes};
use crate::finding::Finding;
use crate::limits;
use pest::iterators::Pairs;

pub fn parse(tokens: &Tokens, run: Run) -> (Vec<Item>, Vec<Finding>) {
    for at in tokens.trees(run) {
        if let Some(name) = state_past_limit(tokens, tokens.tree(at)) {
            let junk = Item {
                attributes: Vec::new(),
                kind: ItemKind::Junk,
                run,
            };
            return (vec![junk], vec![limits::too_many_states(tokens[name].span)]);
        }
    }
    let printed = print(tokens, run);
    let pairs = grammar::parse(Rule::file, &printed.text).expect("`junk` matches any token");
    let mut builder = Builder {
        tokens,
        whole: run,
        findings: Vec::new(),
    };
    let nodes = builder.nodes(pairs, &printed);
    (builder.items(&nodes), builder.findings)
}

/// The name of the first state too many in a body. Counting spares parsing what will be refused.
fn state_past_limit(tokens: &Tokens, body: Run) -> Option<usize> {
    if body.len() <= limits::STATES {
        return None;
    }
    let mut states = 0;
    for name in body.skip(1).indices() {
        let is_state = tokens[name].kind == TokenKind::Word
            && matches!(
                tokens.text(name - 1),
                "state" | "parallel" | "stack" | "final" | "choice" | "history"
            );
        states += usize::from(is_state);
        if states > limits::STATES {
            return Some(name);
        }
    }
    None
}

/// A match of one rule.
struct Node {
    rule: Rule,
    run: Run,
    children: Vec<Node>,
}

impl Node {
    /// What `build` makes of each child that matched `rule`.
    fn each<T>(&self, rule: Rule, build: fn(&Node) -> T) -> Vec<T> {
        let mut built = Vec::new();
        for child in &self.children {
            if child.rule == rule {
                built.push(build(child));
            }
        }
        built
    }

    fn get(&self, rule: Rule) -> Option<&Node> {
        self.children.iter().find(|child| child.rule == rule)
    }

    fn has(&self, rule: Rule) -> bool {
        self.get(rule).is_some()
    }

    fn run_of(&self, rule: Rule) -> Option<Run> {
        Some(self.get(rule)?.run)
    }

    fn the(&self, rule: Rule) -> &Node {
        self.get(rule).expect("the grammar requires this part")
    }

    fn name(&self) -> usize {
        self.the(Rule::name).run.start
    }

    fn brackets(&self) -> Option<Run> {
        self.run_of(Rule::parens).or(self.run_of(Rule::braces))
    }
}

struct Builder<'a> {
    tokens: &'a Tokens,
    whole: Run,
    findings: Vec<Finding>,
}

impl Builder<'_> {
    /// Turns offsets into tokens, and reports the mistakes that the grammar let through.
    fn nodes(&mut self, pairs: Pairs<'_, Rule>, printed: &Printed) -> Vec<Node> {
        let mut nodes = Vec::with_capacity(pairs.len());
        for pair in pairs {
            let (rule, span) = (pair.as_rule(), pair.as_span());
            let run = Run::new(printed.token_at(span.start()), printed.token_at(span.end()));
            if self.findings.len() < limits::ERRORS
                && let Some(mistake) = mistakes::explain(self.tokens, rule, run, self.whole)
            {
                self.findings.push(mistake);
            }
            let children = match rule {
                // The commonest rules have no parts to look for.
                Rule::name | Rule::semicolon | Rule::arrow => Vec::new(),
                _ => self.nodes(pair.into_inner(), printed),
            };
            nodes.push(Node {
                rule,
                run,
                children,
            });
        }
        nodes
    }

    fn items(&self, nodes: &[Node]) -> Vec<Item> {
        let mut items = Vec::new();
        for node in nodes {
            let (kind, run) = match (node.rule, node.children.last()) {
                (Rule::junk, _) => (ItemKind::Junk, node.run),
                (_, Some(part)) => (self.item_kind(part), part.run),
                (_, None) => continue,
            };
            let attributes = node.each(Rule::attribute, |node| node.run);
            items.push(Item {
                attributes,
                kind,
                run,
            });
        }
        items
    }

    fn body(&self, node: &Node) -> Body {
        Body {
            items: self.items(&node.children),
            run: node.run,
        }
    }

    fn item_kind(&self, node: &Node) -> ItemKind {
        match node.rule {
            Rule::transition => ItemKind::Transition(transition(node)),
            Rule::state => ItemKind::State(State {
                is_overlay: node.has(Rule::overlay),
                keyword: node.the(Rule::state_kind).run.start,
                name: node.name(),
                params: node.run_of(Rule::parens),
                body: node.get(Rule::body).map(|body| self.body(body)),
            }),
            Rule::history => ItemKind::History {
                is_deep: node.has(Rule::deep),
                name: node.name(),
                default: node.get(Rule::targets).map(targets),
                actions: actions(node),
            },
            Rule::initial => ItemKind::Initial {
                targets: targets(node.the(Rule::targets)),
                actions: actions(node),
            },
            Rule::lifecycle => ItemKind::Lifecycle {
                moment: moment(self.tokens.text(node.run.start)),
                actions: actions(node),
            },
            Rule::during => ItemKind::During {
                hook: node.name(),
                actions: actions(node),
            },
            Rule::data => {
                let rust = node.the(Rule::rust).run;
                let equals = self.tokens.find(rust, "=", false);
                ItemKind::Data {
                    name: node.name(),
                    ty: Run::new(rust.start, equals.unwrap_or(rust.end)),
                    init: equals.map(|at| Run::new(at + 1, rust.end)),
                }
            }
            Rule::defer => ItemKind::Defer {
                events: node.each(Rule::name, |name| name.run.start),
            },
            Rule::include => ItemKind::Include { name: node.name() },
            _ => self.declaration(node),
        }
    }

    fn declaration(&self, node: &Node) -> ItemKind {
        match node.rule {
            Rule::import => ItemKind::Import {
                path: node.the(Rule::string).run.start,
            },
            Rule::fragment => ItemKind::Fragment {
                name: node.name(),
                body: self.body(node.the(Rule::body)),
            },
            Rule::machine => ItemKind::Machine(Machine {
                visibility: node.run_of(Rule::visibility),
                is_async: node.has(Rule::is_async),
                name: node.name(),
                head: node.the(Rule::head).run,
                body: self.body(node.the(Rule::body)),
            }),
            Rule::events => ItemKind::Events {
                lifetimes: node.run_of(Rule::lifetimes),
                variants: node.the(Rule::braces).run,
            },
            Rule::signature => ItemKind::Signature {
                name: node.name(),
                params: node.run_of(Rule::parens),
                returns: node.run_of(Rule::rust),
            },
            Rule::setting => ItemKind::Setting {
                value: node.the(Rule::rust).run,
            },
            Rule::context => ItemKind::Context {
                name: node.name(),
                ty: node.the(Rule::rust).run,
            },
            Rule::assertion => ItemKind::Assertion {
                claim: node.the(Rule::claim).run.start,
                condition: guard(node.the(Rule::guard)),
                text: node.the(Rule::guard).run,
            },
            rule => unreachable!("{rule:?} is not an item"),
        }
    }
}

/// Also knows the spellings of `slip_moment`.
pub(super) fn moment(word: &str) -> Moment {
    match word {
        "exit" | "onexit" | "on_exit" | "leave" => Moment::Exit,
        "suspend" => Moment::Suspend,
        "resume" => Moment::Resume,
        _ => Moment::Enter,
    }
}

fn transition(node: &Node) -> Transition {
    let first = &node.children[0];
    let trigger = match first.rule {
        Rule::on if first.has(Rule::any) => Some(Trigger::Any),
        Rule::on => Some(Trigger::On(alternatives(first))),
        Rule::after => Some(Trigger::After(first.the(Rule::time).run)),
        Rule::every => Some(Trigger::Every(first.the(Rule::time).run)),
        Rule::always => Some(Trigger::Always),
        Rule::otherwise => Some(Trigger::Else),
        _ => None,
    };
    let condition = node
        .get(Rule::slip_brackets)
        .unwrap_or(node)
        .get(Rule::guard);
    Transition {
        trigger: trigger.map(|trigger| (trigger, first.run)),
        guard: condition.map(|node| (guard(node), node.run)),
        effect: node.get(Rule::effect).map(|node| (effect(node), node.run)),
        actions: actions(node),
    }
}

fn alternatives(on: &Node) -> Vec<Alternative> {
    let mut alternatives = Vec::new();
    for node in &on.children {
        match node.rule {
            Rule::signal => alternatives.push(Alternative::Signal {
                name: node.name(),
                pattern: node.brackets(),
            }),
            Rule::done => alternatives.push(Alternative::Done {
                keyword: node.run.start,
                state: node.get(Rule::path).map(path),
            }),
            _ => {}
        }
    }
    alternatives
}

fn guard(node: &Node) -> Guard {
    let joined = |rule, join: fn(Vec<Guard>) -> Guard| match &node.children[..] {
        [only] => guard(only),
        _ => join(node.each(rule, guard)),
    };
    match node.rule {
        Rule::guard => joined(Rule::all, Guard::Any),
        Rule::all => joined(Rule::term, Guard::All),
        Rule::term => {
            let negations = node.each(Rule::not, |not| not.run).len();
            let term = guard(&node.children[negations]);
            if negations % 2 == 1 {
                Guard::Not(Box::new(term))
            } else {
                term
            }
        }
        Rule::in_state => Guard::In(path(node.the(Rule::path))),
        _ => Guard::Work(work(node)),
    }
}

fn effect(node: &Node) -> Effect {
    let make = match node.children[0].rule {
        Rule::pop => return Effect::Pop,
        Rule::reenter => Effect::Reenter,
        Rule::push => Effect::Push,
        Rule::reset => Effect::Reset,
        _ => Effect::Go,
    };
    make(targets(node.the(Rule::targets)))
}

fn targets(node: &Node) -> Targets {
    Targets {
        paths: node.each(Rule::path, path),
        run: node.run,
    }
}

fn path(node: &Node) -> Path {
    let mut segments = Vec::new();
    for part in &node.children {
        match (part.rule, segments.last_mut()) {
            (Rule::name, _) => segments.push((part.run.start, None)),
            (Rule::parens, Some((_, args))) => *args = Some(part.run),
            _ => {}
        }
    }
    Path {
        segments,
        run: node.run,
    }
}

fn actions(item: &Node) -> Vec<Work> {
    match item.get(Rule::doing).or(item.get(Rule::actions)) {
        Some(list) => list.each(Rule::work, work),
        None => Vec::new(),
    }
}

fn work(node: &Node) -> Work {
    let first = &node.children[0];
    let args = node.run_of(Rule::parens);
    let kind = match first.rule {
        Rule::name => WorkKind::Call {
            name: first.run.start,
            args,
        },
        Rule::raise => WorkKind::Raise {
            event: first.name(),
            args: first.brackets(),
        },
        _ => WorkKind::Block(first.run),
    };
    Work {
        kind,
        suffixes: Run::new(args.unwrap_or(first.run).end, node.run.end),
        run: node.run,
    }
}
