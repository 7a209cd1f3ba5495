//! An output folder that 0.1.0 wrote.

use serde_json::json;

use crate::{Project, holds, lists};

const BUILD: &str = "build helmholtz.yaml --board u50 -o";

#[test]
fn diff_reads_it() {
    let project = Project::new("0.1.0");
    project.olympus(&format!("{BUILD} fresh")).succeeds();
    let found = project.olympus("diff output fresh --json").exits(1).json();
    assert_eq!(found["format"], 1);
    lists(&found["decisions"], json!({"path": "kernels[helmholtz].cores", "old": 30, "new": 1}));
    lists(&found["decisions"], json!({"path": "plan_id", "old": "ee46eddb"}));
    lists(&found["files"], json!({"path": "vivado/link.cfg", "kind": "changed"}));
    lists(&found["files"], json!({"path": "rtl/cores/helmholtz_delay.v", "kind": "removed"}));
    lists(&found["files"], json!({"path": "rtl/files.f", "kind": "added"}));

    project.olympus("diff output fresh").exits(1).says("-nk=helmholtz_helmholtz:6");
    holds(&project.json("diff output output"), json!({"decisions": [], "files": []}));
}

#[test]
fn a_build_over_it_leaves_a_fresh_folder_and_the_users_files() {
    let project = Project::new("0.1.0");
    project.olympus(&format!("{BUILD} fresh")).succeeds();
    for folder in ["output", "fresh"] {
        for own in ["notes.txt", "host/src/mine.cpp", "rtl/cores/mine.v"] {
            project.write(&format!("{folder}/{own}"), "mine");
        }
    }
    project.olympus(&format!("{BUILD} output")).succeeds();

    let (updated, fresh) = (project.files("output"), project.files("fresh"));
    assert_eq!(updated.keys().collect::<Vec<_>>(), fresh.keys().collect::<Vec<_>>());
    for (path, text) in &updated {
        assert!(*text == fresh[path], "{path} is not what a fresh build has");
    }
    project.olympus(&format!("{BUILD} output --check")).succeeds();
}

#[test]
fn an_edited_file_is_neither_overwritten_nor_removed() {
    for path in ["vivado/link.cfg", "host/src/aes.hpp", "rtl/cores/helmholtz_delay.v"] {
        let project = Project::new("0.1.0");
        project.write(&format!("output/{path}"), "edited");
        let before = project.files("output");
        project.olympus(&format!("{BUILD} output")).exits(2).says(path).says("--force");
        assert!(project.files("output") == before, "a refused build changed the folder");

        project.olympus(&format!("{BUILD} output --force")).succeeds();
        assert!(project.files("output").values().all(|text| text != "edited"), "{path}");
    }
}
