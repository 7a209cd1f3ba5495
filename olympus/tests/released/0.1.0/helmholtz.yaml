# Built over `output/`. It has that folder's names, with a core that is quick to plan.
name: helmholtz
kernels:
  - name: helmholtz
    top: bump
    sources: [cores/buses.v]
    resources: {lut: 50, ff: 39}
    latency: 12
    units: 1
    cores: 1
    arrays: [{name: samples, height: 64, role: inout}]
