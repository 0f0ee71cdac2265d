//! The chart's constants: as constants of the machine, and by their names for the user's blocks.

use crate::api::Api;
use crate::docs::docs;
use crate::output::number;
use proc_macro2::TokenStream;
use quote::{format_ident, quote};
use statechart_chart::{Chart, Constant, ConstantValue};

fn type_and_value(api: &Api, constant: &Constant) -> (TokenStream, TokenStream) {
    match constant.value {
        ConstantValue::Time(time) => (api.clock.time_type(), api.clock.amount(time)),
        ConstantValue::Number(value, ty) => {
            let (ty, sign, digits) = (
                format_ident!("{ty}"),
                (value < 0).then(|| quote!(-)),
                number(value.unsigned_abs()),
            );
            (quote!(::core::primitive::#ty), quote!(#sign #digits))
        }
    }
}

/// For the machine's `impl`.
pub fn associated(chart: &Chart, api: &Api) -> TokenStream {
    let one = |constant: &Constant| {
        let (name, (ty, value), docs) = (
            constant.name.ident(),
            type_and_value(api, constant),
            docs(&constant.docs, "A constant of the chart."),
        );
        quote!(#docs #[allow(non_upper_case_globals)] pub const #name: #ty = #value;)
    };
    chart.constants.iter().map(one).collect()
}

/// Items for the scope that the blocks stand in, and a use of each constant, so that none is dead code.
pub fn local(chart: &Chart, api: &Api, machine: &TokenStream) -> (TokenStream, TokenStream) {
    let one = |constant: &Constant| {
        let (name, (ty, value)) = (constant.name.ident(), type_and_value(api, constant));
        (
            quote!(#[allow(non_upper_case_globals)] const #name: #ty = #value;),
            quote!(_ = (#name, <#machine>::#name);),
        )
    };
    chart.constants.iter().map(one).unzip()
}
