//! Writes words all over each array in turn, and reads them back. The interfaces take turns.

use olympus_ir::memory::{Access, MemoryArray};
use olympus_ir::{OutputFile, index_bits};
use olympus_netlist::Direction;
use olympus_plm::{Design, Form, Logic};
use olympus_testkit::{Scratch, run as run_tool, tool};

/// An array is sampled at about this many addresses, which reaches every block of the largest.
const SAMPLES: u64 = 2048;

/// The number of words that were read back. With `top`, stand-ins take the accelerators' places.
pub fn run(
    design: &Design,
    files: &[OutputFile],
    top: Option<&OutputFile>,
) -> Result<usize, String> {
    let scratch = Scratch::new();
    let mut paths: Vec<_> =
        files.iter().chain(top).map(|file| scratch.write(&file.path, &file.contents)).collect();
    paths.push(scratch.write("sweep.v", bench(design, top.is_some())));
    run_tool(
        tool("iverilog").current_dir(scratch.root()).args(["-s", "sweep", "-o", "all"]).args(paths),
    )
    .succeeds();
    let printed =
        run_tool(tool("vvp").current_dir(scratch.root()).args(["-n", "all"])).succeeds().stdout;
    printed.trim().strip_prefix("read ").and_then(|count| count.parse().ok()).ok_or(printed)
}

fn bench(design: &Design, through_top: bool) -> String {
    let (mut stand_ins, mut body, mut steps, mut all_pins) =
        (String::new(), String::new(), String::new(), String::new());
    for (id, accelerator) in design.accelerators.iter().enumerate() {
        stand_ins.extend(accelerator.logic.as_ref().map(stand_in));
        for number in accelerator.arrays.clone() {
            let array = &design.problem.arrays[number];
            let path = match (&accelerator.logic, design.form) {
                (Some(logic), Form::AcceleratorList) => {
                    format!(
                        "u_top.{}_0.{}_",
                        logic.module,
                        &array.name[accelerator.name.len() + 1..]
                    )
                }
                (Some(_), _) => format!("u_top.acc_0.{}_", array.name),
                (None, _) => {
                    let path = format!("{}_", array.name);
                    let is_own_module = matches!(design.form, Form::Batch | Form::Memlist);
                    let prefix =
                        if is_own_module { String::new() } else { super::prefix(design, number) };
                    let pins = declare(&mut body, array, &path, &prefix);
                    if is_own_module {
                        body += &format!("  {0} u_{0}(.CLK(clk){pins});\n", array.name);
                    } else {
                        all_pins += &pins;
                    }
                    path
                }
            };
            steps += &format!("    acc_id = {id};\n{}", array_steps(array, &path));
        }
    }
    let name = &design.name;
    if through_top {
        let chooser = if design.form == Form::AcceleratorList { ", .acc_id(acc_id)" } else { "" };
        body += &format!("  top_{name}_rtl u_top(.clk(clk){chooser});\n");
    } else if !all_pins.is_empty() {
        body += &format!("  {name}_PLM u_plm(.clk(clk){all_pins});\n");
    }
    format!(
        "`timescale 1ns / 1ps\n{stand_ins}module sweep;\n  reg clk = 0;\n  reg [31:0] acc_id, a, reads = 0;\n\
         {body}  task tick; begin #1 clk = 1; #1 clk = 0; end endtask\n  \
         initial begin\n    #1;\n{steps}    $display(\"read %0d\", reads);\n  end\nendmodule\n"
    )
}

/// A module with the accelerator's ports, whose outputs the bench sets.
fn stand_in(logic: &Logic) -> String {
    let ports = logic.ports.iter().map(|port| match port.direction {
        Direction::Input => format!("input [{}:0] {}", port.width - 1, port.name),
        Direction::Output => format!("output reg [{}:0] {} = 0", port.width - 1, port.name),
    });
    format!("module {}({});\nendmodule\n", logic.module, ports.collect::<Vec<_>>().join(", "))
}

/// Declares the array's signals under `path`, and returns their connections to pins with `prefix`.
fn declare(body: &mut String, array: &MemoryArray, path: &str, prefix: &str) -> String {
    let mut pins = String::new();
    for (index, port) in array.ports.iter().enumerate() {
        let mut signals = vec![("CE", 1, "= 0"), ("A", index_bits(array.height), "= 0")];
        if port.access.writes() {
            signals.extend([
                ("D", array.width, "= 0"),
                ("WE", 1, "= 0"),
                ("WEM", array.width, "= -1"),
            ]);
        }
        signals.extend(port.access.reads().then_some(("Q", array.width, "")));
        for (stem, width, start) in signals {
            let kind = if start.is_empty() { "wire" } else { "reg" };
            *body += &format!("  {kind} [{}:0] {path}{stem}{index} {start};\n", width - 1);
            pins += &format!(", .{prefix}{stem}{index}({path}{stem}{index})");
        }
    }
    pins
}

/// The `k`th of `n` writers or readers takes the addresses that are `k` modulo `n`, as aligned groups need.
fn array_steps(array: &MemoryArray, path: &str) -> String {
    let those = |wanted: fn(Access) -> bool| -> Vec<usize> {
        (0..array.ports.len()).filter(|&index| wanted(array.ports[index].access)).collect()
    };
    let (writers, readers) = (those(Access::writes), those(Access::reads));
    if writers.is_empty() || readers.is_empty() {
        return String::new();
    }
    // Odd, and 1 modulo both counts, so that every bank and interface has its turn.
    let period = 2 * (writers.len() * readers.len()) as u64;
    let stride = 1 + array.height / SAMPLES / period * period;
    let (name, height, width) = (&array.name, array.height, array.width);
    let word = format!("{{{}{{(a ^ a >> 9) * 32'h9e3779b1 + (a >> 3)}}}}", width.div_ceil(32));
    let write = |i: usize| format!("{path}D{i} = {word}; {path}WE{i} = 1; tick; {path}WE{i} = 0;");
    let read = |i: usize| {
        format!(
            "tick; reads = reads + 1; if ({path}Q{i} !== ({word} & {{{width}{{1'b1}}}})) \
             $display(\"{name}: Q{i} is %h at address %0d\", {path}Q{i}, a);"
        )
    };
    let pass = |ports: &[usize], access: &dyn Fn(usize) -> String| {
        let turn = |(turn, &i): (usize, &usize)| {
            format!(
                "      {turn}: begin {path}CE{i} = 1; {path}A{i} = a; {} {path}CE{i} = 0; end\n",
                access(i)
            )
        };
        let turns: String = ports.iter().enumerate().map(turn).collect();
        format!(
            "    for (a = 0; a < {height}; a = a + {stride}) case (a % {})\n{turns}    endcase\n",
            ports.len()
        )
    };
    pass(&writers, &write) + &pass(&readers, &read)
}
