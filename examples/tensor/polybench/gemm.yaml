name: polybench
kernels:
  - {name: gemm, tensor: gemm.tensor, type: float32}
