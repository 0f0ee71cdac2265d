//! Takes tokens, runs the grammar over them, and gives the syntax tree.

use super::generated::{Grammar, Rule};
use super::tree::*;
use super::{Run, TokenKind, Tokens, mistakes};
use pest::iterators::Pairs;
use pest::{Parser, Token};
use statechart_source::finding::Finding;
use statechart_source::limits;

pub fn parse(tokens: &Tokens, run: Run) -> (Vec<Item>, Vec<Finding>) {
    if let Some(at) = tokens
        .trees(run)
        .find_map(|at| state_past_limit(tokens, tokens.tree(at)))
    {
        return (
            vec![Item {
                attributes: Vec::new(),
                kind: ItemKind::Junk,
                run,
            }],
            vec![limits::too_many_states(tokens[at].span)],
        );
    }
    let printed = print(tokens, run);
    let pairs = Grammar::parse(Rule::file, &printed.text).expect("`junk` matches any text");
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
    let is_state = |&name: &usize| {
        tokens[name].kind == TokenKind::Word
            && matches!(
                tokens.text(name - 1),
                "state" | "parallel" | "stack" | "final" | "choice" | "history"
            )
    };
    (body.len() > limits::STATES)
        .then(|| body.skip(1).indices().filter(is_state).nth(limits::STATES))?
}

/// Tokens in the form that the grammar reads.
pub(super) struct Printed {
    pub text: String,
    /// The token at each offset, and one past the last at the end.
    token_at: Vec<u32>,
}

impl Printed {
    pub fn token_at(&self, offset: usize) -> usize {
        self.token_at[offset] as usize
    }
}

pub(super) fn print(tokens: &Tokens, run: Run) -> Printed {
    let (mut text, mut token_at) = (String::new(), Vec::new());
    let mut is_second_half = false;
    for at in run.indices() {
        text.push_str(match tokens[at].kind {
            TokenKind::Number => "0",
            TokenKind::Quoted => "\"",
            TokenKind::Doc => "///",
            _ => &tokens[at].text,
        });
        is_second_half = !is_second_half && at + 1 < run.end && is_operator(tokens, at);
        if !is_second_half {
            text.push(' ');
        }
        token_at.resize(text.len(), at as u32);
    }
    token_at.push(run.end as u32);
    Printed { text, token_at }
}

/// Whether one of the grammar's two-character operators begins at `at`.
pub(super) fn is_operator(tokens: &Tokens, at: usize) -> bool {
    tokens[at].is_joint
        && matches!(
            (tokens.text(at), tokens.text(at + 1)),
            ("=" | "-", ">") | (":", ":") | ("&", "&") | ("|", "|")
        )
}

/// A match of one rule.
struct Node {
    rule: Rule,
    run: Run,
    children: Vec<Node>,
}

impl Node {
    fn all(&self, rule: Rule) -> impl Iterator<Item = &Node> {
        self.children.iter().filter(move |child| child.rule == rule)
    }

    fn get(&self, rule: Rule) -> Option<&Node> {
        self.children.iter().find(|child| child.rule == rule)
    }

    fn has(&self, rule: Rule) -> bool {
        self.get(rule).is_some()
    }

    fn run_of(&self, rule: Rule) -> Option<Run> {
        self.get(rule).map(|child| child.run)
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
        // For each rule that has begun: its first token, and where its children begin in `nodes`.
        let (mut begun, mut nodes) = (Vec::new(), Vec::new());
        for token in pairs.tokens() {
            match token {
                Token::Start { pos, .. } => begun.push((printed.token_at(pos.pos()), nodes.len())),
                Token::End { rule, pos } => {
                    let (start, first_child) = begun.pop().expect("it has begun");
                    let run = Run::new(start, printed.token_at(pos.pos()));
                    if self.findings.len() < limits::ERRORS
                        && let Some(mistake) = mistakes::explain(self.tokens, rule, run, self.whole)
                    {
                        self.findings.push(mistake);
                    }
                    let children = nodes.split_off(first_child);
                    nodes.push(Node {
                        rule,
                        run,
                        children,
                    });
                }
            }
        }
        nodes
    }

    fn items(&self, nodes: &[Node]) -> Vec<Item> {
        let item = |node: &Node| {
            let (kind, run) = match node.rule {
                Rule::junk | Rule::junk_arm => (ItemKind::Junk, node.run),
                _ => node
                    .children
                    .last()
                    .map(|part| (self.item_kind(part), part.run))?,
            };
            let attributes = node.all(Rule::attribute).map(|node| node.run).collect();
            Some(Item {
                attributes,
                kind,
                run,
            })
        };
        nodes.iter().filter_map(item).collect()
    }

    fn body(&self, node: &Node) -> Body {
        Body {
            items: self.items(&node.children).into(),
            run: node.run,
        }
    }

