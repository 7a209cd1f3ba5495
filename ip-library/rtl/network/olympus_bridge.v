// Carries out the host's requests, which arrive as datagrams, on the registers and the memory.
//
//   byte 0 "OL"   2 operation   3 slot   4 session   8 sequence   12 value   16 address   24 payload
//
// Each of 16 slots executes a sequence number once, and keeps the reply to repeat it. A request is
// judged by its header and its length before anything is done. One that is malformed is counted
// and gets no reply. Requests are served one at a time, and wait in the shell's queue meanwhile.

`timescale 1ns / 1ps
`default_nettype none

module olympus_bridge #(
  parameter CONTROL_BITS = 14,  // of a register's address
  parameter MEMORY_BITS  = 33   // of a memory address
) (
  input  wire                    clk,
  input  wire                    rst,

  input  wire                    in_valid,
  output wire                    in_ready,
  input  wire             [63:0] in_data,
  input  wire                    in_last,
  input  wire             [23:0] in_peer,
  input  wire             [15:0] in_bytes,
  output wire                    out_valid,
  input  wire                    out_ready,
  output reg              [63:0] out_data,
  output wire                    out_last,
  output reg              [23:0] out_peer,
  output reg              [10:0] out_bytes,

  output reg              [31:0] malformed,

  output reg                     control_awvalid,
  input  wire                    control_awready,
  output wire [CONTROL_BITS-1:0] control_awaddr,
  output reg                     control_wvalid,
  input  wire                    control_wready,
  output wire             [31:0] control_wdata,
  input  wire                    control_bvalid,
  output reg                     control_arvalid,
  input  wire                    control_arready,
  output wire [CONTROL_BITS-1:0] control_araddr,
  input  wire                    control_rvalid,
  input  wire             [31:0] control_rdata,

  // To olympus_bridge_memory, whose payload comes from `in_data`
  output wire             [63:0] memory_first,
  output wire              [9:0] memory_last,
  output wire                    memory_start_read,
  input  wire                    memory_done,
  input  wire                    memory_failed,
  output wire                    memory_write_valid,
  output wire                    memory_read_taken,
  input  wire             [63:0] memory_read_data
);

  localparam LEGAL = CONTROL_BITS >= 13 && CONTROL_BITS <= 32
    && MEMORY_BITS >= 11 && MEMORY_BITS <= 63;

  generate if (!LEGAL) begin : g_illegal
    parameters_must_be_LEGAL u_error ();
  end endgenerate

  localparam [15:0] MAGIC = 16'h4c4f;
  localparam  [7:0] OPEN = 1, WRITE_REGISTER = 2, READ_REGISTER = 3, WRITE_MEMORY = 4;
  localparam  [7:0] READ_MEMORY = 5, PEEK = 6;
  localparam  [2:0] HEADER = 0, MEASURE = 1, JUDGE = 2, DECIDE = 3, PAYLOAD = 4, BUSY = 5;
  localparam  [2:0] DRAIN = 6, REPLY = 7;

  reg  [2:0] state_q;
  reg  [7:0] word_q;
  // The request has words that have not been taken.
  reg        more_q;
  reg        answers_q;

  reg [15:0] magic_q, bytes_q;
  reg  [7:0] operation_q, slot_q;
  reg [31:0] session_q, sequence_q, value_q;
  reg [63:0] address_q;
  reg        failed_q, foreign_q, repeated_q;

  // The open session, or zero; and each slot's last sequence number and reply.
  reg [31:0] owner_q;
  reg [15:0] used_q;
  reg [64:0] slots [0:15];
  reg [64:0] kept_q;

  reg [11:0] last_q;
  reg [10:0] payload_q;
  reg  [7:0] last_word_q;
  reg        names_register_q, names_memory_q;
  reg        formed_q, owned_q, next_q, again_q, knows_owner_q, names_owner_q;
  // The operation, decoded while the rest of the header arrives.
  reg        is_open_q, is_peek_q, writes_register_q, reads_register_q, writes_memory_q, reads_memory_q;

  wire is_register = writes_register_q || reads_register_q;
  wire is_memory   = writes_memory_q || reads_memory_q;

  wire legal         = is_open_q ? value_q != 0 :
                       is_memory ? names_memory_q && last_q[11:10] == 2'd0 :
                       names_register_q && (is_register || (is_peek_q && address_q[11]));
  wire [10:0] length = 11'd24 + (writes_memory_q ? payload_q : 11'd0);

  // Reading memory again does no harm, so its data need not be kept.
  wire in_turn  = owned_q && (next_q || (again_q && reads_memory_q));
  wire executes = state_q == DECIDE && formed_q && !is_open_q && (is_peek_q || in_turn);
  wire opens    = state_q == DECIDE && formed_q && is_open_q && knows_owner_q && !names_owner_q;
  wire finishes = state_q == BUSY && (control_bvalid || control_rvalid || memory_done);
  wire taken    = in_valid && in_ready;
  wire sent     = out_valid && out_ready;
  wire runt     = state_q == HEADER && taken && in_last && word_q != 8'd2;

  wire [31:0] result = control_rvalid ? control_rdata : value_q;
  wire        fails  = is_memory && memory_failed;

  assign in_ready  = state_q == HEADER || state_q == PAYLOAD || (state_q == DRAIN && more_q);
  assign out_valid = state_q == REPLY;
  assign out_last  = word_q == last_word_q;

  assign control_awaddr = address_q[CONTROL_BITS-1:0];
  assign control_araddr = address_q[CONTROL_BITS-1:0];
  assign control_wdata  = value_q;

  assign memory_first       = address_q;
  assign memory_last        = last_q[9:0];
  assign memory_start_read  = executes && reads_memory_q;
  assign memory_write_valid = state_q == PAYLOAD && in_valid;
  assign memory_read_taken  = sent && word_q > 8'd2;

  always @* begin
    case (word_q)
      8'd0:    out_data = {session_q, 1'b0, repeated_q, foreign_q, failed_q, slot_q[3:0],
                           1'b1, operation_q[6:0], MAGIC};
      8'd1:    out_data = {value_q, sequence_q};
      8'd2:    out_data = address_q;
      default: out_data = memory_read_data;
    endcase
  end

  always @(posedge clk) begin
    is_open_q         <= operation_q == OPEN;
    is_peek_q         <= operation_q == PEEK;
    writes_register_q <= operation_q == WRITE_REGISTER;
    reads_register_q  <= operation_q == READ_REGISTER;
    writes_memory_q   <= operation_q == WRITE_MEMORY;
    reads_memory_q    <= operation_q == READ_MEMORY;
    names_register_q  <= address_q[63:CONTROL_BITS] == 0 && address_q[1:0] == 2'd0;
    names_memory_q    <= address_q[63:MEMORY_BITS] == 0 && value_q[31:11] == 0 && value_q != 0;
    knows_owner_q     <= session_q == owner_q;
    names_owner_q     <= value_q == owner_q;
    last_word_q       <= out_bytes[10:3] - {7'd0, out_bytes[2:0] == 3'd0};
  end

  always @(posedge clk) begin
    if (taken) more_q <= !in_last;
    case (state_q)
      HEADER: if (taken) begin
        if (word_q == 8'd0) {session_q, slot_q, operation_q, magic_q} <= in_data;
        if (word_q == 8'd1) {value_q, sequence_q} <= in_data;
        {address_q, out_peer, bytes_q} <= {in_data, in_peer, in_bytes};
        word_q <= in_last || word_q == 8'd2 ? 8'd0 : word_q + 8'd1;
        if (word_q == 8'd2) state_q <= MEASURE;
      end
      MEASURE: begin
        last_q    <= {2'd0, address_q[9:0]} + {1'b0, value_q[10:0]} - 12'd1;
        payload_q <= {5'd0, address_q[5:0]} + value_q[10:0];
        kept_q    <= used_q[slot_q[3:0]] ? slots[slot_q[3:0]] : 65'd0;
        state_q   <= JUDGE;
      end
      JUDGE: begin
        formed_q <= magic_q == MAGIC && slot_q[7:4] == 4'd0 && legal && bytes_q == {5'd0, length};
        owned_q  <= knows_owner_q && owner_q != 0;
        next_q   <= sequence_q == kept_q[31:0] + 32'd1;
        again_q  <= sequence_q == kept_q[31:0] && used_q[slot_q[3:0]];
        state_q  <= DECIDE;
      end
      DECIDE: begin
        {failed_q, foreign_q, repeated_q} <= 3'b000;
        out_bytes <= 11'd24 + (memory_start_read ? payload_q : 11'd0);
        answers_q <= formed_q && (is_open_q || !owned_q || again_q);
        state_q   <= !executes ? DRAIN : writes_memory_q ? PAYLOAD : BUSY;
        if (is_open_q ? !opens && !names_owner_q : !is_peek_q && !owned_q) begin
          {foreign_q, value_q} <= {1'b1, owner_q};
        end else if (!is_open_q && !executes) begin
          {repeated_q, failed_q, value_q} <= {1'b1, kept_q[64:32]};
        end
      end
      PAYLOAD: if (taken && in_last) state_q <= BUSY;
      BUSY:    if (finishes) {state_q, failed_q, value_q} <= {REPLY, fails, result};
      DRAIN:   if (!more_q) state_q <= answers_q ? REPLY : HEADER;
      REPLY:   if (sent) {state_q, word_q} <= out_last ? {HEADER, 8'd0} : {REPLY, word_q + 8'd1};
    endcase
    if (rst) {state_q, word_q} <= {HEADER, 8'd0};
  end

  always @(posedge clk) begin
    if (finishes && !is_peek_q) begin
      slots[slot_q[3:0]]  <= {fails, result, sequence_q};
      used_q[slot_q[3:0]] <= 1'b1;
    end
    if (opens) owner_q <= value_q;
    if (opens || rst) used_q <= 16'd0;
    if (runt || (state_q == DECIDE && !formed_q)) malformed <= malformed + 32'd1;
    if (rst) {owner_q, malformed} <= 64'd0;
  end

  always @(posedge clk) begin
    if (control_awready) control_awvalid <= 1'b0;
    if (control_wready) control_wvalid <= 1'b0;
    if (control_arready) control_arvalid <= 1'b0;
    if (executes && writes_register_q) {control_awvalid, control_wvalid} <= 2'b11;
    if (executes && (reads_register_q || is_peek_q)) control_arvalid <= 1'b1;
    if (rst) {control_awvalid, control_wvalid, control_arvalid} <= 3'b000;
  end

endmodule

`default_nettype wire
