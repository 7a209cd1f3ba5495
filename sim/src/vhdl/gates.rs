//! The Verilog for each of GHDL's gates that holds no state. It lowers rotations and variable
//! indices to these itself.

use super::netlist::Gate;

/// The gates that are one operator between their inputs, and whether it takes them as signed.
const OPERATORS: [(&str, &str, bool); 23] = [
    ("and", "&", false),
    ("or", "|", false),
    ("xor", "^", false),
    ("add", "+", false),
    ("sub", "-", false),
    ("umul", "*", false),
    ("smul", "*", true),
    ("udiv", "/", false),
    ("sdiv", "/", true),
    ("umod", "%", false),
    ("srem", "%", true),
    ("lsl", "<<", false),
    ("lsr", ">>", false),
    ("eq", "==", false),
    ("ne", "!=", false),
    ("ule", "<=", false),
    ("sle", "<=", true),
    ("ult", "<", false),
    ("slt", "<", true),
    ("uge", ">=", false),
    ("sge", ">=", true),
    ("ugt", ">", false),
    ("sgt", ">", true),
];

/// The value of the one output of `gate`, whose inputs are called `inputs`.
pub fn expression(gate: &Gate, inputs: &[String]) -> Option<String> {
    let width = gate.outputs.first()?.width;
    let width_of = |at: usize| gate.inputs[at].as_ref().map_or(0, |net| net.width);
    let signed = |name: &str| format!("$signed({name})");
    if let (Some((_, operator, is_signed)), [a, b]) =
        (OPERATORS.iter().find(|own| own.0 == gate.kind), inputs)
    {
        let [a, b] = [a, b].map(|name| if *is_signed { signed(name) } else { name.clone() });
        return Some(format!("{a} {operator} {b}"));
    }
    Some(match (gate.kind.as_str(), inputs, &gate.parameters[..]) {
        // The second input of these is what they hold if nothing drives them.
        ("isignal" | "ioutput", [_, initial], _) if gate.inputs[0].is_none() => initial.clone(),
        ("signal" | "isignal" | "output" | "ioutput" | "port" | "nop" | "enable", [a, ..], _)
        | ("uextend" | "utrunc" | "strunc", [a], _) => a.clone(),
        ("sextend", [a], _) => signed(a),
        ("not", [a], _) => format!("~{a}"),
        ("neg", [a], _) => format!("-{a}"),
        ("abs", [a], _) => format!("{a}[{}] ? -{a} : {a}", width - 1),
        ("red_and", [a], _) => format!("&{a}"),
        ("red_or", [a], _) => format!("|{a}"),
        ("red_xor", [a], _) => format!("^{a}"),
        ("nand", [a, b], _) => format!("~({a} & {b})"),
        ("nor", [a, b], _) => format!("~({a} | {b})"),
        ("xnor", [a, b], _) => format!("~({a} ^ {b})"),
        ("umin", [a, b], _) => format!("{a} < {b} ? {a} : {b}"),
        ("umax", [a, b], _) => format!("{a} > {b} ? {a} : {b}"),
        ("smin", [a, b], _) => format!("{} < {} ? {a} : {b}", signed(a), signed(b)),
        ("smax", [a, b], _) => format!("{} > {} ? {a} : {b}", signed(a), signed(b)),
        // It has the sign of the divisor, and Verilog's remainder that of the dividend.
        ("smod", [a, b], _) => {
            let (top, rest) = (width - 1, format!("$unsigned({} % {})", signed(a), signed(b)));
            format!("{rest} + ({a}[{top}] != {b}[{top}] && |{rest} ? {b} : {width}'d0)")
        }
        ("asr", [a, b], _) => format!("{} >>> {b}", signed(a)),
        ("mux2", [select, a, b], _) => format!("{select} ? {b} : {a}"),
        ("mux4", [select, a, b, c, d], _) => {
            format!("{select}[1] ? ({select}[0] ? {d} : {c}) : ({select}[0] ? {b} : {a})")
        }
        // The selector is one-hot, and its lowest bit goes with the first choice.
        ("pmux", [select, other, choices @ ..], _) => {
            let chosen = choices.iter().enumerate();
            let terms = chosen
                .map(|(bit, choice)| format!("\n    | {{{width}{{{select}[{bit}]}}}} & {choice}"));
            format!("{{{width}{{~|{select}}}}} & {other}{}", terms.collect::<String>())
        }
        ("concat2" | "concat3" | "concat4" | "concatn", parts, _) => {
            let parts = parts.iter().enumerate().filter(|&(at, _)| width_of(at) > 0);
            format!(
                "{{{}}}",
                parts.map(|(_, part)| part.as_str()).collect::<Vec<_>>().join(",\n    ")
            )
        }
        ("extract", [a], [low]) => format!("{a}[{low} +: {width}]"),
        _ => return None,
    })
}
