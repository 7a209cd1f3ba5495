// Cuts a stream of bus words into rows. Jobs lie back to back, so each begins wherever the last
// ended, and its last row may be short; the bytes above a short row are junk.
//
// Latency: one cycle. Throughput: one row a cycle. Positions count grains, the largest power of two
// that divides all three sizes, so aligned data needs no shifter.

`timescale 1ns / 1ps
`default_nettype none

module olympus_slicer #(
  parameter BUS_BYTES = 64,
  parameter ROW_BYTES = 24,
  parameter JOB_BYTES = 100
) (
  input  wire                   clk,
  input  wire                   rst,

  input  wire                   in_valid,
  output wire                   in_ready,
  input  wire [8*BUS_BYTES-1:0] in_data,

  output wire                   out_valid,
  input  wire                   out_ready,
  output wire [8*ROW_BYTES-1:0] out_data
);

  // From 2 ** 31, tools may take JOB_BYTES as negative, which does no harm.
  localparam LEGAL = BUS_BYTES >= 1 && BUS_BYTES == 1 << $clog2(BUS_BYTES)
    && ROW_BYTES >= 1 && ROW_BYTES <= BUS_BYTES && JOB_BYTES != 0;

  generate if (!LEGAL) begin : g_illegal
    parameters_must_be_LEGAL u_error ();
  end endgenerate

  localparam SIZES      = BUS_BYTES | ROW_BYTES | JOB_BYTES;
  localparam GRAIN      = SIZES & -SIZES;
  localparam GRAINS     = BUS_BYTES / GRAIN;
  localparam COUNT_BITS = $clog2(GRAINS);
  localparam ROWS       = (JOB_BYTES + ROW_BYTES - 1) / ROW_BYTES;
  localparam WHOLE_ROW  = ROW_BYTES / GRAIN;
  localparam LAST_ROW   = (JOB_BYTES - (ROWS - 1) * ROW_BYTES) / GRAIN;

  generate
    if (GRAINS == 1) begin : g_whole_words
      assign in_ready  = out_ready;
      assign out_valid = in_valid;
      assign out_data  = in_data;

      wire unused_bits = &{1'b0, clk, rst};
    end else begin : g_shifter
      // The previous word, whose top `left_q` grains are still to be used
      reg [8*BUS_BYTES-1:8*GRAIN] previous_q;
      reg        [COUNT_BITS-1:0] left_q;
      reg                         valid_q;
      reg       [8*ROW_BYTES-1:0] row_q;
      wire                        last;

      wire [COUNT_BITS:0] size   = last ? LAST_ROW[COUNT_BITS:0] : WHOLE_ROW[COUNT_BITS:0];
      wire [COUNT_BITS:0] left_d = {1'b0, left_q} - size;

      wire needs_word = left_d[COUNT_BITS];
      wire advance    = out_ready || !valid_q;
      wire available  = in_valid || !needs_word;
      wire step       = advance && available;

      wire [16*BUS_BYTES-8*GRAIN-1:0] window = {in_data, previous_q};
      wire           [COUNT_BITS-1:0] start  = ~left_q;

      assign in_ready  = advance && needs_word;
      assign out_valid = valid_q;
      assign out_data  = row_q;

      always @(posedge clk) begin
        if (advance) valid_q <= available;
        if (step) left_q <= left_d[COUNT_BITS-1:0];
        if (rst) begin
          valid_q <= 1'b0;
          left_q  <= 0;
        end
      end

      always @(posedge clk) begin
        if (step) row_q <= window[start*8*GRAIN +: 8*ROW_BYTES];
        if (in_valid && in_ready) previous_q <= in_data[8*BUS_BYTES-1:8*GRAIN];
      end

      wire [(ROWS > 1 ? $clog2(ROWS) : 1)-1:0] unused_row;

      olympus_row_counter #(.ROWS(ROWS)) u_rows (
        .clk  (clk),
        .rst  (rst),
        .step (step),
        .row  (unused_row),
        .last (last)
      );
    end
  endgenerate

endmodule

`default_nettype wire
