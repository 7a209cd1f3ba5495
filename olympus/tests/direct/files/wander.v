// Makes random bursts over three arrays of `n` bytes. What it writes to `b` depends on all that it read.
//
// `fault` spoils the last: 1 reads beyond `a`, 2 writes `a`, 3 reads nowhere, 4 wraps, 5 has a strobe
// beyond `b`, and 6 writes `t`.
module wander #(parameter BITS = 32) (
  input ap_clk, ap_rst, ap_start,
  output ap_done, ap_idle, ap_ready,
  input [63:0] a, b, t,
  input [31:0] n,
  input [2:0] fault,
  output m_axi_gmem_ARVALID, m_axi_gmem_AWVALID, m_axi_gmem_WVALID, m_axi_gmem_WLAST,
  output m_axi_gmem_RREADY, m_axi_gmem_BREADY,
  input m_axi_gmem_ARREADY, m_axi_gmem_AWREADY, m_axi_gmem_WREADY, m_axi_gmem_RVALID, m_axi_gmem_RLAST,
  input m_axi_gmem_BVALID,
  output [63:0] m_axi_gmem_ARADDR, m_axi_gmem_AWADDR,
  output [7:0] m_axi_gmem_ARLEN, m_axi_gmem_AWLEN,
  output [2:0] m_axi_gmem_ARSIZE, m_axi_gmem_AWSIZE,
  output [1:0] m_axi_gmem_ARBURST, m_axi_gmem_AWBURST,
  input [BITS-1:0] m_axi_gmem_RDATA,
  output reg [BITS-1:0] m_axi_gmem_WDATA,
  output reg [BITS/8-1:0] m_axi_gmem_WSTRB
);
  localparam BYTES = BITS / 8, IDLE = 0, PICK = 1, MOVE = 2, ANSWER = 3, DONE = 4;
  reg [2:0] state, size, new_size;
  reg [63:0] dice, address;
  reg [31:0] sum, next_sum, at, start, most;
  reg [7:0] len, new_len, beat;
  reg [5:0] round;
  reg [1:0] burst, new_burst;
  reg writes, new_writes, asks, pauses;
  wire [2:0] spoil = &round ? fault : 0;
  wire [31:0] beat_end = at | ((1 << size) - 1);
  wire moves = writes ? m_axi_gmem_WVALID && m_axi_gmem_WREADY : m_axi_gmem_RVALID && m_axi_gmem_RREADY;

  assign {ap_done, ap_ready, ap_idle} = {{2{state == DONE}}, state == IDLE};
  assign {m_axi_gmem_ARVALID, m_axi_gmem_AWVALID} = {asks && !writes, asks && writes};
  assign {m_axi_gmem_ARADDR, m_axi_gmem_ARLEN, m_axi_gmem_ARSIZE, m_axi_gmem_ARBURST} = {address, len, size, burst};
  assign {m_axi_gmem_AWADDR, m_axi_gmem_AWLEN, m_axi_gmem_AWSIZE, m_axi_gmem_AWBURST} = {address, len, size, burst};
  assign m_axi_gmem_WVALID = state == MOVE && writes && !pauses;
  assign m_axi_gmem_WLAST = beat == len;
  assign m_axi_gmem_RREADY = state == MOVE && !pauses;
  assign m_axi_gmem_BREADY = state == ANSWER && !asks;

  integer lane;
  reg [31:0] place;
  always @* begin
    next_sum = sum * 33 + m_axi_gmem_RLAST * !writes;
    for (lane = 0; lane < BYTES; lane = lane + 1) begin
      place = at / BYTES * BYTES + lane;
      m_axi_gmem_WDATA[8*lane +: 8] = sum[8*(lane%4) +: 8] + lane;
      m_axi_gmem_WSTRB[lane] = place >= at && place <= beat_end && place < n;
      if (m_axi_gmem_WSTRB[lane] && !writes) next_sum = next_sum * 5 + m_axi_gmem_RDATA[8*lane +: 8];
      m_axi_gmem_WSTRB[lane] = m_axi_gmem_WSTRB[lane] && sum[lane%29 +: 2] != 0 || spoil == 5;
    end
  end

  always @(posedge ap_clk) begin
    if (m_axi_gmem_ARVALID && m_axi_gmem_ARREADY || m_axi_gmem_AWVALID && m_axi_gmem_AWREADY) asks <= 0;
    pauses <= moves && sum[2:0] == 0;
    case (state)
      IDLE: {state, round, sum, dice} <= {2'b0, ap_start, 6'd0, 32'd1, n, n + 32'd12345};
      PICK: begin
        dice = dice * 64'd6364136223846793005 + 1;
        new_size = spoil != 0 || dice[20] ? $clog2(BYTES) : dice[23:21] % ($clog2(BYTES) + 1);
        start = spoil == 5 ? n - 1 : spoil == 1 ? n / BYTES * BYTES : dice[63:40] % n;
        most = (n - 1 >> new_size) - (start >> new_size);
        new_burst = spoil == 4 ? 2 : spoil != 0 || dice[26:24] != 0;
        new_len = dice[34:27] & (new_burst == 1 && dice[35] ? 255 : 3);
        if (new_burst == 1 && new_len > most) new_len = most;
        if (spoil == 1) new_len = 1;
        new_writes = spoil == 0 ? dice[37:36] == 0 || &round : spoil == 2 || spoil >= 5;
        address <= start + (spoil == 1 || spoil == 2 ? a : spoil == 3 ? 64 : spoil == 6 ? t
          : new_writes || dice[37:36] == 1 ? b : dice[36] ? a : t);
        {size, len, burst, writes} <= {new_size, new_len, new_burst, new_writes};
        {state, asks, beat, at} <= {MOVE[2:0], 1'b1, 8'd0, start};
      end
      MOVE: if (moves) begin
        {sum, beat, at} <= {next_sum, beat + 8'd1, burst == 0 ? at : beat_end + 32'd1};
        if (beat == len) state <= ANSWER;
      end
      ANSWER: if (!writes || m_axi_gmem_BVALID && m_axi_gmem_BREADY) {state, round} <= {&round ? DONE[2:0] : PICK[2:0], round + 6'd1};
      default: state <= IDLE;
    endcase
    if (ap_rst) {state, asks} <= 0;
  end
endmodule
