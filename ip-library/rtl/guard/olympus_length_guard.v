// Checks that each job gives a stream exactly HEIGHT elements.
//
// The last ones may leave the core's registers after `done`. The next job waits for those, so that
// none of its own can be taken for them. Without them, `wrong` rises once the core offers nothing.

`timescale 1ns / 1ps
`default_nettype none

module olympus_length_guard #(
  parameter HEIGHT = 16  // or 0 to take it from `height`
) (
  input  wire        clk,
  input  wire        rst,

  input  wire [31:0] height,
  input  wire        offered,
  input  wire        taken,
  input  wire        done,

  // No job may start while this is high
  output wire        overdue,
  output wire        wrong
);

  localparam LEGAL = HEIGHT >= 0 && HEIGHT <= 1 << 30;

  generate if (!LEGAL) begin : g_illegal
    parameters_must_be_LEGAL u_error ();
  end endgenerate

  localparam BITS   = HEIGHT == 0 ? 31 : $clog2(HEIGHT + 1);
  localparam BEFORE = HEIGHT - 1;

  reg  [31:0] height_before_q;
  wire [31:0] before_end = HEIGHT == 0 ? height_before_q : BEFORE[31:0];
  wire        unused_top = &{1'b0, before_end[31:BITS]};

  always @(posedge clk) height_before_q <= height - 32'd1;

  localparam [1:0] PATIENCE = 2'd3;

  reg [BITS-1:0] length_q;
  reg      [1:0] quiet_q;
  reg            full_q, overdue_q;

  wire is_full = full_q || (taken && length_q == before_end[BITS-1:0]);
  wire is_due  = done || overdue_q;

  assign overdue = overdue_q;
  assign wrong   = (taken && full_q) || quiet_q == PATIENCE;

  always @(posedge clk) begin
    if (taken) length_q <= length_q + 1'b1;
    full_q    <= is_full;
    overdue_q <= is_due;
    quiet_q   <= overdue_q && !offered ? quiet_q + 2'd1 : 2'd0;
    if (rst || (is_due && is_full)) begin
      length_q  <= 0;
      quiet_q   <= 2'd0;
      full_q    <= 1'b0;
      overdue_q <= 1'b0;
    end
  end

endmodule

`default_nettype wire
