description: A scalar Kalman filter over many interleaved float32 series
parameters:
  - {name: steps, default: 256, range: [1, 1048576], about: the time steps in a job}
  - {name: series, default: 16, range: [1, 4096], about: the series in a job}
  - {name: lanes, default: 1, range: [1, 32], about: samples a cycle; it divides `series`}
  - {name: chain, default: "false", choices: {"false": 0, "true": 1}, about: whether series may go on in the next job}
  - {name: gaps, default: "false", choices: {"false": 0, "true": 1}, about: "whether a NaN is a missing value, and each series has its own start"}
requires:
  - {that: chain + gaps < 2, else: "with `gaps`, a series goes on from `x` and `p`, and not by `chain`"}
  - {that: series % lanes == 0, else: "`series` must be a multiple of `lanes`"}
  - {that: series <= 256 * lanes, else: "a lane holds at most 256 series"}
  - {that: steps * series <= pow2(24), else: "a job holds at most 16,777,216 samples"}
let: {rows: series / lanes}
verilog: {STEPS: steps, ROWS: rows, LANES: lanes, CHAIN: chain}
exact_shapes: true
series: [z]
chained_by: n
calls: [kalman_filter]
core:
  name: kalman
  top: olympus_kalman
  stateful: $(chain)
  resources:
    lut: $(2490 + lanes * (990 + 52 * ceil(rows, 32)))
    ff: $(1470 + 788 * lanes)
    dsp: $(18 + 3 * lanes)
  latency: $((steps - 1) * max(rows, 6) + rows + 57)
  arrays:
    - {name: z, shape: [$(steps), $(series)], role: in, type: float32, partition: {kind: cyclic, dim: 2, factor: $(lanes)}}
    - {name: x, shape: [$(steps), $(series)], role: out, type: float32, partition: {kind: cyclic, dim: 2, factor: $(lanes)}}
  scalars:
    - {name: n, default: $(steps), range: [0, $(if(chain, pow2(32) - 1, steps))]}
    - {name: q, type: float32, default: 1e-5, range: [0, 3.4e38]}
    - {name: r, type: float32, default: 1e-2, range: [0, 3.4e38]}
    - {name: x0, type: float32, default: 0}
    - {name: p0, type: float32, default: 1, range: [0, 3.4e38]}
instead:
  when: gaps
  verilog: {STEPS: steps, ROWS: rows, LANES: lanes}
  core:
    name: kalman
    top: olympus_kalman_gaps
    resources:
      lut: $(150 + lanes * (4790 + 100 * ceil(rows, 32)))
      ff: $(170 + 4370 * lanes)
      dsp: $(9 * lanes)
    latency: $((steps - 1) * max(rows, 48) + rows + 52)
    arrays:
      - {name: z, shape: [$(steps), $(series)], role: in, type: float32, partition: {kind: cyclic, dim: 2, factor: $(lanes)}}
      - {name: x0, height: $(series), role: in, type: float32, partition: {kind: cyclic, factor: $(lanes)}}
      - {name: p0, height: $(series), role: in, type: float32, partition: {kind: cyclic, factor: $(lanes)}}
      - {name: x, shape: [$(steps), $(series)], role: out, type: float32, partition: {kind: cyclic, dim: 2, factor: $(lanes)}}
      - {name: p, height: $(series), role: out, type: float32, partition: {kind: cyclic, factor: $(lanes)}}
    scalars:
      - {name: n, default: $(steps), range: [0, $(steps)]}
      - {name: q, type: float32, default: 1e-5, range: [0, 3.4e38]}
      - {name: r, type: float32, default: 1e-2, range: [0, 3.4e38]}
