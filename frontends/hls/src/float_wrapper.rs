//! Vivado's floating-point IP in a packaged core: from the parameters in its wrapper, back to the
//! settings that it was created with.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use olympus_ir::Source;

use crate::vendor_ip::IpScript;

/// The flag after `C_HAS_` of each `operation_type`.
const OPERATIONS: [(&str, &str); 14] = [
    ("ADD", "Add_Subtract"),
    ("SUBTRACT", "Add_Subtract"),
    ("MULTIPLY", "Multiply"),
    ("DIVIDE", "Divide"),
    ("SQRT", "Square_root"),
    ("COMPARE", "Compare"),
    ("FIX_TO_FLT", "Fixed_to_Float"),
    ("FLT_TO_FIX", "Float_to_Fixed"),
    ("FLT_TO_FLT", "Float_to_Float"),
    ("RECIP", "Reciprocal"),
    ("RECIP_SQRT", "Rec_Square_Root"),
    ("ABSOLUTE", "Absolute"),
    ("LOGARITHM", "Logarithm"),
    ("EXPONENTIAL", "Exponential"),
];
const DSP_USAGES: [&str; 4] = ["No_Usage", "Medium_Usage", "Full_Usage", "Max_Usage"];
const PROGRAMMABLE_COMPARISON: u32 = 8;
const NON_BLOCKING: u32 = 3;

/// `None` unless `source`, in Verilog or VHDL, wraps that IP. It is named after its module.
pub fn read(source: &Arc<Source>) -> Option<IpScript> {
    let start = source.text.find("floating_point_v")?;
    // Both `.C_RATE(1),` and `C_RATE => 1,`
    let parameter = |line: &str| {
        let mut words =
            line.split([' ', '\t', '.', '(', ')', '=', '>', ',']).filter(|w| !w.is_empty());
        Some((words.next()?.strip_prefix("C_")?.to_owned(), words.next()?.parse().ok()?))
    };
    let parameters: BTreeMap<String, u32> = source.text.lines().filter_map(parameter).collect();
    let number = |key: &str| parameters.get(key).copied();
    let has = |flag: &str| number(&format!("HAS_{flag}")) == Some(1);

    let &(_, operation) = OPERATIONS.iter().find(|(flag, _)| has(flag))?;
    let mut settings = BTreeMap::new();
    let mut set =
        |key: &str, value: &dyn ToString| settings.insert(key.to_owned(), value.to_string());
    set("operation_type", &operation);
    let sum = match (has("ADD"), has("SUBTRACT")) {
        (true, false) => "Add",
        (false, true) => "Subtract",
        _ => "Both",
    };
    set("add_sub_value", &sum);
    for side in ["a", "result"] {
        let of_side = |key: &str| number(&format!("{}_{key}", side.to_uppercase()));
        let (width, fraction) = (of_side("WIDTH")?, of_side("FRACTION_WIDTH")?);
        let is_fixed = has(if side == "a" { "FIX_TO_FLT" } else { "FLT_TO_FIX" });
        let precision = match (is_fixed, width, fraction) {
            (true, ..) if number("FIXED_DATA_UNSIGNED") == Some(1) => format!("Uint{width}"),
            (false, 16, 11) => "Half".into(),
            (false, 32, 24) => "Single".into(),
            (false, 64, 53) => "Double".into(),
            _ => "Custom".into(),
        };
        set(&format!("{side}_precision_type"), &precision);
        set(&format!("c_{side}_exponent_width"), &width.checked_sub(fraction)?);
        set(&format!("c_{side}_fraction_width"), &fraction);
    }
    set("c_latency", &number("LATENCY")?);
    set("maximum_latency", &false);
    set("c_rate", &number("RATE")?);
    set("c_mult_usage", DSP_USAGES.get(number("MULT_USAGE")? as usize)?);
    let is_fast = number("OPTIMIZATION")? == 1;
    set("c_optimization", &if is_fast { "Speed_Optimized" } else { "Low_Latency" });
    let is_programmable = number("COMPARE_OPERATION")? == PROGRAMMABLE_COMPARISON;
    set("c_compare_operation", &if is_programmable { "Programmable" } else { "Fixed" });
    let blocks = number("THROTTLE_SCHEME")? != NON_BLOCKING;
    set("flow_control", &if blocks { "Blocking" } else { "NonBlocking" });
    set("has_result_tready", &blocks);
    set("has_aclken", &has("ACLKEN"));
    set("has_aresetn", &has("ARESETN"));

    Some(IpScript {
        kind: "floating_point".into(),
        module: Path::new(&source.name).file_stem()?.to_str()?.to_owned(),
        span: source.span(start..start),
        settings,
    })
}
