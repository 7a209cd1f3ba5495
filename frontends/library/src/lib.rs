//! `ip:`, a kernel from a library.
//!
//! The descriptor's `core:` is filled in for the user's parameters, and is then checked like any
//! entry of a system file. So nothing after this step knows a library kernel from a user's core.

mod calls;
mod catalogue;
mod describe;
mod descriptor;
mod parameters;
mod patterns;
mod shapes;
mod wrapper;

use std::sync::Arc;

use olympus_generated::{adjust_scalars, built_in, refuse_core_keys, top_name, with_blocks};
use olympus_hls::spec::{self, Copies};
use olympus_ir::system::{CoreSpec, Mark};
use olympus_ir::{Diagnostic, OutputFile, Source};
use olympus_netlist::Module;
use olympus_schema::{ArrayEntry, Context, Entries, KernelEntry, Text, all, matching, names};
use serde::de::IgnoredAny;

pub use self::catalogue::Catalogue;
use self::catalogue::{DESCRIPTOR, Folder};
pub use self::describe::{Described, DescribedParameter, describe};
use self::descriptor::Descriptor;
pub use self::patterns::{has_kernels, patterns};
use olympus_schema::formula::Names;

/// A kernel's folder with its descriptor.
struct Opened<'c> {
    folder: &'c Folder,
    source: Arc<Source>,
    descriptor: Descriptor<IgnoredAny>,
}

/// The kernel `ip` of the library, with the parameters of `entry`.
pub fn read(
    cx: &Context,
    entry: &KernelEntry,
    ip: &Text,
    catalogue: &Catalogue,
    copies: &mut Copies,
) -> Option<CoreSpec> {
    let kernel = instantiate(cx, entry, ip, &open(cx, catalogue, ip)?, copies)?;
    let passes_marks = kernel.streams.iter().any(|own| own.pins.mark(Mark::End).is_some());
    if passes_marks && entry.operator.is_none() {
        let error = Diagnostic::error("missing-key", "this library kernel is an operator");
        cx.report(error.at(&cx.span(ip), "").help("add its `operator` here too"));
    }
    Some(kernel)
}

fn open<'c>(cx: &Context, catalogue: &'c Catalogue, ip: &Text) -> Option<Opened<'c>> {
    let folder = catalogue.find(cx, ip)?;
    let source = match folder {
        Folder::OnDisk(path) => cx.recover(Source::read(&path.join(DESCRIPTOR)))?,
        Folder::BuiltIn(_) => cx.recover(folder.file(DESCRIPTOR, &cx.span(ip)))??.to_source(),
    };
    let descriptor = cx.recover(descriptor::outline(&source))?;
    cx.in_file(source.clone(), |cx| parameters::check_declared(cx, &descriptor))?;
    Some(Opened { folder, descriptor, source })
}

fn instantiate(
    cx: &Context,
    entry: &KernelEntry,
    ip: &Text,
    opened: &Opened,
    copies: &mut Copies,
) -> Option<CoreSpec> {
    let name = names::checked(cx, &entry.name);
    let advice = format!("; `olympus ip {}` lists the `parameters`", ip.value);
    let alone = refuse_core_keys(cx, entry, ip, "library", &advice);
    let values = parameters::resolve(cx, entry, &opened.descriptor, &opened.source)?;
    let other = match &opened.descriptor.instead {
        Some(other) => {
            parameters::holds(cx, &opened.source, &other.when, &values)?.then_some(other)
        }
        None => None,
    };
    let verilog = other.map_or(&opened.descriptor.verilog, |other| &other.verilog);
    let (mut core, filled) =
        cx.recover(descriptor::core(&opened.source, &values, other.is_some()))?;
    core.name.value = alone.and(name)?;
    if let Some(stateful) = &mut core.stateful
        && let Ok(formula) = stateful.value.parse::<i64>()
    {
        stateful.value = (formula != 0).to_string();
    }
    let mut kernel = cx.in_folder(filled, opened.folder.path(), |cx| {
        descriptor::refuse_system_keys(cx, &core);
        supply_sources(cx, &mut core, &ip.value, opened, verilog, &values)?;
        spec::read(cx, &core, copies)
    })?;
    cx.in_file(opened.source.clone(), |cx| {
        kernel.interface.calls = calls::read(cx, opened, entry, &ip.value, &values)?;
        shapes::adopt(cx, &opened.descriptor, entry, &mut kernel)
    })?;
    kernel.interface.span = cx.span(&entry.name);

    adjust_scalars(cx, entry, &mut kernel.interface, "the library")?;
    if let Some(text) = &entry.monitors {
        kernel.monitors = cx.flag(Some(text))?;
        if kernel.monitors && kernel.compatibility.edges().next().is_none() {
            spec::without_graph(cx, text);
        }
    }
    // Otherwise the core's faults would be reported twice. `olympus ip` puts no operator to use.
    if !cx.has_errors() && (core.operator.is_none() || entry.operator.is_some()) {
        spec::check_use(cx, entry, &kernel);
    }
    Some(kernel)
}

/// Gives `core` its Verilog, the blocks that this uses, and a top that sets its parameters.
fn supply_sources(
    cx: &Context,
    core: &mut KernelEntry,
    ip: &str,
    Opened { folder, source, .. }: &Opened,
    verilog: &Entries<Option<Text>>,
    values: &Names,
) -> Option<()> {
    let own = match std::mem::take(&mut core.sources).as_slice() {
        [] => cx.recover(folder.files(&[".v", ".sv"], &cx.span(&core.name)))?,
        patterns => all(patterns.iter().map(|pattern| matching(cx, pattern)))?.concat(),
    };
    core.supplied = with_blocks(own);

    let Some(top) = core.top.as_mut().filter(|_| !verilog.0.is_empty()) else {
        return Some(());
    };
    let parameters = all(verilog.0.iter().map(|(name, formula)| {
        let formula = formula.as_ref().unwrap_or(name);
        let value = cx.in_file(source.clone(), |cx| parameters::evaluate(cx, formula, values));
        Some((name.value.clone(), value?))
    }))?;
    let mut files = core.supplied.clone();
    files.retain(|file| file.path.extension().is_some_and(|end| end == "v" || end == "sv"));
    let lanes = core.arrays.iter_mut().filter_map(lanes).collect();
    let (span, inner_top) = (cx.span(top), top.value.as_str());
    let inner = wrapper::Inner {
        folder,
        listed: &core.supplied,
        files: &files,
        top: inner_top,
        span,
        parameters,
        lanes,
    };
    let name = &core.name.value;
    let header = format!("Generated: the library's {ip:?}, with the parameters of `{name}`.");
    let mut module = Module::new(top_name(name), header);
    cx.recover(wrapper::wrap(&mut module, &inner))?;
    core.supplied.push(built_in(ip, OutputFile::from(&module)));
    top.value = module.name;
    Some(())
}

/// The name of `array` and the number of its parts, if it has several. One part is no partition.
fn lanes(array: &mut ArrayEntry) -> Option<(String, u32)> {
    let [partition] = array.partition.as_ref()?.value.0.as_slice() else { return None };
    match partition.factor.as_ref()?.value.parse().ok()? {
        0 => None,
        1 => array.partition.take().and(None),
        parts => Some((array.name.value.clone(), parts)),
    }
}
