// Shares the UDP streams of the cloudFPGA shell among endpoints. Endpoint i has port 2718 + i.
//
// A datagram is a run of 64-bit words, its first byte lowest. Its peer, {port, rank}, and its length
// in bytes stand from its first word to its last. Senders take turns by whole datagrams.
// Throughput: one word a cycle each way, and up to four cycles between datagrams.

`timescale 1ns / 1ps
`default_nettype none

module olympus_udp_switch #(
  parameter ENDPOINTS = 2
) (
  input  wire                    clk,
  input  wire                    rst,

  output wire             [31:0] listening,
  input  wire                    rx_meta_tvalid,
  output wire                    rx_meta_tready,
  input  wire             [63:0] rx_meta_tdata,
  input  wire                    rx_tvalid,
  output wire                    rx_tready,
  input  wire             [63:0] rx_tdata,
  input  wire                    rx_tlast,
  output wire                    tx_meta_tvalid,
  input  wire                    tx_meta_tready,
  output wire             [63:0] tx_meta_tdata,
  output wire                    tx_tvalid,
  input  wire                    tx_tready,
  output wire             [63:0] tx_tdata,
  output wire              [7:0] tx_tkeep,
  output wire                    tx_tlast,

  output wire    [ENDPOINTS-1:0] in_valid,
  input  wire    [ENDPOINTS-1:0] in_ready,
  output wire             [63:0] in_data,
  output wire                    in_last,
  output reg              [23:0] in_peer,
  output reg              [15:0] in_bytes,

  input  wire    [ENDPOINTS-1:0] out_valid,
  output wire    [ENDPOINTS-1:0] out_ready,
  input  wire [ENDPOINTS*64-1:0] out_data,
  input  wire    [ENDPOINTS-1:0] out_last,
  input  wire [ENDPOINTS*24-1:0] out_peer,
  input  wire [ENDPOINTS*11-1:0] out_bytes
);

  localparam LEGAL = ENDPOINTS >= 1 && ENDPOINTS <= 32;

  generate if (!LEGAL) begin : g_illegal
    parameters_must_be_LEGAL u_error ();
  end endgenerate

  localparam [15:0] FIRST_PORT = 16'd2718;

  assign listening = ~(32'hffff_fffe << (ENDPOINTS - 1));

  // Receiving. A datagram for no endpoint is drained.

  reg                 receiving_q;
  reg [ENDPOINTS-1:0] receiver_q;
  wire                word_valid;
  wire                word_ready = receiving_q && (receiver_q & ~in_ready) == 0;
  integer             i;

  assign rx_meta_tready = !receiving_q;
  assign in_valid       = receiving_q && word_valid ? receiver_q : 0;

  always @(posedge clk) begin
    if (!receiving_q) begin
      receiving_q <= rx_meta_tvalid;
      in_peer     <= rx_meta_tdata[47:24];
      in_bytes    <= rx_meta_tdata[63:48];
      for (i = 0; i < ENDPOINTS; i = i + 1)
        receiver_q[i] <= rx_meta_tdata[23:8] == FIRST_PORT + i[15:0];
    end
    if (rst || (word_valid && word_ready && in_last)) receiving_q <= 1'b0;
  end

  olympus_skid #(.WIDTH(65)) u_received (
    .clk       (clk),
    .rst       (rst),
    .in_valid  (rx_tvalid),
    .in_ready  (rx_tready),
    .in_data   ({rx_tlast, rx_tdata}),
    .out_valid (word_valid),
    .out_ready (word_ready),
    .out_data  ({in_last, in_data})
  );

  // Sending. The shell wants the meta word before the data.

  wire                 granted, room;
  wire [ENDPOINTS-1:0] sender;
  wire          [63:0] data;
  wire          [23:0] peer;
  wire          [10:0] bytes;
  reg           [15:0] own_port;
  reg                  announced_q;
  integer              j;

  wire       valid = announced_q && (out_valid & sender) != 0;
  wire       last  = (out_last & sender) != 0;
  wire       ends  = valid && room && last;
  wire [7:0] keep  = last && bytes[2:0] != 3'd0 ? ~(8'hff << bytes[2:0]) : 8'hff;

  assign tx_meta_tvalid = granted && !announced_q;
  assign tx_meta_tdata  = {5'd0, bytes, own_port, 8'd0, peer};
  assign out_ready      = announced_q && room ? sender : 0;

  always @* begin
    own_port = FIRST_PORT;
    for (j = 1; j < ENDPOINTS; j = j + 1) if (sender[j]) own_port = FIRST_PORT + j[15:0];
  end

  always @(posedge clk) begin
    if (tx_meta_tvalid && tx_meta_tready) announced_q <= 1'b1;
    if (rst || ends) announced_q <= 1'b0;
  end

  olympus_arbiter #(.COUNT(ENDPOINTS)) u_turns (
    .clk         (clk),
    .rst         (rst),
    .request     (out_valid),
    .grant_valid (granted),
    .grant_ready (ends),
    .grant       (sender)
  );

  olympus_select #(.COUNT(ENDPOINTS), .WIDTH(64)) u_data (
    .select  (sender),
    .choices (out_data),
    .chosen  (data)
  );

  olympus_select #(.COUNT(ENDPOINTS), .WIDTH(24)) u_peer (
    .select  (sender),
    .choices (out_peer),
    .chosen  (peer)
  );

  olympus_select #(.COUNT(ENDPOINTS), .WIDTH(11)) u_bytes (
    .select  (sender),
    .choices (out_bytes),
    .chosen  (bytes)
  );

  olympus_skid #(.WIDTH(73)) u_sent (
    .clk       (clk),
    .rst       (rst),
    .in_valid  (valid),
    .in_ready  (room),
    .in_data   ({last, keep, data}),
    .out_valid (tx_tvalid),
    .out_ready (tx_tready),
    .out_data  ({tx_tlast, tx_tkeep, tx_tdata})
  );

  wire unused_own_rank = &{1'b0, rx_meta_tdata[7:0]};

endmodule

`default_nettype wire
