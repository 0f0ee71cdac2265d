// The buttons and fields that add steps. Each lasts as long as the chart has its name, so that the
// focus and what is half typed outlive a save.

import { Reused, arrange, byId, instead, make, setProse, setText, typed } from "./dom.js";
import { readable } from "./times.js";

/** @import { ChartEvent, Controls, Now, Setting, Timer } from "./api.js" */
/** @typedef {(line: string) => Promise<string>} Send Gives why the line could not be run, or "". */
/** @typedef {{element: HTMLElement, show: (value: string) => void, offer?: (choices: string[]) => void}} Control */
/** @typedef {{element: HTMLElement, text: string, isEnabled: boolean}} Listed */

/** A longer list gets a filter, and has first what matters in the active states. */
const SHORT_LIST = 12;
const KINDS = /** @type {const} */ (["guard", "failure", "time"]);

let lastListId = 0;

export class Panel {
  #send;
  #tell;
  /** @type {Controls | null} */
  #controls = null;
  /** @type {Now | null} */
  #now = null;
  /** @type {Reused<ReturnType<typeof eventControl>>} */
  #events = new Reused();
  /** @type {Reused<HTMLElement>} */
  #hooks = new Reused();
  /** @type {Reused<Control>} */
  #settings = new Reused();
  /** @type {Reused<Control>} */
  #values = new Reused();

  /**
   * @param {Send} send For a field, which shows its own fault.
   * @param {(line: string) => void} tell For a button.
   */
  constructor(send, tell) {
    this.#send = send;
    this.#tell = tell;
    for (const list of ["events", "guards"]) byId(`${list}-filter`).oninput = () => this.#draw();
    const amount = typed("amount", HTMLInputElement);
    byId("advance-form").onsubmit = instead(async () => {
      complain(amount, byId("amount-fault"), await send(`advance ${amount.value}`));
    });
  }

