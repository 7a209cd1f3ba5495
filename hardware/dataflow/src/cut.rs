//! Divides a stage where it calls other kernels.
//!
//! ```text
//! part 0 --arguments--> kernel --results--> part 1 --> ...
//!    +---------------- bypass ----------------^
//! ```
//!
//! A net's level is the number of calls on the longest way to it. Each part has the nets of one
//! level, and every item passes through all parts. What later parts need of it goes by the bypass.

use std::collections::BTreeMap;

use olympus_ir::{Element, ElementType, Span};

use crate::copy::{Copier, Rewrite};
use crate::node::{Net, Op};
use crate::recurrence;
use crate::stage::{Input, Output, Slot, Stage, When};

/// The number of the port from the part before, and of that to the next. No other port may have it.
pub const BYPASS: usize = 0;
pub const BYPASS_NAMES: [&str; 2] = ["bypass_in", "bypass_out"];

/// The result of a call reaches its own arguments, through this state.
#[derive(Debug)]
pub struct Feedback {
    pub call: usize,
    pub state: String,
    pub span: Span,
}

/// The parts in their order. `span` is the place of the bypass in messages.
pub fn cut(stage: &Stage, span: &Span) -> Result<Vec<Stage>, Feedback> {
    let (flow, levels) = (&stage.flow, levels(stage)?);
    let level_of = |net: Net| levels[net.place()];
    let calls: BTreeMap<usize, Net> = (flow.nets())
        .filter_map(|net| if let Op::Call(call) = flow.op(net) { Some((call, net)) } else { None })
        .collect();
    let Some(last) = calls.values().map(|&call| level_of(call) + 1).max() else {
        return Ok(vec![stage.clone()]);
    };
    let (mut parts, mut wanted) = (Vec::new(), Crossing::default());
    for level in (0..=last).rev() {
        let mut copier = Copier::new(stage);
        let mut pass = Part { level, levels: &levels, crossing: Crossing::default() };
        for (&port, output) in &stage.outputs {
            if output.call.map_or(last, |call| level_of(calls[&call])) == level {
                copier.output(&mut pass, port);
            }
        }
        for panic in stage.panics.iter().filter(|panic| level_of(panic.when) == level) {
            copier.panic(&mut pass, panic);
        }
        if level < last {
            let fields = wanted.nets.iter().map(|&(low, net)| (low, copier.copy(&mut pass, net)));
            let slot = Slot { fields: fields.collect(), when: copier.new.flow.constant(1) };
            let (name, span, element) = (BYPASS_NAMES[1].into(), span.clone(), wanted.element());
            let (slots, extra) = (vec![slot], stage.extra_items());
            let output = Output { name, span, element, slots, call: None, height: 1, extra };
            copier.new.outputs.insert(BYPASS, output);
        }
        let mut part = copier.finish(&mut pass);
        for (&port, input) in &stage.inputs {
            let call = input.call.map(|call| calls[&call]);
            if call.map_or(0, |call| level_of(call) + 1) == level {
                let taken_if = call.map(|call| pass.crossing.add(stage, flow.operands(call)[0]));
                part.inputs.insert(port, Input { taken_if, ..input.clone() });
            }
        }
        if level == 0 {
            part.phases.clone_from(&stage.phases);
        } else {
            let (name, span, element) =
                (BYPASS_NAMES[0].into(), span.clone(), pass.crossing.element());
            let input = Input { name, span, element, count: 1, call: None, taken_if: None };
            part.inputs.insert(BYPASS, input);
            part.phases.extend(stage.phases.iter().filter(|(_, phase)| phase.when == When::Stream));
        }
        wanted = pass.crossing;
        parts.insert(0, part);
    }
    Ok(parts)
}

fn levels(stage: &Stage) -> Result<Vec<usize>, Feedback> {
    let (flow, mut levels) = (&stage.flow, vec![0; stage.flow.size()]);
    for group in recurrence::groups(stage) {
        let call = group.iter().find_map(|&net| match flow.op(net) {
            Op::Call(call) => Some(call),
            _ => None,
        });
        if let (Some(call), Some(state)) =
            (call, group.iter().find_map(|&net| flow.op(net).state()))
        {
            let state = &stage.states[&state];
            return Err(Feedback { call, state: state.name.clone(), span: state.span.clone() });
        }
        let operands = group.iter().flat_map(|&net| flow.operands(net));
        let level = operands.map(|operand| levels[operand.place()]).max().unwrap_or(0)
            + usize::from(matches!(flow.op(group[0]), Op::Result { .. }));
        group.iter().for_each(|net| levels[net.place()] = level);
    }
    Ok(levels)
}

/// The nets on a bypass, each with its lowest bit.
#[derive(Default)]
struct Crossing {
    nets: Vec<(u32, Net)>,
    bits: u32,
}

impl Crossing {
    fn add(&mut self, stage: &Stage, net: Net) -> u32 {
        if let Some(&(low, _)) = self.nets.iter().find(|(_, own)| *own == net) {
            return low;
        }
        self.nets.push((self.bits, net));
        self.bits += stage.flow.width(net);
        self.bits - stage.flow.width(net)
    }

    fn element(&self) -> Element {
        Element::new(self.bits, ElementType::Uint)
    }
}

struct Part<'a> {
    level: usize,
    levels: &'a [usize],
    crossing: Crossing,
}

impl Rewrite for Part<'_> {
    fn rewrite(&mut self, copier: &mut Copier, net: Net) -> Net {
        let (op, most) = (copier.old.flow.op(net), copier.old.flow.most(net));
        let is_everywhere = matches!(op, Op::Constant(_) | Op::Scalar { .. });
        match op {
            _ if self.levels[net.place()] < self.level && !is_everywhere => {
                let low = self.crossing.add(copier.old, net);
                copier.source(Op::Input { port: BYPASS, low }, &[], most)
            }
            Op::Result { port, low } => copier.source(Op::Input { port, low }, &[], most),
            _ => copier.unchanged(self, net, 128),
        }
    }
}
