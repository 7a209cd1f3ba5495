// Cuts an AXI4-Lite port into windows of 4 KiB: the top's own registers, then one for each unit.
//
// It makes one access at a time, and registers all that crosses it. Reads and writes take turns. A
// window beyond the last unit reads as zero, ignores writes and answers OKAY, as units always do.

`timescale 1ns / 1ps
`default_nettype none

module olympus_control_windows #(
  parameter UNITS        = 2,
  parameter ADDRESS_BITS = 14
) (
  input  wire                    clk,
  input  wire                    rst,

  input  wire                    s_axi_awvalid,
  output wire                    s_axi_awready,
  input  wire [ADDRESS_BITS-1:0] s_axi_awaddr,
  input  wire                    s_axi_wvalid,
  output wire                    s_axi_wready,
  input  wire             [31:0] s_axi_wdata,
  input  wire              [3:0] s_axi_wstrb,
  output wire                    s_axi_bvalid,
  input  wire                    s_axi_bready,
  output wire              [1:0] s_axi_bresp,
  input  wire                    s_axi_arvalid,
  output wire                    s_axi_arready,
  input  wire [ADDRESS_BITS-1:0] s_axi_araddr,
  output wire                    s_axi_rvalid,
  input  wire                    s_axi_rready,
  output wire             [31:0] s_axi_rdata,
  output wire              [1:0] s_axi_rresp,

  // Shared by all windows
  output wire             [11:0] address,
  output wire             [31:0] write_data,
  output wire              [3:0] write_strobes,

  // Window 0: each access is a pulse of one cycle, in which a read takes its data
  output wire                    own_write,
  output wire                    own_read,
  input  wire             [31:0] own_data,

  // The units, one bit or word each; their responses are always taken
  output wire        [UNITS-1:0] unit_awvalid,
  input  wire        [UNITS-1:0] unit_awready,
  output wire        [UNITS-1:0] unit_wvalid,
  input  wire        [UNITS-1:0] unit_wready,
  input  wire        [UNITS-1:0] unit_bvalid,
  output wire        [UNITS-1:0] unit_arvalid,
  input  wire        [UNITS-1:0] unit_arready,
  input  wire        [UNITS-1:0] unit_rvalid,
  input  wire     [32*UNITS-1:0] unit_rdata
);

  localparam LEGAL = UNITS >= 1 && ADDRESS_BITS >= 12 + $clog2(UNITS + 1);

  generate if (!LEGAL) begin : g_illegal
    parameters_must_be_LEGAL u_error ();
  end endgenerate

  localparam [2:0] IDLE = 0, TAKE = 1, DECODE = 2, FORWARD = 3, ANSWER = 4;

  reg              [2:0] state_q;
  reg                    writing_q;
  reg [ADDRESS_BITS-1:0] address_q;
  reg             [31:0] data_q;
  reg              [3:0] strobes_q;
  reg        [UNITS-1:0] awvalid_q, wvalid_q, arvalid_q;

  wire   [UNITS:0] window      = {{UNITS{1'b0}}, 1'b1} << address_q[ADDRESS_BITS-1:12];
  wire [UNITS-1:0] unit        = window[UNITS:1];
  wire             wants_write = s_axi_awvalid && s_axi_wvalid;
  wire      [31:0] unit_data;

  assign s_axi_awready = state_q == TAKE && writing_q;
  assign s_axi_wready  = s_axi_awready;
  assign s_axi_arready = state_q == TAKE && !writing_q;
  assign s_axi_bvalid  = state_q == ANSWER && writing_q;
  assign s_axi_rvalid  = state_q == ANSWER && !writing_q;
  assign s_axi_bresp   = 2'b00;
  assign s_axi_rresp   = 2'b00;
  assign s_axi_rdata   = data_q;

  assign address       = address_q[11:0];
  assign write_data    = data_q;
  assign write_strobes = strobes_q;
  assign own_write     = state_q == DECODE && window[0] && writing_q;
  assign own_read      = state_q == DECODE && window[0] && !writing_q;
  assign unit_awvalid  = awvalid_q;
  assign unit_wvalid   = wvalid_q;
  assign unit_arvalid  = arvalid_q;

  always @(posedge clk) begin
    awvalid_q <= awvalid_q & ~unit_awready;
    wvalid_q  <= wvalid_q & ~unit_wready;
    arvalid_q <= arvalid_q & ~unit_arready;
    case (state_q)
      IDLE: if (wants_write || s_axi_arvalid) begin
        state_q   <= TAKE;
        writing_q <= wants_write && !(s_axi_arvalid && writing_q);
      end
      TAKE: begin
        state_q   <= DECODE;
        address_q <= writing_q ? s_axi_awaddr : s_axi_araddr;
        data_q    <= s_axi_wdata;
        strobes_q <= s_axi_wstrb;
      end
      DECODE: begin
        state_q <= unit != 0 ? FORWARD : ANSWER;
        if (writing_q) begin
          awvalid_q <= unit;
          wvalid_q  <= unit;
        end else begin
          arvalid_q <= unit;
          data_q    <= window[0] ? own_data : 32'd0;
        end
      end
      FORWARD: begin
        if (unit_bvalid != 0 || unit_rvalid != 0) state_q <= ANSWER;
        if (!writing_q) data_q <= unit_data;
      end
      default: if (writing_q ? s_axi_bready : s_axi_rready) state_q <= IDLE;
    endcase
    if (rst) begin
      state_q   <= IDLE;
      writing_q <= 1'b0;
      awvalid_q <= 0;
      wvalid_q  <= 0;
      arvalid_q <= 0;
    end
  end

  olympus_select #(.COUNT(UNITS), .WIDTH(32)) u_data (
    .select  (unit_rvalid),
    .choices (unit_rdata),
    .chosen  (unit_data)
  );

endmodule

`default_nettype wire