    fn item_kind(&self, node: &Node) -> ItemKind {
        match node.rule {
            Rule::transition | Rule::arm => ItemKind::Transition(transition(node)),
            Rule::state => ItemKind::State(State {
                is_overlay: node.has(Rule::overlay),
                keyword: node.the(Rule::state_kind).run.start,
                name: node.name(),
                params: node.run_of(Rule::parens),
                subject: node
                    .get(Rule::matching)
                    .map(|node| work(node.the(Rule::work))),
                body: node
                    .get(Rule::matching)
                    .map_or(node.get(Rule::body), |node| node.get(Rule::arms))
                    .map(|body| self.body(body)),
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
            Rule::var => ItemKind::Var {
                name: node.name(),
                rest: node.the(Rule::rust).run,
            },
            Rule::stopwatch => ItemKind::Stopwatch { name: node.name() },
            Rule::defer => ItemKind::Defer {
                events: node.all(Rule::name).map(|name| name.run.start).collect(),
            },
            Rule::task => ItemKind::Task {
                name: node.name(),
                args: node.run_of(Rule::parens),
                event: node
                    .all(Rule::name)
                    .last()
                    .map_or(node.name(), |name| name.run.start),
            },
            Rule::include => ItemKind::Include {
                name: node.name(),
                args: node.run_of(Rule::parens),
            },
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
                params: node.run_of(Rule::parens),
                body: self.body(node.the(Rule::body)),
            },
            Rule::machine => ItemKind::Machine(Machine {
                visibility: node.run_of(Rule::visibility),
                is_async: node.has(Rule::is_async),
                name: node.name(),
                head: node.the(Rule::head).run,
                body: self.body(node.the(Rule::body)),
            }),
            Rule::events => {
                let variants = node.the(Rule::braces).run;
                let head = node
                    .run_of(Rule::events_head)
                    .unwrap_or(Run::new(variants.start, variants.start));
                let colon = self.tokens.find(head, ":", false);
                ItemKind::Events {
                    is_internal: node.has(Rule::internal),
                    lifetimes: Some(Run::new(head.start, colon.unwrap_or(head.end)))
                        .filter(|run| !run.is_empty()),
                    existing: colon.map(|at| Run::new(at, head.end)),
                    variants,
                }
            }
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
                claim: node.run.start + 1,
                stimulus: node.get(Rule::stimulus).map(|node| Stimulus {
                    trigger: trigger(node).expect("the grammar requires this part"),
                    guard: condition(node),
                }),
                condition: guard(node.the(Rule::guard)),
                text: node.the(Rule::guard).run,
                longest: node.get(Rule::too_long).map(|it| it.the(Rule::time).run),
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
    Transition {
        first: node.run_of(Rule::first).map(|run| run.start),
        timer: node.get(Rule::timer).map(Node::name),
        trigger: trigger(node),
        guard: condition(node),
        effect: node.get(Rule::effect).map(|node| (effect(node), node.run)),
        actions: actions(node),
    }
}

fn trigger(owner: &Node) -> Option<(Trigger, Run)> {
    owner.children.iter().find_map(|node| {
        let trigger = match node.rule {
            Rule::on if node.has(Rule::any) => Trigger::Any,
            Rule::on => Trigger::On(node.children.iter().filter_map(alternative).collect()),
            Rule::after => Trigger::After(node.the(Rule::time).run),
            Rule::every => Trigger::Every(node.the(Rule::time).run),
            Rule::always => Trigger::Always,
            Rule::otherwise => Trigger::Else,
            Rule::pattern => Trigger::Arm(node.run),
            _ => return None,
        };
        Some((trigger, node.run))
    })
}

fn condition(owner: &Node) -> Option<(Guard, Run)> {
    let node = owner
        .get(Rule::slip_brackets)
        .unwrap_or(owner)
        .get(Rule::guard)?;
    Some((guard(node), node.run))
}

fn alternative(node: &Node) -> Option<Alternative> {
    match node.rule {
        Rule::signal => Some(Alternative::Signal {
            name: node.name(),
            pattern: node.brackets(),
        }),
        Rule::done => Some(Alternative::Done {
            keyword: node.run.start,
            state: node.get(Rule::path).map(path),
        }),
        _ => None,
    }
}

fn guard(node: &Node) -> Guard {
    let joined = |rule, join: fn(Vec<Guard>) -> Guard| match &node.children[..] {
        [only] => guard(only),
        _ => join(node.all(rule).map(guard).collect()),
    };
    match node.rule {
        Rule::guard => joined(Rule::all, Guard::Any),
        Rule::all => joined(Rule::term, Guard::All),
        Rule::term => {
            let negations = node.all(Rule::not).count();
            let term = guard(&node.children[negations]);
            if negations % 2 == 1 {
                Guard::Not(Box::new(term))
            } else {
                term
            }
        }
        Rule::in_state => Guard::In(path(node.the(Rule::path))),
        Rule::comparison => Guard::Compare {
            left: node.children[0].run,
            relation: node.children[1].run,
            right: node.children[2].run,
        },
        Rule::field => Guard::Field(node.run),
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
        paths: node.all(Rule::path).map(path).collect(),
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
        segments: segments.into(),
        run: node.run,
    }
}

fn actions(item: &Node) -> Box<[Work]> {
    let list = item.get(Rule::doing).or(item.get(Rule::actions));
    let parts = list.iter().flat_map(|list| &list.children);
    parts.filter_map(action).collect()
}

fn action(node: &Node) -> Option<Work> {
    let kind = match node.rule {
        Rule::work => return Some(work(node)),
        Rule::assignment => WorkKind::Assign {
            name: node.name(),
            operator: node.the(Rule::assigner).run,
            value: node.the(Rule::assigned).run,
        },
        Rule::restart => WorkKind::Restart { timer: node.name() },
        Rule::stop => WorkKind::Stop { timer: node.name() },
        _ => return None,
    };
    Some(Work {
        kind,
        suffixes: Run::new(node.run.end, node.run.end),
        run: node.run,
    })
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
