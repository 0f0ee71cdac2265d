// The page with a trace: the stored one of two kiosks, whole or as it grows.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { appendFileSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { PROGRAM, click, edit, lit, onPage, read, shown } from "./harness.js";

/** @import { Page } from "playwright-core" */

const KIOSK = read("../../../../tests/recording/format-1/kiosk.sc");
const TRACE = read("../../../../tests/recording/format-1/kiosk.trace");
const WHOLE = { trace: TRACE, isMain: true };
/** In milliseconds. */
const SEVERAL_REFRESHES = 400;

/** @type {(from: number, to?: number) => string} */
const lines = (from, to) => TRACE.split(/(?<=\n)/).slice(from, to).join("");
/** @type {(page: Page, text: string) => Promise<void>} */
const current = (page, text) => shown(page, "#steps [aria-current]", text);
/** @type {(page: Page) => Promise<string[]>} */
const calls = (page) => page.locator("#steps li > b").allInnerTexts();

onPage("a trace is followed as it appears and grows, and afresh when it is truncated or replaced", KIOSK, async (page, _, trace) => {
  await shown(page, "#notes", "Waiting for");
  writeFileSync(trace, `booting\n${lines(0, 5)}${lines(5, 6).slice(0, 150)}`);
  await current(page, "send Back");
  await lit(page, "Idle");
  appendFileSync(trace, lines(5, 6).slice(150));
  await lit(page, "Ready");
  await shown(page, ".taken", "Coin(value)");
  assert.ok(await page.locator("#notes").isHidden());

  await click(page, "Pause");
  await page.getByRole("button", { name: "Follow" }).waitFor();
  appendFileSync(trace, lines(6, 10));
  await shown(page, "#steps li", "send Help");
  await current(page, "send Coin");
  await lit(page, "Ready");
  await click(page, "Follow");
  await lit(page, "Helping");
  await lit(page, "Ready", "suspended");

  writeFileSync(trace, lines(0, 1));
  await shown(page, "#place", "1 of 1,");
  writeFileSync(`${trace}.new`, lines(9, 11));
  renameSync(`${trace}.new`, trace);
  await shown(page, "#steps .gap", "in mid-run");
  await lit(page, "Helping");
  await click(page, "Go on in the simulator");
  await shown(page, "#fault", "the trace does not have the machine's start");
  await shown(page, "#log li", "restore in Helping");
}, { trace: null, isMain: true });

onPage("the timeline is scrubbed and stepped, and each step says what Rust answered, or why not", KIOSK, async (page) => {
  await shown(page, "#place", "10 of 10, at 41s");
  await page.getByLabel("Timeline").fill("1");
  await current(page, "is_real: false");
  await current(page, "Idle: on Coin(0): the payload does not match");
  await current(page, "is_real(value) is false");
  await lit(page, "Idle");
  await page.keyboard.press("]");
  await current(page, "no active state takes Back, only Helping");
  await click(page, "Forward");
  await current(page, "patience: 30s");
  await shown(page, "#vars li", "credit5");
  await page.locator("#steps li", { hasText: "advance 40s" }).click();
  await current(page, "fired in vain: { credit < 2 } is false");
  await click(page, "Back");
  await current(page, "Helping: on Back => pop");

  const slider = (await page.getByLabel("Timeline").boundingBox()) ?? assert.fail();
  await page.mouse.move(slider.x + slider.width / 2, slider.y + slider.height / 2);
  await page.mouse.down();
  await page.mouse.move(slider.x + 1, slider.y + slider.height / 2, { steps: 8 });
  await page.mouse.up();
  await current(page, "start");
}, WHOLE);

onPage("a slow click lands on a step that was scrolled to while following", KIOSK, async (page) => {
  await shown(page, "#place", "10 of 10");
  await page.locator("#steps li", { hasText: "start" }).first().click({ delay: SEVERAL_REFRESHES });
  await shown(page, "#place", "1 of 10");
}, { trace: TRACE });

onPage("the steps stay scrolled to their end while an earlier one is shown", KIOSK, async (page) => {
  await page.getByLabel("Timeline").fill("0");
  await current(page, "start");
  const steps = page.locator("#steps");
  const end = await steps.evaluate((list) => (list.scrollTo(0, list.scrollHeight), list.scrollTop));
  assert.ok(end > 0);
  await page.waitForTimeout(SEVERAL_REFRESHES);
  assert.equal(await steps.evaluate((list) => list.scrollTop), end);
}, { trace: TRACE });

