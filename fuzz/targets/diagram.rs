//! Any file can be read and planned as PlantUML, Mermaid or Markdown.

#![no_main]

use statechart_dsl::__private::finding;
use statechart_dsl::__private::passes::{self, Goal};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    // An `!include` would read whatever files are on this machine.
    if bytes.windows(7).any(|word| word == b"include") && bytes.contains(&b'/') {
        return;
    }
    for file in ["absent/m.puml", "absent/m.mmd", "absent/m.md"] {
        let compilation = passes::run(passes::read(file.as_ref(), bytes), &Goal::Plan, None);
        finding::render(&compilation.findings, &compilation.syntax.sources, false);
    }
});
