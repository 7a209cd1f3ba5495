//! From an entry of `kernels:` to its cores.

mod cores;
mod cut;
mod goal;
mod interpret;
mod names;
pub mod outline;
mod recipe;
pub mod weights;

use olympus_generated::{Generated, Hardware, Request};
use olympus_ir::Diagnostic;
use olympus_ir::system::Model;
use olympus_schema::Context;

use self::goal::Goal;
pub use self::interpret::interpret;
use self::recipe::Recipe;
use crate::layers::Function;
use crate::lower::{Lowered, lower};

pub fn generate(cx: &Context, request: &Request) -> Option<Generated> {
    let here = |error: Diagnostic| error.at(&cx.span(request.path), "");
    let goal = Goal::read(cx, request)?;
    let (mut recipe, graph) = Recipe::read(cx, request)?;
    let places = [("rom", false), ("host", true)];
    let is_loaded =
        request.entry.weights.as_ref().map_or(Some(false), |it| cx.choice(it, &places))?;
    let Lowered { mut network, slack } = cx.recover(lower(&graph, is_loaded).map_err(here))?;
    recipe.slack = slack;

    let ports = network.layers.iter_mut().filter_map(|layer| match &mut layer.function {
        Function::Input(port) | Function::Output(port) => Some(port),
        _ => None,
    });
    let names = names::of_ports(&graph);
    ports.zip(&names).for_each(|(port, name)| port.name.clone_from(name));
    let (hardware, constants) = match is_loaded {
        true => {
            let (core, mould, weights) = cores::loaded(cx, request, &network, &goal, &names)?;
            recipe.mould = Some(mould);
            (Hardware::Cores(vec![core]), vec![weights])
        }
        false => (cores::hardware(cx, request, &network, &goal)?, Vec::new()),
    };
    let mut generated = Generated { hardware, settings: recipe.settings(), constants };
    generated.settings.insert(Model::STATELESS.into(), String::new());
    for (port, name) in graph.inputs.iter().chain(&graph.outputs).zip(&names) {
        let shape = graph.nodes[port.node].sample();
        generated.set_shape(name, if shape.is_empty() { &[1] } else { shape });
    }
    Some(generated)
}
