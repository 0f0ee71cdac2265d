//! Takes a script, and gives what each step did and where the machine then stands.

use super::controls;
use super::why::{self, Standing};
use serde::Serialize;
use serde_json::{Value, json};
use statechart_dsl::__private::chart::{Chart, Signal, StateId, TransitionId};
use statechart_dsl::__private::interpret::{
    Command, Message, Notice, Outcome, Report, ScriptError, Session, Setting, format_time,
};
use statechart_dsl::__private::passes::Machine;
use statechart_dsl::__private::plan::{self, Plan};
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

/// An answer tells of this many steps, the latest.
const MOST_STEPS: usize = 200;
/// A step lists this many actions, and as many transitions.
const MOST_IN_A_STEP: usize = 50;

/// A run so far. It is kept between questions, since most scripts only add to the one before.
pub struct Replay {
    session: Session,
    /// In place of the machine's own, once the script has said `start in`.
    other_plan: Option<Rc<Plan>>,
    elapsed: u128,
    /// The start, then one for each line.
    steps: Vec<Step>,
    /// The session and the time before the last line, which a running clock rewrites.
    before_last: Option<(Session, u128)>,
}

#[derive(Default, Serialize)]
struct Step {
    line: String,
    /// `set` and comments have none.
    outcome: Option<&'static str>,
    culprit: Option<String>,
    moves: Vec<String>,
    actions: Vec<String>,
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
            other_plan: None,
            elapsed: 0,
            steps: vec![Step::new(chart, "start", Some(report))],
            before_last: None,
        }
    }

    /// Stops at a line that cannot be run.
    pub fn run(&mut self, machine: &Machine, script: &[String]) -> Value {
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
        json!({
            "first": first,
            "steps": self.steps[first..],
            "fault": fault.map(|it| format!("{}; {}", it.message, it.help)),
            "taken": taken.map(|it| it.index()).collect::<Vec<_>>(),
            "now": self.now(&machine.chart, self.other_plan.as_deref().unwrap_or(&machine.plan)),
            "carried": self.carried(&machine.chart),
        })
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
        let command = self.session.vocabulary.read(chart, line)?;
        let starts_elsewhere = matches!(command, Some(Command::StartIn(_)));
        let other_plan = match starts_elsewhere {
            true => Some(Rc::new(plan::build_for_anywhere(chart))),
            false => self.other_plan.clone(),
        };
        let plan = other_plan.as_deref().unwrap_or(plan);
        let report = match &command {
            Some(command) => self.session.run(chart, plan, command)?,
            None => None,
        };
        let is_ignored = report
            .as_ref()
            .is_some_and(|it| it.reply == Ok(Outcome::Ignored));
        let mut step = Step::new(chart, line, report);
        match command {
            Some(Command::Advance(time)) => self.elapsed += time,
            Some(Command::StartOver) => self.elapsed = 0,
            Some(Command::Send(message)) if is_ignored => {
                step.why = shortened(why_ignored(chart, plan, &before.0, &message).into_iter());
            }
            Some(Command::Discard) => step.why = vec!["the chart has no such event".to_owned()],
            _ => {}
        }
        self.steps.push(step);
        self.before_last = (!starts_elsewhere).then_some(before);
        self.other_plan = other_plan;
        Ok(())
    }

    /// The lines that give a new run the settings of this one.
    fn carried(&self, chart: &Chart) -> Vec<String> {
        let vocabulary = &self.session.vocabulary;
        let is_as_at_first = |it| {
            matches!(
                it,
                Setting::Guard(false) | Setting::Fails(false) | Setting::Time(None)
            )
        };
        let settings = vocabulary
            .settings
            .iter()
            .filter(|(_, it)| !is_as_at_first(**it));
        let settings = settings.map(|(name, &it)| (name, spelt(chart, it)));
        let values = vocabulary
            .values
            .iter()
            .filter_map(|(name, it)| Some((name, it.1.clone()?)));
        let patterns = vocabulary
            .patterns
            .iter()
            .filter_map(|(name, it)| Some((name, it.as_ref()?.to_string())));
        let lines = settings
            .chain(values)
            .chain(patterns)
            .map(|(name, value)| format!("set {name} {value}"));
        vocabulary.by_text(chart, &lines.collect::<Vec<_>>())
    }

    fn now(&self, chart: &Chart, plan: &Plan) -> Value {
        let Session {
            machine,
            vocabulary,
            ..
        } = &self.session;
        let time = |time| format_time(chart, time);
        let states = |test: &dyn Fn(StateId) -> bool| -> Vec<usize> {
            let states = chart.named_states().filter(|&state| test(state));
            states.map(StateId::index).collect()
        };
        let timers = machine.timers.iter().filter_map(|countdown| {
            let timer = &chart[countdown.timer?];
            Some(json!({
                "state": chart[timer.source].label,
                "trigger": format!("{} {}", timer.written.prefix, timer.written.trigger).trim(),
                "left": countdown.left.map(time),
                "isFrozen": machine.is_suspended(chart, plan, timer.source),
            }))
        });
        let can = chart.event_ids().zip(controls::patterns(chart));
        let can = can
            .filter(|&(event, _)| !chart[event].is_internal)
            .map(|(event, patterns)| {
                [""].into_iter().chain(patterns).any(|payload| {
                    let (signal, payload) = (Signal::Event(event), payload.to_owned());
                    self.session.can(chart, plan, &Message { signal, payload })
                })
            });
        let settings = vocabulary
            .settings
            .iter()
            .map(|(name, &it)| (name, spelt(chart, it)));
        let texts = controls::texts(vocabulary);
        let given = vocabulary
            .values
            .iter()
            .map(|(name, (_, value))| (texts.get(&**name).copied().unwrap_or(name), value));
        let vars = self.session.vars(chart, plan).into_iter();
        let kept = machine.kept.iter().filter_map(|it| match it.signal {
            Signal::Event(event) => Some(format!("{}{}", chart[event].label, it.payload)),
            _ => None,
        });
        let leaves = machine.active(chart, plan).into_iter();
        json!({
            "active": states(&|state| machine.is_in(chart, plan, state)),
            "suspended": states(&|state| machine.is_suspended(chart, plan, state)),
            "leaves": leaves.map(|state| &chart[state].label).collect::<Vec<_>>(),
            "hasEnded": machine.has_ended(chart, plan),
            "elapsed": time(self.elapsed),
            "timers": timers.collect::<Vec<_>>(),
            "nextTimer": machine.next_timer(plan).map(|(left, _)| time(left)),
            "can": can.collect::<Vec<_>>(),
            "settings": settings.collect::<BTreeMap<_, _>>(),
            "vars": vars.map(|(var, value)| (&var.label, value)).collect::<Vec<_>>(),
            "given": given.collect::<BTreeMap<_, _>>(),
            "deferred": kept.collect::<Vec<_>>(),
        })
    }
}

