//! What `ghdl --synth --out=raw --disp-noinline` prints:
//!
//! ```text
//! module {m100} \add
//!   input \a[7:0];
//!   output \y[7:0];
//!   %7:$o{n4w8} := 8'uh01
//!   %8:$o{n5w8} := $add{i3} (
//!     .$a{p1}: \a{n1w8},
//!     .$b{p2}: %7:$o{n4w8})
//!   \y := %8:$o{n5w8}
//! ```

use num_bigint::BigUint;

#[derive(Clone, Debug)]
pub struct Net {
    pub id: u32,
    pub width: u32,
    /// The name of its signal, or of the input that it is; empty if it has none.
    pub name: String,
    pub is_input: bool,
}

#[derive(Debug, Default)]
pub struct Gate {
    /// In lower case. That of an instance is its module's name.
    pub kind: String,
    pub is_instance: bool,
    pub parameters: Vec<u32>,
    /// `None` where nothing is connected.
    pub inputs: Vec<Option<Net>>,
    pub outputs: Vec<Net>,
}

#[derive(Debug, Default)]
pub struct Module {
    pub name: String,
    pub inputs: Vec<(String, u32)>,
    pub outputs: Vec<(String, u32)>,
    pub gates: Vec<Gate>,
    /// What drives each output. Empty for a component that no entity implements.
    pub drivers: Vec<Option<Net>>,
}

/// `a_b` for `\a.\b`.
fn plain(name: &str) -> String {
    name.trim().replace(['\\', '$', '%'], "").replace(|c: char| !c.is_ascii_alphanumeric(), "_")
}

/// The net that `text` begins with, after the name of any port that it is connected to.
fn net(text: &str) -> Option<Net> {
    let (name, rest) = text.rsplit_once(": ").map_or(text, |(_, net)| net).split_once("{n")?;
    let (id, width) = rest.split_once('}')?.0.split_once('w')?;
    let (name, is_input) = name.split_once(':').map_or((name, true), |(name, _)| (name, false));
    let name = if name.contains('\\') {
        plain(name.trim_start_matches([' ', '(']))
    } else {
        String::new()
    };
    Some(Net { id: id.parse().ok()?, width: width.parse().ok()?, name, is_input })
}

fn port(text: &str) -> Option<(String, u32)> {
    let text = text.strip_suffix(';')?;
    let Some((name, range)) = text.split_once('[') else { return Some((plain(text), 1)) };
    let highest: i64 = range.split_once(':')?.0.parse().ok()?;
    Some((plain(name), (highest + 1).try_into().ok()?))
}

fn gate(outputs: &str, text: &str) -> Option<Gate> {
    let outputs =
        outputs.split(", ").filter(|own| !own.is_empty()).map(net).collect::<Option<_>>()?;
    let mut gate = Gate { outputs, ..Gate::default() };
    if let Some((kind, rest)) = text.split_once("{i") {
        (gate.kind, gate.is_instance) = (plain(kind).to_lowercase(), kind.starts_with('\\'));
        // Attributes come first, and may hold any text.
        let rest = rest.rsplit(" *)").next()?;
        let list = rest.split_once("#(").and_then(|(_, list)| list.split_once(')'));
        let values = list.into_iter().flat_map(|(list, _)| list.split(", "));
        gate.parameters = values.filter_map(|own| own.rsplit('=').next()?.parse().ok()).collect();
    } else if let Some((_, digits)) = text.split_once("'uh") {
        (gate.kind, gate.parameters) =
            ("const_bit".into(), vec![u32::from_str_radix(digits, 16).ok()?]);
    } else {
        let (source, range) = text.strip_suffix(']')?.rsplit_once('[')?;
        (gate.kind, gate.inputs) = ("extract".into(), vec![net(source)]);
        gate.parameters = vec![range.rsplit(':').next()?.parse().ok()?];
    }
    Some(gate)
}

pub fn parse(text: &str) -> Result<Vec<Module>, String> {
    let mut modules: Vec<Module> = Vec::new();
    let mut is_in_list = false;
    let mut read = |line: &str| {
        if let Some(head) = line.strip_prefix("module ") {
            modules.push(Module { name: plain(head.rsplit(' ').next()?), ..Module::default() });
            return Some(());
        }
        let module = modules.last_mut()?;
        if is_in_list {
            is_in_list = line.ends_with(',');
            module.gates.last_mut()?.inputs.push(net(line));
        } else if let Some(rest) = line.strip_prefix("input ") {
            module.inputs.push(port(rest)?);
        } else if let Some(rest) = line.strip_prefix("output ") {
            module.outputs.push(port(rest)?);
        } else if !line.starts_with("parameter ") {
            match line.split_once(" := ").unwrap_or(("", line)) {
                (output, driver) if !output.is_empty() && !output.contains("{n") => {
                    module.drivers.push(net(driver))
                }
                (outputs, text) => module.gates.push(gate(outputs, text)?),
            }
            is_in_list = line.ends_with(" (");
        }
        Some(())
    };
    for line in text.lines().map(str::trim).filter(|line| !line.is_empty()) {
        read(line).ok_or_else(|| {
            format!("this release prints a netlist that Olympus cannot read: `{line:.80}`")
        })?;
    }
    Ok(modules)
}

impl Gate {
    /// Its value, if it is a constant. An undefined bit is 0, as everywhere in Verilator.
    pub fn constant(&self) -> Option<BigUint> {
        let words = &self.parameters;
        self.kind.strip_prefix("const_")?;
        let all = (BigUint::from(1_u8) << self.outputs.first()?.width) - 1_u8;
        let value = match self.kind.as_str() {
            "const_bit" | "const_0" | "const_x" | "const_z" => BigUint::from_slice(words),
            "const_log" | "const_ul32" => BigUint::new(
                words.as_chunks().0.iter().map(|[bits, undefined]| bits & !undefined).collect(),
            ),
            "const_sb32" if (*words.first()? as i32) < 0 => &all ^ BigUint::from(!words[0]),
            "const_sb32" => words[0].into(),
            _ => return None,
        };
        Some(value & all)
    }
}
