//! A snapshot of every message.

use insta::assert_snapshot;

use crate::{Project, REPORT};

fn good() -> Project {
    Project::new()
}

/// What each of `projects` is refused with.
#[track_caller]
fn errors(projects: impl IntoIterator<Item = Project>) -> String {
    let refusals = projects.into_iter().enumerate().map(|(index, project)| {
        let Err(errors) = project.read_for("u50") else { panic!("case {index} was accepted") };
        project.render(&errors)
    });
    refusals.collect::<Vec<_>>().join("\n")
}

fn numbered(count: usize, item: impl Fn(usize) -> String) -> String {
    (0..count).map(item).collect()
}

#[test]
fn keys() {
    assert_snapshot!(errors([
        good().yaml("height", "hieght"),
        good().yaml(", role: in", ""),
        good().yaml("    top: core\n", ""),
        good().yaml(" demo", ""),
        good().yaml(" demo", "\u{a0}demo"),
        good().file("system.yaml", ""),
        good().file("system.yaml", "# café\nname: demo\nkernels:\n\t- name: k\n"),
        good().yaml("role: in}", "role: in"),
        good().yaml("[hls/*.v]", "[]"),
        good().yaml("[hls/*.v]", "hls/core.v"),
        good().file("system.yaml", "name: demo\nkernels: []"),
        good().yaml("role: in", "role: in, partition: {kind: cyclic, factor: 2}"),
        good().append("boards:\n  zcu120: {clock_mhz: 100}\n  u280: {kernels: {kk: {units: 1}}}"),
        good().append("vendor: {platform: $(date), xdc: [no.xdc], link_config: hls}"),
    ]));
}

#[test]
fn values_are_reported_together() {
    assert_snapshot!(errors([
        good()
            .append("clock_mhz: 300MHz\nmax_utilisation: {lut: 70}")
            .yaml("16, role: in", "1152921504606846976, role: input")
            .yaml("height: 16, role: temp", "role: temp, full: true")
            .yaml("height: 16, role: out", "shape: [65536, 65536], role: out")
            .yaml("default: 3", "default: 256, range: [5, 1]"),
        good()
            .yaml("role: in", "role: in, shape: [16]")
            .yaml("role: out", "role: out, type: float32")
            .yaml("default: 3", "default: 3, range: [4, 9]"),
        good().key("cores: 4").key("buffer_sets: 2").key("stateful: true").key("units: 0"),
    ]));
}

#[test]
fn names() {
    assert_snapshot!(errors([
        good().yaml("demo", "my-demo").yaml("name: k", "name: olympus_k"),
        good().yaml("name: t", "name: x"),
        good()
            .yaml("name: n", &format!("name: {}", "n".repeat(65)))
            .verilog("] n", &format!("] {}", "n".repeat(65))),
        good().yaml("demo", &"long".repeat(16)),
        good().yaml("demo", "always").yaml("name: k", "name: ff"),
        good().yaml("demo", "olympus"),
        good().second_kernel("K", "hls/*.v"),
        good().ports("input \\a[0] "),
        good().verilog("x_", "x_r_").ports("input x"),
    ]));
}

#[test]
fn files() {
    let load = |path: &str| good().body(&format!("initial $readmemh({path}, rom);"));
    assert_snapshot!(errors([
        good().yaml("hls/*.v", "rtl/*.v, hls, 'hls\\core.v', 'hls/***', csynth.xml"),
        good().yaml("hls/*.v", "core.vhd").file("core.vhd", ""),
        good().yaml("top: core", "top: Core"),
        good().body("`include \"defs.vh\""),
        load("\"./rom.dat\""),
        load("name"),
        load("name").key("data_files: [a b.dat]").file("a b.dat", "0"),
        load("\"rom.dat\"")
            .key("data_files: [a/*, b/*]")
            .file("a/rom.dat", "0")
            .file("b/rom.dat", "1"),
        good().file("hls/part.v", "assign a = b;"),
    ]));
}

#[test]
fn reports() {
    assert_snapshot!(errors([
        good().yaml("    latency: 20\n", ""),
        good().key("report: none.xml"),
        good().with_report().file("csynth.xml", REPORT.replace("106", "undef")),
        good().with_report().file("csynth.xml", REPORT.replace(">core<", ">core_loop<")),
    ]));
}

