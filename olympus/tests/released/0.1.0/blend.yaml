# The one system that is simulated.
name: demo
kernels:
  - name: blend
    top: blend
    sources: [cores/blend.v]
    resources: {lut: 150, ff: 40, dsp: 2}
    latency: 33
    units: 1
    cores: 1
    buffer_sets: 2
    arrays:
      - {name: w, height: 8, role: const}
      - {name: x, shape: [2, 4], role: in, type: int, range: [-100, 100]}
      - {name: t, height: 8, role: temp}
      - {name: y, height: 8, role: out, type: int, full: true}
      - {name: total, height: 8, role: inout, type: int}
    scalars:
      - {name: gain, default: 3, range: [1, 10]}
      - {name: bias, per: job, default: 0}
    stages: [[x, t], [w, t, y, total]]
