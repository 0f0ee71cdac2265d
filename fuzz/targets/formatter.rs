//! What the formatter writes, it accepts and leaves as it is.

#![no_main]

#[path = "../../statechart-cli/src/formatter/mod.rs"]
mod formatter;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let in_rust = [b"statechart! {", bytes, b"}"].concat();
    if let Ok(once) = formatter::format_macro_calls("m.rs".as_ref(), &in_rust) {
        let again = formatter::format_macro_calls("m.rs".as_ref(), once.as_bytes());
        assert_eq!(again.ok(), Some(once));
    }
    if let Ok(once) = formatter::format("m.sc".as_ref(), bytes) {
        assert_eq!(
            formatter::format("m.sc".as_ref(), once.as_bytes()).ok(),
            Some(once)
        );
    }
});
