//! All that makes a model's file into the graph that is built. It is kept in the plan, so that the
//! interpreter needs none of the user's files.

use std::collections::BTreeMap;
use std::path::Path;

use olympus_generated::Request;
use olympus_ir::Diagnostic;
use olympus_schema::limits::Limit;
use olympus_schema::{Context, InputFile, Text, all};
use serde::{Deserialize, Serialize};

use super::weights::Mould;
use crate::file::{self, external};
use crate::graph::Graph;
use crate::parse::{self, Sizes};
use crate::quantise::calibration::{self, Ranges};
use crate::quantise::inputs::{self, InputType};
use crate::quantise::samples;
use crate::refusal::{Result, damaged, shown};

const SETTING: &str = "recipe";
const BITS: Limit<u64> = Limit { key: "bits", range: 2..=12 };
const USUAL_BITS: u32 = 8;

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Recipe {
    sizes: Sizes,
    /// The data of the tensors that lay in other files, in hexadecimal.
    external: Vec<String>,
    input_type: Option<InputType>,
    calibration: Option<(Ranges, u32)>,
    /// As in `Lowered`.
    pub slack: Vec<Option<f64>>,
    /// If the host loads the weights.
    pub mould: Option<Mould>,
}

impl Recipe {
    pub fn settings(&self) -> BTreeMap<String, String> {
        [(SETTING.into(), serde_json::to_string(self).expect("it has only plain values"))].into()
    }

    pub fn from_settings(settings: &BTreeMap<String, String>) -> Result<Self> {
        serde_json::from_str(settings.get(SETTING).map_or("", String::as_str)).map_err(damaged)
    }

    /// The graph before any input gets the default type.
    pub fn follow(&self, contents: &[u8]) -> Result<Graph> {
        let mut model = file::decode(contents)?;
        for (tensor, data) in external::tensors(&mut model).zip(&self.external) {
            tensor.raw = hex::decode(data).map_err(damaged)?;
        }
        let mut graph = parse::graph(&model, &self.sizes)?;
        if let Some(kind) = self.input_type {
            graph = inputs::quantised(&graph, kind);
        }
        match &self.calibration {
            Some((ranges, _)) if ranges.len() != graph.nodes.len() => {
                Err(damaged("its calibration is another model's"))
            }
            Some((ranges, bits)) => Ok(calibration::quantised(&graph, ranges, *bits)),
            None => Ok(graph),
        }
    }

    /// The graph that the same keys give for the model in another `file`.
    pub fn apply_to(&self, file: &Path, samples: Option<&Path>) -> Result<Graph> {
        let mut model = file::decode(&InputFile::load(file)?.contents)?;
        external::load(&mut model, file.parent().unwrap_or(Path::new("")))?;
        let mut graph = parse::graph(&model, &self.sizes)?;
        if let Some(kind) = self.input_type {
            graph = inputs::quantised(&graph, kind);
        }
        match (&self.calibration, samples) {
            (Some((_, bits)), Some(path)) => {
                let (ranges, _) =
                    calibrated(&graph, Path::new(""), &path.to_string_lossy(), *bits)?;
                graph = calibration::quantised(&graph, &ranges, *bits);
            }
            (None, None) => {}
            (own, _) => {
                let has = if own.is_some() { "has" } else { "has no" };
                let message = format!("the kernel {has} `calibration`");
                let help = "give `--calibration` if it has, and only then";
                return Err(Diagnostic::error("bad-calibration", message).help(help));
            }
        }
        Ok(inputs::quantised(&graph, InputType::DEFAULT))
    }

