// The simulator's controls, and what becomes of a run.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { PROGRAM, click, edit, lit, onPage, read, saved, say, shown } from "./harness.js";

const GAME = read("../game.sc");
const TILL = read("../till.sc");
const HOSTILE = read("../hostile.sc").replace("Later }", '#[name = "a;b: %%{init}%% <<fork>> }"] Later }');
const SCREENS = read("../../../../examples/charts/pacman/screens.sc");
const MAIN = { isMain: true };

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

onPage("a line added above a block leaves the run as it was", SCREENS, async (page, file) => {
  await click(page, "Confirm");
  await page.getByLabel("game.player.is_done()").check();
  await say(page, "advance 6s");
  await lit(page, "GameOver");
  await edit(page, file, SCREENS.replace("state Playing", "// Here.\n state Playing"));
  await lit(page, "GameOver");
  assert.ok(await page.locator("#fault").isHidden());
}, MAIN);

const TWINS = `machine M { state A {
  on Go if { same() } => B;
  on Go if { same() } => C; } state B; state C; }`;

onPage("a block that is set by its position is followed, and a run that does change says so", TWINS, async (page, file) => {
  await say(page, "set 3:12 true", "Go");
  await lit(page, "C");
  await edit(page, file, `\n${TWINS}`);
  await shown(page, "#log li", "set 4:12 true");
  await lit(page, "C");
  await edit(page, file, TWINS.replace("=> C", "=> B"));
  await shown(page, "#fault", "Since the edit, the run ends in B, not C.");
});

onPage("the run comes back when a rename is undone, even after a click", GAME, async (page, file) => {
  await say(page, "Pause", "Start", "Hit");
  const renamed = GAME.replace(/\bStart\b/g, "Resume");
  await edit(page, file, renamed);
  await lit(page, "Paused");
  await edit(page, file, GAME);
  await lit(page, "Stunned");

  await edit(page, file, renamed);
  await click(page, "Quit");
  await lit(page, "Stuck");
  await edit(page, file, GAME);
  await page.getByLabel("Earlier runs").selectOption("3 lines, to Hit");
  await lit(page, "Stunned");
}, MAIN);

onPage("each machine keeps its run, under a new name too", GAME, async (page, file) => {
  await click(page, "Pause");
  await page.getByLabel("Machine").selectOption("Lamp");
  await lit(page, "Off");
  await click(page, "Next timer");
  await lit(page, "On");
  await edit(page, file, GAME.replace("Lamp", "Torch"));
  await shown(page, "#name", "Torch");
  await lit(page, "On");
  await page.evaluate(() => sessionStorage.clear());
  await page.reload();
  await lit(page, "On");
  await page.getByLabel("Machine").selectOption("Game");
  await lit(page, "Paused");
});

onPage("Restart keeps the settings, and the old run", GAME, async (page) => {
  await say(page, "set has_stamina true", "set stun_time 2s", "Hit");
  await click(page, "Restart");
  await lit(page, "Walking");
  assert.ok(await page.getByLabel("has_stamina").isChecked());
  assert.equal(await page.getByLabel("stun_time").inputValue(), "2s");
  await click(page, "Pause");
  await page.getByLabel("Earlier runs").selectOption("3 lines, to Hit");
  await lit(page, "Stunned");
});

onPage("each tab keeps its own run and machine, and a new tab has them all", GAME, async (page, file) => {
  const open = async () => {
    const tab = await page.context().newPage();
    await tab.goto(page.url());
    await tab.locator("#log li").first().waitFor();
    return tab;
  };
  const other = await open();
  await say(page, "Pause");
  await edit(other, file, `// Both tabs run their scripts again.\n${GAME}`);
  await page.reload();
  await lit(page, "Paused");
  await other.reload();
  await lit(other, "Walking");

  await say(other, "Hit");
  const third = await open();
  await lit(third, "Stunned");
  await third.getByLabel("Earlier runs").selectOption("1 line, to Pause");
  await lit(third, "Paused");

  await other.getByLabel("Machine").selectOption("Lamp");
  await lit(other, "Off");
  await page.reload();
  await lit(page, "Paused");
});

onPage("the run comes back when a rename under a running clock is undone", GAME, async (page, file) => {
  await say(page, "Pause", "Start", "Hit");
  // A slow answer makes sure that a tick is waiting behind the new chart.
  await page.route("**/ask", async (route) => {
    if (route.request().postDataJSON().ask === "chart") await page.waitForTimeout(300);
    await route.continue();
  });
  await click(page, "Run");
  await shown(page, "#log li", "advance");
  await edit(page, file, GAME.replace(/\bStart\b/g, "Resume"));
  await shown(page, "#fault", "Line 2");
  await edit(page, file, GAME);
  await lit(page, "Stunned");
  assert.match(await saved(page, "Save script"), /^Pause\nStart\nHit\nadvance/);
});

