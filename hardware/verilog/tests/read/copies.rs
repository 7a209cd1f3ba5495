//! The copies of a core mean what its sources do to synthesis, and need nothing else.

use olympus_ir::Source;
use olympus_testkit::{Scratch, run, tool};
use olympus_verilog::{Copied, Design};

use crate::Header;

#[track_caller]
fn copies(files: &[(&str, &str)], header: &str) -> Vec<Copied> {
    let sources: Vec<_> = files.iter().map(|(name, text)| Source::new(*name, text)).collect();
    let design =
        Design::new(&sources, &mut Header(header)).unwrap_or_else(|error| panic!("{error}"));
    design.copies(None, &sources, |_| false).unwrap_or_else(|errors| panic!("{errors}"))
}

#[track_caller]
fn copy(verilog: &str) -> String {
    copies(&[("top.v", verilog)], "").remove(0).text
}

#[test]
fn macros_expand_as_in_verilator() {
    let header =
        "`ifndef ONCE\n`define ONCE\nlocalparam FROM_HEADER = `LATE; // no newline\n`endif";
    let verilog = r#"`timescale 1ns / 1ps
        `define LATE `BITS'h`DIGITS
        `define BITS 12
        `define DIGITS f0
        `define PICK_left 3
        `define PICK(side) `PICK_``side
        `define FILE(stem) `"stem.vh`"
        `define SAY(what) $display(`"what is `\`"`BITS`\`"`", "what");
        `define REGISTER(name, width = `BITS, kind =) \
            (* keep = "true", depth = width *) kind reg [width-1:0] name``_q; // state \
            `ifdef SYNTHESIS wire built_``name; `else wire simulated_``name; `endif
        `define DEFINE(name, value) `define name value
        `define NOTHING
        `define ODD \odd+name
        module top;
            `include `FILE(header)
            `include "header.vh"
            `REGISTER(count)
            `REGISTER(pair, {1'b1, 1'b0}, /* signed */)
            `DEFINE(SEVEN, 7)
            wire `ODD = `PICK(left)+`SEVEN`NOTHING - -`BITS;
            wire`NOTHING apart;
            initial `SAY(the width)
        `undef BITS
        `ifdef BITS wire no; `elsif DIGITS wire yes; `else wire never; `endif
        endmodule
        "#;
    let scratch = Scratch::new();
    scratch.write("header.vh", header);
    scratch.write("top.v", verilog);
    scratch.write("alone/top.v", copies(&[("top.v", verilog)], header).remove(0).text);
    let words = |folder: &str, define: &str| {
        let flags = ["-E", "-P", define, "top.v"];
        let text =
            run(tool("verilator").current_dir(scratch.path(folder)).args(flags)).succeeds().stdout;
        text.split_whitespace().collect::<Vec<_>>().join(" ").replace(" ;", ";").replace("[ ", "[")
    };
    assert_eq!(words("alone", "-DBITS=1"), words("", "-DSYNTHESIS"));
}

#[test]
fn a_file_without_macros_is_copied_to_the_letter() {
    let verilog = "// Made by HLS\r\n`timescale 1 ns / 1 ps \r\n\r\n(* info=\"a,b\" *) module top(a); \
        /* one */ input \\a ;\r\n\talways @(*) #0 b = 8 'h 0f; // done\r\nendmodule";
    assert_eq!(copy(verilog), verilog);
}

#[test]
fn lines_keep_their_numbers_and_their_comments() {
    let verilog = "// Adds.\n`define STEP \\\n  3\nmodule top;\n`ifdef A\n  wire a;\n`endif\n  \
        wire b = `STEP; // why\nendmodule\n";
    assert_eq!(copy(verilog).lines().nth(7), Some("  wire b = 3; // why"));
}

#[test]
fn every_spelling_of_translate_off_hides_its_text() {
    let spellings = [
        ("// synthesis translate_off", "// synthesis translate_on"),
        ("//synopsys translate_off", "//synopsys translate_on"),
        ("/* pragma translate_off */", "/* pragma translate_on */"),
        ("// Xilinx TRANSLATE_OFF", "/*synthesis translate_on*/"),
        ("// synthesis translate off", "// synthesis translate on"),
        ("// pragma synthesis_off", "// pragma synthesis_on"),
        ("// rtl_synthesis off", "// rtl_synthesis on"),
        ("`ifndef SYNTHESIS", "`endif"),
    ];
    for (off, on) in spellings {
        let hidden = "`define SEEN\n`UNKNOWN hidden h ();";
        let after = "`ifdef SEEN\nhidden h ();\n`endif\nwire kept;";
        let text = copy(&format!("module top;\n{off}\n{hidden}\n{on}\n{after}\nendmodule"));
        assert!(!text.contains("hidden") && text.contains("kept"), "{off}: {text}");
    }
    let unheard = "module top;\n`ifdef A\n// synthesis translate_off\n`endif\n\
        // no synthesis translate_off\nwire kept;\nendmodule";
    assert!(copy(unheard).contains("kept"));
}

