format: 1
name: zcu102
description: AMD ZCU102, Zynq UltraScale+ with 4 GiB of DDR4
shell: zynq
part: xczu9eg-ffvb1156-2-e
platform: zcu102
technology: xcup
clock_mhz: 200
slrs:
  - {lut: 274080, ff: 548160, dsp: 2520, bram18: 1824, uram: 0}
max_masters: 16
cost_per_master: {lut: 1500, ff: 2500}
fixed_cost: {lut: 1500, ff: 2000}
memories:
  - name: HP
    channels: 4
    mib_per_channel: 1024
    slr: [0]
    port_bits: [128]
    max_burst_beats: 16
    channel_gb_per_s: 1.83
    total_gb_per_s: 7.32
    efficient_burst_bytes: 128
    read_latency_ns: 400
    write_latency_ns: 400
sources:
  - figures: [clock_mhz]
    from: It fills the HP ports' share of the DDR4, and is below the estimated limit of every example
    unverified: true
  - figures: [part, platform]
    from: Xilinx/XilinxBoardStore@20bbb12, boards/Xilinx/zcu102/3.4
  - figures: [slrs]
    from: The whole device; Xilinx/finn@39f0c9a, src/finn/util/platforms.py agrees but rounds the LUTs
    unverified: true
  - figures: [max_masters]
    from: Four masters on each HP port keep the multiplexers small
    unverified: true
  - figures: [cost_per_master, fixed_cost]
    from: Allowances for the SmartConnect before an HP port, and for the control interconnect and the reset block
    unverified: true
  - figures: [HP.channels, HP.slr, HP.port_bits, HP.max_burst_beats]
    from: AMD UG1085, PL-PS interface specifics; the processing system cuts bursts to 16 beats
  - figures: [HP.mib_per_channel]
    from: A quarter of the DDR4, which all ports and the processor share
    unverified: true
  - figures: [HP.channel_gb_per_s, HP.total_gb_per_s]
    from: Xilinx/Vitis_Accel_Examples@7249a1a, validate/validate_embedded (an older revision), 7318.5 MB/s over four ports
  - figures: [HP.efficient_burst_bytes]
    from: The abstract of "Unexpected Diversity", a study of Zynq UltraScale+ memory, finds bursts of 128 to 192 bytes often best
    unverified: true
  - figures: [HP.read_latency_ns, HP.write_latency_ns]
    from: An allowance; no measurement was found
    unverified: true
