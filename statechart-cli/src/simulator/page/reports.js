// What the page tells: errors in the file, findings, the log and earlier runs.

import { Reused, Scroller, arrange, byId, make, prose, typed } from "./dom.js";
import { readableLine } from "./times.js";

/** @import { Chart, Finding, Run, Step } from "./api.js" */
/** @import { Kept } from "./runs.js" */

/** Of the lines that were stepped back over, the log shows this many. */
const MOST_AHEAD = 200;
/** More findings of one kind than this are folded away. */
const FEW_FINDINGS = 3;

/** @type {Reused<HTMLElement>} */
const groups = new Reused();
/** @type {Reused<HTMLElement>} */
const logRows = new Reused();
const log = new Scroller(byId("log"));

/** @param {Chart} chart */
export function showErrors({ errors, machine }) {
  const heading = `The file has errors.${machine ? " This is the last version that had none." : ""}`;
  const parts = errors.map(({ text }) => make("pre", {}, text));
  byId("errors").replaceChildren(...(parts.length ? [make("p", {}, heading), ...parts] : []));
}

/**
 * A group for each kind, errors first.
 * @param {Finding[]} findings
 * @param {(script: string[]) => void} replay
 */
export function showFindings(findings, replay) {
  const sorted = findings.toSorted((a, b) => Number(b.severity === "error") - Number(a.severity === "error"));
  const kinds = [...Map.groupBy(sorted, ({ code, severity }) => code + severity).values()];
  const elements = groups.round(kinds, ([{ code, severity }]) => [code, severity], (kind) =>
    make("details", { className: kind[0].severity, open: kind.length <= FEW_FINDINGS }, make("summary", {}), make("ul", {})),
  );
  for (const [index, kind] of kinds.entries()) {
    const [summary, list] = elements[index].children;
    summary.replaceChildren(make("b", {}, kind[0].code), " ", make("span", { className: "soft" }, String(kind.length)));
    list.replaceChildren(...kind.map((finding) => findingItem(finding, replay)));
  }
  arrange(byId("findings"), elements);
}

/**
 * @param {Finding} finding
 * @param {(script: string[]) => void} replay
 */
function findingItem({ message, text, witness }, replay) {
  const item = make("li", {}, make("details", {}, make("summary", {}, ...prose(message)), make("pre", {}, ...prose(text))));
  if (witness.length) item.append(make("button", { onclick: () => replay(witness) }, "Replay"));
  return item;
}

/**
 * Offers to correct the line. What was typed stays for as long as the same line is at fault.
 * @param {string | undefined} line
 */
export function showFaultyLine(line) {
  const field = typed("correction", HTMLInputElement);
  byId("correction-form").hidden = line === undefined;
  if (field.defaultValue !== (line ?? "")) field.value = field.defaultValue = line ?? "";
}

/** @param {Kept[]} runs */
export function showEarlier(runs) {
  const picker = typed("earlier", HTMLSelectElement);
  const names = runs.map(({ script }) => `${script.length} ${script.length === 1 ? "line" : "lines"}, to ${readableLine(script.at(-1) ?? "")}`);
  const turn = (/** @type {number} */ index) => names.slice(0, index + 1).filter((name) => name === names[index]).length;
  const all = ["Earlier runs", ...names.map((name, index) => (turn(index) > 1 ? `${name} (${turn(index)})` : name))];
  picker.hidden = runs.length === 0;
  if ([...picker.options].map(({ textContent }) => textContent).join("\n") !== all.join("\n")) {
    picker.replaceChildren(...all.map((name) => make("option", {}, name)));
  }
}

/**
 * Each row's `value` is the position after its line.
 * @param {Run} run
 * @param {string[]} script
 * @param {boolean} mustReveal
 */
export function showLog({ first, steps }, script, mustReveal) {
  const position = first + steps.length - 1;
  /** @type {{value: number, step: Step | string, className?: string}[]} */
  const items = [
    ...(first > 0 ? [{ value: first - 1, step: `${first} earlier steps`, className: "soft" }] : []),
    ...steps.map((step, index) => ({ value: first + index, step })),
    ...script.slice(position, position + MOST_AHEAD).map((step, index) => ({ value: position + index + 1, step, className: "ahead" })),
  ];
  const rows = logRows.round(items, (item) => item, ({ value, step, className }) =>
    typeof step === "string" ? make("li", { value, className }, readableLine(step)) : stepRow(step, value),
  );
  log.show(rows, rows[items.findIndex(({ value }) => value === position)], mustReveal);
}

/**
 * Time that passes, or a hook that runs, was not ignored in any sense that a reader has in mind.
 * @param {string | null} outcome
 * @param {boolean} isRoutine
 */
export function outcomeOf(outcome, isRoutine, detail = "") {
  const isPlain = !outcome || outcome === "handled" || (outcome === "ignored" && isRoutine);
  return isPlain ? [] : [make("span", { className: `outcome ${outcome.replace(/\W/g, "")}` }, outcome, detail)];
}

/** @param {string[]} reasons */
export const reasonsOf = (reasons) => reasons.map((reason) => make("div", { className: "why" }, ...prose(reason)));

/**
 * @param {Step} step
 * @param {number} position
 */
function stepRow({ line, outcome, culprit, moves, actions, warnings, why }, position) {
  const isRoutine = position === 0 || /^(advance|start|restore) /.test(line) || actions.length > 0;
  const row = make("li", { value: position }, make("b", { title: line }, readableLine(line)), ...outcomeOf(outcome, isRoutine, culprit ? ` (${culprit})` : ""));
  if (moves.length) row.append(make("div", { className: "moves" }, moves.join(", ")));
  if (actions.length) row.append(make("div", { className: "actions" }, actions.join(", ")));
  row.append(...reasonsOf(why), ...warnings.map((warning) => make("div", { className: "doubt" }, ...prose(warning))));
  return row;
}
