//! Shows on a terminal how far a long check has got, in one line that is wiped when it ends.

use super::output;
use statechart_dsl::__private::chart::Chart;
use statechart_dsl::__private::check::Progress;
use std::io::{self, IsTerminal};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};

/// A check that takes less shows nothing.
const PATIENCE: Duration = Duration::from_secs(1);
const REFRESH: Duration = Duration::from_millis(250);
/// Back to the start of the line, and clear it.
const WIPE: &str = "\r\x1b[K";
/// A line that wraps cannot be wiped.
const LONGEST_NAME: usize = 20;

/// The machine that is being checked.
type News = (String, Progress);

/// Runs `check`, which is given the function to report to.
pub fn shown<T>(check: impl FnOnce(&dyn Fn(&Chart, Progress)) -> T) -> T {
    if !io::stderr().is_terminal() || std::env::var_os("TERM").is_some_and(|term| term == "dumb") {
        return check(&|_, _| {});
    }
    std::thread::scope(|scope| {
        let (sender, receiver) = mpsc::channel();
        scope.spawn(move || show(&receiver, PATIENCE, &mut output::to_stderr));
        check(&move |chart, progress| _ = sender.send((chart.name.text.clone(), progress)))
    })
}

fn show(news: &Receiver<News>, patience: Duration, write: &mut dyn FnMut(&str)) {
    let start = Instant::now();
    let (mut latest, mut next, mut has_shown) = (None, patience, false);
    loop {
        match news.recv_timeout(next.saturating_sub(start.elapsed())) {
            Ok(report) => latest = Some(report),
            Err(RecvTimeoutError::Timeout) => {}
            Err(RecvTimeoutError::Disconnected) => break,
        }
        let time = start.elapsed();
        if time >= next {
            write(&format!("{WIPE}{}", line(latest.as_ref(), time)));
            (next, has_shown) = (time + REFRESH, true);
        }
    }
    if has_shown {
        write(WIPE);
    }
}

fn line(news: Option<&News>, time: Duration) -> String {
    let seconds = time.as_secs();
    match news {
        None => format!("checking: {seconds} s"),
        Some((
            machine,
            Progress {
                work,
                budget,
                zones,
            },
        )) => format!(
            "checking {machine:.LONGEST_NAME$}: {seconds} s, {zones} zones, {}% of the budget",
            u128::from(*work) * 100 / u128::from(*budget).max(1)
        ),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn written(patience: Duration) -> String {
        let (sender, receiver) = mpsc::channel();
        let progress = Progress {
            work: 5,
            budget: 20,
            zones: 7,
        };
        sender.send(("Lock".to_owned(), progress)).unwrap();
        drop(sender);
        let mut text = String::new();
        show(&receiver, patience, &mut |more| text += more);
        text
    }

    #[test]
    fn only_a_long_check_shows_a_line_and_it_is_wiped() {
        assert_eq!(written(Duration::from_secs(3_600)), "");
        let text = written(Duration::ZERO);
        assert!(text.starts_with("\r\x1b[Kchecking Lock: "), "{text:?}");
        assert!(
            text.ends_with(" s, 7 zones, 25% of the budget\r\x1b[K"),
            "{text:?}"
        );
    }
}
