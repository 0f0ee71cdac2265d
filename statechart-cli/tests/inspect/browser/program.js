// The page with the trace of a real program, `program.rs`, which is started again and again.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { PROGRAM, click, edit, lit, onPage, read, saved, say, shown } from "./harness.js";

/** @import { Page } from "playwright-core" */

const DOOR = read("../program.rs").match(/^statechart! {$(.*?)^}/ms)?.[1] ?? assert.fail();
const EMPTY = { trace: "" };

/**
 * Runs the program to its end.
 * @param {"EMPTIED_TRACE" | "STATECHART_TRACE"} variable The second adds to the file.
 * @param {string} trace
 * @param {string[]} lines
 */
function run(variable, trace, ...lines) {
  const options = { input: lines.join("\n"), env: { ...process.env, [variable]: trace } };
  execFileSync(process.env.TESTS ?? assert.fail(), ["--ignored", "--exact", "program::doors"], options);
}

/** @type {(page: Page, text: string | RegExp) => Promise<void>} */
const chosen = (page, text) => shown(page, "#instances [aria-pressed=true]", text);
/** @type {(page: Page) => Promise<string[]>} */
const calls = (page) => page.locator("#steps li > b").allInnerTexts();

for (const variable of /** @type {const} */ (["EMPTIED_TRACE", "STATECHART_TRACE"])) {
  onPage(`a restart is announced, and keeps the pause and the instance, with ${variable}`, DOOR, async (page, _, trace) => {
    run(variable, trace, "start Front", "start Back", "1 Push");
    await page.getByRole("button", { name: "Back Open" }).click();
    await lit(page, "Open");
    assert.ok(await page.locator("#notes").isHidden());
    await click(page, "Pause");
    await page.getByRole("button", { name: "Follow" }).waitFor();

    run(variable, trace, "start Back", "start Front");
    await shown(page, "#notes", "has been started again, and this is an earlier run");
    run(variable, trace, "start Back", "start Front", "0 Push", "0 Knock");
    await shown(page, "#notes", "The latest is run 3");
    await chosen(page, /^Back.* Open$/);
    assert.deepEqual(await calls(page), ["start", "send Push"]);

    await click(page, "Follow");
    await chosen(page, /^Back.* Closed$/);
    await shown(page, "#notes", "This is run 3");
    assert.deepEqual(await calls(page), ["start", "send Push", "send Knock"]);
  }, { trace: "", isMain: true });

  onPage(`an instance with no lasting name is followed into the next run, with ${variable}`, DOOR, async (page, _, trace) => {
    run(variable, trace, "start", "start", "1 Knock");
    await page.getByRole("button", { name: "Door 2" }).click();
    await shown(page, "#steps li", "send Knock");
    run(variable, trace, "start", "start", "1 Push");
    await lit(page, "Open");
    await shown(page, "#notes", "This is run 2");
    run(variable, trace, "start Port 1", "start Port 2");
    await chosen(page, "Port 2");
    run(variable, trace, "start Port 3", "start Port 4");
    await chosen(page, "Port 4");
  }, EMPTY);
}

onPage("the attribute is asked for only if the chart lacks it", DOOR, async (page, file) => {
  await shown(page, "#notes", /^The trace has no steps yet. Start the program that writes it.$/);
  await edit(page, file, DOOR.replace("#[statechart(trace)]", ""), { isLit: false });
  await shown(page, "#notes", "Door needs #[statechart(trace)]");
}, EMPTY);

onPage("the step that panicked is exported and continued", DOOR, async (page, file, trace) => {
  run("EMPTIED_TRACE", trace, "start", "0 Push", "0 Push", "0 Kick", "0 Knock");
  await shown(page, "#steps .gap", "the step before this one did not run to its end");
  await page.locator("#steps li", { hasText: "interrupted" }).click();
  await shown(page, "#steps [aria-current]", "send Kick");
  const script = await saved(page, "Export script");
  assert.match(script, /send Push\nsend Push\nset { true } true\nsend Kick\n$/);
  assert.match(String(execFileSync(PROGRAM, ["run", file], { input: script })), /active: Broken\n$/);
  await click(page, "Go on in the simulator");
  await lit(page, "Broken");
  await shown(page, "#fault", "Step 3 panicked");
}, EMPTY);

onPage("ignored steps are singled out, and an instance that has not started is not lit", DOOR, async (page, _, trace) => {
  run("EMPTIED_TRACE", trace, "start", "0 Knock", "0 5", "0 Push", "start", "1 Push");
  await page.getByRole("button", { name: "Door 2 Open" }).waitFor();
  await page.getByLabel("Only steps with this outcome").selectOption("Ignored events");
  await shown(page, "#place", "1 of 1,");
  assert.deepEqual(await calls(page), ["send Knock"]);
  await page.locator("#steps li").click();
  await page.getByLabel("Only steps with this outcome").selectOption("");
  await page.getByRole("button", { name: "Door 2 not started" }).click();
  await shown(page, "#place", "Not started");
  assert.equal(await page.locator("#diagram .active, #steps [aria-current]").count(), 0);
  await click(page, "Forward");
  await shown(page, "#steps [aria-current]", "start");
}, EMPTY);

onPage("times are rounded for reading in both modes, and stay exact in a script", DOOR, async (page, _, trace) => {
  run("EMPTIED_TRACE", trace, "start", "0 803316683332", "0 Push", "0 30000000001");
  await shown(page, "#place", "at 13min 53.317s");
  await page.getByLabel("Also calls in which nothing happened").check();
  await shown(page, "#steps b", /^advance 30s$/);
  await click(page, "Go on in the simulator");
  await shown(page, "#elapsed", /^13min 53.317s$/);
  await shown(page, "#timers b", /^59min 30s$/);
  await shown(page, "#log b", /^advance 30s$/);
  assert.match(await saved(page, "Save script"), /advance 30000000001ns/);
}, EMPTY);

onPage("the simulator's errors do not show under the trace", DOOR, async (page, file, trace) => {
  run("EMPTIED_TRACE", trace, "start", "0 Push");
  await lit(page, "Open");
  await click(page, "Simulator");
  await say(page, "Knock");
  await click(page, "Trace");
  await edit(page, file, DOOR.replaceAll("Knock", "Tap"));
  await shown(page, "#notes", "another version");
  assert.ok(await page.locator("#fault").isHidden());
  await click(page, "Simulator");
  await shown(page, "#fault", "has no event Knock");
}, EMPTY);
