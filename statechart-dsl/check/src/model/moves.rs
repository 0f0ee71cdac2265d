//! Adds the calls, and the plan's stages that run each to completion, as moves of one microstep.
//!
//! Microsteps are not counted. A call that never ends is followed for ever, or where the model has
//! [`Runs::WithLivelocks`], may be stopped at any point once it has been round a loop.

use super::handled::Origin;
use super::translate::{Raised, Translator, verdict_value};
use super::variables::{JUST_FIRED, LOOPED, LOST, SETTLED, START_FAILED, STARTING, UNSETTLED};
use super::{Cause, Code, Instr, Mark, Model, Move, Queue, Runs, Test, Timers};
use super::{branch, ranges, set_from, when};
use statechart_chart::Signal;
use statechart_plan::{Family, ProcId, SlotId, Stage, Verdict};

pub fn finish(mut translator: Translator) -> Model {
    translator.add_fullness();
    let (is_settled, stages) = translator.stages();
    let (prompts, relays) = (translator.prompts(), translator.relays());
    let vars = &translator.variables;
    let at_rest = Test::All(vec![Test::is(vars.advancing, 0), is_settled.clone()]);
    let has_ended = vars.test(&translator.plan.layout.ended(translator.chart));
    let is_ready = Test::All(vec![at_rest.clone(), vars.has_machine()]);
    let mut moves = translator.calls(&is_ready, &has_ended, &prompts, &relays);
    if translator.options.follows_time() {
        moves.extend(translator.advancing(&is_settled, &is_ready, &has_ended));
    } else {
        moves.extend(translator.lapses(&is_ready));
    }
    moves.extend(stages);
    moves.extend(translator.giving_up(&is_settled, &at_rest));
    // Otherwise each stopwatch would double a sketch's states, by being wound or not yet.
    let stopwatches = translator
        .stopwatches()
        .filter(|_| translator.sketch().is_some());
    let winding = Code::from_iter(stopwatches.filter_map(|stopwatch| translator.wind(stopwatch)));
    for by in &mut moves {
        by.code.extend(translator.end_start(&is_settled));
        by.code.extend(winding.iter().cloned());
        by.code.extend(translator.report_hidings());
        by.code.extend(translator.settle_duties());
        by.code
            .extend(translator.variables.stale.iter().map(|(is_stale, record)| {
                when(
                    is_stale.clone(),
                    record.iter().map(|&var| Instr::Set(var, 0)).collect(),
                )
            }));
    }
    let mut raised = Vec::from_iter(translator.raised.iter().map(|raised| raised.signal));
    raised.dedup();
    Model {
        symmetry: translator.symmetry(),
        runs: translator.options.runs,
        coverage: translator.options.coverage(),
        questions: translator.questions,
        variables: translator.variables,
        clocks: translator.clocks,
        inputs: translator.inputs,
        signals: translator.signals,
        raised,
        procs: translator.procs,
        moves,
        at_rest,
        has_ended,
        rivals: translator.rivals,
        hidings: translator.hidings,
        payloads: translator.payloads,
        receipts: translator.receipts,
        action_texts: translator.action_texts,
        cone: translator.options.cone,
        is_loose: translator.options.queue == Queue::Loose,
    }
}

