//! Starts rust-analyzer on a crate of one file, and speaks LSP to it.

use serde_json::{Value, json};
use std::io::{BufRead, BufReader, Read, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdout, Command, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;
use std::{env, fs, thread};

const PATIENCE: Duration = Duration::from_secs(300);
/// The codes of errors that mean "ask again".
const STALE: [i64; 2] = [-32801, -32802];

pub struct Client {
    server: Child,
    messages: Receiver<Value>,
    uri: String,
    /// Numbers both requests and the file's versions.
    count: u32,
    _folder: tempfile::TempDir,
}

impl Client {
    pub fn start() -> Self {
        let folder = tempfile::Builder::new().prefix("user").tempdir().unwrap();
        let file = folder.path().join("lib.rs");
        fs::write(&file, "").unwrap();
        fs::write(
            folder.path().join("rust-project.json"),
            project(&file).to_string(),
        )
        .unwrap();
        let mut server = Command::new(from_variable("RUST_ANALYZER", "rust-analyzer".into()))
            .env("CARGO_NET_OFFLINE", "true")
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()
            .unwrap();
        let (sender, messages) = mpsc::channel();
        let mut output = BufReader::new(server.stdout.take().unwrap());
        thread::spawn(move || {
            std::iter::from_fn(|| read(&mut output)).try_for_each(|message| sender.send(message))
        });
        let [root, uri] = [folder.path(), &file].map(|path| format!("file://{}", path.display()));
        let mut client = Self {
            server,
            messages,
            uri,
            count: 0,
            _folder: folder,
        };
        let options = json!({"checkOnSave": false, "cachePriming": {"enable": false}});
        // A client that asks for diagnostics is sent none after each edit.
        let capabilities = json!({
            "experimental": {"serverStatusNotification": true},
            "textDocument": {"diagnostic": {}},
        });
        client.request(
            "initialize",
            &json!({"rootUri": root, "capabilities": capabilities, "initializationOptions": options}),
        );
        client.send(json!({"method": "initialized", "params": {}}));
        client.wait_for(|message| message["params"]["quiescent"] == true);
        let document = json!({"uri": client.uri, "languageId": "rust", "version": 0, "text": ""});
        client
            .send(json!({"method": "textDocument/didOpen", "params": {"textDocument": document}}));
        client
    }

    /// Makes `text` the file's, and asks about the place where it has a `$0`.
    pub fn ask(&mut self, method: &str, text: &str, mut params: Value) -> Value {
        let (before, after) = text.split_once("$0").unwrap();
        self.count += 1;
        self.send(json!({"method": "textDocument/didChange", "params": {
            "textDocument": {"uri": self.uri, "version": self.count},
            "contentChanges": [{"text": format!("{before}{after}")}],
        }}));
        params["textDocument"] = json!({"uri": self.uri});
        params["position"] = json!({
            "line": before.matches('\n').count(),
            "character": before.rsplit('\n').next().unwrap().len(),
        });
        self.request(&format!("textDocument/{method}"), &params)
    }

    fn request(&mut self, method: &str, params: &Value) -> Value {
        loop {
            self.count += 1;
            let id = self.count;
            self.send(json!({"id": id, "method": method, "params": params}));
            let mut reply =
                self.wait_for(|message| message["id"] == id && message["method"].is_null());
            match reply["error"]["code"].as_i64() {
                None => return reply["result"].take(),
                Some(code) => assert!(STALE.contains(&code), "{method} {params}: {reply}"),
            }
        }
    }

    fn send(&mut self, mut message: Value) {
        message["jsonrpc"] = "2.0".into();
        let (text, input) = (message.to_string(), self.server.stdin.as_mut().unwrap());
        write!(input, "Content-Length: {}\r\n\r\n{text}", text.len()).unwrap();
    }

    fn wait_for(&self, is_wanted: impl Fn(&Value) -> bool) -> Value {
        let mut messages = std::iter::repeat_with(|| self.messages.recv_timeout(PATIENCE).unwrap());
        messages.find(is_wanted).unwrap()
    }
}

impl Drop for Client {
    fn drop(&mut self) {
        _ = self.server.kill();
        _ = self.server.wait();
    }
}

fn from_variable(name: &str, default: PathBuf) -> PathBuf {
    env::var_os(name).map_or(default, PathBuf::from)
}

fn read(output: &mut BufReader<ChildStdout>) -> Option<Value> {
    let headers = output.lines().map_while(Result::ok);
    let headers: Vec<_> = headers.take_while(|line| !line.is_empty()).collect();
    let length = headers
        .iter()
        .find_map(|line| line.strip_prefix("Content-Length: "))?;
    let mut body = vec![0; length.parse().ok()?];
    output.read_exact(&mut body).ok()?;
    serde_json::from_slice(&body).ok()
}

/// Describes the crates without Cargo, which would build the compiler again.
fn project(file: &Path) -> Value {
    let workspace = Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap();
    let sysroot = Command::new("rustc")
        .args(["--print", "sysroot"])
        .output()
        .unwrap();
    let sysroot = PathBuf::from(String::from_utf8(sysroot.stdout).unwrap().trim());
    let library = from_variable(
        "RUST_SRC_PATH",
        sysroot.join("lib/rustlib/src/rust/library"),
    );
    // Left to itself, rust-analyzer would download what these depend on.
    let names = ["core", "alloc", "std"];
    let standard = [0, 1, 2].map(|index| {
        let deps = (0..index).map(|earlier| json!({"crate": earlier, "name": names[earlier]}));
        json!({
            "display_name": names[index], "root_module": library.join(names[index]).join("src/lib.rs"),
            "edition": "2024", "deps": Vec::from_iter(deps), "is_workspace_member": false,
        })
    });
    json!({
        "sysroot": sysroot,
        "sysroot_src": library,
        "sysroot_project": {"crates": standard},
        "crates": [
            {
                "root_module": workspace.join("statechart-macros/src/lib.rs"), "edition": "2024", "deps": [],
                "is_workspace_member": false, "is_proc_macro": true, "proc_macro_dylib_path": built_macro(),
            },
            {
                "root_module": workspace.join("statechart-runtime/src/lib.rs"), "edition": "2024",
                "is_workspace_member": false, "cfg": ["feature=\"macros\"", "feature=\"std\""],
                "deps": [{"crate": 0, "name": "statechart_macros"}],
            },
            {"root_module": file, "edition": "2024", "deps": [{"crate": 1, "name": "statechart_runtime"}]},
        ],
    })
}

/// The newest build of the macro, which lies beside this test.
fn built_macro() -> PathBuf {
    let files = fs::read_dir(env::current_exe().unwrap().parent().unwrap()).unwrap();
    let builds = files.map(Result::unwrap).filter(|file| {
        let name = file.file_name().into_string().unwrap();
        name.contains("statechart_macros-") && name.ends_with(env::consts::DLL_SUFFIX)
    });
    let newest = builds.max_by_key(|file| file.metadata().unwrap().modified().unwrap());
    newest.unwrap().path()
}
