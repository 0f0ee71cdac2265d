// Keeps each machine's run in the browser, with the runs that it took the place of.

/** @import { Machine } from "./api.js" */
/** @typedef {{script: string[], position: number}} Kept */

const MOST_EARLIER = 20;

export class Runs {
  #file;
  /**
   * What this page has written. Another tab may store a run of its own, which must not become this one's.
   * @type {Map<string, unknown>}
   */
  #own = new Map();
  /** @type {string | null} */
  name;

  /** @param {string} file */
  constructor(file) {
    this.#file = file;
    this.name = this.#read("chosen", null, "");
  }

  /**
   * The machine that is new in the file, if the chosen one has just gone from it.
   * @param {string[]} names
   */
  renamedTo(names) {
    /** @type {string[]} */
    const before = this.#read("names", [], "");
    return this.name === null || names.includes(this.name) ? undefined : names.find((it) => !before.includes(it));
  }

  /** @param {Machine} machine */
  turnTo(machine) {
    if (this.renamedTo(machine.names) === machine.name) {
      const [run, earlier, blocks] = [this.current, this.earlier, this.#read("blocks", [])];
      this.name = machine.name;
      this.#write("earlier", earlier);
      this.makeWayFor(run.script);
      this.#write("blocks", blocks);
      this.current = run;
    }
    this.name = machine.name;
    this.#write("chosen", machine.name, "");
    this.#write("names", machine.names, "");
    this.#followBlocks(machine);
  }

  /** @returns {Kept} */
  get current() {
    return this.#read("run", { script: [], position: 0 });
  }

  set current(run) {
    this.#write("run", run);
  }

  /** @returns {Kept[]} Newest first. */
  get earlier() {
    return this.#read("earlier", []);
  }

  /**
   * Keeps the current run among the earlier ones, unless `next` has all of it.
   * @param {string[]} next
   */
  makeWayFor(next) {
    const { script } = this.current;
    if (begins(next, script)) return;
    const others = this.earlier.filter((it) => !begins(script, it.script) && !begins(next, it.script));
    this.#write("earlier", [{ script, position: script.length }, ...others].slice(0, MOST_EARLIER));
  }

  /**
   * A script may name a block by its line and column, which an edit changes.
   * @param {Machine} machine
   */
  #followBlocks({ controls, states }) {
    const labels = new Map(states.map(({ index, label }) => [index, label]));
    /** @type {Map<string, number>} */
    const seen = new Map();
    const blocks = controls.settings.filter(({ code }) => code !== null);
    blocks.sort((a, b) => a.name.localeCompare(b.name, "en", { numeric: true }));
    const now = blocks.map(({ name, spelling, states }) => {
      const home = JSON.stringify([spelling, states.map((it) => labels.get(it))]);
      seen.set(home, (seen.get(home) ?? 0) + 1);
      return { name, spelling, identity: `${home}${seen.get(home)}` };
    });
    /** @type {typeof now} */
    const before = this.#read("blocks", []);
    const places = new Map(now.map(({ name, identity }) => [identity, name]));
    const moves = new Map(before.map(({ name, spelling, identity }) => [name, places.get(identity) ?? spelling]));
    /** @type {(run: Kept) => Kept} */
    const moved = ({ script, position }) => ({
      script: script.map((line) => line.replace(/(?<=^\s*set\s+)\S+/, (name) => moves.get(name) ?? name)),
      position,
    });
    this.current = moved(this.current);
    this.#write("earlier", this.earlier.map(moved));
    this.#write("blocks", now);
  }

  /**
   * @template T
   * @param {string} what
   * @param {T} otherwise
   * @returns {T}
   */
  #read(what, otherwise, machine = this.name) {
    const key = JSON.stringify([this.#file, machine, what]);
    return /** @type {T | undefined} */ (this.#own.get(key)) ?? JSON.parse(localStorage.getItem(key) ?? "null") ?? otherwise;
  }

  /**
   * @param {string} what
   * @param {unknown} value
   */
  #write(what, value, machine = this.name) {
    const key = JSON.stringify([this.#file, machine, what]);
    this.#own.set(key, value);
    try {
      localStorage.setItem(key, JSON.stringify(value));
    } catch {
      // The storage is full.
    }
  }
}

/** @type {(script: string[], start: string[]) => boolean} */
const begins = (script, start) => start.every((line, index) => line === script[index]);
