//! The latencies that a system file leaves open, measured on the bare cores.

use crate::report::watched;
use std::path::Path;

use olympus_ir::system::{CoreSpec, Kernel};
use olympus_ir::{Cycles, Diagnostic, Diagnostics};
use olympus_schema::marks::Gaps;

use super::SimOptions;
use crate::bare::{Cache, MAX_CYCLES, batches};
use crate::data::DataOptions;
use crate::folder::Destination;
use crate::report::Listener;
use crate::system::System;

/// Like [`read()`](crate::read()), but a core whose latency no file states is run to find it.
///
/// It runs on the data of `options`. The listener hears all warnings, and each latency.
pub fn read_and_measure(
    path: impl AsRef<Path>,
    board: &str,
    destination: &Destination,
    options: &SimOptions,
    listener: &dyn Listener,
) -> Result<System, Diagnostics> {
    let board = olympus_platforms::board(board)?;
    let draft = crate::system::draft(path.as_ref(), &board, None, Gaps::Latency)?;
    listener.messages(&draft.messages);
    let folder = destination.path(&draft.system.name, &board.name);
    // The seed and the count of jobs are fixed, so that they do not change the plan.
    let measure = |spec: &CoreSpec| -> Result<u64, Diagnostics> {
        let data = DataOptions { jobs: None, ..options.data.clone() };
        let batch = batches(&draft.system, spec, &data, &[1])?.remove(0);
        let (cache, most) =
            (Cache::of_sim(destination, &folder)?, options.max_cycles.unwrap_or(MAX_CYCLES));
        Ok(cache.compile(spec)?.run(&batch, most, &mut ())?.latency)
    };

    let mut inner = draft.system.clone();
    for kernel in &mut inner.kernels {
        if let Kernel::Core(spec) = kernel
            && draft.lacks_latency(spec)
        {
            let cycles = watched(listener, || measure(spec))?;
            spec.core.latency = Cycles(cycles);
            spec.overlap_if_possible();
            let message =
                format!("`{}` is planned with a measured latency of {cycles} cycles", spec.name);
            let note = Diagnostic::note("measured-latency", message)
                .at(&spec.span, "")
                .help(format!("add `latency: {cycles}`, and `build` makes the same plan"));
            listener.messages(&note.into());
        }
    }
    Ok(System { inner, board, warnings: draft.messages, path: path.as_ref().to_owned() })
}
