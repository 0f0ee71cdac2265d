//! Takes the input of `statechart!`, and gives its code, errors and warnings as tokens.

use super::warning::{condition, warning};
use crate::passes::{self, Goal};
use proc_macro2::{TokenStream, TokenTree};
use quote::{quote, quote_spanned};
use statechart_codegen::{Target, editor};
use statechart_source::Span;
use statechart_source::finding::{Code, Finding};
use statechart_syntax::Syntax;
use statechart_syntax::tree::ItemKind;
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
        &Goal::Code(Target::Macro { runtime }),
        None,
    );
    let syntax = &compilation.syntax;
    let findings = compilation.findings.iter().map(|finding| {
        let condition = condition(finding, &compilation.machines);
        let diagnostic = diagnostic(finding, syntax, line_of);
        quote!(#condition #diagnostic)
    });
    // rustc builds the crate again when a file that it has included changes.
    let imports = syntax.sources.files()[1..]
        .iter()
        .filter_map(|file| std::path::absolute(&file.path).ok());
    let imports = imports.filter_map(|path| path.to_str().map(str::to_owned));
    let machines = compilation.machines.iter().map(|machine| &machine.code);
    let code = quote! {
        #(#findings)*
        #(const _: &[::core::primitive::u8] = ::core::include_bytes!(#imports);)*
        #(#machines)*
    };
    if !is_in_rust_analyzer() {
        return code;
    }
    let charts = Vec::from_iter(compilation.machines.iter().map(|machine| &machine.chart));
    let outlines = charts.iter().map(|chart| editor::outline(chart, syntax));
    let mentions = (charts.iter()).map(|chart| editor::mentions(chart, &syntax.tokens));
    quote!(#(#outlines)* #code #(#mentions)*)
}

/// rust-analyzer runs macros in a program of its own, and leaves builds to rustc.
fn is_in_rust_analyzer() -> bool {
    let program = std::env::current_exe().unwrap_or_default();
    program
        .file_name()
        .is_some_and(|name| name.to_string_lossy().starts_with("rust-analyzer"))
}

/// Takes off the `@runtime(path)` that the runtime's wrapper puts first.
fn split_runtime(input: TokenStream) -> (TokenStream, TokenStream) {
    let mut trees = input.clone().into_iter();
    match (trees.next(), trees.next(), trees.next()) {
        (
            Some(TokenTree::Punct(at)),
            Some(TokenTree::Ident(word)),
            Some(TokenTree::Group(path)),
        ) if at.as_char() == '@' && word == "runtime" => (path.stream(), trees.collect()),
        _ => (quote!(::statechart_runtime), input),
    }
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
    for (kind, footer) in finding.footers() {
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
    warning(finding.code, &message, first)
}

/// Where a finding in an imported file is shown.
fn first_import(syntax: &Syntax) -> Option<[proc_macro2::Span; 2]> {
    let items = syntax.documents.first()?.items.iter();
    let mut imports = items.filter(|item| matches!(item.kind, ItemKind::Import { .. }));
    syntax
        .tokens
        .rust_spans(syntax.tokens.span(imports.next()?.run))
}
