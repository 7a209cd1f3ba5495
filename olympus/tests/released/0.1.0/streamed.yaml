# On `my-card.yaml`, the link to the host is slower than this unit.
name: streamed
data: streamed
max_mux_levels: 1
kernels:
  - name: bump
    top: bump
    sources: [cores/buses.v]
    resources: {lut: 50, ff: 39}
    latency: 12
    units: 1
    cores: 1
    arrays: [{name: samples, height: 1024, role: inout}]
