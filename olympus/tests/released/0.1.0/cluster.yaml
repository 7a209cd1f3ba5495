# A pipeline over three nodes, or over two cards in one host.
name: far
cluster: {nodes: 2, place: {first: 1, second: 1, third: 0}}
kernels:
  - &stage
    name: first
    top: invert
    sources: [cores/streams.v]
    resources: {lut: 33}
    latency: 64
    replicas: 1
    arrays:
      - {name: x, height: 64, role: in}
      - {name: y, height: 64, role: out, full: true}
  - {<<: *stage, name: second}
  - {<<: *stage, name: third}
pipelines:
  - name: chain
    releases: [second]
    connections:
      - {from: x, to: first.x, protect: authenticated}
      - {from: first.y, to: second.x, label: confidential}
      - {from: second.y, to: third.x}
      - {from: third.y, to: y}
boards:
  cloudfpga:
    cluster: {nodes: 3, place: {first: 2, second: 1, third: 0}, enclave: [2]}