onPage("steps are filtered by state and by event", KIOSK, async (page) => {
  await page.getByLabel("Only steps in this state").selectOption("Helping");
  await shown(page, "#place", "3 of 3");
  await page.getByLabel("Timeline").fill("0");
  await current(page, "send Help");
  assert.deepEqual(await calls(page), ["send Help", "send Buy", "send Back"]);
  await page.getByLabel("Only steps with this event").selectOption("Buy");
  await page.keyboard.press("Escape");
  await page.keyboard.press("]");
  await current(page, "only Ready (suspended)");
  assert.deepEqual(await calls(page), ["send Buy"]);
  await page.getByLabel("Only steps in this state").selectOption("");
  await page.getByLabel("Only steps with this event").selectOption("");
  await page.getByLabel("Also calls in which nothing happened").check();
  await shown(page, "#steps li", "poll");
}, { trace: TRACE });

onPage("instances are listed by name, as text, and each is shown at the same moment", KIOSK, async (page) => {
  await shown(page, "#instances button", "Kiosk 2 Closed");
  assert.deepEqual(await page.locator("#instances b").allInnerTexts(), ["Hall <b>1</b>", "Kiosk 2"]);
  await page.locator("#steps li", { hasText: "send Help" }).click();
  await shown(page, "#instances button", "Kiosk 2 Idle");
  await page.getByRole("button", { name: "Kiosk 2" }).click();
  await current(page, "deferred");
  await lit(page, "Idle");
  await click(page, "Follow");
  await lit(page, "Closed");
  await shown(page, "#steps .outcome", "interrupted");
}, WHOLE);

onPage("from a step, the run goes on in the simulator", KIOSK, async (page) => {
  await page.locator("#steps li", { hasText: "send Help" }).click();
  await lit(page, "Helping");
  await click(page, "Go on in the simulator");
  await shown(page, "#timers", "frozen29s");
  await shown(page, "#vars li", "Ready.is_littrue");
  assert.ok(await page.getByLabel("is_real").isChecked());
  await page.locator("#events").getByRole("button", { name: "Close" }).click();
  await lit(page, "Closed");
  await click(page, "Trace");
  await lit(page, "Helping");
}, WHOLE);

onPage("the run so far is exported as a script that `statechart run` repeats", KIOSK, async (page, file) => {
  await page.locator("#steps li", { hasText: "advance 40s" }).click();
  await current(page, "advance 40s");
  const [download] = await Promise.all([page.waitForEvent("download"), click(page, "Export script")]);
  const output = execFileSync(PROGRAM, ["run", file, "--json"], { input: readFileSync(await download.path()) });
  const steps = String(output).trim().split("\n").map((line) => JSON.parse(line).active.join());
  assert.deepEqual(steps, ["Idle", "Idle", "Idle", "Ready", "Ready", "Ready", "Helping", "Helping", "Ready", "Ready"]);
}, { trace: TRACE });

onPage("a trace of another version says so, and shows what matches", KIOSK, async (page, file) => {
  await edit(page, file, `// A comment is no other version.\n${KIOSK}`);
  assert.ok(await page.locator("#notes").isHidden());
  await edit(page, file, KIOSK.replaceAll("Helping", "Manual"));
  await shown(page, "#notes", "another version of Kiosk");
  await shown(page, "#steps .stranger", "Shop: on Help => push Helping (not in this version)");
  await page.locator("#steps li", { hasText: "patience: 30s" }).click();
  await lit(page, "Ready");
  await shown(page, ".taken", "Coin(value)");
}, { trace: TRACE });

onPage("a run does not go on in other states than those recorded", KIOSK, async (page, file) => {
  await page.locator("#steps li", { hasText: "send Help" }).click();
  await current(page, "send Help");
  await edit(page, file, KIOSK.replace("Helping { on", "Helping { state Inside; on"));
  await click(page, "Go on in the simulator");
  await shown(page, "#fault", "cannot start in exactly Helping");
  assert.ok(await page.locator("#steps").isVisible());
}, { trace: TRACE });

const MARKUP = '<img src=x onerror=alert(1)>`<i>`';

onPage("whatever a trace names stays text", KIOSK, async (page) => {
  await shown(page, "#status", MARKUP);
  await shown(page, "#steps .stranger", MARKUP);
  await shown(page, "#vars", MARKUP);
  assert.equal(await page.locator("body img, body i").count(), 0);
}, { trace: TRACE.replaceAll(/Idle|is_real|credit|Coin|handled|Hall/g, MARKUP) });
