//! What `olympus ip` says of the library.

use std::path::{Path, PathBuf};

use olympus_hls::spec::Copies;
use olympus_ir::system::CoreSpec;
use olympus_ir::{Diagnostics, Source, yaml};
use olympus_schema::{Context, KernelEntry, Text, all};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use super::catalogue::Catalogue;
use super::descriptor::Parameter;
use super::{instantiate, open, parameters};

#[derive(Debug)]
pub struct Described {
    pub name: String,
    pub description: String,
    /// The kernel's `README.md`.
    pub page: String,
    pub parameters: Vec<DescribedParameter>,
    /// For the parameters' values.
    pub kernel: CoreSpec,
}

#[derive(Debug, Serialize)]
pub struct DescribedParameter {
    pub name: String,
    /// A number or a word, as is `default`.
    pub value: Value,
    pub default: Value,
    pub range: Option<[u64; 2]>,
    pub choices: Vec<String>,
    pub about: String,
}

/// The command line, as YAML that messages can point into.
#[derive(Deserialize)]
struct Request {
    libraries: Vec<Text>,
    kernels: Vec<KernelEntry>,
}

/// The kernel `name` with the parameters `settings`, or else every kernel.
pub fn describe(
    name: Option<&str>,
    libraries: &[PathBuf],
    settings: &[(String, String)],
) -> Result<Vec<Described>, Diagnostics> {
    let libraries: Vec<_> = libraries.iter().map(|path| path.to_string_lossy()).collect();
    let settings: Map<_, _> = settings.iter().map(|(k, v)| (k.clone(), json!(v))).collect();
    let request = |names: &[&str]| {
        let entry = |ip| json!({"name": "kernel", "ip": ip, "parameters": settings});
        let kernels: Vec<_> = names.iter().map(entry).collect();
        let text = format!("{:#}", json!({"libraries": libraries, "kernels": kernels}));
        let source = Source::new("<command line>", &text);
        yaml::parse::<Request>(&source).map(|it| (Context::new(source, Path::new("")), it))
    };
    let (cx, bare) = request(&[])?;
    let catalogue = Catalogue::open(&cx, &bare.libraries);
    cx.into_messages().into_result()?;

    let every = || catalogue.0.keys().map(String::as_str).collect();
    let (cx, Request { kernels, .. }) = request(&name.map_or_else(every, |name| vec![name]))?;
    let described = all(kernels.iter().map(|entry| one(&cx, entry, &catalogue)));
    cx.into_messages().into_result()?;
    Ok(described.expect("a step that gives up reports an error"))
}

fn one(cx: &Context, entry: &KernelEntry, catalogue: &Catalogue) -> Option<Described> {
    let ip = entry.ip.as_ref()?;
    let opened = open(cx, catalogue, ip)?;
    let kernel = instantiate(cx, entry, ip, &opened, &mut Copies::default())?;
    let page = cx.recover(opened.folder.file("README.md", &cx.span(ip)))?;
    Some(Described {
        name: ip.value.clone(),
        page: page.map(|page| page.to_source().text.clone()).unwrap_or_default(),
        parameters: opened.descriptor.parameters.iter().map(|p| parameter(entry, p)).collect(),
        description: opened.descriptor.description,
        kernel,
    })
}

fn parameter(entry: &KernelEntry, parameter: &Parameter) -> DescribedParameter {
    let Parameter { name, default, range, choices, about } = parameter;
    let plain = |text: &Text| text.value.parse::<u64>().map_or(json!(text.value), Value::from);
    DescribedParameter {
        name: name.value.clone(),
        value: plain(parameters::given(entry, &name.value).unwrap_or(default)),
        default: plain(default),
        range: *range,
        choices: choices.0.iter().map(|(word, _)| word.value.clone()).collect(),
        about: about.clone(),
    }
}
