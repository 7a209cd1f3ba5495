// Random jobs for `olympus_fill_guard`, against a bit for each word. Some are cut short by a reset.
module bench #(parameter PORTS = 2, HEIGHT = 5, BLOCK = 0);
  localparam BITS = HEIGHT > 1 ? $clog2(HEIGHT) : 1;

  reg clk = 0, rst = 1, done = 0;
  reg [PORTS-1:0] writes = 0;
  reg [PORTS*BITS-1:0] addr = 0;
  reg [HEIGHT-1:0] written = 0;
  reg [2:0] due = 0;
  wire sweeping, unfilled;
  integer cycle, port, word, seed = 1, resetting = 8, good = 0, bad = 0, cut = 0;

  olympus_fill_guard #(.PORTS(PORTS), .ADDR_BITS(BITS), .HEIGHT(HEIGHT), .BLOCK(BLOCK)) u_guard (.*);

  function integer below(input integer limit);
    below = $unsigned($random(seed)) % limit;
  endfunction

  initial begin
    for (cycle = 0; cycle < 3000 * (10 + HEIGHT / 8); cycle = cycle + 1) begin
      // A bad job ends the run, and a reset comes before the next.
      if (due[2]) resetting = 9;
      else if (resetting == 0 && below(100 + 10 * HEIGHT) == 0) {resetting, cut} = {32'd8, cut + 32'd1};
      rst = resetting > 0 && resetting <= 8;
      if (resetting == 0 && unfilled !== due[2] || due[2] && unfilled !== 1'b1)
        $fatal(1, "cycle %0d: unfilled is %b", cycle, unfilled);
      {writes, done} = 0;
      if (resetting == 0 && !sweeping && due == 0) begin
        for (port = 0; port < PORTS; port = port + 1) begin
          word = below(HEIGHT);
          addr[port*BITS +: BITS] = word;
          writes[port] = below(4) != 0;
          if (writes[port]) written[word] = 1'b1;
        end
        done = below(&written ? 2 : 12 * HEIGHT) == 0;
      end
      due = rst ? 0 : {due[1:0], done && !(&written)};
      if (done) {good, bad} = {good + (&written), bad + !(&written)};
      if (done || rst) written = 0;
      if (resetting > 0) resetting = resetting - 1;
      #1 clk = 1;
      #1 clk = 0;
    end
    if (good < 10 || bad < 10 || cut < 10) $fatal(1, "only %0d, %0d and %0d jobs", good, bad, cut);
    $display("all right");
  end
endmodule
