use pest_meta::ast::RuleType;
use pest_meta::optimizer::OptimizedExpr as Expr;
use std::fs;
use std::path::Path;

/// Compiling the grammar here keeps `pest_derive`, and the C build it brings, from every user.
#[test]
fn parser_is_fresh() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("syntax/src");
    let read = |name| {
        fs::read_to_string(folder.join(name))
            .unwrap()
            .replace('\r', "")
    };
    let fresh = table(&read("grammar.pest"));
    if std::env::var_os("UPDATE_PARSER").is_some() {
        fs::write(folder.join("generated.rs"), &fresh).unwrap();
    }
    assert!(
        read("generated.rs") == fresh,
        "the parser is stale: run this test with UPDATE_PARSER=1"
    );
}

fn table(grammar: &str) -> String {
    let (_, rules) = pest_meta::parse_and_optimize(grammar).unwrap();
    let (mut names, mut definitions) = (String::new(), String::new());
    for rule in &rules {
        let kind = match (rule.ty, &*rule.name) {
            (_, "WHITESPACE" | "COMMENT") => panic!("grammar.rs skips nothing between tokens"),
            (RuleType::Normal, _) => "Normal",
            (RuleType::Silent, _) => "Silent",
            (RuleType::Atomic, _) => "Atomic",
            (other, _) => panic!("grammar.rs cannot run a rule of the type {other:?}"),
        };
        names += &format!("    {},\n", rule.name);
        definitions += &format!("    {kind}({}),\n", spell(&rule.expr));
    }
    format!(
        "// @generated from grammar.pest, which says how to write this file again.\n\n\
         use super::grammar::{{Definition, Definition::*, Expr::*}};\n\
         use Rule::*;\n\n\
         #[derive(Clone, Copy, Debug, Eq, Hash, Ord, PartialEq, PartialOrd)]\n\
         pub enum Rule {{\n{names}    EOI,\n}}\n\n\
         pub static RULES: [Definition; {}] = [\n{definitions}    Normal(End),\n];\n",
        rules.len() + 1
    )
}

fn spell(expr: &Expr) -> String {
    let letter = |text: &str| text.chars().next().unwrap();
    match expr {
        Expr::Str(text) => format!("Text({text:?})"),
        Expr::Range(first, last) => format!("Between({:?}, {:?})", letter(first), letter(last)),
        Expr::Ident(name) if name == "ANY" => "Any".to_owned(),
        Expr::Ident(name) => format!("Call({name})"),
        Expr::Seq(..) => format!("Sequence(&[{}])", flatten(expr)),
        Expr::Choice(..) => format!("Choice(&[{}])", flatten(expr)),
        Expr::Opt(inner) => format!("Optional(&{})", spell(inner)),
        Expr::Rep(inner) => format!("Repeat(&{})", spell(inner)),
        Expr::PosPred(inner) => format!("Ahead(&{})", spell(inner)),
        Expr::NegPred(inner) => format!("NotAhead(&{})", spell(inner)),
        Expr::Skip(ends) => format!("Until(&{ends:?})"),
        other => panic!("grammar.rs cannot run {other}"),
    }
}

/// pest nests `a ~ b ~ c` and `a | b | c` to the right.
fn flatten(expr: &Expr) -> String {
    let (Expr::Seq(first, rest) | Expr::Choice(first, rest)) = expr else {
        unreachable!()
    };
    let goes_on = std::mem::discriminant(expr) == std::mem::discriminant(rest);
    let rest = if goes_on { flatten(rest) } else { spell(rest) };
    format!("{}, {rest}", spell(first))
}
