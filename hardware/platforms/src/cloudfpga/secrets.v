// What a simulated node is supplied with: the root key 00 01 ... 1f, and entropy from the model.

module olympus_secrets (
  input  wire         clk,
  output wire [255:0] root_key,
  output reg          entropy_valid,
  output wire  [31:0] entropy
);

  assign root_key = 256'h1f1e1d1c1b1a191817161514131211100f0e0d0c0b0a09080706050403020100;
  assign entropy  = olympus_role_harness.entropy;

  always @(posedge clk) entropy_valid <= entropy[31];

endmodule
