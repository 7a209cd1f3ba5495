// The AXI4-Lite registers of a unit.
//
//   0x000  control: bit 0 start, 1 done (cleared by a read), 2 idle, 3 ready, 7 restart,
//          8 stop, which ends a run without done, and reads as 1 until the unit is idle
//   0x004  global interrupt enable
//   0x008  interrupt enable: bit 0 done, 1 ready
//   0x00c  interrupt status; writing a 1 toggles a bit
//   0x040  arguments
//   0x800  the status record, read-only
//   0x900  what the unit is waiting for, read-only
//
// Every other offset reads as zero, ignores writes and answers OKAY, since XRT writes across gaps.

`timescale 1ns / 1ps
`default_nettype none

module olympus_registers #(
  parameter                      ARGUMENT_WORDS = 4,
  parameter [ARGUMENT_WORDS-1:0] WORD_IS_USED   = {ARGUMENT_WORDS{1'b1}},
  parameter                      WAIT_WORDS     = 1
) (
  input  wire                         clk,
  input  wire                         rst,

  input  wire                         s_axi_awvalid,
  output wire                         s_axi_awready,
  input  wire                  [11:0] s_axi_awaddr,
  input  wire                         s_axi_wvalid,
  output wire                         s_axi_wready,
  input  wire                  [31:0] s_axi_wdata,
  input  wire                   [3:0] s_axi_wstrb,
  output wire                         s_axi_bvalid,
  input  wire                         s_axi_bready,
  output wire                   [1:0] s_axi_bresp,
  input  wire                         s_axi_arvalid,
  output wire                         s_axi_arready,
  input  wire                  [11:0] s_axi_araddr,
  output wire                         s_axi_rvalid,
  input  wire                         s_axi_rready,
  output wire                  [31:0] s_axi_rdata,
  output wire                   [1:0] s_axi_rresp,
  output wire                         irq,

  output wire                         start,
  output wire                         stop,
  input  wire                         idle,
  input  wire                         done,
  output wire [32*ARGUMENT_WORDS-1:0] arguments,
  input  wire                 [511:0] status,
  input  wire     [32*WAIT_WORDS-1:0] waits
);

  localparam LEGAL = ARGUMENT_WORDS >= 1 && ARGUMENT_WORDS <= 496
    && WAIT_WORDS >= 1 && WAIT_WORDS <= 448;

  generate if (!LEGAL) begin : g_illegal
    parameters_must_be_LEGAL u_error ();
  end endgenerate

  // Word addresses
  localparam CONTROL = 0, GLOBAL_ENABLE = 1, IRQ_ENABLE = 2, IRQ_STATUS = 3;
  localparam ARGUMENTS = 'h040 / 4, STATUS = 'h800 / 4, WAITS = 'h900 / 4;

  // ---- Writes: the address, then the data, then the response ----------------------------------

  reg       has_address_q, bvalid_q;
  reg [9:0] write_word_q;

  wire write          = s_axi_wvalid && has_address_q;
  wire write_low_byte = write && s_axi_wstrb[0];

  // The reset is registered, so a master may already be offering an address.
  assign s_axi_awready = !rst && !has_address_q && !bvalid_q;
  assign s_axi_wready  = has_address_q;
  assign s_axi_bvalid  = bvalid_q;
  assign s_axi_bresp   = 2'b00;

  always @(posedge clk) begin
    if (s_axi_awready) write_word_q <= s_axi_awaddr[11:2];
    has_address_q <= !rst && (has_address_q ? !s_axi_wvalid : s_axi_awvalid && s_axi_awready);
    bvalid_q      <= !rst && (bvalid_q ? !s_axi_bready : write);
  end

  genvar word, lane;
  generate
    for (word = 0; word < ARGUMENT_WORDS; word = word + 1) begin : g_argument
      localparam ADDRESS = ARGUMENTS + word;

      for (lane = 0; lane < 4; lane = lane + 1) begin : g_byte
        reg [7:0] byte_q;

        always @(posedge clk) begin
          if (write && s_axi_wstrb[lane] && write_word_q == ADDRESS[9:0]) begin
            byte_q <= s_axi_wdata[8*lane +: 8];
          end
          if (rst) byte_q <= 8'd0;
        end

        assign arguments[32*word+8*lane +: 8] = WORD_IS_USED[word] ? byte_q : 8'd0;
      end
    end
  endgenerate

  // ---- Start, done and the interrupt -----------------------------------------------------------

  reg       start_q, stop_q, done_q, restart_q, global_enable_q, irq_q;
  reg [1:0] irq_enable_q, irq_status_q;
  reg       decode_q, fetch_q;
  reg [9:0] read_word_q;

  wire [1:0] toggled = write_low_byte && write_word_q == IRQ_STATUS ? s_axi_wdata[1:0] : 2'b00;

  assign start = start_q;
  assign stop  = stop_q;
  assign irq   = irq_q;

  always @(posedge clk) begin
    if (fetch_q && read_word_q == CONTROL) done_q <= 1'b0;
    if (done) begin
      done_q  <= 1'b1;
      start_q <= restart_q;
    end
    if (write_low_byte && write_word_q == CONTROL) begin
      if (s_axi_wdata[0]) start_q <= 1'b1;
      restart_q <= s_axi_wdata[7];
    end
    if (write_low_byte && write_word_q == GLOBAL_ENABLE) global_enable_q <= s_axi_wdata[0];
    if (write_low_byte && write_word_q == IRQ_ENABLE) irq_enable_q <= s_axi_wdata[1:0];
    // Done and ready come together, and win over a write.
    irq_status_q <= (irq_status_q ^ toggled) | (done ? irq_enable_q : 2'b00);
    irq_q        <= global_enable_q && irq_status_q != 2'b00;
    if (idle) stop_q <= 1'b0;
    if (write && s_axi_wstrb[1] && write_word_q == CONTROL && s_axi_wdata[8]) stop_q <= 1'b1;
    if (rst || stop_q) {done_q, restart_q, irq_status_q} <= 4'd0;
    if (rst) {start_q, stop_q, global_enable_q, irq_q, irq_enable_q} <= 6'd0;
  end

  // ---- Reads: the address, a cycle to decode it, one to fetch, then the data -------------------

  reg                      rvalid_q;
  reg                      is_control_q, is_status_q;
  reg [ARGUMENT_WORDS-1:0] is_argument_q;
  reg     [WAIT_WORDS-1:0] is_wait_q;
  // In two halves, which keeps the multiplexers shallow
  reg               [31:0] argument_q, report_q;

  wire [127:0] control_words = {
    30'd0, irq_status_q,
    30'd0, irq_enable_q,
    31'd0, global_enable_q,
    23'd0, stop_q, restart_q, 3'd0, done, idle, done_q, start_q
  };

  function [31:0] argument_at(input [1:0] low);
    integer i;
    begin
      argument_at = is_control_q ? control_words[32*low +: 32] : 32'd0;
      for (i = 0; i < ARGUMENT_WORDS; i = i + 1) begin
        argument_at = argument_at | (is_argument_q[i] ? arguments[32*i +: 32] : 32'd0);
      end
    end
  endfunction

  function [31:0] report_at(input [3:0] low);
    integer i;
    begin
      report_at = is_status_q ? status[32*low +: 32] : 32'd0;
      for (i = 0; i < WAIT_WORDS; i = i + 1) begin
        report_at = report_at | (is_wait_q[i] ? waits[32*i +: 32] : 32'd0);
      end
    end
  endfunction

  assign s_axi_arready = !rst && !decode_q && !fetch_q && !rvalid_q;
  assign s_axi_rvalid  = rvalid_q;
  assign s_axi_rdata   = argument_q | report_q;
  assign s_axi_rresp   = 2'b00;

  always @(posedge clk) begin : read
    integer i;
    if (s_axi_arready) read_word_q <= s_axi_araddr[11:2];
    if (decode_q) begin
      is_control_q <= read_word_q < 4;
      is_status_q  <= read_word_q[9:4] == STATUS[9:4];
      for (i = 0; i < ARGUMENT_WORDS; i = i + 1) is_argument_q[i] <= read_word_q == ARGUMENTS[9:0] + i[9:0];
      for (i = 0; i < WAIT_WORDS; i = i + 1) is_wait_q[i] <= read_word_q == WAITS[9:0] + i[9:0];
    end
    if (fetch_q) {argument_q, report_q} <= {argument_at(read_word_q[1:0]), report_at(read_word_q[3:0])};
    decode_q <= s_axi_arvalid && s_axi_arready;
    fetch_q  <= !rst && decode_q;
    rvalid_q <= !rst && (rvalid_q ? !s_axi_rready : fetch_q);
  end

  wire unused_bits = &{1'b0, s_axi_awaddr[1:0], s_axi_araddr[1:0]};

endmodule

`default_nettype wire
