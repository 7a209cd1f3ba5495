# A sparse matrix times a vector. The vector is a table in the card's memory, behind a cache.
name: spmv
kernels:
  - name: multiply
    top: spmv
    sources: [spmv.v]
    resources: {lut: 900, ff: 250, dsp: 3}
    arrays:
      - {name: indptr, role: in, type: int, length: rows + 1}
      - {name: indices, role: in, type: int, length: nonzeros, range: [0, 15]}
      - {name: data, role: in, type: int, length: nonzeros}
      - {name: x, role: const, type: int, length: columns}
      - {name: y, role: out, type: int, length: rows}
