name: polybench
kernels:
  - {name: two_mm, tensor: 2mm.tensor, type: float32}
