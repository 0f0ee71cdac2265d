//! Takes the input of `statechart!`, and gives its code, errors and warnings as tokens.

use crate::finding::{Code, Finding};
use crate::lean::{Container, Gather};
use crate::passes::{self, Goal, Machine, holds};
use crate::source::Span;
use crate::syntax::Syntax;
use crate::syntax::tree::ItemKind;
use proc_macro2::{Ident, TokenStream, TokenTree};
use quote::{ToTokens, quote, quote_spanned};
use std::path::PathBuf;

/// Gives the line of a token. Only code that runs inside rustc can ask.
pub type LineOf = fn(proc_macro2::Span) -> usize;

pub fn expand(input: TokenStream, line_of: LineOf) -> TokenStream {
    let (runtime, input) = split_runtime(input);
    let crate_root = std::env::var_os("CARGO_MANIFEST_DIR")
        .map(PathBuf::from)
        .unwrap_or_default();
    let compilation = passes::run(
        Syntax::from_macro(input, &crate_root),
        &Goal::Code { runtime },
        None,
    );
    let syntax = &compilation.syntax;
    let mut out = TokenStream::new();
    for finding in &compilation.findings {
        out.add(conditions(finding, &compilation.machines));
        out.add(diagnostic(finding, syntax, line_of));
    }
    // rustc builds the crate again when a file that it has included changes.
    for file in &syntax.sources.files()[1..] {
        if let Ok(path) = std::path::absolute(&file.path)
            && let Some(path) = path.to_str()
        {
            out.add(quote!(
                const _: &[::core::primitive::u8] = ::core::include_bytes!(#path);
            ));
        }
    }
    for machine in &compilation.machines {
        machine.code.to_tokens(&mut out);
    }
    out
}

/// Takes off the `@runtime(path)` that the runtime's wrapper puts first.
fn split_runtime(input: TokenStream) -> (TokenStream, TokenStream) {
    let mut trees = input.clone().into_iter();
    match (trees.next(), trees.next(), trees.next()) {
        (
            Some(TokenTree::Punct(at)),
            Some(TokenTree::Ident(word)),
            Some(TokenTree::Group(path)),
        ) if at.as_char() == '@' && word == "runtime" => (path.stream(), trees.gather()),
        _ => (quote!(::statechart_runtime), input),
    }
}

/// The `#[cfg]`s of the machine that a lint is in: as in Rust, what is left out is not linted.
fn conditions(finding: &Finding, machines: &[Machine]) -> TokenStream {
    let mut conditions = TokenStream::new();
    for Machine { chart, .. } in machines {
        if finding.code != Code::Invalid && holds(chart.states[0].span, finding.span) {
            for attribute in &chart.attributes {
                if attribute.path().is_ident("cfg") {
                    attribute.to_tokens(&mut conditions);
                }
            }
        }
    }
    conditions
}

fn diagnostic(finding: &Finding, syntax: &Syntax, line_of: LineOf) -> TokenStream {
    let place = |span: Span| match syntax.tokens.rust_spans(span) {
        Some([first, _]) => format!("line {}", line_of(first)),
        None => syntax.sources.location(span),
    };
    let spans = syntax.tokens.rust_spans(finding.span);
    let mut message = match spans {
        None if finding.span.file.0 > 0 => format!("{}: {}", place(finding.span), finding.message),
        _ => finding.message.clone(),
    };
    for (span, label) in &finding.labels {
        message.push_str(&format!("\nnote: {}: {label}", place(*span)));
    }
    for (kind, footer) in &finding.footers() {
        message.push_str(&format!("\n{kind}: {}", footer.replace('\n', "\n      ")));
    }
    if finding.code != Code::Invalid {
        message.push_str(&format!(
            "\nnote: this is the lint `statechart::{}`",
            finding.code.name()
        ));
    }
    let [first, last] = spans
        .or_else(|| first_import(syntax))
        .unwrap_or([proc_macro2::Span::call_site(); 2]);
    // An error covers everything from its first token to its last.
    if finding.is_error() {
        let name = quote_spanned!(first=> ::core::compile_error!);
        return quote_spanned!(last=> #name { #message });
    }
    // Using something deprecated is the one way to warn on stable Rust.
    let lint = Ident::new(finding.code.name(), proc_macro2::Span::call_site());
    let (module, used) = (
        Ident::new("statechart", first),
        Ident::new(finding.code.name(), first),
    );
    quote! {
        const _: () = {
            mod statechart {
                #[deprecated(note = #message)]
                pub(super) const fn #lint() {}
            }
            #module::#used();
        };
    }
}

/// Where a finding in an imported file is shown.
fn first_import(syntax: &Syntax) -> Option<[proc_macro2::Span; 2]> {
    for item in &syntax.documents.first()?.items {
        if let ItemKind::Import { .. } = item.kind {
            return syntax.tokens.rust_spans(syntax.tokens.span(item.run));
        }
    }
    None
}
