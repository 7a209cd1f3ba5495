//! The rules of `ARCHITECTURE.md` that the compiler does not hold. Cargo refuses cycles of crates.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use olympus_testkit::repository;
use petgraph::algo::kosaraju_scc;
use petgraph::graphmap::DiGraphMap;

/// The `src` folder of each crate.
fn crates() -> Vec<PathBuf> {
    let manifest = fs::read_to_string(repository("Cargo.toml")).unwrap();
    let members = manifest.split(['[', ']']).nth(3).unwrap().split('"').skip(1).step_by(2);
    members.map(|member| repository(member).join("src")).collect()
}

/// Each Rust file below `folder` by its path there, without comments and tests.
fn sources(folder: &Path) -> Vec<(PathBuf, String)> {
    let pattern = format!("{}/**/*.rs", glob::Pattern::escape(folder.to_str().unwrap()));
    let files = glob::glob(&pattern).unwrap().flatten().map(|file| {
        let text = fs::read_to_string(&file).unwrap();
        let lines = text.split("#[cfg(test)]\nmod tests {").next().unwrap().lines();
        let code: Vec<_> = lines.filter(|line| !line.trim_start().starts_with("//")).collect();
        (file.strip_prefix(folder).unwrap().to_owned(), code.join("\n"))
    });
    files.filter(|(path, _)| !path.to_string_lossy().contains("tests")).collect()
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| !word.is_empty())
}

/// The names that follow `prefix` in the paths of `code`.
fn named_after<'a>(code: &'a str, prefix: &str) -> Vec<&'a str> {
    let starts_path = |&(at, _): &(usize, &str)| !code[..at].ends_with([':', '_']);
    let each = code.match_indices(prefix).filter(starts_path).flat_map(|(at, _)| {
        let rest = &code[at + prefix.len()..];
        let list =
            rest.strip_prefix('{').map_or(rest.split(',').next(), |list| list.split('}').next());
        list.unwrap().split(',').filter_map(|path| words(path).next())
    });
    each.collect()
}

/// The sets of top modules that import each other.
fn cycles(files: &[(PathBuf, String)]) -> Vec<Vec<&str>> {
    fn top(path: &Path) -> &str {
        path.iter().next().unwrap().to_str().unwrap().trim_end_matches(".rs")
    }
    let modules: BTreeSet<&str> = files.iter().map(|(path, _)| top(path)).collect();
    // What the root passes on belongs to the module that it comes from.
    let mut homes: BTreeMap<&str, &str> = modules.iter().map(|&name| (name, name)).collect();
    let roots = files.iter().filter(|(path, _)| top(path) == "lib");
    for import in roots.flat_map(|(_, code)| code.split("use ").skip(1)) {
        let mut names = words(import.split(';').next().unwrap()).filter(|&word| word != "self");
        if let Some(home) = names.next().filter(|home| modules.contains(home)) {
            names.for_each(|name| _ = homes.entry(name).or_insert(home));
        }
    }
    let mut graph = DiGraphMap::<&str, ()>::new();
    for (path, code) in files.iter().filter(|(path, _)| !["lib", "main"].contains(&top(path))) {
        let up = "super::".repeat(path.iter().count() - usize::from(path.ends_with("mod.rs")));
        for name in [named_after(code, "crate::"), named_after(code, &up)].concat() {
            homes.get(name).map(|&home| graph.add_edge(top(path), home, ()));
        }
    }
    kosaraju_scc(&graph).into_iter().filter(|set| set.len() > 1).collect()
}

#[test]
fn no_top_modules_of_a_crate_import_each_other() {
    assert!(crates().len() > 20);
    let each =
        crates().into_iter().map(|folder| (format!("{:?}", cycles(&sources(&folder))), folder));
    let found: Vec<_> = each.filter(|(cycles, _)| cycles != "[]").collect();
    assert!(found.is_empty(), "{found:#?}");
}

#[test]
fn a_planted_cycle_is_found() {
    let files = [
        ("lib.rs", "pub use self::b::{B, C};"),
        ("a/inner.rs", "use crate::{C, d};"),
        ("b.rs", "fn f() { super::a::g() }"),
        ("d.rs", ""),
    ];
    let files = files.map(|(path, code)| (path.into(), code.into()));
    assert_eq!(BTreeSet::from_iter(cycles(&files).concat()), ["a", "b"].into());
}

#[test]
fn only_the_platforms_tell_one_shell_from_another() {
    let shells = olympus_platforms::ALL.iter().map(|platform| format!("\"{}\"", platform.name()));
    let signs: Vec<String> = shells
        .chain(["shell.name ==", "shell.name !=", "shell.name.as_str"].map(String::from))
        .collect();
    for folder in crates().iter().filter(|folder| !folder.ends_with("platforms/src")) {
        // One board has two names, and the other is that of its shell.
        for (path, code) in sources(folder)
            .iter()
            .filter(|(path, _)| !folder.join(path).ends_with("boards/src/board/mod.rs"))
        {
            let found = signs.iter().find(|sign| code.contains(*sign));
            assert_eq!(found, None, "in {}", folder.join(path).display());
        }
    }
}

#[test]
fn the_command_uses_the_library_alone() {
    let files = sources(&repository("olympus/src/cli"));
    assert!(!files.is_empty());
    for (path, code) in files {
        assert_eq!(
            words(&code).find(|word| word.starts_with("olympus_")),
            None,
            "in {}",
            path.display()
        );
    }
}
