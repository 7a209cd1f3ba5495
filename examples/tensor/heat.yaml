name: grid
kernels:
  - {name: heat, tensor: heat.tensor, type: float32, const: [rate]}
