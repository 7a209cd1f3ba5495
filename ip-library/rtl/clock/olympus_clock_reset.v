// Takes a reset, however short, to another clock, however slow.
//
// `bus_rst` rises first and falls last, so the bus sees nothing of a side that is half reset.

`timescale 1ns / 1ps
`default_nettype none

module olympus_clock_reset (
  input  wire bus_clk,
  input  wire rst,      // on `bus_clk`
  output wire bus_rst,

  input  wire own_clk,
  output wire own_rst
);

  // A reset that comes while the last one is still answered waits in `wanted_q`.
  reg  wanted_q, asking_q, bus_rst_q;
  wire answered;

  initial {wanted_q, asking_q, bus_rst_q} = 3'b101;

  assign bus_rst = bus_rst_q;

  olympus_synchroniser u_ask (
    .clk (own_clk),
    .rst (1'b0),
    .in  (asking_q),
    .out (own_rst)
  );

  olympus_synchroniser u_answer (
    .clk (bus_clk),
    .rst (1'b0),
    .in  (own_rst),
    .out (answered)
  );

  always @(posedge bus_clk) begin
    if (wanted_q && !answered) asking_q <= 1'b1;
    if (asking_q && answered && !rst) {wanted_q, asking_q} <= 2'b00;
    if (rst) wanted_q <= 1'b1;
    bus_rst_q <= rst || wanted_q || asking_q || answered;
  end

endmodule

`default_nettype wire
