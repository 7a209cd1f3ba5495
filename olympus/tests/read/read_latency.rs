//! Read latencies that the files around a core state.

use olympus_testkit::Scratch;

const VERILOG: &str = "p/s/syn/verilog/pick.v";
const TEST_BENCH: &str = "p/s/.autopilot/db/pick.tbgen.tcl";
const CORE: &str = "module pick(input ap_clk, ap_rst, ap_start, output ap_done, ap_idle, ap_ready,
  output [31:0] in_r_Addr_A, output in_r_EN_A, input [7:0] in_r_Dout_A,
  output [1:0] in_1_address0, output in_1_ce0, input [7:0] in_1_q0, output [7:0] ap_return);
  assign {in_r_Addr_A, in_r_EN_A, in_1_address0, in_1_ce0} = {36{ap_start}};
  assign ap_return = in_r_Dout_A + in_1_q0;
endmodule
";
const SYSTEM: &str = "name: t
kernels:
  - {name: k, top: pick, sources: [p/s/syn/verilog/*.v], latency: 9,
     arrays: [{name: in, height: 4, role: in}, {name: in_1, height: 4, role: in}]}
";

fn project(files: &[(&str, &str)]) -> Scratch {
    let scratch = Scratch::new();
    for (path, text) in [(VERILOG, CORE), ("system.yaml", SYSTEM)].iter().chain(files) {
        scratch.write(path, text);
    }
    scratch
}

/// The latency of `in`, or the errors.
fn latency(scratch: &Scratch) -> Result<u32, String> {
    let read = olympus_read::system(&scratch.path("system.yaml"), "u50");
    let (system, notes) = read.map_err(|errors| errors.to_string())?;
    let other = system.kernels[0].arrays[1].ports[0].reads.latency;
    let cycles = system.kernels[0].arrays[0].ports[0].reads.latency;
    let is_given = scratch.read("system.yaml").contains("read_latency");
    assert_eq!(notes.to_string().contains("note[read-latency]: `in` "), cycles > 1 && !is_given);
    assert!(cycles == 1 || other == 1, "`in_1` is no part of `in`");
    Ok(cycles)
}

fn test_bench(cycles: u32) -> String {
    format!("dict set ap_memory_interface_dict in_r {{ READ_LATENCY {cycles} MEM_WIDTH 8 }}\n")
}

#[test]
fn every_file_that_states_a_latency_is_heeded_by_build_and_import() {
    let component = "<component><name>pick</name><busInterfaces><busInterface><name>in_r_PORTA</name>\
        <parameters><parameter><name>READ_LATENCY</name><value>3</value></parameter></parameters>\
        </busInterface></busInterfaces></component>";
    let report = "<profile><PragmaReport><Pragma type=\"interface\" status=\"valid\" \
        parentFunction=\"pick\" options=\"bram port=in latency = 3\"/></PragmaReport></profile>";
    let attribute = "(* X_INTERFACE_PARAMETER = \"XIL_INTERFACENAME BRAM, READ_LATENCY 3\" *)\n";
    for file in [
        (TEST_BENCH, test_bench(3).as_str()),
        ("p/s/impl/ip/component.xml", component),
        ("p/s/syn/report/csynth.xml", report),
        (
            "p/s/directives.tcl",
            "set_directive_interface -mode bram -register -latency 3 \"pick\" in",
        ),
        ("p/s/directives.tcl", "set_directive_resource -core RAM_1P -latency 3 pick in"),
        ("p/hls_config.cfg", "[hls]\nsyn.directive.bind_storage=pick type=ram_1p latency=3 in"),
        (VERILOG, &CORE.replace("  output [31:0]", &format!("{attribute}  output [31:0]"))),
    ] {
        let scratch = project(&[file]);
        assert_eq!(latency(&scratch), Ok(3), "{file:?}");
        scratch.olympus(&["import", "p/s"]).succeeds().says("role: in, read_latency: 3");
    }
}

#[test]
fn what_is_said_of_something_else_or_says_nothing_is_passed_over() {
    for file in [
        (TEST_BENCH, test_bench(0).as_str()),
        ("p/s/directives.tcl", "set_directive_interface -latency 3 \"other\" in"),
        ("p/s/directives.tcl", "set_directive_interface -latency 3 \"pick\" in_1"),
        ("p/s/directives.tcl", "# set_directive_interface -latency 3 \"pick\" in"),
        ("p/s/directives.tcl", "set_directive_bind_storage -latency -1 \"pick\" in"),
    ] {
        assert_eq!(latency(&project(&[file])), Ok(1), "{file:?}");
    }
}

#[test]
fn files_that_disagree_need_the_key_and_the_key_must_agree_with_one() {
    let directive = |cycles| format!("set_directive_interface -latency {cycles} pick in");
    let unknown = project(&[("p/s/directives.tcl", &directive("$cycles"))]);
    assert!(latency(&unknown).unwrap_err().contains("add `read_latency:`"));

    let scratch = project(&[(TEST_BENCH, &test_bench(2)), ("p/s/directives.tcl", &directive("4"))]);
    assert!(latency(&scratch).unwrap_err().contains("do not settle the read latency of `in`"));
    scratch.olympus(&["import", "p/s"]).succeeds().says("read_latency: FILL_IN");
    scratch.replace("system.yaml", "name: in,", "name: in, read_latency: 2,");
    assert_eq!(latency(&scratch), Ok(2));
    scratch.replace("system.yaml", "read_latency: 2", "read_latency: 1");
    assert!(latency(&scratch).unwrap_err().contains("made for another read latency"));
    scratch.replace("system.yaml", "read_latency: 1", "read_latency: 0");
    assert!(latency(&scratch).unwrap_err().contains("from 1 to 64"));
}
