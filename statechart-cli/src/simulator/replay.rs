//! Takes a script, and gives what each step did and where the machine then stands.

use super::controls;
use super::why::{self, Standing};
use serde::Serialize;
use statechart_dsl::__private::chart::{Chart, StateId, TransitionId};
use statechart_dsl::__private::interpret::{
    Command, Message, Notice, Outcome, Payload, Report, ScriptError, Session, Topic, Vocabulary,
    format_time,
};
use statechart_dsl::__private::passes::Machine;
use statechart_dsl::__private::plan::{self, Plan};
use std::collections::{BTreeMap, BTreeSet};

/// An answer tells of this many steps, the latest.
const MOST_STEPS: usize = 200;
/// A step lists this many actions, and as many transitions.
const MOST_IN_A_STEP: usize = 50;

/// A run so far. It is kept between questions, since most scripts only add to the one before.
pub struct Replay {
    session: Session,
    elapsed: u128,
    /// The start, then one for each line.
    steps: Vec<Step>,
    /// The session and the time before the last line, which a running clock rewrites.
    before_last: Option<(Session, u128)>,
}

/// A script for the page to run, or why there is none.
#[derive(Serialize)]
pub struct Offer {
    pub script: Option<Vec<String>>,
    pub caveat: Option<String>,
}

impl Offer {
    pub fn refused(why: impl Into<String>) -> Self {
        Self {
            script: None,
            caveat: Some(why.into()),
        }
    }
}

#[derive(Serialize)]
pub struct Run<'a> {
    /// How many steps come before `steps`.
    first: usize,
    steps: &'a [Step],
    /// Why the next line could not be run.
    fault: Option<String>,
    /// By the latest step that took any.
    taken: Vec<usize>,
    now: Now<'a>,
    /// The lines that give a new run the settings of this one.
    carried: Vec<String>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Now<'a> {
    active: Vec<usize>,
    suspended: Vec<usize>,
    leaves: Vec<&'a str>,
    has_ended: bool,
    elapsed: String,
    timers: Vec<Timer<'a>>,
    next_timer: Option<String>,
    /// For each event that can be sent, whether anything would take it.
    can: Vec<bool>,
    settings: BTreeMap<&'a str, String>,
    vars: Vec<(&'a str, String)>,
    given: BTreeMap<&'a str, String>,
    deferred: Vec<String>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Timer<'a> {
    state: &'a str,
    trigger: String,
    left: Option<String>,
    is_frozen: bool,
}

#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
struct Step {
    line: String,
    /// `set` and comments have none.
    outcome: Option<&'static str>,
    culprit: Option<String>,
    moves: Vec<String>,
    actions: Vec<String>,
    /// It sets something that the chart does not have, as its warning says.
    is_skipped: bool,
    warnings: Vec<String>,
    /// Why nothing took the event, and which timers fired in vain.
    why: Vec<String>,
    #[serde(skip)]
    taken: BTreeSet<TransitionId>,
}

impl Replay {
    pub fn new(Machine { chart, plan, .. }: &Machine) -> Self {
        let (session, report) = Session::start(chart, plan);
        Self {
            session,
            elapsed: 0,
            steps: vec![Step::new(chart, "start", Some(report))],
            before_last: None,
        }
    }

    /// Stops at a line that cannot be run.
    pub fn run<'a>(&'a mut self, machine: &'a Machine, script: &[String]) -> Run<'a> {
        let shared = self.steps[1..].iter().zip(script);
        let shared = shared.take_while(|(step, line)| step.line == **line);
        let shared = shared.count();
        match self.steps.len() - 1 - shared {
            0 => {}
            1 if self.undo() => {}
            _ => *self = Self::new(machine),
        }
        let mut rest = script[self.steps.len() - 1..].iter();
        let fault = rest.find_map(|line| self.step(machine, line).err());
        let first = self.steps.len().saturating_sub(MOST_STEPS);
        let mut latest = self.steps.iter().rev();
        let latest = latest.find(|step| !step.taken.is_empty());
        let taken = latest.into_iter().flat_map(|step| &step.taken);
        Run {
            first,
            steps: &self.steps[first..],
            fault: fault.map(|fault| format!("{}; {}", fault.message, fault.help)),
            taken: taken.map(|transition| transition.index()).collect(),
            now: self.now(&machine.chart, &machine.plan),
            carried: self
                .session
                .vocabulary
                .print(&machine.chart, &self.session.settings()),
        }
    }

