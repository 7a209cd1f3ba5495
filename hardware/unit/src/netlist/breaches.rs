//! The way from the guards of every core to the status record.

use olympus_ir::registers::GUARD_NUMBER_BITS;
use olympus_ir::system::CoreSpec;
use olympus_netlist::{Expr, Instance, Parameter};

use super::Top;
use super::core_guards::BREACHES;

/// Listens to the guards of `instance`, a core or a replica of `kernel`. They are numbered from
/// `first`.
pub(super) fn hear(
    top: &mut Top<'_>,
    kernel: &CoreSpec,
    first: u32,
    instance: Instance,
) -> Instance {
    let count = kernel.guards().len() as u32;
    if count == 0 {
        return instance;
    }
    let own = top.module.wire(format!("{}_breaches", &instance.name["u_".len()..]), count);
    let all = top.breaches.remove(&first).into_iter().fold(own.clone(), |own, rest| rest | own);
    top.breaches.insert(first, all);
    instance.connect(BREACHES, &own)
}

/// Gives a replica the port that the guards of its core drive.
pub(super) fn pass_on(top: &mut Top<'_>) {
    if let Some((_, all)) = top.breaches.pop_first() {
        let port = top.module.output(BREACHES, all.width());
        top.module.assign(&port, all);
    }
}

/// Whether a guard has fired in this run, and the number of the first.
pub(super) fn first(top: &mut Top<'_>, clear: &Expr, guards: &[(u32, String)]) -> [Expr; 2] {
    let heard = std::mem::take(&mut top.breaches);
    if heard.is_empty() {
        return [Expr::zeros(1), Expr::zeros(GUARD_NUMBER_BITS)];
    }
    for (number, meaning) in guards {
        top.module.comment(format!("Guard {number}: {meaning}"));
    }
    let numbers = heard.iter().flat_map(|(&first, all)| first..first + all.width());
    let numbers = Expr::concat(numbers.map(|number| Expr::literal(GUARD_NUMBER_BITS, number)));
    let breaches = Expr::concat(heard.into_values());
    let fired = top.module.wire("guard_fired", 1);
    let number = top.module.wire("guard_number", GUARD_NUMBER_BITS);
    let block = (top.block("olympus_first_breach", "u_first_breach", clear))
        .parameter("COUNT", breaches.width())
        .parameter_as("NUMBERS", Parameter::Bits(numbers))
        .connect("breaches", &breaches)
        .connect("fired", &fired)
        .connect("number", &number);
    top.module.instantiate(block);
    [fired, number]
}
