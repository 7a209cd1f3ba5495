// No tool made this file: it is written in the style of what Vivado HLS makes of an hls4ml project.
//
// layer3_out = relu(weights * features + biases). Every number has 10 bits of fraction, and so a
// product has 20. A call takes one cycle.

`timescale 1 ns / 1 ps

(* CORE_GENERATION_INFO="myproject,hls_ip_2019_2,{HLS_INPUT_CLOCK=3.333000,HLS_SYN_LAT=1,HLS_SYN_MEM=0,HLS_SYN_DSP=0,HLS_SYN_FF=49,HLS_SYN_LUT=400}" *)
module myproject (
    input  wire        ap_clk,
    input  wire        ap_rst,
    input  wire        ap_start,
    output reg         ap_done,
    output wire        ap_idle,
    output wire        ap_ready,
    input  wire        features_ap_vld,
    input  wire [63:0] features,
    output wire [15:0] layer3_out_0,
    output wire        layer3_out_0_ap_vld,
    output wire [15:0] layer3_out_1,
    output wire        layer3_out_1_ap_vld,
    output wire [15:0] layer3_out_2,
    output wire        layer3_out_2_ap_vld
);
  wire signed [15:0] x0 = features[15:0];
  wire signed [15:0] x1 = features[31:16];
  wire signed [15:0] x2 = features[47:32];
  wire signed [15:0] x3 = features[63:48];
  reg signed [31:0] sum0_q, sum1_q, sum2_q;

  assign ap_ready = ap_start && features_ap_vld;
  assign ap_idle  = !ap_start && !ap_done;

  always @(posedge ap_clk) begin
    ap_done <= ap_ready && !ap_rst;
    if (ap_ready) begin
      sum0_q <= 32'sd262144 + x0 * 32'sd512 - x1 * 32'sd1280 + x2 * 32'sd768 + x3 * 32'sd128;
      sum1_q <= -32'sd524288 - x0 * 32'sd384 + x1 * 32'sd640 + x2 * 32'sd1536 - x3 * 32'sd256;
      sum2_q <= 32'sd131072 + x0 * 32'sd1024 + x1 * 32'sd256 - x2 * 32'sd512 + x3 * 32'sd896;
    end
  end

  assign layer3_out_0 = sum0_q[25] ? 16'd0 : sum0_q[25:10];
  assign layer3_out_1 = sum1_q[25] ? 16'd0 : sum1_q[25:10];
  assign layer3_out_2 = sum2_q[25] ? 16'd0 : sum2_q[25:10];
  assign {layer3_out_0_ap_vld, layer3_out_1_ap_vld, layer3_out_2_ap_vld} = {3{ap_done}};
endmodule
