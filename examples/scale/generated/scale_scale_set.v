// Generated from system.yaml:4. Edit there, then run `olympus build`.
//
// One buffer set: all that belongs to one job. The scheduler gives it to the loaders,
// to one core and to the storers in turn, so their ports never clash.

`timescale 1ns / 1ps
`default_nettype none

module scale_scale_set (
  input  wire         clk,
  input  wire         clear,

  // From and to the core that is running on this set
  input  wire   [1:0] enables,
  input  wire  [43:0] request,
  output wire  [31:0] response,

  // The DMA's side of x: rows of 4 element(s)
  input  wire         x_load_en,
  input  wire   [3:0] x_load_addr,
  input  wire [127:0] x_load_wdata,

  // The DMA's side of y: rows of 4 element(s)
  input  wire         y_store_en,
  input  wire   [3:0] y_store_addr,
  output wire [127:0] y_store_rdata
);

  wire x_p0_en;
  wire y_p0_en;

  assign {y_p0_en, x_p0_en} = enables;

  wire  [5:0] x_p0_addr;
  wire  [5:0] y_p0_addr;
  wire [31:0] y_p0_wdata;

  assign {y_p0_wdata, y_p0_addr, x_p0_addr} = request;

  wire [31:0] x_p0_rdata;

  assign response = x_p0_rdata;

  scale_scale_set_plm u_memories (
    .clk           (clk),
    .x_p0_en       (x_p0_en),
    .x_p0_addr     (x_p0_addr),
    .x_p0_rdata    (x_p0_rdata),
    .x_load_en     (x_load_en),
    .x_load_addr   (x_load_addr),
    .x_load_wdata  (x_load_wdata),
    .y_p0_en       (y_p0_en),
    .y_p0_addr     (y_p0_addr),
    .y_p0_wdata    (y_p0_wdata),
    .y_store_en    (y_store_en),
    .y_store_addr  (y_store_addr),
    .y_store_rdata (y_store_rdata)
  );

  // Left unread on purpose.
  wire unused_bits = clear;

endmodule

`default_nettype wire
