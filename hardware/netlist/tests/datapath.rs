//! Printed datapaths, in a simulator, against the same arithmetic in Rust.

use olympus_netlist::{Expr, Module, Reset, Sign};
use olympus_testkit::{Scratch, run, tool};

/// Lints `module`, and gives the numbers that `stimulus` displays around it, line by line.
fn simulate(module: &Module, stimulus: &str) -> Vec<Vec<i64>> {
    let scratch = Scratch::new();
    let nets = module.ports().iter().map(|port| {
        let kind = if port.direction == olympus_netlist::Direction::Input { "reg" } else { "wire" };
        format!("{kind} [{}:0] {};", port.width - 1, port.name)
    });
    let pins: Vec<_> = module.ports().iter().map(|port| format!(".{0}({0})", port.name)).collect();
    let bench = format!(
        "module bench; {} integer i; dut u({}); initial begin {stimulus} end endmodule",
        nets.collect::<String>(),
        pins.join(", ")
    );
    scratch.write("dut.v", module.to_string());
    scratch.write("bench.v", bench);
    let within = |name, arguments: &[&str]| {
        run(tool(name).current_dir(scratch.root()).args(arguments)).succeeds()
    };
    assert_eq!(within("verilator", &["--lint-only", "-Wall", "dut.v"]).stderr, "");
    assert_eq!(within("yosys", &["-q", "-p", "proc; check -assert", "dut.v"]).text(), "");
    within("iverilog", &["-g2005", "-o", "bench", "dut.v", "bench.v"]);
    let numbers = |line: &str| line.split_whitespace().map(|cell| cell.parse().unwrap()).collect();
    within("vvp", &["-n", "bench"]).stdout.lines().map(numbers).collect()
}

fn signed(bits: i64, width: u32) -> i64 {
    bits << (64 - width) >> (64 - width)
}

#[test]
fn every_operator_agrees_with_rust_on_all_inputs() {
    use Sign::{Signed, Unsigned};
    let mut module = Module::new("dut", "Every operator.");
    let inputs = [module.input("a", 4), module.input("b", 4), module.input("n", 3)];
    let [a, b, n] = inputs.each_ref().map(|input| move || input.clone());
    let sum = || a().plus(b());
    type Model = fn(i64, i64, i64) -> i64;
    let cases: Vec<(Expr, Model)> = vec![
        (a().minus(b().minus(a())), |a, b, _| a - (b - a)),
        (a().negated().negated().minus(b().negated()), |a, b, _| a + b),
        (sum().less_than(b()), |a, b, _| ((a + b) % 16 < b).into()),
        (sum().signed_less_than(b()), |a, b, _| (signed(a + b, 4) < signed(b, 4)).into()),
        (a().extended(7, Signed).plus(sum().extended(7, Unsigned)), |a, b, _| {
            signed(a, 4) + (a + b) % 16
        }),
        (a().shifted_left(n()).shifted_right(n(), Unsigned), |a, _, n| ((a << n) % 16) >> n),
        (sum().shifted_right(n(), Signed) ^ b(), |a, b, n| (signed(a + b, 4) >> n) ^ b),
        (module.multiply("whole", [sum(), n()], Unsigned), |a, b, n| (a + b) % 16 * n),
        (module.multiply("of_signs", [sum(), n()], Signed), |a, b, n| {
            signed(a + b, 4) * signed(n, 3)
        }),
        (module.choose("chosen", n(), [(1, a()), (6, sum())], !b()), |a, b, n| match n {
            1 => a,
            6 => a + b,
            _ => !b,
        }),
        (a().bit(0).select(Expr::zeros(1), b().bit(0)), |a, b, _| !a & b),
        (a().bit(0).select(Expr::ones(1), b().bit(0)), |a, b, _| a | b),
        (a().bit(0).select(b().bit(0), Expr::zeros(1)), |a, b, _| a & b),
        (a().bit(0).select(b().bit(0), Expr::ones(1)), |a, b, _| !a | b),
        (a() & Expr::mask(4, 5u8), |a, _, _| a & 5),
    ];
    let mut shown = String::new();
    for (number, (value, _)) in cases.iter().enumerate() {
        let output = module.output(format!("y{number}"), value.width());
        module.assign(&output, value.clone());
        shown += &format!(", \" \", y{number}");
    }
    let stimulus = format!(
        "for (i = 0; i < 2048; i = i + 1) begin {{n, b, a}} = i; #1 $display(i{shown}); end"
    );
    let rows = simulate(&module, &stimulus);
    assert_eq!(rows.len(), 2048);
    for row in rows {
        let (a, b, n) = (row[0] % 16, row[0] / 16 % 16, row[0] / 256);
        for ((value, model), got) in cases.iter().zip(&row[1..]) {
            assert_eq!(
                *got,
                model(a, b, n).rem_euclid(1 << value.width()),
                "{value} for {a}, {b}, {n}"
            );
        }
    }
}

