// Narrows a mask with a bit for each data bit to the groups of bits that a memory can write alone.
//
// A group follows its lowest bit. A write whose mask splits a group stops a simulation.
// Combinational.

`timescale 1ns / 1ps
`default_nettype none

module olympus_write_mask #(
  parameter WIDTH = 32,
  parameter GROUP = 8    // the last group may be shorter
) (
  input  wire                             clk,
  input  wire                             write,
  input  wire [WIDTH-1:0]                 mask,
  output wire [(WIDTH+GROUP-1)/GROUP-1:0] groups
);

  localparam LEGAL = WIDTH >= 1 && GROUP >= 1;

  generate if (!LEGAL) begin : g_illegal
    parameters_must_be_LEGAL u_error ();
  end endgenerate

  wire [WIDTH-1:0] obeyed;

  genvar low;
  generate
    for (low = 0; low < WIDTH; low = low + GROUP) begin : g_group
      localparam BITS = WIDTH - low < GROUP ? WIDTH - low : GROUP;
      assign groups[low/GROUP]   = mask[low];
      assign obeyed[low +: BITS] = {BITS{mask[low]}};
    end
  endgenerate

`ifndef SYNTHESIS
  // synthesis translate_off
  always @(posedge clk)
    if (write && mask != obeyed) begin
      $display("%m: WEM is %h, but this memory writes %0d bits together; see --mask-bits",
               mask, GROUP);
`ifdef VERILATOR
      $stop;  // it knows $fatal only in SystemVerilog
`else
      $fatal(1);
`endif
    end
  // synthesis translate_on
`endif

endmodule

`default_nettype wire
