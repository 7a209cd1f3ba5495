// One address channel of a memory port that several masters share, granted in turn.
//
// All bursts have one ID, so they are answered in order. A FIFO remembers whose they are. At most
// one burst is issued in two cycles, and at most OUTSTANDING + 1 wait for their data.

`timescale 1ns / 1ps
`default_nettype none

module olympus_merge_addresses #(
  parameter MASTERS     = 2,
  parameter OUTSTANDING = 32
) (
  input  wire                  clk,
  input  wire                  rst,

  input  wire    [MASTERS-1:0] in_valid,
  output wire    [MASTERS-1:0] in_ready,
  input  wire [MASTERS*64-1:0] in_addr,
  input  wire  [MASTERS*8-1:0] in_len,

  output wire                  out_valid,
  input  wire                  out_ready,
  output wire           [63:0] out_addr,
  output wire            [7:0] out_len,

  // The one-hot owner of the oldest burst whose data has not all moved
  output wire                  owner_valid,
  input  wire                  owner_ready,
  output wire    [MASTERS-1:0] owner
);

  localparam LEGAL = MASTERS >= 1 && OUTSTANDING >= 2 && OUTSTANDING == 1 << $clog2(OUTSTANDING);

  generate if (!LEGAL) begin : g_illegal
    parameters_must_be_LEGAL u_error ();
  end endgenerate

  wire                         granted, has_room;
  wire           [MASTERS-1:0] grant;
  wire                  [63:0] addr;
  wire                   [7:0] len;
  wire [$clog2(OUTSTANDING):0] unused_level;
  reg                          valid_q;
  reg                   [71:0] burst_q;

  wire can_issue = !valid_q && has_room;
  wire issue     = granted && can_issue;

  assign in_ready            = issue ? grant : 0;
  assign out_valid           = valid_q;
  assign {out_len, out_addr} = burst_q;

  always @(posedge clk) begin
    valid_q <= !rst && (valid_q ? !out_ready : issue);
    if (!valid_q) burst_q <= {len, addr};
  end

  olympus_arbiter #(.COUNT(MASTERS)) u_turns (
    .clk         (clk),
    .rst         (rst),
    .request     (in_valid),
    .grant_valid (granted),
    .grant_ready (can_issue),
    .grant       (grant)
  );

  olympus_select #(.COUNT(MASTERS), .WIDTH(64)) u_addr (
    .select  (grant),
    .choices (in_addr),
    .chosen  (addr)
  );

  olympus_select #(.COUNT(MASTERS), .WIDTH(8)) u_len (
    .select  (grant),
    .choices (in_len),
    .chosen  (len)
  );

  olympus_fifo #(.WIDTH(MASTERS), .DEPTH(OUTSTANDING)) u_owners (
    .clk       (clk),
    .rst       (rst),
    .in_valid  (issue),
    .in_ready  (has_room),
    .in_data   (grant),
    .out_valid (owner_valid),
    .out_ready (owner_ready),
    .out_data  (owner),
    .level     (unused_level)
  );

endmodule

`default_nettype wire
