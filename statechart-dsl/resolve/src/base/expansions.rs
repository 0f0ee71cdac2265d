//! Knows the copies of fragments: their arguments, and which copy each token is written in.
//!
//! An argument means what it does at its `include`. Its tokens lie outside the fragment's body, so
//! their position alone says where to look its names up.

use rustc_hash::FxHashMap;
use statechart_chart::{ExpansionId, StateId};
use statechart_syntax::Run;
use statechart_syntax::expr::Expr;

#[derive(Default)]
pub struct Expansions<'a> {
    /// The copy that the item being read is in.
    pub current: Option<ExpansionId>,
    frames: Vec<Frame<'a>>,
    /// The argument that has replaced each use of a parameter.
    replaced: FxHashMap<(ExpansionId, usize), Run>,
}

struct Frame<'a> {
    body: Run,
    /// The state, and the copy, that the `include` is written in.
    state: StateId,
    outer: Option<ExpansionId>,
    arguments: FxHashMap<&'a str, Argument>,
}

#[derive(Clone)]
pub struct Argument {
    /// Where the parameter is declared, and its place in the list.
    pub parameter: usize,
    pub index: usize,
    /// With the parameters of outer fragments already replaced.
    pub value: Expr,
}

impl<'a> Expansions<'a> {
    /// Adds a copy that is included by the current one.
    pub fn add(
        &mut self,
        body: Run,
        state: StateId,
        arguments: FxHashMap<&'a str, Argument>,
    ) -> ExpansionId {
        self.frames.push(Frame {
            body,
            state,
            outer: self.current,
            arguments,
        });
        ExpansionId::new(self.frames.len() - 1)
    }

    /// The text of each copy.
    pub fn bodies(&self) -> impl Iterator<Item = Run> {
        self.frames.iter().map(|frame| frame.body)
    }

    /// The copy that `token` is written in, and if it is part of an argument, the state of its `include`.
    pub fn home(&self, token: usize) -> (Option<ExpansionId>, Option<StateId>) {
        let (mut copy, mut state) = (self.current, None);
        while let Some(frame) = copy.map(|copy| &self.frames[copy.index()])
            && !frame.body.indices().contains(&token)
        {
            (copy, state) = (frame.outer, Some(frame.state));
        }
        (copy, state)
    }

    /// The argument, if the `word` at `token` is a parameter.
    pub fn argument(&self, token: usize, word: &str) -> Option<(ExpansionId, &Argument)> {
        let copy = self.home(token).0?;
        Some((copy, self.frames[copy.index()].arguments.get(word)?))
    }

    pub fn note_replacement(&mut self, copy: ExpansionId, token: usize, argument: Run) {
        self.replaced.insert((copy, token), argument);
    }

    pub fn replacement(&self, token: usize) -> Option<Run> {
        self.replaced.get(&(self.home(token).0?, token)).copied()
    }
}
