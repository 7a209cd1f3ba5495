description: Lattice ECP5

# Estimates count LUTs of six inputs and multipliers of 27 x 18 bits. These have four, and 18 x 18.
# The factor for LUTs is fitted to whole systems. A multiplier takes from one to two, and the worst
# case just fills the chip when the estimate is at its default ceiling of 80 %.
cells_per_estimate: {lut: 1.6, dsp: 1.6}

# Shapes are [rows, bits]. Their `lut` is an estimate too, so the factor above applies to it.
primitives:
  # No block defines a read of the row that its other port writes. Where an array needs that, and its
  # block has one writer, synthesis delays the write and forwards its data.
  - primitive: DP16KD
    kind: bram
    style: block
    cost: {bram18: 1}
    byte: 9
    simple_dual_port_forwards_writes: true
    # The widest shape is the mode that Lattice calls PDPW16KD.
    simple_dual_port: [[512, 36], [1024, 18], [2048, 9], [4096, 4], [8192, 2], [16384, 1]]
    true_dual_port_reads_old_data: false
    true_dual_port: [[1024, 18], [2048, 9], [4096, 4], [8192, 2], [16384, 1]]

  # A cell takes the room of six LUT4. Deeper memories are several, with multiplexers behind them.
  - {primitive: TRELLIS_DPR16X4, kind: lutram, style: distributed, cost: {lut: 4}, simple_dual_port: [[16, 4]]}
  - {primitive: TRELLIS_DPR16X4, kind: lutram, style: distributed, cost: {lut: 10}, simple_dual_port: [[32, 4]]}
  - {primitive: TRELLIS_DPR16X4, kind: lutram, style: distributed, cost: {lut: 26}, simple_dual_port: [[64, 4]]}
  - {primitive: TRELLIS_DPR16X4, kind: lutram, style: distributed, cost: {lut: 46}, simple_dual_port: [[128, 4]]}

# In ns, for speed grade 8. Fitted to nextpnr 0.11 on the named units of `scripts/bench clock`, and on
# its generator's seeds 3 to 22, 29 and 35. The suite's other seeds check them.
delays:
  grades: {"6": 1.36, "7": 1.17, "8": 1}
  rams:
    bram: {out: 4.26, setup: 0.3}
    lutram: {out: 0.4, setup: 1.0}  # the read comes before a flip-flop
  register: 0.4
  ends: 0.7
  doubling: 0.5
  spread: 0.1
  hold: 0.85
  crowding: 0.02
  distant_set: 0.7
  control: 5.6
