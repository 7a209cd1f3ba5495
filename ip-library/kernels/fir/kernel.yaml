description: A bank of complex float32 FIR filters, in the time domain
parameters:
  - {name: length, default: 1024, range: [1, 1048576], about: the most samples in a series}
  - {name: taps, default: 128, range: [1, 4096], about: the most taps in a filter}
  - {name: lanes, default: 4, range: [1, 64], about: complex products a cycle}
requires:
  - {that: taps <= 256 * lanes, else: "a lane holds at most 256 taps"}
let:
  depth: ceil(taps, lanes)
  outputs: length + taps - 1
verilog: {BITS: clog2(length + depth * lanes + 1), LANES: lanes, DEPTH: depth}
exact_shapes: true
calls: [lfilter, convolve]
core:
  name: fir
  top: olympus_fir
  resources:
    lut: $(925 + lanes * (1415 + 73 * ceil(depth, 32)))
    ff: $(840 + lanes * (705 + 30 * ceil(depth, 32)))
    dsp: $(8 * lanes)
  latency: $(depth * (lanes + outputs) + 2 * clog2(2 * lanes) + 18)
  arrays:
    - {name: x, shape: [$(length), 2], role: in, type: float32}
    - {name: h, shape: [$(taps), 2], role: in, type: float32}
    - {name: y, shape: [$(outputs), 2], role: out, type: float32}
  scalars:
    - {name: n, default: $(length), range: [0, $(length)]}
    - {name: m, default: $(taps), range: [1, $(taps)]}
