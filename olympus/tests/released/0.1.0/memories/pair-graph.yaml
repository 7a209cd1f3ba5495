nodes: [x, y]
edges:
  - {compatibility: [x, y], type: a}
