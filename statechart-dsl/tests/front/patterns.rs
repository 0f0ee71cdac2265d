//! Our own reading of Rust patterns, against syn's.

use quote::ToTokens;
use statechart_dsl::__private::syntax::pattern::ListPat;
use syn::parse::Parser;

/// As syn would print it, less what means nothing.
fn by_syn(text: &str) -> Option<String> {
    let pat = syn::Pat::parse_single
        .parse_str(&format!("E {text}"))
        .ok()?;
    let printed = pat.to_token_stream().to_string().replace(' ', "");
    let printed = printed
        .replace(",)", ")")
        .replace(",]", "]")
        .replace(",}", "}");
    Some(
        printed
            .replace("(|", "(")
            .replace("[|", "[")
            .replace(",|", ",")
            .replace(":|", ":"),
    )
}

fn ours(text: &str) -> Option<String> {
    Some(
        syn::parse_str::<ListPat>(text)
            .ok()?
            .to_token_stream()
            .to_string(),
    )
}

#[test]
fn every_form_of_pattern_is_written_out_as_it_was_read() {
    for text in [
        "(_, .., x, mut y, ref z, ref mut w, r#type, None)",
        "(1, -1, -2.5, 'a', b'a', \"a\", b\"a\", true)",
        "(1..5, 1..=5, ..5, ..=5, 1.., -5..=-1, 'a'..='z', MIN..=u8::MAX, 1.. | 0)",
        "(n @ 1..=9, all @ Some(_), [first, rest @ ..], [.., last])",
        "(&x, &&y, &mut (a | b), (a), (a,), (..), ())",
        "(Key::Enter, ::a::B, <T as Tr>::C, crate::K, Some::<u8>(1), m!(x y))",
        "{ x, mut y, ref z, w: 1 | 2, v: P { 0: a, .. }, .. }",
    ] {
        assert_eq!(ours(text).unwrap().replace(' ', ""), text.replace(' ', ""));
    }
}

#[test]
fn random_tokens_are_a_pattern_for_us_just_when_they_are_for_syn() {
    const PARTS: &[&str] = &[
        "x",
        "Y",
        "a::B",
        "_",
        "1",
        "-1",
        "'c'",
        "..",
        "..=",
        "|",
        ",",
        ",",
        "&",
        "@",
        "mut",
        "ref",
        "(x)",
        "(1, ..)",
        "[y]",
        "{ a, b: _ }",
        "{ .. }",
        "m!()",
    ];
    let mut rng = fastrand::Rng::with_seed(1);
    let mut patterns = 0;
    for _ in 0..20_000 {
        let parts: Vec<_> = (0..rng.usize(1..6))
            .map(|_| PARTS[rng.usize(..PARTS.len())])
            .collect();
        let text = format!("({})", parts.join(" "));
        let again = ours(&text).map(|printed| by_syn(&printed).expect(&text));
        assert_eq!(again, by_syn(&text), "{text}");
        patterns += usize::from(again.is_some());
    }
    assert!(patterns > 2_000, "{patterns}");
}
