//! The values that the board being built for leaves unread: those in other boards' sections, and
//! those that its own section replaces.

use std::sync::Arc;

use olympus_ir::{Diagnostic, Source, yaml};
use olympus_schema::Context;

use super::overrides;
use crate::file::SystemFile;

/// Faults of a value by itself.
const BAD_VALUES: [&str; 3] = ["bad-number", "unknown-value", "bad-name"];
/// Faults of a key in a section. Another board's files may be missing, and its plan impossible.
const BAD_KEYS: [&str; 3] = ["misplaced-key", "unknown-parameter", "unknown-kernel"];

/// Reads the system as each other board would, and reports what no board could take.
pub fn check(cx: &Context, source: &Arc<Source>, sections: &overrides::Sections) {
    let general = sections.has_own.then_some(None);
    let mut reported = Vec::new();
    for section in general.into_iter().chain(sections.others.iter().copied().map(Some)) {
        let Ok(mut file) = yaml::parse::<SystemFile>(source) else { return };
        let mut boards = std::mem::take(&mut file.boards.0);
        let (has_own_keys, mut quiet) = (section.is_some(), cx.silent());
        quiet.gaps = cx.gaps;
        if let Some(section) = section {
            file.apply(boards.swap_remove(section).1);
        }
        // The cores take long to read, and matter only where a section speaks of kernels.
        if !sections.name_kernels && file.cluster.is_none() {
            file.kernels.clear();
        }
        super::check(&quiet, &file, None);
        for error in quiet.into_messages().0 {
            let is_fault =
                BAD_VALUES.contains(&error.code) || has_own_keys && BAD_KEYS.contains(&error.code);
            if is_fault && !reported.contains(&identity(&error)) {
                reported.push(identity(&error));
                cx.report(error);
            }
        }
    }
}

fn identity(error: &Diagnostic) -> (String, Option<usize>) {
    (error.message.clone(), error.labels.first().map(|(span, _)| span.bytes.start))
}
