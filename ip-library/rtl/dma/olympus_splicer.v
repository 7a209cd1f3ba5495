// Joins rows into bus words: the reverse of olympus_slicer.
//
// Latency: one cycle. Throughput: one row a cycle, with no back-pressure. After `in_end` it sends
// what is left as a partial word, with zeros in the unused bytes.

`timescale 1ns / 1ps
`default_nettype none

module olympus_splicer #(
  parameter BUS_BYTES = 64,
  parameter ROW_BYTES = 24,
  parameter JOB_BYTES = 100
) (
  input  wire                   clk,
  input  wire                   rst,

  input  wire                   in_valid,
  input  wire [8*ROW_BYTES-1:0] in_data,
  // High from some cycle after the last row
  input  wire                   in_end,

  // As olympus_write_channel expects them
  output wire                   out_valid,
  output wire [8*BUS_BYTES-1:0] out_data,
  output wire                   out_end,
  output wire   [BUS_BYTES-1:0] out_end_strobes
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
  // A row is rotated within this many grains, and the result repeated across the word.
  localparam RING       = 1 << $clog2(WHOLE_ROW);
  localparam RING_BITS  = 8 * GRAIN * RING;
  localparam RING_MASK  = RING - 1;

  genvar g;
  generate
    if (GRAINS == 1) begin : g_whole_words
      assign out_valid       = in_valid;
      assign out_data        = in_data;
      assign out_end         = in_end;
      assign out_end_strobes = 0;

      wire unused_bits = &{1'b0, clk, rst};
    end else begin : g_shifter
      // Grains of the word that are in use
      reg [COUNT_BITS-1:0] filled_q;
      reg                  valid_q, end_q;
      // The previous row, whose wrapped part begins the next word
      reg  [RING_BITS-1:0] wrapped_q;
      wire                 last;

      wire [COUNT_BITS:0] size     = last ? LAST_ROW[COUNT_BITS:0] : WHOLE_ROW[COUNT_BITS:0];
      wire [COUNT_BITS:0] filled_d = {1'b0, filled_q} + size;

      wire [RING_BITS+8*ROW_BYTES-1:0] padded  = {{RING_BITS{1'b0}}, in_data};
      wire           [2*RING_BITS-1:0] doubled = {2{padded[RING_BITS-1:0]}};
      wire            [COUNT_BITS-1:0] start   = ~filled_q & RING_MASK[COUNT_BITS-1:0];
      wire             [RING_BITS-1:0] rotated = doubled[start*8*GRAIN+8*GRAIN +: RING_BITS];
      wire                [GRAINS-1:0] in_use  = ~({GRAINS{1'b1}} << filled_q);

      assign out_valid = valid_q;
      assign out_end   = end_q;

      always @(posedge clk) begin
        if (in_valid) filled_q <= filled_d[COUNT_BITS-1:0];
        valid_q   <= in_valid ? filled_d[COUNT_BITS] : in_end && !end_q && filled_q != 0;
        end_q     <= in_end;
        wrapped_q <= rotated;
        if (rst) begin
          filled_q <= 0;
          valid_q  <= 1'b0;
          end_q    <= 1'b0;
        end
      end

      // A free grain takes whatever comes; it only counts once `filled_q` has passed it.
      for (g = 0; g < GRAINS; g = g + 1) begin : g_grain
        localparam LOW = 8 * GRAIN * (g % RING);

        reg [8*GRAIN-1:0] grain_q;

        always @(posedge clk) begin
          if (!in_use[g]) grain_q <= in_end ? 0 : rotated[LOW +: 8*GRAIN];
          else if (valid_q && g < WHOLE_ROW - 1) grain_q <= wrapped_q[LOW +: 8*GRAIN];
        end

        assign out_data[8*GRAIN*g +: 8*GRAIN]    = grain_q;
        assign out_end_strobes[GRAIN*g +: GRAIN] = {GRAIN{in_use[g]}};
      end

      wire [(ROWS > 1 ? $clog2(ROWS) : 1)-1:0] unused_row;

      olympus_row_counter #(.ROWS(ROWS)) u_rows (
        .clk  (clk),
        .rst  (rst),
        .step (in_valid),
        .row  (unused_row),
        .last (last)
      );

      wire unused_bits = &{1'b0, padded, wrapped_q};
    end
  endgenerate

endmodule

`default_nettype wire
