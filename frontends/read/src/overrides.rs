//! Applies the `boards:` section.

use olympus_ir::Diagnostic;
use olympus_schema::{Context, Text};

use super::ineffective;
use crate::file::{BoardOverride, SystemFile};

/// What became of the sections of `boards:`.
#[derive(Default)]
pub struct Sections {
    pub has_own: bool,
    /// The places of those that were not applied.
    pub others: Vec<usize>,
    /// Whether any has settings for a kernel.
    pub name_kernels: bool,
}

/// Moves the settings for `board` into `file`. The names in every board's section are checked.
pub fn apply(cx: &Context, file: &mut SystemFile, board: &str) -> Sections {
    let mut sections = Sections::default();
    for (place, (key, section)) in std::mem::take(&mut file.boards.0).into_iter().enumerate() {
        check_kernel_names(cx, &section, file);
        sections.name_kernels |= !section.kernels.0.is_empty();
        let path = cx.folder.join(&key.value);
        let described = if path.is_file() { path.to_string_lossy() } else { (&key.value).into() };
        if olympus_platforms::board(&described).is_ok_and(|board| !board.shell.uses_vitis) {
            ineffective::without_vitis(cx, &section.vendor, &key.value);
        }
        if board_named(cx, &key, board).is_some_and(|name| name.eq_ignore_ascii_case(board)) {
            sections.has_own = true;
            file.apply(section);
        } else {
            sections.others.push(place);
        }
    }
    sections
}

/// The name of the board that `key` stands for, while building for `current`.
fn board_named(cx: &Context, key: &Text, current: &str) -> Option<String> {
    let built_in = olympus_boards::board_names();
    let known =
        || built_in.iter().copied().chain((!built_in.contains(&current)).then_some(current));
    let lower_case = key.value.to_lowercase();
    let name = olympus_boards::canonical_name(&lower_case);
    let path = cx.folder.join(&key.value);
    if known().any(|known| known.eq_ignore_ascii_case(name)) {
        Some(name.to_owned())
    } else if path.is_file() {
        cx.recover(olympus_platforms::board(&path.to_string_lossy())).map(|board| board.name)
    } else {
        cx.fail(
            Diagnostic::error("unknown-board", format!("unknown board `{}`", key.value))
                .at(&cx.span(key), "")
                .suggest(&key.value, known())
                .help("for a board of your own, write the path of its file"),
        )
    }
}

fn check_kernel_names(cx: &Context, section: &BoardOverride, file: &SystemFile) {
    let known = || file.kernels.iter().map(|kernel| kernel.name.value.as_str());
    for (name, _) in &section.kernels.0 {
        if !known().any(|known| known == name.value) {
            cx.report(
                Diagnostic::error("unknown-kernel", format!("there is no kernel `{}`", name.value))
                    .at(&cx.span(name), "")
                    .suggest(&name.value, known()),
            );
        }
    }
}
