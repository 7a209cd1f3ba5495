use std::collections::BTreeMap;
use std::fs;
use std::path::PathBuf;

use tempfile::TempDir;

use super::DifferenceKind::{Changed, Missing, Stale};
use super::*;

fn files(pairs: &[(&str, &str)]) -> Vec<OutputFile> {
    pairs.iter().map(|&(path, text)| OutputFile::new(path, text)).collect()
}

fn first() -> Vec<OutputFile> {
    files(&[("plan.json", "1"), ("rtl/kept.v", "same"), ("rtl/old/gone.v", "old")])
}

fn second() -> Vec<OutputFile> {
    files(&[("plan.json", "2"), ("rtl/kept.v", "same"), ("host/new.c", "new")])
}

fn built(files: &[OutputFile]) -> TempDir {
    let folder = TempDir::new().unwrap();
    write(folder.path(), files, false).unwrap();
    folder
}

/// Everything below `folder`; a folder has no contents.
fn tree(folder: &Path) -> BTreeMap<PathBuf, Option<Vec<u8>>> {
    let paths = glob::glob(&format!("{}/**/*", folder.display())).unwrap().map(Result::unwrap);
    paths.map(|path| (path.strip_prefix(folder).unwrap().into(), fs::read(&path).ok())).collect()
}

/// The codes with which writing is refused, having checked that nothing changed.
fn refusal(folder: &Path, files: &[OutputFile], force: bool) -> Vec<&'static str> {
    let before = tree(folder);
    let errors = write(folder, files, force).unwrap_err();
    assert_eq!(tree(folder), before);
    errors.0.iter().map(|error| error.code).collect()
}

#[test]
fn a_rebuilt_folder_equals_a_fresh_one() {
    let folder = built(&first());
    let modified = || folder.path().join("rtl/kept.v").metadata().unwrap().modified().unwrap();
    let before = modified();
    write(folder.path(), &second(), false).unwrap();
    assert_eq!(tree(folder.path()), tree(built(&second()).path()));
    assert_eq!(modified(), before);
}

#[test]
fn edited_files_are_all_reported_and_need_force() {
    let folder = built(&first());
    fs::write(folder.path().join("plan.json"), "edit").unwrap();
    fs::write(folder.path().join("rtl/old/gone.v"), "edit").unwrap();
    assert_eq!(refusal(folder.path(), &second(), false), ["edited-file"; 2]);
    write(folder.path(), &second(), true).unwrap();
    assert_eq!(tree(folder.path()), tree(built(&second()).path()));
}

#[test]
fn anothers_file_is_never_touched() {
    let folder = built(&first());
    let (notes, theirs) = (folder.path().join("rtl/old/notes"), folder.path().join("host/new.c"));
    fs::write(&notes, "mine").unwrap();
    fs::create_dir(folder.path().join("host")).unwrap();
    fs::write(&theirs, "mine").unwrap();
    assert_eq!(refusal(folder.path(), &second(), true), ["foreign-file"]);

    fs::write(&theirs, "new").unwrap();
    write(folder.path(), &second(), true).unwrap();
    write(folder.path(), &first(), true).unwrap();
    assert!(notes.exists() && theirs.exists());
}

#[test]
fn check_names_each_difference_and_writes_nothing() {
    let folder = built(&first());
    let before = tree(folder.path());
    assert_eq!(check(folder.path(), &first()).unwrap(), []);
    let found = check(folder.path(), &second()).unwrap();
    let found: Vec<_> = found.iter().map(|file| (file.path.as_str(), file.kind)).collect();
    assert_eq!(found, [("host/new.c", Missing), ("plan.json", Changed), ("rtl/old/gone.v", Stale)]);
    assert_eq!(check(&folder.path().join("absent"), &first()).unwrap().len(), 3);
    assert_eq!(tree(folder.path()), before);
}

#[test]
fn a_failure_half_way_is_undone() {
    let folder = built(&first());
    let mut files = second();
    files.extend(self::files(&[("z", "a file"), ("z/inside", "of that file")]));
    assert_eq!(refusal(folder.path(), &files, false), ["unwritable"]);
}

