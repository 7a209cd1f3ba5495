name: polybench
kernels:
  - {name: bicg, tensor: bicg.tensor, type: float32}
