//! Takes tokens, runs the grammar over them, and gives the syntax tree.

use crate::expr::{Call, Expr};
use crate::generated::{Grammar, Rule};
use crate::printed::{Printed, print};
use crate::token::{Run, TokenKind, Tokens};
use crate::tree::*;
use crate::{mistakes, parse_expr};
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

    fn names(&self) -> impl Iterator<Item = usize> {
        self.all(Rule::name).map(|name| name.run.start)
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
                    let (start, first_child) = begun.pop().expect("a rule begins before it ends");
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
        let tokens = self.tokens;
        let (keyword, rust) = (tokens.text(node.run.start), || node.the(Rule::rust).run);
        match node.rule {
            Rule::import => ItemKind::Import {
                path: node.the(Rule::string).run.start,
            },
            Rule::fragment => ItemKind::Fragment(Fragment {
                name: node.name(),
                params: node
                    .run_of(Rule::parens)
                    .map_or(Vec::new(), |list| tokens.split(list.inside(), false)),
                body: self.body(node.the(Rule::body)),
            }),
            Rule::machine => ItemKind::Machine(self.machine(node)),
            Rule::events => ItemKind::Events(self.events(node)),
            Rule::signature => ItemKind::Signature(Signature {
                kind: match keyword {
                    "action" => SignatureKind::Action,
                    "guard" => SignatureKind::Guard,
                    "hook" => SignatureKind::Hook,
                    _ => SignatureKind::View,
                },
                name: node.name(),
                params: self.params(node.run_of(Rule::parens)),
                returns: node.run_of(Rule::rust),
            }),
            Rule::setting => ItemKind::Setting(match keyword {
                "clock" => {
                    let is_wall = tokens.nth(rust(), 0) == "wall";
                    let rate = Some(rust().skip(is_wall.into())).filter(|rate| !rate.is_empty());
                    Setting::Clock {
                        is_wall,
                        rate: rate.map(|rate| self.expr(rate)),
                    }
                }
                "queue" => Setting::Queue(self.expr(rust())),
                _ => Setting::Error(rust()),
            }),
            Rule::context => ItemKind::Setting(Setting::Context {
                name: node.name(),
                ty: rust(),
            }),
            Rule::const_item => {
                let (ty, value) = self.initialised(rust(), tokens.find(rust(), "=", false));
                ItemKind::Constant(Constant {
                    name: node.name(),
                    ty: Some(ty).filter(|ty| !ty.is_empty()),
                    value,
                })
            }
            Rule::assertion => ItemKind::Assertion(self.assertion(node)),
            Rule::state => ItemKind::State(self.state(node)),
            Rule::history => ItemKind::History {
                is_deep: node.has(Rule::deep),
                name: node.name(),
                default: node.get(Rule::targets).map(|node| self.targets(node)),
                actions: self.actions(node),
            },
            Rule::initial => ItemKind::Initial {
                targets: self.targets(node.the(Rule::targets)),
                actions: self.actions(node),
            },
            Rule::lifecycle => ItemKind::Lifecycle {
                moment: Moment::from_word(keyword),
                actions: self.actions(node),
            },
            Rule::during => ItemKind::During {
                hook: node.name(),
                actions: self.actions(node),
            },
            Rule::data | Rule::child => self.data(node),
            Rule::var => ItemKind::Var(self.var(node.name(), rust())),
            Rule::stopwatch => ItemKind::Stopwatch { name: node.name() },
            Rule::defer => ItemKind::Defer {
                events: node.names().collect(),
            },
            Rule::task => ItemKind::Task {
                call: self.call(node),
                event: node.names().last().unwrap_or(node.name()),
            },
            Rule::include => ItemKind::Include {
                name: node.name(),
                args: self.call(node).args,
            },
            Rule::transition | Rule::arm => ItemKind::Transition(Box::new(Transition {
                first: node.run_of(Rule::first).map(|run| run.start),
                timer: node.get(Rule::timer).map(Node::name),
                trigger: self.trigger(node),
                guard: self.condition(node),
                effect: node.get(Rule::effect).map(|node| self.effect(node)),
                actions: self.actions(node),
            })),
            rule => unreachable!("{rule:?} is not an item"),
        }
    }

    fn data(&self, node: &Node) -> ItemKind {
        let (tokens, rust) = (self.tokens, node.the(Rule::rust).run);
        let (mut ty, init) = self.initialised(rust, tokens.find(rust, "=", false));
        let kind = match tokens.text(node.run.start) {
            "child" => {
                let parens = tokens
                    .trees(ty)
                    .skip(1)
                    .last()
                    .filter(|&at| tokens.text(at) == "(");
                let call = parens.map(|at| parse_expr::call(tokens, Run::new(at - 1, ty.end)));
                ty.end = parens.unwrap_or(ty.end);
                DataKind::Child(
                    call.and_then(|call| call.args)
                        .map_or(Vec::new(), |args| args.list),
                )
            }
            "children" => DataKind::Children,
            _ => DataKind::Let,
        };
        ItemKind::Data {
            name: node.name(),
            ty,
            init,
            kind,
        }
    }

    fn expr(&self, run: Run) -> Expr {
        parse_expr::expression(self.tokens, run)
    }

    /// The node's first name, and the arguments after it.
    fn call(&self, node: &Node) -> Call {
        parse_expr::call(self.tokens, Run::new(node.name(), node.run.end))
    }

    fn machine(&self, node: &Node) -> Machine {
        let (tokens, mut head) = (self.tokens, node.the(Rule::head).run);
        let generics = (tokens.nth(head, 0) == "<").then(|| {
            let end = tokens.find(head, ">", false).map_or(head.end, |at| at + 1);
            Run::new(head.start, end)
        });
        head = head.skip(generics.map_or(0, Run::len));
        let params = (tokens.nth(head, 0) == "(").then(|| tokens.tree(head.start));
        Machine {
            visibility: node.run_of(Rule::visibility),
            is_async: node.has(Rule::is_async),
            name: node.name(),
            generics,
            params: self.params(params),
            where_clause: head.skip(params.map_or(0, Run::len)),
            body: self.body(node.the(Rule::body)),
        }
    }

    fn params(&self, parens: Option<Run>) -> Vec<Param> {
        let tokens = self.tokens;
        let param = |part| {
            let (attributes, run) = tokens.split_attributes(part);
            let has_type = tokens.nth(run, 1) == ":" && !tokens.is_pair(run.start + 1, "::");
            let name = self.leading_name(run).filter(|_| has_type);
            Param {
                attributes,
                typed_name: name.map(|name| (name, run.skip(2))),
                run,
            }
        };
        let parts = parens.map_or(Vec::new(), |list| tokens.split(list.inside(), false));
        parts.into_iter().map(param).collect()
    }

    fn leading_name(&self, run: Run) -> Option<usize> {
        let is_name = !matches!(self.tokens.nth(run, 0), "" | "_")
            && self.tokens[run.start].kind == TokenKind::Word;
        is_name.then_some(run.start)
    }

    fn events(&self, node: &Node) -> Events {
        let (tokens, braces) = (self.tokens, node.the(Rule::braces).run);
        let head = node.run_of(Rule::events_head).unwrap_or_default();
        let colon = tokens.find(head, ":", false);
        let variant = |part| {
            let (attributes, run) = tokens.split_attributes(part);
            let fields =
                matches!(tokens.nth(run, 1), "(" | "{").then(|| tokens.tree(run.start + 1));
            let tail = run.skip(1 + fields.map_or(0, Run::len));
            Variant {
                attributes,
                name: self.leading_name(run),
                fields,
                tail,
                run,
            }
        };
        Events {
            is_internal: node.has(Rule::internal),
            lifetimes: Some(Run::new(head.start, colon.unwrap_or(head.end)))
                .filter(|run| !run.is_empty()),
            existing: colon.map(|at| Run::new(at, head.end)),
            variants: tokens
                .split(braces.inside(), true)
                .into_iter()
                .map(variant)
                .collect(),
            braces,
        }
    }

    fn assertion(&self, node: &Node) -> Assertion {
        let stimulus = node
            .get(Rule::stimulus)
            .or(node.get(Rule::handled))
            .map(|node| {
                Box::new(Stimulus {
                    trigger: self.trigger(node).expect("the grammar requires this part"),
                    guard: self.condition(node),
                })
            });
        let claim = match (stimulus, self.tokens.nth(node.run, 1)) {
            (Some(stimulus), "handled") => Claim::Handled(stimulus),
            (Some(stimulus), _) => Claim::On(stimulus),
            (None, "never") => Claim::Never,
            (None, "reachable") => Claim::Reachable,
            (None, _) => Claim::Recoverable,
        };
        Assertion {
            claim,
            condition: node.run_of(Rule::guard).map(|run| self.expr(run)),
            longest: node
                .get(Rule::too_long)
                .map(|node| self.expr(node.the(Rule::time).run)),
        }
    }

    fn state(&self, node: &Node) -> State {
        let (keyword, matching) = (
            node.the(Rule::state_kind).run.start,
            node.get(Rule::matching),
        );
        let body = matching.map_or(node.get(Rule::body), |node| node.get(Rule::arms));
        State {
            is_overlay: node.has(Rule::overlay),
            kind: match self.tokens.text(keyword) {
                "parallel" => StateKind::Parallel,
                "stack" => StateKind::Stack,
                "final" => StateKind::Final,
                "choice" => StateKind::Choice,
                _ => StateKind::Plain,
            },
            keyword,
            name: node.name(),
            params: self.params(node.run_of(Rule::parens)),
            subject: matching.map(|node| parse_expr::action(self.tokens, node.the(Rule::work).run)),
            body: body.map(|body| self.body(body)),
        }
    }

    /// Splits `Type = value` at `equals`.
    fn initialised(&self, run: Run, equals: Option<usize>) -> (Run, Option<Expr>) {
        let value = equals.map(|at| self.expr(Run::new(at + 1, run.end)));
        (Run::new(run.start, equals.unwrap_or(run.end)), value)
    }

    fn var(&self, name: usize, run: Run) -> Var {
        let tokens = self.tokens;
        let equals = tokens
            .trees(run)
            .find(|&at| tokens.text(at) == "=" && tokens.text(at - 1) != ".");
        let (ty_run, initial) = self.initialised(run, equals);
        let ty = match self.range(ty_run) {
            Some(range) => VarType::Range(Box::new(range)),
            None if tokens.spell(ty_run) == "bool" => VarType::Bool,
            None => VarType::Other,
        };
        Var {
            name,
            ty,
            ty_run,
            initial,
        }
    }

    fn range(&self, run: Run) -> Option<Range> {
        let dots = self
            .tokens
            .trees(run)
            .find(|&at| self.tokens.is_pair(at, ".."))?;
        let is_inclusive = self.tokens.text(dots + 2) == "=";
        let start = Run::new(run.start, dots);
        let end = Run::new(dots, run.end).skip(2 + usize::from(is_inclusive));
        (!start.is_empty() && !end.is_empty()).then(|| Range {
            start: self.expr(start),
            end: self.expr(end),
            is_inclusive,
        })
    }

    fn trigger(&self, owner: &Node) -> Option<Trigger> {
        owner.children.iter().find_map(|node| {
            let time = || self.expr(node.the(Rule::time).run);
            let kind = match node.rule {
                Rule::on | Rule::events_named if node.has(Rule::any) => TriggerKind::Any,
                Rule::on | Rule::events_named => TriggerKind::On(
                    node.children
                        .iter()
                        .filter_map(|node| self.alternative(node))
                        .collect(),
                ),
                Rule::after => TriggerKind::After(time()),
                Rule::every => TriggerKind::Every(time()),
                Rule::always => TriggerKind::Always,
                Rule::otherwise => TriggerKind::Else,
                Rule::pattern => TriggerKind::Arm,
                _ => return None,
            };
            Some(Trigger {
                kind,
                run: node.run,
            })
        })
    }

    fn alternative(&self, node: &Node) -> Option<Alternative> {
        let (first, pattern) = (
            node.run.start,
            node.run_of(Rule::parens).or(node.run_of(Rule::braces)),
        );
        Some(match node.rule {
            Rule::signal if self.tokens.text(first) == "error" => Alternative::Error {
                keyword: first,
                pattern,
            },
            Rule::signal => Alternative::Event {
                name: first,
                pattern,
            },
            Rule::done => Alternative::Done {
                keyword: first,
                state: node
                    .run_of(Rule::path)
                    .map(|run| parse_expr::path(self.tokens, run)),
            },
            _ => return None,
        })
    }

    fn condition(&self, owner: &Node) -> Option<Expr> {
        let owner = owner.get(Rule::slip_brackets).unwrap_or(owner);
        owner.run_of(Rule::guard).map(|run| self.expr(run))
    }

    fn effect(&self, node: &Node) -> Effect {
        let targets = || self.targets(node.the(Rule::targets));
        let kind = match node.children[0].rule {
            Rule::pop => EffectKind::Pop,
            Rule::reenter => EffectKind::Reenter(targets()),
            Rule::push => EffectKind::Push(targets()),
            Rule::reset => EffectKind::Reset(targets()),
            _ => EffectKind::Go(targets()),
        };
        Effect {
            kind,
            run: node.run,
        }
    }

    fn targets(&self, node: &Node) -> Targets {
        let paths = node
            .all(Rule::path)
            .map(|path| parse_expr::path(self.tokens, path.run));
        Targets {
            paths: paths.collect(),
            run: node.run,
        }
    }

    fn actions(&self, item: &Node) -> Vec<Action> {
        let list = item.get(Rule::doing).or(item.get(Rule::actions));
        let parts = list.iter().flat_map(|list| &list.children);
        parts.filter_map(|node| self.action(node)).collect()
    }

    fn action(&self, node: &Node) -> Option<Action> {
        let kind = match node.rule {
            Rule::work => ActionKind::Expr(parse_expr::action(self.tokens, node.run)),
            Rule::assignment => ActionKind::Assign(Assignment {
                var: node.name(),
                op: match self.tokens.nth(node.run, 1) {
                    "+" => AssignOp::Add,
                    "-" => AssignOp::Subtract,
                    _ => AssignOp::Set,
                },
                value: self.expr(node.the(Rule::assigned).run),
            }),
            Rule::restart => ActionKind::Restart { timer: node.name() },
            Rule::send => {
                let mut parts = node.all(Rule::sent).map(|part| self.expr(part.run));
                ActionKind::Send {
                    event: parts.next()?,
                    recipient: parts.next()?,
                }
            }
            Rule::stop => ActionKind::Stop { timer: node.name() },
            _ => return None,
        };
        Some(Action {
            kind,
            run: node.run,
        })
    }
}
