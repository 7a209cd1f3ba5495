  localparam BITS = 16 * FIELDS, FIRST = INTERVAL - WORDS, DEPTH = LATENCY - INTERVAL + 1;
  localparam WRITTEN_AT = EARLY_OUTPUT ? DEPTH / 2 : DEPTH;

  reg      [31:0] step, now;
  reg   [DEPTH:1] valid, last;
  reg  [BITS-1:0] sampled, sum, results [0:1023];
  reg      [31:0] indices [0:1023];
  reg      [31:0] index1;
  reg      [15:0] offset1;
  wire [BITS-1:0] direct, fetched;
  wire     [15:0] offset, key_word;
  wire            has_input, has_room, resumes;
  reg             is_held;

  // The first stage
  wire     [31:0] index = step - FIRST;
  wire            reads = ap_start && step >= FIRST;
  wire            needs = reads && !(SKIPS_INPUT && index == 1 && sampled[0]);

  // The stage that writes
  wire      [9:0] slot   = now - (WRITTEN_AT - 1);
  wire     [31:0] place  = indices[slot];
  wire [BITS-1:0] result = results[slot];
  wire [BITS-1:0] total  = (place == 0 ? 0 : sum) + result;
  wire            writes = valid[WRITTEN_AT] && !(SKIPS_OUTPUT && place == 1 && result[0]);

  wire go    = (!needs || has_input) && (!writes || has_room) && !is_held;
  wire takes = go && needs;
  wire gives = go && writes;
  wire ends  = gives && last[WRITTEN_AT];

  assign ap_ready = go && ap_start && step == INTERVAL - 1;
  assign ap_done  = go && last[DEPTH] || is_held;

  always @(posedge ap_clk) begin
    if (go) begin
      if (ap_start) step <= ap_ready ? 0 : step + 1;
      if (takes) sampled <= direct;
      if (writes) sum <= total;
      {valid, last}     <= {valid[DEPTH-1:1], reads, last[DEPTH-1:1], ap_ready};
      {index1, offset1} <= {index, offset};
      now               <= now + 1;
      results[now[9:0]] <= 3 * fetched + index1 + offset1 + key_word;
      indices[now[9:0]] <= index1;
    end
    is_held <= ap_done && !resumes;
    if (ap_rst) {step, now, valid, last, is_held} <= 0;
  end