onPage("after an edit a stale `set` is skipped, and any other line is corrected or dropped", GAME, async (page, file) => {
  await say(page, "set stun_time 2s", "Pause", "Start", "Save", "Pause", "Start", "Hit");
  const edited = GAME.replace("stun_time()", "2s").replace(/\bStart\b/g, "Resume").replace(/\bSave\b/g, "Keep");
  await edit(page, file, edited);
  await shown(page, "#log .outcome", "skipped");
  await shown(page, "#fault", "Line 3");
  assert.equal(await saved(page, "Save script"), "# set stun_time 2s\nPause\nStart\nSave\nPause\nStart\nHit\n");
  await page.getByLabel("The line at fault").fill("Resume");
  await click(page, "Correct");
  await shown(page, "#fault", "Line 4");
  await click(page, "Drop");
  await lit(page, "Stunned");
  assert.ok(await page.getByLabel("The line at fault").isHidden());
  const output = execFileSync(PROGRAM, ["run", file, "--machine", "Game"], { input: await saved(page, "Save script") });
  assert.match(String(output), /active: Stunned\n$/);

  await page.locator("#line").fill("set stun_time 3s");
  await page.keyboard.press("Enter");
  await shown(page, "#fault", "stun_time is not a guard");
});

onPage("a payload that gives a var no value is pointed out", TILL, async (page) => {
  await say(page, "Set(2)");
  assert.equal(await page.locator("#log .doubt").count(), 0);
  await say(page, "Set(banana)");
  await shown(page, "#log .doubt", "taken as 0");
});

onPage("Restart keeps the later answers of a `then`", "machine M { state A { on Go if is_up => B; } state B; }", async (page) => {
  await say(page, "set is_up false then true");
  await click(page, "Restart");
  await shown(page, "#log li", "start over");
  await say(page, "Go");
  await shown(page, "#log .outcome", "ignored");
  await say(page, "Go");
  await lit(page, "B");
});

onPage("the page says that it is loading, and no button covers the picture", GAME, async (page) => {
  const [picture, zoom] = [await page.locator("#diagram").boundingBox(), await page.locator("#zoom").boundingBox()];
  assert.ok(picture && zoom && zoom.y >= picture.y + picture.height);
  assert.ok(await page.locator("#loading").isHidden());
  await page.route("**/ask", async (route) => {
    if (route.request().postDataJSON().ask === "chart") await page.locator("#loading").waitFor();
    await route.continue();
  });
  await page.reload();
  await lit(page, "Walking");
  assert.ok(await page.locator("#loading").isHidden());
});

const numbers = (/** @type {number} */ count) => [...Array(count).keys()];
const LARGE = `machine Large {
  events { ${numbers(40).map((n) => `#[name = "key.${n}"] Key${n}`)}, ${numbers(5).map((n) => `Spare${n}`)} }
  ${numbers(40).map((n) => `state Room${n} { state Inside${n} { on Key${39 - n} if may_${99 - n} => Room${(n + 1) % 40}; } }`).join("\n")}
}`;

onPage("a large chart opens readable, and has a way to everything", LARGE, async (page) => {
  /** @param {string} state */
  const isReadable = (state) =>
    page.waitForFunction((state) => {
      const [frame, title] = ["#diagram", `[data-state="${state}"] .sc-title`].map((selector) => document.querySelector(selector)?.getBoundingClientRect());
      return frame && title && title.height > 9 && title.top > frame.top && title.bottom < frame.bottom && title.left > frame.left && title.right < frame.right;
    }, state);
  const firstOf = (/** @type {string} */ list) => page.locator(`${list} > :visible`).first().innerText();
  await isReadable("Inside0");
  assert.deepEqual([await firstOf("#guards"), await page.locator("#guards .asked").count()], ["may_99", 1]);

  await page.keyboard.type("finside30\n");
  assert.deepEqual(await page.locator("#states .name").allInnerTexts(), ["Room30", "Inside30"]);
  await isReadable("Inside30");
  await click(page, "Take me there");
  await lit(page, "Inside30");
  await page.getByLabel("may_69").check();
  await shown(page, "#events .can", "key.9");
  assert.equal(await firstOf("#events"), "key.9");
  await page.getByLabel("Find a state").fill("Inside5");
  await page.keyboard.press("Enter");
  await isReadable("Inside5");
  await click(page, "key.9");
  await isReadable("Inside31");

  await page.getByLabel("Find an event").fill("KEY.2");
  assert.equal(await page.locator("#events > :visible").count(), 11);
  await page.getByLabel("Find a guard").fill("_77");
  assert.deepEqual(await page.locator("#guards > :visible").allInnerTexts(), ["may_77"]);
  await page.locator("#panels").evaluate((panels) => (panels.scrollTop = 1e6));
  const clock = (await page.locator("#play").boundingBox()) ?? assert.fail();
  assert.ok(clock.y > 0 && clock.y < 200);
  assert.match(await page.locator("#findings").innerText(), /^unused_event 5\s*$/);
  assert.doesNotMatch(String(await page.locator("#diagram, #events, #log").allTextContents()), /Key\d/);
}, MAIN);

const DOUBTFUL = `machine M {
  events { Key(u8), Go }
  state A { after 100ms if is_due => B; on Key(1) => B; on Go if is_due => B; }
  state B { after wait() => A; }
}`;

onPage("the log says why, and a field keeps its faulty time beside the error", DOUBTFUL, async (page) => {
  await click(page, "Run");
  await shown(page, "#log .why", "A: after 100ms if is_due => B fired in vain: is_due is false");
  await page.locator("#log li").nth(2).waitFor();
  await click(page, "Pause");
  assert.equal(await page.locator("#log .why").count(), 1);
  await say(page, "Key(2)", "Go");
  await shown(page, "#log .why", "A: on Key(1) => B: the payload does not match");
  await shown(page, "#log .why", "A: on Go if is_due => B: is_due is false");

  await page.getByLabel("wait").fill("3");
  await page.keyboard.press("Tab");
  await shown(page, "#times .fault", "3 is not a time");
  await say(page, "Go");
  assert.equal(await page.getByLabel("wait").inputValue(), "3");
  await page.getByLabel("Time to advance by").fill("5");
  await page.keyboard.press("Enter");
  await shown(page, "#advance-form .fault", "5 is not a time");
});

const DEAD_ENDS = `machine M {
  state A { on Go if is_up => Check; on Quit => ${"Far".repeat(40)}; }
  choice Check { if is_up => A; else => Stuck; }
  state Stuck; state ${"Far".repeat(40)};
}`;

onPage("findings are set as text, fit their panel, and replay a guard that changes within a step", DEAD_ENDS, async (page) => {
  const items = page.locator("#findings li");
  await items.getByRole("button", { name: "Replay" }).first().click();
  await lit(page, "Stuck");
  for (const summary of await items.locator("summary").all()) await summary.click();
  await shown(page, "#findings summary code", "Stuck");
  assert.doesNotMatch(await page.locator("#findings").innerText(), /`/);
  const overflows = (/** @type {Element[]} */ all) => all.filter((element) => element.scrollWidth > element.clientWidth + 1).length;
  assert.equal(await page.locator("#findings, #findings pre").evaluateAll(overflows), 0);
});

