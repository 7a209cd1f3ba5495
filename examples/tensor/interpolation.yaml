name: cfd
kernels:
  - {name: interpolate, tensor: interpolation.tensor, type: float32, const: [J]}
