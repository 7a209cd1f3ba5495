"""Runs the core of each random network alone in Icarus Verilog, and compares it with onnxruntime.

Usage: cores.py OLYMPUS FIRST_SEED COUNT
"""

import re
import sys
import tempfile
from pathlib import Path

import graphs
import numpy as np
from systems import command, write

SAMPLES = 8
TOP = "olympus_core_net"

# Three rounds of the samples: two at full speed, and one with long pauses on both sides.
BENCH = """
module bench;
  reg clk = 0, rst = 1, valid = 0, ready = 0;
  reg [{in_bits}-1:0] words [0:{in_words}-1];
  wire [{out_bits}-1:0] result;
  wire takes, gives;
  integer cycle = 0, sent = 0, received = 0, idle = 0, seed = 1;
  wire pauses = received >= 2 * {out_words};
  {loader}
  {top} core (.ap_clk(clk), .ap_rst(rst), {pins}.x_TDATA(words[sent % {in_words}]), .x_TVALID(valid),
    .x_TREADY(takes), .y_TDATA(result), .y_TVALID(gives), .y_TREADY(ready));
  initial $readmemh("x.hex", words);
  always #1 clk = !clk;
  always @(posedge clk) begin
    cycle <= cycle + 1;
    rst <= 0;
    if (!rst) begin
      idle <= gives ? 0 : idle + 1;
      if (valid && takes) sent <= sent + 1;
      if (!valid || takes)
        valid <= sent + valid < 3 * {in_words} && (!pauses || $random(seed) % 4 != 0);
      ready <= !pauses || cycle % 512 > 300 && $random(seed) % 2 != 0;
      if (gives && ready) begin
        $display("%0d %h", cycle, result);
        received <= received + 1;
      end
      if (received == 3 * {out_words} || idle > {patience}) $finish(0);
    end
  end
endmodule
"""

LOADER = """
  reg [31:0] weights [0:{count}-1];
  integer loaded = 0;
  wire loads = !rst && loaded < {count} && cycle % 7 != 0;
  initial $readmemh("weights.hex", weights);
  always @(posedge clk) loaded <= loaded + loads;
"""


def build(olympus, folder, model, **keys):
    """Returns the folder of the core, and its planned interval."""
    write(folder, model, **keys)
    command(folder, olympus, "build", "system.yaml", "--board=u50", "-o", "out")
    cores = folder / "out/rtl/cores"
    return cores, int(re.search(r"every (\d+) cycles", (cores / f"{TOP}.v").read_text())[1])


def sources(cores):
    return [*cores.glob("*.v"), "-y", cores.parent / "lib"]


def simulate(cores, interval, samples, like, weights=()):
    """Returns the results of the three rounds, and the cycles from the first to the second."""
    text = (cores / f"{TOP}.v").read_text()
    in_bits, out_bits = (int(re.search(rf"\[(\d+):0\] +{it}_TDATA", text)[1]) + 1 for it in "xy")
    words = np.frombuffer(samples.tobytes(), np.uint8).reshape(-1, in_bits // 8)
    (cores / "x.hex").write_text("".join(word[::-1].tobytes().hex() + "\n" for word in words))
    sizes = {"in_bits": in_bits, "out_bits": out_bits, "in_words": len(words)}
    out_words, patience = like.nbytes * 8 // out_bits, 2000 + 20 * interval + 2 * len(weights)
    (cores / "weights.hex").write_text("".join(f"{word:x}\n" for word in weights))
    sizes["loader"] = LOADER.format(count=len(weights)) if len(weights) else ""
    sizes["pins"] = ".weights_TDATA(weights[loaded]), .weights_TVALID(loads), " * bool(len(weights))
    bench = BENCH.format(top=TOP, out_words=out_words, patience=patience, **sizes)
    (cores.parent / "bench.v").write_text("`timescale 1ns / 1ps" + bench)
    command(
        cores, "iverilog", "-g2005", "-s", "bench", "-o", "bench", "../bench.v", *sources(cores)
    )
    lines = [line.split() for line in command(cores, "vvp", "-n", "bench").splitlines()]
    assert len(lines) == 3 * out_words, f"it stops after {len(lines)} of {3 * out_words} words"
    results = b"".join(bytes.fromhex(word)[::-1] for _, word in lines)
    cycles = int(lines[2 * out_words - 1][0]) - int(lines[out_words - 1][0])
    return np.frombuffer(results, like.dtype).reshape(3, *like.shape), cycles


def compare(cores, interval, samples, expected, tolerance, name, weights=()):
    results, taken = simulate(cores, interval, samples, expected, weights)
    wrong = np.abs(results.astype(float) - expected) > tolerance
    assert np.isfinite(results).all(), name
    assert not wrong.any(), f"{name}: {wrong.sum()} of {wrong.size} differ: {results[wrong][:4]}"
    # A core runs ahead while its buffers fill, so it may seem a little faster.
    assert taken <= SAMPLES * interval, f"{name}: {taken / SAMPLES} cycles, and not {interval}"


def lint(cores):
    command(cores, "verilator", "--lint-only", "-Wall", "--top-module", TOP, *sources(cores))


def check(olympus, seed, folder):
    model, samples, expected, tolerance = graphs.case(seed, SAMPLES)
    multipliers = int(np.random.default_rng(seed).choice([8, 8, 12, 20, 50, 150, 600]))
    cores, interval = build(olympus, folder, model, multipliers=multipliers, units=1)
    if seed % 3 == 0:
        lint(cores)
    compare(cores, interval, samples, expected, tolerance, graphs.STYLES[seed % 4])


def sweep(check):
    """Returns what `check` gave for the command line's seeds that passed, and the count of all."""
    first, count = map(int, sys.argv[2:])
    passed = []
    for seed in range(first, first + count):
        try:
            with tempfile.TemporaryDirectory() as folder:
                passed.append(check(sys.argv[1], seed, Path(folder)))
        except (AssertionError, ValueError) as error:
            print(f"seed {seed}: {str(error)[:2000]}", file=sys.stderr)
    return passed, count


def main():
    passed, count = sweep(check)
    print(f"{len(passed)} of {count}")
    sys.exit(len(passed) < count)


if __name__ == "__main__":
    main()
