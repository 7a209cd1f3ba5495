//! `olympus vivado`, on reports in Vivado's format about the instances of a real build.

use olympus_testkit::{Outcome, Scratch, repository};

const UNIT: &str = "design_i/scale_0/inst/u_scale_scale_1";

fn built() -> Scratch {
    let scratch = Scratch::new();
    scratch.copy_from(&repository("examples/scale"), "");
    scratch.replace("system.yaml", "    arrays:", "    units: 1\n    cores: 2\n    arrays:");
    scratch.olympus(&["build", "system.yaml", "--board=zcu102", "-o=out"]).succeeds();
    scratch
}

fn read(scratch: &Scratch, report: &str) -> Outcome {
    scratch.write("report.rpt", report.replace('\n', "\r\n"));
    scratch.olympus(&["vivado", "out", "report.rpt"])
}

fn path(slack: f64, check: &str, [from, cell, to]: [&str; 3], wires: f64) -> String {
    let verdict = if slack < 0.0 { "VIOLATED" } else { "MET" };
    let (delay, edge) =
        (10.0 - slack, "clocked by clk  {rise@0.000ns fall@5.000ns period=10.000ns})");
    format!(
        "Slack ({verdict}) :        {slack:.3}ns  (required time - arrival time)
  Source:                 {from}/C
                            (rising edge-triggered cell {cell} {edge}
  Destination:            {to}/D
                            (rising edge-triggered cell FDRE {edge}
  Path Group:             clk
  Path Type:              {check} at Slow Process Corner)
  Requirement:            10.000ns  (clk rise@10.000ns - clk rise@0.000ns)
  Data Path Delay:        {delay:.3}ns  (logic {:.3}ns (1.000%)  route {wires:.3}ns (99.000%))
  Logic Levels:           4  (LUT6=4)

",
        delay - wires
    )
}

#[test]
fn the_names_that_it_looks_for_are_those_of_the_verilog() {
    let scratch = built();
    let files = scratch.read("out/rtl/files.f");
    let verilog: String =
        files.lines().map(|file| scratch.read(&format!("out/rtl/{file}"))).collect();
    for name in
        ["u_scale_scale_1", "u_core", "u_memories", "u_x_ram0", "u_crossbar", "u_y_store_gearbox"]
    {
        assert!(verilog.contains(&format!(" {name} (")), "no instance is called {name}");
    }
}

#[test]
fn each_missed_path_is_told_in_the_users_names_with_its_key() {
    let scratch = built();
    let [core, ram, dma] = [
        "u_core1/u_core/y_d0_reg[3]",
        "u_set0/u_memories/u_x_ram0/words_reg",
        "u_y_store_gearbox/row_q_reg[0]",
    ]
    .map(|part| format!("{UNIT}/{part}"));
    let setup = |slack, ends, wires| path(slack, "Setup (Max", ends, wires);
    let met =
        setup(0.5, [&dma, "FDRE", &dma], 1.0) + &path(-3.0, "Hold (Min", [&dma, "FDRE", &dma], 0.1);
    read(&scratch, &met)
        .succeeds()
        .says("Timing is met")
        .says("the units reach 105 MHz")
        .says("within the DMA of `y`")
        .says("Nothing needs to change");

    let missed = met
        + &setup(-2.5, [&ram, "RAMB18E2", &core], 4.0)
        + &setup(-1.0, [&core, "FDRE", &core], 4.0);
    read(&scratch, &missed)
        .exits(1)
        .says("scale: from the RAM of `x` to the core")
        .says("Lower `max_mux_levels`")
        .says("The core of `scale` is too slow")
        .says("`clock_mhz: 80`");
    read(&scratch, &setup(-1.0, [&ram, "URAM288", &core], 4.0))
        .exits(1)
        .says("Set `rams: [bram, lutram]`");
    read(&scratch, &setup(-1.0, [&core, "FDRE", &core], 10.0)).exits(1).says("mostly wire");
    let foreign = read(&scratch, &setup(-1.0, ["ps/a", "FDRE", "ps/b"], 1.0))
        .exits(1)
        .says("within the platform");
    assert!(!foreign.stdout.contains("clock_mhz"));
}

const HIERARCHY: &str = "\
1. Utilization by Hierarchy
---------------------------

+----------------------+--------+------------+------------+------+--------+--------+------------+
|       Instance       | Module | Total LUTs | Logic LUTs |  FFs | RAMB36 | RAMB18 | DSP Blocks |
+----------------------+--------+------------+------------+------+--------+--------+------------+
| wrapper              |  (top) |       9000 |       8000 | 9000 |      2 |      1 |          8 |
|   u_scale_scale_1    |      a |       1000 |        900 | 1000 |      2 |      1 |          6 |
|     (u_scale_scale_1)|      a |         10 |         10 |   10 |      0 |      0 |          0 |
|     u_core0          |      b |        410 |        410 |   70 |      0 |      0 |          3 |
|       u_core         |      c |        400 |        400 |   60 |      0 |      0 |          3 |
|         multiply     |      d |          7 |          7 |    9 |      0 |      0 |          3 |
|     u_core1          |      b |        430 |        430 |   70 |      0 |      0 |          3 |
|       u_core         |      c |        420 |        420 |   50 |      0 |      0 |          3 |
+----------------------+--------+------------+------------+------+--------+--------+------------+
";

#[test]
fn sizes_stand_beside_the_plan() {
    let scratch = built();
    read(&scratch, HIERARCHY)
        .succeeds()
        .says("420 (33)")
        .says("Give `scale` `resources: {lut: 420}`");
    let sizes = scratch.olympus(&["vivado", "out", "report.rpt", "--json"]).json()["sizes"].clone();
    assert_eq!(
        sizes[0]["built"],
        serde_json::json!({"lut": 1000, "ff": 1000, "dsp": 6, "bram18": 5, "uram": 0})
    );
}

#[test]
fn other_files_are_refused() {
    let scratch = built();
    read(&scratch, "| Slice LUTs | 49256 |\n").exits(2).says("neither timed paths nor a table");
    read(&scratch, &HIERARCHY.replace("scale_scale", "other_thing"))
        .exits(2)
        .says("has no unit of `out`");
    read(&scratch, &HIERARCHY.replace("  400 |   60", "  400 |  6,0"))
        .exits(2)
        .says("not a number")
        .says("report.rpt:11");
}
