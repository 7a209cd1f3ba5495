// The highest FRACTION + 8 bits of the product of two significands, 1.a and 1.b.
//
// A float32's is rounded down. A float64's leaves out the lowest partial products, and so takes
// five DSPs of 26 x 17 bits and is up to 8 units too low. Latency: 4 cycles. One product a cycle.

`timescale 1ns / 1ps
`default_nettype none

module olympus_real_significand #(
  parameter FRACTION = 52
) (
  input  wire                clk,
  input  wire [FRACTION-1:0] a,
  input  wire [FRACTION-1:0] b,
  output reg  [FRACTION+7:0] product
);

  localparam LEGAL = FRACTION == 23 || FRACTION == 52;

  generate if (!LEGAL) begin : g_illegal
    parameters_must_be_LEGAL u_error ();
  end endgenerate

  reg [FRACTION-1:0] a_q, b_q;
  always @(posedge clk) {a_q, b_q} <= {a, b};

  wire [FRACTION:0] x = {1'b1, a_q};
  wire [FRACTION:0] y = {1'b1, b_q};

  generate
    if (FRACTION == 23) begin : g_single
      reg [40:0] high_q;
      reg [30:0] low_q;
      reg [40:0] sum_q;

      always @(posedge clk) begin
        high_q  <= x * y[23:7];
        low_q   <= x * y[6:0];
        sum_q   <= high_q + {17'd0, low_q[30:7]};
        product <= sum_q[40:10];
      end

      wire unused = &{1'b0, low_q[6:0], sum_q[9:0]};
    end else begin : g_double
      // Each is named after its pieces of x and y, the highest being 0. The product's unit is 2^46.
      reg [42:0] x0y0_q, x0y1_q, x0y2_q, x1y0_q, x1y1_q;
      reg  [9:0] ends_q;
      reg [59:0] upper_q;
      reg [34:0] lower_q;

      always @(posedge clk) begin
        x0y0_q <= x[52:27] * y[52:36];
        x0y1_q <= x[52:27] * y[35:19];
        x0y2_q <= x[52:27] * y[18:2];
        x1y0_q <= x[26:1] * y[52:36];
        x1y1_q <= x[26:1] * y[35:19];
        ends_q <= (y[1] ? {2'd0, x[52:45]} : 10'd0) + (y[0] ? {3'd0, x[52:46]} : 10'd0)
                + (x[0] ? {3'd0, y[52:46]} : 10'd0);

        upper_q <= {x0y0_q, x1y1_q[42:26]} + {17'd0, x0y1_q};
        lower_q <= {1'b0, x1y0_q[42:9]} + {9'd0, x0y2_q[42:17]} + {25'd0, ends_q};
        product <= upper_q + {25'd0, lower_q};
      end

      wire unused = &{1'b0, x1y1_q[25:0], x1y0_q[8:0], x0y2_q[16:0]};
    end
  endgenerate

endmodule

`default_nettype wire
