# Protected arrays and streams.
name: vault
kernels:
  - name: video
    top: video
    sources: [cores/streams.v]
    resources: {lut: 2}
    latency: 64
    units: 1
    arrays:
      - {name: x, height: 64, role: in}
      - {name: y, height: 64, role: out, full: true, protect: confidential}
  - name: bump
    top: bump
    sources: [cores/buses.v]
    resources: {lut: 50, ff: 39}
    latency: 12
    units: 1
    cores: 1
    arrays:
      - {name: samples, height: 64, role: inout, protect: authenticated}
