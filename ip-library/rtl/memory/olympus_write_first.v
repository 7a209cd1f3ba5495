// Makes one port of a memory that reads old data show what is written to its word in that cycle.
//
// `new_data` follows rd_en by one cycle and stays until the next, as `old_data` does. Of several
// writers of a lane, the last wins.

`timescale 1ns / 1ps
`default_nettype none

module olympus_write_first #(
  parameter ADDR_BITS = 10,
  parameter WIDTH     = 32,
  parameter LANES     = 4,
  parameter WRITERS   = 2
) (
  input  wire                         clk,

  input  wire [WRITERS*LANES-1:0]     wr_en,
  input  wire [WRITERS*ADDR_BITS-1:0] wr_addr,
  input  wire [WRITERS*WIDTH-1:0]     wr_data,

  input  wire                         rd_en,
  input  wire [ADDR_BITS-1:0]         rd_addr,
  input  wire [WIDTH-1:0]             old_data,
  output wire [WIDTH-1:0]             new_data
);

  localparam LEGAL = ADDR_BITS >= 1 && WIDTH >= 1 && LANES >= 1 && WIDTH % LANES == 0
    && WRITERS >= 1;

  generate if (!LEGAL) begin : g_illegal
    parameters_must_be_LEGAL u_error ();
  end endgenerate

  localparam LANE = WIDTH / LANES;

  genvar lane;
  generate
    for (lane = 0; lane < LANES; lane = lane + 1) begin : g_lane
      reg            written_q;
      reg [LANE-1:0] data_q;

      always @(posedge clk) begin : watch
        integer writer;
        if (rd_en) begin
          written_q <= 1'b0;
          data_q    <= wr_data[lane*LANE +: LANE];
          for (writer = 0; writer < WRITERS; writer = writer + 1)
            if (wr_en[writer*LANES + lane] && wr_addr[writer*ADDR_BITS +: ADDR_BITS] == rd_addr) begin
              written_q <= 1'b1;
              data_q    <= wr_data[writer*WIDTH + lane*LANE +: LANE];
            end
        end
      end

      assign new_data[lane*LANE +: LANE] = written_q ? data_q : old_data[lane*LANE +: LANE];
    end
  endgenerate

endmodule

`default_nettype wire
