//! Reads the Rust that a chart passes on, just far enough to find the chart's own names in it.

use super::draft::Draft;
use quote::ToTokens;
use statechart_syntax::{Run, TokenKind, Tokens};
use syn::parse::Parse;

/// `()` stands in for a type that cannot be read.
pub fn ty(draft: &mut Draft<'_>, run: Run) -> syn::Type {
    let ty = draft.reported(draft.tokens.parse(run, "a Rust type", syn::Type::parse));
    let ty = ty.map(|ty| with_constants(draft, run, ty));
    ty.filter(|_| !refuses_self(draft, run))
        .unwrap_or_else(|| syn::parse_quote!(()))
}

/// `parsed` is what `run` says. A constant in it, such as an array's length, becomes its value.
pub fn with_constants<T: Parse + ToTokens>(draft: &mut Draft<'_>, run: Run, parsed: T) -> T {
    match draft.refer_to_constants(run) {
        true => syn::parse2(draft.with_numbers(parsed.to_token_stream())).unwrap_or(parsed),
        false => parsed,
    }
}

/// Whether the token is a word in lower case that begins no path or macro.
pub fn is_chart_name(tokens: &Tokens, at: usize) -> bool {
    tokens[at].kind == TokenKind::Word
        && !tokens.word(at).starts_with(char::is_uppercase)
        && !matches!(tokens.text(at), "true" | "false")
        && !tokens.is_pair(at + 1, "::")
        && (tokens.text(at + 1) != "!" || tokens.is_pair(at + 1, "!="))
}

/// Whether the word at `at` may be one of the chart's names, and not a member's or a field's.
pub fn is_free_name(tokens: &Tokens, at: usize, within: Run) -> bool {
    let is_member = at > within.start + 1 && tokens.is_pair(at - 2, "::")
        || at > within.start
            && matches!(tokens.text(at - 1), "." | "'")
            && !tokens.is_pair(at - 2, "..");
    let is_field = tokens.text(at + 1) == ":" && matches!(tokens.text(at - 1), "{" | ",");
    !is_member && !is_field && is_chart_name(tokens, at)
}

/// Reports `self` or `Self`, which would mean whichever generated item the Rust ends up in.
pub fn refuses_self(draft: &mut Draft<'_>, run: Run) -> bool {
    let tokens = draft.tokens;
    let mut found = None;
    for at in run.indices() {
        match tokens.text(at) {
            // An item inside a block may give them a meaning.
            "impl" | "trait" | "struct" | "enum" | "use" | "macro_rules"
                if tokens.text(run.start) == "{" =>
            {
                return false;
            }
            "self" if tokens.is_pair(at + 1, "::") => {}
            "self" | "Self" => found = found.or(Some(at)),
            _ => {}
        }
    }
    let Some(at) = found else { return false };
    let help = match tokens.text(at) {
        "Self" => "write the type's name",
        _ => "data is in scope by its own name, and `context cx: Type;` names the context",
    };
    draft.error(
        Run::single(at),
        format!("`{}` has no meaning in a chart", tokens.text(at)),
        help,
    );
    true
}

/// The first `.await` that is not in an `async` block of its own.
pub fn first_await(tokens: &Tokens, run: Run) -> Option<Run> {
    let (mut at, mut in_async) = (run.start, false);
    while at < run.end {
        match tokens.text(at) {
            "async" => in_async = true,
            "{" if std::mem::take(&mut in_async) => at = tokens[at].last,
            "await" if at > run.start && tokens.text(at - 1) == "." => {
                return Some(Run::new(at - 1, at + 1));
            }
            _ => {}
        }
        at += 1;
    }
    None
}

/// The names in `"{x} {y:width$}"`.
pub fn format_names(string: &str) -> impl Iterator<Item = &str> {
    let holes = string.split("{{").flat_map(|text| text.split('{').skip(1));
    holes
        .filter_map(|hole| Some(hole.split_once('}')?.0))
        .flat_map(|hole| {
            let (name, format) = hole.split_once(':').unwrap_or((hole, ""));
            let counts = format
                .split_inclusive('$')
                .filter_map(|part| part.strip_suffix('$'));
            let counts = counts.filter_map(|part| {
                part.rsplit(|letter| !unicode_ident::is_xid_continue(letter))
                    .next()
            });
            std::iter::once(name.trim()).chain(counts.map(|name| name.trim_start_matches('0')))
        })
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_format_string_names_its_values_and_its_widths() {
        let names = super::format_names("{x} {{escaped}} {y:>0width$.digits$}");
        assert_eq!(Vec::from_iter(names), ["x", "y", "width", "digits"]);
    }
}
