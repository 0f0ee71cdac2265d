//! The language server: takes an editor's messages, and answers them.
//!
//! Only the texts are kept. Each answer comes from compiling them again, so none is ever stale.
//! What needs the checker, findings and hover, has a thread each, and holds up nothing else.

mod client;
mod complete;
mod diagnostics;
mod hover;
mod macros;
mod names;
mod outline;
mod places;
mod rename;
mod requests;
mod shorthand;
mod wire;
mod workspace;

use crate::io::output;
use client::Client;
use lsp_server::{ErrorCode, Message, Notification, Request, Response};
use lsp_types::notification::{Exit, Initialized, Notification as _, PublishDiagnostics};
use lsp_types::request::{HoverRequest, Initialize, Request as _, Shutdown};
use lsp_types::{PublishDiagnosticsParams, Uri};
use serde_json::{Value, json};
use statechart_dsl::__private::passes;
use std::collections::{BTreeMap, BTreeSet};
use std::io;
use std::path::PathBuf;
use std::sync::mpsc::{self, Sender};
use std::time::Duration;
use workspace::Workspace;

/// How often imported files are looked at, since not every editor tells of changes to them all.
const WATCH_INTERVAL: Duration = Duration::from_millis(500);

enum Event {
    Read(Value),
    /// A message that is not JSON, with why.
    Garbled(String),
    Closed(io::Result<()>),
    Checked(Vec<PublishDiagnosticsParams>),
    Hovered(Response),
}

#[derive(PartialEq)]
enum Phase {
    New,
    Serving,
    /// This `shutdown` is answered once all that was asked before it has been.
    Finishing(lsp_server::RequestId),
    ShutDown,
}

struct Server {
    phase: Phase,
    client: Client,
    workspace: Workspace,
    wire: wire::Wire,
    /// The files that changed since the last check began.
    stale: BTreeSet<PathBuf>,
    /// Findings wait here while an edit may have outdated them.
    unsent: BTreeMap<Uri, PublishDiagnosticsParams>,
    checks: Sender<(Workspace, BTreeSet<PathBuf>)>,
    is_checking: bool,
    hovers: Sender<(Workspace, Client, Request)>,
    hovers_under_way: usize,
}

/// On standard input and output, until the editor leaves.
pub fn serve() -> io::Result<()> {
    let (events, inbox) = mpsc::channel();
    let mut server = Server::new(&events);
    std::thread::spawn(move || wire::listen(&mut io::stdin().lock(), &events));
    let mut has_left = false;
    loop {
        let first = inbox.recv_timeout(WATCH_INTERVAL).ok();
        let is_quiet = first.is_none();
        // All that has come is taken first, so that a burst of edits is checked once.
        for event in first.into_iter().chain(inbox.try_iter()) {
            match event {
                Event::Read(message) if message["method"] == Exit::METHOD => has_left = true,
                Event::Read(message) => server.take(message)?,
                Event::Garbled(cause) => server.wire.refuse(None, ErrorCode::ParseError, &cause)?,
                Event::Closed(result) => has_left = result.map(|()| true)?,
                Event::Checked(found) => {
                    server.is_checking = false;
                    let found = found.into_iter().map(|params| (params.uri.clone(), params));
                    server.unsent.extend(found);
                }
                Event::Hovered(response) => {
                    server.hovers_under_way -= 1;
                    server.wire.send(response)?;
                }
            }
        }
        server.catch_up(is_quiet)?;
        match (&server.phase, has_left) {
            (Phase::Finishing(_), _) | (_, false) => {}
            (Phase::ShutDown, _) => return Ok(()),
            _ => {
                return Err(io::Error::other(
                    "the editor left without asking for a shutdown",
                ));
            }
        }
    }
}

/// A thread that does one job at a time.
fn worker<Job: Send + 'static>(
    events: &Sender<Event>,
    work: impl FnMut(Job) -> Event + Send + 'static,
) -> Sender<Job> {
    let (events, (jobs, queue)) = (events.clone(), mpsc::channel());
    let run = move || {
        queue
            .into_iter()
            .map(work)
            .all(|reply| events.send(reply).is_ok())
    };
    std::thread::spawn(|| passes::with_deep_stack(run));
    jobs
}

