# A program that calls a core with HLS ports and a kernel of the library.
name: mixed
kernels:
  - name: protect
    program: protect.rs
    scalars:
      - {name: gain, default: 3}

  - name: scale
    top: scale
    sources: [../scale/scale.v]
    resources: {lut: 33, ff: 53, dsp: 3}
    latency: 66
    replicas: 2
    arrays:
      - {name: x, height: 64, role: in}
      - {name: y, height: 64, role: out, full: true}

  - name: encode
    ip: rlnc-encode
    parameters: {length: 8, symbols: 2, packets: 3, lanes: 4}
    replicas: 2
