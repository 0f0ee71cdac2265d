// Holds a place in the trace, and asks the server what is there.

import { askExport, askTrace, explain } from "./api.js";

/** @import { Filter, Place, Trace } from "./api.js" */

/**
 * @typedef {object} Listener
 * @property {(trace: Trace, mustReveal: boolean) => void} onTrace
 * @property {(message: string) => void} onFault Also told, with "", that all is well.
 */

export class Inspection {
  /** @type {string | null} */
  machine = null;
  /** @type {Trace | null} */
  trace = null;
  /** @type {Place} */
  #place = { instance: null, known: 0, at: null, filter: { state: "", event: "", outcome: null, showsQuiet: false }, search: "" };
  /**
   * What the user has done since the last question was put. Scrubbing is faster than the answers.
   * @type {((place: Place) => Partial<Place>)[]}
   */
  #changes = [];
  /** Whether one of those wants its step brought into view. */
  #mustReveal = false;
  #hasFailed = false;
  /** @type {Promise<void> | null} */
  #asking = null;
  #listener;

  /** @param {Listener} listener */
  constructor(listener) {
    this.#listener = listener;
  }

  get isCatchingUp() {
    return this.#changes.length > 0;
  }

  refresh() {
    return (this.#asking ??= this.#ask().finally(() => (this.#asking = null)));
  }

  /** @param {number} instance */
  choose(instance) {
    const known = this.trace?.known ?? 0;
    this.#change(() => ({ instance, known }));
  }

  /** Goes to the end, and to whichever instance has taken the place of this one. */
  follow() {
    this.#change(() => ({ at: null, rank: undefined, shift: 0, known: 0 }));
  }

  /** @param {number} at A step's order. */
  goTo(at, { mustReveal = true } = {}) {
    this.#change(() => ({ at, rank: undefined, shift: 0 }), mustReveal);
  }

  /** Stops following. Nothing scrolls, since a row may be half clicked. */
  pause() {
    const view = this.trace?.view;
    if (view?.at === null && view.order !== null) this.goTo(view.order, { mustReveal: false });
  }

  /** @param {number} rank */
  scrub(rank) {
    this.#change(() => ({ rank, shift: 0 }));
  }

  /** @param {number} steps */
  step(steps) {
    this.#change(({ rank, shift }) => (rank === undefined ? { shift: (shift ?? 0) + steps } : { rank: Math.max(0, rank + steps) }));
  }

  /**
   * @param {Filter} filter
   * @param {string} search
   */
  narrow(filter, search) {
    this.#change(() => ({ filter, search }));
  }

  /**
   * The run up to the step that is shown.
   * @param {boolean} brief
   */
  async export(brief) {
    if (this.isCatchingUp || this.#place.at !== null) await this.refresh();
    const [machine, view] = [this.machine, this.trace?.view];
    return machine && view ? askExport(machine, { ...this.#place, at: view.order ?? view.at }, brief) : null;
  }

  /** @param {(place: Place) => Partial<Place>} change */
  #change(change, mustReveal = true) {
    this.#changes.push(change);
    this.#mustReveal ||= mustReveal;
    this.refresh();
  }

  async #ask() {
    try {
      do {
        const [changes, mustReveal] = [this.#changes.splice(0), this.#mustReveal];
        this.#mustReveal = false;
        const asked = changes.reduce((place, change) => ({ ...place, ...change(place) }), this.#place);
        const machine = this.machine;
        const trace = machine === null ? null : await askTrace(machine, asked);
        if (!trace || machine !== this.machine) continue;
        const [{ view }, { known, filter, search }] = [trace, asked];
        this.#place = { known, instance: view?.instance ?? null, at: view?.at ?? null, filter, search };
        if (mustReveal || this.#hasFailed) this.#listener.onFault("");
        this.#hasFailed = false;
        this.trace = trace;
        this.#listener.onTrace(trace, mustReveal);
      } while (this.isCatchingUp);
    } catch (error) {
      this.#hasFailed = true;
      this.#listener.onFault(explain(/** @type {Error} */ (error)));
    }
  }
}
