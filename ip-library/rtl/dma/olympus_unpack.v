// The gearbox from bus words to rows of LANES elements, the first in the lowest bits.
//
// Elements take SLOT_BITS each in memory, and their spare high bits are dropped. A job's last row may
// have junk in its top lanes. Throughput: a row a cycle, or a bus word a cycle for elements wider
// than the bus.

`timescale 1ns / 1ps
`default_nettype none

module olympus_unpack #(
  parameter BUS_BITS  = 512,
  parameter WIDTH     = 17,
  parameter SLOT_BITS = 32,   // of an element in memory
  parameter LANES     = 4,    // elements in a row
  parameter HEIGHT    = 25    // elements in a job
) (
  input  wire                   clk,
  input  wire                   rst,

  input  wire                   in_valid,
  output wire                   in_ready,
  input  wire    [BUS_BITS-1:0] in_data,

  output wire                   out_valid,
  input  wire                   out_ready,
  output wire [LANES*WIDTH-1:0] out_data
);

  localparam LEGAL = BUS_BITS >= 32 && BUS_BITS <= 1024 && BUS_BITS == 1 << $clog2(BUS_BITS)
    && WIDTH >= 1 && WIDTH <= SLOT_BITS && HEIGHT >= 1 && LANES >= 1 && LANES * SLOT_BITS % 8 == 0
    && (LANES == 1 || LANES * SLOT_BITS <= BUS_BITS);

  generate if (!LEGAL) begin : g_illegal
    parameters_must_be_LEGAL u_error ();
  end endgenerate

  localparam BUS_BYTES = BUS_BITS / 8;
  localparam PIECES    = (SLOT_BITS + BUS_BITS - 1) / BUS_BITS;
  // A wide element is sliced as if it were a job, and its pieces are gathered again.
  localparam ROW_BYTES = PIECES > 1 ? BUS_BYTES : LANES * SLOT_BITS / 8;
  localparam JOB_BYTES = PIECES > 1 ? SLOT_BITS / 8
                       : HEIGHT / LANES * ROW_BYTES + (HEIGHT % LANES * SLOT_BITS + 7) / 8;

  wire                          piece_valid, piece_ready;
  wire        [8*ROW_BYTES-1:0] piece;
  wire [8*ROW_BYTES*PIECES-1:0] row;

  olympus_slicer #(
    .BUS_BYTES (BUS_BYTES),
    .ROW_BYTES (ROW_BYTES),
    .JOB_BYTES (JOB_BYTES)
  ) u_slicer (
    .clk       (clk),
    .rst       (rst),
    .in_valid  (in_valid),
    .in_ready  (in_ready),
    .in_data   (in_data),
    .out_valid (piece_valid),
    .out_ready (piece_ready),
    .out_data  (piece)
  );

  genvar lane;
  generate
    if (PIECES == 1) begin : g_narrow
      assign out_valid   = piece_valid;
      assign piece_ready = out_ready;
      assign row         = piece;
    end else begin : g_wide
      reg  [BUS_BITS*(PIECES-1)-1:0] gathered_q;
      wire      [$clog2(PIECES)-1:0] unused_index;
      wire                           last;

      assign out_valid   = piece_valid && last;
      assign piece_ready = out_ready || !last;
      assign row         = {piece, gathered_q};

      always @(posedge clk) if (piece_valid && !last) gathered_q <= row[BUS_BITS*PIECES-1:BUS_BITS];

      olympus_row_counter #(.ROWS(PIECES)) u_pieces (
        .clk  (clk),
        .rst  (rst),
        .step (piece_valid && piece_ready),
        .row  (unused_index),
        .last (last)
      );
    end

    for (lane = 0; lane < LANES; lane = lane + 1) begin : g_lane
      assign out_data[lane*WIDTH +: WIDTH] = row[lane*SLOT_BITS +: WIDTH];
    end
  endgenerate

  wire unused_spare_bits = &{1'b0, row};

endmodule

`default_nettype wire