  /**
   * @param {Controls} controls
   * @param {Now} now
   */
  show(controls, now) {
    [this.#controls, this.#now] = [controls, now];
    this.#draw();
    setText("elapsed", readable(now.elapsed));
    byId("timers").replaceChildren(...now.timers.map(timerRow));
    byId("deferred").replaceChildren(...now.deferred.map((event) => make("li", {}, event)));
  }

  #draw() {
    if (!this.#controls || !this.#now) return;
    const { events, hooks, settings, values } = this.#controls;
    this.#drawEvents(events, this.#now);
    this.#drawSettings(settings, this.#now);

    const calls = [...hooks, { name: "poll", docs: "Look at the eventless transitions" }];
    /** @type {(hook: {name: string, docs: string}) => HTMLElement} */
    const button = ({ name, docs }) => make("button", { title: docs, onclick: () => this.#tell(name) }, name);
    arrange(byId("hooks"), this.#hooks.round(calls, (hook) => hook, button));

    const distinct = [...new Map(values.map((value) => [value.name, value])).values()];
    const fields = this.#values.round(distinct, ({ name }) => name, ({ name }) => field(name, null, this.#send));
    for (const [index, { name, choices }] of distinct.entries()) {
      fields[index].offer?.(choices);
      fields[index].show(this.#now.given[name] ?? "");
    }
    arrange(byId("values"), fields.map(({ element }) => element));
  }

  /**
   * @param {ChartEvent[]} events
   * @param {Now} now
   */
  #drawEvents(events, { can }) {
    const controls = this.#events.round(
      events,
      ({ label, line, payload }) => [label, line, payload?.brackets],
      (event) => eventControl(event, this.#send, this.#tell),
    );
    const listed = controls.map(({ element, show }, index) => {
      show(events[index], can[index]);
      return { element, text: events[index].label, isEnabled: can[index] };
    });
    showList("events", listed);
  }

  /**
   * Blocks with one text share a control.
   * @param {Setting[]} settings
   * @param {Now} now
   */
  #drawSettings(settings, now) {
    const groups = [...Map.groupBy(settings, ({ kind, spelling }) => kind + spelling).values()];
    const controls = this.#settings.round(
      groups,
      ([{ kind, spelling }]) => [kind, spelling],
      ([{ kind, spelling }]) => (kind === "time" ? field(spelling, "never", this.#send) : box(spelling, kind, this.#tell)),
    );
    const active = new Set([0, ...now.active]);
    const listed = groups.map((group, index) => {
      const values = new Set(group.map(({ name }) => now.settings[name]));
      controls[index].show(values.size === 1 ? [...values][0] : "mixed");
      const isEnabled = group.some(({ states }) => states.some((state) => active.has(state)));
      controls[index].element.classList.toggle("asked", isEnabled);
      return { element: controls[index].element, text: group[0].spelling, kind: group[0].kind, isEnabled };
    });
    for (const kind of KINDS) showList(`${kind}s`, listed.filter((control) => control.kind === kind));
  }
}

/** @param {[string, string][]} vars */
export function showVars(vars) {
  const rows = vars.map(([name, value]) => make("li", {}, make("span", {}, name), make("b", {}, readable(value))));
  byId("vars").replaceChildren(...rows);
}

/**
 * @param {string} id
 * @param {Listed[]} items
 */
function showList(id, items) {
  const filter = document.getElementById(`${id}-filter`);
  const isLong = items.length > SHORT_LIST;
  if (filter) filter.hidden = !isLong;
  const wanted = isLong && filter instanceof HTMLInputElement ? filter.value.trim().toLowerCase() : "";
  for (const { element, text } of items) element.hidden = !text.toLowerCase().includes(wanted);
  const sorted = isLong ? items.toSorted((a, b) => Number(b.isEnabled) - Number(a.isEnabled)) : items;
  byId(id).classList.toggle("long", isLong);
  arrange(byId(id), sorted.map(({ element }) => element));
}

/**
 * @param {HTMLInputElement} input
 * @param {HTMLElement} place
 * @param {string} fault
 */
function complain(input, place, fault) {
  input.ariaInvalid = String(Boolean(fault));
  setProse(place, fault);
}

/**
 * An input with a list of choices, and a place for its fault.
 * @param {string} ariaLabel
 */
function suggesting(ariaLabel) {
  const list = make("datalist", { id: `choices-${++lastListId}` });
  const input = make("input", { ariaLabel, spellcheck: false, autocomplete: "off" });
  const fault = make("p", { className: "fault", role: "alert" });
  input.setAttribute("list", list.id);
  /** @param {string[]} choices */
  const offer = (choices) => {
    if ([...list.options].map(({ value }) => value).join("\n") === choices.join("\n")) return;
    list.replaceChildren(...choices.map((value) => make("option", { value })));
  };
  return { input, fault, offer, parts: [input, list, fault] };
}

/**
 * @param {ChartEvent} event
 * @param {Send} send
 * @param {(line: string) => void} tell
 */
function eventControl({ label, line, payload }, send, tell) {
  const button = make("button", {}, label);
  /** @type {(event: ChartEvent, can: boolean) => void} */
  const light = ({ docs }, can) => {
    button.title = docs;
    button.classList.toggle("can", can);
    button.setAttribute("aria-description", can ? "" : "no transition takes it now");
  };
  if (!payload) {
    button.onclick = () => tell(line);
    return { element: button, show: light };
  }
  const { input, fault, offer, parts } = suggesting(`Payload of ${label}`);
  const [open, close] = payload.brackets;
  const onsubmit = instead(async () => {
    complain(input, fault, await send(input.value.trim() ? line + open + input.value + close : line));
  });
  /** @type {typeof light} */
  const show = (event, can) => {
    light(event, can);
    input.placeholder = event.payload?.hint ?? "";
    offer(event.payload?.choices ?? []);
  };
  return { element: make("form", { className: "field", onsubmit }, button, ...parts), show };
}

/**
 * @param {string} name
 * @param {"guard" | "failure"} kind
 * @param {(line: string) => void} tell
 * @returns {Control}
 */
function box(name, kind, tell) {
  const [on, off] = kind === "guard" ? ["true", "false"] : ["fail", "ok"];
  const input = make("input", { type: "checkbox" });
  input.onchange = () => tell(`set ${name} ${input.checked ? on : off}`);
  return {
    element: make("label", {}, input, make("span", {}, name)),
    show: (value) => Object.assign(input, { checked: value === on, indeterminate: value === "mixed" }),
  };
}

/**
 * Enter sets it, and so does going elsewhere in the page. Going to another window does not.
 * @param {string} name
 * @param {string | null} empty What no text means.
 * @param {Send} send
 * @returns {Control}
 */
function field(name, empty, send) {
  const { input, fault, offer, parts } = suggesting(name);
  input.placeholder = empty ?? "not set";
  let shown = "";
  let isEdited = false;
  const revert = () => {
    [input.value, isEdited] = [shown, false];
    complain(input, fault, "");
  };
  const commit = async () => {
    const [text, value] = [input.value, input.value.trim() || empty];
    const problem = value === null ? "" : await send(`set ${name} ${value}`);
    if (problem) complain(input, fault, problem);
    else if (input.value === text) revert();
  };
  input.oninput = () => (isEdited = true);
  input.onkeydown = ({ key }) => void (key === "Escape" && revert());
  // By then a field that lost the focus by being removed is out of the page.
  input.onblur = () => queueMicrotask(() => isEdited && input.isConnected && document.activeElement !== input && commit());
  return {
    element: make("form", { className: "field", onsubmit: instead(commit) }, make("span", {}, name), ...parts),
    offer,
    show(value) {
      shown = value === empty ? "" : value;
      if (!isEdited && input.value !== shown) input.value = shown;
    },
  };
}

/** @param {Timer} timer */
function timerRow({ state, trigger, left, isFrozen }) {
  const what = make("span", {}, state, " ", make("span", { className: "soft" }, trigger, isFrozen ? ", frozen" : ""));
  return make("li", {}, what, make("b", {}, left === null ? "not set" : readable(left)));
}
