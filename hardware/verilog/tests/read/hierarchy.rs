//! What a top needs besides its own file.

use olympus_ir::Source;
use olympus_verilog::Design;

use crate::{Header, read};

fn loaded(verilog: &str) -> Vec<Option<String>> {
    let mut paths: Vec<_> = read(verilog).memory_files.into_iter().map(|file| file.path).collect();
    paths.sort();
    paths
}

#[test]
fn file_names_arrive_through_parameters() {
    let verilog = r#"
        module rom #(parameter DEPTH = 4, parameter [8*32-1:0] FILE = "default.mem") ();
            reg [7:0] words [0:DEPTH-1];
            initial begin : load
                if (FILE != "") $readmemb(FILE, words, 0, DEPTH - 1);
            end
        endmodule
        module pair;
            parameter STEM = "none";
            rom #(.FILE({STEM, "_0.mem"})) named ();
            rom #(8, {STEM, "_1.mem"}) placed [1:0] ();
        endmodule
        module unused; initial $readmemh("unused.dat", x); absent a (); endmodule
        module top;
            pair #("k") p ();
            rom #(.FILE("")) blank ();
            rom old (); defparam old.FILE = "old.mem";
            initial #0 $readmemh("./own.dat", own);
        endmodule"#;
    let expected = ["./own.dat", "k_0.mem", "k_1.mem", "old.mem"];
    assert_eq!(loaded(verilog), expected.map(|path| Some(path.to_owned())));
}

#[test]
fn only_branches_that_constants_rule_out_are_skipped() {
    let verilog = r#"
        module top #(parameter N = 2) (input select);
            generate
                if (N < 1) begin : check illegal_parameter stop (); end
                else if (N == 2) begin localparam F = "two.dat"; initial $readmemh(F, m); end
                else absent a ();
                case (N) default: absent b (); 1, 2: initial $readmemh("case.dat", m); endcase
            endgenerate
            always @(posedge select) if (select) $readmemh("signal.dat", m); else $readmemh(name, m);
            and gate (x, y, z);
        endmodule"#;
    let known = ["case.dat", "signal.dat", "two.dat"].map(|path| Some(path.to_owned()));
    assert_eq!(loaded(verilog), [&[None], &known[..]].concat());
}

#[test]
fn a_module_may_instantiate_itself() {
    let verilog = r#"
        module top #(parameter N = 64);
            if (N > 1) begin top #(N / 2) left (), right (); end
            else initial $readmemh("leaf.dat", m);
        endmodule"#;
    assert_eq!(loaded(verilog), [Some("leaf.dat".to_owned())]);
}

#[test]
fn ports_are_idle_only_when_that_is_certain() {
    let idle = |body: &str| -> Vec<String> {
        let ports = "(a, b, x, y, z); input a, b; output x, y, z; parameter ZERO = 1'b0;";
        let top = read(&format!("module sub; endmodule module top {ports} {body} endmodule"));
        top.ports.into_iter().filter(|port| port.idle).map(|port| port.name).collect()
    };
    assert_eq!(idle("assign x = ZERO, y = 1'b1; assign z = a;"), ["b", "x"]);
    assert_eq!(idle("sub s (.*); if (ZERO) assign x = 0; else assign x = 1;"), [""; 0]);
}

#[test]
fn memories_are_counted_through_instances_parameters_and_loops() {
    let verilog = r#"
        typedef struct packed { logic [9:0] a, b; } word_t;
        module ram #(parameter ROWS = 4, STYLE = "auto", parameter type T = byte) ();
            (* ram_style = STYLE *) T words [ROWS];
            always @(posedge c) begin if (w) words[a] <= d; q <= words[a]; end
        endmodule
        module top #(parameter N = 3);
            genvar i;
            for (i = 1; i <= N; i = i + 1) begin : lanes
                if (i == 2) ram #(.ROWS(200), .T(word_t)) odd ();
                else for (genvar j = 0; j < i; j++) ram #(100, "ultra") a [1:0] (), b ();
            end
            if (N > 3) ram #(999) never ();
            reg [3:0] rom [0:7][0:1], line [0:15], at_once [0:31], unread [0:63];
            wire [3:0] nets [0:3];
            logic [3:0] driven [4];
            assign driven[0] = nets[0], y = driven[1];
            assign z = at_once[address];
            initial $readmemh("rom.dat", rom);
            always @(posedge c) begin
                line[k+1] <= line[k]; at_once[k] <= rom[k][0]; unread[k] <= 0;
            end
        endmodule"#;
    let design = Design::new(&[Source::new("top.sv", verilog)], &mut Header("")).unwrap();
    let found = design.memories("top").into_iter().map(|own| {
        format!("{} x {} {}x{} {:?}", own.copies, own.name, own.height, own.width, own.style)
    });
    let expected = [
        "12 x words 100x8 Ultra",
        "1 x words 200x20 Ram",
        "1 x rom 16x4 Rom",
        "1 x line 16x4 Fabric",
        "1 x at_once 32x4 Fabric",
    ];
    assert_eq!(Vec::from_iter(found), expected);
}
