// Runs the grammar on the engine that VS Code uses.

import assert from "node:assert/strict";
import { readFileSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { createOnigScanner, createOnigString, loadWASM } from "vscode-oniguruma";
import { type IGrammar, INITIAL, Registry, parseRawGrammar } from "vscode-textmate";

const wasm = readFileSync(require.resolve("vscode-oniguruma/release/onig.wasm"));
const path = "syntaxes/statechart.tmLanguage.json";
const registry = new Registry({
  onigLib: loadWASM(new Uint8Array(wasm).buffer).then(() => ({ createOnigScanner, createOnigString })),
  loadGrammar: (scope: string) =>
    Promise.resolve(scope === "source.statechart" ? parseRawGrammar(readFileSync(path, "utf8"), path) : null),
});

async function grammar(): Promise<IGrammar> {
  return (await registry.loadGrammar("source.statechart")) ?? assert.fail("no grammar");
}

/** A line, with `$` before a token; then the token's text and its innermost scope. */
const cases: [string, string, string][] = [
  ["pub $machine Door {", "machine", "storage.type"],
  ["state $tür;", "tür", "entity.name.type"],
  ["on $push => Open;", "push", "variable.other.enummember"],
  ["on $done => Open;", "done", "keyword.control"],
  ["on Go => $push Menu;", "push", "keyword.control"],
  ["on Go => $r#pop;", "r#pop", "entity.name.type"],
  ["on Go do $stop_motor;", "stop_motor", "entity.name.function"],
  ["on Go if $in(A) => B;", "in", "keyword.control"],
  ["enter do dial().$await?;", "await", "keyword.control"],
  ["assert never in(A) $for more than 3s;", "for more than", "keyword.other"],
  ["after $1.5s => A;", "1.5s", "constant.numeric"],
  ["after $150 ticks => A;", "150 ticks", "constant.numeric"],
  ["$/// state A;", "/// state A;", "comment.line.documentation"],
  ["/* /* */$ state A; */", " state A; ", "comment.block"],
  ['import "$a//b.sc";', "a//b.sc", "string.quoted.double"],
  ["on Go do {$ state.on() };", " state.on() ", "meta.embedded.block.rust"],
  [`on Go do { if a { f('}', "}", r#"}"}"#) } }; $exit do b;`, "exit", "keyword.other"],
  ["$first on Hot => Fault;", "first", "storage.modifier"],
  ["on Go do $first;", "first", "entity.name.function"],
  ["$internal events { Held }", "internal", "storage.modifier"],
  ["$timer resend after 1s;", "timer", "storage.type"],
  ["on Ack do $stop resend;", "stop", "keyword.control"],
  ["on Ack do $stop;", "stop", "entity.name.function"],
  ["$var tries: 0..=3;", "var", "storage.type"],
  ["$task dial(address) => Dialled;", "task", "storage.type"],
  ["$stopwatch held;", "stopwatch", "storage.type"],
  ["on Go do $tries += 1;", "tries", "variable.other"],
  ["on Go if $seg.rst => A;", "seg", "variable.other"],
  ["choice C $match roll() { _ => A; }", "match", "keyword.control"],
  ["events<'a> { Line(&'a str) } $state A;", "state", "storage.type"],
];

for (const [marked, text, scope] of cases) {
  void test(marked, async () => {
    const line = marked.replace("$", "");
    const { tokens } = (await grammar()).tokenizeLine(line, INITIAL);
    const token = tokens.find((candidate) => candidate.startIndex === marked.indexOf("$")) ?? assert.fail("no token");
    assert.deepEqual(
      [line.slice(token.startIndex, token.endIndex), token.scopes.at(-1)?.replace(".statechart", "")],
      [text, scope],
    );
  });
}

void test("no example leaves a string, comment or block open", async () => {
  const [folder, loaded] = ["../../examples/charts", await grammar()];
  const charts = readdirSync(folder, { encoding: "utf8", recursive: true }).filter((path) => path.endsWith(".sc"));
  assert.notEqual(charts.length, 0);
  for (const chart of charts) {
    const lines = readFileSync(join(folder, chart), "utf8").split("\n");
    const end = lines.reduce((stack, line) => loaded.tokenizeLine(line, stack).ruleStack, INITIAL);
    assert.equal(end.depth, 1, chart);
  }
});
