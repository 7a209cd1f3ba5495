description: Gives back a series that goes on from job to job
parameters:
  - {name: length, default: 4, range: [4, 4], about: samples in a job}
exact_shapes: true
series: [x]
chained_by: n
core:
  name: echo
  top: echo
  resources: {lut: 40, ff: 36}
  latency: $(2 * length)
  stateful: true
  arrays:
    - {name: x, shape: [$(length)], role: in}
    - {name: y, shape: [$(length)], role: out, full: true}
  scalars: [{name: n, default: $(length)}]
