//! A memory of GHDL's as Verilog. Its ports form a chain, in the order in which they act.

use num_bigint::BigUint;

use super::netlist::Gate;
use super::print::{Printer, literal, range, unsupported};

/// `memory` and its ports, which are among `gates`.
pub fn print(printer: &mut Printer, memory: &Gate, gates: &[Gate]) -> Result<String, String> {
    let after = |before: &Gate| {
        let follows =
            |gate: &&Gate| printer.source(gate, 0).is_some_and(|own| std::ptr::eq(own, before));
        gates.iter().filter(|gate| gate.kind.starts_with("mem_")).find(follows)
    };
    let ports: Vec<&Gate> =
        std::iter::successors(after(memory), |port| after(port)).take(gates.len()).collect();
    let data_bits =
        |port: &&Gate| Some(port.outputs.get(1).or_else(|| port.inputs.get(4)?.as_ref())?.width);
    let width = ports
        .first()
        .and_then(data_bits)
        .filter(|&width| width > 0 && ports.iter().all(|port| data_bits(port) == Some(width)));
    let width = width.ok_or_else(|| unsupported("a memory whose ports differ in width"))?;

    let whole = &memory.outputs[0];
    let (name, height) = (printer.name(Some(whole)), whole.width / width);
    printer
        .declarations
        .insert(whole.id, format!("  reg {} {name} [0:{}];\n", range(width), height.max(1) - 1));
    let mut text = String::new();
    if memory.kind == "memory_init" {
        let contents = printer.initial(memory, 1)?;
        let row = |row: u32| {
            let mut value = BigUint::ZERO;
            (0..width).for_each(|bit| {
                value.set_bit(bit.into(), contents.bit((row * width + bit).into()))
            });
            (value != BigUint::ZERO)
                .then(|| format!("    {name}[{row}] = {};\n", literal(&value, width)))
        };
        text +=
            &format!("  initial begin\n{}  end\n", (0..height).filter_map(row).collect::<String>());
    }

    // Each edge has one block, so that of two writes the later one counts.
    let mut blocks: Vec<(String, String)> = Vec::new();
    let mut writes: Vec<(String, [String; 3])> = Vec::new();
    for port in ports {
        let address = printer.input(port, 1);
        if port.kind == "mem_rd" {
            text +=
                &format!("  assign {} = {name}[{address}];\n", printer.name(port.outputs.get(1)));
            continue;
        }
        let (edge, enable) = (printer.edge(port, 2)?, printer.input(port, 3));
        let statement = if let Some(data) = port.outputs.get(1) {
            let earlier = writes.iter().filter(|(own, _)| *own == edge);
            let value =
                earlier.fold(format!("{name}[{address}]"), |before, (_, [writes, at, data])| {
                    format!("{writes} && {at} == {address} ? {data} : {before}")
                });
            format!("    if ({enable}) {} <= {value};\n", printer.register(data, None))
        } else {
            let data = printer.input(port, 4);
            let statement = format!("    if ({enable}) {name}[{address}] <= {data};\n");
            writes.push((edge.clone(), [enable, address, data]));
            statement
        };
        match blocks.iter_mut().find(|(own, _)| *own == edge) {
            Some((_, block)) => *block += &statement,
            None => blocks.push((edge, statement)),
        }
    }
    Ok(blocks.iter().fold(text, |text, (edge, block)| {
        text + &format!("  always @({edge}) begin\n{block}  end\n")
    }))
}
