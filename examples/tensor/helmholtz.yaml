name: cfd
kernels:
  - {name: helmholtz, tensor: helmholtz.cfd, type: float64, const: [S], parameters: {P: 11}}
