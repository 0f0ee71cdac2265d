use std::fs;
use std::path::Path;

/// Generating the parser here keeps `pest_derive`, and the C build it brings, from every user.
#[test]
fn parser_is_fresh() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let read = |name| {
        fs::read_to_string(folder.join(name))
            .unwrap()
            .replace('\r', "")
    };
    let grammar = read("grammar.pest");
    let item = quote::quote!(#[grammar_inline = #grammar] pub struct Grammar;);
    let parser = pest_generator::derive_parser(item, false);
    let fresh = format!(
        "// @generated from grammar.pest, which says how to write this file again.\n\npub struct Grammar;\n{}",
        prettyplease::unparse(&syn::parse2(parser).unwrap())
    );
    if std::env::var_os("UPDATE_PARSER").is_some() {
        fs::write(folder.join("generated.rs"), &fresh).unwrap();
    }
    assert!(
        read("generated.rs") == fresh,
        "the parser is stale: run this test with UPDATE_PARSER=1"
    );
}
