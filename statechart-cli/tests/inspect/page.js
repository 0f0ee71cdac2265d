// Uses the simulator's page in Chromium. `serve.rs` runs this, with the program's path in STATECHART.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { after, test } from "node:test";
import { chromium } from "playwright-core";

/** @import { Page } from "playwright-core" */

const PROGRAM = process.env.STATECHART ?? "statechart";
const GAME = readFileSync(new URL("game.sc", import.meta.url), "utf8");
const TILL = readFileSync(new URL("till.sc", import.meta.url), "utf8");
const HOSTILE = readFileSync(new URL("hostile.sc", import.meta.url), "utf8");

const folders = (process.env.PATH ?? "").split(delimiter);
const executablePath = folders.map((folder) => join(folder, "chromium")).find(existsSync);
const browser = await chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
after(() => browser.close());

/**
 * Also fails if the page logs an error, as it does for a breach of its policy, or asks another server.
 * @param {string} name
 * @param {string} chart
 * @param {(page: Page, file: string) => Promise<void>} use
 */
function onPage(name, chart, use) {
  test(name, async (context) => {
    const folder = mkdtempSync(join(tmpdir(), "statechart"));
    const file = join(folder, "chart.sc");
    writeFileSync(file, chart);
    const page = await browser.newPage({ colorScheme: "light" });
    const server = spawn(PROGRAM, ["serve", file, "--port", "0"], { stdio: ["ignore", "pipe", "ignore"] });
    context.after(async () => {
      await page.close();
      server.kill();
      rmSync(folder, { recursive: true });
    });
    const url = String(await once(server.stdout, "data")).trim();
    /** @type {string[]} */
    const faults = [];
    page.on("pageerror", (error) => faults.push(error.message));
    page.on("console", (message) => message.type() === "error" && faults.push(message.text()));
    page.on("request", (request) => request.url().includes(url) || faults.push(request.url()));
    await page.goto(url);
    await page.locator("#log li").waitFor();
    await use(page, file);
    assert.deepEqual(faults, []);
  });
}

/** @type {(page: Page, name: string) => Promise<void>} */
const click = (page, name) => page.getByRole("button", { name, exact: true }).click();
/** @type {(page: Page, state: string, how?: string) => Promise<void>} */
const lit = (page, state, how = "active") => page.locator(`.${how}[data-state="${state}"]`).waitFor();
/** @type {(page: Page, selector: string, text: string) => Promise<void>} */
const shown = (page, selector, text) => page.locator(selector, { hasText: text }).first().waitFor();

onPage("the controls make a run that `statechart run` repeats", GAME, async (page, file) => {
  await page.getByLabel("has_stamina").check();
  await page.getByLabel("Payload of Key").fill("Key::Shift");
  await click(page, "Key");
  await lit(page, "Running");
  await shown(page, ".taken", "puff");
  await click(page, "update");
  await shown(page, "#log .actions", "step");
  await page.locator(".sc-edge text", { hasText: "Pause" }).click();
  await lit(page, "Running", "suspended");
  await shown(page, "#timers", "frozen");
  assert.deepEqual(await page.locator("#events .can").allTextContents(), ["Start", "Quit"]);
  await click(page, "Start");
  await page.getByLabel("Payload of Hit").fill("damage: 3");
  await click(page, "Hit");
  await click(page, "Save");
  await shown(page, "#deferred", "Save");
  await page.getByLabel("write").check();
  await page.getByLabel("stun_time").fill("2s");
  await page.keyboard.press("Enter");
  await shown(page, "#timers", "2s");
  await click(page, "Next timer");
  await shown(page, "#log .outcome", "error (write)");

  const [download] = await Promise.all([page.waitForEvent("download"), click(page, "Save script")]);
  const path = await download.path();
  const lines = execFileSync(PROGRAM, ["run", file, "--machine", "Game", "--json"], { input: readFileSync(path) });
  assert.match(String(lines), /"error":"write","actions":\["write"\],"active":\["Walking"\]}\n$/);

  await shown(page, "#findings", "dead_end");
  await click(page, "Replay");
  await lit(page, "Stuck");
  await page.locator("#script-file").setInputFiles(path);
  await shown(page, "#log .outcome", "error (write)");
});

