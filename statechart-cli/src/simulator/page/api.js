// The questions that the server answers, and the shapes of its answers.

/**
 * @typedef {{code: string, severity: string, message: string, text: string, witness: string[]}} Finding
 * @typedef {{brackets: [string, string], hint: string, choices: string[]}} Payload
 * @typedef {{label: string, docs: string, line: string, payload: Payload | null}} ChartEvent
 * @typedef {{name: string, spelling: string, kind: "guard" | "time" | "failure", code: string | null, states: number[]}} Setting
 * @typedef {{name: string, choices: string[]}} Value What Rust gives to a var or to a `match`.
 * @typedef {{state: string, trigger: string, left: string | null, isFrozen: boolean}} Timer
 * @typedef {{index: number, label: string, depth: number}} State
 * @typedef {{active: number[], suspended: number[], taken: number[]}} Lights
 * @typedef {{script: string[] | null, caveat: string | null}} Script
 */

/**
 * @typedef {object} Controls
 * @property {number | null} clock Ticks a second.
 * @property {ChartEvent[]} events
 * @property {{name: string, docs: string}[]} hooks
 * @property {Setting[]} settings
 * @property {Value[]} values
 * @property {(string | null)[]} triggers For each transition, the line that sends its event.
 */

/**
 * @typedef {object} Machine
 * @property {string} name
 * @property {string[]} names Every machine of the file.
 * @property {string | null} svg
 * @property {string | null} whyNoSvg
 * @property {Finding[]} findings
 * @property {State[]} states In document order.
 * @property {string[]} eventNames Internal ones too.
 * @property {Controls} controls
 */

/**
 * @typedef {object} Chart
 * @property {string} file
 * @property {string} path The file's, from the root.
 * @property {string | null} trace
 * @property {boolean} isMachineGiven By `--machine`.
 * @property {Finding[]} errors
 * @property {Machine | null} machine As it was when the file last had no errors.
 */

/**
 * @typedef {object} Step
 * @property {string} line
 * @property {string | null} outcome
 * @property {string | null} culprit
 * @property {string[]} moves
 * @property {string[]} actions
 * @property {boolean} isSkipped It sets something that the chart does not have, which `warnings` says.
 * @property {string[]} warnings
 * @property {string[]} why Why nothing took the event, and which timers fired in vain.
 */

/**
 * @typedef {object} Now
 * @property {number[]} active
 * @property {number[]} suspended
 * @property {string[]} leaves
 * @property {boolean} hasEnded
 * @property {string} elapsed
 * @property {Timer[]} timers
 * @property {string | null} nextTimer
 * @property {boolean[]} can For each event, whether a transition would take it.
 * @property {Record<string, string>} settings
 * @property {Record<string, string | null>} given
 * @property {[string, string][]} vars Each var and stopwatch that exists, with its value.
 * @property {string[]} deferred
 */

/**
 * @typedef {object} Run
 * @property {number} first The number of the first of `steps`. The start is 0.
 * @property {Step[]} steps
 * @property {string | null} fault Why the line after the last step could not be run.
 * @property {number[]} taken The transitions of the latest step that took any.
 * @property {Now} now
 * @property {string[]} carried The lines that give a new run the settings of this one.
 */

/**
 * @typedef {{state: string, event: string, outcome: string | null, showsQuiet: boolean}} Filter
 * @typedef {object} Place
 * @property {number | null} instance
 * @property {number} known How many instances there were when this one was chosen. Only a later one takes over.
 * @property {number | null} at A step's order among those of all instances; null follows the end.
 * @property {number} [rank] Goes to this one of the steps that pass the filter.
 * @property {number} [shift] Goes this many of them on, or back.
 * @property {Filter} filter
 * @property {string} search Part of an instance's name.
 */

/**
 * @typedef {object} Row
 * @property {number} order
 * @property {number} number
 * @property {string} time
 * @property {string} line
 * @property {string} outcome
 * @property {[string, string][]} facts Each with its class.
 * @property {string[]} why
 * @property {string | null} gap
 */

/**
 * @typedef {object} View
 * @property {number} instance
 * @property {{index: number, name: string, steps: number, leaves: string[] | null}[]} instances
 * @property {number} instanceCount
 * @property {number | null} at
 * @property {number | null} order Of the current step; null before the instance has started.
 * @property {number} rank
 * @property {number} count How many steps pass the filter.
 * @property {Row[]} rows
 * @property {Lights & {leaves: string[], vars: [string, string][], time: string}} now
 */

/**
 * @typedef {object} Trace
 * @property {number} known How many instances there are.
 * @property {string[]} machines
 * @property {string[]} notes
 * @property {View | null} view Null until the machine has a step.
 */

/** @param {object} question */
async function ask(question) {
  const response = await fetch("ask", { method: "POST", body: JSON.stringify(question) });
  if (!response.ok) throw new Error(await response.text());
  return response.json();
}

/** @type {() => Promise<string>} */
export const askRevision = () => ask({ ask: "revision" });

/** @type {(machine: string | null) => Promise<Chart>} */
export const askChart = (machine) => ask({ ask: "chart", machine });

/**
 * Gives null if the machine has gone from the file.
 * @type {(machine: string, script: string[]) => Promise<Run | null>}
 */
export const askRun = (machine, script) => ask({ ask: "run", machine, script });

/**
 * The script as `statechart run` takes it.
 * @type {(machine: string, script: string[]) => Promise<Script | null>}
 */
export const askSave = (machine, script) => ask({ ask: "save", machine, script });

/** @type {(machine: string, state: string) => Promise<Script | null>} */
export const askWay = (machine, state) => ask({ ask: "way", machine, state });

/** @type {(machine: string, place: Place) => Promise<Trace | null>} */
export const askTrace = (machine, place) => ask({ ask: "trace", machine, place });

/** @type {(machine: string, place: Place, brief: boolean) => Promise<Script | null>} */
export const askExport = (machine, place, brief) => ask({ ask: "export", machine, place, brief });

/**
 * A `TypeError` is how `fetch` fails.
 * @param {Error} error
 */
export const explain = (error) =>
  error instanceof TypeError ? "The simulator does not answer. Is `statechart serve` still running?" : error.message;
