name: cfd
kernels:
  - {name: gradient, tensor: gradient.tensor, type: "ap_fixed<32,8>", const: [D]}