#[test]
fn a_register_and_a_memory_follow_their_enables() {
    let mut module = Module::new("dut", "A counter that is written to a table, and read back.");
    let [clock, reset, counts, writes] =
        ["clk", "rst", "counts", "writes"].map(|name| module.input(name, 1));
    let (address, output) = (module.input("address", 2), module.output("y", 16));
    let (count, read) = (module.register("count_q", 8, None), module.register("read_q", 8, None));
    let table = module.memory("words", 8, 4, [9u8, 8, 7, 6].map(Into::into));
    let (reset, next) = (
        Reset { when: reset, to: Expr::literal(8, 200u8) },
        count.clone().plus(Expr::literal(8, 1u8)),
    );
    module.update_or_reset(&clock, reset, Some(counts), &count, next);
    module.update(&clock, Some(writes), &table.word(address.clone()), count.clone());
    module.update(&clock, None, &read, table.word(address));
    module.assign(&output, Expr::concat([read, count]));

    let stimulus = "for (i = 0; i < 400; i = i + 1) begin
        clk = 0; {counts, writes, address} = i ? $random : 0; rst = i % 150 == 0;
        #1 clk = 1; #1 $display(rst, \" \", counts, \" \", writes, \" \", address, \" \", y); end";
    let (rows, mut count, mut table) = (simulate(&module, stimulus), 0, [9, 8, 7, 6]);
    assert_eq!(rows.len(), 400);
    for row in rows {
        let [reset, counts, writes, address, output] = row[..] else { panic!("{row:?}") };
        let read = table[address as usize];
        if writes == 1 {
            table[address as usize] = count;
        }
        count = if reset == 1 { 200 } else { (count + counts) % 256 };
        assert_eq!(output, count << 8 | read);
    }
}

#[test]
#[should_panic(expected = "a - b")]
fn operands_of_different_widths_are_a_bug() {
    let _ = Expr::net("a", 4).minus(Expr::net("b", 5));
}

#[test]
fn only_what_nothing_reads_is_listed_as_unread() {
    let mut inner = Module::new("inner", "");
    let (clock, x) = (inner.input("clk", 1), inner.input("x", 4));
    inner.define("low", x.slice(0, 2));
    inner.leave_unused(Expr::concat([clock, x.bit(1), x.slice(2, 2)]));
    let mut outer = Module::new("outer", "");
    let clock = outer.input("ap_clk", 1);
    outer.instantiate(
        olympus_netlist::Instance::new("inner", "u")
            .connect("clk", &clock)
            .connect("x", &Expr::mask(4, 5u8)),
    );
    let mut modules = [inner, outer];
    olympus_netlist::drop_unread_input(&mut modules, "clk");
    let [inner, outer] = modules.map(|module| module.to_string());
    assert!(inner.contains("unused_bits = x[3:2];") && !inner.contains("clk"), "{inner}");
    assert!(outer.contains(".x (4'b0101)") && !outer.contains(".clk"), "{outer}");
}
