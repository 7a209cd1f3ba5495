format: 1
name: ulx3s
description: Radiona ULX3S, Lattice ECP5 LFE5U-85F with 32 MiB of SDRAM
shell: litex
part: LFE5U-85F
platform: radiona_ulx3s
technology: ecp5
clock_mhz: 50
slrs:
  - {lut: 83640, ff: 83640, dsp: 156, bram18: 208, uram: 0}
host_link: {upload_gb_per_s: 0.0001, download_gb_per_s: 0.0001}
max_masters: 16
cost_per_master: {}
fixed_cost: {lut: 3100, ff: 1300, bram18: 1}
memories:
  - name: SDRAM
    channels: 1
    mib_per_channel: 32
    slr: [0]
    port_bits: [64]
    max_burst_beats: 64
    channel_gb_per_s: 0.075
    efficient_burst_bytes: 64
    read_latency_ns: 400
    write_latency_ns: 300
sources:
  - figures: [part, platform, clock_mhz, SDRAM.channels, SDRAM.mib_per_channel, SDRAM.slr]
    from: litex-boards 2023.12, litex_boards/targets/radiona_ulx3s.py and its MT48LC16M16
  - figures: [slrs, fixed_cost]
    from: What nextpnr-ecp5 0.11 reports for the device, and for the SoC around the top module
  - figures: [cost_per_master, SDRAM.port_bits, SDRAM.max_burst_beats]
    from: All masters share one port of LiteDRAM, which takes any width and burst
  - figures: [host_link]
    from: The serial line's 1,000,000 baud, with ten bits to a byte
  - figures: [max_masters]
    from: More would only wait for the one memory
    unverified: true
  - figures: [SDRAM.channel_gb_per_s, SDRAM.total_gb_per_s]
    from: Three quarters of the peak of 16 bits at 50 MHz, as in a simulation of LiteDRAM
    unverified: true
  - figures: [SDRAM.efficient_burst_bytes, SDRAM.read_latency_ns, SDRAM.write_latency_ns]
    from: Allowances of 15 to 20 cycles for LiteDRAM's AXI port
    unverified: true
