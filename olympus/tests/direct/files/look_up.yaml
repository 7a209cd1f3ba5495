name: look_up
kernels:
  - name: k
    top: look_up
    sources: [cores.v]
    resources: {lut: 100}
    latency: 66
    units: 1
    arrays:
      - {name: index, role: in, height: 64, range: [0, 99999]}
      - {name: table, role: const, length: 100000}
      - {name: y, role: out, height: 64, full: true}
