description: Travel times along a route, by Monte Carlo drives through its speed profiles
parameters:
  - {name: segments, default: 160, range: [2, 65536], about: the most segments in a route}
  - {name: samples, default: 1024, range: [2, 65536], about: the most drives in a job}
  - {name: steps, default: 2, range: [1, 1000], about: "those that a segment usually takes, for the estimates alone"}
let:
  per_segment: 672 * 8
verilog: {SEGMENTS: segments, SAMPLES: samples}
calls: [travel_times]
core:
  name: ptdr
  top: olympus_ptdr
  resources: {lut: 2300, ff: 4700, dsp: 8}
  latency: $(max(samples, 40) * segments * steps + 1000)
  arrays:
    - {name: lengths, height: $(segments), role: const, range: [20000, 300000]}
    - {name: speeds, height: $(segments), role: const, range: [8000, 35000]}
    - {name: profiles, length: 5376 * used_segments, height: $(segments * per_segment), width: 16, role: const, range: [8192, 32768]}
    - {name: durations, height: $(samples), role: out}
  scalars:
    - {name: used_segments, default: $(segments), range: [1, $(segments)]}
    - {name: used_samples, default: $(samples), range: [0, $(samples)]}
    - {name: step, default: 10000, range: [1, 65535]}
    - {name: departure, per: job, default: 0, range: [0, 604799999]}
    - {name: seed, per: job, default: 1}
