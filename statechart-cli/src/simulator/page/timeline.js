// Shows a trace: its instances, its steps and the slider over them.

import { Reused, Scroller, arrange, byId, make, prose, setText, typed } from "./dom.js";
import { outcomeOf, reasonsOf } from "./reports.js";
import { readable, readableLine } from "./times.js";

/** @import { Machine, Row, Trace, View } from "./api.js" */
/** @import { Inspection } from "./inspection.js" */

export class Timeline {
  #inspection;
  #slider = typed("scrubber", HTMLInputElement);
  #state = typed("state-filter", HTMLSelectElement);
  #event = typed("event-filter", HTMLSelectElement);
  #steps = new Scroller(byId("steps"));
  /** @type {Reused<HTMLElement>} */
  #rows = new Reused();
  /** @type {Reused<HTMLElement>} */
  #instances = new Reused();
  /** @type {Reused<HTMLElement>} */
  #notes = new Reused();

  /** @param {Inspection} inspection */
  constructor(inspection) {
    this.#inspection = inspection;
    this.#slider.oninput = () => inspection.scrub(this.#slider.valueAsNumber);
    byId("earlier-step").onclick = () => inspection.step(-1);
    byId("later-step").onclick = () => inspection.step(1);
    byId("follow").onclick = () => (inspection.trace?.view?.at === null ? inspection.pause() : inspection.follow());
    for (const id of ["state-filter", "event-filter", "outcome-filter", "shows-quiet", "instance-search"]) {
      byId(id).oninput = () => this.#narrow();
    }
    // New steps would move the row between the press and the release.
    byId("steps").onpointerdown = ({ target, pointerType }) => {
      if (pointerType === "mouse" && target !== byId("steps")) inspection.pause();
    };
  }

  /** @param {Machine} machine */
  describe({ states, eventNames }) {
    fill(this.#state, "Any state", states.map(({ label }) => label));
    fill(this.#event, "Any event", eventNames);
    this.#narrow();
  }

  /**
   * @param {Trace} trace
   * @param {boolean} mustReveal
   */
  show({ notes, view }, mustReveal) {
    arrange(byId("notes"), this.#notes.round(notes, (note) => note, (note) => make("p", {}, ...prose(note))));
    this.#showInstances(view);
    const rows = this.#rows.round(view?.rows ?? [], (row) => row, (row) => this.#row(row));
    const orders = view?.rows.map(({ order }) => order) ?? [];
    const now = view?.order ?? -1;
    this.#steps.show(rows, rows[orders.indexOf(now)], mustReveal, rows[Math.max(0, orders.findLastIndex((order) => order <= now))]);

    this.#slider.max = String(Math.max(0, (view?.count ?? 0) - 1));
    if (!this.#inspection.isCatchingUp) this.#slider.valueAsNumber = view?.rank ?? 0;
    const place = view?.count ? `${(view.rank + 1).toLocaleString("en")} of ${view.count.toLocaleString("en")}` : "No steps";
    setText("place", !view ? "" : view.order === null ? "Not started" : `${place}, at ${readable(view.now.time)}`);
    setText("follow", !view || view.at === null ? "Pause" : "Follow");
    for (const id of ["follow", "earlier-step", "later-step", "go-on", "export"]) byId(id).ariaDisabled = String(!view);
  }

  #narrow() {
    const showsQuiet = typed("shows-quiet", HTMLInputElement).checked;
    const search = typed("instance-search", HTMLInputElement).value.trim();
    const outcome = typed("outcome-filter", HTMLSelectElement).value || null;
    this.#inspection.narrow({ state: this.#state.value, event: this.#event.value, outcome, showsQuiet }, search);
  }

  /** @param {View | null} view */
  #showInstances(view) {
    const instances = view?.instances ?? [];
    const rows = this.#instances.round(instances, ({ index, name }) => [index, name], ({ index, name }) => {
      const onclick = () => this.#inspection.choose(index);
      return make("button", { onclick }, make("b", {}, name), " ", make("span", { className: "soft" }));
    });
    for (const [at, { index, leaves }] of instances.entries()) {
      const [standing, text] = [rows[at].lastChild, leaves?.join(", ") ?? "not started"];
      if (standing && standing.textContent !== text) standing.textContent = text;
      rows[at].ariaPressed = String(index === view?.instance);
    }
    const chosen = rows.find((row) => row.ariaPressed === "true");
    const isNew = !chosen?.isConnected;
    arrange(byId("instances"), rows);
    if (isNew) chosen?.scrollIntoView({ block: "nearest" });
    setText("instance-count", String(view?.instanceCount ?? 0));
    byId("instance-search").hidden = (view?.instanceCount ?? 0) <= 8;
  }

  /** @param {Row} row */
  #row({ order, number, time, line, outcome, facts, why, gap }) {
    const onclick = () => document.getSelection()?.isCollapsed !== false && this.#inspection.goTo(order);
    return make(
      "li",
      { onclick },
      ...(gap ? [make("p", { className: "gap" }, gap)] : []),
      make("span", { className: "when", title: `Step ${number}, at ${time}` }, readable(time)),
      make("b", { title: line }, readableLine(line)),
      ...outcomeOf(outcome, !line.startsWith("send ")),
      ...facts.map(([className, text]) => make("div", { className }, readable(text))),
      ...reasonsOf(why),
    );
  }
}

/**
 * Keeps the choice, if it is still there.
 * @param {HTMLSelectElement} picker
 * @param {string} any
 * @param {string[]} names
 */
function fill(picker, any, names) {
  const chosen = picker.value;
  picker.replaceChildren(make("option", { value: "" }, any), ...names.map((value) => make("option", { value }, value)));
  picker.value = names.includes(chosen) ? chosen : "";
}
