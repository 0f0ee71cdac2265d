//! Reads `events: Input { … }`, and refuses what only an enum of the machine's own can have.

use super::Resolver;
use super::functions::spell;
use quote::ToTokens;
use statechart_chart::EventId;
use statechart_source::finding::Finding;
use statechart_syntax::Run;

impl Resolver<'_> {
    /// `run` begins with the `:`.
    pub(super) fn existing_events(&mut self, run: Run, is_internal: bool) {
        if is_internal {
            return self.error(
                run,
                "`internal events` are always the machine's own",
                "remove this",
            );
        }
        if run.len() == 1 {
            return self.error(
                run,
                "expected an enum after `:`",
                "write `events: crate::Input { Jump }`",
            );
        }
        let ty = self.rust_type(run.skip(1));
        match (&ty, self.chart.existing_events().map(spell)) {
            (_, Some(first)) if first != spell(&ty) => {
                let message = format!("the machine's events are already those of `{first}`");
                self.error(
                    run.skip(1),
                    message,
                    "a machine takes one enum: make them the same",
                );
            }
            (syn::Type::Path(_), _) => self
                .chart
                .events_item
                .iter_mut()
                .for_each(|item| item.existing = Some(ty.clone())),
            _ if spell(&ty) == "()" && self.errors > 0 => {}
            _ => self.error(
                run.skip(1),
                "expected the path of an enum",
                "write `events: crate::Input { Jump }`",
            ),
        }
    }

    pub(super) fn check_existing_events(&mut self) {
        let chart = &self.chart;
        let existing = chart.existing_events().map(spell);
        let mut findings = Vec::new();
        for event in &chart.events {
            let (name, span) = (&event.name.text, event.name.span);
            let has_rust = event.discriminant.is_some() || !event.attributes.is_empty();
            match existing.as_ref().filter(|_| !event.is_internal) {
                Some(existing) if has_rust => findings.push(
                    Finding::invalid(
                        span,
                        format!(
                            "`{name}` is only listed here, so it takes no Rust attribute or value"
                        ),
                    )
                    .help(format!("put that on the variant of `{existing}`")),
                ),
                None if event.has_more_fields => findings.push(
                    Finding::invalid(
                        span,
                        format!("`{name}` is declared here, so `..` cannot stand for more fields"),
                    )
                    .help("remove it; it is for a variant of an enum that exists already"),
                ),
                _ => {}
            }
        }
        let mut attributes = chart.events_item.iter().flat_map(|item| &item.attributes);
        if let (Some(existing), Some(attribute)) = (existing, attributes.next()) {
            let message = format!(
                "nothing is added to `{existing}`, so its `events` takes no `#[{}]`",
                attribute.path().to_token_stream()
            );
            let span = chart
                .events
                .first()
                .map_or(chart.name.span, |event| event.name.span);
            findings.push(Finding::invalid(span, message).help("put it on the enum itself"));
        }
        findings
            .into_iter()
            .for_each(|finding| self.report(finding));
    }

    /// Whether `raise` or a task can make the event, which is named at `token`.
    pub(super) fn can_make(&mut self, event: EventId, token: usize) -> bool {
        if self.chart[event].has_more_fields {
            let message = format!(
                "`{}` has fields that the chart does not list, so it cannot make one",
                self.tokens.word(token)
            );
            self.error(
                Run::single(token),
                message,
                "list them all, or use another event",
            );
        }
        !self.chart[event].has_more_fields
    }
}
