# The keys that came with this release. Its cores are those of 0.1.0.
name: later
libraries: [library]
kernels:
  - name: blend
    top: blend
    sources: [../0.1.0/cores/blend.v]
    resources: {lut: 150, ff: 40, dsp: 2}
    latency: 33
    units: 1
    cores: 1
    arrays:
      - {name: w, height: 8, role: const, read_latency: 1}
      - {name: x, height: 8, role: in, read_latency: 2, read_stages: free}
      - {name: t, height: 8, role: temp, read_during_write: unused}
      - {name: y, height: 8, role: out}
      - {name: total, height: 8, role: inout, read_during_write: new}
  - name: parts
    top: parts
    sources: [../0.1.0/cores/parts.v]
    resources: {lut: 100, ff: 4}
    latency: 8
    units: 1
    cores: 1
    arrays:
      - {name: grid, shape: [2, 3], role: in, partition: {kind: cyclic, dim: 2, factor: 2, padded: false}}
      - {name: line, height: 8, role: out, partition: {kind: block, factor: 2}}
      - {name: in, height: 4, role: in}
  - name: video
    top: video
    sources: [../0.1.0/cores/streams.v]
    resources: {lut: 2}
    latency: 64
    units: 1
    arrays:
      - {name: x, height: 64, role: in, type: int, width: 12}
      - {name: y, height: 64, role: out, full: true, width: 12}
  - {name: echo, ip: echo}
