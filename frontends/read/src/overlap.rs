//! Whether a kernel's calls overlap, which is known once it has or has not joined a pipeline.

use olympus_ir::Diagnostic;
use olympus_ir::system::Kernel;
use olympus_schema::Context;

pub fn decide(cx: &Context, kernel: &mut Kernel) {
    let Kernel::Core(spec) = kernel else { return };
    spec.alternatives.iter_mut().for_each(|other| _ = other.overlap_if_possible());
    if spec.overlap_if_possible() {
        let message = format!("the arrays of `{}` will not share words or ports", spec.name);
        cx.report(
            Diagnostic::note("dropped-edge", message)
                .at(&spec.span, "its calls overlap, so all of its arrays are live at once")
                .help(format!(
                    "`interval: {}` keeps the edges, with one call at a time",
                    spec.core.latency.get()
                )),
        );
    }
}
