description: One step of k-means, with nearest centres, partial sums and counts
parameters:
  - {name: points, default: 1024, range: [1, 65536], about: the most points in a job}
  - {name: features, default: 64, range: [1, 65536], about: the values in a point}
  - {name: centres, default: 16, range: [1, 4096], about: the most centres}
  - {name: lanes, default: 8, range: [1, 128], about: the most centres that are measured at once}
requires:
  - {that: points * features <= pow2(24), else: "a job holds at most 16,777,216 values"}
  - {that: centres * features <= pow2(24), else: "the centres hold at most 16,777,216 values"}
let:
  passes: ceil(centres, lanes)
  used_lanes: ceil(centres, passes)
  spacing: max(features, 8)
  point_cycles: passes * max(spacing, used_lanes)
  feature_bits: max(1, clog2(features))
  # A point keeps its slot from its first feature until it has been added.
  slot_bits: clog2(1 + ceil(2 * features + used_lanes + 26, point_cycles))
verilog: {POINTS: points, FEATURES: features, CENTRES: centres, LANES: used_lanes, SLOT_BITS: slot_bits}
exact_shapes: true
calls: [pairwise_distances_argmin, kmeans_step]
core:
  name: kmeans
  top: olympus_kmeans
  resources:
    lut: $(2060 + 820 * used_lanes)
    ff: $(1520 + 530 * used_lanes)
    dsp: $(2 * used_lanes)
  latency: $(4 * features + points * point_cycles - max(spacing, used_lanes) + used_lanes + centres * spacing + 37)
  arrays:
    - {name: x, shape: [$(points), $(features)], role: in, type: float32}
    - name: centres
      shape: [$(centres), $(features)]
      role: const
      type: float32
      partition: {kind: cyclic, dim: 1, factor: $(used_lanes)}
    - {name: labels, height: $(points), role: out}
    - {name: sums, shape: [$(centres), $(features)], role: out, type: float32, full: true}
    - {name: counts, height: $(centres), role: out}
    - {name: inertia, height: 1, role: out, type: float32, full: true}
    - {name: ring, height: $(pow2(slot_bits + feature_bits)), role: temp}
    - {name: totals, height: $(centres * features), role: temp}
  scalars:
    - {name: n, default: $(points), range: [0, $(points)]}
    - {name: k, default: $(centres), range: [1, $(centres)]}
