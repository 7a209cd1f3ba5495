// Repeats a pulse CYCLES later. Pulses are at least SPACING cycles apart.
//
// A long wait is a counter, so it holds one pulse at a time: CYCLES is then at most SPACING.

`timescale 1ns / 1ps
`default_nettype none

module olympus_timer #(
  parameter CYCLES  = 100,
  parameter SPACING = 100
) (
  input  wire clk,
  input  wire rst,
  input  wire in,
  output wire out
);

  localparam LEGAL = CYCLES >= 1 && SPACING >= 1 && (CYCLES <= SPACING || CYCLES <= 1024);

  generate if (!LEGAL) begin : g_illegal
    parameters_must_be_LEGAL u_error ();
  end endgenerate

  generate
    if (CYCLES <= 12 || CYCLES > SPACING) begin : g_chain
      reg  [CYCLES-1:0] pulses_q;
      wire   [CYCLES:0] pulses = {pulses_q, in};
      always @(posedge clk) pulses_q <= rst ? {CYCLES{1'b0}} : pulses[CYCLES-1:0];
      assign out = pulses[CYCLES];
    end else begin : g_counter
      localparam BITS = $clog2(CYCLES);
      localparam [31:0] START = CYCLES - 3;

      // Its top bit is set once it has counted down through zero.
      reg [BITS:0] left_q;
      reg          waiting_q, out_q;

      always @(posedge clk) begin
        left_q    <= waiting_q ? left_q - 1'b1 : START[BITS:0];
        waiting_q <= !rst && (in || waiting_q && !left_q[BITS]);
        out_q     <= !rst && waiting_q && left_q[BITS];
      end
      assign out = out_q;
    end
  endgenerate

endmodule

`default_nettype wire
