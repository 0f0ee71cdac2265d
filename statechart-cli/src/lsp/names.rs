//! Takes a cursor, and gives what is named under it, and wherever else it is named.

use super::places;
use super::workspace::{Unit, Workspace};
use lsp_types::{Location, Range, TextDocumentPositionParams};
use statechart_dsl::__private::chart::{Chart, Symbol};
use statechart_dsl::__private::source::{FileId, Span};
use statechart_dsl::__private::syntax::ItemKind;
use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

/// A name's file and bytes, which are the same in every unit that reads the file.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Place<'a> {
    pub path: &'a Path,
    pub start: u32,
    pub end: u32,
}

/// One thing that can be named, as one unit sees it.
pub struct Thing<'a> {
    pub unit: &'a Unit,
    /// `None` for a fragment.
    pub symbol: Option<(&'a Chart, Symbol)>,
    /// The declaration, then the uses.
    pub spans: Vec<Span>,
}

pub struct Cursor {
    /// The first is that of the cursor's file.
    pub units: Vec<Unit>,
    pub offset: u32,
}

impl Cursor {
    pub fn new(workspace: &Workspace, at: &TextDocumentPositionParams) -> Option<Self> {
        let units = workspace.linked_units(&places::path(&at.text_document.uri))?;
        let offset = places::offset(&units[0].syntax.sources[FileId(0)].text, at.position);
        Some(Self { units, offset })
    }

    pub fn touches(&self, place: Place) -> bool {
        place.path == self.units[0].paths[0] && (place.start..=place.end).contains(&self.offset)
    }

    /// In a fragment, a name may mean another thing at each `include`.
    pub fn things(&self) -> Vec<Thing<'_>> {
        let all = self.units.iter().flat_map(things);
        all.filter(|thing| thing.places().any(|place| self.touches(place)))
            .collect()
    }

    /// The range of the name under the cursor.
    pub fn range(&self) -> Option<Range> {
        let things = self.things();
        let thing = things.first()?;
        let span = thing
            .spans
            .iter()
            .find(|&&span| self.touches(place(thing.unit, span)))?;
        Some(places::range(&thing.unit.syntax.sources, *span))
    }

    /// The things under the cursor, and all that share a written name with those, directly or not.
    pub fn tied_things(&self) -> Vec<Thing<'_>> {
        let mut others: Vec<_> = self.units.iter().flat_map(things).collect();
        let mut tied: Vec<_> = others
            .extract_if(.., |other| other.places().any(|place| self.touches(place)))
            .collect();
        let mut next = 0;
        while let Some(thing) = tied.get(next) {
            let known: BTreeSet<_> = thing.places().collect();
            tied.extend(others.extract_if(.., |other| {
                other.places().any(|place| known.contains(&place))
            }));
            next += 1;
        }
        tied
    }
}

impl<'a> Thing<'a> {
    pub fn places(&self) -> impl Iterator<Item = Place<'a>> {
        self.spans.iter().map(|&span| place(self.unit, span))
    }
}

pub fn place(unit: &Unit, span: Span) -> Place<'_> {
    Place {
        path: &unit.paths[span.file.0 as usize],
        start: span.start,
        end: span.end,
    }
}

fn things(unit: &Unit) -> Vec<Thing<'_>> {
    let mut things = fragments(unit);
    for chart in &unit.charts {
        let mut spans: BTreeMap<_, _> = chart
            .symbols()
            .map(|(symbol, name)| (symbol, vec![name.span]))
            .collect();
        for &(span, symbol) in &chart.references {
            spans.entry(symbol).or_default().push(span);
        }
        things.extend(spans.into_iter().map(|(symbol, spans)| Thing {
            unit,
            symbol: Some((chart, symbol)),
            spans,
        }));
    }
    things
}

fn fragments(unit: &Unit) -> Vec<Thing<'_>> {
    let (tokens, document) = (&unit.syntax.tokens, &unit.syntax.documents[0]);
    let items = || document.items.iter().chain(&document.imported);
    let mut named = BTreeMap::new();
    for item in items() {
        if let ItemKind::Fragment(fragment) = &item.kind {
            named
                .entry(tokens.word(fragment.name))
                .or_insert_with(|| vec![tokens[fragment.name].span]);
        }
    }
    for item in items() {
        item.walk(&mut |item| {
            if let ItemKind::Include { name, .. } = item.kind
                && let Some(spans) = named.get_mut(tokens.word(name))
            {
                spans.push(tokens[name].span);
            }
        });
    }
    named
        .into_values()
        .map(|spans| Thing {
            unit,
            symbol: None,
            spans,
        })
        .collect()
}

/// The `wanted` spans of each thing, in order of place, each once.
pub fn locations<'a>(
    workspace: &Workspace,
    things: &[Thing<'a>],
    wanted: impl Fn(&[Span]) -> &[Span],
) -> BTreeMap<Place<'a>, Location> {
    let mut locations = BTreeMap::new();
    for Thing { unit, spans, .. } in things {
        for &span in wanted(spans) {
            let (place, range) = (place(unit, span), places::range(&unit.syntax.sources, span));
            locations.insert(place, Location::new(workspace.uri(place.path), range));
        }
    }
    locations
}

pub fn definitions(
    workspace: &Workspace,
    at: &TextDocumentPositionParams,
) -> Option<Vec<Location>> {
    let cursor = Cursor::new(workspace, at)?;
    let found = locations(workspace, &cursor.things(), |spans| &spans[..1]);
    Some(found.into_values().collect())
}

pub fn references(
    workspace: &Workspace,
    at: &TextDocumentPositionParams,
    with_declarations: bool,
) -> Option<Vec<Location>> {
    let cursor = Cursor::new(workspace, at)?;
    let first = usize::from(!with_declarations);
    let found = locations(workspace, &cursor.things(), |spans| &spans[first..]);
    Some(found.into_values().collect())
}
