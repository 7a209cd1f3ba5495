// The bus words that hold a run: ceil(jobs * JOB_BYTES / BUS_BYTES).
//
// It multiplies by shifting and adding, one bit of JOB_BYTES a cycle from the end of reset, which
// needs no DSP. `valid` is high for one cycle. `jobs` must not change meanwhile.

`timescale 1ns / 1ps
`default_nettype none

module olympus_run_length #(
  parameter JOB_BYTES  = 100,
  parameter BUS_BYTES  = 64,
  parameter JOBS_BITS  = 32,
  parameter BEATS_BITS = 39
) (
  input  wire                  clk,
  input  wire                  rst,

  input  wire  [JOBS_BITS-1:0] jobs,

  output wire                  valid,
  output wire [BEATS_BITS-1:0] beats
);

  // From 2 ** 31, tools may take JOB_BYTES as negative, which does no harm.
  // Rounding up can take one more bit than the product.
  localparam LEGAL = JOB_BYTES != 0 && BUS_BYTES >= 2 && BUS_BYTES == 1 << $clog2(BUS_BYTES)
    && JOBS_BITS >= 1 && BEATS_BITS >= 1
    && BEATS_BITS + $clog2(BUS_BYTES) > JOBS_BITS + $clog2(JOB_BYTES + 1);

  generate if (!LEGAL) begin : g_illegal
    parameters_must_be_LEGAL u_error ();
  end endgenerate

  localparam STEPS      = $clog2(JOB_BYTES + 1);
  localparam BYTE_BITS  = $clog2(BUS_BYTES);
  localparam TOTAL_BITS = BEATS_BITS + BYTE_BITS + 1;

  // Bit STEPS + 1 down to bit 2 multiply, bit 1 rounds up, and bit 0 reports.
  reg      [STEPS+1:0] step_q;
  reg [TOTAL_BITS-1:0] bytes_q;
  reg [BEATS_BITS-1:0] beats_q;

  wire add = (step_q[STEPS+1:2] & JOB_BYTES[STEPS-1:0]) != 0;
  wire [TOTAL_BITS-1:0] addend = add ? {{TOTAL_BITS - JOBS_BITS{1'b0}}, jobs} : 0;

  assign valid = step_q[0];
  assign beats = beats_q;

  always @(posedge clk) begin
    step_q  <= step_q >> 1;
    bytes_q <= (bytes_q << 1) + addend;
    beats_q <= bytes_q[BYTE_BITS +: BEATS_BITS]
             + {{BEATS_BITS - 1{1'b0}}, bytes_q[BYTE_BITS-1:0] != 0};
    if (rst) begin
      step_q  <= {1'b1, {STEPS + 1{1'b0}}};
      bytes_q <= 0;
    end
  end

endmodule

`default_nettype wire
