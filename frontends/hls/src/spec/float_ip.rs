//! Vivado's floating-point IP in a core: its settings for Vivado, and a model for simulators.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use olympus_ir::system::FloatIp;
use olympus_ir::{Diagnostic, Span};
use olympus_netlist::names::is_identifier;
use olympus_netlist::{Expr, Instance, Module, Parameter};
use olympus_schema::{Context, InputFile, all, tree, unsupported};

use crate::float_wrapper;
use crate::vendor_ip::{self, IpScript};

const LONGEST_LATENCY: u32 = 256;
/// Each `operation_type` with the model's name for it, and its number of operands.
const OPERATIONS: [(&str, &str, u32); 12] = [
    ("add_subtract", "add_or_subtract", 2),
    ("multiply", "multiply", 2),
    ("divide", "divide", 2),
    ("compare", "compare", 2),
    ("square_root", "sqrt", 1),
    ("reciprocal", "reciprocal", 1),
    ("rec_square_root", "rsqrt", 1),
    ("exponential", "exp", 1),
    ("logarithm", "log", 1),
    ("absolute", "abs", 1),
    ("float_to_float", "convert", 1),
    ("fixed_to_float", "from_int", 1),
];
/// The only values of these that the model has.
const FIXED_SETTINGS: [(&str, &str); 5] = [
    ("flow_control", "nonblocking"),
    ("c_rate", "1"),
    ("maximum_latency", "false"),
    ("has_aresetn", "false"),
    ("has_result_tready", "false"),
];

/// The scripts for floating-point IP in `folders`, by their modules. `place` lists the sources.
pub fn scripts(cx: &Context, folders: &[&Path], place: &Span) -> Option<Vec<IpScript>> {
    let folders: BTreeSet<&Path> = folders.iter().copied().collect();
    let beside = folders.iter().flat_map(|folder| tree::entries(folder));
    let scripts = beside.filter(|path| path.to_string_lossy().ends_with("_ip.tcl"));
    // A packaged core has no scripts, but what Vivado has made of them.
    let packaged = folders
        .iter()
        .filter(|folder| folder.ends_with("hdl/verilog") || folder.ends_with("hdl/vhdl"));
    let wrappers = packaged.flat_map(|folder| tree::entries(&folder.with_file_name("ip")));
    let wrappers = wrappers.filter(|path| tree::has_extension(path, &["v", "vhd"]));
    let files = all(wrappers.chain(scripts).map(|path| cx.recover(InputFile::read(&path, place))))?;
    let scripts = files.iter().map(InputFile::to_source);
    let scripts =
        scripts.filter_map(|text| vendor_ip::read(&text).or_else(|| float_wrapper::read(&text)));
    let by_module: BTreeMap<String, IpScript> = scripts
        .filter(|script| script.kind == "floating_point" && is_identifier(&script.module))
        .map(|script| (script.module.clone(), script))
        .collect();
    Some(by_module.into_values().collect())
}

struct Settings<'a>(&'a IpScript);

impl Settings<'_> {
    fn text(&self, key: &str) -> Option<String> {
        self.0.settings.get(key).map(|value| value.to_lowercase())
    }

    fn refusal(&self, key: &str) -> Diagnostic {
        let setting = match self.0.settings.get(key) {
            Some(value) => format!("with `{key} {value}`"),
            None => format!("without `{key}`"),
        };
        unsupported(&format!("floating-point IP {setting}"), &self.0.span).help(format!(
            "add a Verilog module `{}` to `sources`, which then takes the place of the IP",
            self.0.module
        ))
    }

    fn number(&self, key: &str, least: u32, most: u32) -> Result<u32, Diagnostic> {
        let number = self.text(key).and_then(|text| text.parse().ok());
        number.filter(|number| (least..=most).contains(number)).ok_or_else(|| self.refusal(key))
    }

    /// The bits of the exponent and of the significand, of the operands `a` or the `result`.
    fn format(&self, side: &str, is_fixed: bool) -> Result<(u32, u32), Diagnostic> {
        let (exponent, fraction) =
            (format!("c_{side}_exponent_width"), format!("c_{side}_fraction_width"));
        match self.text(&format!("{side}_precision_type")).as_deref() {
            Some("int32" | "uint32") if is_fixed => Ok((32, 0)),
            Some("int64" | "uint64") if is_fixed => Ok((64, 0)),
            _ if is_fixed => {
                let whole = self.number(&exponent, 1, 64)?;
                Ok((whole, self.number(&fraction, 0, 64 - whole)?))
            }
            Some("half") => Ok((5, 11)),
            Some("single") => Ok((8, 24)),
            Some("double") => Ok((11, 53)),
            _ => Ok((self.number(&exponent, 2, 11)?, self.number(&fraction, 2, 53)?)),
        }
    }

    /// The model's name for the operation, and its number of operands.
    fn operation(&self) -> Result<(&'static str, u32), Diagnostic> {
        let differs = |(key, only): &&(&str, &str)| self.text(key).is_some_and(|own| own != *only);
        if let Some((key, _)) = FIXED_SETTINGS.iter().find(differs) {
            return Err(self.refusal(key));
        }
        let kind = self.text("operation_type");
        let known = OPERATIONS.iter().find(|(own, ..)| Some(*own) == kind.as_deref());
        let &(_, name, operands) = known.ok_or_else(|| self.refusal("operation_type"))?;
        let is = |key, start: &str| self.text(key).is_some_and(|own| own.starts_with(start));
        let name = match name {
            "add_or_subtract" if is("add_sub_value", "add") => "add",
            "add_or_subtract" if is("add_sub_value", "subtract") => "subtract",
            "from_int" if is("a_precision_type", "uint") => "from_uint",
            "compare"
                if self.text("c_compare_operation").is_some_and(|own| own != "programmable") =>
            {
                return Err(self.refusal("c_compare_operation"));
            }
            name => name,
        };
        Ok((name, operands))
    }
}