impl Translator<'_> {
    /// For each way to raise a signal that a sketch has relayed to it, the procedure that does.
    fn relays(&mut self) -> Vec<(Signal, usize)> {
        let mut raised = self.raised.clone();
        raised.retain(|raised| {
            self.sketch()
                .is_some_and(|sketch| sketch.relayed.contains(&raised.signal))
        });
        raised
            .into_iter()
            .map(|raised| (raised.signal, self.raiser(raised)))
            .collect()
    }

    fn calls(
        &self,
        at_rest: &Test,
        has_ended: &Test,
        prompts: &[Instr],
        relays: &[(Signal, usize)],
    ) -> Vec<Move> {
        let (chart, entries, vars) = (self.chart, &self.plan.entries, &self.variables);
        let mut moves = Vec::new();
        let mut add = |cause, enabled: Test, body: Code| {
            let cleared = self
                .forget_failures()
                .filter(|_| !matches!(cause, Cause::Fire(_)));
            let code = self
                .note_break()
                .into_iter()
                .chain(self.arrive())
                .chain(cleared)
                .chain(self.microstep(body))
                .collect();
            moves.push(Move {
                cause,
                enabled,
                code,
            });
        };
        add(
            Cause::Start,
            Test::is(vars.phase, 0),
            (vars
                .start
                .map(|start| Instr::Set(start, STARTING))
                .into_iter())
            .chain(self.call(entries.start))
            .collect(),
        );
        // First, so that of two runs as short the one that sends nothing is found.
        if self.looks_again() {
            add(Cause::Poll, at_rest.clone(), Vec::new());
        }
        let external = chart.event_ids().filter(|&event| !chart[event].is_internal);
        for events in ranges(external.map(|event| event.index() as u32)) {
            let offer = self.judged(Origin::Sent, Instr::Call(entries.event.index()));
            let body = [
                &[Instr::AnySignal(events)],
                prompts,
                &offer,
                &[self.keep(false)],
            ]
            .concat();
            add(Cause::Send, at_rest.clone(), body);
        }
        for &(signal, raiser) in relays {
            add(
                Cause::Stray(signal),
                at_rest.clone(),
                vec![Instr::Call(raiser)],
            );
        }
        let is_running = Test::All(vec![at_rest.clone(), has_ended.clone().negated()]);
        let slots = self.plan.layout.slot_ids().take(entries.fire.len());
        for slot in slots.filter(|_| !self.options.follows_time()) {
            let running = vars.of_plan[self.plan.layout[slot].running.index()];
            let enabled = [is_running.clone(), self.waits_for_twin(slot).negated()]
                .into_iter()
                .chain(running.map(|var| Test::is(var, 1)));
            let enabled = enabled.chain(
                (self.options.timers == Timers::Unrivalled)
                    .then(|| self.has_rival(Cause::Fire(slot)).negated()),
            );
            add(
                Cause::Fire(slot),
                Test::All(enabled.collect()),
                self.firing(slot),
            );
        }
        for hook in chart.hook_ids().filter(|&hook| !chart[hook].is_view) {
            if let Some(call) = self.call(entries.hooks[hook.index()]) {
                add(Cause::Hook(hook), is_running.clone(), vec![call]);
            }
        }
        moves
    }

    /// For an error that no state takes.
    pub(super) fn fail_start(&self) -> Option<Instr> {
        let start = self.variables.start?;
        Some(when(
            Test::is(start, STARTING),
            vec![Instr::Set(start, START_FAILED)],
        ))
    }

    fn end_start(&self, is_settled: &Test) -> Option<Instr> {
        let start = self.variables.start?;
        let returns = Test::All(vec![Test::is(start, STARTING), is_settled.clone()]);
        Some(when(returns, vec![Instr::Set(start, 0)]))
    }

    /// For the beginning of a call.
    pub(super) fn forget_failures(&self) -> impl Iterator<Item = Instr> {
        self.variables
            .of_call
            .iter()
            .map(|&flag| Instr::Set(flag, 0))
    }

    pub(super) fn firing(&self, slot: SlotId) -> Code {
        let timers = &self.plan.layout.timers;
        let is_own = |repeater| {
            timers
                .get(&repeater)
                .is_some_and(|timer| timer.live == slot)
        };
        let mut code = Code::from_iter(self.note_loop(is_own));
        code.push(Instr::Call(self.plan.entries.fire[slot.index()].index()));
        code.extend(self.change_loop(LOOPED, JUST_FIRED));
        code
    }

    /// For a stage that has taken a transition, after which the call may be given up.
    fn count(&self) -> Code {
        let mut code = vec![Instr::Mark(Mark::Counts)];
        code.extend(self.change_loop(JUST_FIRED, LOOPED));
        code
    }

    pub(super) fn change_loop(&self, from: u32, to: u32) -> Option<Instr> {
        let looping = self.variables.looping?;
        Some(when(Test::is(looping, from), vec![Instr::Set(looping, to)]))
    }

    /// Ends the call, and drops what it has raised.
    pub(super) fn stop(&self) -> Code {
        let vars = &self.variables;
        [
            self.note_stop(),
            self.empty_queue(),
            vars.deferred.stop_releasing(),
            vec![Instr::Set(vars.advancing, 0)],
        ]
        .concat()
    }

    fn giving_up(&self, is_settled: &Test, at_rest: &Test) -> Option<Move> {
        let (vars, looping) = (&self.variables, self.variables.looping?);
        let mut enabled = vec![
            Test::Any(vec![
                Test::is(looping, LOOPED),
                Test::All(vec![Test::is(looping, JUST_FIRED), is_settled.clone()]),
            ]),
            at_rest.clone().negated(),
            vars.is_lost().negated(),
        ];
        if self.options.runs == (Runs::WithLivelocks { in_choices: false }) {
            enabled.push(vars.test(&self.plan.layout.in_choice(self.chart).negated()));
        }
        Some(Move {
            cause: Cause::GiveUp,
            enabled: Test::All(enabled),
            code: [
                self.stop(),
                vec![Instr::Set(looping, 0), Instr::Set(vars.phase, SETTLED)],
            ]
            .concat(),
        })
    }

    /// Each stage has its turn when those before it are idle. Also gives when all are.
    fn stages(&mut self) -> (Test, Vec<Move>) {
        let mut idle = vec![Test::Var(
            self.variables.phase,
            ranges([SETTLED, UNSETTLED]),
        )];
        let mut moves = Vec::new();
        let is_loose = self.options.queue == Queue::Loose;
        let offers = self.offers();
        for stage in &self.plan.settling.stages {
            let vars = &self.variables;
            let has_overflowed = Test::is(vars.has_overflowed, 0).negated();
            let mut add = |cause, is_busy: &Test, code| {
                let enabled = Test::All(idle.iter().chain([is_busy]).cloned().collect());
                moves.push(Move {
                    cause,
                    enabled,
                    code,
                });
            };
            let is_busy = match stage {
                Stage::Error(_) if vars.sizes[vars.errors] == 1 => continue,
                Stage::Error(proc) => {
                    let is_busy = Test::is(vars.errors, 0).negated();
                    add(Cause::Error, &is_busy, self.offer_error(*proc));
                    is_busy
                }
                Stage::Eventless(proc) => {
                    let is_busy = Test::is(vars.phase, UNSETTLED);
                    add(Cause::Eventless, &is_busy, self.eventless(*proc));
                    is_busy
                }
                Stage::Overflow => {
                    let mut stop = self.stop();
                    stop.push(Instr::Mark(Mark::Overflow));
                    add(Cause::Overflow, &has_overflowed, stop.clone());
                    if self.options.follows_time()
                        && self
                            .options
                            .cone
                            .as_ref()
                            .is_some_and(|cone| cone.can_be_cut_short)
                    {
                        let is_calm = Test::All(vec![
                            Test::is(vars.queue_length, 0),
                            Test::is(vars.advancing, 0),
                        ]);
                        stop.push(Instr::Mark(Mark::Doubtful));
                        add(Cause::Overflow, &is_calm.negated(), stop);
                    }
                    if is_loose { continue } else { has_overflowed }
                }
                Stage::Raised(handlers) if is_loose => {
                    // A deferred event may have been raised too, and a proof that all steps end asks about it.
                    for (&Raised { signal, .. }, &flag) in self.raised.iter().zip(&vars.queue) {
                        let may_come =
                            Test::Any(vec![Test::is(flag, 1), vars.deferred.any_is_due()]);
                        let code = [self.choose(signal), self.offer_raised(handlers)].concat();
                        add(Cause::Guess(signal), &may_come, code);
                    }
                    add(Cause::Overflow, &has_overflowed, self.empty_queue());
                    has_overflowed
                }
                Stage::Raised(handlers) => {
                    let is_busy = Test::Var(vars.queue_length, ranges(1..=vars.queue.len() as u32));
                    let sketch = self.sketch().into_iter();
                    for &signal in
                        sketch.flat_map(|sketch| sketch.strays.difference(&sketch.relayed))
                    {
                        let code = [self.choose(signal), self.offer_raised(handlers)].concat();
                        add(Cause::Stray(signal), &Test::Always(true), code);
                    }
                    if !self.raised.is_empty() {
                        add(
                            Cause::Raised,
                            &is_busy,
                            [self.dequeue(&is_busy, &offers), self.offer_raised(handlers)].concat(),
                        );
                    }
                    is_busy
                }
                Stage::Deferred(proc) => {
                    moves.extend(self.releases(*proc, &Test::All(idle.clone())));
                    self.variables.deferred.any_is_due()
                }
            };
            idle.push(is_busy.negated());
        }
        if !self.looks_again() {
            idle[0] = Test::is(self.variables.phase, SETTLED);
        }
        (Test::All(idle), moves)
    }

    fn eventless(&self, proc: ProcId) -> Code {
        let go_on = self.go_on().into_iter().chain(self.count());
        vec![
            Instr::Set(self.variables.phase, SETTLED),
            Instr::Call(proc.index()),
            when(self.verdict_is(Verdict::Handled), go_on.collect()),
        ]
    }

    fn offer_error(&self, proc: ProcId) -> Code {
        let (errors, sizes) = (self.variables.errors, &self.variables.sizes);
        let mut code = self.choose(Signal::Error);
        code.extend([
            set_from(errors, errors, sizes[errors], &|count| {
                count.saturating_sub(1)
            }),
            Instr::Set(self.variables.phase, SETTLED),
            Instr::Call(proc.index()),
            when(self.verdict_is(Verdict::Handled), self.count()),
        ]);
        code.extend(self.go_on());
        code
    }

    /// For each thing that the queue can hold, the code that makes it the one that is offered.
    fn offers(&mut self) -> Vec<Code> {
        self.near = None;
        let raised = self.raised.clone();
        let offer = |Raised { signal, payload }| {
            let known = (!Vec::is_empty(&payload))
                .then(|| Instr::Assume(self.payload_matches(signal, &payload)));
            self.choose(signal).into_iter().chain(known).collect()
        };
        raised.into_iter().map(offer).collect()
    }

    /// Makes the oldest raised signal the one that is offered.
    fn dequeue(&self, waits: &Test, offers: &[Code]) -> Code {
        let (vars, length) = (&self.variables, self.variables.queue_length);
        let offers = (0..)
            .zip(offers)
            .map(|(at, offer)| branch(Test::is(vars.queue[0], at), offer.clone()));
        let mut code = vec![
            when(waits.clone().negated(), vec![Instr::Return]),
            Instr::First(
                offers
                    .chain([branch(Test::Always(true), vec![Instr::Return])])
                    .collect(),
            ),
            set_from(length, length, vars.queue.len() as u32 + 1, &|value| {
                value.saturating_sub(1)
            }),
        ];
        code.extend(vars.queue.windows(2).map(|pair| Instr::Copy {
            to: pair[0],
            from: pair[1],
        }));
        code.extend(vars.queue.last().map(|&last| Instr::Set(last, 0)));
        let flags = Vec::from_iter(
            vars.owed_raised
                .first()
                .map(|_| vars.was_owed)
                .into_iter()
                .chain(vars.owed_raised.iter().copied()),
        );
        code.extend(flags.windows(2).map(|pair| Instr::Copy {
            to: pair[0],
            from: pair[1],
        }));
        code.extend(flags.last().map(|&last| Instr::Set(last, 0)));
        code
    }

    fn offer_raised(&self, handlers: &[(Family, ProcId)]) -> Code {
        let handlers = handlers.iter().map(|&(family, proc)| {
            let own = self
                .raised
                .iter()
                .map(|raised| raised.signal)
                .filter(|&signal| Family::of(signal) == family);
            branch(
                self.signal_is(own),
                self.judged(Origin::Raised, Instr::Call(proc.index())),
            )
        });
        let mut code = vec![
            Instr::Set(self.variables.phase, SETTLED),
            Instr::First(handlers.collect()),
            when(self.verdict_is(Verdict::Handled), self.count()),
            self.keep(true),
        ];
        code.extend(self.go_on());
        code
    }

    /// Makes the signal the one that is offered.
    pub(super) fn choose(&self, signal: Signal) -> Code {
        Vec::from_iter(
            self.number(signal)
                .map(|number| Instr::AnySignal(number..number + 1)),
        )
    }

    /// A microstep that begins with nothing raised.
    pub(super) fn microstep(&self, body: Code) -> Code {
        // The queue is empty already; saying so spares a symbolic run the other cases.
        let mut code = if self.options.follows_time() {
            Vec::new()
        } else {
            self.empty_queue()
        };
        code.push(Instr::Set(self.variables.phase, SETTLED));
        code.extend(body);
        code.extend(self.go_on());
        code
    }

    pub(super) fn verdict_is(&self, verdict: Verdict) -> Test {
        Test::is(self.variables.verdict, verdict_value(verdict))
    }

    fn empty_queue(&self) -> Code {
        let vars = &self.variables;
        let all = vars.queue.iter().chain(&vars.owed_raised).chain([
            &vars.queue_length,
            &vars.errors,
            &vars.has_overflowed,
        ]);
        all.map(|&var| Instr::Set(var, 0)).collect()
    }

    /// Whether some stage has to be asked after every microstep to know if it is idle.
    fn looks_again(&self) -> bool {
        self.plan.settling.stages.iter().any(|stage| match stage {
            Stage::Eventless(_) => true,
            Stage::Error(_) | Stage::Overflow | Stage::Raised(_) | Stage::Deferred(_) => false,
        })
    }

    fn go_on(&self) -> Option<Instr> {
        let phase = self.variables.phase;
        let unsettle = || {
            when(
                Test::is(phase, LOST).negated(),
                vec![Instr::Set(phase, UNSETTLED)],
            )
        };
        self.looks_again().then(unsettle)
    }
}
