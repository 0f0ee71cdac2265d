//! What a chart may say, but rustc would refuse with errors about code that the user never wrote.

use crate::api::attributes::Attributes;
use crate::names::NameSet;
use statechart_chart::Chart;
use statechart_source::finding::Finding;

/// Types that are aligned to more than a byte on any target.
const ALIGNED: &[&str] = &[
    "Box", "String", "Vec", "char", "f32", "f64", "i16", "i32", "i64", "i128", "isize", "u16",
    "u32", "u64", "u128", "usize",
];

pub fn objections(chart: &Chart) -> impl Iterator<Item = Finding> {
    let packed = is_wrongly_packed(chart).then(|| {
        let message = "this machine cannot be `#[repr(packed)]`: it lends its timers and data, which must be aligned";
        Finding::invalid(chart.name.span, message).help("remove the attribute; the machine's states are packed into bits already")
    });
    packed
        .into_iter()
        .chain(unloadable_events(chart))
        .map(|finding| finding.about(chart.id))
}

/// Loading makes each deferred event anew from its fields.
fn unloadable_events(chart: &Chart) -> impl Iterator<Item = Finding> {
    let loads = Attributes::new(&chart.attributes)
        .derived("Deserialize")
        .is_some();
    let defers = chart.states.iter().flat_map(|state| &state.defers);
    defers
        .filter(move |(event, _)| loads && chart[*event].has_more_fields)
        .map(|&(event, span)| {
            let message = format!(
                "`{}` has fields that the chart does not list, so a snapshot cannot hold it",
                chart[event].name.text
            );
            Finding::invalid(span, message).help("list them all, or do not defer it")
        })
}

/// A machine that holds only bytes can be packed, to no effect.
pub fn is_wrongly_packed(chart: &Chart) -> bool {
    let repr = Attributes::new(&chart.attributes).others(&|name| name == "repr");
    let text = repr.to_string().replace(' ', "");
    let is_packed = NameSet::in_tokens(&repr).has("packed")
        && (!text.contains("packed(") || text.contains("packed(1)"));
    let is_aligned = |ty: &syn::Type| match ty {
        syn::Type::Path(named) => named
            .path
            .segments
            .last()
            .is_some_and(|last| ALIGNED.iter().any(|name| last.ident == name)),
        _ => matches!(ty, syn::Type::Reference(_)),
    };
    let data = chart
        .states
        .iter()
        .flat_map(|state| &state.data)
        .map(|datum| &datum.ty);
    let deferred = chart
        .deferrable()
        .into_iter()
        .flat_map(|event| &chart[event].fields)
        .map(|field| &field.ty);
    is_packed
        && (chart
            .transitions
            .iter()
            .any(|transition| transition.trigger.time().is_some())
            || data.chain(deferred).any(is_aligned))
}
