//! What a scheduled stage takes of a fabric with six-input LUTs, as an estimate.

use olympus_ip_library::figures::dataflow::{deserialiser, sequencer, serialiser, state_table};
use olympus_ir::{Bits, Resources};

use crate::netlist::live;
use crate::node::{Net, Op};
use crate::schedule::{LONGEST_ROM_IN_LUTS, Schedule, latency};
use crate::stage::Stage;

/// From this many registers in a row, synthesis takes a LUT for each `SHIFTS_IN_A_LUT` of them.
const SHORTEST_SHIFT: u64 = 3;
const SHIFTS_IN_A_LUT: u64 = 32;

pub(crate) fn of(stage: &Stage, schedule: &Schedule) -> Resources {
    let (flow, live) = (&stage.flow, live(stage));
    let step = |net: Net| schedule.times[net.place()].step;
    let mut last_uses: Vec<u32> = flow.nets().map(step).collect();
    stage.results().for_each(|net| last_uses[net.place()] = schedule.last);
    let mut total = sequencer::COST + Resources::logic(0, 3 * u64::from(schedule.last));
    for net in flow.nets().rev().filter(|net| live[net.place()]) {
        let used = step(net) - latency(stage, net).map_or(0, |time| time.step);
        for operand in flow.operands(net) {
            last_uses[operand.place()] = last_uses[operand.place()].max(used);
        }
        let is_set = matches!(flow.op(net), Op::Constant(_) | Op::Scalar { .. } | Op::Word { .. });
        let held = if is_set { 0 } else { u64::from(last_uses[net.place()] - step(net)) };
        let delay = match held {
            ..SHORTEST_SHIFT => Resources::logic(0, held),
            _ => Resources::logic(held.div_ceil(SHIFTS_IN_A_LUT), 0),
        };
        total = total + delay * flow.ones(net).count_ones().into() + operation(stage, net);
    }
    let inputs = stage.inputs.values().filter(|input| input.count > 1);
    let inputs =
        inputs.map(|input| deserialiser::cost(Bits(input.element.width), input.count.into()));
    let outputs = (stage.outputs.values())
        .map(|output| serialiser::cost(Bits(output.element.width), output.slots.len() as u64));
    let compared = schedule.interlock.map_or(0, |own| flow.width(own.key) * schedule.interval);
    total + inputs.chain(outputs).sum() + Resources::logic(compared.into(), compared.into())
}

fn operation(stage: &Stage, net: Net) -> Resources {
    let (flow, operands) = (&stage.flow, stage.flow.operands(net));
    let width = u64::from(flow.width(net));
    let widest = operands.iter().map(|&own| flow.width(own)).max().map_or(0, u64::from);
    let has_constant = operands.iter().any(|&own| flow.value(own).is_some());
    let luts = match flow.op(net) {
        Op::Input { .. } | Op::Register(_) => return Resources::logic(0, width),
        Op::Load { memory, .. } => {
            let depth = stage.states[&memory].memory.map_or(1, |own| own.depth);
            return state_table::cost(flow.width(net), depth);
        }
        Op::Product | Op::SignedProduct(..) => return Resources { dsp: 1, ..Resources::default() },
        Op::Rom(rom) if stage.roms[&rom].len() > LONGEST_ROM_IN_LUTS => {
            let depth = stage.roms[&rom].len().next_power_of_two() as u64;
            return Resources {
                bram18: state_table::blocks(flow.width(net), depth),
                ..Resources::default()
            };
        }
        Op::Rom(rom) => width * (stage.roms[&rom].len() as u64).div_ceil(64),
        Op::And | Op::Or | Op::Xor => {
            u64::from((flow.ones(operands[0]) & flow.ones(operands[1])).count_ones()).div_ceil(2)
        }
        Op::Add | Op::Subtract | Op::Select if has_constant => width / 4,
        Op::Add | Op::Subtract | Op::Select => width,
        Op::Equal | Op::Less | Op::SignedLess(_) => {
            widest.div_ceil(if has_constant { 5 } else { 2 })
        }
        Op::ShiftLeft | Op::ShiftRight | Op::SignedShiftRight(_) => {
            width * u64::from(flow.width(operands[1])).div_ceil(2)
        }
        Op::Write(_) | Op::Store { .. } => 1,
        _ => 0,
    };
    Resources::logic(luts, 0)
}
