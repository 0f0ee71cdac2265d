//! Where a trace goes without `std`.

use core::cell::RefCell;
use core::fmt::{Display, Write};
use critical_section::Mutex;

struct Shared {
    is_on: bool,
    /// Taken out while a line is written, so that interrupts stay on meanwhile.
    writer: Option<&'static mut (dyn Write + Send)>,
    last_id: u32,
}

static SHARED: Mutex<RefCell<Shared>> = Mutex::new(RefCell::new(Shared {
    is_on: false,
    writer: None,
    last_id: 0,
}));

fn with<T>(work: impl FnOnce(&mut Shared) -> T) -> T {
    critical_section::with(|section| work(&mut SHARED.borrow_ref_mut(section)))
}

/// Writes each line at the end of the call that it tells of. A machine that runs while a line is
/// being written, as one in an interrupt may, loses its own.
pub fn to_fmt(writer: &'static mut (dyn Write + Send)) {
    with(|shared| (shared.is_on, shared.writer) = (true, Some(writer)));
}

/// Ends the trace.
pub fn stop() {
    with(|shared| (shared.is_on, shared.writer) = (false, None));
}

pub fn is_on() -> bool {
    with(|shared| shared.is_on)
}

pub fn write(line: &dyn Display) {
    let Some(writer) = with(|shared| shared.writer.take()) else {
        return;
    };
    let _ = writeln!(writer, "{line}");
    with(|shared| {
        if shared.is_on {
            shared.writer.get_or_insert(writer);
        }
    });
}

pub fn next_id() -> u32 {
    with(|shared| {
        shared.last_id = shared.last_id.wrapping_add(1);
        shared.last_id
    })
}

pub fn process() -> u32 {
    0
}