onPage("the keyboard steps, goes back, moves the picture and changes the theme", GAME, async (page) => {
  await page.keyboard.type("/Paws\n");
  await shown(page, "#fault", "has no event Paws");
  await page.keyboard.press("ControlOrMeta+a");
  await page.keyboard.type("Pause\n");
  await lit(page, "Paused");
  await page.keyboard.press("Escape");
  await page.keyboard.press("[");
  await lit(page, "Walking");
  await page.keyboard.press("]");
  await lit(page, "Paused");

  const box = async () => (await page.locator(".sc-diagram").boundingBox()) ?? assert.fail();
  const fitted = await box();
  await page.keyboard.press("ArrowLeft");
  assert.ok((await box()).x > fitted.x);
  await page.keyboard.press("+");
  assert.ok((await box()).width > fitted.width);
  await page.keyboard.press("0");
  assert.deepEqual(await box(), fitted);
  await page.mouse.move(600, 300);
  await page.mouse.down();
  await page.mouse.move(600, 350);
  await page.mouse.up();
  assert.equal(Math.round((await box()).y - fitted.y), 50);

  const paper = () => page.locator(".sc-paper").evaluate((paper) => getComputedStyle(paper).fill);
  await page.emulateMedia({ colorScheme: "dark" });
  assert.equal(await paper(), "rgb(15, 19, 26)");
  await page.keyboard.press("d");
  assert.equal(await paper(), "rgb(255, 255, 255)");
});

onPage("the clock runs, in one line until something happens, and leaves a message up", GAME, async (page) => {
  await page.getByLabel("Machine").selectOption("Lamp");
  await lit(page, "Off");
  await click(page, "Run");
  await page.keyboard.type("/Flop\n");
  await lit(page, "On");
  await click(page, "Pause");
  await shown(page, "#fault", "has no event Flop");
  assert.match(await page.locator("#log li").nth(1).innerText(), /^advance \d\d+ ticks\s+Off → On$/);
});

onPage("the run outlives edits, errors and a reload", GAME, async (page, file) => {
  await click(page, "Pause");
  await lit(page, "Paused");
  writeFileSync(file, GAME.replace("push Paused", "push Pawsed"));
  await shown(page, "#errors", "there is no state `Pawsed`");
  await lit(page, "Paused");
  writeFileSync(file, GAME.replaceAll("Paused", "Halted"));
  await lit(page, "Halted");
  assert.ok(await page.locator("#errors").isHidden());
  await page.reload();
  await lit(page, "Halted");
  writeFileSync(file, GAME.replace(/\bPause\b/g, "Halt"));
  await shown(page, "#fault", "Line 1: Game has no event Pause");
});

onPage("vars show their values, and a result is typed in", TILL, async (page) => {
  assert.deepEqual(await page.locator("#events button").allTextContents(), ["Buy", "Set", "Roll"]);
  await click(page, "Advance");
  await shown(page, "#vars li", "Open.since1s");
  await page.getByLabel("charge").fill("Ok(4)");
  await page.keyboard.press("Enter");
  await click(page, "Buy");
  await shown(page, "#vars li", "level4");
});

onPage("names and docs stay text", HOSTILE, async (page) => {
  await shown(page, "#status", `q"uote' <b>&amp; \\N \\`);
  await click(page, "a;b: %%{init}%% <<fork>> }");
  await shown(page, "#deferred", "<<fork>>");
  await page.locator(".sc-edge text", { hasText: "direction" }).click();
  await shown(page, "#log .moves", "<b>&amp;");
  assert.equal(await page.locator("body script, #status b, .moves b").count(), 0);
});
