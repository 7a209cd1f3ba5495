# A vector add of any length. Its arrays stay in the card's memory.
name: vadd
kernels:
  - name: add
    top: vadd
    sources: [vadd.v]
    resources: {lut: 1100, ff: 400}
    elementwise: true
    arrays:
      - {name: a, role: in, width: 32, length: n, bundle: gmem0}
      - {name: b, role: in, width: 32, length: n, bundle: gmem1}
      - {name: c, role: out, width: 32, length: n, bundle: gmem2}
