// A true dual-port RAM for primitives that cannot read first, such as UltraRAM.
//
// Read data follows the enable by one cycle and stays until that port's next read.
// With `blank` it is zero, which the reset of the output gives for free.
// A lane that is read while the other port writes it depends on the primitive and on which port
// synthesis takes for which, as does one that both ports write. Simulation garbles both.

`timescale 1ns / 1ps
`default_nettype none

module olympus_ram_dual_no_change #(
  /* verilator lint_off UNUSEDPARAM */  // only attributes read it
  parameter STYLE       = "block",  // the primitive that synthesis should choose
  /* verilator lint_on UNUSEDPARAM */
  parameter ADDR_BITS   = 10,
  parameter WIDTH       = 18,
  parameter LANES       = 1,
  parameter INITIALISED = 0,        // 1: the RAM powers up with CONTENTS, row 0 lowest
  parameter [(INITIALISED != 0 ? WIDTH << ADDR_BITS : 1)-1:0] CONTENTS = 0
) (
  input  wire                 clk,

  input  wire                 a_en,
  input  wire                 a_blank,
  input  wire [LANES-1:0]     a_we,
  input  wire [ADDR_BITS-1:0] a_addr,
  input  wire [WIDTH-1:0]     a_wdata,
  output reg  [WIDTH-1:0]     a_rdata,

  input  wire                 b_en,
  input  wire                 b_blank,
  input  wire [LANES-1:0]     b_we,
  input  wire [ADDR_BITS-1:0] b_addr,
  input  wire [WIDTH-1:0]     b_wdata,
  output reg  [WIDTH-1:0]     b_rdata
);

  localparam LEGAL = ADDR_BITS >= 1 && ADDR_BITS <= 30 && WIDTH >= 1 && LANES >= 1
    && WIDTH % LANES == 0 && (INITIALISED == 0 || INITIALISED == 1);

  generate if (!LEGAL) begin : g_illegal
    parameters_must_be_LEGAL u_error ();
  end endgenerate

  localparam ROWS = 1 << ADDR_BITS;
  localparam LANE = WIDTH / LANES;

  (* ram_style = STYLE, ramstyle = STYLE, no_rw_check *)
  reg [WIDTH-1:0] rows [0:ROWS-1];

  generate
    if (INITIALISED != 0) begin : g_contents
      integer row;
      initial for (row = 0; row < ROWS; row = row + 1) rows[row] = CONTENTS[row*WIDTH +: WIDTH];
    end
  endgenerate

  always @(posedge clk) begin : port_a
    integer lane;
    if (a_en) begin
      for (lane = 0; lane < LANES; lane = lane + 1)
        if (a_we[lane]) rows[a_addr][lane*LANE +: LANE] <= a_wdata[lane*LANE +: LANE];
      if (~|a_we) a_rdata <= rows[a_addr];
      if (a_blank) a_rdata <= {WIDTH{1'b0}};
`ifndef SYNTHESIS
      // synthesis translate_off
      if (b_en && b_addr == a_addr)
        for (lane = 0; lane < LANES; lane = lane + 1)
          if (a_we[lane] && b_we[lane] && a_wdata[lane*LANE +: LANE] != b_wdata[lane*LANE +: LANE])
            rows[a_addr][lane*LANE +: LANE] <= ~b_wdata[lane*LANE +: LANE];
          else if (~|a_we && !a_blank && b_we[lane])
            a_rdata[lane*LANE +: LANE] <= ~rows[a_addr][lane*LANE +: LANE];
      // synthesis translate_on
`endif
    end
  end

  always @(posedge clk) begin : port_b
    integer lane;
    if (b_en) begin
      for (lane = 0; lane < LANES; lane = lane + 1)
        if (b_we[lane]) rows[b_addr][lane*LANE +: LANE] <= b_wdata[lane*LANE +: LANE];
      if (~|b_we) b_rdata <= rows[b_addr];
      if (b_blank) b_rdata <= {WIDTH{1'b0}};
`ifndef SYNTHESIS
      // synthesis translate_off
      if (a_en && a_addr == b_addr)
        for (lane = 0; lane < LANES; lane = lane + 1)
          if (a_we[lane] && b_we[lane] && a_wdata[lane*LANE +: LANE] != b_wdata[lane*LANE +: LANE])
            rows[b_addr][lane*LANE +: LANE] <= ~b_wdata[lane*LANE +: LANE];
          else if (~|b_we && !b_blank && a_we[lane])
            b_rdata[lane*LANE +: LANE] <= ~rows[b_addr][lane*LANE +: LANE];
      // synthesis translate_on
`endif
    end
  end

endmodule

`default_nettype wire
