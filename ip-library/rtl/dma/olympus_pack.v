// The gearbox from rows of LANES elements to bus words: the reverse of olympus_unpack.
//
// A row's data follows its handshake by 1 + LATE cycles, as a RAM delivers it. Nothing after the
// handshake can stall, so up to 5 + LATE words, and those of one more element, may follow the fall of
// `out_room`.

`timescale 1ns / 1ps
`default_nettype none

module olympus_pack #(
  parameter BUS_BITS  = 512,
  parameter WIDTH     = 17,
  parameter SLOT_BITS = 32,   // of an element in memory
  parameter SIGNED    = 0,    // 1 fills the spare bits with the sign, 0 with zeros
  parameter LANES     = 4,    // elements in a row
  parameter HEIGHT    = 25,   // elements in a job
  parameter LATE      = 0
) (
  input  wire                   clk,
  input  wire                   rst,

  input  wire                   in_valid,
  output wire                   in_ready,
  input  wire [LANES*WIDTH-1:0] in_data,
  // High from some cycle after the last handshake
  input  wire                   in_end,

  // As olympus_write_channel expects them
  input  wire                   out_room,
  output wire                   out_valid,
  output wire    [BUS_BITS-1:0] out_data,
  output wire                   out_end,
  output wire  [BUS_BITS/8-1:0] out_end_strobes
);

  localparam LEGAL = BUS_BITS >= 32 && BUS_BITS <= 1024 && BUS_BITS == 1 << $clog2(BUS_BITS)
    && WIDTH >= 1 && WIDTH <= SLOT_BITS && HEIGHT >= 1 && LANES >= 1 && LANES * SLOT_BITS % 8 == 0
    && (LANES == 1 || LANES * SLOT_BITS <= BUS_BITS) && (SIGNED == 0 || SIGNED == 1) && LATE >= 0;

  generate if (!LEGAL) begin : g_illegal
    parameters_must_be_LEGAL u_error ();
  end endgenerate

  localparam BUS_BYTES = BUS_BITS / 8;
  localparam PIECES    = (SLOT_BITS + BUS_BITS - 1) / BUS_BITS;
  // A wide element is spliced as if it were a job of several rows.
  localparam ROW_BYTES = PIECES > 1 ? BUS_BYTES : LANES * SLOT_BITS / 8;
  localparam JOB_BYTES = PIECES > 1 ? SLOT_BITS / 8
                       : HEIGHT / LANES * ROW_BYTES + (HEIGHT % LANES * SLOT_BITS + 7) / 8;

  wire [LANES*SLOT_BITS-1:0] row;
  reg  [LANES*SLOT_BITS-1:0] row_q;
  // Bit i is set i + 1 cycles after a handshake. Piece i goes to the splicer 1 + LATE cycles later.
  reg      [PIECES+LATE-1:0] age_q;
  reg                        piece_valid_q;

  // The next row may arrive as the last piece of this one leaves.
  wire [PIECES-1:0] too_young = age_q[PIECES-1:0] << 1;

  assign in_ready = out_room && too_young == 0;

  always @(posedge clk) begin
    age_q         <= age_q << 1;
    age_q[0]      <= in_valid && in_ready;
    piece_valid_q <= age_q[LATE +: PIECES] != 0;
    row_q         <= age_q[LATE] || PIECES == 1 ? row : row_q >> BUS_BITS;
    if (rst) begin
      age_q         <= 0;
      piece_valid_q <= 1'b0;
    end
  end

  genvar lane;
  generate
    for (lane = 0; lane < LANES; lane = lane + 1) begin : g_lane
      wire [WIDTH-1:0] element = in_data[lane*WIDTH +: WIDTH];

      assign row[lane*SLOT_BITS +: WIDTH] = element;

      if (WIDTH < SLOT_BITS) begin : g_spare_bits
        wire fill = SIGNED != 0 && element[WIDTH-1];

        assign row[lane*SLOT_BITS+WIDTH +: SLOT_BITS-WIDTH] = {SLOT_BITS - WIDTH{fill}};
      end
    end
  endgenerate

  olympus_splicer #(
    .BUS_BYTES (BUS_BYTES),
    .ROW_BYTES (ROW_BYTES),
    .JOB_BYTES (JOB_BYTES)
  ) u_splicer (
    .clk             (clk),
    .rst             (rst),
    .in_valid        (piece_valid_q),
    .in_data         (row_q[8*ROW_BYTES-1:0]),
    .in_end          (in_end && age_q == 0 && !piece_valid_q),
    .out_valid       (out_valid),
    .out_data        (out_data),
    .out_end         (out_end),
    .out_end_strobes (out_end_strobes)
  );

endmodule

`default_nettype wire
