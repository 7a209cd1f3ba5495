//! What the arguments of any kernel must satisfy.

use olympus_ir::Diagnostic;
use olympus_ir::registers::{self, ArgumentKind};
use olympus_ir::system::Interface;

use crate::context::Context;

pub fn check_arguments(cx: &Context, kernel: &Interface) {
    if !kernel.host_buffers().iter().any(|buffer| buffer.role.is_stored()) {
        cx.report(
            Diagnostic::error("no-output", format!("nothing comes out of `{}`", kernel.name))
                .at(&kernel.span, "")
                .help("give an array that the core writes the role `out` or `inout`"),
        );
    }
    let mut arguments = registers::arguments(kernel).into_iter();
    if let Some(extra) = arguments.find(|a| a.offset + a.bytes > registers::STATUS_WINDOW) {
        let room = registers::STATUS_WINDOW - registers::FIRST_ARGUMENT;
        let message =
            format!("the arguments of `{}` overflow its {room} bytes of registers", kernel.name);
        let help = match extra.kind {
            ArgumentKind::Scalar(_) => {
                "make wide scalars `per: job`, or pass them in a `const` array"
            }
            ArgumentKind::Key(_) => "merge or unprotect arrays; each key takes 32 bytes",
            _ => "merge arrays in the core; each that leaves the chip takes 8 bytes",
        };
        cx.report(
            Diagnostic::error("too-many", message)
                .at(&kernel.span, format!("there is no room for `{}`", extra.name))
                .help(help),
        );
    }
}
