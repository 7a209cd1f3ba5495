//! Where an array lies that has a `height`, and could be in either place.
//!
//! On the chip, a core runs at the speed that its report gives. In the card's memory its speed
//! depends on how it asks, which no file tells. So arrays leave the chip only if they do not fit.

use std::cmp::Reverse;

use olympus_ir::Diagnostics;
use olympus_ir::system::{Array, Kernel, System};

/// What `plan` makes of `system`, with as few arrays direct as it takes to fit.
pub fn on_chip_or_direct<T>(
    system: &System,
    plan: impl Fn(&System) -> Result<T, Diagnostics>,
) -> Result<T, Diagnostics> {
    let does_not_fit =
        |errors: &Diagnostics| errors.0.iter().any(|error| error.code == "does-not-fit");
    let mut result = plan(system);
    let mut system = std::borrow::Cow::Borrowed(system);
    while result.as_ref().is_err_and(does_not_fit) {
        let movable =
            system.kernels.iter().enumerate().filter_map(|(place, kernel)| match kernel {
                Kernel::Core(spec) => Some((place, spec.with_more_direct()?)),
                Kernel::Graph(_) => None,
            });
        let largest = movable
            .min_by_key(|(_, spec)| Reverse(spec.direct_arrays().map(Array::bytes).sum::<u64>()));
        let Some((place, direct)) = largest else { break };
        system.to_mut().kernels[place] = Kernel::Core(direct.into());
        result = plan(&system);
    }
    result
}
