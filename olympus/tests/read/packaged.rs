//! What `olympus import` learns from a `.xo`, from the `.zip` of an IP, and from hls4ml.

use crate::Project;
use crate::archives::{component, zipped};

const CONTROL: &str = "input ap_clk, ap_rst_n, ap_start, output ap_done, ap_ready";

/// Imports `path`, checks that the result has all of `entries`, and makes it the system file.
#[track_caller]
fn imported(project: Project, path: &str, entries: &[&str]) -> Project {
    let text = project.0.olympus(&["import", path]).succeeds().stdout;
    assert!(entries.iter().all(|entry| text.contains(entry)), "{entries:#?} in\n{text}");
    project.file("system.yaml", text.replace("FILL_IN", "8"))
}

/// An archive of the core `k`, which is all in `verilog`.
fn packaged(verilog: &str, more: &[(&str, &[u8])]) -> Vec<u8> {
    let described = component("k", &["hdl/verilog/k.v"]);
    let own = [("component.xml", described.as_bytes()), ("hdl/verilog/k.v", verilog.as_bytes())];
    zipped(&[&own, more].concat())
}

/// Each pointer passes through an instance of one FIFO, as in a dataflow kernel.
const KERNEL: &str = "
module k (CONTROL, input [63:0] a, b, c, n,
  output m_axi_gmem_ARVALID, m_axi_gmem_RREADY, m_axi_gmem_AWVALID, m_axi_gmem_WVALID,
  output m_axi_gmem_BREADY, m_axi_gmem_WLAST, input m_axi_gmem_ARREADY, m_axi_gmem_RVALID,
  input m_axi_gmem_RLAST, m_axi_gmem_AWREADY, m_axi_gmem_WREADY, m_axi_gmem_BVALID,
  output [63:0] m_axi_gmem_ARADDR, m_axi_gmem_AWADDR, output [7:0] m_axi_gmem_ARLEN, m_axi_gmem_AWLEN,
  output [2:0] m_axi_gmem_ARSIZE, m_axi_gmem_AWSIZE, output [1:0] m_axi_gmem_ARBURST, m_axi_gmem_AWBURST,
  output [63:0] m_axi_gmem_WDATA, output [7:0] m_axi_gmem_WSTRB, input [63:0] m_axi_gmem_RDATA);
  wire [63:0] from, to;
  reg [63:0] read_at;
  k_fifo a_U (.clk(ap_clk), .din(a), .dout(from));
  k_fifo #(.DEPTH(2)) b_U (.clk(ap_clk), .din(b), .dout(to));
  always @(*) if (n <= 1) read_at = from; else read_at = {c[63:3], 3'd0};
  k_gmem_m_axi gmem_m_axi_U (.I_ARADDR(read_at), .I_AWADDR(to | c), .I_ARLEN(n));
endmodule
module k_fifo #(parameter DEPTH = 1) (input clk, input [63:0] din, output [63:0] dout);
  reg [63:0] held [0:1];
  integer i;
  always @(posedge clk) begin
    for (i = 0; i < 1; i = i + 1) held[i + 1] <= held[i];
    held[0] <= din;
  end
  assign dout = held[1];
endmodule
module k_gmem_m_axi (input [63:0] I_ARADDR, I_AWADDR, I_ARLEN);
endmodule
";

#[test]
fn the_pointers_of_a_kernel_get_their_roles_widths_and_bundles() {
    let argument = |name, qualifier, c_type| {
        format!(
            r#"<arg name="{name}" addressQualifier="{qualifier}" port="M_AXI_GMEM" type="{c_type}"/>"#
        )
    };
    let arguments = [
        ("a", 1, "short*"),
        ("b", 1, "ap_fixed&lt;12, 4>*"),
        ("c", 1, "hls::vector&lt;float, 2>*"),
        ("n", 0, "long"),
    ];
    let arguments =
        arguments.map(|(name, qualifier, c_type)| argument(name, qualifier, c_type)).concat();
    let described = format!(r#"<root><kernel name="k"><args>{arguments}</args></kernel></root>"#);
    let pragma = r#"<PragmaReport><Pragma options="m_axi port = a depth = 48"/></PragmaReport>
        <Args><Arg ArgName="a" direction="inout" srcType="short*" srcSize="16">
        <hwRefs><hwRef interface="m_axi_gmem" name=""/></hwRefs></Arg></Args></profile>"#;
    let report = crate::REPORT.replace(">core<", ">k<").replace("</profile>", pragma);
    let more =
        [("k/kernel.xml", described.as_bytes()), ("k/s/syn/report/csynth.xml", report.as_bytes())];
    let project = Project::new().file("k.xo", packaged(&KERNEL.replace("CONTROL", CONTROL), &more));
    let entries = [
        "sources: [k.xo]",
        "{name: a, height: 48, role: in, type: int, width: 16, bundle: gmem}",
        r#"{name: b, height: FILL_IN, role: out, type: "ap_fixed<12,4>", width: 16, bundle: gmem}"#,
        "{name: c, height: FILL_IN, role: FILL_IN, lanes: 2, type: float32, width: 64, bundle: gmem}",
        "type: int}",
    ];
    let kernel = imported(project, "k.xo", &entries).yaml("role: 8", "role: inout").kernel();
    assert_eq!((kernel.core.latency.get(), kernel.scalars.len()), (106, 1));
}

/// A network of Vivado HLS, with a port for each of its `inputs` and `outputs` lanes.
fn network(inputs: u32, outputs: u32) -> String {
    let port = |name: &str, forward: &str, back: &str, lane| {
        let name = format!("{name}_V_data_{lane}_V");
        format!(", {forward} [15:0] {name}_TDATA, {forward} {name}_TVALID, {back} {name}_TREADY")
    };
    let inputs = (0..inputs).map(|lane| port("image", "input", "output", lane));
    let outputs = (0..outputs).map(|lane| port("layer5_out", "output", "input", lane));
    format!(
        "module k ({CONTROL}{}, output [15:0] const_size_in_1, const_size_out_1,\n\
         output const_size_in_1_ap_vld, const_size_out_1_ap_vld);\n\
         assign const_size_in_1 = 16'd48;\nassign const_size_out_1 = 16'd10;\nendmodule\n",
        inputs.chain(outputs).collect::<String>()
    )
}

#[test]
fn the_lanes_of_a_network_are_one_stream_whose_size_the_core_tells() {
    let project = Project::new().file("k.zip", packaged(&network(3, 10), &[]));
    let entries = [
        "{name: image, height: 16, role: in, lanes: 3}",
        "{name: layer5_out, height: 1, role: out, full: true, lanes: 10}",
    ];
    let kernel = imported(project, "k.zip", &entries).kernel();
    let pins: Vec<&str> = kernel.streams[0].pins.data.iter().map(|pin| &*pin.name).collect();
    assert_eq!(pins, [0, 1, 2].map(|lane| format!("image_V_data_{lane}_V_TDATA")));
    assert_eq!(kernel.streams[0].pins.echoes.len(), 2);
    assert_eq!(kernel.host_buffers().len(), 2, "the sizes are left open");
}

#[test]
fn an_archive_in_its_project_gets_the_types_of_the_firmware() {
    let defines = "#define N_INPUT_1_1 16\n#define N_INPUT_2_1 3\n#define N_LAYER_4 10\n\
        typedef nnet::array<ap_ufixed<10,2,AP_RND_CONV,AP_SAT>, 3*1> input_t;\n\
        /* typedef int input_t; */\ntypedef nnet::array<ap_fixed<16,6>, N_LAYER_4*1> result_t;\n";
    let header = "void k(\n  hls::stream<input_t> &image,\n  hls::stream<result_t> &layer5_out\n);";
    let project = Project::new()
        .file("net/firmware/defines.h", defines)
        .file("net/firmware/k.h", header)
        .file("net/k_prj/s/syn/report/notes.txt", "")
        .file("net/k_prj/s/impl/ip/k.zip", packaged(&network(3, 10), &[]));
    let entries = [
        r#"height: 16, role: in, lanes: 3, type: "ap_ufixed<10,2,AP_RND_CONV,AP_SAT>"}"#,
        r#"height: 1, role: out, full: true, lanes: 10, type: "ap_fixed<16,6>"}"#,
    ];
    imported(project, "net/k_prj/s/impl/ip/k.zip", &entries).kernel();
}

#[test]
fn lanes_that_are_listed_singly_stay_apart() {
    let lanes = ["image_V_data_0", "image_V_data_1"]
        .map(|name| format!("{{name: {name}, height: 4, role: in}}"));
    let system = format!(
        "name: t\nkernels:\n  - {{name: k, top: k, sources: [k.v], latency: 9, \
         scalars: [{{name: const_size_in_1}}],\n     arrays: [{}, {{name: layer5_out, height: 1, role: out}}]}}",
        lanes.join(", ")
    );
    let kernel = Project::new().file("k.v", network(2, 1)).file("system.yaml", system).kernel();
    assert_eq!((kernel.streams.len(), kernel.arrays.len()), (3, 1));
}

#[test]
fn a_static_stream_is_no_state() {
    let with_global = |kind: &str| {
        let bench = format!(
            r#"set C_modelArgMapList {{[]}}
set RtlHierarchyInfo {{[{{"Port": [{{"Name": "kept", "Type": "{kind}", "Direction": "IO"}}]}}]}}"#
        );
        let project = Project::new().file("s/syn/verilog/core.v", crate::CORE);
        let project = project.file("s/.autopilot/db/core.tbgen.tcl", bench);
        project.0.olympus(&["import", "s"]).succeeds().stdout.contains("stateful: true")
    };
    assert_eq!((with_global("Fifo"), with_global("Memory")), (false, true));
}

#[test]
fn the_wrapper_of_floating_point_ip_gives_back_its_settings() {
    let parameters = "HAS_ADD=0 HAS_SUBTRACT=1 A_WIDTH=32 A_FRACTION_WIDTH=24 RESULT_WIDTH=32 \
        RESULT_FRACTION_WIDTH=24 LATENCY=5 RATE=1 MULT_USAGE=2 OPTIMIZATION=1 COMPARE_OPERATION=8 \
        THROTTLE_SCHEME=3 HAS_ACLKEN=1";
    let lines = parameters.split(' ').map(|own| format!("    .C_{}),\n", own.replace('=', "(")));
    let wrapper =
        format!("module k_fsub;\n  floating_point_v7_1_15 #(\n{}", lines.collect::<String>());
    let core = crate::CORE
        .replace("module core", "module k")
        .replace("endmodule", "k_fsub u (); endmodule");
    let archive = packaged(&core, &[("hdl/ip/k_fsub.v", wrapper.as_bytes())]);
    let project =
        Project::new().yaml("hls/*.v", "k.zip").yaml("top: core", "top: k").file("k.zip", archive);
    let settings = &project.kernel().core.vendor_ip[0].settings;
    let keys = ["operation_type", "add_sub_value", "a_precision_type", "c_latency", "c_mult_usage"];
    assert_eq!(
        keys.map(|key| &settings[key]),
        ["Add_Subtract", "Subtract", "Single", "5", "Full_Usage"]
    );
}

#[test]
fn a_pointer_with_a_length_finds_its_bundle_in_the_verilog() {
    let master = |bundle: &str| {
        "output M_ARVALID, M_RREADY, input M_ARREADY, M_RVALID, output [63:0] M_ARADDR, input [31:0] M_RDATA"
            .replace("M_", &format!("m_axi_{bundle}_"))
    };
    let verilog = format!(
        "module k ({CONTROL}, input [63:0] a, b, input [31:0] n, output [31:0] ap_return, {}, {});
           k_m_axi first_m_axi_U (.I_ARADDR(b));
           k_m_axi second_m_axi_U (.I_ARADDR(a));
         endmodule
         module k_m_axi (input [63:0] I_ARADDR); endmodule",
        master("first"),
        master("second")
    );
    let system = "name: s\nkernels:\n  - {name: k, top: k, sources: [k.v], resources: {lut: 9}, arrays: \
                  [{name: a, role: in, length: n}, {name: b, role: in, length: n}]}\n";
    let kernel = Project::new().file("k.v", verilog).file("system.yaml", system).kernel();
    let bus = |array: usize| {
        Vec::from_iter(kernel.arrays[array].buses().iter().map(|&at| &*kernel.core.buses[at].name))
    };
    assert_eq!([bus(0), bus(1)], [["m_axi_second"], ["m_axi_first"]]);
}
