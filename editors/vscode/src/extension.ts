// Starts `statechart lsp` for .sc files.

import { window, workspace } from "vscode";
import { LanguageClient } from "vscode-languageclient/node";

let client: LanguageClient | undefined;

export async function activate(): Promise<void> {
  const command: string = workspace.getConfiguration("statechart").get("path", "statechart");
  client = new LanguageClient(
    "statechart",
    "Statechart",
    { command, args: ["lsp"] },
    {
      documentSelector: [
        { language: "statechart", scheme: "file" },
        { language: "statechart", scheme: "untitled" },
      ],
    },
  );
  try {
    await client.start();
  } catch {
    client = undefined;
    void window.showErrorMessage(
      "The statechart language server did not start. Put `statechart` on your PATH, or set `statechart.path`.",
    );
  }
}

export async function deactivate(): Promise<void> {
  await client?.stop();
}
