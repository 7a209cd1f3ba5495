name: bump
kernels:
  - name: k
    top: bump
    sources: [cores.v]
    resources: {lut: 100}
    units: 2
    arrays:
      - {name: x, role: in, length: n}
      - {name: y, role: out, length: n, full: true}
    scalars:
      - {name: k, default: 5}
      - {name: running, default: 0}
