description: The dynamic time warping distance of two float32 series
parameters:
  - {name: length, default: 1024, range: [2, 1048576], about: the most samples in a series}
  - {name: lanes, default: 8, range: [2, 256], about: "cells a cycle, a power of two"}
  - {name: metric, default: squared, choices: {squared: 1, absolute: 0}, about: the cost of matching two samples}
requires:
  - {that: lanes == pow2(clog2(lanes)), else: "`lanes` must be a power of two"}
  - {that: lanes <= length, else: "`lanes` must not exceed `length`"}
let:
  near: if(metric, 26, 27 + clog2(length) / 2)
  width: if(metric, 2 * near, near) + clog2(length) + 2
  strips: ceil(length, lanes)
  root: if(metric, width / 2 + 26, 0)
verilog: {LENGTH: length, LANES: lanes, SQUARED: metric}
exact_shapes: true
series: [a, b]
calls: [distance, distance_matrix]
core:
  name: dtw
  top: olympus_dtw
  resources:
    lut: $(620 + 8 * width + lanes * (100 + 7 * width / 2))
    ff: $(if(metric, 470, 335) + 7 * width + lanes * (if(metric, 343, 320) + 3 * width))
    dsp: $(2 * lanes * metric)
  latency: $(length + (strips - 1) * max(length, 2 * lanes + 3) + length + 2 * lanes + root + 14)
  arrays:
    - {name: a, height: $(length), role: in, type: float32}
    - {name: b, height: $(length), role: in, type: float32}
    - {name: distance, height: 1, role: out, type: float32, full: true}
    - {name: border, height: $(length), role: temp}
  scalars:
    - {name: n, default: $(length), range: [0, $(length)]}
    - {name: m, default: $(length), range: [0, $(length)]}
