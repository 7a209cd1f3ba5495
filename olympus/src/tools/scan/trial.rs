//! Copies of the user's program, and runs of its test.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use olympus_folder::{MANIFEST, unwritable};
use olympus_ir::{Diagnostic, OutputFile};
use olympus_scan::offload::{Classes, read_log};

use super::TrialArgs;

const LARGEST_PROGRAM: u64 = 1 << 30;
const SHOWN_LINES: usize = 20;

/// A built copy of the program.
pub struct Program<'a> {
    arguments: &'a TrialArgs,
    /// Holds the copy, in `program`, and what its commands print.
    folder: PathBuf,
}

/// What one run of the test left.
pub struct Run {
    /// Standard output, and then each file of `--compare`.
    pub results: Vec<Vec<u8>>,
    pub totals: BTreeMap<String, Classes>,
    pub messages: String,
}

/// The entries below `folder`, each after the one that holds it. Fails once `room` bytes are spent.
fn entries(
    folder: &Path,
    left_out: &Path,
    room: &mut u64,
) -> io::Result<Vec<(PathBuf, fs::FileType)>> {
    let mut found = Vec::new();
    for entry in folder.read_dir()? {
        let entry = entry?;
        let (path, about) = (entry.path(), entry.metadata()?);
        if entry.file_name() == ".git" || path == left_out || path.join(MANIFEST).exists() {
            continue;
        }
        *room =
            room.checked_sub(about.len()).ok_or_else(|| io::Error::other("it holds over 1 GiB"))?;
        found.push((path.clone(), about.file_type()));
        if about.is_dir() {
            found.extend(entries(&path, left_out, room)?);
        }
    }
    Ok(found)
}

fn copy(root: &Path, left_out: &Path, copy: &Path) -> io::Result<()> {
    let all = entries(root, left_out, &mut { LARGEST_PROGRAM })?;
    fs::create_dir_all(copy)?;
    for (path, kind) in all {
        let target = copy.join(path.strip_prefix(root).unwrap_or(&path));
        if kind.is_dir() {
            fs::create_dir(target)?;
        } else if kind.is_symlink() {
            // A link must neither lead back into the original nor lose what lies outside it.
            let Ok(linked) = path.canonicalize() else { continue };
            std::os::unix::fs::symlink(
                linked.strip_prefix(root).map_or(linked.clone(), |inner| copy.join(inner)),
                target,
            )?;
        } else if kind.is_file() {
            fs::copy(&path, &target)?;
            File::open(target)?.set_modified(path.metadata()?.modified()?)?;
        }
    }
    Ok(())
}

impl<'a> Program<'a> {
    /// Copies `root`, without the folder `left_out`, puts `patched` in the copy, and builds it.
    pub fn build(
        arguments: &'a TrialArgs,
        (root, left_out): (&Path, &Path),
        folder: PathBuf,
        patched: &[OutputFile],
    ) -> Result<Self, Diagnostic> {
        let program = Self { arguments, folder };
        copy(root, left_out, &program.path("program")).map_err(|error| {
            Diagnostic::error("cannot-verify", format!("cannot copy `{}`: {error}", root.display()))
                .help("`--root DIR` names the program's own folder")
        })?;
        for file in patched {
            let path = program.path("program").join(&file.path);
            // The copy may be read-only.
            let _ = fs::remove_file(&path);
            (fs::create_dir_all(path.parent().unwrap_or(&path))
                .and_then(|()| fs::write(&path, &file.contents)))
            .map_err(|error| unwritable(&path, &error))?;
        }
        if let Some(build) = &arguments.build {
            let subject = if patched.is_empty() { "the program" } else { "the patched program" };
            program.finish(program.shell(build)?, &format!("`{build}` fails on {subject}"))?;
        }
        Ok(program)
    }

    fn path(&self, name: &str) -> PathBuf {
        self.folder.join(name)
    }

    fn shell(&self, line: &str) -> Result<Command, Diagnostic> {
        let create = |name| {
            File::create(self.path(name)).map_err(|error| unwritable(&self.path(name), &error))
        };
        let mut command = Command::new("sh");
        command.args(["-c", line]).current_dir(self.path("program"));
        command.stdin(Stdio::null()).stdout(create("stdout")?).stderr(create("stderr")?);
        Ok(command)
    }

    fn finish(&self, mut command: Command, failure: &str) -> Result<(), Diagnostic> {
        let status = command.status().map_err(|error| {
            Diagnostic::error("cannot-verify", format!("cannot run sh: {error}"))
        })?;
        if status.success() {
            return Ok(());
        }
        let messages = self.messages();
        let lines: Vec<&str> = messages.lines().collect();
        let last = lines[lines.len().saturating_sub(SHOWN_LINES)..].join("\n");
        Err(Diagnostic::error(
            "cannot-verify",
            format!("{failure}, with {status}\n{last}").trim_end(),
        ))
    }

    fn messages(&self) -> String {
        String::from_utf8_lossy(&fs::read(self.path("stderr")).unwrap_or_default()).into_owned()
    }

    /// The test, with the blocks `chosen` offloaded, each as `BLOCK:TARGET`.
    pub fn test(&self, chosen: &[String]) -> Result<Command, Diagnostic> {
        let stale = self.arguments.compare.iter().map(|file| self.path("program").join(file));
        stale.chain([self.path("log")]).for_each(|file| drop(fs::remove_file(file)));
        let mut command = self.shell(self.arguments.test.as_deref().unwrap_or_default())?;
        command
            .env("OLYMPUS_OFFLOAD", chosen.join(","))
            .env("OLYMPUS_OFFLOAD_LOG", self.path("log"));
        Ok(command)
    }

    /// What the last test left.
    pub fn collect(&self) -> Result<Run, Diagnostic> {
        let written = self.arguments.compare.iter().map(|file| self.path("program").join(file));
        let read = |path: PathBuf| {
            fs::read(&path).map_err(|error| {
                let name = path.strip_prefix(self.path("program")).unwrap_or(&path).display();
                Diagnostic::error("cannot-verify", format!("the test left no `{name}`: {error}"))
            })
        };
        let results = std::iter::once(self.path("stdout"))
            .chain(written)
            .map(read)
            .collect::<Result<_, _>>()?;
        let totals = read_log(&fs::read_to_string(self.path("log")).unwrap_or_default());
        Ok(Run { results, totals, messages: self.messages() })
    }

    pub fn run_on_cpu(&self) -> Result<Run, Diagnostic> {
        self.finish(self.test(&[])?, "the test fails with nothing offloaded")?;
        self.collect()
    }
}
