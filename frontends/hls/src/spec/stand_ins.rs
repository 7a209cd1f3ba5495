//! Stand-ins for the values that are still marked.
//!
//! A mark is an error, except where a simulation is about to find the value. There it is replaced
//! by a stand-in that lets the bare core run: the whole address range, and every direction.

use olympus_ir::Resource;
use olympus_schema::marks::is_mark;
use olympus_schema::{Context, KernelEntry, Text, limits};

use super::copies::Copies;
use super::ports::match_names;
use super::sources;
use crate::interface::{self, Interface, Protocol};

/// Readies `kernel` for a profile, and returns the arrays whose roles are stand-ins.
pub fn stand_in(cx: &Context, kernel: &mut KernelEntry) -> Vec<String> {
    (kernel.stages, kernel.edges, kernel.cgraph) = (None, None, None);
    for resource in Resource::ALL {
        kernel.resources[resource].take_if(|count| is_mark(count));
    }
    let is_open = |text: Option<&Text>| text.is_some_and(is_mark);
    if !kernel.arrays.iter().any(|array| is_mark(&array.role) || is_open(array.height.as_ref())) {
        return Vec::new();
    }
    // Whatever is wrong with the core is reported when the kernel is checked.
    let read = |top| sources::read(&cx.silent(), kernel, top, &mut Copies::default());
    let Some((outline, _)) = kernel.top.as_ref().and_then(read) else { return Vec::new() };
    let mut memories = interface::group(&outline.ports);
    memories.retain(|interface| interface.protocol == Protocol::Memory);
    let names: Vec<_> =
        kernel.arrays.iter().map(|array| (&*array.name.value, String::new())).collect();
    let prefixes = match_names(&names, memories.iter().map(|memory| memory.name));
    let mut open_roles = Vec::new();
    for (array, prefix) in kernel.arrays.iter_mut().zip(prefixes) {
        let own: Vec<&Interface> =
            memories.iter().filter(|port| Some(port.name) == prefix).collect();
        let has = |suffix| own.iter().any(|port| port.signal(suffix).is_some_and(|pin| !pin.idle));
        let bits = own.iter().map(|port| port.first().width).min();
        if let Some((height, bits)) = array.height.as_mut().filter(|text| is_mark(text)).zip(bits) {
            height.value = (1_u64 << bits.min(limits::HEIGHT.range.end().ilog2())).to_string();
        }
        if is_mark(&array.role) {
            array.role.value = match (has("_q"), has("_we")) {
                (true, false) => "in",
                (false, true) => "out",
                _ => "inout",
            }
            .into();
            open_roles.push(array.name.value.clone());
        }
    }
    open_roles
}
