//! `tensor:`, a kernel from a few lines of tensor algebra.
//!
//! `syntax` reads CFDlang or index notation into the IR of `program`, and `optimise` makes that
//! cheap. `design` finds cores for it, and `rtl` writes them. `interpret` runs the IR for `sim`.

mod design;
mod format;
mod interpret;
mod keys;
mod names;
mod optimise;
mod program;
mod reference;
mod rtl;
mod syntax;
mod test_data;
mod tiling;

use olympus_generated::{FrontEnd, Generated, Hardware, Request};
use olympus_ir::Diagnostic;
use olympus_schema::Context;

use self::format::Format;
use self::keys::Keys;
use self::program::{Expr, Program};
pub use self::reference::{other_formats, typical_bound};

pub const FRONT_END: FrontEnd = FrontEnd {
    key: "tensor",
    takes: &["type", "const", "multipliers", "tile_bytes", "parameters"],
    generate,
    interpret: reference::interpret,
};

fn generate(cx: &Context, request: &Request) -> Option<Generated> {
    let &Request { entry, file, setting, .. } = request;
    let (keys, source) = (Keys::read(cx, entry)?, file.to_source());
    let mut parsed = cx.recover(syntax::parse(&source, &keys.sizes))?;
    keys::apply(cx, entry, &mut parsed)?;
    let program = cx.recover(optimise::simplify(parsed.program))?;
    cx.recover(check_numbers(&program, keys.format))?;
    let ranges = test_data::ranges(&program, keys.format);
    if let Some(room) = tiling::room(&program, &keys, setting) {
        return tiling::generate(cx, request, (&program, &ranges), &keys, room);
    }
    let designs = design::offers(&program, keys.format, keys.multipliers);
    keys::check_design(cx, entry, designs.first())?;
    let origin = file.name();
    let cores = designs.iter().map(|design| rtl::core(design, &entry.name.value, &origin, &ranges));
    Some(Generated::new(Hardware::Cores(cores.collect()), keys.settings()))
}

fn check_numbers(program: &Program, format: Format) -> Result<(), Diagnostic> {
    for step in &program.steps {
        for part in step.body.parts() {
            let Expr::Number(bits) = part else { continue };
            let value = f64::from_bits(*bits);
            if !format.holds(value, value) || value != 0.0 && value.abs() < format.least_step() {
                let message = format!("`{}` cannot hold the number {value:?}", format.name());
                return Err(Diagnostic::error("bad-number", message)
                    .at(&step.span, "it is in this, or follows from the numbers in it")
                    .help("scale the data, or change the kernel's `type`"));
            }
        }
    }
    Ok(())
}
