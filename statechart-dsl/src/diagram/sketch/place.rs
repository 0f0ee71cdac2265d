//! Takes statements, and gives each state its parent. A state may be named in many places, and
//! belongs where its language would draw it.

use super::graph::{Arrow, Node, ROOT, Sketch};
use super::texts;
use crate::diagram::label::Label;
use crate::diagram::statement::{Drawing, End, Kind, Statement, Subject, unclosed};
use crate::translation::Findings;
use statechart_source::finding::Finding;
use statechart_source::{Span, limits};
use std::collections::{HashMap, HashSet};

/// A state's body, or one of the regions that dividers part it into.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Scope {
    owner: usize,
    /// `None` for the state as a whole.
    region: Option<usize>,
}

const TOP: Scope = Scope {
    owner: ROOT,
    region: Some(0),
};

/// How surely a statement says where a state belongs.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Claim {
    None,
    MentionedAtTop,
    Mentioned,
    DeclaredAtTop,
    Initial,
    Declared,
}

#[derive(Clone, Copy)]
struct Place {
    scope: Scope,
    claim: Claim,
    /// Among its siblings.
    order: usize,
    regions: usize,
}

struct Builder<'a> {
    sketch: Sketch,
    is_mermaid: bool,
    places: Vec<Place>,
    by_id: HashMap<String, usize>,
    /// Those that a dotted path has named, by their parent and their id.
    by_path: HashMap<(usize, String), usize>,
    /// Each `[*]` and `[H]`.
    marks: HashMap<(Scope, Kind), usize>,
    open: Vec<(Scope, Span)>,
    last_declared: Option<usize>,
    last_arrow: Option<usize>,
    /// How many statements have been read, and where the last is.
    count: usize,
    span: Span,
    findings: &'a mut Findings,
}

pub fn sketch(
    drawing: &Drawing,
    statements: Vec<(Statement, Span)>,
    findings: &mut Findings,
) -> Sketch {
    let name = statements.iter().find_map(|statement| match &statement.0 {
        Statement::Setting(setting) => setting.strip_prefix("machine ").map(str::to_owned),
        _ => None,
    });
    let nodes = vec![Node::new(String::new(), Kind::Plain, drawing.span)];
    let mut builder = Builder {
        // In ours, `s0` is the machine's own box.
        by_id: name.iter().map(|_| ("s0".to_owned(), ROOT)).collect(),
        sketch: Sketch {
            is_ours: name.is_some(),
            name,
            title: None,
            settings: Vec::new(),
            nodes,
            arrows: Vec::new(),
        },
        is_mermaid: drawing.is_mermaid,
        places: vec![Place {
            scope: TOP,
            claim: Claim::Declared,
            order: 0,
            regions: 1,
        }],
        by_path: HashMap::new(),
        marks: HashMap::new(),
        open: Vec::new(),
        last_declared: None,
        last_arrow: None,
        count: 0,
        span: drawing.span,
        findings,
    };
    for (statement, span) in statements {
        (builder.count, builder.span) = (builder.count + 1, span);
        builder.add(statement);
        if builder.places.len() > limits::STATES {
            builder.findings.error(limits::too_many_states(span));
            return builder.sketch;
        }
    }
    // After a line that could not be read, this may be its doing.
    if let (Some(&(_, span)), 0) = (builder.open.last(), builder.findings.errors) {
        builder.findings.error(unclosed(span, "}"));
    }
    builder.finish()
}