    /// The recipe that the kernel's keys give, and its graph.
    pub fn read(
        cx: &Context,
        Request { entry, path, file, .. }: &Request,
    ) -> Option<(Self, Graph)> {
        let here = |error: Diagnostic| error.at(&cx.span(path), "");
        let sizes = entry.parameters.0.iter().map(|(name, size)| {
            let limit = Limit { key: name.value.as_str(), range: 1..=1 << 22 };
            Some((name.value.clone(), cx.whole(size.as_ref().unwrap_or(name), &limit)? as i64))
        });
        let mut recipe = Self { sizes: all(sizes)?.into_iter().collect(), ..Self::default() };
        let mut model = cx.recover(file::decode(&file.contents).map_err(here))?;
        let folder = file.path.parent().unwrap_or(Path::new(""));
        cx.recover(external::load(&mut model, folder).map_err(here))?;
        recipe.external =
            external::tensors(&mut model).map(|tensor| hex::encode(&tensor.raw)).collect();
        let mut graph = cx.recover(parse::graph(&model, &recipe.sizes).map_err(here))?;

        if let Some(text) = &entry.input_type {
            let kind = text.value.parse().ok().or_else(|| {
                let error = Diagnostic::error(
                    "bad-value",
                    format!("`{}` is no type for an input", text.value),
                );
                let help = "write it like `fixed<16,6>`, `uint8` or `bipolar`, with up to 32 bits";
                cx.fail(error.at(&cx.span(text), "").help(help))
            })?;
            if inputs::unquantised(&graph).is_empty() {
                cx.refuse_ineffective(
                    "input_type",
                    &cx.span(text),
                    "the model quantises its inputs",
                    "remove it",
                );
            }
            (graph, recipe.input_type) = (inputs::quantised(&graph, kind), Some(kind));
        }
        match (&entry.calibration, &entry.bits) {
            (Some(samples), bits) => {
                let bits = bits
                    .as_ref()
                    .map_or(Some(USUAL_BITS), |it| Some(cx.whole(it, &BITS)? as u32))?;
                let ranges = calibrate(cx, &graph, samples, bits)?;
                (graph, recipe.calibration) =
                    (calibration::quantised(&graph, &ranges, bits), Some((ranges, bits)));
            }
            (None, Some(bits)) => cx.refuse_ineffective(
                "bits",
                &cx.span(bits),
                "it goes with `calibration`",
                "remove it",
            ),
            (None, None) => {}
        }
        for input in inputs::unquantised(&graph)
            .into_iter()
            .filter(|_| calibration::has_quantised_weights(&graph))
        {
            let (name, [_, most]) = (shown(&input.name), InputType::DEFAULT.range());
            let message = format!(
                "the model does not quantise `{name}`, so it is rounded to `{}`",
                InputType::DEFAULT
            );
            cx.report(
                Diagnostic::warning("input-type", message)
                    .at(&cx.span(path), format!("numbers beyond ±{most} saturate"))
                    .help("give the `input_type` of its data; a narrower one takes less logic"),
            );
        }
        Some((recipe, inputs::quantised(&graph, InputType::DEFAULT)))
    }
}

/// Reports what the outputs lose.
fn calibrate(cx: &Context, graph: &Graph, path: &Text, bits: u32) -> Option<Ranges> {
    cx.filled(path)?;
    let span = cx.span(path);
    let found = calibrated(graph, &cx.folder, &path.value, bits);
    let (ranges, losses) = cx.recover(found.map_err(|error| error.at(&span, "")))?;
    for (output, loss) in graph.outputs.iter().zip(losses) {
        let message = format!("at {bits} bits, `{}` {loss}", shown(&output.name));
        cx.report(Diagnostic::note("quantisation-loss", message).at(&span, ""));
    }
    Some(ranges)
}

/// With what each output loses. A `*` in `pattern` stands for the name of each input.
fn calibrated(
    graph: &Graph,
    folder: &Path,
    pattern: &str,
    bits: u32,
) -> Result<(Ranges, Vec<String>)> {
    if graph.inputs.len() > 1 && !pattern.contains('*') {
        return Err(Diagnostic::error(
            "bad-calibration",
            "each of the model's inputs needs a file",
        )
        .help("write `*` where their names differ by the input's"));
    }
    let given = graph.inputs.iter().zip(super::names::of_ports(graph)).map(|(input, name)| {
        let file = InputFile::load(&folder.join(pattern.replace('*', &name)))?;
        samples::read(&file.contents, &graph.nodes[input.node].shape)
    });
    let given = given.collect::<Result<Vec<_>>>()?;
    let (ranges, losses) = calibration::calibrate(graph, &calibration::chosen(graph, &given), bits);
    Ok((ranges, losses.iter().map(ToString::to_string).collect()))
}
