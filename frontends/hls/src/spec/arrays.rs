//! An entry of `arrays:`: what it says by itself, and whether the ports of the core bear it out.

use std::collections::BTreeMap;

use olympus_ir::system::{Array, Layout, Protection, Role};
use olympus_ir::{Diagnostic, Span, index_bits};
use olympus_schema::{ArrayEntry, Context, all, limits, names};
use olympus_verilog::Port;

use super::memory_ports::ArrayPorts;
use super::values::CoreValue;
use super::{partition, uneven};

const ROLES: [(&str, Role); 5] = [
    ("const", Role::Const),
    ("in", Role::In),
    ("out", Role::Out),
    ("inout", Role::Inout),
    ("temp", Role::Temp),
];

/// What the system file alone says about an array.
#[derive(Clone)]
pub struct Declared<'e> {
    pub entry: &'e ArrayEntry,
    pub role: Role,
    pub full: bool,
    pub height: u64,
    pub height_span: Span,
    /// Uneven blocks may yet be changed to suit the ports.
    pub layout: Layout,
}

pub fn declared<'e>(cx: &Context, entry: &'e ArrayEntry) -> Option<Declared<'e>> {
    let name = names::checked(cx, &entry.name);
    let role = cx.choice(&entry.role, &ROLES);
    let full = cx.flag(entry.full.as_ref());
    let shape = shape(cx, entry);
    let layout = shape.as_ref().and_then(|(shape, _)| partition::layout(cx, entry, shape));
    if let Some(text) =
        entry.full.as_ref().filter(|_| full == Some(true) && role != Some(Role::Out))
    {
        role?;
        let error = Diagnostic::error("misplaced-key", "only an `out` array can be `full`")
            .at(&cx.span(text), "")
            .help("remove `full`, or change the role to `out`");
        return cx.fail(error);
    }
    let (_, (shape, height_span)) = name.zip(shape)?;
    let height = shape.iter().product();
    Some(Declared { entry, role: role?, full: full?, height, height_span, layout: layout? })
}

fn shape(cx: &Context, entry: &ArrayEntry) -> Option<(Vec<u64>, Span)> {
    let error = |message: &str| {
        Diagnostic::error("bad-height", format!("`{}` {message}", entry.name.value))
    };
    if let Some(length) = &entry.length {
        if let Some(shape) = &entry.shape {
            let error = error("has both a `length` and a `shape`").at(&cx.span(shape), "");
            return cx.fail(error.help("keep the `length`, such as `rows * columns`"));
        }
        // The height has to wait for the scalars. Any above one tells a sequence from a single value.
        return Some((vec![2], cx.span(length)));
    }
    match (&entry.height, &entry.shape) {
        (Some(height), None) => Some((vec![cx.whole(height, &limits::HEIGHT)?], cx.span(height))),
        (None, Some(shape)) if !shape.value.is_empty() => {
            let sizes = all(shape.value.iter().map(|size| cx.whole(size, &limits::DIMENSION)))?;
            let height = sizes.iter().copied().fold(1, u64::saturating_mul);
            let (span, most) = (cx.span(shape), *limits::HEIGHT.range.end());
            if height > most {
                let error = error(&format!("has more than {most} elements")).at(&span, "");
                return cx.fail(error.help("split the work into smaller jobs"));
            }
            Some((sizes, span))
        }
        (Some(height), Some(shape)) => cx.fail(
            error("has both a `height` and a `shape`")
                .at(&cx.span(shape), "")
                .at(&cx.span(height), "")
                .help("keep one"),
        ),
        (None, _) => cx.fail(
            error("has no size")
                .at(&cx.span(&entry.name), "")
                .help("add `height:` with the number of elements, or `shape: [rows, columns]`; for a pointer or a stream, `length: n` also serves"),
        ),
    }
}

