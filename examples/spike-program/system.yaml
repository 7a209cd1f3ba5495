# Spike detection as a sequential program.
name: spike
kernels:
  - name: detect
    program: detect.rs
    scalars:
      - {name: tolerance, default: 224}   # in 256ths of the average
