// A RAM with one port, which gives the old data of the row that it writes.
//
// Read data follows `en` by one cycle and stays until the next access. With `blank` it is zero, which
// the reset of the output gives for free, and nothing is written.
//
// An ECP5's block gives old data only on the port that writes, and has no such port above 18 bits. So
// a wider word lies in two rows, and each of the block's ports moves one half.

`timescale 1ns / 1ps
`default_nettype none

module olympus_ram_single #(
  /* verilator lint_off UNUSEDPARAM */  // only attributes read it
  parameter STYLE     = "block",  // the primitive that synthesis should choose
  /* verilator lint_on UNUSEDPARAM */
  parameter ADDR_BITS = 9,
  parameter WIDTH     = 36
) (
  input  wire                 clk,

  input  wire                 en,
  input  wire                 blank,
  input  wire                 we,
  input  wire [ADDR_BITS-1:0] addr,
  input  wire [WIDTH-1:0]     wdata,
  output wire [WIDTH-1:0]     rdata
);

  localparam LEGAL = ADDR_BITS >= 1 && ADDR_BITS <= 29 && WIDTH >= 1;

  generate if (!LEGAL) begin : g_illegal
    parameters_must_be_LEGAL u_error ();
  end endgenerate

  localparam PARTS = WIDTH > 18 ? 2 : 1;
  localparam PART  = (WIDTH + PARTS - 1) / PARTS;

  (* ram_style = STYLE *) reg [PART-1:0] rows [0:(PARTS<<ADDR_BITS)-1];

  genvar part;
  generate
    for (part = 0; part < PARTS; part = part + 1) begin : g_part
      // The halves of an odd width both hold its middle bit.
      localparam LOW = part * (WIDTH - PART);
      localparam OWN = part == 0 ? PART : WIDTH - PART;

      // Synthesis would join neighbouring rows into one wide word again.
      wire [ADDR_BITS+PARTS-2:0] row;
      reg  [PART-1:0]            old_q;

      if (PARTS == 1) begin : g_whole
        assign row = addr;
      end else begin : g_half
        assign row = {part == 1, addr};
      end

      always @(posedge clk)
        if (en) begin
          if (we && !blank) rows[row] <= wdata[LOW +: PART];
          old_q <= blank ? {PART{1'b0}} : rows[row];
        end

      wire unused_bit = old_q[0];
      assign rdata[part*PART +: OWN] = old_q[PART-1 -: OWN];
    end
  endgenerate

endmodule

`default_nettype wire
