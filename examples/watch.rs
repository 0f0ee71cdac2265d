//! A digital watch: regions that share buttons, history, timers and data.

use statechart_runtime::statechart;
use std::time::Duration;

statechart! {
    /// Times of day are in seconds since midnight.
    machine Watch(now: u32) {
        events { Mode, Start, Adjust, Light }
        context cx: Case;
        view show(face: &mut String);

        const MINUTE: u32 = 60;
        const HOUR: u32 = 60 * MINUTE;
        const DAY: u32 = 24 * HOUR;

        let alarm_at: u32 = 7 * HOUR;
        let tenths: u32;
        every 1s do { *now = (*now + 1) % DAY };

        assert never in(Setting) && in(Ringing);
        assert recoverable in(Time);

        parallel On {
            state Display {
                state Pages {
                    deep history LastPage;

                    state Time {
                        during show do { *face = clock(*now) };
                        on Mode => AlarmPage;
                    }
                    state AlarmPage {
                        state Viewing {
                            during show do { *face = format!("alarm {}", clock(*alarm_at)) };
                            on Adjust => Setting;
                            on Mode => StopwatchPage;
                        }
                        /// Changes a draft, which is lost unless it is confirmed.
                        state Setting {
                            let draft: u32 = alarm_at;
                            during show do { *face = format!("set {}", clock(*draft)) };
                            on Start do { *draft = (*draft + MINUTE) % DAY };
                            on Adjust => Viewing do { *alarm_at = *draft };
                            after 30s => Viewing;
                        }
                    }
                    state StopwatchPage {
                        during show do { *face = format!("{}.{}", *tenths / 10, *tenths % 10) };
                        on Mode => Time;
                    }

                    every 1s if in(Armed) && now == alarm_at => Ringing;
                }
                state Ringing {
                    during show do { *face = "wake up".to_owned() };
                    every 500ms do { cx.beeps += 1 };
                    on Mode | Start | Adjust => LastPage;
                    after 20s => LastPage;
                }
            }
            state Alarm {
                state Disarmed { on Start if in(Viewing) => Armed; }
                state Armed { on Start if in(Viewing) => Disarmed; }
            }
            state Stopwatch {
                state Stopped {
                    on Start if in(StopwatchPage) => Running;
                    on Adjust if in(StopwatchPage) do { *tenths = 0 };
                }
                state Running {
                    every 100ms do { *tenths += 1 };
                    on Start if in(StopwatchPage) => Stopped;
                }
            }
            state Lamp {
                on Light => Lit;
                state Dark;
                state Lit {
                    enter do { cx.is_lit = true };
                    exit do { cx.is_lit = false };
                    after 2s => Dark;
                }
            }
        }
    }
}

#[derive(Debug, Default)]
struct Case {
    beeps: u32,
    is_lit: bool,
}

fn clock(time: u32) -> String {
    format!("{:02}:{:02}:{:02}", time / 3600, time / 60 % 60, time % 60)
}

struct Wrist {
    watch: Watch,
    case: Case,
}

impl Wrist {
    fn a_minute_before_seven() -> Self {
        let mut case = Case::default();
        let watch = Watch::start(7 * 60 * 60 - 60, &mut case);
        Self { watch, case }
    }

    /// Presses the buttons, waits, and reads the face.
    fn press(&mut self, buttons: &[WatchEvent], millis: u64) -> String {
        for &button in buttons {
            self.watch.send(button, &mut self.case);
        }
        let wait = Duration::from_millis(millis);
        self.watch.advance(wait, &mut self.case);
        let mut face = String::new();
        self.watch.show(&mut face, &());
        face
    }
}

fn main() {
    use WatchEvent::*;

    let mut wrist = Wrist::a_minute_before_seven();
    for (what, buttons, millis) in [
        ("arm the alarm", &[Mode, Start][..], 0),
        ("start the stopwatch", &[Mode, Start], 4_200),
        ("wait for seven", &[], 58_000),
        ("press the light", &[Light], 500),
        ("stop the alarm", &[Start], 0),
        ("see the time", &[Mode], 3_000),
    ] {
        let face = wrist.press(buttons, millis);
        println!("{what:20}  {face:14}  {:?}", wrist.case);
    }
}

#[cfg(test)]
mod tests {
    use super::{WatchEvent::*, *};

    #[test]
    fn the_alarm_interrupts_a_page_and_the_stopwatch_runs_on_behind_it() {
        let mut wrist = Wrist::a_minute_before_seven();
        assert_eq!(wrist.press(&[Mode, Start, Mode, Start], 59_900), "59.9");
        assert_eq!(wrist.press(&[], 1_100), "wake up");
        assert_eq!(wrist.press(&[Start], 1_000), "62.0");
        assert_eq!(wrist.case.beeps, 2);
    }

    #[test]
    fn an_alarm_that_is_not_armed_is_silent() {
        let mut wrist = Wrist::a_minute_before_seven();
        assert_eq!(wrist.press(&[], 65_000), "07:00:05");
        assert_eq!(wrist.case.beeps, 0);
    }

    #[test]
    fn a_new_alarm_time_counts_only_once_it_is_confirmed() {
        let mut wrist = Wrist::a_minute_before_seven();
        assert_eq!(wrist.press(&[Mode, Adjust, Start], 0), "set 07:01:00");
        assert_eq!(wrist.press(&[], 30_000), "alarm 07:00:00");
        assert_eq!(wrist.press(&[Adjust, Start, Adjust], 0), "alarm 07:01:00");
    }

    #[test]
    fn each_press_keeps_the_light_on_for_two_seconds() {
        let mut wrist = Wrist::a_minute_before_seven();
        for (buttons, millis, is_lit) in [
            (&[Light][..], 1_500, true),
            (&[Light], 1_999, true),
            (&[], 1, false),
        ] {
            wrist.press(buttons, millis);
            assert_eq!(wrist.case.is_lit, is_lit);
        }
    }
}
