//! Checks the code blocks that doctests do not: charts, and excerpts of the examples.

use statechart_dsl::__private::passes::{self, Goal};
use std::fs;
use std::path::{Path, PathBuf};

struct Block {
    page: String,
    line: usize,
    /// What follows the opening fence.
    tag: String,
    text: String,
}

fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap()
}

fn files(folder: &Path, extension: &str) -> Vec<PathBuf> {
    let mut found = Vec::new();
    for entry in fs::read_dir(folder).unwrap() {
        let path = entry.unwrap().path();
        if path.is_dir() && !path.ends_with("target") {
            found.extend(files(&path, extension));
        } else if path.extension().is_some_and(|own| own == extension) {
            found.push(path);
        }
    }
    found.sort();
    found
}

fn blocks() -> Vec<Block> {
    let mut blocks = Vec::new();
    for path in files(&root().join("docs"), "md")
        .into_iter()
        .chain([root().join("README.md")])
    {
        let page = path
            .strip_prefix(root())
            .unwrap()
            .to_string_lossy()
            .replace('\\', "/");
        let text = fs::read_to_string(&path).unwrap();
        let mut lines = (1..).zip(text.lines());
        while let Some((line, fence)) = lines.next() {
            if let Some(tag) = fence.trim_start().strip_prefix("```") {
                let body = lines.by_ref().map(|(_, text)| text);
                let body: Vec<_> = body.take_while(|text| text.trim() != "```").collect();
                blocks.push(Block {
                    page: page.clone(),
                    line,
                    tag: tag.to_owned(),
                    text: body.join("\n"),
                });
            }
        }
    }
    blocks
}

#[test]
fn every_page_with_rust_is_a_doctest() {
    for Block { page, tag, .. } in blocks() {
        assert!(
            !tag.starts_with("rust") || crate::DOCTESTED.contains(&&*page),
            "add {page} to `pages!` in examples/src/lib.rs"
        );
    }
}

/// A block tagged `sc` has no findings, and one tagged `sc,dead_end` has that kind alone.
#[test]
fn every_chart_has_just_the_findings_that_its_tag_names() {
    let mut faults = Vec::new();
    let mut charts = blocks();
    charts.retain(|block| block.tag.split(',').next() == Some("sc"));
    assert!(!charts.is_empty());
    for Block {
        page,
        line,
        tag,
        text,
    } in charts
    {
        let syntax = passes::read("chart.sc".as_ref(), text.as_bytes());
        let findings = passes::run(syntax, &Goal::Check, None).findings;
        let mut found: Vec<_> = findings.iter().map(|finding| finding.code.name()).collect();
        let mut named: Vec<_> = tag.split(',').skip(1).collect();
        for codes in [&mut found, &mut named] {
            codes.sort_unstable();
            codes.dedup();
        }
        if found != named {
            let messages: Vec<_> = findings.iter().map(|finding| &finding.message).collect();
            faults.push(format!("{page}:{line} gives {found:?}: {messages:?}"));
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

/// These blocks need libraries that doctests lack, so they are compiled where they come from.
#[test]
fn every_ignored_block_of_the_integrations_page_is_an_excerpt_of_an_example() {
    let words = |text: &str| text.split_whitespace().collect::<String>();
    let sources = files(&root().join("examples/integrations"), "rs");
    let sources: Vec<_> = sources
        .iter()
        .map(|path| words(&fs::read_to_string(path).unwrap()))
        .collect();
    let mut excerpts = blocks();
    excerpts.retain(|block| block.page == "docs/integrations.md" && block.tag == "rust,ignore");
    assert!(!excerpts.is_empty());
    for Block {
        page, line, text, ..
    } in excerpts
    {
        let excerpt = words(&text);
        assert!(
            sources.iter().any(|source| source.contains(&excerpt)),
            "{page}:{line} is in no example"
        );
    }
}
