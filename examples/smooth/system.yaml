# The tutorial's core, whose arrays share block RAM. It is small enough for a ULX3S.
name: smooth
kernels:
  - name: smooth
    top: smooth
    sources: [../tutorial/solution1/syn/verilog/smooth.v]
    report: ../tutorial/solution1/syn/report/smooth_csynth.xml
    arrays:
      - {name: x,       height: 512, role: in}
      - {name: y,       height: 512, role: out, full: true}
      - {name: scaled,  height: 512, role: temp}
      - {name: forward, height: 512, role: temp}
    scalars:
      - {name: gain, default: 3}
    stages: [[x, scaled], [scaled, forward], [forward, y]]   # arrays that are not live together share RAM
