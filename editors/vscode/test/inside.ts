// An extension that uses ours through the editor's own commands. `editor.test.ts` reads its verdict.

import assert from "node:assert/strict";
import { renameSync, writeFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import * as vscode from "vscode";

const DOOR = `import "blink.sc";
machine Door {
    /// Shut tight.
    state Closed { on Push => Opn; }
    state Open {include Blink;on Push=>Closed;}
}
`;
const BLINK = "fragment Blink { state Lit { on Tick => Lit; } }";

export async function activate(): Promise<void> {
  const folder = vscode.workspace.workspaceFolders?.[0]?.uri;
  if (folder === undefined) return;
  const verdict = await use(folder).then(
    () => "passed",
    (fault: unknown) => (fault instanceof Error ? (fault.stack ?? "") : String(fault)),
  );
  writeFileSync(`${folder.fsPath}/draft`, verdict);
  renameSync(`${folder.fsPath}/draft`, `${folder.fsPath}/verdict`);
}

async function findingsBecome(uri: vscode.Uri, expected: RegExp): Promise<void> {
  const shown = () => vscode.languages.getDiagnostics(uri).map((finding) => finding.message).join("\n");
  for (let tries = 0; tries < 600 && !expected.test(shown()); tries++) await sleep(100);
  assert.match(shown(), expected);
}

async function use(folder: vscode.Uri): Promise<void> {
  const [door, blink] = [vscode.Uri.joinPath(folder, "door [1].sc"), vscode.Uri.joinPath(folder, "blink.sc")];
  writeFileSync(door.fsPath, DOOR);
  writeFileSync(blink.fsPath, BLINK);
  const editor = await vscode.window.showTextDocument(door);
  const { document } = editor;
  const at = (text: string) => document.positionAt(document.getText().indexOf(text));
  const ask = <T>(provider: string, ...rest: unknown[]) =>
    vscode.commands.executeCommand<T>(`vscode.execute${provider}Provider`, door, ...rest);
  assert.equal(document.languageId, "statechart");
  await findingsBecome(door, /there is no state `Opn`/);

  const offers = await ask<vscode.CompletionList>("CompletionItem", at("Opn"));
  assert.ok(offers.items.some((item) => item.label === "Open" && item.kind === vscode.CompletionItemKind.EnumMember));
  await editor.edit((edit) => {
    edit.insert(at("Opn").translate(0, 2), "e");
  });
  await findingsBecome(door, /^$/);

  const [hover] = await ask<vscode.Hover[]>("Hover", at("Closed"));
  const { value } = hover?.contents[0] as vscode.MarkdownString;
  assert.match(value.replaceAll("&nbsp;", " "), /Shut tight.*Ways in/s);
  const [definition] = await ask<vscode.Location[]>("Definition", at("Blink"));
  assert.equal(definition?.uri.fsPath, blink.fsPath);
  const [machine] = await ask<vscode.DocumentSymbol[]>("DocumentSymbol");
  assert.deepEqual(machine?.children.map((child) => child.name), ["Closed", "Open"]);

  await vscode.workspace.applyEdit(await ask<vscode.WorkspaceEdit>("DocumentRename", at("Closed"), "Shut"));
  const layout = new vscode.WorkspaceEdit();
  layout.set(door, await ask<vscode.TextEdit[]>("FormatDocument", { tabSize: 4, insertSpaces: true }));
  await vscode.workspace.applyEdit(layout);
  assert.match(document.getText(), /state Open \{ include Blink; on Push => Shut; \}/);

  writeFileSync(blink.fsPath, BLINK.replace("Blink", "Wink"));
  await findingsBecome(door, /`Blink`/);

  const unsaved = await vscode.workspace.openTextDocument({ language: "statechart", content: "machine M { state }" });
  await findingsBecome(unsaved.uri, /expected/);
  await vscode.window.showTextDocument(document);
}
