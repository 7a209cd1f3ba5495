//! Runs a generated core by itself in Icarus Verilog, on memories that hold it to all it has promised.
//!
//! A read gives X if it is of another call's input, of a word that is being written, or of an array
//! that a sharing edge has let another overwrite.

use olympus_ir::system::{Array, CoreSpec, MemoryPort, ReadDuringWrite, Role};
use olympus_testkit::{Scratch, run, tool};

#[derive(Debug)]
pub struct Run {
    /// The bits of each array's elements after all jobs. `None` is X.
    pub arrays: Vec<Vec<Option<u64>>>,
    pub latency: u64,
    /// From the first call to the second.
    pub interval: u64,
}

fn copies(array: &Array, jobs: u64) -> u64 {
    if matches!(array.role, Role::Const | Role::Temp) { 1 } else { jobs }
}

/// For each word of the bench's one memory, its array and its element among all jobs.
fn words(core: &CoreSpec, jobs: u64) -> Vec<(usize, usize)> {
    let mut words = Vec::new();
    for (place, array) in core.arrays.iter().enumerate() {
        for part in 0..array.layout.parts() {
            for job in 0..copies(array, jobs) {
                let elements = (0..).map_while(|address| array.layout.element(part, address));
                words.extend(
                    elements.map(|element| (place, (job * array.height + element) as usize)),
                );
            }
        }
    }
    words
}

/// `inputs` has the bits of each array for all of at least two jobs, or nothing if it is not loaded.
pub fn simulate(core: &CoreSpec, jobs: u64, inputs: &[Vec<u64>]) -> Run {
    let (scratch, words) = (Scratch::new(), words(core, jobs));
    let line = |&(array, element): &(usize, usize)| match inputs[array].get(element) {
        Some(bits) => format!("{bits:x}\n"),
        None => "x".repeat(16) + "\n",
    };
    scratch.write("before.hex", words.iter().map(line).collect::<String>());
    scratch.write("bench.v", verilog(core, jobs, words.len()));
    let sources = core.core.sources.iter().map(|file| scratch.write(&file.path, &file.contents));
    let mut compiler = tool("iverilog");
    compiler.current_dir(scratch.root()).args(["-g2005", "-s", "bench", "bench.v"]).args(sources);
    run(&mut compiler).succeeds();
    let printed =
        run(tool("vvp").current_dir(scratch.root()).arg("a.out")).succeeds().says("cycles");

    let mut arrays: Vec<Vec<Option<u64>>> = core
        .arrays
        .iter()
        .map(|own| vec![None; (own.height * copies(own, jobs)) as usize])
        .collect();
    let after = scratch.read("after.hex");
    for (line, (array, element)) in after.lines().filter(|line| !line.starts_with("//")).zip(words)
    {
        arrays[array][element] = u64::from_str_radix(line, 16).ok();
    }
    let report = printed.stdout.lines().find_map(|line| line.strip_prefix("cycles "));
    let figures: Vec<u64> = report.expect("a report").split(' ').flat_map(str::parse).collect();
    Run { arrays, latency: figures[0], interval: figures[1] }
}

fn verilog(core: &CoreSpec, jobs: u64, words: usize) -> String {
    let (mut memories, mut pins, mut base) = (String::new(), String::new(), 0);
    for (place, array) in core.arrays.iter().enumerate() {
        for ports in array.ports.chunk_by(|a, b| a.part == b.part) {
            let height = array.layout.height(ports[0].part);
            for port in ports {
                memories += &memory_port(core, place, port, [base, height]);
                let write = port.write.iter().flat_map(|own| [&own.enable.name, &own.data]);
                let own = [&port.address.name, &port.enable]
                    .into_iter()
                    .chain(write)
                    .chain(&port.read_data);
                pins.extend(own.map(|pin| format!(", .{pin}({pin})")));
            }
            base += height * copies(array, jobs);
        }
    }
    let lost: String =
        (0..core.arrays.len()).map(|own| format!(" integer lost{own} = -1;")).collect();
    let (top, overlaps) = (&core.core.top, u8::from(core.overlap.is_some()));
    let limit = (jobs + 1) * (core.core.latency.get() + 10);
    format!(
        "`timescale 1ns / 1ps
module bench;
  reg clk = 0, rst = 1;
  always #1 clk = !clk;
  reg [63:0] words [0:{words}-1];
  initial $readmemh(\"before.hex\", words);

  // The third call is late, and the others come as soon as they may.
  integer cycle = -2, taken = 0, finished = 0, pause = 0, latency, first_ready, interval;
  wire ready, done;
  wire start = !rst && taken < {jobs} && pause == 0 && ({overlaps} || taken == finished);
  always @(posedge clk) begin
    cycle <= cycle + 1;
    rst <= cycle < -1;
    if (pause > 0) pause <= pause - 1;
    if (!rst && ready) begin
      taken <= taken + 1;
      if (taken == 0) first_ready = cycle;
      if (taken == 1) begin interval = cycle - first_ready; pause <= 3; end
    end
    if (!rst && done) begin
      finished <= finished + 1;
      if (finished == 0) latency = cycle;
    end
    if (finished == {jobs}) begin
      $writememh(\"after.hex\", words);
      $display(\"cycles %0d %0d\", latency, interval);
    end
    if (finished == {jobs} || cycle > {limit}) $finish;
  end
  // The job in which each array was last overwritten by another.
 {lost}
{memories}
  {top} core(.ap_clk(clk), .ap_rst(rst), .ap_start(start), .ap_ready(ready), .ap_done(done){pins});
endmodule
"
    )
}

/// The words of the port's part start at `base`, and each job has `height` of them.
fn memory_port(
    core: &CoreSpec,
    place: usize,
    port: &MemoryPort,
    [base, height]: [u64; 2],
) -> String {
    let array = &core.arrays[place];
    let (address, enable, top) = (&port.address.name, &port.enable, array.element.width - 1);
    let (job, is_there) = match array.role {
        Role::Const | Role::Temp => ("0", "1"),
        Role::In => ("taken", "start"),
        Role::Out | Role::Inout => ("finished", "1"),
    };
    let word = format!("words[{base} + {job} * {height} + {address}]");
    let mut text = format!("  wire [{}:0] {address};\n  wire {enable};\n", port.address.width - 1);
    if let Some(write) = &port.write {
        let (writes, data) = (&write.enable.name, &write.data);
        let partners = core.compatibility.edges().filter(|&(a, b, _)| a == place || b == place);
        let lost: String =
            partners.map(|(a, b, _)| format!(" lost{} <= finished;", a + b - place)).collect();
        text += &format!(
            "  wire {writes};\n  wire [{top}:0] {data};
  always @(posedge clk) if (!rst && ({enable} && {writes}) !== 1'b0) begin
    if (({address} < {height}) !== 1'b1) $finish;
    {word} <= {data}; lost{place} <= -1;{lost}
  end\n"
        );
    }
    if let Some(data) = &port.read_data {
        let writers = array.ports.iter().filter(|own| own.part == port.part && own.write.is_some());
        let collides: String = writers
            .filter(|_| port.reads.during_write == ReadDuringWrite::Unused)
            .map(|own| {
                format!(" && !(core.{} && core.{} == {address})", own.enable, own.address.name)
            })
            .collect();
        text += &format!(
            "  reg [{top}:0] {data}_early, {data};
  always @(posedge clk) begin
    {data}_early <= {enable} && {is_there} && lost{place} != finished && {address} < {height}{collides} ? {word} : 64'bx;
    {data} <= {data}_early;
  end\n"
        );
    }
    text
}
