//! The top module of a unit: registers, DMA and run control, around cores or a pipeline.

use olympus_ir::Cycles;
use olympus_ir::plan::{Pipeline, SizedKernel};
use olympus_ir::system::CoreSpec;
use olympus_netlist::Module;

use super::control::{Control, Supervised};
use super::movers::{self, Movers};
use super::{Context, Top, bus, compute, crossings, free_running, link_gates, state, vault, wipe};
use crate::flow;

pub(super) fn around_core(context: Context<'_>, kernel: &SizedKernel, spec: &CoreSpec) -> Module {
    let mut top = with_ports(context, kernel);
    let control = Control::build(&mut top);
    let mut movers = movers_of(&mut top, &control);
    super::direct::build(&mut top, &control, spec, &mut movers);
    match spec.overlap {
        Some(_) => super::overlap::build(&mut top, &control, spec, &movers),
        None => compute::build(&mut top, &control, spec, &movers),
    }
    let supervised = Supervised {
        guards: kernel.numbered_guards(),
        wipe_cycles: wipe::cycles(spec, context.design),
    };
    finish(top, control.clone(), &control, movers, &supervised)
}

pub(super) fn around_pipeline(
    context: Context<'_>,
    kernel: &SizedKernel,
    pipeline: &Pipeline,
) -> Module {
    let mut top = with_ports(context, kernel);
    let mut run_control = Control::build(&mut top);
    let control =
        if pipeline.has_ring { run_control.through_ring(&mut top) } else { run_control.clone() };
    let mut movers = movers_of(&mut top, &control);
    state::build(&mut top, &control, &pipeline.graph, &mut movers);
    free_running::pipeline(&mut top, &control, pipeline, &movers);
    let wipes = pipeline.members().map(|(node, design)| wipe::cycles(&node.kernel, design));
    let supervised =
        Supervised { guards: kernel.numbered_guards(), wipe_cycles: wipes.max().unwrap_or(0) };
    finish(top, run_control, &control, movers, &supervised)
}

fn with_ports<'a>(context: Context<'a>, kernel: &SizedKernel) -> Top<'a> {
    let mut module =
        Module::new(&context.design.top, context.header(&overview(context, kernel.copied_name())));
    module.waive_for_ports(
        "SYMRSVDWORD",
        "Vitis fixes the name `interrupt`, which some C++ compilers reserve.",
    );
    for interface in context.design.interfaces() {
        if interface.signals.len() > 1 {
            module.port_group(&interface.name);
        }
        for signal in interface.signals {
            module.port(signal.direction, signal.port, signal.width);
        }
    }
    let ends = link_gates::ports(&mut module, kernel).into_iter().collect();
    vault::declare(&mut module, context);
    let clock = crossings::open(context, &mut module);
    Top { ends, ..Top::new(context, module, clock) }
}

fn movers_of(top: &mut Top<'_>, control: &Control) -> Movers {
    bus::declare_read_data(top);
    movers::build(top, control)
}

/// `control` is that of the data path, which a ring sets apart from the `run_control`.
fn finish(
    mut top: Top<'_>,
    run_control: Control,
    control: &Control,
    mut movers: Movers,
    supervised: &Supervised,
) -> Module {
    let bus = bus::build(&mut top, control, &mut movers);
    let vault = vault::build(&mut top, control, &movers.lanes);
    run_control.close(&mut top, &movers, &bus, vault.as_ref(), supervised);
    top.module
}

fn overview(context: Context<'_>, copied: &str) -> String {
    let Context { kernel, design, flows, .. } = context;
    let (cores, sets) = (design.cores, design.buffer_sets);
    let overlap = kernel.overlap.map_or(String::new(), |Cycles(interval)| format!("Calls overlap, {interval} cycle(s) apart. Job j has its inputs in input set j mod {}.\n", design.input_sets));
    let text = format!(
        "One unit of kernel `{}`: {cores} x {copied} on {sets} buffer set(s).\n\
         Job j runs on core j mod {cores} with set j mod {sets}; \
         a job is predicted every {:.1} cycles.\n{overlap}\n\
         \x20 read port -> FIFO -> unpack -> buffer sets -> pack -> FIFO -> write port\n\
         \x20                                     |\n\
         \x20 registers -> scheduler ---------> cores\n\n",
        kernel.name, design.timing.cycles_per_job,
    );
    let mut rows = Vec::new();
    let mut row = |cells: [&str; 6]| rows.push(cells.map(String::from).to_vec());
    row(["buffer", "motion", "shape", "lanes", "FIFO", "master"]);
    for mover in flow::movers(flows, &design.transfers, &design.masters) {
        let (buffer, motion) = (&mover.flow.buffer, mover.flow.motion);
        let on_bus = |text: String| if motion == flow::Motion::Clear { "-".into() } else { text };
        row([
            &buffer.name,
            &format!("{motion:?}").to_lowercase(),
            &format!(
                "{}x{}",
                kernel.length_of(&buffer.name).map_or(buffer.elements.to_string(), |own| format!(
                    "({})",
                    own.text.replace(char::is_whitespace, "")
                )),
                buffer.element.width
            ),
            &mover.transfer.lanes.to_string(),
            &on_bus(mover.transfer.fifo_beats.to_string()),
            &on_bus(mover.master.name.clone()),
        ]);
    }
    text + &olympus_ir::text::table("  ", &rows)
}
