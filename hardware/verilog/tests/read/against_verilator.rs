//! Our answer about a module's ports must be Verilator's.

use std::collections::BTreeMap;
use std::fmt::Write;

use olympus_testkit::{Scratch, run, tool};
use olympus_verilog::Direction;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::read_with;

type Ports = BTreeMap<String, (Direction, u32)>;

/// From the C++ header, where every release declares ports as `VL_IN8(&name,msb,lsb)`.
fn verilator_ports(verilog: &str, header: &str) -> Ports {
    let scratch = Scratch::new();
    scratch.write("top.v", verilog);
    scratch.write("header.vh", header);
    let flags = "--cc --no-timing -Wno-fatal -Wno-lint --top-module top --Mdir out top.v";
    run(tool("verilator").current_dir(scratch.root()).args(flags.split(' '))).succeeds();
    let port = |line: &str| {
        let (kind, rest) = line.trim().strip_prefix("VL_")?.split_once("(&")?;
        let fields: Vec<&str> = rest.split([',', ')']).collect();
        let direction = match kind {
            _ if kind.starts_with("INOUT") => Direction::Inout,
            _ if kind.starts_with("IN") => Direction::Input,
            _ => Direction::Output,
        };
        let width = fields[1].parse::<i32>().ok()?.abs_diff(fields[2].parse().ok()?) + 1;
        Some((fields[0].replace("__024", "$").replace("__02b", "+"), (direction, width)))
    };
    scratch.read("out/Vtop.h").lines().filter_map(port).collect()
}

#[track_caller]
fn agree(verilog: &str, header: &str) {
    let top = read_with(verilog, header).unwrap_or_else(|errors| panic!("{errors}"));
    let theirs = verilator_ports(verilog, header);
    assert_eq!(top.ports.len(), theirs.len());
    for port in top.ports {
        let line = verilog.lines().nth(port.span.line() - 1).unwrap_or_default();
        assert_eq!((port.direction, port.width), theirs[&port.name], "{line}");
    }
}

#[test]
fn a_header_of_bare_names() {
    let verilog = r#"
        `timescale 1 ns / 1 ps
        module helper (input a); endmodule // module top (nothing);
        (* CORE_GENERATION_INFO="top,hls_ip,{A=1,B=module x(}" *) module top (
            a, b, /* c, */ d, \e+f , g$0, h, late
        );
        parameter C_DATA_WIDTH = 64, C_ID_WIDTH = 1;
        parameter C_STRB_WIDTH = (C_DATA_WIDTH / 8);
        parameter [3:0] CUT = 21;
        function f; input [30:0] a; f = a[0]; endfunction
        task t; output [29:0] b; b = 0; endtask
        input [C_STRB_WIDTH - 1:0] a;
        output reg [0:C_ID_WIDTH + 2] b, d;
        (* keep *) input signed [CUT:1] \e+f ;
        inout g$0;
        output [7:4] h;
        reg [7:4] h;
        always @(*) h = 0;
        always @ (* ) begin b = 0; d = 0; end
        output [8 'h 1_0:0] late;
        endmodule"#;
    agree(verilog, "");
}

#[test]
fn a_header_of_declarations() {
    let verilog = r#"
        module top #(
            parameter integer DEPTH = 1331, LANES = 3,
            parameter MODE = "wide",
            localparam int BITS = $clog2(DEPTH)
        ) (
            input wire clock, reset,
            input logic [BITS-1:0] a, b,
            output logic [LANES-1:0][7:0] c,
            output reg [MODE == "wide" ? 63 : 31 : 0] d = 0,
            input int e,
            input f,
            input [2**LANES % 5:$clog2(1)] g,
            input [$bits({LANES{2'b10}}):-2] h
        );
        endmodule"#;
    agree(verilog, "");
}

#[test]
fn macros_conditions_and_includes() {
    let header = "`ifndef GUARD\r\n`define GUARD\r\n`define WIDTH 12 // bits\r\n`endif\r\n";
    let verilog = r#"
        `include "header.vh"
        `include "header.vh"
        `default_nettype none
        `define MAX(a, b = 20) ((a) > (b) ? \
                                (a) : (b))
        `define PAREN (3)
        `define PORT(name, width) input wire [width-1:0] name
        `define GONE
        `undef GONE
        module top (
        `ifdef GONE
            `define WIDTH 1
            `ifdef WIDTH input wire no, `else input wire never, `endif
        `elsif WIDTH
            input wire [`WIDTH'd5:0] a,
        `else
            input wire [`UNDEFINED:0] a,
        `endif
            `PORT(b, `MAX(`WIDTH, `MAX(3, {2'd1, 2'd3}))),
            output wire [`MAX(`PAREN):0] c
        );
        endmodule"#;
    agree(verilog, header);
}

