use std::fs;
use std::path::Path;

/// Generating the parser here keeps `pest_derive`, and the C build it brings, from every user.
#[test]
fn parser_is_fresh() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("src/syntax");
    let read = |name| {
        fs::read_to_string(folder.join(name))
            .unwrap()
            .replace('\r', "")
    };
    let grammar = read("grammar.pest");
    let input = quote::quote! { #[grammar_inline = #grammar] pub struct Grammar; };
    let parser = pest_generator::derive_parser(input, false);
    let code = prettyplease::unparse(&syn::parse_quote! { pub struct Grammar; #parser });
    // Its indentation would be most of the file.
    let lines: Vec<_> = code.lines().map(str::trim_start).collect();
    let header = "// @generated from grammar.pest, which says how to write this file again.";
    let fresh = format!("{header}\n{}\n", lines.join("\n"));
    if std::env::var_os("UPDATE_PARSER").is_some() {
        fs::write(folder.join("generated.rs"), &fresh).unwrap();
    }
    assert!(
        read("generated.rs") == fresh,
        "the parser is stale: run this test with UPDATE_PARSER=1"
    );
}
