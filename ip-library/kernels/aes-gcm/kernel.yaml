description: AES-256-GCM encryption and decryption, with associated data
parameters:
  - {name: length, default: 4096, range: [16, 16777216], about: "the most bytes of text, a multiple of 16"}
  - {name: associated, default: 64, range: [16, 16777216], about: "the most bytes of associated data, likewise"}
requires:
  - {that: length % 16 == 0, else: "`length` must be a multiple of 16; the scalar `n` need not be"}
  - {that: associated % 16 == 0, else: "`associated` must be a multiple of 16; the scalar `m` need not be"}
verilog: {BITS: "clog2(max(length, associated) / 16 + 2)"}
exact_shapes: true
calls: [AESGCM, InvalidTag]
core:
  name: aes_gcm
  top: olympus_aes_gcm_kernel
  resources: {lut: 17400, ff: 5150}
  latency: $((length + associated) / 16 + 23)
  arrays:
    - {name: key, height: 32, role: const, partition: {kind: cyclic, factor: 32}}
    - {name: nonce, height: 12, role: in, partition: {kind: cyclic, factor: 12}}
    - {name: associated, height: $(associated), role: in, partition: {kind: cyclic, factor: 16}}
    - {name: text, height: $(length), role: in, partition: {kind: cyclic, factor: 16}}
    - {name: result, height: $(length), role: out, partition: {kind: cyclic, factor: 16}}
    - {name: tag, height: 16, role: inout, partition: {kind: cyclic, factor: 16}}
    - {name: authentic, height: 1, role: out, full: true}
  scalars:
    - {name: n, default: $(length), range: [0, $(length)]}
    - {name: m, default: $(associated), range: [0, $(associated)]}
    - {name: decrypt, default: 0, range: [0, 2]}