impl Builder<'_> {
    fn scope(&self) -> Scope {
        let top = Scope {
            owner: ROOT,
            region: Some(self.places[ROOT].regions - 1),
        };
        self.open.last().map_or(top, |open| open.0)
    }

    fn add(&mut self, statement: Statement) {
        let span = self.span;
        match statement {
            Statement::State { path, title, kind } => {
                let node = self.state(&path, Claim::Declared, kind);
                self.last_declared = Some(node);
                if self.sketch.is_ours && texts::helper(&path[0]).is_none() {
                    // Its initial arrow may have named it out of turn.
                    self.places[node].order = self.count;
                }
                match (texts::helper(&path[0]), title) {
                    (Some((_, "lines")), Some(lines)) => {
                        self.sketch.add_text(node, &lines, span, self.findings)
                    }
                    (None, Some(title)) if node != ROOT => {
                        self.sketch.set_title(node, &title, span, self.findings)
                    }
                    _ => {}
                }
            }
            Statement::Mention(path) => _ = self.state(&path, Claim::Mentioned, None),
            Statement::Open => {
                let owner = self.last_declared.take();
                if owner.is_none() && self.findings.errors == 0 {
                    self.findings.error(
                        Finding::invalid(span, "this `{` belongs to no state")
                            .help("write `state Name {`"),
                    );
                }
                self.open.push((
                    owner.map_or(self.scope(), |owner| Scope {
                        owner,
                        region: Some(0),
                    }),
                    span,
                ));
            }
            Statement::Group => self.open.push((self.scope(), span)),
            Statement::Close if self.open.pop().is_none() && self.findings.errors == 0 => {
                self.findings
                    .error(Finding::invalid(span, "this `}` closes nothing").help("remove it"));
            }
            Statement::Close => {}
            Statement::Divider => {
                let Scope { owner, region } = self.scope();
                let next = region.unwrap_or(0) + 1;
                self.places[owner].regions = self.places[owner].regions.max(next + 1);
                self.open
                    .last_mut()
                    .into_iter()
                    .for_each(|open| open.0.region = Some(next));
            }
            Statement::Arrow { from, to, label } => {
                let claim = if matches!(from, End::Terminal) {
                    Claim::Initial
                } else {
                    Claim::Mentioned
                };
                let (from, to) = (
                    self.end(from, Kind::Start, Claim::Mentioned),
                    self.end(to, Kind::Final, claim),
                );
                let is_arm = self.sketch.nodes[from].kind == Kind::Choice && !label.contains('[');
                let label = if self.sketch.is_ours && !is_arm {
                    Label::without_handing(&label)
                } else {
                    Label::new(&label)
                };
                self.last_arrow = Some(self.sketch.arrows.len());
                self.sketch
                    .arrows
                    .push(Arrow::new(from, Some(to), label, span));
            }
            Statement::Text(path, text) => {
                let node = self.state(&path, Claim::Mentioned, None);
                self.sketch.add_text(node, &text, span, self.findings);
            }
            Statement::Note(subject, text) => match (subject, self.last_arrow) {
                (Subject::LastArrow, Some(arrow)) => self.sketch.arrows[arrow].docs.push(text),
                (Subject::State(path), _) => {
                    let node = self.state(&path, Claim::None, None);
                    self.sketch.nodes[node].docs.push(text);
                }
                _ => {
                    let owner = self.scope().owner;
                    self.sketch.nodes[owner].docs.push(text);
                }
            },
            Statement::Title(_) if self.sketch.is_ours => {}
            Statement::Title(title) => {
                self.sketch.nodes[ROOT].docs.push(title.clone());
                self.sketch.title = Some(title);
            }
            Statement::Setting(setting) => {
                let is_number = |text: &str| text.parse::<u32>().is_ok();
                let is_known = match setting.split_once(' ') {
                    Some(("clock", "wall")) => true,
                    Some(("clock", rate)) => rate
                        .trim_start_matches("wall ")
                        .strip_suffix("hz")
                        .is_some_and(is_number),
                    Some(("queue", size)) => is_number(size),
                    _ => false,
                };
                self.sketch.settings.extend(is_known.then_some(setting));
            }
        }
    }

    /// `[*]` is a `terminal` of this kind.
    fn end(&mut self, end: End, terminal: Kind, claim: Claim) -> usize {
        let (scope, kind) = match end {
            End::State(path, kind) => return self.state(&path, claim, kind),
            End::Terminal => (self.scope(), terminal),
            End::History { of: None, deep } => (self.scope(), Kind::History { deep }),
            End::History {
                of: Some(path),
                deep,
            } => (
                Scope {
                    owner: self.state(&path, Claim::None, None),
                    region: None,
                },
                Kind::History { deep },
            ),
        };
        if let Some(&mark) = self.marks.get(&(scope, kind)) {
            return mark;
        }
        let mark = self.new_node(String::new(), kind, scope, Claim::Declared);
        if kind == Kind::Final {
            self.places[mark].order = usize::MAX;
        }
        *self.marks.entry((scope, kind)).or_insert(mark)
    }

    fn new_node(&mut self, id: String, kind: Kind, scope: Scope, claim: Claim) -> usize {
        self.sketch.nodes.push(Node::new(id, kind, self.span));
        self.places.push(Place {
            scope,
            claim,
            order: self.count,
            regions: 1,
        });
        self.places.len() - 1
    }

    fn state(&mut self, path: &[String], claim: Claim, kind: Option<Kind>) -> usize {
        let (id, mut claim) =
            texts::helper(&path[0]).map_or((&*path[0], claim), |helper| (helper.0, Claim::None));
        if path.len() > 1 {
            claim = Claim::None;
        }
        let scope = self.scope();
        let own = self.by_path.get(&(scope.owner, id.to_owned()));
        let mut node = match own.or(self.by_id.get(id)) {
            Some(&node) => node,
            None => self.new_node(id.to_owned(), Kind::Plain, scope, Claim::None),
        };
        self.by_id.entry(id.to_owned()).or_insert(node);
        self.claim(node, scope, claim);
        for (at, id) in path
            .iter()
            .enumerate()
            .skip(1)
            .take(limits::STATE_DEPTH + 1)
        {
            let (owner, key) = (node, (node, id.clone()));
            let namesake = self
                .by_id
                .get(id)
                .filter(|&&namesake| self.places[namesake].scope.owner == owner);
            node = self
                .by_path
                .get(&key)
                .or(namesake)
                .copied()
                .unwrap_or_else(|| {
                    let node = self.new_node(
                        id.clone(),
                        Kind::Plain,
                        Scope {
                            owner,
                            region: Some(0),
                        },
                        Claim::Declared,
                    );
                    self.sketch.nodes[node].spelling = Some(path[..=at].join("."));
                    node
                });
            self.by_id.entry(id.clone()).or_insert(node);
            self.by_path.insert(key, node);
        }
        if let Some(kind) = kind.filter(|_| node != ROOT) {
            self.sketch.nodes[node].kind = kind;
        }
        node
    }

    /// PlantUML goes by the first declaration, or else the first mention. Mermaid goes by the last
    /// mention inside another state. Either way, a state stays in the one that it starts.
    fn claim(&mut self, node: usize, scope: Scope, claim: Claim) {
        let claim = match (claim, scope.owner == ROOT, self.is_mermaid) {
            (Claim::None, ..) => return,
            (Claim::Declared, true, false) => Claim::DeclaredAtTop,
            (_, true, true) => Claim::MentionedAtTop,
            (Claim::Initial, true, false) => Claim::Mentioned,
            (claim, ..) => claim,
        };
        let place = self.places[node];
        let wins = claim > place.claim
            || self.is_mermaid && claim == Claim::Mentioned && place.claim == claim;
        if wins && !self.owners(scope.owner).any(|outer| outer == node) {
            self.places[node] = Place {
                scope,
                claim,
                ..place
            };
        }
        if matches!(claim, Claim::Declared | Claim::DeclaredAtTop) && wins {
            self.sketch.nodes[node].span = self.span;
        }
    }

    /// From the node outward, but not for ever.
    fn owners(&self, node: usize) -> impl Iterator<Item = usize> {
        let next = |&node: &usize| (node != ROOT).then(|| self.places[node].scope.owner);
        std::iter::successors(Some(node), next).take(limits::STATE_DEPTH + 2)
    }

    /// In a state without regions, `[H]` and `State[H]` are one history.
    fn merge_histories(&mut self) {
        let twins = self.marks.iter().filter_map(|(&(scope, kind), &mark)| {
            let inner = Scope {
                region: Some(0),
                ..scope
            };
            let is_whole = scope.region.is_none() && self.places[scope.owner].regions == 1;
            Some((mark, *self.marks.get(&(inner, kind)).filter(|_| is_whole)?))
        });
        let twins: HashMap<usize, usize> = twins.collect();
        for arrow in &mut self.sketch.arrows {
            for end in arrow.to.iter_mut().chain([&mut arrow.from, &mut arrow.aim]) {
                *end = twins.get(end).copied().unwrap_or(*end);
            }
        }
        twins
            .into_keys()
            .for_each(|twin| self.sketch.nodes[twin].kind = Kind::Gone);
    }

    fn finish(mut self) -> Sketch {
        let count = self.places.len();
        if let Some(node) = (0..count).find(|&node| self.owners(node).last() != Some(ROOT)) {
            let message = format!("states are nested more than {} deep", limits::STATE_DEPTH);
            self.findings.error(
                Finding::invalid(self.sketch.nodes[node].span, message)
                    .help("split it into several machines"),
            );
            return self.sketch;
        }
        self.merge_histories();
        let mut nodes: Vec<usize> = (1..count).collect();
        nodes.sort_by_key(|&node| (self.places[node].scope.region, self.places[node].order));
        let mut members = vec![Vec::new(); count];
        for node in nodes {
            members[self.places[node].scope.owner].push(node);
        }
        let touched: HashSet<usize> = self
            .sketch
            .arrows
            .iter()
            .filter(|arrow| !arrow.to.is_empty())
            .flat_map(|arrow| [arrow.from, arrow.aim])
            .collect();
        for (mut owner, members) in members.into_iter().enumerate() {
            let regions: Vec<_> = members
                .chunk_by(|&a, &b| self.places[a].scope == self.places[b].scope)
                .collect();
            let region = |members: &[usize]| self.places[members[0]].scope.region;
            let is_parted = regions
                .iter()
                .filter(|members| region(members).is_some())
                .count()
                > 1;
            if is_parted && owner == ROOT {
                owner = self.sketch.add(
                    "Regions".to_owned(),
                    Kind::Parallel,
                    ROOT,
                    self.sketch.nodes[ROOT].span,
                );
            } else if is_parted {
                self.sketch.nodes[owner].kind = Kind::Parallel;
            }
            for members in regions {
                // A state that is alone between two dividers is the region.
                let is_whole = matches!(*members, [only] if self.sketch.nodes[only].kind.can_hold_states() && !touched.contains(&only));
                let parent = match region(members).filter(|_| is_parted && !is_whole) {
                    Some(index) => {
                        let id = self.sketch.name_in(owner, &format!("Region{}", index + 1));
                        self.sketch
                            .add(id, Kind::Plain, owner, self.sketch.nodes[members[0]].span)
                    }
                    None => owner,
                };
                self.sketch.nodes[parent].children.extend(members);
                members
                    .iter()
                    .for_each(|&member| self.sketch.nodes[member].parent = parent);
            }
        }
        self.sketch
    }
}
