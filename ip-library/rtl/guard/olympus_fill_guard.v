// Checks that each job writes every word of a memory, in any order and any number of times.
//
// Each word has a bit, which a write sets to the job's mark. The writes that change a bit are
// counted. A good job leaves all bits alike, so the next only needs the other mark. After a job that
// was bad or cut short, a reset starts a sweep of HEIGHT cycles that makes them alike again.
// `unfilled` is a pulse, three cycles after `done`. Jobs may follow each other with no gap.

`timescale 1ns / 1ps
`default_nettype none

module olympus_fill_guard #(
  parameter PORTS     = 2,
  parameter ADDR_BITS = 6,
  parameter HEIGHT    = 50,
  parameter BLOCK     = 0
) (
  input  wire                       clk,
  input  wire                       rst,

  // Every address is below HEIGHT
  input  wire           [PORTS-1:0] writes,
  input  wire [PORTS*ADDR_BITS-1:0] addr,
  input  wire                       done,

  // No job may start while this is high
  output wire                       sweeping,
  output wire                       unfilled
);

  localparam LEGAL = (PORTS == 1 || PORTS == 2) && HEIGHT >= 1 && ADDR_BITS >= 1 && ADDR_BITS <= 31
    && ADDR_BITS >= $clog2(HEIGHT) && (BLOCK == 0 || BLOCK == 1);

  generate if (!LEGAL) begin : g_illegal
    parameters_must_be_LEGAL u_error ();
  end endgenerate

  localparam [ADDR_BITS:0] ALL = HEIGHT[ADDR_BITS:0];

  reg mark_q, dirty_q, sweeping_q;

  // One cycle after the core's ports, two, and three
  reg [ADDR_BITS-1:0] addr0_q, addr1_q;
  reg           [1:0] writes_q, wrote_q, old_q, step_q;
  reg                 done_q, ending_q, ended_q, swept_q, marked_q;
  reg   [ADDR_BITS:0] count_q;

  // The bits outlast a reset, and so must what is known of them.
  initial {mark_q, dirty_q, sweeping_q, done_q, ending_q, ended_q} = 6'b10_0000;
  initial {writes_q, wrote_q, step_q, count_q} = 0;
  // Without a value here, Yosys moves the addresses into the RAM, and takes eight times the LUTs.
  initial {addr0_q, addr1_q} = 0;

  wire [1:0] sets   = {writes_q[1], writes_q[0] && !(writes_q[1] && addr0_q == addr1_q)};
  wire [1:0] firsts = wrote_q & (old_q ^ {2{marked_q}});
  wire [1:0] step   = sweeping_q ? 2'd1 : step_q;

  wire [ADDR_BITS+1:0] total       = {1'b0, count_q} + {{ADDR_BITS{1'b0}}, step};
  wire                 starts_over = rst && dirty_q && !sweeping_q;
  wire                 unused_bits = total[ADDR_BITS+1];

  // Whether `total` is ALL, without waiting for the adder
  wire is_all = step[1] ? count_q == ALL - 2 : step[0] ? count_q == ALL - 1 : count_q == ALL;

  assign sweeping = sweeping_q;
  assign unfilled = ended_q && !is_all;

  always @(posedge clk) begin
    writes_q <= {PORTS > 1 && writes[PORTS-1] && !rst, sweeping_q || (writes[0] && !rst)};
    addr0_q  <= sweeping_q ? count_q[ADDR_BITS-1:0] : addr[0 +: ADDR_BITS];
    addr1_q  <= addr[(PORTS-1)*ADDR_BITS +: ADDR_BITS];
    done_q   <= sweeping_q ? is_all : done && !rst;
    swept_q  <= sweeping_q;

    wrote_q  <= swept_q ? 2'b00 : sets;
    ending_q <= done_q && !swept_q;
    marked_q <= mark_q;
    if (done_q) mark_q <= !mark_q;

    step_q  <= sweeping_q ? 2'd0 : {&firsts, ^firsts};
    ended_q <= ending_q && !sweeping_q;

    count_q    <= total[ADDR_BITS:0];
    dirty_q    <= !sweeping_q && (ended_q ? !is_all : dirty_q || step_q != 2'd0);
    sweeping_q <= sweeping_q ? !is_all : starts_over;
    if (sweeping_q ? is_all : ended_q || starts_over) count_q <= 0;
  end

  generate
    if (BLOCK != 0) begin : g_block
      (* ram_style = "block" *) reg bits[0:HEIGHT-1];
      // Block RAM powers up as zeros. Synthesis would be slow to unroll the loop that says so.
`ifndef SYNTHESIS
      integer i;
      initial for (i = 0; i < HEIGHT; i = i + 1) bits[i] = 1'b0;
`endif
      always @(posedge clk) begin
        if (sets[0]) begin
          old_q[0]      <= bits[addr0_q];
          bits[addr0_q] <= mark_q;
        end
      end
      always @(posedge clk) begin
        if (PORTS > 1 && sets[1]) begin
          old_q[1]      <= bits[addr1_q];
          bits[addr1_q] <= mark_q;
        end
      end
    end else begin : g_luts
      // LUT memory has one write port, so a word's bit is the XOR of a bank for each.
      wire [1:0] own, from_bank;
      wire [1:0] others = PORTS > 1 ? {from_bank[0], from_bank[1]} : 2'b00;

      always @(posedge clk) old_q <= own ^ others;

      genvar port;
      for (port = 0; port < 2; port = port + 1) begin : g_bank
        olympus_bit_ram #(.ADDR_BITS(ADDR_BITS), .HEIGHT(HEIGHT)) u_bits (
          .clk         (clk),
          .write       (sets[port]),
          .addr        (port == 0 ? addr0_q : addr1_q),
          .wdata       (others[port] ^ mark_q),
          .rdata       (own[port]),
          .other_addr  (port == 0 ? addr1_q : addr0_q),
          .other_rdata (from_bank[port])
        );
      end
    end
  endgenerate

endmodule

`default_nettype wire
