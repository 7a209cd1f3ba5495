description: AMD 7-series

# Shapes are [rows, bits].
primitives:
  - primitive: RAMB18E1
    kind: bram
    style: block
    cost: {bram18: 1}
    byte: 9
    simple_dual_port: [[512, 36], [1024, 18], [2048, 9], [4096, 4], [8192, 2], [16384, 1]]
    true_dual_port: [[1024, 18], [2048, 9], [4096, 4], [8192, 2], [16384, 1]]

  - primitive: RAMB36E1
    kind: bram
    style: block
    cost: {bram18: 2}
    byte: 9
    simple_dual_port:
      [[512, 72], [1024, 36], [2048, 18], [4096, 9], [8192, 4], [16384, 2], [32768, 1]]
    true_dual_port: [[1024, 36], [2048, 18], [4096, 9], [8192, 4], [16384, 2], [32768, 1]]

  # Deeper LUT memories are several of the 64-row cell, with multiplexers behind them.
  - {primitive: RAM32M, kind: lutram, style: distributed, cost: {lut: 4}, simple_dual_port: [[32, 6]]}
  - {primitive: RAM64M, kind: lutram, style: distributed, cost: {lut: 4}, simple_dual_port: [[64, 3]]}
  - {primitive: RAM64M, kind: lutram, style: distributed, cost: {lut: 11}, simple_dual_port: [[128, 3]]}
  - {primitive: RAM64M, kind: lutram, style: distributed, cost: {lut: 19}, simple_dual_port: [[256, 3]]}

# Estimates in ns, for the fabric of Artix-7 and the small Zynqs at speed grade -1. None has been
# compared with Vivado. Kintex and Virtex parts are faster.
delays:
  grades: {"1": 1, "2": 0.87, "3": 0.75}  # -2 by TRCKO_DO in DS181, 2.13 ns; -3 is unverified
  # The cells' delays are those of Yosys 0.69, techlibs/xilinx/cells_sim.v.
  rams:
    bram: {out: 2.45, setup: 0.57}
    lutram: {out: 0.3, setup: 1.15}  # the read comes before a flip-flop
  register: 0.3
  # Unverified. They take a LUT with its wire as 1 ns, and the control logic as seven of those.
  ends: 1.2
  doubling: 0.5
  spread: 0.1
  control: 7.3
