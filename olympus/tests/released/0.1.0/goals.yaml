# At 100 MHz a core does just under 1,000 jobs a second, so each goal settles the number of cores.
name: goals
clock_mhz: 100
target: 1500
kernels:
  - &plain
    name: plain
    top: bump
    sources: [cores/buses.v]
    resources: {lut: 20000}
    latency: 100000
    units: 1
    arrays: [{name: samples, height: 4, role: inout}]
  - {<<: *plain, name: heavy, weight: 3}
  - {<<: *plain, name: own, target: 2500}
boards:
  u280:
    target: 500
    kernels:
      heavy: {weight: 5}
      own: {target: 1500}
