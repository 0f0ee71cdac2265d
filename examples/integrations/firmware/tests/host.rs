#[test]
fn on_embassys_executor_a_click_blinks_and_the_battery_task_ends_it_in_sleep() {
    let output = std::process::Command::new(env!("CARGO_BIN_EXE_host"))
        .output()
        .unwrap();
    let text = String::from_utf8(output.stdout).unwrap();
    assert!(output.status.success());
    assert!(text.matches("LED on").count() > 2, "{text}");
    assert_eq!(text.matches("battery low").count(), 1, "{text}");
    assert!(text.lines().last().unwrap().contains("Asleep"), "{text}");
}

/// The manual quotes these lines, which have only to compile.
#[expect(dead_code)]
mod logging {
    use firmware::{DeviceEventId, DeviceStateId};
    use statechart_runtime::Step;

    fn with_log(step: Step<DeviceStateId, DeviceEventId>) {
        log::debug!("{step}");
    }

    fn with_defmt(step: Step<DeviceStateId, DeviceEventId>) {
        defmt::debug!("{}", defmt::Display2Format(&step));
    }
}
