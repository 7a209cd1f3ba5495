//! Pairs the `arrays:` and `scalars:` of a kernel with the ports of its core.

use std::collections::{HashMap, HashSet};

use olympus_ir::Diagnostic;
use olympus_ir::system::{Array, Scalar};
use olympus_schema::{Context, KernelEntry, Text, all, limits};
use olympus_verilog::Port;

use super::arrays::{self, Declared, Part};
use super::mapped;
use super::memory_ports::ArrayPorts;
use super::ports::{CorePorts, match_names};
use super::scalars::{self, Argument};
use super::values::CoreValue;

pub struct Arguments<'p> {
    /// Those of `arrays:` in the file's order, and then the scalar outputs.
    pub arrays: Vec<Array>,
    pub scalars: Vec<Scalar>,
    /// The pins of memory ports that carry nothing.
    pub spare: Vec<&'p Port>,
}

/// `declared` has an entry for each of the kernel's arrays, which is `None` if that has an error.
pub fn connect<'p>(
    cx: &Context,
    kernel: &KernelEntry,
    declared: &[Option<Declared>],
    core: &CorePorts<'p>,
    design: Option<&olympus_verilog::Design>,
) -> Option<Arguments<'p>> {
    let is_complete = declared.iter().all(Option::is_some);
    let declared: Vec<&Declared> = declared.iter().flatten().collect();
    let parts = declared.iter().flat_map(|Declared { entry, layout, .. }| {
        (0..layout.parts()).map(|part| (entry.name.value.as_str(), layout.suffix(part)))
    });
    let scalars = kernel.scalars.iter().map(|scalar| (scalar.name.value.as_str(), String::new()));
    let wanted: Vec<_> = parts.chain(scalars).collect();
    let value_names = core.values.iter().map(|value| value.name.as_str());
    let regions = core.buses.memories.iter().map(|(_, region)| region.name.as_str());
    let found =
        match_names(&wanted, core.memories.keys().copied().chain(regions).chain(value_names));

    let masters: Vec<&str> = core.buses.masters.iter().map(|(bus, _)| bus.name.as_str()).collect();
    let inputs: Vec<&str> = core.values.iter().map(|value| value.name.as_str()).collect();
    let is_open = |array: &&Declared| array.entry.length.is_some() && array.entry.bundle.is_none();
    let traced = design
        .zip(kernel.top.as_ref())
        .filter(|_| masters.len() > 1 && declared.iter().any(is_open));
    let targets =
        traced.map(|(design, top)| super::pointers::trace(design, &top.value, &inputs, &masters));
    let mut pairing = Pairing {
        targets: targets.unwrap_or_default(),
        cx,
        kernel,
        core,
        taken: found.iter().flatten().copied().collect(),
        values: core.values.iter().map(|value| (value.name.as_str(), value)).collect(),
        spare: Vec::new(),
    };
    let mut found = found.iter().copied();
    let arrays = all(declared.iter().map(|array| {
        pairing.array(array, &found.by_ref().take(array.layout.parts()).collect::<Vec<_>>())
    }));
    let listed = all(kernel.scalars.iter().zip(found).map(|(entry, name)| {
        match name.and_then(|name| pairing.values.remove(name)) {
            Some(value) => scalars::listed(cx, entry, value),
            None => cx.fail(pairing.unknown_scalar(&entry.name)),
        }
    }));
    // A misspelt name has already been answered with the ports that are left.
    let mut arrays = arrays.filter(|_| is_complete)?;
    pairing.check_all_memories_listed()?;
    mapped::place(cx, &mut arrays, &core.buses.masters)?;
    pairing.warn_of_pointers();
    let left = core.values.iter().filter(|value| pairing.values.contains_key(value.name.as_str()));
    let unlisted = all(left.map(|value| scalars::unlisted(cx, kernel, value)));
    let mut scalars = Vec::new();
    for argument in listed?.into_iter().chain(unlisted?) {
        match argument {
            Argument::Input(scalar) => scalars.push(scalar),
            Argument::Output(array) => arrays.push(array),
        }
    }
    check_part_names(cx, &arrays, &scalars)?;
    Some(Arguments { arrays, scalars, spare: pairing.spare })
}

