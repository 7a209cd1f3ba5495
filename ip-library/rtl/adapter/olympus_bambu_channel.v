// Serves one channel of Bambu's memory bus from on-chip arrays.
//
// A write is answered in its own cycle and a read in the next, always, because some cores ignore
// `data_ready`. Those that heed it hold their read through the answer. The bus is a wired OR, so
// an address in no array, which is one of the core's own memories, gets zeros and no answer.

`timescale 1ns / 1ps
`default_nettype none

module olympus_bambu_channel #(
  parameter DATA_BITS = 32
) (
  input  wire                   clk,
  input  wire                   rst,

  // Data travels in the lowest lanes, and no access crosses a word
  input  wire                   read,
  input  wire                   write,
  input  wire             [6:0] low_address,
  input  wire            [10:0] size_bits,
  input  wire   [DATA_BITS-1:0] write_data,
  output wire   [DATA_BITS-1:0] read_data,
  output wire                   data_ready,

  // The address lies in an array
  input  wire                   hit,
  output wire   [DATA_BITS-1:0] write_word,
  output wire [DATA_BITS/8-1:0] mask,
  // Zero unless the last cycle was a hit
  input  wire   [DATA_BITS-1:0] read_word
);

  localparam LEGAL = DATA_BITS >= 8 && DATA_BITS <= 1024 && DATA_BITS == 1 << $clog2(DATA_BITS);

  generate if (!LEGAL) begin : g_illegal
    parameters_must_be_LEGAL u_error ();
  end endgenerate

  localparam BYTES     = DATA_BITS / 8;
  localparam LANE_MASK = BYTES - 1;

  wire     [BYTES-1:0] used;
  reg      [BYTES-1:0] wanted_q;
  reg            [6:0] lane_q;
  reg                  answer_q;

  wire           [6:0] lane    = low_address & LANE_MASK[6:0];
  wire [DATA_BITS-1:0] lowered = read_word >> {lane_q, 3'd0};

  genvar i;
  generate
    for (i = 0; i < BYTES; i = i + 1) begin : g_byte
      assign used[i]             = size_bits > 8 * i;
      assign read_data[8*i +: 8] = wanted_q[i] ? lowered[8*i +: 8] : 8'd0;
    end
  endgenerate

  assign write_word = write_data << {lane, 3'd0};
  assign mask       = used << lane;
  assign data_ready = answer_q || (write && hit);

  always @(posedge clk) begin
    lane_q   <= lane;
    wanted_q <= read ? used : 0;
    answer_q <= read && hit && !answer_q && !rst;
  end

endmodule

`default_nettype wire
