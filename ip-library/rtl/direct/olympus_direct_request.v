// Checks the bursts on one address channel of a core, and finds their lines in the card's memory.
//
// The core is told addresses of its own, far apart, so an address says which array it means. A burst
// with a beat that starts outside that array never leaves, and its fault stays high until reset.
// Latency: four cycles. Throughput: one burst a cycle.

`timescale 1ns / 1ps
`default_nettype none

module olympus_direct_request #(
  parameter ARRAYS    = 2,
  parameter DATA_BITS = 32,
  parameter LINE_BITS = 512,
  parameter ID_BITS   = 1,
  // Of each array: the address that the core has for it, and how many low bits its window spans
  parameter [64*ARRAYS-1:0] ORIGINS     = {64'h6000_0000, 64'h4000_0000},
  parameter [8*ARRAYS-1:0]  WINDOW_BITS = {8'd29, 8'd29},
  parameter [ARRAYS-1:0]    FORBIDDEN   = 0
) (
  input  wire                 clk,
  input  wire                 rst,

  // Of each array, in the present job
  input  wire [64*ARRAYS-1:0] pointers,
  input  wire [40*ARRAYS-1:0] lengths,
  // Between jobs the pointers lead nowhere, and no burst is taken
  input  wire                 busy,
  output wire                 idle,

  input  wire                 axi_valid,
  output wire                 axi_ready,
  input  wire [63:0]          axi_addr,
  input  wire [7:0]           axi_len,
  input  wire [2:0]           axi_size,
  input  wire [1:0]           axi_burst,
  input  wire [ID_BITS-1:0]   axi_id,

  output wire [ARRAYS-1:0]    beyond,
  output wire [ARRAYS-1:0]    forbidden,
  output wire                 no_array,
  output wire                 bad_burst,

  output wire                 out_valid,
  input  wire                 out_ready,
  // One-hot
  output wire [ARRAYS-1:0]    out_array,
  output wire [63:0]          out_addr,
  output wire [8:0]           out_more_lines,
  // For olympus_burst_walk
  output wire [27:0]          out_walk,
  output wire [ID_BITS-1:0]   out_id,
  // Its last beat is in the word in which the array ends
  output wire                 out_at_end
);

  localparam LEGAL = ARRAYS >= 1 && ID_BITS >= 1
    && DATA_BITS >= 8 && DATA_BITS <= 1024 && DATA_BITS == 1 << $clog2(DATA_BITS)
    && LINE_BITS >= 32 && LINE_BITS <= 1024 && LINE_BITS == 1 << $clog2(LINE_BITS) && LINE_BITS >= DATA_BITS;

  generate if (!LEGAL) begin : g_illegal
    parameters_must_be_LEGAL u_error ();
  end endgenerate

  localparam WORD = $clog2(DATA_BITS / 8);
  localparam LINE = $clog2(LINE_BITS / 8);
  localparam [1:0] FIXED = 2'b00;
  // For each of AXI's sizes
  localparam [7:0] TOO_WIDE = 8'hfe << WORD;

  wire [ARRAYS-1:0] named;
  wire [48*ARRAYS-1:0] origins;

  genvar i;
  generate
    for (i = 0; i < ARRAYS; i = i + 1) begin : g_array
      localparam [63:0] ORIGIN = ORIGINS[64*i +: 64];
      assign named[i] = axi_addr >> WINDOW_BITS[8*i +: 8] == ORIGIN >> WINDOW_BITS[8*i +: 8];
      assign origins[48*i +: 48] = ORIGIN[47:0];
    end
  endgenerate

  // What passes through all stages, by the number of each
  reg [4:1]         valid_q;
  reg [ARRAYS-1:0]  array1_q, array2_q, array3_q, array4_q;
  reg [ID_BITS-1:0] id1_q, id2_q, id3_q, id4_q;
  reg [11:0]        shape1_q, shape2_q, shape3_q, shape4_q;
  reg [4:1]         bad_q;

  reg [47:0] addr1_q, offset2_q;
  reg [63:0] pointer1_q, pointer2_q, line3_q, line4_q;
  reg [14:0] span2_q;
  reg [39:0] first3_q;
  reg [40:0] last3_q;
  reg [15:0] position4_q;
  reg [8:0]  more4_q;
  reg        far3_q, beyond4_q, at_end4_q;

  wire [63:0] pointer;
  wire [47:0] origin;
  wire [39:0] length;

  olympus_select #(.COUNT(ARRAYS), .WIDTH(64)) u_pointer (
    .select  (named),
    .choices (pointers),
    .chosen  (pointer)
  );

  olympus_select #(.COUNT(ARRAYS), .WIDTH(48)) u_origin (
    .select  (array1_q),
    .choices (origins),
    .chosen  (origin)
  );

  olympus_select #(.COUNT(ARRAYS), .WIDTH(40)) u_length (
    .select  (array3_q),
    .choices (lengths),
    .chosen  (length)
  );

  wire       is_fixed1 = shape1_q[11];
  wire [2:0] size1 = shape1_q[10:8];
  wire [7:0] len1 = shape1_q[7:0];
  wire [2:0] size2 = shape2_q[10:8];

  // Every beat but the first starts on a multiple of its size.
  wire [39:0] aligned2 = offset2_q[39:0] & ({40{1'b1}} << size2);

  assign bad_burst = valid_q[4] && bad_q[4];
  assign no_array  = valid_q[4] && array4_q == 0;
  assign beyond    = valid_q[4] && beyond4_q ? array4_q : 0;
  assign forbidden = valid_q[4] ? array4_q & FORBIDDEN : 0;
  assign out_valid = valid_q[4] && !bad_q[4] && !beyond4_q && (array4_q & ~FORBIDDEN) != 0;

  wire advance = !valid_q[4] || (out_valid && out_ready);

  assign axi_ready      = advance && busy;
  assign idle           = valid_q == 0;
  assign out_array      = array4_q;
  assign out_addr       = line4_q;
  assign out_more_lines = more4_q;
  assign out_walk       = {shape4_q, position4_q};
  assign out_id         = id4_q;
  assign out_at_end     = at_end4_q;

  always @(posedge clk) begin
    if (advance) begin
      valid_q <= {valid_q[3:1], axi_valid && busy};
      bad_q   <= {bad_q[3:1], axi_burst[1] || TOO_WIDE[axi_size]};
      {array4_q, array3_q, array2_q, array1_q} <= {array3_q, array2_q, array1_q, named};
      {id4_q, id3_q, id2_q, id1_q}             <= {id3_q, id2_q, id1_q, axi_id};
      {shape4_q, shape3_q, shape2_q}           <= {shape3_q, shape2_q, shape1_q};

      shape1_q   <= {axi_burst == FIXED, axi_size, axi_len};
      addr1_q    <= axi_addr[47:0];
      pointer1_q <= pointer;

      offset2_q  <= addr1_q - origin;
      span2_q    <= is_fixed1 ? 15'd0 : {7'd0, len1} << size1;
      pointer2_q <= pointer1_q;

      far3_q   <= offset2_q[47:40] != 8'd0;
      first3_q <= offset2_q[39:0];
      last3_q  <= {1'b0, aligned2} + {26'd0, span2_q};
      line3_q  <= pointer2_q + {24'd0, offset2_q[39:LINE], {LINE{1'b0}}};

      beyond4_q   <= far3_q || first3_q >= length || last3_q >= {1'b0, length};
      at_end4_q   <= last3_q[39:WORD] == length[39:WORD];
      more4_q     <= last3_q[LINE +: 9] - first3_q[LINE +: 9];
      position4_q <= first3_q[15:0];
      line4_q     <= line3_q;
    end
    if (rst) valid_q <= 0;
  end

endmodule

`default_nettype wire
