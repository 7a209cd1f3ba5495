//! Lines that Xilinx's HLS tools write and GHDL 2 cannot synthesise, each as an equal one that it can.
//!
//! Only the copy that GHDL reads is changed, and its lines keep their numbers.

pub fn reworded(vhdl: &str) -> String {
    // Generics are the choices of a `case` here, which the language does not allow.
    let is_sparse_mux = vhdl.contains("when CASE0 =>") && vhdl.matches("end case").count() == 1;
    let line = |line: &str| {
        let choice = is_sparse_mux.then(|| as_condition(line)).flatten();
        let other = || with_initial_value(line).or_else(|| with_one_conversion(line));
        choice.or_else(other).or_else(|| with_unsigned_constant(line)).unwrap_or(line.into()) + "\n"
    };
    vhdl.lines().map(line).collect()
}

fn as_condition(line: &str) -> Option<String> {
    Some(match line.split_whitespace().collect::<Vec<_>>()[..] {
        ["case", "sel", "is"] => "if false then".into(),
        ["when", "others", "=>"] => "else".into(),
        ["when", choice, "=>"] => format!("elsif sel = {choice} then"),
        ["end", "case;"] => "end if;".into(),
        _ => return None,
    })
}

/// A RAM in a shared variable. Its undefined bits would be 0 anyway.
fn with_initial_value(line: &str) -> Option<String> {
    let declared = line.trim().strip_prefix("shared variable ")?.strip_suffix(';')?;
    let is_bare = !declared.contains(['=', '(']);
    is_bare.then(|| format!("shared variable {declared} := (others => (others => '0'));"))
}

/// A difference of two constant vectors of one width.
fn with_one_conversion(line: &str) -> Option<String> {
    const CONVERT: &str = "conv_std_logic_vector(";
    let (before, rest) = line.split_once(&format!("= {CONVERT}"))?;
    let (first, rest) = rest.split_once(&format!(") - {CONVERT}"))?;
    let (second, after) = rest.split_once(')')?;
    let ((a, width), (b, other_width)) = first.split_once(',').zip(second.split_once(','))?;
    (width == other_width && after.starts_with(')'))
        .then(|| format!("{before}= {CONVERT}({a}) - ({b}),{width}){after}"))
}

/// An integer less a constant vector, as in `32-1-unsigned(ap_const_lv32_0(5-1 downto 0))`.
fn with_unsigned_constant(line: &str) -> Option<String> {
    let (before, rest) = line.split_once(":= std_logic_vector(")?;
    let (number, vector) = rest.split_once("-1-unsigned(ap_const_")?;
    let width = vector.split_once('(')?.1.split_once("-1 downto 0)")?.0;
    let (number, width) = (number.parse::<u32>().ok()?, width.parse::<u32>().ok()?);
    let number = format!("to_unsigned({number}-1, {width})");
    Some(format!("{before}:= std_logic_vector({number}-unsigned(ap_const_{vector}"))
}
