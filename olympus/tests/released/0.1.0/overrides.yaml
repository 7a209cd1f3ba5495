# A board's section, with every key that it takes. The U50 has none, and so gets what stands at the top.
name: site
clock_mhz: 250
max_utilisation: {lut: 0.5, ff: 0.25, dsp: 0.5, bram18: 0.5, uram: 0.5}
data: resident
rams: [bram]
libraries: [library]
vendor:
  platform: my_first_platform
  xdc: [vendor/floorplan.xdc]
  link_config: vendor/extra.cfg
kernels:
  - name: phases
    top: phases
    sources: [cores/phases.v]
    data_files: [cores/rom/offsets.dat]
    report: cores/phases.xml
    layout: padded
    units: 2
    cores: 2
    buffer_sets: 3
    slr: 1
    arrays:
      - {name: x, height: 1024, role: in}
      - {name: a, height: 1024, role: temp}
      - {name: b, height: 1024, role: temp}
      - {name: c, height: 1024, role: temp}
      - {name: y, height: 1024, role: out, full: true}
  - name: louder
    ip: gain
    parameters: {length: 16}
    scalars: [{name: gain, per: job}]
    units: 1
    cores: 1
boards:
  u280:
    clock_mhz: 200
    max_utilisation: {lut: 0.25}
    data: streamed
    max_mux_levels: 4
    rams: [uram, lutram]
    vendor: {platform: my_second_platform}
    kernels:
      phases:
        sources: [cores/phases.v, cores/small/remark.v]
        data_files: [cores/small/offsets.dat]
        report: cores/small/phases.xml
        layout: dense
        units: 1
        cores: 1
        buffer_sets: 2
        slr: 2
      louder: {parameters: {length: 32, size: large}}
  my-card.yaml:
    kernels:
      phases: {resources: {dsp: 11}, latency: 10000}
