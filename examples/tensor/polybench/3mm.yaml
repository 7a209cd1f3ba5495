name: polybench
kernels:
  - {name: three_mm, tensor: 3mm.tensor, type: float32}