#[test]
fn arrays_and_scalars_against_the_core() {
    let tied_off = good().ports("output x_we0, output [31:0] x_d0").body("assign x_we0 = 0;");
    assert_snapshot!(errors([
        good().yaml("16", "17"),
        good().yaml("name: t", "name: tt").yaml("name: n", "name: nn"),
        good().yaml("      - {name: t, height: 16, role: temp}\n", ""),
        good().verilog("x_", "x_0_"),
        good().yaml("name: n, default: 3", "name: z}\n      - {name: n"),
        good().yaml("name: n, default: 3", "name: t").yaml("{name: t, h", "{name: n, h"),
        good().yaml("role: out", "role: in"),
        tied_off.yaml("role: in", "role: inout"),
    ]));
}

#[test]
fn ports_that_cannot_be_driven() {
    assert_snapshot!(errors([
        good().ports("output m_axi_g_ARVALID, inout pad"),
        good().ports("input ap_clk_2"),
        good().ports("input s_axi_control_AWVALID"),
        good().ports("input start_port, output done_port"),
        good().verilog(", ap_start", "").verilog("  output ap_done, ap_idle, ap_ready,\n", ""),
        good().verilog("ap_clk", "clk").verilog(" ap_idle,", ""),
        good().verilog(", input [31:0] x_q0", "").verilog("[7:0] t_q0", "[8:0] t_q0"),
        good().ports("output x_we0").verilog(" t_we0,", "").verilog("y_we0", "output [3:0] y_we0"),
        good().verilog("input [31:0] x_q0", "output [31:0] x_q0"),
    ]));
}

#[test]
fn limits() {
    let arrays = numbered(1025, |i| format!("      - {{name: a{i}, height: 1, role: temp}}\n"));
    assert_snapshot!(errors([
        good().verilog("[31:0] x_q0", "[4096:0] x_q0"),
        good().ports("input [4095:0] a, b, c, d"),
        good().yaml("    scalars:", &(arrays + "    scalars:")),
        good().append(&numbered(256, |i| format!("  - name: k{i}\n"))),
    ]));
}

#[test]
fn graphs() {
    assert_snapshot!(errors([
        good().key("stages: [[x, tmp]]"),
        good().key("stages: [[x]]").key("edges: []"),
        good().key("edges: [{compatibility: [x, x], type: c}]"),
        good().key("cgraph: g.yaml").file("g.yaml", "nodes: [x, t, why]"),
    ]));
}

#[test]
fn warnings_and_notes() {
    let board = olympus_platforms::board("u50").unwrap();
    let remarks = |project: Project| {
        let (system, mut remarks) = project.read_for("u50").unwrap();
        remarks.0.extend(
            olympus_read::report_warnings(
                system.kernels.iter().flat_map(|kernel| kernel.cores()),
                &board,
                300.0,
            )
            .0,
        );
        project.render(&remarks)
    };
    let matching = REPORT.replace("10.00", "3.34").replace("xc7z020clg484", "xcu280-fsvh2892");
    assert_eq!(remarks(good().with_report().file("csynth.xml", matching)), "");
    let projects = [
        good().with_report().yaml("16", "8"),
        good().key("stages: [[x, t], [t, y]]"),
        good().key("edges: [{compatibility: [x, y], type: b}]"),
        good().body("reg [7:0] m [0:9999];\n  always @(posedge ap_clk) m[n] <= m[n] + 1;"),
    ];
    assert_snapshot!(projects.map(remarks).join("\n"));
}

#[test]
fn files_that_would_never_end() {
    let doubling = numbered(60, |i| format!("  - &a{} {{<<: [*a{i}, *a{i}]}}\n", i + 1));
    let bombs = [
        good().yaml("  - name: k", "  - &a0\n    name: k").append(&doubling),
        good().key(&format!("ip: {}", "[".repeat(100_000))),
    ];
    assert_snapshot!(
        bombs.map(|bomb| errors([bomb]).lines().next().unwrap().to_owned()).join("\n")
    );
}
