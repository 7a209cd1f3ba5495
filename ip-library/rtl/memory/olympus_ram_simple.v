// A simple dual-port RAM: one port writes, with an enable for each lane, and the other reads.
//
// Read data follows rd_en by one cycle and stays until the next read. With rd_blank it is zero,
// which the reset of the output gives for free.
// Reading the row that is being written returns the old data. Without OLD_DATA it is undefined, which
// spares some fabrics a multiplexer on the output, so simulation garbles it.

`timescale 1ns / 1ps
`default_nettype none

module olympus_ram_simple #(
  /* verilator lint_off UNUSEDPARAM */  // only attributes read it
  parameter STYLE       = "block",  // the primitive that synthesis should choose
  /* verilator lint_on UNUSEDPARAM */
  parameter ADDR_BITS   = 9,
  parameter WIDTH       = 36,
  parameter LANES       = 1,
  parameter OLD_DATA    = 1,
  parameter INITIALISED = 0,        // 1: the RAM powers up with CONTENTS, row 0 lowest
  parameter [(INITIALISED != 0 ? WIDTH << ADDR_BITS : 1)-1:0] CONTENTS = 0
) (
  input  wire                 clk,

  input  wire [LANES-1:0]     wr_en,
  input  wire [ADDR_BITS-1:0] wr_addr,
  input  wire [WIDTH-1:0]     wr_data,

  input  wire                 rd_en,
  input  wire                 rd_blank,
  input  wire [ADDR_BITS-1:0] rd_addr,
  output reg  [WIDTH-1:0]     rd_data
);

  localparam LEGAL = ADDR_BITS >= 1 && ADDR_BITS <= 30 && WIDTH >= 1 && LANES >= 1
    && WIDTH % LANES == 0 && (INITIALISED == 0 || INITIALISED == 1)
    && (OLD_DATA == 0 || OLD_DATA == 1);

  generate if (!LEGAL) begin : g_illegal
    parameters_must_be_LEGAL u_error ();
  end endgenerate

  localparam ROWS = 1 << ADDR_BITS;
  localparam LANE = WIDTH / LANES;

  (* ram_style = STYLE, ramstyle = STYLE, no_rw_check = 1 - OLD_DATA *)
  reg [WIDTH-1:0] rows [0:ROWS-1];

  generate
    if (INITIALISED != 0) begin : g_contents
      integer row;
      initial for (row = 0; row < ROWS; row = row + 1) rows[row] = CONTENTS[row*WIDTH +: WIDTH];
    end
  endgenerate

  always @(posedge clk) begin : write
    integer lane;
    for (lane = 0; lane < LANES; lane = lane + 1)
      if (wr_en[lane]) rows[wr_addr][lane*LANE +: LANE] <= wr_data[lane*LANE +: LANE];
  end

  always @(posedge clk) begin : read
    if (rd_en) rd_data <= rd_blank ? {WIDTH{1'b0}} : rows[rd_addr];
`ifndef SYNTHESIS
    // synthesis translate_off
    if (OLD_DATA == 0 && rd_en && !rd_blank && rd_addr == wr_addr) begin : garble
      integer lane;
      for (lane = 0; lane < LANES; lane = lane + 1)
        if (wr_en[lane]) rd_data[lane*LANE +: LANE] <= ~rows[rd_addr][lane*LANE +: LANE];
    end
    // synthesis translate_on
`endif
  end

endmodule

`default_nettype wire
