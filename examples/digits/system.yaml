# A convolutional network in eight bits, which train.py has made.
name: digits
kernels:
  - name: digits
    onnx: digits.onnx
    target: 200000
