{%- let a = it.takes.name.as_str() -%}
{%- let b = it.gives.name.as_str() -%}
// The {{ it.operator }} operator `{{ it.name }}`. As written, it passes each element on.
//
// A transfer with TLAST high is a mark, and carries no element. Each mark goes on, with its TUSER,
// after the results of the elements before it. TUSER high says that the stream ends.

`timescale 1ns / 1ps
`default_nettype none

module {{ it.name }} (
  input  wire ap_clk,
  input  wire ap_rst_n,
{%- for scalar in it.scalars %}
  input  wire [{{ scalar.bits - 1 }}:0] {{ scalar.name }},
{%- endfor %}
{%- for table in it.constants %}

  // A table from the host. A word comes one cycle after its address, and stays until the next.
  output wire [{{ table.address_bits() - 1 }}:0] {{ table.name }}_address0,
  output wire {{ table.name }}_ce0,
  input  wire [{{ table.bits - 1 }}:0] {{ table.name }}_q0,
{%- endfor %}
{%- for memory in it.state %}

  // State of this replica. A word comes one cycle after its address, and stays until the next.
  output wire [{{ memory.address_bits() - 1 }}:0] {{ memory.name }}_address0,
  output wire {{ memory.name }}_ce0,
  output wire {{ memory.name }}_we0,
  output wire [{{ memory.bits - 1 }}:0] {{ memory.name }}_d0,
  input  wire [{{ memory.bits - 1 }}:0] {{ memory.name }}_q0,
{%- endfor %}
{%- for array in it.external %}

  // State of this replica in external memory: word n is at byte {{ array.bits / 8 }} n. Await a write's response
  // before reading that word.
  output wire [31:0] m_axi_{{ array.name }}_ARADDR,
  output wire m_axi_{{ array.name }}_ARVALID,
  input  wire m_axi_{{ array.name }}_ARREADY,
  input  wire [{{ array.bits - 1 }}:0] m_axi_{{ array.name }}_RDATA,
  input  wire m_axi_{{ array.name }}_RVALID,
  output wire m_axi_{{ array.name }}_RREADY,
  output wire [31:0] m_axi_{{ array.name }}_AWADDR,
  output wire m_axi_{{ array.name }}_AWVALID,
  input  wire m_axi_{{ array.name }}_AWREADY,
  output wire [{{ array.bits - 1 }}:0] m_axi_{{ array.name }}_WDATA,
  output wire m_axi_{{ array.name }}_WVALID,
  input  wire m_axi_{{ array.name }}_WREADY,
  input  wire m_axi_{{ array.name }}_BVALID,
  output wire m_axi_{{ array.name }}_BREADY,
{%- endfor %}

  input  wire [{{ it.takes.bits - 1 }}:0] {{ a }}_TDATA,
  input  wire {{ a }}_TLAST,
  input  wire {{ a }}_TUSER,
  input  wire {{ a }}_TVALID,
  output wire {{ a }}_TREADY,

  output reg  [{{ it.gives.bits - 1 }}:0] {{ b }}_TDATA,
  output reg  {{ b }}_TLAST,
  output reg  {{ b }}_TUSER,
  output reg  {{ b }}_TVALID,
  input  wire {{ b }}_TREADY
);

  // Begin phase: it runs when the first transfer of a stream is offered, by when the tables are
  // loaded. Set your registers here too.
  reg beginning_q;
  reg [{{ it.state_bits() - 1 }}:0] word_q;

  wire advance = {{ b }}_TREADY || !{{ b }}_TVALID;
  wire is_mark = {{ a }}_TLAST;

  assign {{ a }}_TREADY = advance && !beginning_q;
{%- for memory in it.state %}

  assign {{ memory.name }}_ce0      = beginning_q && {1'b0, word_q} < {{ it.state_bits() + 1 }}'d{{ memory.words }};
  assign {{ memory.name }}_we0      = beginning_q;
  assign {{ memory.name }}_address0 = word_q[{{ memory.address_bits() - 1 }}:0];
  assign {{ memory.name }}_d0       = {{ memory.bits }}'d0;
{%- endfor %}
{%- if !it.external.is_empty() %}

  wire word_is_cleared;
{%- for array in it.external %}
{%- let n = array.name.as_str() %}

  reg {{ n }}_addressed_q, {{ n }}_sent_q, {{ n }}_answered_q;

  wire {{ n }}_clearing = beginning_q && {{ a }}_TVALID && {1'b0, word_q} < {{ it.state_bits() + 1 }}'d{{ array.words }};

  assign m_axi_{{ n }}_ARADDR  = 32'd0;
  assign m_axi_{{ n }}_ARVALID = 1'b0;
  assign m_axi_{{ n }}_RREADY  = 1'b1;
  assign m_axi_{{ n }}_AWADDR  = { {{- 32 - it.state_bits() }}'d0, word_q} << {{ array.byte_shift() }};
  assign m_axi_{{ n }}_AWVALID = {{ n }}_clearing && !{{ n }}_addressed_q;
  assign m_axi_{{ n }}_WDATA   = {{ array.bits }}'d0;
  assign m_axi_{{ n }}_WVALID  = {{ n }}_clearing && !{{ n }}_sent_q;
  assign m_axi_{{ n }}_BREADY  = 1'b1;

  always @(posedge ap_clk) begin
    if (m_axi_{{ n }}_AWVALID && m_axi_{{ n }}_AWREADY) {{ n }}_addressed_q <= 1'b1;
    if (m_axi_{{ n }}_WVALID && m_axi_{{ n }}_WREADY) {{ n }}_sent_q <= 1'b1;
    if (m_axi_{{ n }}_BVALID) {{ n }}_answered_q <= 1'b1;
    if (!ap_rst_n || word_is_cleared) { {{- n }}_addressed_q, {{ n }}_sent_q, {{ n }}_answered_q} <= 3'd0;
  end
{%- endfor %}

  assign word_is_cleared = beginning_q
{%- for array in it.external %} && ({{ array.name }}_answered_q || !{{ array.name }}_clearing){% endfor %};
{%- endif %}
{%- for table in it.constants %}

  assign {{ table.name }}_ce0      = 1'b0;
  assign {{ table.name }}_address0 = {{ table.address_bits() }}'d0;
{%- endfor %}

  // Compute phase: the outcome for `element`{% if it.may_drop() %}, and whether it goes on{% endif %}.
  wire [{{ it.takes.bits - 1 }}:0] element = {{ a }}_TDATA;
  wire [{{ it.gives.bits - 1 }}:0] outcome = {{ it.copied() }};
{%- if it.may_drop() %}
  wire passes = 1'b1;
{%- endif %}

  always @(posedge ap_clk) begin
    if (beginning_q && {{ a }}_TVALID{% if !it.external.is_empty() %} && word_is_cleared{% endif %}) begin
      word_q <= word_q + 1'b1;
      if (word_q == {{ it.state_bits() }}'d{{ it.state_words() - 1 }}) beginning_q <= 1'b0;
    end

    if (advance) begin
      {{ b }}_TVALID <= {{ a }}_TVALID && {{ a }}_TREADY{% if it.may_drop() %} && (is_mark || passes){% endif %};
      {{ b }}_TDATA  <= outcome;
      {{ b }}_TLAST  <= is_mark;
      {{ b }}_TUSER  <= {{ a }}_TUSER;
    end

    // End phase: to give last results, hold this mark back until they have gone, and set `at_end`.
    if (!ap_rst_n || ({{ a }}_TVALID && {{ a }}_TREADY && is_mark && {{ a }}_TUSER)) begin
      beginning_q <= 1'b1;
      word_q      <= {{ it.state_bits() }}'d0;
    end
    if (!ap_rst_n) {{ b }}_TVALID <= 1'b0;
  end

  wire unused_so_far = &{1'b0, element
{%- for scalar in it.scalars %}, {{ scalar.name }}{% endfor %}
{%- for table in it.constants %}, {{ table.name }}_q0{% endfor %}
{%- for array in it.external %}, m_axi_{{ array.name }}_ARREADY, m_axi_{{ array.name }}_RDATA, m_axi_{{ array.name }}_RVALID{% endfor %}
{%- for memory in it.state %}, {{ memory.name }}_q0{% endfor -%}
  };

endmodule

`default_nettype wire
