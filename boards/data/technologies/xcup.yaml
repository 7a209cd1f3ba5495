description: AMD UltraScale+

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

  - primitive: URAM288
    kind: uram
    style: ultra
    cost: {uram: 1}
    byte: 9
    initialisable: false
    true_dual_port_reads_old_data: false
    simple_dual_port: [[4096, 72]]
    true_dual_port: [[4096, 72]]

  # Deeper LUT memories are several of the 64-row cell, with multiplexers behind them.
  - {primitive: RAM32M16, kind: lutram, style: distributed, cost: {lut: 8}, simple_dual_port: [[32, 14]]}
  - {primitive: RAM64M8, kind: lutram, style: distributed, cost: {lut: 8}, simple_dual_port: [[64, 7]]}
  - {primitive: RAM64M8, kind: lutram, style: distributed, cost: {lut: 23}, simple_dual_port: [[128, 7]]}
  - {primitive: RAM64M8, kind: lutram, style: distributed, cost: {lut: 39}, simple_dual_port: [[256, 7]]}

# Estimates in ns, for speed grade -2 at 0.85 V. None has been compared with Vivado.
delays:
  grades: {"1": 1.09, "2": 1, "3": 0.89}  # the ratios of TRCKO_DO in DS925
  rams:
    # `out` is TRCKO_DO in DS922, DS923 and DS925, as others quote them. `setup` is unverified.
    bram: {out: 1.02, setup: 0.35}
    # Unverified. The data sheets give no delays, so `out` is the period of FMAX_NOPIPELINE, 500 MHz.
    uram: {out: 2.0, setup: 0.5}
    # Unverified. The read comes before a flip-flop, so it is part of `setup`.
    lutram: {out: 0.1, setup: 0.6}
  # Unverified. They take a LUT with its wire as 0.4 ns, and the control logic as seven of those.
  register: 0.1
  ends: 0.6
  doubling: 0.2
  spread: 0.04
  control: 2.9
