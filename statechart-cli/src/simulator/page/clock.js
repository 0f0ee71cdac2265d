// Lets the simulation's time pass with real time.

import { setText, sleep, typed } from "./dom.js";

/** @import { Simulation } from "./simulation.js" */

const TICK_MILLIS = 50;

export class Clock {
  #simulation;
  /**
   * Stands for its current run.
   * @type {symbol | null}
   */
  #running = null;

  /** @param {Simulation} simulation */
  constructor(simulation) {
    this.#simulation = simulation;
  }

  toggle() {
    return this.#running ? this.pause() : this.#play();
  }

  pause() {
    this.#running = null;
    setText("play", "Run");
  }

  async #play() {
    const thisRun = (this.#running = Symbol());
    const isRunning = () => this.#running === thisRun;
    setText("play", "Pause");
    let last = performance.now();
    let owed = 0;
    for (await sleep(TICK_MILLIS); isRunning(); await sleep(TICK_MILLIS)) {
      const rate = this.#simulation.chart?.machine?.controls.clock;
      const now = performance.now();
      const speed = Number(typed("speed", HTMLSelectElement).value);
      owed += ((now - last) * speed * (rate ?? 1000)) / 1000;
      last = now;
      const whole = Math.floor(owed);
      owed -= whole;
      const isStuck = whole > 0 && !(await this.#simulation.tick(whole, rate ? " ticks" : "ms", isRunning));
      if (isStuck && isRunning()) this.pause();
    }
  }
}
