// Holds the script and the place in it, and asks the server what running it gives.

import { askChart, askRevision, askRun, explain } from "./api.js";
import { Runs } from "./runs.js";

/** @import { Chart, Run } from "./api.js" */

/**
 * @typedef {object} Listener
 * @property {(isLoading: boolean) => void} onLoading
 * @property {(chart: Chart) => void} onChart
 * @property {(run: Run, isByHand: boolean) => void} onRun The clock and an edit are not by hand.
 * @property {(message: string) => void} onFault Also told, with "", that all is well.
 */

export class Simulation {
  /** @type {string[]} */
  script = [];
  /** How many lines have been run. The rest were stepped back over, or follow one at fault. */
  position = 0;
  /** @type {Chart | null} */
  chart = null;
  /** @type {Run | null} */
  run = null;
  /** @type {Runs | null} */
  runs = null;
  #revision = "";
  /** The time in the last line, if the running clock wrote it and nothing happened in it. */
  #idle = 0;
  #queue = Promise.resolve();
  #listener;

  /** @param {Listener} listener */
  constructor(listener) {
    this.#listener = listener;
  }

  /** Loads the chart, if it has changed, and runs the script on it. */
  refresh() {
    return this.#inTurn(async () => {
      const revision = await askRevision();
      if (revision !== this.#revision) await this.#reload();
      this.#revision = revision;
    });
  }

  /** @param {string} name */
  choose(name) {
    return this.#inTurn(async () => {
      await this.#turnTo(await this.#load(name));
      this.runs?.share();
    });
  }

  /**
   * Adds a step in place of any ahead, and gives why it could not be run, or else "".
   * @param {string | (() => string | null)} line A function is asked once earlier steps have run.
   */
  async add(line) {
    let fault = "the step was not run";
    await this.#inTurn(async () => {
      const text = typeof line === "string" ? line : line();
      fault = text ? await this.#put(this.position, text, true) : "";
      if (text && !fault) this.#listener.onFault("");
    });
    return fault;
  }

  /**
   * Moves time on, and gives whether it could. Stretches in which nothing happens become one line.
   * @param {number} amount
   * @param {string} unit
   * @param {() => boolean} isWanted Asked once earlier steps have run, since one may have stopped the clock.
   */
  async tick(amount, unit, isWanted) {
    let isAdded = false;
    await this.#inTurn(async () => {
      if (!isWanted()) return;
      const total = this.#idle + amount;
      const fault = await this.#put(this.position - (this.#idle ? 1 : 0), `advance ${total}${unit}`, false);
      if (fault) return this.#listener.onFault(fault);
      const step = this.run?.steps.at(-1);
      if (step?.outcome === "ignored" && step.why.length === 0) this.#idle = total;
      isAdded = true;
    });
    return isAdded;
  }

  /** @param {(position: number) => number} move */
  seek(move) {
    return this.#inTurn(async () => {
      const position = Math.max(0, Math.min(move(this.position), this.script.length));
      await this.#show(this.script, position, true);
      this.runs?.share();
    });
  }

  /** @param {string[] | (() => string[])} script A function is asked once earlier steps have run. */
  replace(script) {
    return this.#inTurn(async () => {
      const lines = Array.isArray(script) ? script : script();
      this.runs?.makeWayFor(lines);
      await this.#show(lines, lines.length, true);
      this.runs?.share();
    });
  }

  /** The line that could not be run, if there is one. */
  get faultyLine() {
    return this.run?.fault ? this.script[this.position] : undefined;
  }

  /**
   * Replaces the line at fault and every later one like it, and runs on to the end.
   * @param {string[]} lines None drops it.
   */
  correct(lines) {
    return this.replace(() => {
      const faulty = this.faultyLine;
      return this.script.flatMap((line, index) => (index >= this.position && line === faulty ? lines : [line]));
    });
  }

  /** Begins a new run, with the settings of this one. */
  restart() {
    return this.replace(() => {
      const settings = this.run?.carried ?? [];
      return settings.length ? [...settings, "start over"] : [];
    });
  }

  async #reload() {
    const [before, position] = [this.run, this.position];
    let chart = await this.#load(this.runs?.name ?? null);
    if (chart.path !== this.chart?.path) this.runs = new Runs(chart.path);
    const [name, names] = [chart.machine?.name, chart.machine?.names ?? []];
    const kept = this.chart || !chart.isMachineGiven ? this.runs?.name : null;
    const wanted = kept && (names.includes(kept) ? kept : this.runs?.renamedTo(names));
    if (wanted && wanted !== name) chart = await this.#load(wanted);
    await this.#turnTo(chart);

    const [was, is] = [before, this.run].map((run) => run?.now.leaves.join(", "));
    if (before && wanted && was !== is && position === this.position && !this.run?.fault) {
      this.#listener.onFault(`Since the edit, the run ends in \`${is}\`, not \`${was}\`.`);
    }
  }

  /** @param {string | null} name */
  #load(name) {
    this.#listener.onLoading(true);
    return askChart(name).finally(() => this.#listener.onLoading(false));
  }

  /** @param {Chart} chart */
  async #turnTo(chart) {
    const isAnother = chart.machine?.name !== this.chart?.machine?.name;
    this.chart = chart;
    this.#listener.onChart(chart);
    if (!chart.machine || !this.runs) return;
    this.runs.turnTo(chart.machine);
    const { script, position } = this.runs.current;
    await this.#show(script, position, isAnother);
  }

  /**
   * Ends the script with `line`, after `count` of its own, unless the line is at fault.
   * @param {number} count
   * @param {string} line
   * @param {boolean} isByHand
   */
  async #put(count, line, isByHand) {
    const script = [...this.script.slice(0, count), line];
    const run = await this.#ask(script);
    if (!run || run.fault) return run?.fault ?? "the file has no such machine";
    const step = run.steps.at(-1);
    if (step?.isSkipped) return step.warnings[0];
    if (this.position < this.script.length) this.runs?.makeWayFor(script);
    this.#accept(script, script.length, run, isByHand);
    this.runs?.share();
    return "";
  }

  /**
   * @param {string[]} script
   * @param {number} position
   * @param {boolean} isByHand
   */
  async #show(script, position, isByHand) {
    const run = await this.#ask(script.slice(0, position));
    if (!run) return;
    this.#accept(script, position, run, isByHand);
    this.#listener.onFault(run.fault ? `Line ${this.position + 1}: ${run.fault}` : "");
  }

  /** @param {string[]} script */
  async #ask(script) {
    return this.runs?.name ? askRun(this.runs.name, script) : null;
  }

  /**
   * @param {string[]} script
   * @param {number} wanted Where the run goes back to, once a line at fault works again.
   * @param {Run} run
   * @param {boolean} isByHand
   */
  #accept(script, wanted, run, isByHand) {
    this.script = script;
    this.position = run.first + run.steps.length - 1;
    this.run = run;
    this.#idle = 0;
    if (this.runs) this.runs.current = { script, position: wanted };
    this.#listener.onRun(run, isByHand);
  }

  /**
   * Each change builds on the one before, so they wait for one another.
   * @param {() => Promise<void>} work
   */
  #inTurn(work) {
    this.#queue = this.#queue.then(work).catch((/** @type {Error} */ error) => {
      if (error instanceof TypeError) this.#revision = "";
      this.#listener.onFault(explain(error));
    });
    return this.#queue;
  }
}
