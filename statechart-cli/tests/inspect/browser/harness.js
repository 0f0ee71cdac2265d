// Opens the page in a browser. `serve.rs` runs the tests, with the program's path in STATECHART,
// its own in TESTS, and with BROWSER set to `firefox` for those that are marked for it too.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { after, test } from "node:test";
import { chromium, firefox } from "playwright-core";

/** @import { Page } from "playwright-core" */
/** @typedef {{trace?: string | null, isMain?: boolean}} Options A trace of null does not exist yet. */

export const PROGRAM = process.env.STATECHART ?? "statechart";
const IS_FIREFOX = process.env.BROWSER === "firefox";

/** @param {string} path From this folder. */
export const read = (path) => readFileSync(new URL(path, import.meta.url), "utf8");

/** @param {string[]} names */
function find(...names) {
  const folders = (process.env.PATH ?? "").split(delimiter);
  return names.flatMap((name) => folders.map((folder) => join(folder, name))).find(existsSync);
}

// The channel is an installed Firefox, driven by WebDriver BiDi. Playwright after 1.64 asks it for
// a command that Firefox 153 lacks.
const browser = await (IS_FIREFOX
  ? firefox.launch({ channel: "moz-firefox", executablePath: find("firefox-esr", "firefox") })
  : chromium.launch({ executablePath: find("chromium"), args: ["--disable-gpu", "--disable-quic"] }));
after(() => browser.close());

/**
 * Also fails if the page logs an error, as it does for a breach of its policy, or asks another server.
 * @param {string} name
 * @param {string} chart
 * @param {(page: Page, file: string, trace: string) => Promise<void>} use
 * @param {Options} options
 */
export function onPage(name, chart, use, { trace, isMain } = {}) {
  if (IS_FIREFOX && !isMain) return;
  test(name, async (context) => {
    const folder = mkdtempSync(join(tmpdir(), "statechart"));
    const [file, traceFile] = [join(folder, "chart.sc"), join(folder, "run.trace")];
    writeFileSync(file, chart);
    if (typeof trace === "string") writeFileSync(traceFile, trace);
    const tabs = await browser.newContext({ colorScheme: "light" });
    const page = await tabs.newPage();
    const options = ["--port", "0", ...(trace === undefined ? [] : ["--trace", traceFile])];
    const server = spawn(PROGRAM, ["serve", file, ...options], { stdio: ["ignore", "pipe", "ignore"] });
    context.after(async () => {
      await tabs.close();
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
    await page.locator(trace === undefined ? "#log li" : "#steps li, #notes p").first().waitFor();
    await use(page, file, traceFile);
    assert.deepEqual(faults, []);
  });
}

/** @type {(page: Page, name: string) => Promise<void>} */
export const click = (page, name) => page.getByRole("button", { name, exact: true }).click();
/** @type {(page: Page, state: string, how?: string) => Promise<void>} */
export const lit = (page, state, how = "active") => page.locator(`.${how}[data-state="${state}"]`).waitFor();
/** @type {(page: Page, selector: string, text: string | RegExp) => Promise<void>} */
export const shown = (page, selector, text) => page.locator(selector, { hasText: text }).first().waitFor();

/**
 * Types lines of a script, and waits until each has run.
 * @param {Page} page
 * @param {string[]} lines
 */
export async function say(page, ...lines) {
  for (const line of lines) {
    await page.locator("#line").fill(line);
    await page.locator("#line").press("Enter");
    await page.waitForFunction(() => /** @type {HTMLInputElement} */ (document.getElementById("line")).value === "");
  }
}

/**
 * Saves the chart, and waits until the page shows the new one.
 * @param {Page} page
 * @param {string} file
 * @param {string} chart
 */
export async function edit(page, file, chart, { isLit = true } = {}) {
  const [old, ran] = [await page.locator(".sc-diagram").elementHandle(), page.locator(".sc-diagram .active").first()];
  writeFileSync(file, chart);
  await page.waitForFunction((svg) => !svg?.isConnected, old);
  if (isLit) await ran.waitFor();
}

/**
 * Clicks the button, and gives the text of the file that the page then offers.
 * @param {Page} page
 * @param {string} button
 */
export async function saved(page, button) {
  const [download] = await Promise.all([page.waitForEvent("download"), click(page, button)]);
  return readFileSync(await download.path(), "utf8");
}
