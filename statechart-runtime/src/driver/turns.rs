//! Shares a drive's polls among the source, the tasks and the rest of the executor.
//!
//! Tokio gives each poll a budget. Once that is spent, all its channels and sockets say `Pending`,
//! so whatever is polled after a busy task seems to have nothing. The tasks therefore take turns to
//! be first, and the source is sometimes retried at the start of a new poll. A retry follows a poll
//! of the tasks at once, so it does not change the order of things that are ready at one instant.

use core::mem::take;

/// How often the loop goes round before it yields. Tokio's own budget is the same.
const LAPS_PER_POLL: u8 = 128;

/// How often the driver waits before it retries the source, while a task is running.
const WAITS_PER_RETRY: u8 = 2;

/// It outlives a drive, so that ending the drive after each step is as fair as one long drive.
#[derive(Debug, Default)]
pub struct Turns {
    laps: u8,
    waits: u8,
    rotation: u16,
    is_tasks_turn: bool,
    /// A task's result has been sent since the source was last polled.
    is_source_owed: bool,
    is_retry: bool,
}

impl Turns {
    /// A new drive has new tasks.
    pub fn resume(&mut self) {
        self.is_tasks_turn = !self.is_source_owed;
    }

    /// Whether to poll the tasks now. They are polled once for each poll of the source.
    pub fn take_tasks_turn(&mut self) -> bool {
        take(&mut self.is_tasks_turn)
    }

    /// Picks the task that is polled first.
    pub fn rotation(&self) -> u16 {
        self.rotation
    }

    /// Counts a lap of the loop, and gives whether the drive has had the executor for long enough.
    pub fn must_yield(&mut self) -> bool {
        self.laps += 1;
        let must_yield = self.laps == LAPS_PER_POLL;
        if must_yield {
            self.note_suspension();
        }
        must_yield
    }

    /// The drive returns to the executor.
    pub fn note_suspension(&mut self) {
        (self.laps, self.rotation) = (0, self.rotation.wrapping_add(1));
    }

    pub fn note_result(&mut self) {
        self.is_source_owed = true;
    }

    pub fn note_event(&mut self) {
        (self.is_source_owed, self.is_tasks_turn) = (false, true);
        if take(&mut self.is_retry) {
            // The retry was needed, so the next event is likely to need one too.
            self.waits = WAITS_PER_RETRY;
        }
    }

    /// The source has said `Pending`. Gives whether to retry it. That is always done before timers
    /// that were held for its events go on, since those events may have spent the budget.
    pub fn note_pending(&mut self, are_timers_held: bool, is_task_running: bool) -> bool {
        let is_doubtful = are_timers_held || (is_task_running && self.waits >= WAITS_PER_RETRY);
        let is_retry = !self.is_retry && is_doubtful;
        self.waits = if is_retry {
            0
        } else {
            self.waits.saturating_add(1)
        };
        (self.is_source_owed, self.is_tasks_turn, self.is_retry) = (false, !is_retry, is_retry);
        is_retry
    }
}
