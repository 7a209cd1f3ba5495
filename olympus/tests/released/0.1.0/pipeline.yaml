# Each kind of operator, dispatch and gather.
name: flow
kernels:
  - &operator
    name: parse
    top: add
    sources: [cores/streams.v]
    resources: {lut: 32, dsp: 1}
    latency: 1
    operator: source
    replicas: 1
    arrays:
      - {name: x, height: 1, role: in}
      - {name: y, height: 1, role: out}
    scalars: [{name: offset, default: 1}]
  - name: remember
    top: note
    sources: [cores/streams.v]
    resources: {lut: 2, dsp: 10}
    latency: 1
    operator: map
    replicas: 2
    dispatch: key
    key: [0, 6]
    arrays:
      - {name: x, height: 1, role: in}
      - {name: y, height: 1, role: out}
      - {name: seen, height: 64, role: temp}
  - {<<: *operator, name: sift, operator: filter, replicas: 2, dispatch: round_robin, gather: non_blocking}
  - {<<: *operator, name: spread, operator: map, replicas: 2, dispatch: broadcast, gather: blocking}
  - {<<: *operator, name: close, operator: sink, at_end: 4}
pipelines:
  - name: detect
    batch: 256
    units: 1
    slr: 1
    connections:
      - {from: readings, to: parse.x}
      - {from: parse.y, to: remember.x, depth: 500}
      - {from: remember.y, to: sift.x}
      - {from: sift.y, to: close.x}
      - {from: close.y, to: found}
      - {from: readings, to: spread.x}
      - {from: spread.y, to: copies}
boards:
  u280:
    kernels: {remember: {replicas: 4}}
