nodes: [x, a, b, c, y]
edges:
  - {compatibility: [x, b, y], type: a}
  - {compatibility: [a, c], type: a}
  - {compatibility: [a, b], type: b}
