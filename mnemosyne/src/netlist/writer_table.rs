//! Picks the newest word when several writers each have replicas of their own.

use std::ops::Range;

use olympus_ir::index_bits;
use olympus_ir::memory::PortSignal;
use olympus_netlist::{Expr, Instance};

use super::builder::Builder;
use super::mux::{self, Choice};
use super::ports::PortNets;

/// The rows of a one-bit LUT memory with its own read address, and the LUTs that it takes.
const CELL_ROWS: u64 = 64;
const CELL_LUTS: u64 = 2;

/// For each part of a word that can be written alone, from the lowest: its bits, and the group that
/// wrote it last.
pub type Tags = Vec<(Range<u32>, Expr)>;

/// Builds a table for each such part. For each reading port, it gives the tags of the word last read.
pub fn last_writers(out: &mut Builder, ports: &[PortNets], groups: &[&[usize]]) -> Vec<Tags> {
    let array = ports[0].array;
    let covered = array.ports.iter().find_map(|port| port.mask_bits).unwrap_or(array.width);
    let mut tags = vec![Tags::new(); array.ports.iter().filter(|p| p.access.reads()).count()];
    for low in (0..array.width).step_by(covered as usize) {
        let bits = low..array.width.min(low.saturating_add(covered));
        for (own, tag) in tags.iter_mut().zip(table(out, ports, groups, low)) {
            own.push((bits.clone(), tag));
        }
    }
    tags
}

/// For each reading port, the group that wrote `bit` of the word last read.
fn table(out: &mut Builder, ports: &[PortNets], groups: &[&[usize]], bit: u32) -> Vec<Expr> {
    let array = ports[0].array;
    let (mut enables, mut addresses) = (Vec::new(), Vec::new());
    for (number, group) in groups.iter().enumerate() {
        let choice = |&port: &usize| Choice {
            select: ports[port].request(out, true),
            value: ports[port].signal(out, PortSignal::Address),
        };
        let choices: Vec<Choice> = group.iter().map(choice).collect();
        let name = format!("{}_writer{number}", array.name);
        addresses.extend(mux::one_of(out, &format!("{name}_addr"), &choices));
        let masked = |(choice, &port): (Choice, &usize)| match ports[port].mask_bit(out, bit) {
            Some(mask) => choice.select & mask,
            None => choice.select,
        };
        let selects = choices.into_iter().zip(*group).map(masked).collect();
        enables.push(out.any(&format!("{name}_en"), selects, group.len() as u32));
    }
    let readers: Vec<&PortNets> = ports.iter().filter(|nets| nets.port.access.reads()).collect();
    let [read_enables, read_addresses] = [PortSignal::Enable, PortSignal::Address]
        .map(|signal| Expr::concat(readers.iter().map(|nets| nets.signal(out, signal))));
    let (writer_count, reader_count) = (groups.len() as u64, readers.len() as u64);
    let tag_bits = index_bits(writer_count);
    let tags =
        out.module.wire(format!("{}_last_writers", array.name), readers.len() as u32 * tag_bits);
    let table = Instance::new("olympus_writer_table", format!("u_{}_writers", array.name))
        .parameter("ADDR_BITS", index_bits(array.height))
        .parameter("WRITERS", writer_count)
        .parameter("READERS", reader_count)
        .parameter("TAG_BITS", tag_bits)
        .connect("clk", &out.take_clock())
        .connect("wr_en", &Expr::concat(enables))
        .connect("wr_addr", &Expr::concat(addresses))
        .connect("rd_en", &read_enables)
        .connect("rd_addr", &read_addresses)
        .connect("rd_writer", &tags);
    out.module.instantiate(table);

    let columns = writer_count * (writer_count - 1 + reader_count) * u64::from(tag_bits);
    let cells = columns * array.height.next_power_of_two().div_ceil(CELL_ROWS);
    out.logic.lutram += cells * CELL_LUTS;
    out.spend(cells * CELL_LUTS + cells.div_ceil(3), reader_count * u64::from(tag_bits));
    (0..readers.len() as u32).map(|reader| tags.slice(reader * tag_bits, tag_bits)).collect()
}
