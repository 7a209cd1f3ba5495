{%- let a = it.takes.name.as_str() -%}
{%- let b = it.gives.name.as_str() -%}
// The {{ it.operator }} operator `{{ it.name }}`, for Vitis HLS. As written, it passes each element on.
//
// A transfer with `last` set is a mark, and carries no element. Each mark goes on, with its `user`,
// after the results of the elements before it. `user` set says that the stream ends.

#include <ap_axi_sdata.h>
#include <ap_int.h>
#include <hls_stream.h>

using {{ a }}_transfer = ap_axiu<{{ it.takes.bits }}, 1, 0, 0>;
using {{ b }}_transfer = ap_axiu<{{ it.gives.bits }}, 1, 0, 0>;

// One call is one stream.
void {{ it.name }}(hls::stream<{{ a }}_transfer> &{{ a }}, hls::stream<{{ b }}_transfer> &{{ b }}
{%- for memory in it.state.iter().chain(it.external.iter()) %},
    ap_uint<{{ memory.bits }}> {{ memory.name }}[{{ memory.words }}]
{%- endfor %}
{%- for table in it.constants %},
    const ap_uint<{{ table.bits }}> {{ table.name }}[{{ table.words }}]
{%- endfor %}
{%- for scalar in it.scalars %},
    ap_uint<{{ scalar.bits }}> {{ scalar.name }}
{%- endfor -%}
) {
#pragma HLS interface mode=ap_ctrl_none port=return
#pragma HLS interface mode=axis port={{ a }}
#pragma HLS interface mode=axis port={{ b }}
{%- for memory in it.state %}
#pragma HLS interface mode=ap_memory port={{ memory.name }}
{%- endfor %}
{%- for array in it.external %}
#pragma HLS interface mode=m_axi port={{ array.name }} offset=off bundle={{ array.name }}
{%- endfor %}
{%- for table in it.constants %}
#pragma HLS interface mode=ap_memory port={{ table.name }}
{%- endfor %}
{%- for scalar in it.scalars %}
#pragma HLS interface mode=ap_none port={{ scalar.name }}
{%- endfor %}

  // Begin phase. The tables are loaded only once the first transfer has come.
{%- for memory in it.state.iter().chain(it.external.iter()) %}
  for (int word = 0; word < {{ memory.words }}; ++word) {{ memory.name }}[word] = 0;
{%- endfor %}

  {{ b }}_transfer giving;
  giving.user = 0;
  while (true) {
#pragma HLS pipeline II=1 style=flp
    const {{ a }}_transfer taken = {{ a }}.read();
    if (taken.last && taken.user) break;

    // Compute phase: the outcome for `element`{% if it.may_drop() %}, and whether it goes on{% endif %}. A mark must change no state.
    const ap_uint<{{ it.takes.bits }}> element = taken.data;
    const ap_uint<{{ it.gives.bits }}> outcome = element;
{%- if it.may_drop() %}
    const bool passes = true;
{%- endif %}

    giving.data = outcome;
    giving.keep = giving.strb = taken.last ? 0 : -1;
    giving.last = taken.last;
    {% if it.may_drop() %}if (taken.last || passes) {% endif %}{{ b }}.write(giving);
  }

  // End phase: write any last results here, with `last` clear, and set `at_end`.

  giving.keep = giving.strb = 0;
  giving.last = 1;
  giving.user = 1;
  {{ b }}.write(giving);
}
