nodes: [buf, window, lut]
edges:
  - {compatibility: [buf, window], type: b}
