# A kernel from the library that comes with Olympus.
name: prices
kernels:
  - name: smooth
    ip: savgol
    parameters: {length: 200, window: 5, order: 2, derivative: 1}
    scalars: [{name: n, per: job}]
    units: 1
    cores: 1
    buffer_sets: 2
    slr: 1
