name: polybench
kernels:
  - {name: mvt, tensor: mvt.tensor, type: float32}
