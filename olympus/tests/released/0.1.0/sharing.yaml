# The three ways to give a graph, in the YAML and the numbers that a system file may use.
name: sharing
rams: [bram]
max_mux_levels: 6
kernels:
  - &alone
    name: alone
    top: phases
    sources: [cores/**/phase?.v]
    data_files: [cores/rom/*.dat]
    report: cores/phases.xml
    units: 1
    cores: 1
    buffer_sets: 1
    arrays:
      - {name: x, height: 1_024, role: in}
      - {name: a, height: "1024", role: temp}
      - {name: b, height: 0x400, role: temp}
      - {name: c, height: 0o2000, role: temp}
      - {name: y, height: 0b100_0000_0000, role: out, full: true}
  - <<: *alone
    name: staged
    stages: [[x, a], [a, b], [b, c], [c, y]]
    monitors: true
    resources: {dsp: 2}
  - <<: *alone
    name: edged
    edges:
      - {compatibility: [x, b, y], type: a}
      - {compatibility: [a, c], type: a}
      - {compatibility: [a, b], type: b}
  - <<: *alone
    name: graphed
    cgraph: graph.yaml
