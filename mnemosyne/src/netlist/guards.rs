//! Keeps an array's ports within its bounds, and lets only one of them write a bit in a cycle.
//!
//! Both act on the ports before any block sees them, so they hold in every copy and bank.

use olympus_ir::memory::PortSignal;
use olympus_netlist::Expr;

use super::builder::{Builder, luts_for};
use super::ports::{Mask, PortNets};

/// `ports` are those of one array.
pub fn apply(out: &mut Builder, ports: &mut [PortNets]) {
    let array = ports[0].array;
    let rows = |nets: &PortNets| array.height.div_ceil(nets.port.lanes.into());
    let can_stray = |nets: &PortNets| rows(nets) < 1 << nets.nets[&PortSignal::Address].width();
    if array.guarantees.bounds && ports.iter().any(can_stray) {
        out.module.section(format!("Accesses beyond {} reach no block", array.name));
        for nets in ports.iter_mut().filter(|nets| can_stray(nets)) {
            bound(out, nets, rows(nets));
        }
    }
    let writes = |&port: &usize| array.ports[port].access.writes() && array.ports[port].lanes == 1;
    let writers: Vec<usize> = (0..ports.len()).filter(writes).collect();
    let rivals = |port: usize| -> Vec<usize> {
        writers
            .iter()
            .copied()
            .filter(|&later| later > port && array.can_meet(port, later))
            .collect()
    };
    let losers: Vec<usize> = writers.iter().copied().filter(|&p| !rivals(p).is_empty()).collect();
    if array.guarantees.last_write_wins && !losers.is_empty() {
        out.module.section(format!("Of the writes to one word of {}, the last wins", array.name));
        for port in losers {
            ports[port].mask = Some(yielding_mask(out, ports, port, &rivals(port)));
        }
    }
}

/// `data`, or zero if the port's last access was beyond the array.
pub fn within_bounds(out: &mut Builder, nets: &PortNets, data: Expr) -> Expr {
    let Some(was_inside) = &nets.was_inside else { return data };
    let zero = Expr::zeros(data.width());
    out.spend(data.width().div_ceil(2).into(), 0);
    was_inside.clone().select(data, zero)
}

fn bound(out: &mut Builder, nets: &mut PortNets, rows: u64) {
    let [enable, address] = [PortSignal::Enable, PortSignal::Address].map(|s| nets.signal(out, s));
    let (prefix, bits) = (&nets.prefix, address.width());
    let inside = address.less_than(Expr::literal(bits, rows));
    let inside = out.wire(&format!("{prefix}_inside"), inside, luts_for(bits + 1));
    let allowed = out.wire(&format!("{prefix}_allowed"), enable.clone() & inside.clone(), 0);
    if nets.port.access.reads() {
        nets.was_inside = Some(out.register(&format!("{prefix}_inside_q"), Some(enable), inside));
    }
    nets.nets.insert(PortSignal::Enable, allowed);
}

/// The mask of `port`, less what its `rivals` write to the same word.
fn yielding_mask(out: &mut Builder, ports: &[PortNets], port: usize, rivals: &[usize]) -> Mask {
    let (own, width) = (&ports[port], ports[port].array.width);
    let meets = |&rival: &usize| {
        let rival = &ports[rival];
        let [ours, theirs] = [own, rival].map(|nets| nets.signal(out, PortSignal::Address));
        let luts = luts_for(2 * ours.width() + 2);
        let meets = rival.request(out, true) & ours.equals(theirs);
        (rival, out.wire(&format!("{}_meets_{}", own.prefix, rival.port.name), meets, luts))
    };
    let meetings: Vec<(&PortNets, Expr)> = rivals.iter().map(meets).collect();
    let covered = own.array.ports.iter().find_map(|port| port.mask_bits).unwrap_or(width);
    let kept = |bit: u32| {
        let mut terms = Vec::from_iter(own.mask_bit(out, bit));
        for (rival, meets) in &meetings {
            let theirs = rival.mask_bit(out, bit);
            terms.push(!theirs.map_or(meets.clone(), |theirs| meets.clone() & theirs));
        }
        terms.into_iter().reduce(|a, b| a & b).expect("there is a rival")
    };
    let bits = Expr::concat((0..width).step_by(covered as usize).map(kept));
    let luts = bits.width() * luts_for(2 * rivals.len() as u32 + 1);
    Mask { bits: out.wire(&format!("{}_kept", own.prefix), bits, luts), covered }
}
