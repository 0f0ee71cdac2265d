//! Where a trace goes with `std`.

extern crate std;

use core::cell::Cell;
use core::fmt::{self, Display};
use core::sync::atomic::Ordering::Relaxed;
use core::sync::atomic::{AtomicBool, AtomicU32};
use std::fs::File;
use std::io::{self, Write};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;
use std::string::String;
use std::sync::{Arc, Condvar, Mutex, MutexGuard, Once, PoisonError};
use std::thread::{self, JoinHandle};

/// How far a writer may fall behind before lines are dropped.
const MOST_BYTES_WAITING: usize = 64 << 20;

enum Sink {
    File(File),
    Queue(Arc<Queue>),
    Text(&'static mut (dyn fmt::Write + Send)),
}

static SINK: Mutex<Option<Sink>> = Mutex::new(None);
static IS_ON: AtomicBool = AtomicBool::new(false);
static ENVIRONMENT: Once = Once::new();

std::thread_local! {
    /// A writer may have machines of its own, whose steps it must not be asked to write.
    static IS_WRITER: Cell<bool> = const { Cell::new(false) };
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

fn set(sink: Option<Sink>) {
    let mut current = lock(&SINK);
    IS_ON.store(sink.is_some(), Relaxed);
    *current = sink;
}

/// What the program chooses wins over `STATECHART_TRACE`.
fn choose(sink: Option<Sink>) {
    ENVIRONMENT.call_once(|| {});
    set(sink);
}

/// Several processes can share such a file, since each line is one write at its end.
fn appending(path: &Path) -> io::Result<File> {
    File::options().create(true).append(true).open(path)
}

fn read_environment() {
    let Some(path) = std::env::var_os("STATECHART_TRACE").filter(|path| !path.is_empty()) else {
        return;
    };
    match appending(path.as_ref()) {
        Ok(file) => set(Some(Sink::File(file))),
        Err(cause) => {
            let path = path.display();
            let _ = writeln!(
                io::stderr(),
                "STATECHART_TRACE: cannot write `{path}`: {cause}"
            );
        }
    }
}

/// Empties the file, and then writes each line at the end of the call that it tells of, so a crash
/// loses no call that returned.
///
/// # Errors
/// The file cannot be made.
pub fn to_file(path: impl AsRef<Path>) -> io::Result<()> {
    File::create(&path)?;
    choose(Some(Sink::File(appending(path.as_ref())?)));
    Ok(())
}

/// Writes from a thread of its own, so no machine waits for the writer. Lines are dropped while it
/// is 64 MiB behind.
///
/// # Errors
/// The thread cannot be started.
pub fn to_writer(mut writer: impl Write + Send + 'static) -> io::Result<Recording> {
    let queue = Arc::new(Queue::default());
    let own = Arc::clone(&queue);
    let thread = thread::Builder::new().spawn(move || {
        IS_WRITER.set(true);
        while let Some(lines) = own.next() {
            let _ = writer.write_all(lines.as_bytes());
            let _ = writer.flush();
        }
    });
    let thread = Some(thread?);
    choose(Some(Sink::Queue(Arc::clone(&queue))));
    Ok(Recording { queue, thread })
}

/// Writes each line at the end of the call that it tells of.
pub fn to_fmt(writer: &'static mut (dyn fmt::Write + Send)) {
    choose(Some(Sink::Text(writer)));
}

/// Ends the trace.
pub fn stop() {
    choose(None);
}

/// Dropping it ends the trace that [`to_writer`] began, and waits until all of it is written.
#[derive(Debug)]
#[must_use = "the trace ends when this is dropped"]
pub struct Recording {
    queue: Arc<Queue>,
    thread: Option<JoinHandle<()>>,
}

impl Drop for Recording {
    fn drop(&mut self) {
        let is_own =
            |sink: &mut Sink| matches!(sink, Sink::Queue(sink) if Arc::ptr_eq(sink, &self.queue));
        let mut sink = lock(&SINK);
        if sink.take_if(is_own).is_some() {
            IS_ON.store(false, Relaxed);
        }
        drop(sink);
        lock(&self.queue.waiting).is_closed = true;
        self.queue.has_news.notify_one();
        let _ = self.thread.take().map(JoinHandle::join);
    }
}

#[derive(Debug, Default)]
struct Queue {
    waiting: Mutex<Waiting>,
    has_news: Condvar,
}

#[derive(Debug, Default)]
struct Waiting {
    lines: String,
    is_closed: bool,
}

impl Queue {
    fn push(&self, line: &str) {
        let lines = &mut lock(&self.waiting).lines;
        if lines.is_empty() {
            self.has_news.notify_one();
        }
        if lines.len() < MOST_BYTES_WAITING {
            lines.push_str(line);
        }
    }

    /// `None` once it is closed and empty.
    fn next(&self) -> Option<String> {
        let is_idle = |waiting: &mut Waiting| waiting.lines.is_empty() && !waiting.is_closed;
        let mut waiting = self
            .has_news
            .wait_while(lock(&self.waiting), is_idle)
            .ok()?;
        Some(core::mem::take(&mut waiting.lines)).filter(|lines| !lines.is_empty())
    }
}

#[inline]
pub fn is_on() -> bool {
    ENVIRONMENT.call_once(read_environment);
    IS_ON.load(Relaxed) && !IS_WRITER.get()
}

pub fn write(line: &dyn Display) {
    let line = std::format!("{line}\n");
    match &mut *lock(&SINK) {
        Some(Sink::File(file)) => _ = file.write_all(line.as_bytes()),
        Some(Sink::Queue(queue)) => queue.push(&line),
        Some(Sink::Text(writer)) => {
            IS_WRITER.set(true);
            let _ = catch_unwind(AssertUnwindSafe(|| writer.write_str(&line)));
            IS_WRITER.set(false);
        }
        None => {}
    }
}

pub fn next_id() -> u32 {
    static NEXT: AtomicU32 = AtomicU32::new(1);
    NEXT.fetch_add(1, Relaxed)
}

/// WebAssembly has no processes, and panics if asked for one.
pub fn process() -> u32 {
    if cfg!(any(unix, windows)) {
        std::process::id()
    } else {
        0
    }
}
