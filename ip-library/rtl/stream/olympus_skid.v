// A skid buffer: a pipeline stage that registers both directions of a valid/ready stream.
//
// Latency: one cycle. Throughput: one word a cycle. It holds up to two words.

`timescale 1ns / 1ps
`default_nettype none

module olympus_skid #(
  parameter WIDTH = 8
) (
  input  wire             clk,
  input  wire             rst,

  input  wire             in_valid,
  output wire             in_ready,
  input  wire [WIDTH-1:0] in_data,

  output wire             out_valid,
  input  wire             out_ready,
  output wire [WIDTH-1:0] out_data
);

  localparam LEGAL = WIDTH >= 1;

  generate if (!LEGAL) begin : g_illegal
    parameters_must_be_LEGAL u_error ();
  end endgenerate

  reg             out_valid_q, spare_valid_q;
  reg [WIDTH-1:0] out_data_q, spare_data_q;

  wire advance = out_ready || !out_valid_q;

  assign in_ready  = !spare_valid_q;
  assign out_valid = out_valid_q;
  assign out_data  = out_data_q;

  always @(posedge clk) begin
    if (advance) out_valid_q <= spare_valid_q || in_valid;
    spare_valid_q <= !advance && (spare_valid_q || in_valid);
    if (rst) begin
      out_valid_q   <= 1'b0;
      spare_valid_q <= 1'b0;
    end
  end

  always @(posedge clk) begin
    if (advance) out_data_q <= spare_valid_q ? spare_data_q : in_data;
    if (in_ready) spare_data_q <= in_data;
  end

endmodule

`default_nettype wire