struct Pairing<'a, 'p> {
    /// Where the Verilog leads each pointer, if a direct array needs that.
    targets: std::collections::BTreeMap<String, super::pointers::Target>,
    cx: &'a Context,
    kernel: &'a KernelEntry,
    core: &'a CorePorts<'p>,
    /// The core's names for all that the system file lists.
    taken: HashSet<&'a str>,
    /// Those that no entry has had yet.
    values: HashMap<&'a str, &'a CoreValue>,
    spare: Vec<&'p Port>,
}

impl<'a> Pairing<'a, '_> {
    /// `names` has the core's name for each part.
    fn array(&mut self, declared: &Declared, names: &[Option<&str>]) -> Option<Array> {
        if let ([name], false) = (names, declared.layout.is_partitioned())
            && let Some(array) = self.mapped(declared, *name)
        {
            return array;
        }
        let mut parts = Vec::new();
        for (part, &name) in names.iter().enumerate() {
            if let Some(interfaces) = name.and_then(|name| self.core.memories.get(name)) {
                let ports = self.cx.recover(ArrayPorts::new(interfaces, part))?;
                self.spare.extend(&ports.spare);
                parts.push(Part::Memory(ports));
            } else if let Some(value) = name.and_then(|name| self.values.remove(name)) {
                parts.push(Part::Value(value));
            } else {
                return self.cx.fail(self.unknown_array(declared, part));
            }
        }
        self.check_no_further_part(declared)?;
        arrays::build(self.cx, declared, &parts, self.kernel.has_report())
    }

    /// `None` unless the array lies on a bus. `name` is the core's for it.
    fn mapped(&mut self, declared: &Declared, name: Option<&str>) -> Option<Option<Array>> {
        let (cx, masters) = (self.cx, &self.core.buses.masters);
        let Some(name) = name else {
            // With `offset=off` there is no pointer, and the array lies at address 0.
            let own = mapped::own_master(&declared.entry.name.value, masters);
            let has_master =
                own.is_some() || declared.entry.bundle.is_some() && !masters.is_empty();
            let is_meant = has_master
                && !self.unlisted_values().any(|value| mapped::is_pointer(value, masters));
            return is_meant.then(|| mapped::pointer(cx, declared, None, None, masters));
        };
        if let Some(&region) = self.core.buses.memories.iter().find(|(_, own)| own.name == name) {
            return Some(mapped::in_slave(cx, declared, region));
        }
        self.values.get(name).filter(|value| mapped::is_pointer(value, masters))?;
        let traced = self
            .targets
            .get(name)
            .and_then(|target| target.bundle.as_deref())
            .filter(|_| declared.entry.length.is_some());
        Some(mapped::pointer(
            cx,
            declared,
            self.values.remove(name)?.input.clone(),
            traced,
            masters,
        ))
    }

    /// A 64-bit input that no entry names is more likely a forgotten pointer than a scalar.
    fn warn_of_pointers(&self) {
        let masters = &self.core.buses.masters;
        let is_likely =
            |value: &&CoreValue| value.width == 64 && mapped::is_pointer(value, masters);
        for CoreValue { name, span, .. } in self.unlisted_values().filter(is_likely) {
            let warning = Diagnostic::warning(
                "possible-pointer",
                format!("`{name}` is taken to be a scalar"),
            );
            let help = "if it is a pointer, list it under `arrays`; otherwise under `scalars`";
            self.cx.report(warning.at(span, "as wide as an address").help(help));
        }
    }

    fn unlisted_memories(&self) -> Vec<&'a str> {
        self.core.memories.keys().copied().filter(|name| !self.taken.contains(name)).collect()
    }

    fn unlisted_values(&self) -> impl Iterator<Item = &'a CoreValue> {
        self.core.values.iter().filter(|value| !self.taken.contains(value.name.as_str()))
    }

    /// The names that no entry has, and that look like parts of the array `name`.
    fn stray_parts(&self, name: &str) -> Vec<&'a str> {
        let is_part = |other: &&str| {
            let numbers = other.strip_prefix(name).and_then(|rest| rest.strip_prefix('_'));
            numbers.is_some_and(|numbers| {
                numbers.trim_end_matches("_V").split('_').all(|n| n.parse::<u32>().is_ok())
            })
        };
        let values = self.unlisted_values().map(|value| value.name.as_str());
        self.unlisted_memories().into_iter().chain(values).filter(is_part).collect()
    }

    /// Too few parts would otherwise turn the rest of a complete partition into scalars.
    fn check_no_further_part(&self, Declared { entry, layout, .. }: &Declared) -> Option<()> {
        let name = &entry.name.value;
        let strays = if layout.is_partitioned() { self.stray_parts(name) } else { Vec::new() };
        let Some(stray) = strays.first() else { return Some(()) };
        let message = format!("the core has more than {} parts of `{name}`", layout.parts());
        let error = Diagnostic::error("bad-partition", message)
            .at(&self.cx.span(&entry.name), format!("`{stray}` is left over"))
            .help("check `shape` and `factor`, or list that port by its own name");
        self.cx.fail(error)
    }

    fn unknown_array(&self, Declared { entry, layout, .. }: &Declared, part: usize) -> Diagnostic {
        let (span, name) = (self.cx.span(&entry.name), entry.name.value.as_str());
        let port = format!("{name}{}", layout.suffix(part));
        let error = Diagnostic::error("unknown-array", format!("the core has no array `{port}`"))
            .at(&span, format!("there is no port `{port}_address0` with `{port}_ce0`"));
        let (parts, unlisted) = (self.stray_parts(name).len(), self.unlisted_memories());
        if layout.is_partitioned() {
            error.help("check `partition` against the pragma that made the core's ports")
        } else if parts > 0 {
            error.help(format!(
                "the core has it in {parts} part(s); say how it was split, as in \
                 `partition: {{kind: cyclic, dim: 1, factor: {parts}}}`"
            ))
        } else if !self.core.buses.masters.is_empty() {
            let values = self.unlisted_values().map(|value| value.name.as_str());
            error.suggest(name, unlisted.into_iter().chain(values))
        } else if unlisted.is_empty() {
            error.help("remove it; every memory port of the core is already listed")
        } else {
            error.suggest(name, unlisted)
        }
    }

    fn unknown_scalar(&self, name: &Text) -> Diagnostic {
        let message = format!("the core has no scalar `{}`", name.value);
        let error = Diagnostic::error("unknown-scalar", message).at(&self.cx.span(name), "");
        if self.core.memories.contains_key(name.value.as_str()) {
            error.help("it is a memory port; list it under `arrays`")
        } else if self.unlisted_values().next().is_none() {
            error.help("remove it; every scalar of the core is already listed")
        } else {
            error.suggest(&name.value, self.unlisted_values().map(|value| value.name.as_str()))
        }
    }

    fn check_all_memories_listed(&self) -> Option<()> {
        let mut regions = self.core.buses.memories.iter().map(|(_, region)| region);
        if let Some(region) = regions.find(|region| !self.taken.contains(region.name.as_str())) {
            let (name, height) = (&region.name, region.height);
            let error =
                Diagnostic::error("unlisted-array", format!("`arrays` leaves out `{name}`"))
                    .at(&region.span, "the core has this memory")
                    .help(format!("add `{{name: {name}, height: {height}, role: ...}}`"));
            return self.cx.fail(error);
        }
        let is_scalar = |name: &&str| self.kernel.scalars.iter().any(|s| s.name.value == *name);
        let mut unlisted = self.unlisted_memories();
        unlisted.extend(self.core.memories.keys().copied().filter(is_scalar));
        let Some(&name) = unlisted.first() else { return Some(()) };
        let message = format!("`arrays` leaves out `{}`", unlisted.join("`, `"));
        let address = self.core.memories[name][0].first();
        let height = 1_u64 << address.width.min(limits::HEIGHT.range.end().ilog2());
        let error = Diagnostic::error("unlisted-array", message)
            .at(&self.cx.span(&self.kernel.name), "")
            .at(&address.span, "the core has this memory port")
            .help(format!("add `{{name: {name}, height: ..., role: ...}}`, at most {height} high"));
        self.cx.fail(error)
    }
}

/// The generated Verilog names its nets after arrays, parts and scalars alike.
fn check_part_names(cx: &Context, arrays: &[Array], scalars: &[Scalar]) -> Option<()> {
    let split = arrays.iter().filter(|array| array.layout.is_partitioned());
    let parts: HashSet<String> =
        split.flat_map(|array| (0..array.layout.parts()).map(|at| array.part_name(at))).collect();
    let mut names = (arrays.iter().map(|array| (&array.name, &array.span)))
        .chain(scalars.iter().map(|scalar| (&scalar.name, &scalar.span)));
    let Some((name, span)) = names.find(|(name, _)| parts.contains(*name)) else { return Some(()) };
    let message = format!("`{name}` is also what Olympus calls a part of another array");
    cx.fail(Diagnostic::error("duplicate-name", message).at(span, "").help("rename it in the core"))
}