onPage("the log stays where it was scrolled to while the clock runs", "machine M { state A { every 20ms do tick; } }", async (page) => {
  await click(page, "Run");
  await page.locator("#log li").nth(30).waitFor();
  await page.locator("#log").evaluate((log) => (log.scrollTop = 40));
  await page.locator("#log li").nth((await page.locator("#log li").count()) + 5).waitFor();
  assert.equal(await page.locator("#log").evaluate((log) => log.scrollTop), 40);
});

onPage("a save leaves the focus and a half-typed field alone", GAME, async (page, file) => {
  await page.getByLabel("stun_time").focus();
  await page.keyboard.type("1s");
  // What going to the editor's window does: the field loses the focus, and yet is still the active one.
  await page.getByLabel("stun_time").evaluate((field) => ["change", "blur"].map((type) => field.dispatchEvent(new Event(type))));
  await edit(page, file, GAME.replace("state Stuck;", "state Stuck { after delay() if is_new => Stuck; }"));
  await page.getByLabel("is_new").waitFor();
  assert.equal(await page.locator("#log li").count(), 1);
  await page.keyboard.press("Backspace");
  await page.keyboard.type("5s\n");
  await shown(page, "#log li", "set stun_time 15s");
}, MAIN);

const TWO_WAYS = "machine M { events { Go, Stay, Pick(u8) } state A { on Go => B; on Stay | Pick(_); } state B { after 30d => A; on Pick(_); } }";

onPage("the picture's text is set in the font that it was measured in, and long times have days", TWO_WAYS, async (page) => {
  await page.waitForFunction(() => [...document.fonts].some((font) => font.status === "loaded"));
  await say(page, "Go");
  await shown(page, "#timers", "30d");
});

onPage("many small detours do not push a whole run out of the earlier ones", TWO_WAYS, async (page) => {
  await say(page, "Stay", "Stay", "Stay", "Go");
  await click(page, "Restart");
  for (let pick = 0; pick < 23; pick++) {
    await say(page, `Pick(${pick})`);
    await click(page, "Back");
  }
  const names = await page.locator("#earlier option").allTextContents();
  assert.equal(names.length, 1 + 20);
  assert.equal(names.at(-1), "4 lines, to Go");
});

onPage("a run is saved though the server gives no answer", TWO_WAYS, async (page) => {
  await say(page, "Stay", "Go");
  await page.evaluate(() => (window.fetch = () => Promise.reject(new TypeError("no answer"))));
  assert.equal(await saved(page, "Save script"), "Stay\nGo\n");
});
