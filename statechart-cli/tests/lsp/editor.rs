//! Plays an editor: starts `statechart lsp`, and speaks the protocol over its pipes.

use lsp_server::{Message, Notification, Request};
use serde_json::{Value, json};
use std::io::BufReader;
use std::process::{Child, ChildStdin, Command, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;
use tempfile::TempDir;

pub struct Editor {
    pub folder: TempDir,
    server: Child,
    pub input: ChildStdin,
    output: Receiver<Message>,
    /// Published findings that nobody has looked at yet.
    pub published: Vec<Value>,
    count: i32,
    /// What the server has asked of the editor.
    pub asked: Vec<Request>,
    /// The result of `initialize`.
    pub offer: Value,
}

impl Editor {
    pub fn start() -> Self {
        let kinds = json!({ "valueSet": Vec::from_iter(1..=25) });
        let capabilities = json!({
            "workspace": { "didChangeWatchedFiles": { "dynamicRegistration": true } },
            "textDocument": {
                "rename": { "prepareSupport": true },
                "completion": { "completionItemKind": kinds },
                "documentSymbol": { "hierarchicalDocumentSymbolSupport": true, "symbolKind": kinds },
                "publishDiagnostics": { "relatedInformation": true, "tagSupport": { "valueSet": [1] } },
            },
        });
        let mut editor = Self::spawn();
        editor.initialize(capabilities, "");
        editor
    }

    /// With the workspace at `root` in the folder.
    pub fn initialize(&mut self, capabilities: Value, root: &str) {
        let params = json!({ "capabilities": capabilities, "rootUri": self.uri(root) });
        self.offer = self.request("initialize", params).unwrap();
        self.notify("initialized", json!({}));
    }

    pub fn spawn() -> Self {
        let mut command = Command::new(env!("CARGO_BIN_EXE_statechart"));
        let mut server = command
            .arg("lsp")
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let mut pipe = BufReader::new(server.stdout.take().unwrap());
        let (sender, output) = mpsc::channel();
        std::thread::spawn(move || {
            // A refusal with no id is no `Message`, and is passed over.
            while let Some(read) = Message::read(&mut pipe).transpose() {
                let _ = read.map(|message| sender.send(message).is_ok());
            }
        });
        let (folder, input) = (TempDir::new().unwrap(), server.stdin.take().unwrap());
        Self {
            folder,
            server,
            input,
            output,
            published: Vec::new(),
            count: 0,
            asked: Vec::new(),
            offer: Value::Null,
        }
    }

    pub fn uri(&self, name: &str) -> String {
        let path = self
            .folder
            .path()
            .join(name)
            .to_string_lossy()
            .replace('\\', "/");
        format!(
            "file:///{}",
            path.trim_start_matches('/')
                .replace(' ', "%20")
                .replace('é', "%C3%A9")
        )
    }

    pub fn notify(&mut self, method: &str, params: Value) {
        Message::from(Notification::new(method.to_owned(), params))
            .write(&mut self.input)
            .unwrap();
    }

    /// Gives the result, or the error's message and code.
    pub fn request(&mut self, method: &str, params: Value) -> Result<Value, String> {
        self.count += 1;
        let request = Request::new(self.count.into(), method.to_owned(), params);
        Message::from(request).write(&mut self.input).unwrap();
        loop {
            if let Some(result) = self.receive() {
                return result;
            }
        }
    }

    fn receive(&mut self) -> Option<Result<Value, String>> {
        match self.output.recv_timeout(Duration::from_secs(120)).unwrap() {
            Message::Response(response) => {
                return Some(
                    response
                        .response_result
                        .map_err(|error| format!("{} ({})", error.message, error.code)),
                );
            }
            Message::Notification(note) => self.published.push(note.params),
            Message::Request(request) => self.asked.push(request),
        }
        None
    }

    pub fn open(&mut self, name: &str, text: &str) {
        let document = json!({ "uri": self.uri(name), "languageId": "statechart", "version": 0, "text": text });
        self.notify("textDocument/didOpen", json!({ "textDocument": document }));
    }

    pub fn change(&mut self, name: &str, text: &str) {
        self.count += 1;
        let document = json!({ "uri": self.uri(name), "version": self.count });
        let params = json!({ "textDocument": document, "contentChanges": [{ "text": text }] });
        self.notify("textDocument/didChange", params);
    }

    /// Waits for the next findings of a file.
    pub fn findings(&mut self, name: &str) -> Vec<Value> {
        let is_wanted = |params: &Value| {
            params["uri"]
                .as_str()
                .unwrap()
                .ends_with(&format!("/{name}"))
        };
        loop {
            if let Some(at) = self.published.iter().position(is_wanted) {
                return self.published.remove(at)["diagnostics"]
                    .as_array()
                    .unwrap()
                    .clone();
            }
            self.receive();
        }
    }

    /// Gives the server's exit status.
    pub fn quit(mut self, asks_first: bool) -> Option<i32> {
        if asks_first {
            self.request("shutdown", Value::Null).unwrap();
        }
        self.notify("exit", Value::Null);
        self.server.wait().unwrap().code()
    }
}

impl Drop for Editor {
    fn drop(&mut self) {
        let _ = self.server.kill();
        let _ = self.server.wait();
    }
}