#[test]
fn constant_functions() {
    let verilog = "
        module top (a, b, c, d);
        parameter N = 100;
        function integer log2; input integer value; begin
            value = value - 1;
            for (log2 = 0; value > 0; log2 = log2 + 1) value = value >> 1;
        end endfunction
        function automatic [3:0] ones(input [15:0] x);
            integer count;
            count = 0;
            while (x != 0) begin if (x & 1) count = count + 1; x = x >> 1; end
            ones = count;
        endfunction
        function automatic int pick(int kind, int other);
            for (int i = 0; i < 9; i++) if (i * i > other) return i;
            case (kind) default: return 2; 1, 2: return 40; endcase
        endfunction
        input [log2(N)-1:0] a;
        input [ones(N * 7):0] b;
        input [pick(2, N):0] c;
        input [pick(0, 10) + pick(3, N):0] d;
        endmodule";
    agree(verilog, "");
}

fn random_expression(random: &mut ChaCha8Rng, depth: u32) -> String {
    if depth == 0 {
        let (width, value) = (random.random_range(4..9), random.random_range(0..16));
        return match random.random_range(0..4) {
            0 => format!("{width}'d{value}"),
            1 => format!("{width}'sh{value:x}"),
            2 => format!("{{2'd1, {width}'b{value:b}}}"),
            _ => value.to_string(),
        };
    }
    let [a, b, c] = [(); 3].map(|()| {
        let depth = random.random_range(0..depth);
        random_expression(random, depth)
    });
    let mut pick =
        |from: &'static str| *from.split(' ').collect::<Vec<_>>().choose(random).unwrap();
    let (unary, shift) = (pick("- ~ ! & | ^"), pick("<< >> >>>"));
    let [x, y] = [(); 2].map(|()| pick("+ - * & | ^ < >= == != && ||"));
    match random.random_range(0..7) {
        0 => format!("({unary}{a})"),
        1 => format!("({a} ? {b} : {c})"),
        2 => format!("({a} {shift} 2)"),
        3 => format!("({a} / 3 {x} {b} % 5)"),
        _ => format!("({a} {x} {b} {y} {c})"),
    }
}

#[test]
fn widths_and_signs_of_random_expressions() {
    let mut random = ChaCha8Rng::seed_from_u64(1);
    let names: Vec<_> = (0..300).map(|index| format!("p{index}, q{index}")).collect();
    let mut verilog = format!("module top ({});\n", names.join(", "));
    for index in 0..names.len() {
        let (name, value) = (format!("P{index}"), random_expression(&mut random, 3));
        let ports = format!("input [{name} % 256:0] p{index}; input [{name} / 256:0] q{index};");
        writeln!(verilog, "localparam [15:0] {name} = {value}; {ports}").unwrap();
    }
    agree(&(verilog + "endmodule"), "");
}

#[test]
fn packages_and_types() {
    let verilog = "
        package base;
            localparam int W = 12;
            localparam SIZES = 3;
            typedef enum logic [2:0] {IDLE, RUN = 4, DONE} state_t;
            typedef struct packed signed { logic [W-1:0] re, im; state_t state; } sample_t;
            typedef struct packed { int unsigned lanes; logic [3:0] depth; bit wide; } config_t;
            localparam config_t SMALL = '{lanes: 5, depth: '1, default: 0};
            localparam int TABLE [SIZES] = '{7, 9, 11};
            function automatic int twice(int x); x *= 2; return x; endfunction : twice
        endpackage : base
        package more;
            import base::*;
            typedef sample_t [1:0] pair_t;
            typedef union packed { logic [7:0] whole; logic [1:0][3:0] halves; } byte_t;
            localparam W = base::W + DONE;
        endpackage
        typedef logic [4:0] outer_t;
        localparam OUTER = 21;
        module top import more::*, base::twice; #(
            parameter type item_t = base::sample_t,
            parameter base::config_t CONFIG = '{3, 4'd6, 1'b1}
        ) (
            input logic [base::W-1:0] a,
            input [W-1:0] b,
            input pair_t c, d,
            output byte_t [2:0] e,
            input item_t f,
            input base::state_t g,
            input outer_t h,
            input wire [OUTER:twice(2)] i,
            input [$bits(pair_t) + $bits(logic [2:0]):0] j,
            input [$bits(f.re) + $bits(a):0] k,
            input [base::SMALL.lanes * base::SMALL.depth + base::SMALL.wide:0] l,
            input [CONFIG.depth + CONFIG.lanes + base::TABLE[2]:0] m,
            input [int'(base::RUN) + 2'(7) + outer_t'(70) + OUTER[4:2]:0] n,
            output struct packed { bit x; byte y; enum {P, Q} z; } o
        );
        endmodule";
    agree(verilog, "");
}