    /// Gives whether it could.
    fn undo(&mut self) -> bool {
        let Some(before) = self.before_last.take() else {
            return false;
        };
        (self.session, self.elapsed) = before;
        self.steps.pop();
        true
    }

    fn step(
        &mut self,
        Machine { chart, plan, .. }: &Machine,
        line: &str,
    ) -> Result<(), ScriptError> {
        let before = (self.session.clone(), self.elapsed);
        let command = match self.session.vocabulary.read(chart, line) {
            Err(fault) if self.session.vocabulary.sets_nothing(chart, line) => {
                self.steps.push(Step::skipped(line, &fault));
                self.before_last = Some(before);
                return Ok(());
            }
            command => command?,
        };
        let report = match &command {
            Some(command) => self.session.run(chart, plan, command)?,
            None => None,
        };
        let is_ignored = report
            .as_ref()
            .is_some_and(|report| report.reply == Ok(Outcome::Ignored));
        let mut step = Step::new(chart, line, report);
        match command {
            Some(Command::Advance(time)) => self.elapsed += time,
            Some(Command::StartOver) => self.elapsed = 0,
            Some(Command::Send(message)) if is_ignored => {
                step.why = shortened(
                    why_ignored(chart, before.0.plan(plan), &before.0, &message).into_iter(),
                );
            }
            Some(Command::Discard(_)) => step.why = vec!["the chart has no such event".to_owned()],
            _ => {}
        }
        self.steps.push(step);
        self.before_last = Some(before);
        Ok(())
    }

    fn now<'a>(&'a self, chart: &'a Chart, plan: &Plan) -> Now<'a> {
        let session @ Session {
            machine,
            vocabulary,
            ..
        } = &self.session;
        let plan = session.plan(plan);
        let time = |time| format_time(chart, time);
        let states = |test: &dyn Fn(StateId) -> bool| -> Vec<usize> {
            let states = chart.named_states().filter(|&state| test(state));
            states.map(StateId::index).collect()
        };
        let timers = machine.timers().map(|running| {
            let timer = &chart[running.timer];
            Timer {
                state: &chart[timer.source].label,
                trigger: format!("{} {}", timer.written.prefix, timer.written.trigger)
                    .trim()
                    .to_owned(),
                left: running.left.map(time),
                is_frozen: machine.is_suspended(chart, plan, timer.source),
            }
        });
        let events = chart.event_ids().zip(controls::patterns(chart));
        let can =
            events
                .filter(|&(event, _)| !chart[event].is_internal)
                .map(|(event, patterns)| {
                    let payloads = patterns
                        .values()
                        .map(|pattern| Payload::Fields(pattern.shapes.clone()));
                    let mut payloads = [Payload::LeftOut].into_iter().chain(payloads);
                    payloads
                        .any(|payload| session.can(chart, plan, &Message::event(event, payload)))
                });
        let switches = vocabulary
            .setting_ids()
            .filter(|&id| controls::switch_kind(vocabulary[id].topic).is_some());
        let settings = switches.filter_map(|id| {
            let answer = session
                .answer(id)
                .cloned()
                .or(vocabulary[id].topic.initial())?;
            Some((vocabulary.short_name(id), answer.spell(chart)))
        });
        let is_value = |&id: &_| {
            matches!(
                vocabulary[id].topic,
                Topic::Flag | Topic::Number | Topic::Result
            )
        };
        let given = vocabulary.setting_ids().filter(is_value);
        let given =
            given.filter_map(|id| Some((&*vocabulary[id].text, session.answer(id)?.spell(chart))));
        let deferred = machine.deferred().iter().filter_map(|message| {
            Some(format!(
                "{}{}",
                chart[message.signal.event()?].label,
                message.spell_payload(chart)
            ))
        });
        let (leaves, vars) = (machine.active(chart, plan), session.vars(chart, plan));
        Now {
            active: states(&|state| machine.is_in(chart, plan, state)),
            suspended: states(&|state| machine.is_suspended(chart, plan, state)),
            leaves: leaves
                .into_iter()
                .map(|state| &*chart[state].label)
                .collect(),
            has_ended: machine.has_ended(chart, plan),
            elapsed: time(self.elapsed),
            timers: timers.collect(),
            next_timer: machine.next_timer(plan).map(|(left, _)| time(left)),
            can: can.collect(),
            settings: settings.collect(),
            vars: vars
                .into_iter()
                .map(|(var, value)| (&*var.label, value))
                .collect(),
            given: given.collect(),
            deferred: deferred.collect(),
        }
    }
}

