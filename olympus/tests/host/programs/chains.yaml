name: chain
kernels:
  - &increment
    name: first
    top: increment
    sources: [increment.v]
    resources: {lut: 60, ff: 43}
    latency: 21
    arrays:
      - {name: x, height: 21, role: in}
      - {name: y, height: 21, role: out, full: true}
    scalars:
      - {name: pause, default: 0}
    units: 2
    cores: 1
  - {<<: *increment, name: second, units: 3}