/// What Vivado is asked for, when the core's modules begin with `prefix`.
pub fn named(script: &IpScript, prefix: &str) -> FloatIp {
    let mut settings = script.settings.clone();
    settings.remove("component_name");
    FloatIp { module: format!("{prefix}{}", script.module), settings }
}

/// The same, and a module with its ports that simulators use instead.
pub fn describe(script: &IpScript, prefix: &str) -> Result<(FloatIp, Module), Diagnostic> {
    let (ip, settings) = (named(script, prefix), Settings(script));
    let (operation, operands) = settings.operation()?;
    let latency = settings.number("c_latency", 0, LONGEST_LATENCY)?;
    let operand = settings.format("a", operation.starts_with("from_"))?;
    let converts = operation.starts_with("from_") || operation == "convert";
    let result = if converts { settings.format("result", false)? } else { operand };
    let bus_bits = |(exponent, fraction): (u32, u32)| (exponent + fraction).next_multiple_of(8);

    let header = format!(
        "Stands in for Vivado's floating-point IP in simulation: {operation}, latency {latency}.\n\
         The vendor's scripts create the real IP, and leave this file out."
    );
    let mut module = Module::new(&ip.module, header);
    let clock = module.input("aclk", 1);
    let has_enable = settings.text("has_aclken").is_some_and(|own| own == "true");
    let mut model = Instance::new("olympus_float_model", "u_model")
        .parameter_as("OPERATION", Parameter::Text(operation.to_owned()))
        .parameter("LATENCY", latency)
        .parameter("EXPONENT", operand.0)
        .parameter("FRACTION", operand.1)
        .parameter("RESULT_EXPONENT", result.0)
        .parameter("RESULT_FRACTION", result.1)
        .connect("clk", &clock)
        .connect("enable", &if has_enable { module.input("aclken", 1) } else { Expr::ones(1) });
    let channels = [
        ("a", true, bus_bits(operand), 64),
        ("b", operands == 2, bus_bits(operand), 64),
        ("operation", matches!(operation, "add_or_subtract" | "compare"), 8, 8),
    ];
    let mut valid = Expr::ones(1);
    for (channel, is_there, bits, model_bits) in channels {
        let mut data = Expr::zeros(model_bits);
        if is_there {
            valid = valid & module.input(format!("s_axis_{channel}_tvalid"), 1);
            data = module.input(format!("s_axis_{channel}_tdata"), bits).resized(model_bits);
        }
        model = model.connect(channel, &data);
    }
    let result_valid = module.output("m_axis_result_tvalid", 1);
    let result_bits = if operation == "compare" { 8 } else { bus_bits(result) };
    let (data, whole) =
        (module.output("m_axis_result_tdata", result_bits), module.wire("result", 64));
    module.instantiate(
        model
            .connect("valid", &valid)
            .connect("result_valid", &result_valid)
            .connect("result", &whole),
    );
    module.assign(&data, whole.resized(result_bits));
    module.leave_unused(whole);
    Ok((ip, module))
}
