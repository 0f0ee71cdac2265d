//! The device's behaviour, and its snapshots. Nothing here knows of a board or an executor.

use serde::{Deserialize, Serialize};

statechart_runtime::statechart! {
    /// A lamp with one button. A click switches between steady and blinking; a long press, a
    /// minute without a click or a low battery puts it to sleep.
    #[derive(Serialize, Deserialize)]
    pub machine Device {
        clock wall 1khz;
        events { Down, Up, Press, Release, Click, LongPress, BatteryLow }
        action set_led(is_on: bool);
        const BOUNCE = 20ms;
        const HOLD = 1s;
        const BLINK = 250ms;
        const IDLE = 1min;

        parallel Running {
            state Debounce {
                state Open { on Down => Closing; }
                state Closing { after BOUNCE => Closed do raise Press; on Up => Open; }
                state Closed { on Up => Opening; }
                state Opening { after BOUNCE => Open do raise Release; on Down => Closed; }
            }
            state Gesture {
                state Idle { on Press => Short; }
                state Short {
                    on Release => Idle do raise Click;
                    after HOLD => Idle do raise LongPress;
                }
            }
            state Lamp {
                state Awake {
                    history Mode;
                    task watch_battery => BatteryLow;
                    state Steady {
                        enter do set_led(true);
                        on Click => Blinking;
                        after IDLE => Asleep;
                    }
                    state Blinking {
                        state Dark { enter do set_led(false); after BLINK => Lit; }
                        state Lit { enter do set_led(true); after BLINK => Dark; }
                        on Click => Steady;
                        after IDLE => Asleep;
                    }
                    on LongPress | BatteryLow => Asleep;
                }
                state Asleep {
                    enter do set_led(false);
                    on Click => Awake.Mode;
                }
            }
        }

        assert recoverable in(Asleep);
    }
}

impl Device {
    /// Writes a snapshot, and gives the part of `buffer` that it fills.
    pub fn save<'b>(&self, buffer: &'b mut [u8]) -> postcard::Result<&'b mut [u8]> {
        postcard::to_slice(self, buffer)
    }

    /// Reads a snapshot. No action runs.
    pub fn load(bytes: &[u8]) -> postcard::Result<Self> {
        postcard::from_bytes(bytes)
    }
}

#[cfg(test)]
mod tests {
    use super::{DeviceEvent::*, DeviceStateId::*, *};

    struct Led(bool);

    impl DeviceActions for Led {
        fn set_led(&mut self, is_on: bool) {
            self.0 = is_on;
        }
        fn watch_battery(&mut self) -> impl Future<Output = ()> + use<> {
            core::future::pending()
        }
    }

    /// The device after the contact has gone down, up, down… for these milliseconds.
    fn after(times: &[u32]) -> (Device, Led) {
        let mut led = Led(false);
        let mut device = Device::start(&mut led);
        for (&time, edge) in times.iter().zip([Down, Up].into_iter().cycle()) {
            device.send(edge, &mut led);
            for _ in 0..time {
                device.advance(1, &mut led);
            }
        }
        (device, led)
    }

    #[test]
    fn a_glitch_is_no_click_and_a_bouncing_click_is_one() {
        assert!(after(&[19, 100]).0.is_in(Steady));
        assert!(after(&[20, 100]).0.is_in(Blinking));
        assert!(after(&[2, 3, 1, 1, 80, 2, 4, 100]).0.is_in(Blinking));
    }

    #[test]
    fn it_blinks_twice_a_second() {
        let (mut device, mut led) = after(&[50, 20]);
        for expected in [false, true, false, true] {
            device.advance(249, &mut led);
            assert_eq!(led.0, expected);
            device.advance(1, &mut led);
        }
    }

    #[test]
    fn a_long_press_or_a_quiet_minute_leads_to_sleep_with_no_timer_running() {
        for times in [[1020, 20], [50, 60_020]] {
            let (device, led) = after(&times);
            assert!(device.is_in(Asleep) && !led.0);
            assert_eq!(device.next_deadline(), None);
        }
    }

    #[test]
    fn a_loaded_snapshot_wakes_in_the_mode_it_slept_in() {
        let (device, mut led) = after(&[50, 50, 1500, 50]);
        let mut loaded = Device::load(device.save(&mut [0; 1024]).unwrap()).unwrap();
        assert_eq!(loaded, device);
        loaded.send(Click, &mut led);
        assert!(loaded.is_in(Blinking));
    }
}
