name: my_process
sim_files: [esp/sram_512x32.v]
sim_libs: [work]
memory_ip:
  - type: sram_512x32
    width: 32
    height: 512
    area: 7500.5
    interfaces: [rw, rw]
    file: esp/sram_512x32.v
    mask_bits: 1
    liberty: sram_512x32.lib
    leakage_active: 1.5
    leakage_gated: 0.5
