// Installs the packaged extension in code-server, opens that in Chromium, and has `inside.ts` use it.
// `code-server` and `chromium` must be on the PATH, and the program's path in STATECHART.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { copyFileSync, existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { createInterface } from "node:readline";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { chromium } from "playwright-core";

const INSIDE = {
  name: "inside",
  publisher: "test",
  version: "0.0.0",
  engines: { vscode: "^1.91.0" },
  main: "inside.js",
  activationEvents: ["onStartupFinished"],
};

void test("the extension serves a chart in a real editor", { timeout: 120_000 }, async (context) => {
  const home = mkdtempSync(join(tmpdir(), "statechart-"));
  const [project, extensions] = [join(home, "project"), join(home, "extensions")];
  const inside = join(extensions, "test.inside-0.0.0");
  mkdirSync(project);
  mkdirSync(inside, { recursive: true });
  writeFileSync(join(inside, "package.json"), JSON.stringify(INSIDE));
  copyFileSync("dist/inside.js", join(inside, "inside.js"));
  writeFileSync(join(home, "config.yaml"), "bind-addr: 127.0.0.1:0\nauth: none\n");
  const settings = {
    "statechart.path": process.env.STATECHART,
    "telemetry.telemetryLevel": "off",
    "extensions.autoCheckUpdates": false,
    "workbench.enableExperiments": false,
    "chat.disableAIFeatures": true,
  };
  mkdirSync(join(home, "User"));
  writeFileSync(join(home, "User", "settings.json"), JSON.stringify(settings));
  mkdirSync(join(home, "Machine"));
  writeFileSync(join(home, "Machine", "settings.json"), JSON.stringify(settings));
  const options = ["--config", join(home, "config.yaml"), "--user-data-dir", home, "--extensions-dir", extensions];
  const env = { ...process.env, EXTENSIONS_GALLERY: "{}" };
  execFileSync("code-server", [...options, "--install-extension", "statechart.vsix"], { env });

  const quiet = ["--disable-telemetry", "--disable-update-check", "--disable-workspace-trust"];
  const server = spawn("code-server", [...options, ...quiet], { env, detached: true, stdio: ["ignore", "pipe", "inherit"] });
  const folders = (process.env.PATH ?? "").split(delimiter);
  const executablePath = folders.map((folder) => join(folder, "chromium")).find(existsSync);
  const launching = chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
  context.after(async () => {
    // Its whole group, which holds the extensions' process and the language server.
    if (server.pid !== undefined) process.kill(-server.pid);
    await once(server, "exit");
    await (await launching).close();
    rmSync(home, { recursive: true, maxRetries: 10 });
  });
  let address = "";
  for await (const line of createInterface(server.stdout)) {
    address = /http:\/\/127\.0\.0\.1:\d+/.exec(line)?.[0] ?? "";
    if (address !== "") break;
  }
  server.stdout.resume();

  const page = await (await launching).newPage();
  await page.route(
    (url) => url.origin !== address,
    (route) => route.abort(),
  );
  await page.goto(`${address}/?folder=${encodeURIComponent(project)}`);
  const verdict = join(project, "verdict");
  while (!existsSync(verdict)) await sleep(100, undefined, { signal: context.signal });
  assert.equal(readFileSync(verdict, "utf8"), "passed");

  const colourOf = (word: string) =>
    page.locator(".view-line span span", { hasText: word }).first().getAttribute("class");
  while ((await colourOf("machine")) === (await colourOf("Door"))) await sleep(100, undefined, { signal: context.signal });
});
