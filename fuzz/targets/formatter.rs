//! What the formatter writes, it accepts and leaves as it is.

#![no_main]

#[path = "../../statechart-cli/src/formatter/mod.rs"]
mod formatter;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let Ok(once) = formatter::format("m.sc".as_ref(), bytes) {
        assert_eq!(
            formatter::format("m.sc".as_ref(), once.as_bytes()).ok(),
            Some(once)
        );
    }
});
