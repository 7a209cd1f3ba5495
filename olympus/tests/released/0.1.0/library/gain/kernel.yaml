description: Multiplies by a gain
parameters:
  - {name: length, default: 64, range: [2, 4096], about: words in a job}
  - {name: size, default: small, choices: {small: 8, large: 32}, about: of a word}
  - {name: taps, default: pair, choices: {pair: [0.5, 0.5], triple: [0.25, 0.5, 0.25]}, about: a table}
requires:
  - {that: length % 2 == 0 && (length >= 2 || 1 / 0), else: "`length` must be even"}
let:
  rows: length / 2
  sums: sum(i, 4, i * i)
verilog: {ROWS: rows, WIDTH: size}
core:
  name: gain
  top: gain
  resources:
    lut: $(20 + 3 * size)
    ff: $(sums + pow2(clog2(length - 1)) + count(taps))
    dsp: $(ceil(size, 17))
    bram18: $(if(size > 8, max(2, 3), min(0, 1)))
  latency: $(2 * rows)
  stateful: $(length > 4000)
  arrays:
    - {name: x, height: $(length), role: in, partition: {kind: cyclic, factor: $(1 + 1)}}
    - {name: y, height: $(length), role: out, full: true, partition: {kind: cyclic, factor: 2}}
  scalars: [{name: gain, default: 3}]