/// What the core has for one part of an array.
pub enum Part<'a, 'p> {
    Memory(ArrayPorts<'p>),
    Value(&'a CoreValue),
}

impl Part<'_, '_> {
    fn width(&self) -> u32 {
        match self {
            Self::Memory(memory) => memory.width,
            Self::Value(value) => value.width,
        }
    }

    fn span(&self) -> &Span {
        match self {
            Self::Memory(memory) => &memory.span,
            Self::Value(value) => &value.span,
        }
    }

    fn fitted_address(&self) -> Option<&Port> {
        match self {
            Self::Memory(memory) => memory.fitted_address,
            Self::Value(_) => None,
        }
    }

    /// The bits of its narrowest address that count words.
    fn address_bits(&self) -> Option<u32> {
        let Self::Memory(memory) = self else { return None };
        memory.ports.iter().map(|port| port.address.width.saturating_sub(port.address_shift)).min()
    }

    pub fn reaches(&self, height: u64) -> bool {
        self.address_bits().map_or(height == 1, |bits| index_bits(height) <= bits)
    }

    /// Whether the part's ports are those that an HLS tool makes for `height` elements.
    pub fn suits(&self, height: u64) -> bool {
        let is_value = matches!(self, Self::Value(_));
        self.fitted_address().map_or(!is_value || height == 1, |a| a.width == index_bits(height))
    }
}

/// The array with one of `parts` for each part of its layout.
pub fn build(cx: &Context, declared: &Declared, parts: &[Part], from_hls: bool) -> Option<Array> {
    let (name, span) = (&declared.entry.name.value, cx.span(&declared.entry.name));
    if let Some(key) = declared.entry.width.as_ref().or(declared.entry.bundle.as_ref()) {
        let error = Diagnostic::error(
            "misplaced-key",
            "only a pointer or a stream has a `width`, and only a pointer a `bundle`",
        );
        cx.report(error.at(&cx.span(key), "").at(&span, "no pointer").help("remove it"));
    }
    if let Some(odd) = parts.iter().find(|part| part.width() != parts[0].width()) {
        let error =
            Diagnostic::error("bad-partition", format!("the parts of `{name}` differ in width"))
                .at(odd.span(), format!("{} bits", odd.width()))
                .at(parts[0].span(), format!("{} bits", parts[0].width()))
                .help("list each as an array of its own");
        return cx.fail(error);
    }
    let layout = uneven::settle(cx, declared, parts, from_hls)?;
    let heights = parts.iter().zip(0..).map(|(part, at)| (part, layout.height(at)));
    if let Some(fault) = heights.filter_map(|(p, h)| misfit(declared, p, h, from_hls)).next() {
        cx.report(fault);
    }
    let (mut ports, mut values) = (Vec::new(), Vec::new());
    for (number, part) in parts.iter().enumerate() {
        match part {
            Part::Memory(memory) => ports.extend(memory.ports.iter().cloned()),
            Part::Value(value) => values.push(value.to_part(number)),
        }
    }
    let always_written = |part: &Part| matches!(part, Part::Value(v) if v.is_always_written());
    let full = declared.full || declared.role == Role::Out && parts.iter().all(always_written);
    let reads = ports.iter().any(|port| port.access().reads())
        || values.iter().any(|value| value.input.is_some());
    let writes = ports.iter().any(|port| port.access().writes())
        || values.iter().any(|value| value.output.is_some());
    check_role(cx, declared, (reads, writes), parts[0].span());
    Some(Array { full, layout, ports, values, ..declared.to_array(cx, parts[0].width())? })
}

impl Declared<'_> {
    /// The array with elements of `width` bits, but with no way for the core to reach it yet.
    pub fn to_array(&self, cx: &Context, width: u32) -> Option<Array> {
        let Self { entry, role, full, height, .. } = *self;
        let (name, span) = (entry.name.value.clone(), cx.span(&entry.name));
        let element = cx.element(entry.kind.as_ref(), entry.lanes.as_ref(), width, &span)?;
        let range = entry.range.as_ref().and_then(|range| cx.range(range, element));
        let (layout, ports, values) = (self.layout.clone(), Vec::new(), Vec::new());
        Some(Array {
            name,
            span,
            role,
            height,
            element,
            range,
            full,
            layout,
            ports,
            values,
            mapping: None,
            length: None,
        })
    }
}

/// The core has pins at `ports` by which it may read the array, write it, or both.
pub fn check_role(cx: &Context, declared: &Declared, (reads, writes): (bool, bool), ports: &Span) {
    let Declared { entry, role, .. } = declared;
    let (verb, help) = match role {
        Role::Const | Role::In if !reads => ("reads", "make it `out`"),
        Role::Out | Role::Inout | Role::Temp if !writes => ("writes", "make it `in` or `const`"),
        _ => return,
    };
    let (name, role) = (&entry.name.value, &entry.role.value);
    cx.report(
        Diagnostic::error(
            "wrong-role",
            format!("`{name}` is `{role}`, but the core never {verb} it"),
        )
        .at(&cx.span(&entry.role), "")
        .at(ports, "")
        .help(help),
    );
}

/// What speaks against `part` having `height` elements.
fn misfit(declared: &Declared, part: &Part, height: u64, from_hls: bool) -> Option<Diagnostic> {
    let (name, is_split) = (&declared.entry.name.value, declared.layout.is_partitioned());
    let name = if is_split { format!("a part of `{name}`") } else { format!("`{name}`") };
    let explain = |message: Diagnostic, label: String| {
        let port = part.fitted_address().map_or(part.span(), |address| &address.span);
        Some(message.at(&declared.height_span, "").at(port, label))
    };
    let too_high = |label, most: u64| {
        let message = format!("the core cannot address {height} elements of {name}");
        let help = if is_split {
            "check `shape` and `partition` against the core's source".to_owned()
        } else {
            format!("lower the height to the array's size in the core, at most {most}")
        };
        explain(Diagnostic::error("height-beyond-port", message).help(help), label)
    };
    let Some(bits) = part.address_bits() else {
        return too_high("a single value".into(), 1).filter(|_| height > 1);
    };
    if !part.reaches(height) {
        too_high(format!("{bits} bits"), 1 << bits)
    } else if from_hls && !part.suits(height) {
        let message = format!("{name} seems larger than {height} elements");
        let help = "check the height; HLS tools make an address no wider than its array needs";
        explain(
            Diagnostic::warning("height-below-port", message).help(help),
            format!("{bits} bits"),
        )
    } else {
        None
    }
}

/// The arrays that have `protect`.
pub fn protected_arrays(
    cx: &Context,
    declared: &[Option<Declared>],
) -> Option<BTreeMap<String, Protection>> {
    let asking =
        declared.iter().flatten().filter_map(|array| Some((array, array.entry.protect.as_ref()?)));
    let protected = asking.map(|(array, text)| {
        if array.role == Role::Temp {
            let error = Diagnostic::error("misplaced-key", "a `temp` array cannot be protected");
            return cx.fail(
                error
                    .at(&cx.span(text), "")
                    .help("remove `protect`; on `ap_memory` ports, it never leaves the chip"),
            );
        }
        Some((array.entry.name.value.clone(), cx.protection(Some(text))?))
    });
    all(protected).map(BTreeMap::from_iter)
}