/// The lines that the page skips become comments, since `statechart run` would stop at them.
pub fn for_saving(chart: &Chart, mut script: Vec<String>) -> Offer {
    let vocabulary = Vocabulary::new(chart);
    for line in script
        .iter_mut()
        .filter(|line| vocabulary.sets_nothing(chart, line))
    {
        line.insert_str(0, "# ");
    }
    Offer {
        script: Some(script),
        caveat: None,
    }
}

impl Step {
    fn skipped(line: &str, ScriptError { message, help }: &ScriptError) -> Self {
        Self {
            line: line.to_owned(),
            outcome: Some("skipped"),
            is_skipped: true,
            warnings: vec![format!("{message}; {help}")],
            ..Self::default()
        }
    }

    fn new(chart: &Chart, line: &str, report: Option<Report>) -> Self {
        let line = line.to_owned();
        let Some(report) = report else {
            return Self {
                line,
                ..Self::default()
            };
        };
        let taken = report.notices.iter().filter_map(|notice| match *notice {
            Notice::Step(plan::Observation::Take(transition, target), _) => {
                Some((transition, target))
            }
            _ => None,
        });
        let taken: Vec<_> = taken.collect();
        let moves = taken.iter().filter_map(|&(transition, target)| {
            let source = &chart[chart[transition].source].label;
            Some(format!("{source} → {}", chart[target?].label))
        });
        Self {
            line,
            outcome: Some(report.outcome()),
            culprit: report.culprit(chart).map(str::to_owned),
            moves: shortened(moves),
            actions: shortened(report.actions.into_iter()),
            is_skipped: false,
            warnings: shortened(report.warnings.into_iter()),
            why: shortened(report.lost.iter().map(|&loss| why::lost(chart, loss))),
            taken: taken.iter().map(|&(transition, _)| transition).collect(),
        }
    }
}

fn why_ignored(chart: &Chart, plan: &Plan, before: &Session, message: &Message) -> Vec<String> {
    let Some(event) = message.signal.event() else {
        return Vec::new();
    };
    let leaves = before.machine.active(chart, plan).into_iter();
    let is_suspended = |&state: &StateId| before.machine.is_suspended(chart, plan, state);
    let standing = Standing {
        chart,
        active: leaves
            .chain([StateId::ROOT])
            .flat_map(|leaf| chart.lineage(leaf))
            .collect(),
        suspended: chart.named_states().filter(is_suspended).collect(),
    };
    standing.ignored(event, &|of, pattern| {
        before.matches(chart, of, pattern, message)
    })
}

fn shortened(mut items: impl Iterator<Item = String>) -> Vec<String> {
    let mut shown: Vec<String> = items.by_ref().take(MOST_IN_A_STEP).collect();
    let more = items.count();
    shown.extend((more > 0).then(|| format!("and {more} more")));
    shown
}
