//! GHDL's modules as Verilog.

use std::collections::{BTreeMap, HashMap};

use num_bigint::BigUint;

use super::netlist::{Gate, Module, Net};
use super::{gates, memory};

/// Verilator takes no wider literal than 65,536 bits.
const LITERAL_BITS: u32 = 4096;

/// All of `modules`. The one named `top` keeps its name; `models` are defined elsewhere.
pub fn design(modules: &[Module], top: &str, models: &[&str]) -> Result<String, String> {
    let mut names = HashMap::new();
    for module in modules.iter().skip(1) {
        let model = models.iter().find(|own| own.eq_ignore_ascii_case(&module.name));
        let name = match model {
            Some(model) => (*model).to_owned(),
            None if module.drivers.len() < module.outputs.len() => {
                return Err(format!("no source says what `{}` does", module.name));
            }
            None if module.name.eq_ignore_ascii_case(top) => top.to_owned(),
            None => format!("{top}__{}", module.name),
        };
        names.insert(module.name.to_lowercase(), (name, module));
    }
    let own = modules.iter().skip(1).map(|module| &names[&module.name.to_lowercase()]);
    let own = own.filter(|(name, _)| !models.contains(&name.as_str()));
    own.map(|(name, module)| Printer::new(module).module(name, &names)).collect()
}

pub fn literal(value: &BigUint, width: u32) -> String {
    let piece = |low: u32| {
        let bits = LITERAL_BITS.min(width - low);
        format!("{bits}'h{:x}", (value >> low) & ((BigUint::from(1_u8) << bits) - 1_u8))
    };
    let pieces: Vec<_> = (0..width).step_by(LITERAL_BITS as usize).rev().map(piece).collect();
    if pieces.is_empty() { "1'b0".into() } else { format!("{{{}}}", pieces.join(",\n    ")) }
}

pub fn range(width: u32) -> String {
    format!("[{}:0]", width.max(1) - 1)
}

pub struct Printer<'a> {
    module: &'a Module,
    /// The gate that drives each net.
    sources: HashMap<u32, &'a Gate>,
    /// A register is named after the signal that it drives.
    signals: HashMap<u32, &'a str>,
    /// The constants and inputs that have been asked for.
    pub declarations: BTreeMap<u32, String>,
}

impl<'a> Printer<'a> {
    fn new(module: &'a Module) -> Self {
        let outputs = |gate: &'a Gate| gate.outputs.iter().map(move |net| (net.id, gate));
        let signals = module.gates.iter().filter(|gate| gate.kind.ends_with("signal"));
        let signals = signals.filter_map(|gate| {
            Some((gate.inputs.first()?.as_ref()?.id, &*gate.outputs.first()?.name))
        });
        let sources = module.gates.iter().flat_map(outputs).collect();
        Self { module, sources, signals: signals.collect(), declarations: BTreeMap::new() }
    }

    pub fn name(&mut self, net: Option<&Net>) -> String {
        let Some(net) = net else { return "1'b0".into() };
        let stem =
            self.signals.get(&net.id).filter(|_| net.name.is_empty()).map_or(&*net.name, |own| own);
        let name = format!("{}_n{}", stem.trim_start_matches(|c: char| c.is_ascii_digit()), net.id);
        if !self.declarations.contains_key(&net.id) {
            let constant = self.sources.get(&net.id).and_then(|gate| gate.constant());
            let value = constant.map(|value| literal(&value, net.width));
            let value = value.or(net.is_input.then(|| format!("\\{} ", net.name)));
            let value = value.map(|value| format!(" = {value}")).unwrap_or_default();
            self.declarations
                .insert(net.id, format!("  wire {} {name}{value};\n", range(net.width)));
        }
        name
    }

    pub fn input(&mut self, gate: &Gate, at: usize) -> String {
        self.name(gate.inputs.get(at).and_then(Option::as_ref))
    }

