//! A folded network as cores, described in the words of the system file.

use olympus_generated::{GeneratedCore, Hardware, Request, top_name};
use olympus_ir::{Diagnostic, OutputFile, Resource, Resources};
use olympus_schema::Context;
use serde_json::{Value, json};

use super::cut::{self, LINK_PORTS};
use super::goal::Goal;
use super::weights::Mould;
use crate::fold::{Design, Stage};
use crate::folder::Folder;
use crate::frame::Frame;
use crate::graph::Kind;
use crate::layers::{Function, Layer, Network};
use crate::rtl::{self, Host, Written};

pub fn hardware(
    cx: &Context,
    request: &Request,
    network: &Network,
    goal: &Goal,
) -> Option<Hardware> {
    let (name, span) = (&request.entry.name.value, cx.span(request.path));
    let here = |error: Diagnostic| error.at(&span, "");
    let design =
        cx.recover(goal.design(network, &mut Folder::new(network, goal.room)).map_err(here))?;
    let (cost, room) = (design.cost(), goal.room);
    let short = Resource::ALL.into_iter().find(|&it| cost[it] > room[it]);
    let cluster = match (short, &goal.cluster) {
        (Some(_), Some(cluster)) => cluster,
        // The allowances are rough, so a near miss is for the planner to judge.
        (Some(short), None) if cost[short] > 2 * room[short] => {
            let message =
                format!("`{name}` needs {} {short}, and has {}", cost[short], room[short]);
            return cx.fail(
                here(Diagnostic::error("does-not-fit", message))
                    .help("ask for a lower rate, or add `cluster: {nodes: auto}`"),
            );
        }
        _ => return Some(Hardware::Cores(vec![core(name, design, None)])),
    };
    let wanted = if cluster.may_shrink { 1 } else { cluster.nodes };
    let parts = cx.recover(cut::parts(&design, room, wanted, cluster.nodes).map_err(here))?;
    let (mut cores, mut connections) = (Vec::new(), Vec::new());
    for (number, part) in parts.iter().enumerate() {
        let own = format!("{name}_part{number}");
        let mut folder = Folder::new(part, room);
        let mut core =
            core(&own, folder.design(design.interval().max(folder.intervals(true)[0])), None);
        (core.entry["name"], core.entry["replicas"]) = (own.as_str().into(), 1.into());
        cores.push(core);
        connections.extend(part.layers.iter().filter_map(|layer| match &layer.function {
            Function::Input(port) if port.kind.is_some() => {
                Some((port.name.clone(), format!("{own}.{}", port.name)))
            }
            Function::Output(port) if port.kind.is_some() => {
                Some((format!("{own}.{}", port.name), port.name.clone()))
            }
            Function::Output(_) => Some((
                format!("{own}.{}", LINK_PORTS[1]),
                format!("{name}_part{}.{}", number + 1, LINK_PORTS[0]),
            )),
            _ => None,
        }));
    }
    let connections: Vec<Value> =
        connections.iter().map(|(from, to)| json!({"from": from, "to": to})).collect();
    Some(Hardware::Graph { cores, pipeline: json!({"connections": connections}) })
}

/// The one core for a `network` whose numbers the host loads, with its mould and those numbers.
/// `ports` are the names that their buffer cannot have.
pub fn loaded(
    cx: &Context,
    request: &Request,
    network: &Network,
    goal: &Goal,
    ports: &[String],
) -> Option<(GeneratedCore, Mould, OutputFile)> {
    let here = |error: Diagnostic| error.at(&cx.span(request.path), "");
    let frame = Frame::around(network);
    let network = cx.recover(frame.fill(network).map_err(here))?;
    let design = goal.design(&network, &mut Folder::new(&network, goal.room));
    let design = cx.recover(design.map_err(here))?;
    let (mould, bytes) =
        Mould::new(frame, design.stages.iter().map(|stage| stage.fold).collect(), &network);
    let mut stream = String::from("weights");
    while ports.contains(&stream) {
        stream.insert_str(0, "all_");
    }
    let host = Host { stream: &stream, seal: mould.seal };
    Some((
        core(&request.entry.name.value, design, Some(host)),
        mould,
        OutputFile::new(&stream, bytes),
    ))
}

/// Writes the layers of `sketch`, whose figures then replace its estimates.
fn core(name: &str, Design { network, stages, .. }: Design, host: Option<Host>) -> GeneratedCore {
    let Written { design, cost, modules, files, loaded } =
        rtl::written(network, stages, &top_name(name), host, |design| header(name, design));
    let interval = design.interval() as u64;
    let arrays =
        network.layers.iter().zip(&design.stages).filter_map(|(layer, stage)| array(layer, stage));
    let weights = host.map(|Host { stream, .. }| {
        json!({"name": stream, "role": "const", "height": loaded.len() + 1, "type": "uint"})
    });
    let entry = json!({
        "latency": design.latency().max(interval),
        "interval": interval,
        "resources": {"lut": cost.lut, "ff": cost.ff, "dsp": cost.dsp, "bram18": cost.bram18},
        "arrays": arrays.chain(weights).collect::<Vec<_>>(),
    });
    let mut core = GeneratedCore::of(&modules, entry);
    core.files.extend(files);
    let foreign =
        |Host { stream, .. }| format!("was given `{stream}` that were made for other hardware");
    core.panics.extend(host.map(foreign));
    core
}

fn array(layer: &Layer, stage: &Stage) -> Option<Value> {
    let (port, mut array) = match &layer.function {
        Function::Input(port) => (port, json!({"role": "in"})),
        Function::Output(port) => (port, json!({"role": "out", "full": true})),
        _ => return None,
    };
    array["name"] = port.name.as_str().into();
    let lanes = stage.fold.lanes;
    array["height"] = (layer.count / lanes).into();
    let Some(kind) = port.kind else { return Some(array) };
    array["type"] = match kind {
        Kind::Float => "float32",
        Kind::Integer { is_signed: true, .. } => "int",
        Kind::Integer { .. } => "uint",
    }
    .into();
    if lanes > 1 {
        array["lanes"] = lanes.into();
    }
    Some(array)
}

fn header(name: &str, design: &Design) -> String {
    let used = |multipliers: usize, Resources { lut, ff, dsp, bram18, .. }: Resources| {
        format!("{multipliers:5} {lut:6} {ff:6} {dsp:4} {bram18:6}")
    };
    let (interval, multipliers) = (design.interval(), design.multipliers());
    let mut text = format!(
        "Generated: the network `{name}`. It takes a sample every {interval} cycles, with {multipliers} multipliers.\n\n  \
         layer           codes bits  cycles mult.    LUT     FF  DSP BRAM18  for\n"
    );
    for (place, (layer, stage)) in design.network.layers.iter().zip(&design.stages).enumerate() {
        let kind = format!("{}{place}", rtl::kind_of(&layer.function));
        let (Layer { count, origin, .. }, bits, cycles) =
            (layer, layer.bits(), stage.pace.cycles());
        let used = used(stage.figures.multipliers, design.cost_of(place));
        text += &format!("  {kind:13} {count:7} {bits:4} {cycles:7} {used}  {origin}\n");
    }
    text += &format!("  {:34} {}\n", "in all", used(multipliers, design.cost()));
    text + "\nThe resources are estimates, and include the FIFOs and the window before each layer."
}
