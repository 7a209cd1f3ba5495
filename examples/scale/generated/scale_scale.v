// Generated from system.yaml:4. Edit there, then run `olympus build`.
//
// One unit of kernel `scale`: 4 x scale on 8 buffer set(s).
// Job j runs on core j mod 4 with set j mod 8; a job is predicted every 16.8 cycles.
//
//   read port -> FIFO -> unpack -> buffer sets -> pack -> FIFO -> write port
//                                       |
//   registers -> scheduler ---------> cores
//
//   buffer  motion  shape  lanes  FIFO  master
//   x       load    64x32  4      128   m_axi_gmem0
//   y       store   64x32  4      32    m_axi_gmem0

`timescale 1ns / 1ps
`default_nettype none

// Vitis fixes the name `interrupt`, which some C++ compilers reserve.
/* verilator lint_off SYMRSVDWORD */
module scale_scale (
  input  wire         ap_clk,
  input  wire         ap_rst_n,
  output wire         interrupt,

  // s_axi_control
  input  wire         s_axi_control_AWVALID,
  output wire         s_axi_control_AWREADY,
  input  wire  [11:0] s_axi_control_AWADDR,
  input  wire         s_axi_control_WVALID,
  output wire         s_axi_control_WREADY,
  input  wire  [31:0] s_axi_control_WDATA,
  input  wire   [3:0] s_axi_control_WSTRB,
  output wire         s_axi_control_BVALID,
  input  wire         s_axi_control_BREADY,
  output wire   [1:0] s_axi_control_BRESP,
  input  wire         s_axi_control_ARVALID,
  output wire         s_axi_control_ARREADY,
  input  wire  [11:0] s_axi_control_ARADDR,
  output wire         s_axi_control_RVALID,
  input  wire         s_axi_control_RREADY,
  output wire  [31:0] s_axi_control_RDATA,
  output wire   [1:0] s_axi_control_RRESP,

  // m_axi_gmem0
  output wire         m_axi_gmem0_AWVALID,
  input  wire         m_axi_gmem0_AWREADY,
  output wire         m_axi_gmem0_AWID,
  output wire  [63:0] m_axi_gmem0_AWADDR,
  output wire   [7:0] m_axi_gmem0_AWLEN,
  output wire   [2:0] m_axi_gmem0_AWSIZE,
  output wire   [1:0] m_axi_gmem0_AWBURST,
  output wire   [1:0] m_axi_gmem0_AWLOCK,
  output wire   [3:0] m_axi_gmem0_AWCACHE,
  output wire   [2:0] m_axi_gmem0_AWPROT,
  output wire   [3:0] m_axi_gmem0_AWQOS,
  output wire   [3:0] m_axi_gmem0_AWREGION,
  output wire         m_axi_gmem0_WVALID,
  input  wire         m_axi_gmem0_WREADY,
  output wire [127:0] m_axi_gmem0_WDATA,
  output wire  [15:0] m_axi_gmem0_WSTRB,
  output wire         m_axi_gmem0_WLAST,
  input  wire         m_axi_gmem0_BVALID,
  output wire         m_axi_gmem0_BREADY,
  input  wire         m_axi_gmem0_BID,
  input  wire   [1:0] m_axi_gmem0_BRESP,
  output wire         m_axi_gmem0_ARVALID,
  input  wire         m_axi_gmem0_ARREADY,
  output wire         m_axi_gmem0_ARID,
  output wire  [63:0] m_axi_gmem0_ARADDR,
  output wire   [7:0] m_axi_gmem0_ARLEN,
  output wire   [2:0] m_axi_gmem0_ARSIZE,
  output wire   [1:0] m_axi_gmem0_ARBURST,
  output wire   [1:0] m_axi_gmem0_ARLOCK,
  output wire   [3:0] m_axi_gmem0_ARCACHE,
  output wire   [2:0] m_axi_gmem0_ARPROT,
  output wire   [3:0] m_axi_gmem0_ARQOS,
  output wire   [3:0] m_axi_gmem0_ARREGION,
  input  wire         m_axi_gmem0_RVALID,
  output wire         m_axi_gmem0_RREADY,
  input  wire         m_axi_gmem0_RID,
  input  wire [127:0] m_axi_gmem0_RDATA,
  input  wire   [1:0] m_axi_gmem0_RRESP,
  input  wire         m_axi_gmem0_RLAST
);
/* verilator lint_on SYMRSVDWORD */

  // ---- Registers -------------------------------------------------------------------------------

  reg  rst_q;
  initial rst_q = 1'b1;

  always @(posedge ap_clk) rst_q <= ~ap_rst_n;

  wire [351:0] arguments;
  wire         clear;
  wire         core_rst;
  wire         running;
  wire         set_freed;
  wire         set_computed;
  wire         all_jobs_finished;
  wire  [31:0] jobs_started;
  wire  [31:0] jobs_finished;
  wire [511:0] status;
  wire         send_status;
  wire   [7:0] most_len;
  wire   [7:0] most_in_flight;
  wire  [15:0] most_prefetch;
  wire         run_start;
  wire         run_stop;
  wire         run_idle;
  wire         run_done;
  wire  [31:0] waits;
  wire  [63:0] status_base = arguments[63:0];
  wire  [31:0] jobs = arguments[95:64];
  wire  [31:0] transfer_setting = arguments[159:128];
  wire  [63:0] x_base = arguments[255:192];
  wire  [63:0] y_base = arguments[319:256];
  wire  [31:0] gain_value = arguments[351:320];

  olympus_registers #(
    .ARGUMENT_WORDS (11),
    .WORD_IS_USED   (11'b11111010111),
    .WAIT_WORDS     (1)
  ) u_registers (
    .clk           (ap_clk),
    .rst           (rst_q),
    .s_axi_awvalid (s_axi_control_AWVALID),
    .s_axi_awready (s_axi_control_AWREADY),
    .s_axi_awaddr  (s_axi_control_AWADDR),
    .s_axi_wvalid  (s_axi_control_WVALID),
    .s_axi_wready  (s_axi_control_WREADY),
    .s_axi_wdata   (s_axi_control_WDATA),
    .s_axi_wstrb   (s_axi_control_WSTRB),
    .s_axi_bvalid  (s_axi_control_BVALID),
    .s_axi_bready  (s_axi_control_BREADY),
    .s_axi_bresp   (s_axi_control_BRESP),
    .s_axi_arvalid (s_axi_control_ARVALID),
    .s_axi_arready (s_axi_control_ARREADY),
    .s_axi_araddr  (s_axi_control_ARADDR),
    .s_axi_rvalid  (s_axi_control_RVALID),
    .s_axi_rready  (s_axi_control_RREADY),
    .s_axi_rdata   (s_axi_control_RDATA),
    .s_axi_rresp   (s_axi_control_RRESP),
    .irq           (interrupt),
    .start         (run_start),
    .stop          (run_stop),
    .idle          (run_idle),
    .done          (run_done),
    .arguments     (arguments),
    .status        (status),
    .waits         (waits)
  );

  olympus_transfer_limits u_limits (
    .clk            (ap_clk),
    .setting        (transfer_setting),
    .most_len       (most_len),
    .most_in_flight (most_in_flight),
    .most_prefetch  (most_prefetch)
  );

  wire [127:0] gmem0_read_data;

  // ---- Load x ----------------------------------------------------------------------------------

  wire         x_load_has_set;
  wire         x_load_finished;
  wire   [7:0] x_load_enable;
  wire   [3:0] x_load_row;
  wire         x_load_burst_valid;
  wire         x_load_burst_taken;
  wire  [63:0] x_load_burst_addr;
  wire   [7:0] x_load_burst_len;
  wire         x_load_beat_valid;
  wire         x_load_busy;
  wire         x_load_word_valid;
  wire         x_load_word_ready;
  wire [127:0] x_load_word;
  wire         x_load_valid;
  wire [127:0] x_load_data;

  olympus_read_channel #(
    .BUS_BITS    (128),
    .BURST_BEATS (16),
    .FIFO_BEATS  (128),
    .FIFO_BLOCK  (0),
    .JOB_BYTES   (256),
    .JOBS_BITS   (32)
  ) u_x_load_channel (
    .clk           (ap_clk),
    .rst           (clear),
    .base          (x_base),
    .most_len      (most_len),
    .running       (running),
    .jobs          (jobs),
    .most_prefetch (most_prefetch),
    .busy          (x_load_busy),
    .burst_valid   (x_load_burst_valid),
    .burst_taken   (x_load_burst_taken),
    .burst_addr    (x_load_burst_addr),
    .burst_len     (x_load_burst_len),
    .beat_valid    (x_load_beat_valid),
    .beat_data     (gmem0_read_data),
    .out_valid     (x_load_word_valid),
    .out_ready     (x_load_word_ready),
    .out_data      (x_load_word)
  );

  olympus_unpack #(
    .BUS_BITS  (128),
    .WIDTH     (32),
    .SLOT_BITS (32),
    .LANES     (4),
    .HEIGHT    (64)
  ) u_x_load_gearbox (
    .clk       (ap_clk),
    .rst       (clear),
    .in_valid  (x_load_word_valid),
    .in_ready  (x_load_word_ready),
    .in_data   (x_load_word),
    .out_valid (x_load_valid),
    .out_ready (x_load_has_set),
    .out_data  (x_load_data)
  );

  olympus_walker #(
    .SETS  (8),
    .OWNED (8),
    .ROWS  (16)
  ) u_x_load_walker (
    .clk      (ap_clk),
    .rst      (clear),
    .granted  (set_freed),
    .finished (x_load_finished),
    .has_set  (x_load_has_set),
    .go       (x_load_valid),
    .enable   (x_load_enable),
    .row      (x_load_row)
  );

  // ---- Store y ---------------------------------------------------------------------------------

  wire          y_store_has_set;
  wire          y_store_finished;
  wire    [7:0] y_store_enable;
  wire    [3:0] y_store_row;
  wire [1023:0] y_store_set_data;
  wire  [127:0] y_store_data;
  wire          y_store_ready;

  olympus_walker #(
    .SETS  (8),
    .OWNED (0),
    .ROWS  (16)
  ) u_y_store_walker (
    .clk      (ap_clk),
    .rst      (clear),
    .granted  (set_computed),
    .finished (y_store_finished),
    .has_set  (y_store_has_set),
    .go       (y_store_ready),
    .enable   (y_store_enable),
    .row      (y_store_row)
  );

  olympus_row_select #(
    .SETS   (8),
    .GROUPS (1),
    .WIDTH  (128)
  ) u_y_store_select (
    .clk    (ap_clk),
    .enable (y_store_enable),
    .rows   (y_store_set_data),
    .chosen (y_store_data)
  );

  wire         y_store_room;
  wire         y_store_word_valid;
  wire [127:0] y_store_word;
  wire         y_store_end;
  wire  [15:0] y_store_end_strobes;
  wire         y_store_written;
  wire         y_store_burst_valid;
  wire         y_store_burst_taken;
  wire  [63:0] y_store_burst_addr;
  wire   [7:0] y_store_burst_len;
  wire         y_store_beat_valid;
  wire         y_store_beat_ready;
  wire [127:0] y_store_beat_data;
  wire  [15:0] y_store_beat_strobes;

  olympus_pack #(
    .BUS_BITS  (128),
    .WIDTH     (32),
    .SLOT_BITS (32),
    .LANES     (4),
    .HEIGHT    (64),
    .SIGNED    (0),
    .LATE      (0)
  ) u_y_store_gearbox (
    .clk             (ap_clk),
    .rst             (clear),
    .in_valid        (y_store_has_set),
    .in_ready        (y_store_ready),
    .in_data         (y_store_data),
    .in_end          (all_jobs_finished),
    .out_room        (y_store_room),
    .out_valid       (y_store_word_valid),
    .out_data        (y_store_word),
    .out_end         (y_store_end),
    .out_end_strobes (y_store_end_strobes)
  );

  olympus_write_channel #(
    .BUS_BITS    (128),
    .BURST_BEATS (16),
    .FIFO_BEATS  (32),
    .FIFO_BLOCK  (0),
    .SLACK       (6)
  ) u_y_store_channel (
    .clk            (ap_clk),
    .rst            (clear),
    .base           (y_base),
    .most_len       (most_len),
    .running        (running),
    .finished       (y_store_written),
    .in_room        (y_store_room),
    .in_valid       (y_store_word_valid),
    .in_data        (y_store_word),
    .in_end         (y_store_end),
    .in_end_strobes (y_store_end_strobes),
    .burst_valid    (y_store_burst_valid),
    .burst_taken    (y_store_burst_taken),
    .burst_addr     (y_store_burst_addr),
    .burst_len      (y_store_burst_len),
    .beat_valid     (y_store_beat_valid),
    .beat_ready     (y_store_beat_ready),
    .beat_data      (y_store_beat_data),
    .beat_strobes   (y_store_beat_strobes)
  );

  // ---- Scheduler -------------------------------------------------------------------------------

  wire [3:0] core_start;
  wire [3:0] core_ready;
  wire [3:0] core_done;
  wire [7:0] core_uses;

  olympus_scheduler #(
    .CORES   (4),
    .SETS    (8),
    .REACH   (2),
    .LOADERS (1),
    .STORERS (1)
  ) u_scheduler (
    .clk           (ap_clk),
    .rst           (clear),
    .running       (running),
    .jobs          (jobs),
    .jobs_started  (jobs_started),
    .jobs_finished (jobs_finished),
    .all_finished  (all_jobs_finished),
    .freed         (set_freed),
    .loaded        (x_load_finished),
    .stored        (y_store_finished),
    .core_start    (core_start),
    .core_ready    (core_ready),
    .core_done     (core_done),
    .core_uses     (core_uses),
    .computed      (set_computed)
  );

  // ---- Crossbar --------------------------------------------------------------------------------

  wire   [7:0] core_enables;
  wire [175:0] core_requests;
  wire [127:0] core_responses;
  wire  [15:0] set_enables;
  wire [351:0] set_requests;
  wire [255:0] set_responses;

  olympus_crossbar #(
    .CORES         (4),
    .SETS          (8),
    .REACH         (2),
    .ENABLE_BITS   (2),
    .REQUEST_BITS  (44),
    .RESPONSE_BITS (32)
  ) u_crossbar (
    .uses           (core_uses),
    .core_enables   (core_enables),
    .core_requests  (core_requests),
    .core_responses (core_responses),
    .set_enables    (set_enables),
    .set_requests   (set_requests),
    .set_responses  (set_responses)
  );

  // ---- Cores -----------------------------------------------------------------------------------

  wire core0_breaches;

  scale_scale_core u_core0 (
    .clk        (ap_clk),
    .rst        (core_rst),
    .clear      (clear),
    .start      (core_start[0]),
    .ready      (core_ready[0]),
    .done       (core_done[0]),
    .busy       (|core_uses[1:0]),
    .gain_value (gain_value),
    .breaches   (core0_breaches),
    .enables    (core_enables[1:0]),
    .request    (core_requests[43:0]),
    .response   (core_responses[31:0])
  );

  wire core1_breaches;

  scale_scale_core u_core1 (
    .clk        (ap_clk),
    .rst        (core_rst),
    .clear      (clear),
    .start      (core_start[1]),
    .ready      (core_ready[1]),
    .done       (core_done[1]),
    .busy       (|core_uses[3:2]),
    .gain_value (gain_value),
    .breaches   (core1_breaches),
    .enables    (core_enables[3:2]),
    .request    (core_requests[87:44]),
    .response   (core_responses[63:32])
  );

  wire core2_breaches;

  scale_scale_core u_core2 (
    .clk        (ap_clk),
    .rst        (core_rst),
    .clear      (clear),
    .start      (core_start[2]),
    .ready      (core_ready[2]),
    .done       (core_done[2]),
    .busy       (|core_uses[5:4]),
    .gain_value (gain_value),
    .breaches   (core2_breaches),
    .enables    (core_enables[5:4]),
    .request    (core_requests[131:88]),
    .response   (core_responses[95:64])
  );

  wire core3_breaches;

  scale_scale_core u_core3 (
    .clk        (ap_clk),
    .rst        (core_rst),
    .clear      (clear),
    .start      (core_start[3]),
    .ready      (core_ready[3]),
    .done       (core_done[3]),
    .busy       (|core_uses[7:6]),
    .gain_value (gain_value),
    .breaches   (core3_breaches),
    .enables    (core_enables[7:6]),
    .request    (core_requests[175:132]),
    .response   (core_responses[127:96])
  );

  // ---- Buffer sets -----------------------------------------------------------------------------

  scale_scale_set u_set0 (
    .clk           (ap_clk),
    .clear         (clear),
    .enables       (set_enables[1:0]),
    .request       (set_requests[43:0]),
    .response      (set_responses[31:0]),
    .x_load_en     (x_load_enable[0]),
    .x_load_addr   (x_load_row),
    .x_load_wdata  (x_load_data),
    .y_store_en    (y_store_enable[0]),
    .y_store_addr  (y_store_row),
    .y_store_rdata (y_store_set_data[127:0])
  );

  scale_scale_set u_set1 (
    .clk           (ap_clk),
    .clear         (clear),
    .enables       (set_enables[3:2]),
    .request       (set_requests[87:44]),
    .response      (set_responses[63:32]),
    .x_load_en     (x_load_enable[1]),
    .x_load_addr   (x_load_row),
    .x_load_wdata  (x_load_data),
    .y_store_en    (y_store_enable[1]),
    .y_store_addr  (y_store_row),
    .y_store_rdata (y_store_set_data[255:128])
  );

  scale_scale_set u_set2 (
    .clk           (ap_clk),
    .clear         (clear),
    .enables       (set_enables[5:4]),
    .request       (set_requests[131:88]),
    .response      (set_responses[95:64]),
    .x_load_en     (x_load_enable[2]),
    .x_load_addr   (x_load_row),
    .x_load_wdata  (x_load_data),
    .y_store_en    (y_store_enable[2]),
    .y_store_addr  (y_store_row),
    .y_store_rdata (y_store_set_data[383:256])
  );

  scale_scale_set u_set3 (
    .clk           (ap_clk),
    .clear         (clear),
    .enables       (set_enables[7:6]),
    .request       (set_requests[175:132]),
    .response      (set_responses[127:96]),
    .x_load_en     (x_load_enable[3]),
    .x_load_addr   (x_load_row),
    .x_load_wdata  (x_load_data),
    .y_store_en    (y_store_enable[3]),
    .y_store_addr  (y_store_row),
    .y_store_rdata (y_store_set_data[511:384])
  );

  scale_scale_set u_set4 (
    .clk           (ap_clk),
    .clear         (clear),
    .enables       (set_enables[9:8]),
    .request       (set_requests[219:176]),
    .response      (set_responses[159:128]),
    .x_load_en     (x_load_enable[4]),
    .x_load_addr   (x_load_row),
    .x_load_wdata  (x_load_data),
    .y_store_en    (y_store_enable[4]),
    .y_store_addr  (y_store_row),
    .y_store_rdata (y_store_set_data[639:512])
  );

  scale_scale_set u_set5 (
    .clk           (ap_clk),
    .clear         (clear),
    .enables       (set_enables[11:10]),
    .request       (set_requests[263:220]),
    .response      (set_responses[191:160]),
    .x_load_en     (x_load_enable[5]),
    .x_load_addr   (x_load_row),
    .x_load_wdata  (x_load_data),
    .y_store_en    (y_store_enable[5]),
    .y_store_addr  (y_store_row),
    .y_store_rdata (y_store_set_data[767:640])
  );

  scale_scale_set u_set6 (
    .clk           (ap_clk),
    .clear         (clear),
    .enables       (set_enables[13:12]),
    .request       (set_requests[307:264]),
    .response      (set_responses[223:192]),
    .x_load_en     (x_load_enable[6]),
    .x_load_addr   (x_load_row),
    .x_load_wdata  (x_load_data),
    .y_store_en    (y_store_enable[6]),
    .y_store_addr  (y_store_row),
    .y_store_rdata (y_store_set_data[895:768])
  );

  scale_scale_set u_set7 (
    .clk           (ap_clk),
    .clear         (clear),
    .enables       (set_enables[15:14]),
    .request       (set_requests[351:308]),
    .response      (set_responses[255:224]),
    .x_load_en     (x_load_enable[7]),
    .x_load_addr   (x_load_row),
    .x_load_wdata  (x_load_data),
    .y_store_en    (y_store_enable[7]),
    .y_store_addr  (y_store_row),
    .y_store_rdata (y_store_set_data[1023:896])
  );

  // ---- Store the status record -----------------------------------------------------------------

  wire         status_burst_valid;
  wire         status_burst_taken;
  wire  [63:0] status_burst_addr;
  wire   [7:0] status_burst_len;
  wire         status_beat_valid;
  wire         status_beat_ready;
  wire [127:0] status_beat_data;
  wire  [15:0] status_beat_strobes;
  wire         status_sent;

  olympus_status_writer #(
    .BUS_BITS (128)
  ) u_status (
    .clk          (ap_clk),
    .rst          (clear),
    .base         (status_base),
    .record       (status),
    .send         (send_status),
    .sent         (status_sent),
    .burst_valid  (status_burst_valid),
    .burst_taken  (status_burst_taken),
    .burst_addr   (status_burst_addr),
    .burst_len    (status_burst_len),
    .beat_valid   (status_beat_valid),
    .beat_ready   (status_beat_ready),
    .beat_data    (status_beat_data),
    .beat_strobes (status_beat_strobes)
  );

  // ---- m_axi_gmem0 -----------------------------------------------------------------------------

  wire gmem0_read_idle;
  wire gmem0_read_moved;
  wire gmem0_read_error;

  olympus_read_port #(
    .CHANNELS    (1),
    .BUS_BITS    (128),
    .OUTSTANDING (32),
    .PIPELINED   (1)
  ) u_gmem0_read (
    .clk            (ap_clk),
    .rst            (rst_q),
    .most_in_flight (most_in_flight),
    .idle           (gmem0_read_idle),
    .moved          (gmem0_read_moved),
    .error          (gmem0_read_error),
    .burst_valid    (x_load_burst_valid),
    .burst_taken    (x_load_burst_taken),
    .burst_addr     (x_load_burst_addr),
    .burst_len      (x_load_burst_len),
    .beat_valid     (x_load_beat_valid),
    .beat_data      (gmem0_read_data),
    .m_axi_arvalid  (m_axi_gmem0_ARVALID),
    .m_axi_arready  (m_axi_gmem0_ARREADY),
    .m_axi_arid     (m_axi_gmem0_ARID),
    .m_axi_araddr   (m_axi_gmem0_ARADDR),
    .m_axi_arlen    (m_axi_gmem0_ARLEN),
    .m_axi_arsize   (m_axi_gmem0_ARSIZE),
    .m_axi_arburst  (m_axi_gmem0_ARBURST),
    .m_axi_arlock   (m_axi_gmem0_ARLOCK),
    .m_axi_arcache  (m_axi_gmem0_ARCACHE),
    .m_axi_arprot   (m_axi_gmem0_ARPROT),
    .m_axi_arqos    (m_axi_gmem0_ARQOS),
    .m_axi_arregion (m_axi_gmem0_ARREGION),
    .m_axi_rvalid   (m_axi_gmem0_RVALID),
    .m_axi_rready   (m_axi_gmem0_RREADY),
    .m_axi_rid      (m_axi_gmem0_RID),
    .m_axi_rdata    (m_axi_gmem0_RDATA),
    .m_axi_rresp    (m_axi_gmem0_RRESP),
    .m_axi_rlast    (m_axi_gmem0_RLAST)
  );

  wire gmem0_write_idle;
  wire gmem0_write_moved;
  wire gmem0_write_error;

  olympus_write_port #(
    .CHANNELS    (2),
    .BUS_BITS    (128),
    .OUTSTANDING (32),
    .PIPELINED   (1)
  ) u_gmem0_write (
    .clk            (ap_clk),
    .rst            (rst_q),
    .most_in_flight (most_in_flight),
    .idle           (gmem0_write_idle),
    .moved          (gmem0_write_moved),
    .error          (gmem0_write_error),
    .burst_valid    ({status_burst_valid, y_store_burst_valid}),
    .burst_taken    ({status_burst_taken, y_store_burst_taken}),
    .burst_addr     ({status_burst_addr, y_store_burst_addr}),
    .burst_len      ({status_burst_len, y_store_burst_len}),
    .beat_valid     ({status_beat_valid, y_store_beat_valid}),
    .beat_ready     ({status_beat_ready, y_store_beat_ready}),
    .beat_data      ({status_beat_data, y_store_beat_data}),
    .beat_strobes   ({status_beat_strobes, y_store_beat_strobes}),
    .m_axi_awvalid  (m_axi_gmem0_AWVALID),
    .m_axi_awready  (m_axi_gmem0_AWREADY),
    .m_axi_awid     (m_axi_gmem0_AWID),
    .m_axi_awaddr   (m_axi_gmem0_AWADDR),
    .m_axi_awlen    (m_axi_gmem0_AWLEN),
    .m_axi_awsize   (m_axi_gmem0_AWSIZE),
    .m_axi_awburst  (m_axi_gmem0_AWBURST),
    .m_axi_awlock   (m_axi_gmem0_AWLOCK),
    .m_axi_awcache  (m_axi_gmem0_AWCACHE),
    .m_axi_awprot   (m_axi_gmem0_AWPROT),
    .m_axi_awqos    (m_axi_gmem0_AWQOS),
    .m_axi_awregion (m_axi_gmem0_AWREGION),
    .m_axi_wvalid   (m_axi_gmem0_WVALID),
    .m_axi_wready   (m_axi_gmem0_WREADY),
    .m_axi_wdata    (m_axi_gmem0_WDATA),
    .m_axi_wstrb    (m_axi_gmem0_WSTRB),
    .m_axi_wlast    (m_axi_gmem0_WLAST),
    .m_axi_bvalid   (m_axi_gmem0_BVALID),
    .m_axi_bready   (m_axi_gmem0_BREADY),
    .m_axi_bid      (m_axi_gmem0_BID),
    .m_axi_bresp    (m_axi_gmem0_BRESP)
  );

  // ---- Run control -----------------------------------------------------------------------------

  wire         counting;
  wire [255:0] counts;

  // Guard 0: the core left a word of `y` unwritten; without `full: true` such words are zero
  wire        guard_fired;
  wire [23:0] guard_number;

  olympus_first_breach #(
    .COUNT   (1),
    .NUMBERS (24'd0)
  ) u_first_breach (
    .clk      (ap_clk),
    .rst      (clear),
    .breaches (core0_breaches | core1_breaches | core2_breaches | core3_breaches),
    .fired    (guard_fired),
    .number   (guard_number)
  );

  olympus_run_control #(
    .PLAN_ID     (32'h107cdfe3),
    .WIPE_CYCLES (0)
  ) u_run (
    .clk               (ap_clk),
    .rst               (rst_q),
    .start             (run_start),
    .stop              (run_stop),
    .idle              (run_idle),
    .done              (run_done),
    .no_jobs           (jobs == 32'd0),
    .buffer_misaligned (|{y_base[3:0], x_base[3:0]}),
    .status_misaligned (|status_base[6:0]),
    .clear             (clear),
    .core_rst          (core_rst),
    .running           (running),
    .work_finished     (all_jobs_finished & y_store_written),
    .bus_idle          (gmem0_read_idle & gmem0_write_idle),
    .read_error        (gmem0_read_error),
    .write_error       (gmem0_write_error),
    .guard_fired       (guard_fired),
    .guard_number      (guard_number),
    .counting          (counting),
    .counts            (counts),
    .suspects          (32'd0),
    .jobs_started      (jobs_started),
    .jobs_finished     (jobs_finished),
    .status            (status),
    .send_status       (send_status),
    .status_sent       (status_sent)
  );

  // ---- Who waits for what, for diagnosing a stall ----------------------------------------------

  wire core0_in_job = |core_uses[1:0];
  wire core1_in_job = |core_uses[3:2];
  wire core2_in_job = |core_uses[5:4];
  wire core3_in_job = |core_uses[7:6];
  wire x_waits_for_data = x_load_busy & x_load_has_set & ~x_load_valid;
  wire x_waits_for_set = x_load_busy & x_load_valid & ~x_load_has_set;
  wire y_waits_for_room = y_store_has_set & ~y_store_room;
  wire gmem0_waits_for_read = ~gmem0_read_idle;
  wire gmem0_waits_for_write = ~gmem0_write_idle;

  assign waits[0]    = core0_in_job;
  assign waits[1]    = core1_in_job;
  assign waits[2]    = core2_in_job;
  assign waits[3]    = core3_in_job;
  assign waits[4]    = x_waits_for_data;
  assign waits[5]    = x_waits_for_set;
  assign waits[6]    = y_waits_for_room;
  assign waits[7]    = gmem0_waits_for_read;
  assign waits[8]    = gmem0_waits_for_write;
  assign waits[31:9] = 23'd0;

  olympus_counters #(
    .HALVES    (2),
    .BUS_BYTES (16)
  ) u_counters (
    .clk      (ap_clk),
    .rst      (clear),
    .counting (counting),
    .busy     (core0_in_job | core1_in_job | core2_in_job | core3_in_job),
    .starved  (x_waits_for_data),
    .blocked  (y_waits_for_room),
    .beats    ({gmem0_write_moved, gmem0_read_moved}),
    .counts   (counts)
  );

  // Left unread on purpose.
  wire [63:0] unused_bits = {arguments[127:96], arguments[191:160]};

endmodule

`default_nettype wire
