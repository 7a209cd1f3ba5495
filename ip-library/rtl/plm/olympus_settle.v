// A wire that event-driven simulators delay by a picosecond.
//
// ESP's testbenches change a memory's inputs with blocking assignments at the clock's edge, and
// rely on that edge to see the old values.

`timescale 1ns / 1ps
`default_nettype none

module olympus_settle #(
  parameter WIDTH = 8
) (
  input  wire [WIDTH-1:0] early,
  output wire [WIDTH-1:0] settled
);

  localparam LEGAL = WIDTH >= 1;

  generate if (!LEGAL) begin : g_illegal
    parameters_must_be_LEGAL u_error ();
  end endgenerate

`ifdef VERILATOR
  assign settled = early;
`elsif SYNTHESIS
  assign settled = early;
`else
  assign #0.001 settled = early;
`endif

endmodule

`default_nettype wire
