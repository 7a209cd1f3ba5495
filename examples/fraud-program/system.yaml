# Fraud detection as a sequential program.
name: fraud
kernels:
  - name: detect
    program: detect.rs
    scalars:
      - {name: limit, default: 45000}
