//! Finds a test that stands twice in one condition, which clippy would have factored out.
//!
//! That happens where the conditions of several states or transitions are joined, as in `can`.

use crate::file;
use proc_macro2::{Delimiter, Spacing, TokenStream, TokenTree};
use rustc_hash::FxHashSet;

/// What some one condition has twice.
#[derive(Default)]
pub struct Repeats {
    /// A test and its opposite count as one.
    pub test: bool,
    /// An array's element, as a stopwatch is, compared with a number.
    pub subject: bool,
}

impl Repeats {
    /// The user's Rust is not looked into.
    pub fn of(body: TokenStream) -> Self {
        let mut repeats = Self::default();
        repeats.look_in(body);
        repeats
    }

    fn look_in(&mut self, body: TokenStream) {
        let mut reader = Reader {
            test: String::new(),
            earlier: FxHashSet::default(),
            subjects: FxHashSet::default(),
            repeats: self,
        };
        reader.read(body);
        reader.end_condition();
    }
}

struct Reader<'r> {
    /// The words of the test being read, without its operators.
    test: String,
    /// The tests before it in its condition.
    earlier: FxHashSet<String>,
    /// What those compared with a number.
    subjects: FxHashSet<String>,
    repeats: &'r mut Repeats,
}

impl Reader<'_> {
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
                    self.repeats.look_in(group.stream());
                    // One that begins a test is a guard's block, and any other is a body.
                    if !self.test.is_empty() {
                        self.end_condition();
                    }
                }
                TokenTree::Group(group) if self.test.is_empty() => self.read(group.stream()),
                TokenTree::Group(group) => {
                    self.test += &group.to_string();
                    self.repeats.look_in(group.stream());
                }
                word => self.test += &format!("{word} "),
            }
        }
    }

    fn end_test(&mut self) {
        let test = std::mem::take(&mut self.test);
        // Clippy knows that a call may answer differently each time.
        if test.is_empty() || test.contains("()") {
            return;
        }
        let words = test.trim_end();
        let subject = words.trim_end_matches(|it: char| it.is_ascii_digit() || it == '_');
        if subject != words && subject.ends_with(']') {
            self.repeats.subject |= !self.subjects.insert(subject.to_owned());
        }
        self.repeats.test |= !self.earlier.insert(test);
    }

    fn end_condition(&mut self) {
        self.end_test();
        self.earlier.clear();
        self.subjects.clear();
    }
}
