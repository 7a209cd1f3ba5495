//! Kernels that a front end generates from a file, and the way back to its interpreter.

use std::sync::Arc;

use olympus_generated::{
    FrontEnd, Generated, GeneratedCore, Hardware, Request, Setting, adjust_scalars, described,
    refuse_core_keys,
};
use olympus_hls::spec::{self, Copies};
use olympus_ir::system::{CoreSpec, Expected, Graph, Interface, Kernel, Model, ModelInputs};
use olympus_ir::{Diagnostic, OutputFile, Span, yaml};
use olympus_schema::{Context, InputFile, KernelEntry, Text, all, names, unsupported};
use serde_json::{Value, json};

use crate::file::SystemFile;
use crate::pipelines;

const FRONT_ENDS: &[&FrontEnd] = &[&olympus_onnx::FRONT_END, &olympus_tensor::FRONT_END];

fn named(key: &str) -> Option<&'static FrontEnd> {
    FRONT_ENDS.iter().copied().find(|front_end| front_end.key == key)
}

/// What `kernel` should give for `inputs`, by the interpreter of the front end that generated it.
pub fn interpret(
    model: &Model,
    kernel: &Interface,
    inputs: ModelInputs,
) -> Result<Vec<Expected>, Diagnostic> {
    let front_end = named(&model.key).ok_or_else(|| unsupported(&model.key, &kernel.span))?;
    (front_end.interpret)(model, kernel, inputs)
}

/// The front end that `entry` asks for, if any, with its file. The keys of any other are refused.
pub fn front_end<'e>(
    cx: &Context,
    entry: &'e KernelEntry,
) -> Option<Option<(&'static FrontEnd, &'e Text)>> {
    let sources = entry.models().into_iter().chain([("ip", entry.ip.as_ref())]);
    let mut sources = sources.filter_map(|(key, text)| Some((key, text?)));
    let chosen = match (sources.next(), sources.next()) {
        (Some((first, one)), Some((second, other))) => {
            let message = format!("a kernel cannot have both `{first}` and `{second}`");
            let error = Diagnostic::error("misplaced-key", message);
            return cx.fail(error.at(&cx.span(other), "").at(&cx.span(one), "").help("keep one"));
        }
        (None | Some(("ip", _)), _) => None,
        (Some((key, path)), _) => {
            Some((named(key).or_else(|| cx.fail(unsupported(key, &cx.span(path))))?, path))
        }
    };
    let parameters = entry.parameters.0.first().map(|(name, _)| name).filter(|_| chosen.is_some());
    for (key, text) in entry.generator_keys().into_iter().chain([("parameters", parameters)]) {
        let takes_it = |front_end: &FrontEnd| front_end.takes.contains(&key);
        if let Some(text) = text.filter(|_| !chosen.is_some_and(|(own, _)| takes_it(own))) {
            let users = FRONT_ENDS.iter().filter(|other| takes_it(other)).map(|other| other.key);
            let why = format!("it goes with `{}`", users.collect::<Vec<_>>().join("` or `"));
            cx.refuse_ineffective(key, &cx.span(text), &why, "remove it");
        }
    }
    Some(chosen)
}

pub fn read(
    cx: &Context,
    entry: &KernelEntry,
    front_end: &FrontEnd,
    path: &Text,
    setting: Option<Setting>,
    copies: &mut Copies,
) -> Option<Kernel> {
    let name = names::checked(cx, &entry.name);
    let alone = refuse_core_keys(cx, entry, path, "generated", "");
    if let Some(text) = &entry.monitors {
        let why = "the lifetimes of a generated kernel's arrays are exact";
        cx.refuse_ineffective("monitors", &cx.span(text), why, "remove it");
    }
    let (file, name) = (InputFile::named(cx, path)?, name?);
    let Generated { hardware, settings, constants } =
        (front_end.generate)(cx, &Request { entry, path, file: &file, setting })?;
    alone?;
    let files = vec![OutputFile::new(spec::safe_name(&file), file.contents)];
    let model = Arc::new(Model { key: front_end.key.into(), files, settings, constants });
    let origin = cx.span(&entry.name);
    let finish = |interface: &mut Interface| {
        interface.model = Some(model.clone());
        interface.shapes.axes.extend(olympus_generated::shapes(&model.settings));
        adjust_scalars(cx, entry, interface, &format!("`{}`", path.value))
    };
    match hardware {
        Hardware::Cores(cores) => {
            // Only one is built, so the others take no names from it.
            let specs = cores.iter().enumerate().map(|(place, own)| {
                let mut apart = Copies::default();
                let copies = if place == 0 { &mut *copies } else { &mut apart };
                let mut spec = core(cx, &name, own, &origin, copies)?;
                finish(&mut spec.interface).map(|()| spec)
            });
            let mut alternatives = specs.collect::<Option<Vec<_>>>()?;
            let first = alternatives.remove(0);
            Some(Kernel::Core(CoreSpec { alternatives, ..first }.into()))
        }
        Hardware::Graph { cores, pipeline } => {
            let mut graph = graph(cx, &name, &cores, pipeline, &origin, copies)?;
            finish(&mut graph.interface).map(|()| Kernel::Graph(graph))
        }
    }
}

fn core(
    cx: &Context,
    name: &str,
    core: &GeneratedCore,
    origin: &Span,
    copies: &mut Copies,
) -> Option<CoreSpec> {
    let mut description = core.entry.clone();
    description["name"] = name.into();
    let design = description.as_object_mut().and_then(|keys| keys.remove("design"));
    let design = design.map(|own| serde_json::from_value(own).expect("a front end's own figures"));
    let source = described(name, &description);
    let mut entry = cx.recover(yaml::parse(&source))?;
    let spec = cx.in_file(source, |cx| core.read(cx, &mut entry, origin, copies))?;
    Some(CoreSpec { design, ..spec })
}

fn graph(
    cx: &Context,
    name: &str,
    cores: &[GeneratedCore],
    mut pipeline: Value,
    origin: &Span,
    copies: &mut Copies,
) -> Option<Box<Graph>> {
    pipeline["name"] = name.into();
    let entries: Vec<_> = cores.iter().map(|core| &core.entry).collect();
    let source =
        described(name, &json!({"name": name, "kernels": entries, "pipelines": [pipeline]}));
    let mut file: SystemFile = cx.recover(yaml::parse(&source))?;
    let kernel = cx.in_file(source, |cx| {
        let members = cores.iter().zip(&mut file.kernels).map(|(core, entry)| {
            core.read(cx, entry, origin, copies).map(|spec| Kernel::Core(spec.into()))
        });
        let members = all(members)?;
        pipelines::connect(cx, &file, members)?.pop()
    })?;
    let Kernel::Graph(mut graph) = kernel else { unreachable!("pipelines come last") };
    graph.interface.span = origin.clone();
    Some(graph)
}
