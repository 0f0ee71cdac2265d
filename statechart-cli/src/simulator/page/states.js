// The tree of states, with its search.

import { Reused, arrange, byId, make, setText, typed } from "./dom.js";

/** @import { Lights, State } from "./api.js" */

const MOST_ROWS = 500;
/** With more states than this, the tree is open at first. */
const FEW_STATES = 25;

export class StateTree {
  #search = typed("state-search", HTMLInputElement);
  /** @type {State[]} */
  #states = [];
  /** @type {Lights} */
  #lights = { active: [], suspended: [], taken: [] };
  /** @type {string | null} */
  #chosen = null;
  /** @type {Reused<HTMLElement>} */
  #rows = new Reused();
  #onChoose;
  #takeMeThere;

  /**
   * @param {(state: State) => void} onChoose
   * @param {(label: string) => void} onTakeMeThere
   */
  constructor(onChoose, onTakeMeThere) {
    this.#onChoose = onChoose;
    this.#takeMeThere = make("button", { onclick: () => this.#chosen && onTakeMeThere(this.#chosen) }, "Take me there");
    this.#search.oninput = () => this.#draw();
    this.#search.onkeydown = ({ key }) => {
      const [wanted, found] = [this.#wanted(), this.#states.filter((state) => this.#matches(state))];
      const best = found.find(({ label }) => label.toLowerCase() === wanted) ?? found[0];
      if (key === "Enter" && best) this.#choose(best.label);
    };
  }

  /** @param {State[]} states */
  show(states) {
    if (states.length > FEW_STATES && this.#states.length <= FEW_STATES) typed("tree", HTMLDetailsElement).open = true;
    this.#states = states;
    setText("state-count", String(states.length));
    this.#draw();
  }

  /** @param {Lights} lights */
  light(lights) {
    const text = (/** @type {Lights} */ { active, suspended }) => `${active} ${suspended}`;
    const hasChanged = text(lights) !== text(this.#lights);
    this.#lights = lights;
    if (hasChanged) this.#draw();
  }

  #wanted() {
    return this.#search.value.trim().toLowerCase();
  }

  /** @param {State} state */
  #matches({ label }) {
    return label.toLowerCase().includes(this.#wanted());
  }

  /** @param {string} label */
  #choose(label) {
    this.#chosen = label;
    this.#draw();
    this.#takeMeThere.scrollIntoView({ block: "nearest" });
    const state = this.#states.find((candidate) => candidate.label === label);
    if (state) this.#onChoose(state);
  }

  /** The states that match, and those around them. */
  #found() {
    /** @type {Set<State>} */
    const found = new Set();
    /** @type {State[]} */
    const path = [];
    for (const state of this.#states) {
      path.splice(state.depth, Infinity, state);
      if (this.#matches(state)) path.forEach((outer) => found.add(outer));
    }
    return [...found];
  }

  #draw() {
    const found = this.#found();
    const shown = found.slice(0, MOST_ROWS);
    const rows = this.#rows.round(shown, ({ label, depth }) => [label, depth], ({ label, depth }) => {
      const row = make("li", {}, make("button", { className: "name", onclick: () => this.#choose(label) }, label));
      row.style.setProperty("--depth", String(depth));
      return row;
    });
    const [active, suspended] = [new Set(this.#lights.active), new Set(this.#lights.suspended)];
    for (const [at, { index, label }] of shown.entries()) {
      rows[at].classList.toggle("on", active.has(index));
      rows[at].classList.toggle("held", suspended.has(index));
      rows[at].classList.toggle("soft", !this.#matches(shown[at]));
      if (label === this.#chosen && this.#takeMeThere.parentNode !== rows[at]) rows[at].append(this.#takeMeThere);
    }
    const rest = found.length ? `${found.length - shown.length} more; search for them` : "No state has that in its name";
    const note = found.length && found.length === shown.length ? [] : [make("li", { className: "soft" }, rest)];
    arrange(byId("states"), [...rows, ...note]);
  }
}
