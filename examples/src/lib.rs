//! The tests of the manual. The examples are beside this folder.

/// Makes the Rust blocks of each page doctests.
macro_rules! pages {
    ($($name:ident: $path:literal,)*) => {
        $(
            #[cfg(doctest)]
            #[doc = include_str!(concat!("../../", $path))]
            mod $name {}
        )*

        #[cfg(test)]
        const DOCTESTED: &[&str] = &[$($path),*];
    };
}

pages! {
    readme: "README.md",
    api: "docs/api.md",
    cli: "docs/cli.md",
    diagrams: "docs/diagrams.md",
    driver: "docs/driver.md",
    findings: "docs/findings.md",
    integrations: "docs/integrations.md",
    language: "docs/language.md",
    long_lived: "docs/long-lived.md",
    children: "docs/children.md",
    limits: "docs/limits.md",
    recipes: "docs/recipes.md",
    scxml: "docs/scxml.md",
    drawings: "docs/drawings.md",
    snapshots: "docs/snapshots.md",
    traces: "docs/traces.md",
    tutorial: "docs/tutorial.md",
}

#[cfg(test)]
mod manual;
