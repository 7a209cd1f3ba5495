//! Every relative link leads to a file, and every anchor to a heading.

use std::fs;
use std::path::{Path, PathBuf};

use olympus_testkit::{Scratch, repository};

use crate::markdown::Page;

/// The Markdown files below `folder`, without hidden folders and the output of builds.
fn pages(folder: &Path) -> Vec<PathBuf> {
    let mut found = Vec::new();
    for entry in fs::read_dir(folder).unwrap().map(Result::unwrap) {
        let name = entry.file_name().to_string_lossy().into_owned();
        if name.starts_with('.') || name == "target" || name == "build" {
            continue;
        }
        if entry.file_type().unwrap().is_dir() {
            found.extend(pages(&entry.path()));
        } else if name.ends_with(".md") {
            found.push(entry.path());
        }
    }
    found.sort();
    found
}

fn read(page: &Path) -> Page {
    Page::parse(&fs::read_to_string(page).unwrap())
}

fn resolves(page: &Path, link: &str) -> bool {
    let (path, anchor) = link.split_once('#').unwrap_or((link, ""));
    let target = if path.is_empty() { page.to_owned() } else { page.with_file_name(path) };
    target.exists() && (anchor.is_empty() || read(&target).anchors().iter().any(|a| a == anchor))
}

fn broken_links(root: &Path) -> Vec<String> {
    let mut broken = Vec::new();
    for page in pages(root) {
        for link in read(&page).links() {
            if !link.contains("://") && !resolves(&page, link) {
                broken.push(format!("{}: {link}", page.strip_prefix(root).unwrap().display()));
            }
        }
    }
    broken
}

#[test]
fn every_link_resolves() {
    let broken = broken_links(&repository(""));
    assert!(broken.is_empty(), "broken links:\n{}", broken.join("\n"));
}

#[test]
fn a_missing_file_and_a_missing_heading_are_found() {
    let scratch = Scratch::new();
    scratch.write("docs/b.md", "# The `--x` key\n# Twice\n# Twice\n```sh\n# comment\n```\n");
    let links =
        "[1](docs/b.md#the---x-key) [2](docs/b.md#twice-1) [3](docs/b.md#comment) [4](c.md)";
    scratch.write("a.md", links);
    assert_eq!(broken_links(scratch.root()), ["a.md: docs/b.md#comment", "a.md: c.md"]);
}
