format: 1
name: my-card
description: A card with two kinds of memory
shell: alveo
part: xcu50-fsvh2104-2-e
platform: my_card_platform
technology: xcup
clock_mhz: 225
slrs:
  - {lut: 200000, ff: 400000, dsp: 1000, bram18: 600, uram: 100}
  - {lut: 100000, ff: 200000, dsp: 500, bram18: 300}
crossing_wires: 9000
host_link: {upload_gb_per_s: 0.5, download_gb_per_s: 0.75}
max_masters: 6
cost_per_master: {lut: 2000, ff: 4000, dsp: 1}
fixed_cost: {lut: 3000, dsp: 100}
memories:
  - name: FAST
    channels: 4
    mib_per_channel: 128
    slr: [0]
    port_bits: [256]
    max_burst_beats: 8
    channel_gb_per_s: 10
    total_gb_per_s: 30
    efficient_burst_bytes: 128
    read_latency_ns: 200
    write_latency_ns: 150
  - name: LARGE
    channels: 2
    mib_per_channel: 4096
    slr: [0, 1]
    port_bits: [256]
    max_burst_beats: 8
    channel_gb_per_s: 8
    efficient_burst_bytes: 256
    read_latency_ns: 300
    write_latency_ns: 250
sources:
  - figures: [part, FAST.channels]
    from: The card's data sheet
  - figures: [cost_per_master]
    from: An allowance
    unverified: true
