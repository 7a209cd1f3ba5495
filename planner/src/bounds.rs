//! What can be told of a generated core without planning it, which takes long if its arrays are large.

use std::cmp::Reverse;

use olympus_ir::system::{CoreSpec, Kernel, System};
use olympus_ir::text::grouped;
use olympus_ir::{Diagnostic, Diagnostics, Resource, Resources};
use olympus_unit::memory_bytes;

use super::setting::Setting;

fn generated(system: &System) -> impl Iterator<Item = &CoreSpec> {
    system.kernels.iter().filter_map(|kernel| match kernel {
        Kernel::Core(spec) if spec.model.is_some() => Some(&**spec),
        _ => None,
    })
}

/// The bytes of some arrays that are on the chip, and of which no two share words.
fn least_bytes(spec: &CoreSpec) -> u64 {
    let bytes = |at: usize| spec.arrays[at].height * u64::from(spec.arrays[at].element.width) / 8;
    let on_chip = |at: &usize| spec.arrays[*at].mapping.is_none();
    let mut arrays: Vec<usize> = (0..spec.arrays.len()).filter(on_chip).collect();
    arrays.sort_by_key(|&at| Reverse(bytes(at)));
    let mut apart: Vec<usize> = Vec::new();
    for array in arrays {
        if apart.iter().all(|&other| spec.compatibility.between(array, other).is_none()) {
            apart.push(array);
        }
    }
    apart.into_iter().map(bytes).sum()
}

pub fn check_memories(system: &System, Setting { board, .. }: &Setting) -> Result<(), Diagnostics> {
    let room = system.budgets(board).iter().map(memory_bytes).max().unwrap_or(0);
    let Some(spec) = generated(system).find(|spec| least_bytes(spec) > room) else { return Ok(()) };
    let message = format!("the arrays of `{}` do not fit on `{}`", spec.name, board.name);
    let (needed, room) = (grouped(least_bytes(spec)), grouped(room));
    let label = format!("a job needs at least {needed} bytes on the chip, and an SLR has {room}");
    let error = Diagnostic::error("does-not-fit", message).at(&spec.span, label);
    Err(error.help("split the work into smaller jobs, or use narrower numbers").into())
}

/// What no plan of `system` exceeds: a kernel's rate if the board held nothing but its cores.
pub fn highest_rate(system: &System, setting: &Setting) -> f64 {
    let budgets = system.budgets(&setting.board);
    let rates = generated(system).filter(|_| system.cluster.is_none()).filter_map(|spec| {
        let (size, bytes) = (setting.board.cells(spec.core.resources), least_bytes(spec));
        let fitting = |budget: &Resources| {
            let each = Resource::ALL.map(|own| budget[own].checked_div(size[own]));
            each.into_iter().chain([memory_bytes(budget).checked_div(bytes)]).flatten().min()
        };
        let cores: u64 = budgets.iter().map(fitting).sum::<Option<u64>>()?;
        let cycles = spec.core.short_interval().unwrap_or(spec.core.latency).get() as f64;
        let mhz = spec.pins.clocks(setting.clock_mhz).unit_mhz;
        Some(cores as f64 * 1e6 * mhz / cycles / spec.pins.weight.unwrap_or(1.0))
    });
    rates.fold(f64::INFINITY, f64::min)
}
