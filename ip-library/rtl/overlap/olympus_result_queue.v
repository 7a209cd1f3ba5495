// Queues an output that a core gives as single values, with one entry for each call.
//
// An entry has what was last written to each value, or zero. The oldest is read like a memory, row
// after row, and goes with its last row. The user never has more than DEPTH calls waiting.
// Latency: two cycles from `done` to the first read, and one from a read to its data.

`timescale 1ns / 1ps
`default_nettype none

module olympus_result_queue #(
  parameter WIDTH    = 16,
  parameter HEIGHT   = 5,
  parameter LANES    = 2,   // values in a row
  parameter DEPTH    = 32,
  parameter BLOCK    = 0,   // 1 for block RAM, 0 for LUTs
  parameter ROW_BITS = HEIGHT > LANES ? $clog2((HEIGHT + LANES - 1) / LANES) : 1
) (
  input  wire                    clk,
  input  wire                    rst,

  input  wire       [HEIGHT-1:0] writes,
  input  wire [HEIGHT*WIDTH-1:0] results,
  input  wire                    done,

  input  wire                    enable,
  input  wire     [ROW_BITS-1:0] row,
  output wire  [LANES*WIDTH-1:0] data
);

  localparam ROWS = (HEIGHT + LANES - 1) / LANES;

  localparam LEGAL = WIDTH >= 1 && HEIGHT >= 1 && LANES >= 1 && ROW_BITS >= 1
    && ROW_BITS >= $clog2(ROWS);

  generate if (!LEGAL) begin : g_illegal
    parameters_must_be_LEGAL u_error ();
  end endgenerate

  localparam LAST_ROW = ROWS - 1;

  wire [HEIGHT*WIDTH-1:0] entry, oldest;
  wire  [LANES*WIDTH-1:0] rows [0:ROWS-1];
  reg   [LANES*WIDTH-1:0] data_q;
  wire                    unused_ready, unused_valid;
  wire  [$clog2(DEPTH):0] unused_level;

  assign data = data_q;

  always @(posedge clk) if (enable) data_q <= rows[row];

  genvar place;
  generate
    for (place = 0; place < HEIGHT; place = place + 1) begin : g_value
      localparam LOW = place * WIDTH;

      reg [WIDTH-1:0] value_q;

      assign entry[LOW +: WIDTH] = writes[place] ? results[LOW +: WIDTH] : value_q;

      assign rows[place/LANES][place%LANES*WIDTH +: WIDTH] = oldest[LOW +: WIDTH];

      always @(posedge clk) begin
        if (writes[place]) value_q <= results[LOW +: WIDTH];
        if (rst || done) value_q <= 0;
      end
    end

    if (HEIGHT % LANES != 0) begin : g_short_row
      assign rows[LAST_ROW][LANES*WIDTH-1:HEIGHT%LANES*WIDTH] = 0;
    end
  endgenerate

  olympus_fifo #(.WIDTH(HEIGHT * WIDTH), .DEPTH(DEPTH), .BLOCK(BLOCK)) u_entries (
    .clk       (clk),
    .rst       (rst),
    .in_valid  (done),
    .in_ready  (unused_ready),
    .in_data   (entry),
    .out_valid (unused_valid),
    .out_ready (enable && row == LAST_ROW[ROW_BITS-1:0]),
    .out_data  (oldest),
    .level     (unused_level)
  );

endmodule

`default_nettype wire
