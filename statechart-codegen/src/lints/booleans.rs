//! Finds a test that stands twice in one condition, which clippy would have factored out.
//!
//! That happens where the conditions of several states or transitions are joined, as in `can`.

use crate::file;
use proc_macro2::{Delimiter, Spacing, TokenStream, TokenTree};
use rustc_hash::FxHashSet;

/// A test and its opposite count as one. The user's Rust is not looked into.
pub fn repeat_a_test(body: TokenStream) -> bool {
    let mut reader = Reader::default();
    reader.read(body);
    reader.end_condition();
    reader.has_repeat
}

#[derive(Default)]
struct Reader {
    /// The words of the test being read, without its operators.
    test: String,
    /// The tests before it in its condition.
    earlier: FxHashSet<String>,
    has_repeat: bool,
}

impl Reader {
    fn read(&mut self, tokens: TokenStream) {
        let mut operator = String::new();
        for tree in tokens {
            match tree {
                TokenTree::Punct(mark) => {
                    operator.push(mark.as_char());
                    if mark.spacing() == Spacing::Alone {
                        match &*std::mem::take(&mut operator) {
                            "&&" | "||" => self.end_test(),
                            ";" | "," | "=>" | "=" | "|" => self.end_condition(),
                            _ => {}
                        }
                    }
                }
                TokenTree::Ident(word) if word == "if" || word == "while" || word == "return" => {
                    self.end_condition();
                }
                TokenTree::Group(group) if file::noted(&group).is_some() => self.test += "()",
                TokenTree::Group(group) if group.delimiter() == Delimiter::Brace => {
                    self.has_repeat |= repeat_a_test(group.stream());
                    // One that begins a test is a guard's block, and any other is a body.
                    if !self.test.is_empty() {
                        self.end_condition();
                    }
                }
                TokenTree::Group(group) if self.test.is_empty() => self.read(group.stream()),
                TokenTree::Group(group) => {
                    self.test += &group.to_string();
                    self.has_repeat |= repeat_a_test(group.stream());
                }
                word => self.test += &format!("{word} "),
            }
        }
    }

    fn end_test(&mut self) {
        let test = std::mem::take(&mut self.test);
        // Clippy knows that a call may answer differently each time.
        self.has_repeat |= !test.is_empty() && !test.contains("()") && !self.earlier.insert(test);
    }

    fn end_condition(&mut self) {
        self.end_test();
        self.earlier.clear();
    }
}
