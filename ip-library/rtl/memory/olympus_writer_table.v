// Remembers which of several writers wrote each word last, so that each can have RAMs of its own.
//
// Every writer owns a column in LUT memory, and stores its number XOR the other columns' entries.
// The XOR of all columns is then the number of the last writer; it is 0 at power-up.
// The answer follows rd_en by one cycle and stays until that reader's next read.
// Two writes to one word in a cycle are undefined.

`timescale 1ns / 1ps
`default_nettype none

module olympus_writer_table #(
  parameter ADDR_BITS = 6,
  parameter WRITERS   = 2,
  parameter READERS   = 1,
  parameter TAG_BITS  = 1   // of a writer's number
) (
  input  wire                         clk,

  input  wire [WRITERS-1:0]           wr_en,
  input  wire [WRITERS*ADDR_BITS-1:0] wr_addr,

  input  wire [READERS-1:0]           rd_en,
  input  wire [READERS*ADDR_BITS-1:0] rd_addr,
  output wire [READERS*TAG_BITS-1:0]  rd_writer
);

  localparam LEGAL = ADDR_BITS >= 1 && ADDR_BITS <= 30 && WRITERS >= 1 && READERS >= 1
    && TAG_BITS >= 1 && TAG_BITS >= $clog2(WRITERS);

  generate if (!LEGAL) begin : g_illegal
    parameters_must_be_LEGAL u_error ();
  end endgenerate

  localparam ROWS  = 1 << ADDR_BITS;
  localparam USERS = WRITERS + READERS;
  localparam TAGS  = WRITERS * TAG_BITS;

  // For each user, writers first: its address, and the entry of every column there.
  wire [USERS*ADDR_BITS-1:0] addr = {rd_addr, wr_addr};
  wire [USERS*TAGS-1:0]      entries;

  function [TAG_BITS-1:0] combined(input [TAGS-1:0] tags);
    integer column;
    begin
      combined = {TAG_BITS{1'b0}};
      for (column = 0; column < WRITERS; column = column + 1)
        combined = combined ^ tags[column*TAG_BITS +: TAG_BITS];
    end
  endfunction

  genvar writer, user;
  generate
    for (writer = 0; writer < WRITERS; writer = writer + 1) begin : g_column
      localparam [TAG_BITS-1:0] NUMBER = writer;
      wire [TAG_BITS-1:0] tag = NUMBER ^ combined(entries[writer*TAGS +: TAGS]);

      for (user = 0; user < USERS; user = user + 1) begin : g_user
        localparam ENTRY = user*TAGS + writer*TAG_BITS;
        if (user == writer) begin : g_own
          assign entries[ENTRY +: TAG_BITS] = {TAG_BITS{1'b0}};
        end else begin : g_copy
          (* ram_style = "distributed" *)
          reg [TAG_BITS-1:0] rows [0:ROWS-1];
          integer row;
          initial for (row = 0; row < ROWS; row = row + 1) rows[row] = {TAG_BITS{1'b0}};

          always @(posedge clk)
            if (wr_en[writer]) rows[addr[writer*ADDR_BITS +: ADDR_BITS]] <= tag;
          assign entries[ENTRY +: TAG_BITS] = rows[addr[user*ADDR_BITS +: ADDR_BITS]];
        end
      end
    end

    for (user = 0; user < READERS; user = user + 1) begin : g_reader
      reg [TAG_BITS-1:0] writer_q;
      always @(posedge clk)
        if (rd_en[user]) writer_q <= combined(entries[(WRITERS+user)*TAGS +: TAGS]);
      assign rd_writer[user*TAG_BITS +: TAG_BITS] = writer_q;
    end
  endgenerate

endmodule

`default_nettype wire
