//! From an entry of `kernels:` to its cores.

mod cores;
mod cut;
mod goal;
mod interpret;
mod names;
pub mod outline;
mod recipe;

use olympus_generated::{Generated, Request};
use olympus_ir::Diagnostic;
use olympus_ir::system::Model;
use olympus_schema::Context;

use self::goal::Goal;
pub use self::interpret::interpret;
use self::recipe::Recipe;
use crate::layers::Function;

pub fn generate(cx: &Context, request: &Request) -> Option<Generated> {
    let here = |error: Diagnostic| error.at(&cx.span(request.path), "");
    let goal = Goal::read(cx, request)?;
    let (mut recipe, graph) = Recipe::read(cx, request)?;
    let mut lowered = cx.recover(crate::lower::lower(&graph).map_err(here))?;
    recipe.slack = lowered.slack;

    let ports = lowered.network.layers.iter_mut().filter_map(|layer| match &mut layer.function {
        Function::Input(port) | Function::Output(port) => Some(port),
        _ => None,
    });
    let names = names::of_ports(&graph);
    ports.zip(&names).for_each(|(port, name)| port.name.clone_from(name));
    let hardware = cores::hardware(cx, request, &lowered.network, &goal)?;
    let mut generated = Generated { hardware, settings: recipe.settings() };
    generated.settings.insert(Model::STATELESS.into(), String::new());
    for (port, name) in graph.inputs.iter().chain(&graph.outputs).zip(&names) {
        let shape = graph.nodes[port.node].sample();
        generated.set_shape(name, if shape.is_empty() { &[1] } else { shape });
    }
    Some(generated)
}
