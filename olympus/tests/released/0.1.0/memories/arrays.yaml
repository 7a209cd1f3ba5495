arrays:
  - name: buf
    height: 1024
    width: 32
    interfaces: [w, w, r, r]
    mask_bits: 8
    processes:
      - {name: load, interfaces: [0, 1], write_pattern: linear}
      - {name: calc, interfaces: 2, read_pattern: unknown}
      - {name: dump, interfaces: 3, read_pattern: none}
    sharing:
      - interfaces: [2, 3]
  - name: window
    height: 1024
    width: 16
    interfaces: [w, r, r]
    processes:
      - {name: fill, interfaces: 0}
      - {name: slide, interfaces: [1, 2], read_pattern: consecutive}
  - {name: lut, height: 4, width: 8, interfaces: [rw], init_file: lut.init}
