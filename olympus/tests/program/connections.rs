//! Pipelines of cores in Verilog whose connections merge, regroup and change the width.

use olympus_testkit::Scratch;

use crate::{bytes, olympus, random};

/// `odd` passes the odd bytes, and `swap` exchanges the two bytes of a word.
const CORES: &str = "
module odd (input wire ap_clk, input wire ap_rst_n,
  input wire [7:0] x_TDATA, input wire x_TLAST, input wire x_TUSER, input wire x_TVALID, output wire x_TREADY,
  output reg [7:0] y_TDATA, output reg y_TLAST, output reg y_TUSER, output reg y_TVALID, input wire y_TREADY);
  assign x_TREADY = y_TREADY || !y_TVALID;
  always @(posedge ap_clk) begin
    if (x_TREADY) {y_TDATA, y_TLAST, y_TUSER, y_TVALID} <= {x_TDATA, x_TLAST, x_TUSER, x_TVALID && (x_TLAST || x_TDATA[0])};
    if (!ap_rst_n) y_TVALID <= 1'b0;
  end
endmodule
module swap (input wire ap_clk, input wire ap_rst_n,
  input wire [15:0] x_TDATA, input wire x_TLAST, input wire x_TUSER, input wire x_TVALID, output wire x_TREADY,
  output reg [15:0] y_TDATA, output reg y_TLAST, output reg y_TUSER, output reg y_TVALID, input wire y_TREADY);
  assign x_TREADY = y_TREADY || !y_TVALID;
  always @(posedge ap_clk) begin
    if (x_TREADY) {y_TDATA, y_TLAST, y_TUSER, y_TVALID} <= {x_TDATA[7:0], x_TDATA[15:8], x_TLAST, x_TUSER, x_TVALID};
    if (!ap_rst_n) y_TVALID <= 1'b0;
  end
endmodule
";

const SYSTEM: &str = "
name: s
kernels:
  - &odd {name: a, top: odd, sources: [cores.v], latency: 1, operator: filter, arrays: [{name: x, height: 1, role: in}, {name: y, height: 1, role: out}]}
  - {<<: *odd, name: b}
  - {<<: *odd, name: c}
  - {<<: *odd, name: d}
  - {name: swap, top: swap, sources: [cores.v], latency: 1, operator: map, arrays: [{name: x, height: 1, role: in, lanes: 2}, {name: y, height: 1, role: out, lanes: 2}]}
pipelines:
  - name: p
    batch: 25
    connections:
      - {from: first, to: a.x}
      - {from: a.y, to: swap.x}
      - {from: swap.y, to: b.x}
      - {from: b.y, to: swapped}
      - {from: second, to: c.x}
      - {from: b.y, to: d.x}
      - {from: c.y, to: d.x}
      - {from: d.y, to: merged}
";

fn scratch() -> Scratch {
    let scratch = Scratch::new();
    scratch.write("cores.v", CORES);
    scratch.write("system.yaml", SYSTEM);
    scratch
}

#[test]
fn a_filtered_stream_is_regrouped_widened_narrowed_and_merged() {
    let scratch = scratch();
    let [first, second] = [1, 2].map(|seed| bytes(&random(seed, 29)));
    let second: Vec<u8> = second.iter().map(|byte| byte | 0x80).collect();
    let mut first: Vec<u8> = first.iter().map(|byte| byte & 0x7f).collect();
    // An odd number pass, so a zero completes the last word.
    first[0] ^= u8::from(first.iter().filter(|&byte| byte % 2 == 1).count() % 2 == 0);
    scratch.write("first.bin", &first);
    scratch.write("second.bin", &second);
    let outputs =
        ["swapped", "merged"].map(|name| format!("--output p.{name}={name}.bin")).join(" ");
    olympus(
        &scratch,
        "sim",
        &format!("--stall 0.3 --input p.first=first.bin --input p.second=second.bin {outputs}"),
    )
    .succeeds();

    let odd =
        |bytes: &[u8]| bytes.iter().copied().filter(|byte| byte % 2 == 1).collect::<Vec<u8>>();
    let swapped: Vec<u8> =
        odd(&first).chunks(2).flat_map(|pair| pair.iter().rev().copied()).collect();
    // What a batch leaves of its place is zero, and so even.
    assert_eq!(odd(&scratch.read_bytes("swapped.bin")), swapped);
    let merged = odd(&scratch.read_bytes("merged.bin")).into_iter().partition(|&byte| byte < 0x80);
    assert_eq!(merged, (swapped, odd(&second)));
}

#[test]
fn what_would_depend_on_timing_or_on_a_guess_is_refused() {
    for (old, new, message) in [
        ("role: in, lanes: 2}", "role: in}", "give the wider one `lanes`"),
        (
            "{from: first, to: a.x}",
            "{from: first, to: a.x}\n      - {from: third, to: a.x}",
            "depends on timing",
        ),
        ("{from: c.y, to: d.x}", "{from: c.y, to: swap.x}", "cannot merge"),
        ("{from: c.y, to: d.x}", "{from: b.y, to: d.x}", "listed twice"),
        ("batch: 25", "batch: 32\n    lanes: 2", "cannot take 2 elements at once"),
    ] {
        let scratch = scratch();
        scratch.replace("system.yaml", old, new);
        olympus(&scratch, "build", "").exits(2).says(message);
    }
}