    pub fn source(&self, gate: &Gate, at: usize) -> Option<&'a Gate> {
        self.sources.get(&gate.inputs.get(at)?.as_ref()?.id).copied()
    }

    /// The constant at an input of `gate`, or what the signal there starts with.
    pub fn initial(&self, gate: &Gate, at: usize) -> Result<BigUint, String> {
        let refusal = || unsupported("an initial value that is no plain constant");
        let source = self.source(gate, at).ok_or_else(refusal)?;
        match (source.kind.as_str(), &source.parameters[..]) {
            ("isignal", _) => self.initial(source, 1),
            ("extract", [low]) => {
                let all = (BigUint::from(1_u8) << source.outputs[0].width) - 1_u8;
                Ok((self.initial(source, 0)? >> low) & all)
            }
            ("concat2" | "concat3" | "concat4" | "concatn", _) => {
                source.inputs.iter().enumerate().try_fold(BigUint::ZERO, |above, (at, net)| {
                    Ok(above << net.as_ref().map_or(0, |net| net.width)
                        | self.initial(source, at)?)
                })
            }
            _ => source.constant().ok_or_else(refusal),
        }
    }

    /// The event at an input of `gate`, such as `posedge clk`.
    pub fn edge(&mut self, gate: &Gate, at: usize) -> Result<String, String> {
        let edge = self.source(gate, at).filter(|own| own.kind.ends_with("edge"));
        let edge = edge.ok_or_else(|| unsupported("a register without a clock edge"))?;
        Ok(format!("{} {}", edge.kind, self.input(edge, 0)))
    }

    /// Declares `net` as a variable that starts with `value`.
    pub fn register(&mut self, net: &Net, value: Option<BigUint>) -> String {
        let name = self.name(Some(net));
        let value = value.map(|own| format!(" = {}", literal(&own, net.width))).unwrap_or_default();
        self.declarations.insert(net.id, format!("  reg {} {name}{value};\n", range(net.width)));
        name
    }

    fn module(
        mut self,
        name: &str,
        modules: &HashMap<String, (String, &Module)>,
    ) -> Result<String, String> {
        let Module { inputs, outputs, gates, drivers, .. } = self.module;
        let ports =
            [("input", inputs), ("output", outputs)].into_iter().flat_map(|(way, ports)| {
                ports
                    .iter()
                    .map(move |(name, width)| format!("\n  {way} {} \\{name} ", range(*width)))
            });
        let ports = ports.collect::<Vec<_>>().join(",");
        let mut body = String::new();
        for (gate, number) in gates.iter().zip(0..) {
            body += &match modules.get(&gate.kind).filter(|_| gate.is_instance) {
                Some((name, module)) => self.instance(gate, name, module, number),
                None => self.statement(gate)?,
            };
        }
        for ((output, _), driver) in outputs.iter().zip(drivers) {
            body += &format!("  assign \\{output} = {};\n", self.name(driver.as_ref()));
        }
        let declarations: String = self.declarations.into_values().collect();
        Ok(format!("module {name} ({ports});\n{declarations}{body}endmodule\n\n"))
    }

    fn instance(&mut self, gate: &Gate, name: &str, module: &Module, number: u32) -> String {
        let nets = gate.inputs.iter().map(Option::as_ref).chain(gate.outputs.iter().map(Some));
        let ports = module.inputs.iter().chain(&module.outputs).zip(nets);
        let ports: Vec<_> =
            ports.map(|((port, _), net)| format!("\n    .\\{port} ({})", self.name(net))).collect();
        let label = gate.outputs.first().map_or("", |net| &net.name);
        format!("  {name} u{number}_{label} ({});\n", ports.join(","))
    }

    fn statement(&mut self, gate: &Gate) -> Result<String, String> {
        let kind = gate.kind.as_str();
        let output = gate.outputs.first().filter(|net| net.width > 0);
        let is_elsewhere = ["const_", "mem_rd", "mem_wr"].iter().any(|own| kind.starts_with(own));
        let Some(output) = output.filter(|_| !is_elsewhere && !kind.ends_with("edge")) else {
            return Ok(String::new());
        };
        match kind {
            "memory" | "memory_init" => memory::print(self, gate, &self.module.gates),
            "dff" | "idff" | "adff" | "iadff" => {
                let initial =
                    kind.starts_with('i').then(|| self.initial(gate, gate.inputs.len() - 1));
                let (held, edge) =
                    (self.register(output, initial.transpose()?), self.edge(gate, 0)?);
                let next = self.input(gate, 1);
                if !kind.ends_with("adff") {
                    return Ok(format!("  always @({edge}) {held} <= {next};\n"));
                }
                let (reset, value) = (self.input(gate, 2), self.input(gate, 3));
                Ok(format!(
                    "  always @({edge} or posedge {reset}) {held} <= {reset} ? {value} : {next};\n"
                ))
            }
            _ => {
                let is_driven =
                    kind == "isignal" && gate.inputs.first().is_some_and(Option::is_some);
                let used = if is_driven { 1 } else { gate.inputs.len() };
                let inputs: Vec<String> = (0..used).map(|at| self.input(gate, at)).collect();
                let value = gates::expression(gate, &inputs)
                    .ok_or_else(|| unsupported(&format!("GHDL's gate `{kind}`")))?;
                Ok(format!("  assign {} = {value};\n", self.name(Some(output))))
            }
        }
    }
}

pub fn unsupported(what: &str) -> String {
    format!(
        "it has {what}, which Olympus does not simulate; avoid latches, tri-state signals and registers with two clocks"
    )
}
