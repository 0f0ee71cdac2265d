// Keeps each machine's run in the browser, with the runs that it took the place of.
//
// A tab has its own in `sessionStorage`. `localStorage` has the latest of any tab, which is what a
// new tab begins with.

/** @import { Machine } from "./api.js" */
/** @typedef {{script: string[], position: number}} Kept */

const MOST_EARLIER = 20;

export class Runs {
  #file;
  /**
   * What this page has written, even if the storage was full.
   * @type {Map<string, unknown>}
   */
  #own = new Map();
  /**
   * The text that this page last put in `localStorage`, by its key.
   * @type {Map<string, string>}
   */
  #shared = new Map();
  #hasNewEarlier = false;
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
    return this.name === null || names.includes(this.name) ? undefined : names.find((name) => !before.includes(name));
  }

  /** @param {Machine} machine */
  turnTo(machine) {
    const isRenamed = this.renamedTo(machine.names) === machine.name;
    if (isRenamed) {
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
    if (isRenamed && this.#shared.size > 0) this.share();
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
    if (!begins(next, script)) this.#write("earlier", worthKeeping([{ script, position: script.length }, ...this.earlier], next));
  }

  /** Makes this tab's run the one that a new tab begins with. Another tab's becomes an earlier run there. */
  share() {
    const [run, earlier] = [this.#key("run"), this.#key("earlier")];
    const isOwn = localStorage.getItem(run) === this.#shared.get(run);
    if (!isOwn || this.#hasNewEarlier) {
      /** @type {Kept[]} */
      const others = [...(isOwn ? [] : [load(localStorage, run) ?? this.current]), ...this.earlier, ...(load(localStorage, earlier) ?? [])];
      store(localStorage, earlier, worthKeeping(others, this.current.script));
      this.#hasNewEarlier = false;
    }
    this.#shared.set(run, store(localStorage, run, this.current));
    store(localStorage, this.#key("blocks"), this.#read("blocks", []));
    for (const what of ["chosen", "names"]) store(localStorage, this.#key(what, ""), this.#read(what, null, ""));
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
      const home = JSON.stringify([spelling, states.map((state) => labels.get(state))]);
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
    const key = this.#key(what, machine);
    return /** @type {T | undefined} */ (this.#own.get(key)) ?? load(sessionStorage, key) ?? load(localStorage, key) ?? otherwise;
  }

  /**
   * @param {string} what
   * @param {unknown} value
   */
  #write(what, value, machine = this.name) {
    const key = this.#key(what, machine);
    this.#own.set(key, value);
    this.#hasNewEarlier ||= what === "earlier";
    store(sessionStorage, key, value);
  }

  /** @param {string} what */
  #key(what, machine = this.name) {
    return JSON.stringify([this.#file, machine, what]);
  }
}

/** @type {(storage: Storage, key: string) => any} */
const load = (storage, key) => JSON.parse(storage.getItem(key) ?? "null");

/**
 * Gives the text that it stored.
 * @param {Storage} storage
 * @param {string} key
 * @param {unknown} value
 */
function store(storage, key, value) {
  const text = JSON.stringify(value);
  try {
    storage.setItem(key, text);
  } catch {
    // The storage is full.
  }
  return text;
}

/**
 * The newest, without any that is only the start of a newer one, or of `current`.
 * @param {Kept[]} runs
 * @param {string[]} current
 */
function worthKeeping(runs, current) {
  /** @type {Kept[]} */
  const kept = [];
  for (const run of runs) {
    if (!begins(current, run.script) && !kept.some(({ script }) => begins(script, run.script))) kept.push(run);
  }
  // Stepping back and trying something else makes many runs that differ in a line. Those go first.
  while (kept.length > MOST_EARLIER) {
    const older = kept.slice(MOST_EARLIER / 2).reverse();
    const losses = older.map((run) => {
      const others = [current, ...kept.filter((other) => other !== run).map(({ script }) => script)];
      return run.script.length - Math.max(...others.map((other) => inCommon(run.script, other)));
    });
    kept.splice(kept.indexOf(older[losses.indexOf(Math.min(...losses))]), 1);
  }
  return kept;
}

/**
 * How many lines both begin with.
 * @param {string[]} script
 * @param {string[]} other
 */
function inCommon(script, other) {
  const parting = script.findIndex((line, index) => line !== other[index]);
  return parting < 0 ? script.length : parting;
}

/** @type {(script: string[], start: string[]) => boolean} */
const begins = (script, start) => start.every((line, index) => line === script[index]);
