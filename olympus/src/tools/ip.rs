//! `olympus ip`.

use std::path::PathBuf;

use clap::Args;
use olympus_emit::json::FORMAT;
use olympus_ir::element::Number;
use olympus_ir::text::{grouped, table};
use olympus_ir::{Diagnostic, Diagnostics, Resource};
use olympus_library::{Described, DescribedParameter, describe};
use serde_json::{Value, json};

use super::Tool;
use crate::report::{Listener, Report};

/// Lists the kernels of the library, or describes one.
#[derive(Debug, Args)]
pub struct IpArgs {
    /// Describe this kernel
    name: Option<String>,
    /// Give the kernel's size and latency for this value of a parameter
    #[arg(long, value_name = "PARAMETER=VALUE", requires = "name", value_parser = setting)]
    set: Vec<(String, String)>,
    /// Add a folder of your own kernels
    #[arg(long, value_name = "DIR")]
    library: Vec<PathBuf>,
}

fn setting(text: &str) -> Result<(String, String), &'static str> {
    let (name, value) = text.split_once('=').ok_or("write it as PARAMETER=VALUE")?;
    Ok((name.to_owned(), value.to_owned()))
}

impl Tool for IpArgs {
    fn run(&self, _: &dyn Listener) -> Result<Report, Diagnostics> {
        let mut names = std::collections::BTreeSet::new();
        if let Some((name, _)) = self.set.iter().find(|(name, _)| !names.insert(name)) {
            let error =
                Diagnostic::error("repeated-option", format!("`--set {name}` is given twice"));
            return Err(error.help("remove one of them").into());
        }
        let kernels = describe(self.name.as_deref(), &self.library, &self.set)?;
        let text = if self.name.is_some() { page(&kernels[0]) } else { listing(&kernels) };
        let json =
            json!({"format": FORMAT, "kernels": kernels.iter().map(to_json).collect::<Vec<_>>()});
        Ok(Report { text, json, ..Report::default() })
    }
}

fn listing(kernels: &[Described]) -> String {
    let header = [&["ip"][..], &Resource::ALL.map(Resource::key), &["cycles", "description"]];
    let mut rows = vec![header.concat().into_iter().map(String::from).collect()];
    for Described { name, description, kernel, .. } in kernels {
        let mut row = vec![name.clone()];
        row.extend(Resource::ALL.map(|resource| grouped(kernel.core.resources[resource])));
        row.extend([grouped(kernel.core.latency.get()), description.clone()]);
        rows.push(row);
    }
    table("", &rows)
        + "\nFigures are for one core with its default parameters, without its arrays.\n\
           `olympus ip NAME` describes a kernel; `ip: NAME` in a system file uses it.\n"
}

fn page(described: &Described) -> String {
    let mut rows = vec![["parameter", "value", "meaning"].map(String::from).to_vec()];
    rows.extend(described.parameters.iter().map(parameter_row));
    let core = &described.kernel.core;
    let resources = Resource::ALL.map(|key| format!("{} {key}", grouped(core.resources[key])));
    let page = if described.page.is_empty() { &described.description } else { &described.page };
    format!(
        "{}\n\n{}\nOne core takes {}, and {} cycles for a job.\n",
        page.trim_end(),
        table("", &rows),
        resources.join(", "),
        grouped(core.latency.get())
    )
}

fn parameter_row(parameter: &DescribedParameter) -> Vec<String> {
    let DescribedParameter { name, value, range, choices, about, .. } = parameter;
    let legal = match range {
        Some([least, most]) => format!(" ({least} to {most})"),
        None if choices.is_empty() => String::new(),
        None => format!(" ({})", choices.join(", ")),
    };
    let value = value.as_str().map_or_else(|| value.to_string(), String::from);
    vec![name.clone(), value, format!("{about}{legal}")]
}

fn to_json(Described { name, description, parameters, kernel, .. }: &Described) -> Value {
    let number = |number: &Number| match number {
        Number::Integer(whole) => {
            i64::try_from(whole).map_or(json!(whole.to_string()), Value::from)
        }
        Number::Real(real) => json!(real),
    };
    let scalars = kernel.scalars.iter().map(|scalar| {
        json!({
            "name": scalar.name,
            "width": scalar.element.width,
            "type": scalar.element.kind,
            "per": scalar.per,
            "default": scalar.default.as_ref().map(number),
            "range": scalar.range.as_ref().map(|(least, most)| [number(least), number(most)]),
        })
    });
    json!({
        "name": name,
        "description": description,
        "parameters": parameters,
        "buffers": kernel.host_buffers(),
        "scalars": scalars.collect::<Vec<_>>(),
        "resources": kernel.core.resources,
        "latency": kernel.core.latency,
    })
}