#[test]
fn no_path_leads_outside() {
    let outer = TempDir::new().unwrap();
    let folder = outer.path().join("out");
    let outside = outer.path().join("outside");
    fs::create_dir(&folder).unwrap();
    fs::write(&outside, "mine").unwrap();
    for path in ["../outside", outside.to_str().unwrap(), "a/../../outside", "./a", ""] {
        let escaping = OutputFile::new(path, "mine");
        let mut manifest = Manifest::default();
        manifest.record(&escaping);
        let manifest = manifest.to_file();
        fs::write(folder.join(&manifest.path), &manifest.contents).unwrap();
        assert_eq!(refusal(&folder, &first(), true), ["bad-manifest"]);
        fs::remove_file(folder.join(&manifest.path)).unwrap();
        assert_eq!(refusal(&folder, &[escaping], true), ["output-path"]);
    }
    assert_eq!(fs::read(outside).unwrap(), b"mine");
}

#[cfg(unix)]
#[test]
fn a_symbolic_link_is_not_followed() {
    let (folder, elsewhere) = (built(&first()), TempDir::new().unwrap());
    let old = folder.path().join("rtl/old");
    fs::rename(&old, elsewhere.path().join("old")).unwrap();
    std::os::unix::fs::symlink(elsewhere.path().join("old"), &old).unwrap();
    assert_eq!(refusal(folder.path(), &first(), true), ["foreign-file"]);
    write(folder.path(), &second(), true).unwrap();
    assert!(elsewhere.path().join("old/gone.v").exists());
}

/// Leaves `folder` as does a build of `files` that is killed after it has moved `moved` of them.
fn interrupt(folder: &Path, files: &[OutputFile], moved: usize) {
    let mut manifest = Manifest::default();
    files.iter().for_each(|file| manifest.record(file));
    let staging = folder.join(".olympus-a1B2c3");
    fs::create_dir(&staging).unwrap();
    let earlier = Manifest::read(folder).unwrap();
    let stale = earlier.paths().filter(|path| !manifest.lists(path) && moved > 0);
    for (path, number) in stale.chain((moved >= files.len()).then_some(MANIFEST)).zip(100..) {
        // A first build has no manifest to move.
        _ = fs::rename(folder.join(path), staging.join(number.to_string()));
    }
    for (number, file) in files.iter().chain([&manifest.to_file()]).enumerate() {
        let place =
            if number < moved { folder.join(&file.path) } else { staging.join(number.to_string()) };
        fs::create_dir_all(place.parent().unwrap()).unwrap();
        fs::write(place, &file.contents).unwrap();
    }
}

#[test]
fn any_build_recovers_from_one_that_was_killed() {
    for (earlier, next) in [(vec![], first()), (first(), first()), (vec![], second())] {
        for moved in 0..=second().len() + 1 {
            let folder = built(&earlier);
            interrupt(folder.path(), &second(), moved);
            write(folder.path(), &next, false).unwrap();
            assert_eq!(tree(folder.path()), tree(built(&next).path()), "{moved}");
        }
    }
}

#[test]
fn recovery_takes_nothing_of_the_users() {
    let folder = TempDir::new().unwrap();
    interrupt(folder.path(), &second(), 1);
    for path in ["host/new.c", ".olympus-backup/notes"].map(|path| folder.path().join(path)) {
        fs::create_dir(path.parent().unwrap()).unwrap();
        fs::write(path, "mine").unwrap();
    }
    assert_eq!(write(folder.path(), &second(), true).unwrap_err().0[0].code, "foreign-file");
    write(folder.path(), &first(), true).unwrap();
    for path in ["host/new.c", ".olympus-backup/notes"] {
        assert_eq!(fs::read(folder.path().join(path)).unwrap(), b"mine");
    }
}

#[test]
fn builds_at_once_leave_one_of_them_whole() {
    let folder = TempDir::new().unwrap();
    std::thread::scope(|scope| {
        for files in [first(), second(), first(), second()] {
            let folder = folder.path();
            scope.spawn(move || write(folder, &files, false).unwrap());
        }
    });
    assert!(
        [first(), second()].map(|files| tree(built(&files).path())).contains(&tree(folder.path()))
    );
}
