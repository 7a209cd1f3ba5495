# Partitions, scalars, pointers and streams.
name: ports
kernels:
  - name: parts
    top: parts
    sources: [cores/parts.v]
    resources: {lut: 100, ff: 4, dsp: 3, bram18: 2, uram: 1}
    latency: 8
    units: 1
    cores: 1
    arrays:
      - {name: grid, shape: [2, 4], role: in, type: float32, range: [-2, 2], partition: {kind: cyclic, dim: 2, factor: 2}}
      - {name: line, height: 7, role: out, type: float64, partition: {kind: block, factor: 2, block: 4}}
      - {name: taps, shape: [2, 2], role: const, type: int, partition: [{kind: block, factor: 2}, {kind: complete, dim: 2}]}
      - {name: in, height: 4, role: in, type: uint}
    scalars:
      - {name: level, type: float32, default: 0.5, range: [0, 1], per: run}
      - {name: scale, type: float64, default: -1.5}
      - {name: shift, type: int, range: [-4, 4], per: job}
  - name: bump
    top: bump
    sources: [cores/buses.v]
    resources: {lut: 50, ff: 39}
    latency: 12
    units: 1
    cores: 1
    arrays:
      - {name: samples, height: 64, width: 16, role: inout, bundle: gmem0}
  - name: tally
    top: tally
    sources: [cores/buses.v]
    resources: {lut: 20, ff: 17}
    latency: 1
    reset: low
    stateful: true
    scalars: [{name: step, per: job}]
  - name: video
    top: video
    sources: [cores/streams.v]
    resources: {lut: 2}
    latency: 64
    units: 1
    arrays:
      - {name: x, shape: [4, 16], role: in, packet: 16, user: 1, id: 2, dest: 3}
      - {name: y, height: 64, role: out, full: true, carry: [user, dest]}
  - name: short
    top: video
    sources: [cores/streams.v]
    resources: {lut: 2}
    latency: 64
    units: 1
    arrays:
      - {name: x, height: 64, role: in}
      - {name: y, height: 64, role: out}
