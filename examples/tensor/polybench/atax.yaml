name: polybench
kernels:
  - {name: atax, tensor: atax.tensor, type: float32}
