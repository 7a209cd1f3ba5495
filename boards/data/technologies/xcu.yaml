description: AMD UltraScale

# Shapes are [rows, bits].
primitives:
  - primitive: RAMB18E2
    kind: bram
    style: block
    cost: {bram18: 1}
    byte: 9
    simple_dual_port: [[512, 36], [1024, 18], [2048, 9], [4096, 4], [8192, 2], [16384, 1]]
    true_dual_port: [[1024, 18], [2048, 9], [4096, 4], [8192, 2], [16384, 1]]

  - primitive: RAMB36E2
    kind: bram
    style: block
    cost: {bram18: 2}
    byte: 9
    simple_dual_port:
      [[512, 72], [1024, 36], [2048, 18], [4096, 9], [8192, 4], [16384, 2], [32768, 1]]
    true_dual_port: [[1024, 36], [2048, 18], [4096, 9], [8192, 4], [16384, 2], [32768, 1]]

  # Deeper LUT memories are several of the 64-row cell, with multiplexers behind them.
  - {primitive: RAM32M16, kind: lutram, style: distributed, cost: {lut: 8}, simple_dual_port: [[32, 14]]}
  - {primitive: RAM64M8, kind: lutram, style: distributed, cost: {lut: 8}, simple_dual_port: [[64, 7]]}
  - {primitive: RAM64M8, kind: lutram, style: distributed, cost: {lut: 23}, simple_dual_port: [[128, 7]]}
  - {primitive: RAM64M8, kind: lutram, style: distributed, cost: {lut: 39}, simple_dual_port: [[256, 7]]}

# Estimates in ns, for speed grade -2. None has been compared with Vivado, and all are unverified:
# they are those of `xcup` times 1.3, for the older process.
delays:
  grades: {"1": 1.15, "2": 1, "3": 0.89}
  rams:
    bram: {out: 1.33, setup: 0.46}
    lutram: {out: 0.13, setup: 0.78}
  register: 0.13
  ends: 0.78
  doubling: 0.26
  spread: 0.052
  control: 3.8