impl Step {
    fn new(chart: &Chart, line: &str, report: Option<Report>) -> Self {
        let line = line.to_owned();
        let Some(report) = report else {
            return Self {
                line,
                ..Self::default()
            };
        };
        let taken = report.notices.iter().filter_map(|notice| match *notice {
            Notice::Step(plan::Step::Take(transition, target), _) => Some((transition, target)),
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
            warnings: shortened(report.warnings.into_iter()),
            why: shortened(report.lost.iter().map(|&it| why::lost(chart, it))),
            taken: taken.iter().map(|&(transition, _)| transition).collect(),
        }
    }
}

fn spelt(chart: &Chart, setting: Setting) -> String {
    match setting {
        Setting::Guard(value) => value.to_string(),
        Setting::Fails(fails) => if fails { "fail" } else { "ok" }.to_owned(),
        Setting::Time(time) => time.map_or("never".to_owned(), |it| format_time(chart, it)),
    }
}

fn why_ignored(chart: &Chart, plan: &Plan, before: &Session, message: &Message) -> Vec<String> {
    let Signal::Event(event) = message.signal else {
        return Vec::new();
    };
    let leaves = before.machine.active(chart, plan).into_iter();
    let is_suspended = |&state: &StateId| before.machine.is_suspended(chart, plan, state);
    let standing = Standing {
        chart,
        active: leaves
            .chain([StateId::ROOT])
            .flat_map(|it| chart.lineage(it))
            .collect(),
        suspended: chart.named_states().filter(is_suspended).collect(),
    };
    standing.ignored(event, &|_, pattern| before.matches(chart, pattern, message))
}

fn shortened(mut items: impl Iterator<Item = String>) -> Vec<String> {
    let mut shown: Vec<String> = items.by_ref().take(MOST_IN_A_STEP).collect();
    let more = items.count();
    shown.extend((more > 0).then(|| format!("and {more} more")));
    shown
}
