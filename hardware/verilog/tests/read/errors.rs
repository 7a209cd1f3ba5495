//! Every message of the Verilog reader, and input that must not hang or crash it.

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::read_with;

fn errors(verilog: &str) -> String {
    read_with(verilog, "`include \"again.vh\"").expect_err(verilog).to_string()
}

fn with_width(width: &str, body: &str) -> String {
    format!("module top (a);\ninput [{width}:0] a;\n{body}\nendmodule")
}

#[test]
fn malformed_text() {
    let cases = [
        "module top; /* endmodule",
        "module top (input a;\nendmodule",
        "module top (a) input a; endmodule",
        "module ;",
        "module tip; endmodule",
        "module top; endmodule\nmodule top; endmodule",
        "module top (a, b, b); input b; endmodule",
        "module top;\nfifo f ();\ntop_fadd_32ns_32ns_32_8_no_dsp_1_ip u ();\nendmodule",
        "`ifdef A",
        "`endif",
        "`define 3",
        "`include top",
        "`WIDTH",
        "`define M(a) a\n`M",
        "`pragma protect begin_protected",
    ];
    insta::assert_snapshot!(cases.map(errors).join("\n"));
}

#[test]
fn widths_that_cannot_be_worked_out() {
    let function = |body: &str| format!("function f(input x); {body} endfunction");
    let cases = [
        with_width("W", ""),
        with_width("4 / 0", ""),
        with_width("4'bx", ""),
        with_width("pkg::W", ""),
        with_width("1 +", ""),
        with_width("$ceil(3)", ""),
        with_width("2 ** 99999", ""),
        with_width("1 << 20", ""),
        with_width("{99999{1'b1}}", ""),
        with_width("f(1, 2)", &function("f = x;")),
        with_width("f(1)", &function("f[0] = x;")),
        with_width("f(1)", &function("repeat (2) f = x;")),
        "module top (input word_t a, input b [4]); endmodule".to_owned(),
    ];
    insta::assert_snapshot!(cases.map(|case| errors(&case)).join("\n"));
}

#[test]
fn endless_input_meets_a_limit() {
    let wide =
        format!("`define A{}\n`define B(x){}\n`B(`B(`A))", " 1".repeat(99), " x".repeat(999));
    let cases = [
        "`define A `A\n`A".to_owned(),
        "`include \"again.vh\"".to_owned(),
        wide,
        with_width(&format!("{}1{}", "(".repeat(5000), ")".repeat(5000)), ""),
        with_width(&"1 + ".repeat(5000), ""),
        with_width("P", "parameter P = Q + 1, Q = P;"),
        with_width("f(1)", "function f(input x); f = f(x); endfunction"),
        with_width("f(1)", "function f(input x); while (x) ; endfunction"),
        with_width("1", &"begin ".repeat(5000)),
        "module top #(parameter N = 0); top #(N + 1) again (); endmodule".to_owned(),
    ];
    let titles = cases.map(|case| errors(&case).lines().next().unwrap().to_owned());
    insta::assert_snapshot!(titles.join("\n"));
}

#[test]
fn damaged_text_gives_ports_or_a_message_with_a_place() {
    let whole: Vec<char> = "`define W(n) (n*2)\n(* a=\"é\" *) module top #(parameter P = 4'sd3) \
        (input [`W(P)>1 ? f(P) : {2{1'b1}}:0] \\a , output b); // é\n function f(input x); \
        case (x) 1: f = 1; endcase endfunction assign b = 0; if (P) initial $readmemh(\"r\", m); \
        else top #(.P(1)) t (); endmodule"
        .chars()
        .collect();
    let mut random = ChaCha8Rng::seed_from_u64(1);
    let mut accepted = 0;
    for _ in 0..3000 {
        let mut text = whole.clone();
        for _ in 0..random.random_range(1..4) {
            let place = random.random_range(0..text.len());
            match random.random_range(0..2) {
                0 => text[place] = whole[random.random_range(0..whole.len())],
                _ => drop(text.drain(place..text.len().min(place + 4))),
            }
        }
        match read_with(&String::from_iter(text), "") {
            Ok(_) => accepted += 1,
            Err(errors) => assert!(errors.to_string().contains("-->"), "{errors}"),
        }
    }
    assert!(accepted > 100, "only {accepted} reached the end");
}
