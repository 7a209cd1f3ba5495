//! What a good system file turns into.

use olympus_ir::element::Number;
use olympus_ir::memory::Access;
use olympus_ir::system::{CoreSpec, Pin, ScalarScope};
use olympus_ir::{Cycles, OutputFile};

use crate::{CORE, Project, SYSTEM};

fn paths(files: &[OutputFile]) -> Vec<&str> {
    files.iter().map(|file| file.path.as_str()).collect()
}

fn names(pins: &[Pin]) -> Vec<&str> {
    pins.iter().map(|pin| pin.name.as_str()).collect()
}

/// Everything but places in files.
fn essence(kernel: &CoreSpec) -> String {
    let arrays = kernel.arrays.iter().map(|a| (&a.name, a.role, a.height, a.element, &a.ports));
    let scalars = kernel.scalars.iter().map(|s| (&s.name, &s.default, s.element));
    let (arrays, scalars) = (Vec::from_iter(arrays), Vec::from_iter(scalars));
    format!("{arrays:?} {scalars:?} {} {:?}", kernel.core.latency, paths(&kernel.core.sources))
}

#[test]
fn widths_and_ports_come_from_the_core() {
    let kernel = Project::new().kernel();
    let arrays = kernel.arrays.iter().map(|array| (array.element.width, array.ports[0].access()));
    let expected = [(32, Access::Read), (8, Access::ReadWrite), (8, Access::Write)];
    assert_eq!(Vec::from_iter(arrays), expected);
    assert_eq!(kernel.scalars[0].default, Some(Number::Integer(3.into())));
    assert!(!kernel.core.reset.unwrap().active_low);
    assert!(Project::new().verilog("ap_rst", "ap_rst_n").kernel().core.reset.unwrap().active_low);
}

#[test]
fn files_as_people_save_them() {
    let windows = |text: &str| format!("\u{feff}{}", text.replace('\n', "\r\n"));
    let variants = [
        Project::new().file("system.yaml", windows(SYSTEM)).file("hls/core.v", windows(CORE)),
        Project::new().file("hls/core.v", [b"// caf\xe9\n", CORE.as_bytes()].concat()),
        Project::new().yaml("16", "\"16\"").yaml("20", "'2_0'").yaml("3}", "0x3} # größe"),
        Project::new().yaml("height: 16", "shape: [2, 0x8]"),
        Project::new().yaml("{name: x", "&a {name: x").yaml("t, height: 16", "t, <<: *a"),
        Project::new().yaml("hls/*.v", "hls/*, ./hls/core.v").file("hls/run.tcl", "exit"),
        Project::new().append("vendor:\nboards:\nmax_utilisation:\n").key("data_files:"),
    ];
    let clean = essence(&Project::new().kernel());
    for variant in variants {
        let kernel = variant.kernel();
        assert_eq!(essence(&kernel), clean);
        assert!(kernel.core.sources[0].contents[0].is_ascii());
    }
}

#[test]
fn awkward_folders_and_file_names() {
    let project = (Project::new().file("a [b] *?/system.yaml", SYSTEM))
        .file("a [b] *?/hls/-my $core[1].v", CORE)
        .file("a [b] *?/hls/_my__core_1_.v", "module other; endmodule")
        .file("a [b] *?/hls/._hidden.v", "module core; endmodule");
    let (system, _) = olympus_read::system(&project.0.path("a [b] *?/system.yaml"), "u50").unwrap();
    assert_eq!(
        paths(&system.kernels[0].cores()[0].core.sources),
        ["_my__core_1_.v", "2__my__core_1_.v"]
    );
}

#[test]
fn names_that_hls_changed() {
    let kernel = (Project::new().verilog("x_", "in_r_r_").verilog(" t_", " in_r_"))
        .verilog("y_", "on_V_")
        .verilog("on_V_d0 =", "ap_idle =")
        .verilog("] n", "] n_V")
        .yaml("name: x", "name: in_r_r")
        .yaml("name: t", "name: in")
        .yaml("name: y", "name: on")
        .kernel();
    let enables = kernel.arrays.iter().map(|array| (&*array.name, &*array.ports[0].enable));
    let expected = [("in_r_r", "in_r_r_ce0"), ("in", "in_r_ce0"), ("on", "on_V_ce0")];
    assert_eq!(Vec::from_iter(enables), expected);
    assert_eq!(
        (&*kernel.scalars[0].name, &*kernel.scalars[0].port.pins().unwrap().data.name),
        ("n", "n_V")
    );
}

