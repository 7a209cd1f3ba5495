//! The copies of a core's files: what they are called, and where they find their ROMs.

use olympus_ir::system::Core;
use olympus_ir::{OutputFile, Resources};

use crate::{CORE, Project, REPORT};

fn text(core: &Core) -> String {
    core.sources.iter().map(|file| String::from_utf8_lossy(&file.contents)).collect()
}

fn remarks(project: &Project) -> Vec<&'static str> {
    project.read_for("u50").unwrap().1.0.iter().map(|remark| remark.code).collect()
}

#[test]
fn headers_come_from_any_folder() {
    let project = Project::new()
        .yaml("hls/*.v", "hls/*.v, far/*/*.vh")
        .file("shared/outer.vh", "`include \"../shared/deep/inner.vh\"")
        .file("shared/deep/inner.vh", "`include \"sibling.vh\"")
        .file("shared/deep/sibling.vh", "`define A 3")
        .file("a b/whole.vh", "`define B 5")
        .file("far/common/listed.vh", "`define C 7");
    let whole = project.0.path("a b/whole.vh");
    let includes = ["../shared/outer.vh", whole.to_str().unwrap(), "common/listed.vh"];
    let includes = includes.map(|name| format!("`include \"{name}\"\n")).concat();
    let kernel = project
        .verilog("module core", &(includes + "module core"))
        .verilog("[7:0] n", "[`A*`B*`C-1:0] n")
        .kernel();
    assert_eq!(kernel.scalars[0].element.width, 105);
    assert!(
        text(&kernel.core).contains("[3*5*7-1:0] n") && !text(&kernel.core).contains("`include")
    );
}

#[test]
fn a_rom_is_packaged_from_wherever_the_core_names_it() {
    let project =
        Project::new().file("hls/run.mem", "1").file("up.mem", "2").file("my tables/a b.mem", "3");
    let whole = project.0.path("my tables/a b.mem");
    let paths = [
        "/home/someone/hls/run.mem",
        "../up.mem",
        whole.to_str().unwrap(),
        "C:/hls/x/t.mem",
        "C:/hls/y/t.mem",
    ];
    let loads = paths.map(|path| format!("initial $readmemh(\"{path}\", m);\n")).concat();
    let core = project.file("hls/x/t.mem", "4").file("hls/y/t.mem", "5").body(&loads).kernel().core;
    let expected =
        [("a_b.mem", "3"), ("k_t.mem", "5"), ("run.mem", "1"), ("t.mem", "4"), ("up.mem", "2")];
    assert_eq!(core.data_files, expected.map(|(path, text)| OutputFile::new(path, text)));
    let named: Vec<_> = text(&core).split('"').skip(1).step_by(2).map(str::to_owned).collect();
    assert_eq!(named, ["./run.mem", "./up.mem", "./a_b.mem", "./t.mem", "./k_t.mem"]);
}

#[test]
fn one_file_never_stands_in_for_two_roms() {
    let loads = "initial $readmemh(\"/run/x/t.mem\", a); initial $readmemh(\"/run/y/t.mem\", b);";
    let project = Project::new().file("hls/t.mem", "1").body(loads);
    assert_eq!(project.read_for("u50").unwrap_err().0[0].code, "missing-rom");
}

#[test]
fn a_core_gives_way_to_generated_and_library_modules() {
    let names = [
        "demo_k",
        "Demo_K_core",
        "demo_k_b_set_plm",
        "demo_zynq",
        "action_wrapper",
        "olympus_fifo",
    ];
    for name in names {
        let core = Project::new()
            .verilog("module core", &format!("module {name}"))
            .yaml("top: core", &format!("top: {name}"));
        assert_eq!(core.kernel().core.top, format!("k_{name}"));
    }
    assert_eq!(Project::new().ports("input core").kernel().core.top, "k_core");
    let unrelated = Project::new().file("hls/more.v", "module demo_k_Pipeline_1; endmodule");
    assert_eq!(unrelated.kernel().core.top, "core");
}

#[test]
fn a_prefix_that_is_taken_gives_way_too_and_spares_the_ports() {
    let second =
        CORE.replace("t_q0;", "~t_q0; n helper (.n(n));") + "module n (input n); endmodule";
    let project =
        Project::new().file("hls/more.v", "module j_core; endmodule").file("other/core.v", second);
    let core =
        project.second_kernel("j", "other/core.v").system().kernels[1].cores()[0].core.clone();
    assert_eq!(core.top, "core2_j_core");
    assert!(
        text(&core).contains("core2_j_n helper (.n(n));")
            && text(&core).contains("module core2_j_n (input n)")
    );
}

#[test]
fn a_vendors_primitive_keeps_the_model_that_the_core_has_for_it() {
    let body = "`ifdef SYNTHESIS\nDSP48E2 dsp ();\n`else\nwire model;\n`endif";
    let project =
        Project::new().body(body).ports("input a\n`ifndef SYNTHESIS\n, output debug\n`endif");
    assert_eq!(remarks(&project), ["simulation-model"]);
    let kernel = project.kernel();
    let text = text(&kernel.core);
    let (built, simulated) = text.split_once("`else").unwrap();
    assert!(built.contains("DSP48E2") && !built.contains("model") && simulated.contains("model"));
    assert_eq!(kernel.host_buffers().len(), 2);
}

#[test]
fn a_load_that_synthesis_leaves_out_is_left_out_and_pointed_at() {
    let hidden =
        |text: &str| format!("// synthesis translate_off\n{text}\n// synthesis translate_on\n");
    let (memory, load) = ("reg [7:0] m [0:3];\n", "initial $readmemh(\"m.dat\", m);");
    let project = Project::new().body(&format!("{memory}{}", hidden(load)));
    assert_eq!(remarks(&project), ["load-left-out"]);
    assert!(!text(&project.kernel().core).contains("$readmemh"));
    assert_eq!(remarks(&Project::new().body(&hidden(&format!("{memory}{load}")))), [""; 0]);
}

#[test]
fn memory_that_the_resources_leave_out_is_counted() {
    let with_ram = |declaration: &str| {
        Project::new().body(&format!(
            "{declaration}; always @(posedge ap_clk) begin m[a] <= d; q <= m[b]; end"
        ))
    };
    let (large, ultra) =
        ("reg [23:0] m [0:8191]", "(* ram_style = \"ultra\" *) reg [99:0] m [0:8191]");
    let logic = Resources::logic(5000, 0);
    let cases = [
        (large, "lut: 5000", Resources { bram18: 12, ..logic }),
        (large, "lut: 5000, bram18: 2", Resources { bram18: 12, ..logic }),
        (ultra, "lut: 5000", Resources { uram: 4, ..logic }),
        (
            "(* ram_style = \"distributed\" *) reg [23:0] m [0:8191]",
            "lut: 9",
            Resources::logic(3072, 0),
        ),
    ];
    for (declaration, stated, expected) in cases {
        let project = with_ram(declaration).key(&format!("resources: {{{stated}}}"));
        assert_eq!(
            (project.kernel().core.resources, remarks(&project)),
            (expected, vec!["inner-ram"])
        );
    }
    let covered = [
        with_ram(large).key("resources: {bram18: 11}"),
        with_ram(large).key("resources: {uram: 1}"),
        with_ram(large).with_report().file("csynth.xml", REPORT.replace(">52<", ">4000<")),
        with_ram("reg [511:0] m [0:63]"),
        with_ram("reg [31:0] m [0:255]").key("resources: {lut: 200}"),
    ];
    for project in covered {
        assert_eq!(remarks(&project), [""; 0]);
    }
}
