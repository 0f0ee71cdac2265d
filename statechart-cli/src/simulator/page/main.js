// Joins the page's parts, and reads the keyboard.

import { askSave, askWay, explain } from "./api.js";
import { Clock } from "./clock.js";
import { Panel, showVars } from "./controls.js";
import { Diagram } from "./diagram.js";
import { byId, download, instead, make, setProse, setText, sleep, typed } from "./dom.js";
import { Inspection } from "./inspection.js";
import { showEarlier, showErrors, showFaultyLine, showFindings, showLog } from "./reports.js";
import { Simulation } from "./simulation.js";
import { StateTree } from "./states.js";
import { Timeline } from "./timeline.js";

/** @import { Chart, Lights, Run, Script, Trace } from "./api.js" */

const WATCH_MILLIS = 300;
const FOLLOW_MILLIS = 80;
const ZOOM = 1.25;

/** Each mode has its own, and shows no other. */
const faults = { simulator: "", trace: "" };
const simulation = new Simulation({ onLoading, onChart, onRun, onFault: (message) => setFault("simulator", message) });
const inspection = new Inspection({ onTrace, onFault: (message) => setFault("trace", message) });
const clock = new Clock(simulation);
const panel = new Panel((line) => simulation.add(line), send);
const diagram = new Diagram((line) => isTracing() || send(line));
const tree = new StateTree(({ index }) => diagram.goTo(index), takeMeThere);
const timeline = new Timeline(inspection);
const picker = typed("machine", HTMLSelectElement);
/** Until the user picks a machine, the page may turn to one that the trace has. */
let isMachinePicked = false;

const isTracing = () => document.body.dataset.mode === "trace";

const currentMode = () => (isTracing() ? "trace" : "simulator");
const showFault = () => setProse(byId("fault"), faults[currentMode()]);

/**
 * @param {"trace" | "simulator"} mode
 * @param {string} message
 */
function setFault(mode, message) {
  faults[mode] = message;
  showFault();
}

/** @param {string} message */
const onFault = (message) => setFault(currentMode(), message);

/** @param {boolean} isLoading */
function onLoading(isLoading) {
  byId("loading").hidden = !isLoading;
}

/** @param {string} mode */
function showMode(mode) {
  document.body.dataset.mode = mode;
  showFault();
  for (const other of ["trace", "simulator"]) byId(`to-${other}`).ariaPressed = String(other === mode);
}

/** @param {"trace" | "simulator"} mode */
function turnTo(mode) {
  clock.pause();
  faults.trace = "";
  showMode(mode);
  if (simulation.chart?.trace) sessionStorage.setItem("mode", mode);
  if (isTracing()) inspection.refresh();
  else if (simulation.run) onRun(simulation.run, true);
}

/** @param {Chart} chart */
function onChart(chart) {
  const { file, trace, machine } = chart;
  setText("file", trace === null ? file : `${file} and ${trace === "-" ? "standard input" : trace}`);
  byId("modes").hidden = trace === null;
  showMode(trace === null ? "simulator" : (sessionStorage.getItem("mode") ?? "trace"));
  showErrors(chart);
  if (!machine) return;
  document.title = `${machine.name} · statechart`;
  setText("name", machine.name);
  picker.replaceChildren(...[...new Set(machine.names)].map((name) => make("option", {}, name)));
  picker.value = machine.name;
  picker.hidden = picker.length < 2;
  diagram.show(machine);
  tree.show(machine.states);
  showFindings(machine.findings, replay);
  inspection.machine = trace === null ? null : machine.name;
  if (trace !== null) timeline.describe(machine);
}

/**
 * @param {Lights} lights
 * @param {[string, string][]} vars
 * @param {string} status
 */
function light(lights, vars, status) {
  diagram.light(lights);
  tree.light(lights);
  showVars(vars);
  setText("status", status);
}

/**
 * @param {Run} run
 * @param {boolean} isByHand
 */
function onRun(run, isByHand) {
  const [{ now, taken }, controls] = [run, simulation.chart?.machine?.controls];
  if (isTracing() || !controls) return;
  light({ ...now, taken }, now.vars, `${now.hasEnded ? "Ended in" : "Active"}: ${now.leaves.join(", ")}`);
  panel.show(controls, now);
  showLog(run, simulation.script, isByHand);
  showFaultyLine(simulation.faultyLine);
  showEarlier(simulation.runs?.earlier ?? []);
  // Not `disabled`, which would drop the focus.
  byId("back").ariaDisabled = String(simulation.position === 0);
  byId("forward").ariaDisabled = String(simulation.position === simulation.script.length);
  byId("next").ariaDisabled = String(now.nextTimer === null);
  if (now.hasEnded || run.fault) clock.pause();
}

/**
 * @param {Trace} trace
 * @param {boolean} mustReveal
 */
function onTrace(trace, mustReveal) {
  if (!isTracing()) return;
  const now = trace.view?.now;
  light(now ?? { active: [], suspended: [], taken: [] }, now?.vars ?? [], now?.leaves.length ? `Active: ${now.leaves.join(", ")}` : "");
  timeline.show(trace, mustReveal);
  const traced = simulation.chart?.machine?.names.find((name) => trace.machines.includes(name));
  if (!now && traced && !isMachinePicked && !simulation.chart?.isMachineGiven) pick(traced);
}

/** @param {string} name */
function pick(name) {
  isMachinePicked = true;
  clock.pause();
  simulation.choose(name);
}

