name: wander
kernels:
  - name: k
    top: wander
    sources: [wander.v]
    resources: {lut: 1000}
    units: 1
    arrays:
      - {name: a, role: in, width: 8, length: n}
      - {name: b, role: inout, width: 8, length: n}
      - {name: t, role: const, width: 8, length: n}
    scalars:
      - {name: fault, default: 0}
