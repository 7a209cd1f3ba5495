name: polybench
kernels:
  - {name: gesummv, tensor: gesummv.tensor, type: float32}