impl Server {
    fn new(events: &Sender<Event>) -> Self {
        let mut board = diagnostics::Board::default();
        Self {
            phase: Phase::New,
            client: Client::default(),
            workspace: Workspace::new(&Value::Null),
            wire: wire::Wire::default(),
            stale: BTreeSet::new(),
            unsent: BTreeMap::new(),
            checks: worker(events, move |(workspace, stale)| {
                Event::Checked(board.refresh(&workspace, stale))
            }),
            is_checking: false,
            hovers: worker(events, |(workspace, client, request)| {
                Event::Hovered(requests::answer(&workspace, client, request))
            }),
            hovers_under_way: 0,
        }
    }

    fn take(&mut self, mut message: Value) -> io::Result<()> {
        self.wire.escape_uris(&mut message);
        let id = message.get("id").cloned();
        match serde_json::from_value(message) {
            Ok(Message::Request(request)) => self.take_request(request),
            Ok(Message::Notification(note)) if self.phase == Phase::Serving => self.take_note(note),
            Ok(_) => Ok(()),
            Err(_) => {
                self.wire
                    .refuse(id, ErrorCode::InvalidRequest, "this is no JSON-RPC message")
            }
        }
    }

    fn take_request(&mut self, request: Request) -> io::Result<()> {
        let (code, reason) = match (&self.phase, &*request.method) {
            (Phase::New, Initialize::METHOD) => {
                self.phase = Phase::Serving;
                self.client = Client::new(&request.params["capabilities"]);
                self.workspace = Workspace::new(&request.params);
                let info = json!({ "name": "statechart", "version": env!("CARGO_PKG_VERSION") });
                let result = json!({ "capabilities": self.client.offer(), "serverInfo": info });
                return self.wire.send(Response::new_ok(request.id, result));
            }
            (Phase::New, _) => (ErrorCode::ServerNotInitialized, "`initialize` comes first"),
            (Phase::Serving, Initialize::METHOD) => {
                (ErrorCode::InvalidRequest, "`initialize` comes only once")
            }
            (Phase::Serving, Shutdown::METHOD) => {
                self.phase = Phase::Finishing(request.id);
                return Ok(());
            }
            (Phase::Serving, HoverRequest::METHOD) => {
                self.hovers_under_way += 1;
                let job = (self.workspace.clone(), self.client, request);
                return self
                    .hovers
                    .send(job)
                    .map_err(|_| io::Error::other("a thread has stopped"));
            }
            (Phase::Serving, _) => {
                return self
                    .wire
                    .send(requests::answer(&self.workspace, self.client, request));
            }
            (Phase::Finishing(_) | Phase::ShutDown, _) => {
                (ErrorCode::InvalidRequest, "the server has been shut down")
            }
        };
        self.wire.refuse(Some(json!(request.id)), code, reason)
    }

    fn take_note(&mut self, note: Notification) -> io::Result<()> {
        if note.method == Initialized::METHOD {
            return self
                .client
                .watch_request()
                .map_or(Ok(()), |request| self.wire.send(request));
        }
        match requests::take_note(&mut self.workspace, note) {
            Ok(changed) => self.stale.extend(changed.iter().map(places::path)),
            Err(fault) => output::to_stderr(&format!("a notification was ignored: {fault}\n")),
        }
        Ok(())
    }

    /// Shows the findings that are up to date, and starts the check that is due.
    fn catch_up(&mut self, looks_at_files: bool) -> io::Result<()> {
        if self.is_checking {
            return Ok(());
        }
        for (_, params) in std::mem::take(&mut self.unsent) {
            if self.stale.contains(&places::path(&params.uri)) {
                self.unsent.insert(params.uri.clone(), params);
            } else {
                let method = PublishDiagnostics::METHOD.to_owned();
                self.wire
                    .send(Notification::new(method, self.client.findings(params)))?;
            }
        }
        if !self.stale.is_empty() || looks_at_files && self.phase == Phase::Serving {
            self.is_checking = true;
            let job = (self.workspace.clone(), std::mem::take(&mut self.stale));
            self.checks
                .send(job)
                .map_err(|_| io::Error::other("a thread has stopped"))?;
        } else if let (Phase::Finishing(id), 0) = (&self.phase, self.hovers_under_way) {
            self.wire.send(Response::new_ok(id.clone(), ()))?;
            self.phase = Phase::ShutDown;
        }
        Ok(())
    }
}
