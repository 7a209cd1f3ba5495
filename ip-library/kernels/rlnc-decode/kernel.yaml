description: Decoding of random linear network codes, by Gaussian elimination
parameters:
  - {name: length, default: 1024, range: [2, 16777216], about: the most bytes in a symbol}
  - {name: symbols, default: 4, range: [1, 64], about: the most symbols in a generation}
  - {name: packets, default: 6, range: [1, 64], about: the most coded packets}
  - {name: lanes, default: 16, range: [2, 128], about: "products of bytes a cycle, a power of two"}
  - {name: polynomial, default: "0x11d", choices: {"0x11d": 285, "0x11b": 283}, about: that defines the field}
requires:
  - {that: lanes == pow2(clog2(lanes)), else: "`lanes` must be a power of two"}
  - {that: length % lanes == 0, else: "`length` must be a multiple of `lanes`; the scalar `n` need not be"}
  - {that: "max(symbols, packets) * length <= pow2(24)", else: "an array holds at most 16 MiB"}
  - {that: symbols <= packets, else: "decoding needs at least as many `packets` as `symbols`"}
let:
  words: length / lanes
  bits: max(13, clog2(max(packets * words, length) + 1))
verilog: {SYMBOLS: symbols, PACKETS: packets, WORDS: words, LANES: lanes, BITS: bits, POLYNOMIAL: polynomial}
exact_shapes: true
calls: [rlnc_decode]
core:
  name: rlnc_decode
  top: olympus_rlnc_decode
  resources:
    lut: $(170 + 6 * bits + 41 * lanes + 60 * (symbols + packets))
    ff: $(103 + 9 * bits + 17 * lanes + 32 * symbols + 24 * packets)
  latency: $(symbols * (packets * (words + 3) + 17) + 8)
  arrays:
    - {name: coded, shape: [$(packets), $(length)], role: in, partition: {kind: cyclic, dim: 2, factor: $(lanes)}}
    - {name: coefficients, shape: [$(packets), $(symbols)], role: in}
    - {name: data, shape: [$(symbols), $(length)], role: out, partition: {kind: cyclic, dim: 2, factor: $(lanes)}}
    - {name: rank, height: 1, role: out, full: true}
    - {name: matrix, height: $(packets), role: temp}
  scalars:
    - {name: n, default: $(length), range: [0, $(length)]}
    - {name: k, default: $(symbols), range: [1, $(symbols)]}
    - {name: m, default: $(packets), range: [1, $(packets)]}