#[test]
fn directives_reach_the_later_files_of_their_core_and_no_further() {
    let first = "`timescale 1us/1ns\n`default_nettype none\n`unconnected_drive pull1\n";
    let files = [
        ("a.v", first),
        ("b.v", "module b; endmodule"),
        ("c.v", "`resetall"),
        ("d.v", "module d; endmodule"),
    ];
    let texts: Vec<_> = copies(&files, "").into_iter().map(|copy| copy.text).collect();
    let words = |text: &str| text.split_whitespace().collect::<Vec<_>>().join(" ");
    assert_eq!(
        words(&texts[0]),
        "`default_nettype none `timescale 1us/1ns `unconnected_drive pull1 module b; endmodule \
         `default_nettype wire `nounconnected_drive"
    );
    assert_eq!(words(&texts[1]), "`timescale 1ns / 1ps module d; endmodule");
}

#[test]
fn assertions_stay_hidden_from_verilator_and_logic_does_not() {
    let text = copy(
        "module top;\n`ifndef VERILATOR\nassert property (a ##1 b);\n`endif\n\
         `ifdef VERILATOR\nassign y = 1;\n`else\nassign y = 2;\n`endif\nendmodule",
    );
    let words = text.split_whitespace().collect::<Vec<_>>().join(" ");
    assert!(
        words.ends_with(
            "`ifndef VERILATOR assert property (a ##1 b); `endif assign y = 2; endmodule"
        ),
        "{text}"
    );
}

#[test]
fn an_included_source_is_compiled_only_where_it_is_included() {
    let fragment = "`ifndef PART\n`define PART\nassign y = `K;\n`endif\n";
    let top = "module top;\n`include \"part.v\"\nendmodule";
    let files = [("k.v", "`define K 5"), ("part.v", fragment), ("top.v", top)];
    let [only] = &copies(&files, fragment)[..] else { panic!("one copy") };
    assert_eq!(only.text.matches("assign y = 5;").count(), 1);

    let helper = "module helper; endmodule";
    let circular = format!("`ifndef H\n`define H\n`include \"helper.v\"\n{helper}\n`endif");
    assert_eq!(copies(&[("helper.v", &circular)], &circular).len(), 1);
    for top in ["`include \"helper.v\"", "`ifdef NEVER\n`include \"helper.v\"\n`endif"] {
        let all = copies(&[("helper.v", helper), ("top.v", top)], helper);
        assert_eq!(all.iter().flat_map(|copy| &copy.names).count(), 1, "{top}");
    }
}

#[test]
fn sources_that_share_a_package_become_one_file_in_order() {
    let files = [
        ("a.sv", "module a (input late::t x, input unit_t y); endmodule"),
        ("b.v", "module b; endmodule"),
        ("c.sv", "package late; typedef logic [early::W:0] t; endpackage"),
        ("d.sv", "import early::*; typedef logic [W:0] unit_t;"),
        ("e.sv", "package early; localparam W = 3; endpackage : early"),
    ];
    let [joined, plain] = &copies(&files, "")[..] else { panic!("two copies") };
    let places = ["package early", "import early", "package late", "module a"]
        .map(|text| joined.text.find(text).unwrap());
    assert!(places.is_sorted() && joined.is_system_verilog && !plain.is_system_verilog);
    let names: Vec<_> = joined.names.iter().map(|own| own.name.as_str()).collect();
    assert_eq!(names, ["early", "W", "unit_t", "late", "a"]);
}

#[test]
fn a_verilog_file_reads_the_same_in_both_languages() {
    let text = copy("module top (bit, y); input [1:0] bit; sub s (.final(bit)); endmodule");
    assert!(text.ends_with(r"(\bit , y); input [1:0] \bit ; sub s (.\final (\bit )); endmodule"));
    assert!(copies(&[("top.v", "module top (input logic a); endmodule")], "")[0].is_system_verilog);
}
