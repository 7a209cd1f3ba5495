// Picks the read data of the buffer set that a storer has enabled.
//
// With one group it follows `enable` by one cycle, as the data does. Many sets lie far apart, so with
// more groups each has a register near its sets, and it follows by two. Set s is in group s mod GROUPS.

`timescale 1ns / 1ps
`default_nettype none

module olympus_row_select #(
  parameter SETS   = 8,
  parameter GROUPS = 4,
  parameter WIDTH  = 32
) (
  input  wire                  clk,

  // One-hot or zero
  input  wire       [SETS-1:0] enable,
  input  wire [SETS*WIDTH-1:0] rows,
  output wire      [WIDTH-1:0] chosen
);

  localparam LEGAL = GROUPS >= 1 && SETS >= GROUPS && WIDTH >= 1;

  generate if (!LEGAL) begin : g_illegal
    parameters_must_be_LEGAL u_error ();
  end endgenerate

  reg          [SETS-1:0] read_q;
  wire       [GROUPS-1:0] group_read;
  wire [GROUPS*WIDTH-1:0] group_rows;

  always @(posedge clk) read_q <= enable;

  genvar group, member;
  generate
    for (group = 0; group < GROUPS; group = group + 1) begin : g_group
      localparam MEMBERS = (SETS - group + GROUPS - 1) / GROUPS;

      wire       [MEMBERS-1:0] read;
      wire [MEMBERS*WIDTH-1:0] choices;

      for (member = 0; member < MEMBERS; member = member + 1) begin : g_member
        localparam SET = group + member * GROUPS;

        assign read[member]                   = read_q[SET];
        assign choices[member*WIDTH +: WIDTH] = rows[SET*WIDTH +: WIDTH];
      end

      assign group_read[group] = read != 0;

      olympus_select #(.COUNT(MEMBERS), .WIDTH(WIDTH)) u_member (
        .select  (read),
        .choices (choices),
        .chosen  (group_rows[group*WIDTH +: WIDTH])
      );
    end

    if (GROUPS == 1) begin : g_near
      assign chosen = group_rows;

      wire unused_bits = group_read;
    end else begin : g_far
      reg       [GROUPS-1:0] group_read_q;
      reg [GROUPS*WIDTH-1:0] group_rows_q;

      always @(posedge clk) {group_read_q, group_rows_q} <= {group_read, group_rows};

      olympus_select #(.COUNT(GROUPS), .WIDTH(WIDTH)) u_group (
        .select  (group_read_q),
        .choices (group_rows_q),
        .chosen  (chosen)
      );
    end
  endgenerate

endmodule

`default_nettype wire
