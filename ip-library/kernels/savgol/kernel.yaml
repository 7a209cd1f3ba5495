description: Savitzky-Golay smoothing or differentiation of a float32 series
parameters:
  - {name: length, default: 1024, range: [2, 1048576], about: the most samples in a series}
  - {name: window, default: 11, range: [1, 127], about: the samples that each polynomial is fitted to}
  - {name: order, default: 3, range: [0, 126], about: the polynomial's degree}
  - {name: derivative, default: 0, range: [0, 126], about: "which derivative to return, for a spacing of 1"}
requires:
  - {that: order < window, else: "`order` must be less than `window`"}
  - {that: window <= length, else: "`window` must not exceed `length`"}
verilog:
  LENGTH: length
  WINDOW: window
  WEIGHTS: savgol_weights(window, order, derivative)
exact_shapes: true
series: [x]
calls: [savgol_filter]
core:
  name: savgol
  top: olympus_savgol
  resources:
    lut: $(70 + 328 * window)
    ff: $(130 + 230 * window)
    dsp: $(2 * window)
  latency: $(length + window + 2 * clog2(window) + 13)
  arrays:
    - {name: x, height: $(length), role: in, type: float32}
    - {name: y, height: $(length), role: out, type: float32}
  scalars:
    - {name: n, default: $(length), range: [$(window), $(length)]}
