//! The sizes past which input is refused. `docs/limits.md` states them.

use crate::Span;
use crate::finding::Finding;

pub const FILE_BYTES: usize = 16 << 20;
/// In everything read together, and again in everything that `include` copies.
pub const TOKENS: usize = 2_000_000;
pub const STATES: usize = 50_000;
/// In a machine. Any two may conflict, so the code can grow with their square.
pub const REGIONS: usize = 1_000;
/// In a stack. Any may lie at any depth, so the code can grow with their square.
pub const LAYERS: usize = 256;
pub const STATE_DEPTH: usize = 100;
pub const BRACKET_DEPTH: usize = 200;
/// Of fragments in fragments, and of files in files.
pub const INCLUDE_DEPTH: usize = 64;
/// Operators around any token of a Rust type, pattern or value; a bracket counts as two.
pub const RUST_DEPTH: usize = 64;
/// The same in a block.
pub const BLOCK_DEPTH: usize = 1_000;
/// Of an event, and names bound by a pattern.
pub const FIELDS: usize = 256;
/// Actions with `?` in one list. Each nests those after it.
pub const FALLIBLE_ACTIONS: usize = 100;
/// Vars and numbers in one sum.
pub const TERMS: usize = 64;
/// Constants that each name the next.
pub const CONSTANT_DEPTH: usize = 64;
pub const QUEUE: usize = 65_535;
/// How many errors one stage reports.
pub const ERRORS: usize = 200;
pub const XML_DEPTH: usize = 256;
/// On one element.
pub const XML_ATTRIBUTES: usize = 256;
/// How many of one state's delayed `send`s may become timers.
pub const XML_TIMERS: usize = 64;

/// In the PlantUML or Mermaid of one file, with what it includes.
pub const DRAWING_LINES: usize = 200_000;

/// The refusal at the first state past [`STATES`], which is counted as early as each input allows.
pub fn too_many_states(span: Span) -> Finding {
    Finding::invalid(span, format!("the machine has more than {STATES} states"))
        .help("split it into several machines")
}
