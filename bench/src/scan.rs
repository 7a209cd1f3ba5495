//! How `olympus scan` fares on a corpus of `bench/scan`.
//!
//! A file is named after the kernel whose versions it holds, as functions `version_N`. Those of
//! `*decoys` are called `decoy_*`.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use olympus_testkit::{olympus, repository, run};

#[derive(Debug, Default)]
pub struct Tally {
    pub versions: usize,
    pub missed: Vec<String>,
    /// Of the versions found, those for which a patch can be written.
    pub patchable: usize,
}

#[derive(Debug, Default)]
pub struct Score {
    pub kernels: BTreeMap<String, Tally>,
    pub decoys: usize,
    pub matched_decoys: Vec<String>,
    /// Matches in the versions of another kernel.
    pub mistaken: Vec<String>,
}

fn stem(path: &Path) -> String {
    path.file_stem().expect("a file").to_string_lossy().into_owned()
}

pub fn score(corpus: &str) -> Score {
    let folder = repository("bench/scan").join(corpus);
    let report = run(olympus().arg("scan").arg(&folder).arg("--json")).succeeds().json();
    let (mut score, mut found) = (Score::default(), BTreeMap::new());
    // The corpora fill their test data and their coefficients with random numbers.
    for one in
        report["matches"].as_array().expect("a list").iter().filter(|one| one["ip"] != "random")
    {
        let [file, function, ip] =
            ["file", "function", "ip"].map(|key| one[key].as_str().expect("text"));
        let file = stem(Path::new(file));
        if file == ip {
            found.insert((file, function.to_owned()), one["status"] != "manual");
        } else if file.ends_with("decoys") {
            score.matched_decoys.push(format!("{function} as {ip}"));
        } else {
            score.mistaken.push(format!("{file} {function} as {ip}"));
        }
    }
    for entry in folder.read_dir().expect("a corpus") {
        let path = entry.expect("a file").path();
        if !path.extension().is_some_and(|ending| ending == "c" || ending == "cpp") {
            continue;
        }
        let text = std::fs::read_to_string(&path).expect("a source file");
        let words: BTreeSet<&str> =
            text.split(|sign: char| !sign.is_ascii_alphanumeric() && sign != '_').collect();
        score.decoys += words.iter().filter(|word| word.starts_with("decoy_")).count();
        for version in words.iter().filter(|word| word.starts_with("version_")) {
            let tally = score.kernels.entry(stem(&path)).or_default();
            tally.versions += 1;
            match found.get(&(stem(&path), version.to_string())) {
                Some(is_patchable) => tally.patchable += usize::from(*is_patchable),
                None => tally.missed.push(version.to_string()),
            }
        }
    }
    score
}