#[test]
fn plain_inputs_are_scalars_even_when_not_listed() {
    let kernel = Project::new().ports("input [99:0] key").yaml("default: 3", "per: job").kernel();
    let scalars = kernel.scalars.iter().map(|s| (&*s.name, s.element.width, s.per));
    assert_eq!(
        Vec::from_iter(scalars),
        [("n", 8, ScalarScope::Job), ("key", 100, ScalarScope::Run)]
    );
}

#[test]
fn the_tied_off_signals_of_a_dataflow_top_are_set_aside() {
    let kernel = Project::new()
        .ports("output x_we0, output [31:0] x_d0, input [7:0] y_q0, output ap_local_block")
        .ports("output [3:0] x_address1, output x_ce1, input [31:0] x_q1")
        .body("assign x_we0 = 1'b0; assign x_ce1 = 1'b0;")
        .kernel();
    let accesses =
        |index: usize| Vec::from_iter(kernel.arrays[index].ports.iter().map(|p| p.access()));
    assert_eq!((accesses(0), accesses(2)), (vec![Access::Read], vec![Access::Write]));
    assert_eq!(names(&kernel.core.tied_inputs), ["x_q1", "y_q0"]);
    let unused = ["x_we0", "x_d0", "x_address1", "x_ce1", "ap_idle", "ap_local_block"];
    assert_eq!(names(&kernel.core.unused_outputs), unused);
}

#[test]
fn a_constant_keeps_a_write_port_that_may_be_used() {
    let kernel = Project::new().yaml("role: temp", "role: const").kernel();
    assert_eq!(kernel.arrays[1].ports[0].access(), Access::ReadWrite);
}

#[test]
fn rom_files_keep_the_paths_that_the_core_uses() {
    let core = Project::new()
        .body("`include \"inc/load.vh\"\ninitial $readmemh(\"./a.dat\", a);")
        .file("hls/inc/load.vh", "initial $readmemb(\"rom/b.mem\", b);")
        .file("hls/a.dat", "0a")
        .file("data/b.mem", "01")
        .file("data/extra.mem", "11")
        .key("data_files: [data/*]")
        .kernel()
        .core;
    let expected = [("a.dat", "0a"), ("extra.mem", "11"), ("rom/b.mem", "01")];
    assert_eq!(core.data_files, expected.map(|(path, text)| OutputFile::new(path, text)));
}

#[test]
fn two_kernels_share_identical_files() {
    let system = Project::new().file("copy/c.v", CORE).second_kernel("j", "copy/c.v").system();
    assert_eq!(
        system.kernels[0].cores()[0].core.sources,
        system.kernels[1].cores()[0].core.sources
    );
}

#[test]
fn the_system_file_overrides_the_report_key_by_key() {
    let core = Project::new().with_report().key("resources: {lut: 7, uram: 1}").kernel().core;
    let expected = olympus_ir::Resources { lut: 7, ff: 61, dsp: 3, bram18: 0, uram: 1 };
    assert_eq!((core.resources, core.latency), (expected, Cycles(106)));
    assert_eq!(Project::new().key("report: csynth.xml").kernel().core.latency, Cycles(20));
}

#[test]
fn a_board_sees_only_its_own_overrides() {
    let own_board =
        std::fs::read_to_string(olympus_testkit::repository("boards/data/boards/u50.yaml"));
    let project = Project::new()
        .key("units: 4")
        .file("card.yaml", own_board.unwrap().replace("name: u50", "name: mine"))
        .file("my pins.xdc", "# none")
        .append("clock_mhz: 250\nmax_utilisation: {lut: 0.6}\nvendor: {xdc: [my pins.xdc]}\n")
        .append("boards:\n  card.yaml: {clock_mhz: 99.5}\n  oc-accel: {clock_mhz: 200}\n")
        .append("  zcu102: {max_utilisation: {dsp: 1}, kernels: {k: {units: 1}}}\n");
    let seen_by = |board| {
        let (system, _) = project.read_for(board).unwrap();
        let (ceilings, pins) = (system.max_utilisation, &system.kernels[0].pins);
        (system.clock_mhz.unwrap(), ceilings.lut, ceilings.dsp, pins.units.as_ref().unwrap().value)
    };
    assert_eq!(seen_by("u50"), (250.0, 0.6, 0.8, 4));
    assert_eq!(seen_by("zcu102"), (250.0, 0.6, 1.0, 1));
    assert_eq!((seen_by("mine").0, seen_by("ad9v3").0), (99.5, 200.0));
    assert_eq!(paths(&project.system().vendor.constraints), ["my_pins.xdc"]);
}