/**
 * Gives whether it could be run.
 * @param {string | (() => string | null)} line
 */
async function send(line) {
  const fault = await simulation.add(line);
  if (fault) onFault(fault);
  return !fault;
}

/** @param {(position: number) => number} move */
function seek(move) {
  clock.pause();
  simulation.seek(move);
}

/** @param {string[]} script */
function replay(script) {
  turnTo("simulator");
  return simulation.replace(script);
}

/**
 * Uses a script from the server, and tells what it says of it.
 * @param {Promise<Script | null>} asking
 * @param {(script: string[]) => unknown} use
 */
async function withScript(asking, use) {
  try {
    const answer = await asking;
    if (answer?.script) await use(answer.script);
    if (answer?.caveat) onFault(answer.caveat);
  } catch (error) {
    onFault(explain(/** @type {Error} */ (error)));
  }
}

/** @param {string} state */
function takeMeThere(state) {
  onFault(`Looking for a run into \`${state}\`…`);
  withScript(askWay(picker.value, state), async (script) => {
    await replay(script);
    const { index } = simulation.chart?.machine?.states.find(({ label }) => label === state) ?? {};
    if (index !== undefined) diagram.goTo(index);
  });
}

/** @param {string[]} script */
const save = (script) => download(`${picker.value || "run"}.script`, script);

/**
 * The run is worth saving even when the server has stopped.
 * @type {() => Script}
 */
const asTyped = () => ({ script: simulation.script, caveat: null });

function flipTheme() {
  const { dataset } = document.documentElement;
  const isDark = dataset.theme ? dataset.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  dataset.theme = isDark ? "light" : "dark";
  localStorage.setItem("theme", dataset.theme);
}

function nextTimer() {
  const left = simulation.run?.now.nextTimer;
  return left ? `advance ${left}` : null;
}

const scriptFile = typed("script-file", HTMLInputElement);
const lineField = typed("line", HTMLInputElement);
const earlier = typed("earlier", HTMLSelectElement);

/** @type {Record<string, () => unknown>} */
const buttons = {
  "to-trace": () => turnTo("trace"),
  "to-simulator": () => turnTo("simulator"),
  restart: () => (clock.pause(), simulation.restart()),
  back: () => seek((position) => position - 1),
  forward: () => seek((position) => position + 1),
  open: () => scriptFile.click(),
  save: () => withScript(askSave(picker.value, simulation.script).catch(asTyped), save),
  drop: () => simulation.correct([]),
  "go-on": () => (inspection.pause(), withScript(inspection.export(true), replay)),
  export: () => withScript(inspection.export(false), save),
  theme: flipTheme,
  play: () => clock.toggle(),
  next: () => send(nextTimer),
  "zoom-in": () => diagram.zoom(ZOOM),
  "zoom-out": () => diagram.zoom(1 / ZOOM),
  fit: () => diagram.fit(),
};
for (const [id, action] of Object.entries(buttons)) byId(id).onclick = action;

picker.onchange = () => pick(picker.value);
earlier.onchange = () => {
  const run = simulation.runs?.earlier[earlier.selectedIndex - 1];
  earlier.selectedIndex = 0;
  if (run) replay(run.script);
};
scriptFile.onchange = async () => {
  const text = await scriptFile.files?.[0]?.text();
  if (text !== undefined) replay(text.trimEnd().split(/\r\n?|\n/));
  scriptFile.value = "";
};
byId("line-form").onsubmit = instead(async () => {
  const line = lineField.value;
  if ((await send(line.trim())) && lineField.value === line) lineField.value = "";
});
byId("correction-form").onsubmit = instead(() => simulation.correct([typed("correction", HTMLInputElement).value.trim()]));
// A running clock would replace the row between the press and the release.
byId("log").onpointerdown = ({ target, pointerType }) => {
  if (pointerType === "mouse" && target !== byId("log")) clock.pause();
};
byId("log").onclick = ({ target }) => {
  const row = target instanceof Element && target.closest("li");
  if (row && document.getSelection()?.isCollapsed !== false) seek(() => row.value);
};

const shortcuts = [...document.querySelectorAll("[aria-keyshortcuts]")].map(({ id }) => byId(id));
const keysOf = (/** @type {HTMLElement} */ element) => element.getAttribute("aria-keyshortcuts")?.split(" ") ?? [];
for (const element of shortcuts) element.title = `Key: ${keysOf(element)[0]}`;
document.onkeydown = (event) => {
  const { target, key } = event;
  if (key === "Escape") byId("diagram").focus();
  const isText = target instanceof HTMLInputElement && ["text", "search"].includes(target.type);
  const isChord = (event.ctrlKey || event.metaKey) && !event.getModifierState("AltGraph");
  const element = shortcuts.find((button) => keysOf(button).includes(key) && (button.closest("details") ?? button).checkVisibility());
  if (!element || isText || target instanceof HTMLSelectElement || isChord) return;
  event.preventDefault();
  element.closest("details")?.setAttribute("open", "");
  if (element instanceof HTMLInputElement) element.focus();
  else element.click();
};

/**
 * @param {number} millis
 * @param {() => unknown} work
 */
async function every(millis, work) {
  for (;;) {
    await work();
    await sleep(millis);
  }
}

document.documentElement.dataset.theme = localStorage.getItem("theme") ?? "";
every(WATCH_MILLIS, () => simulation.refresh());
every(FOLLOW_MILLIS, () => isTracing() && inspection.refresh());
