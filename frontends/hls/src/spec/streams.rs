//! Joins entries of `arrays:` with the stream ports of a core.

use olympus_ir::Diagnostic;
use olympus_ir::system::{
    Control, CoreSpec, Mark, Pin, Role, ScalarScope, Stream, StreamPins, ValuePins,
};
use olympus_schema::limits::Limit;
use olympus_schema::{ArrayEntry, Context, KernelEntry, Text, all};
use olympus_verilog::{Direction, Port};

use super::arrays::Declared;
use super::ports::{CorePorts, match_names, pin};
use super::stream_ports::{Side, StreamPorts};

/// What tells where the jobs of a stream end.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Ending {
    Done,
    /// TLAST or the count, in a core without a start signal.
    Last,
    /// The marks that an operator passes on.
    Mark,
}

impl Ending {
    pub fn of(kernel: &KernelEntry, control: Control) -> Self {
        match control {
            Control::Free if kernel.operator.is_some() => Self::Mark,
            Control::Free => Self::Last,
            _ => Self::Done,
        }
    }
}

/// For each entry of `arrays:`, its ports if it is a stream.
pub fn claim<'c, 'p>(
    cx: &Context,
    kernel: &KernelEntry,
    core: &'c CorePorts<'p>,
) -> Option<Vec<Option<&'c StreamPorts<'p>>>> {
    let names: Vec<&Text> = kernel.arrays.iter().map(|array| &array.name).collect();
    let wanted: Vec<_> = names.iter().map(|name| (name.value.as_str(), String::new())).collect();
    let prefixes = match_names(&wanted, core.memories.keys().chain(core.streams.keys()).copied());
    let claims: Vec<_> = prefixes.iter().map(|prefix| core.streams.get((*prefix)?)).collect();
    for (entry, _) in kernel.arrays.iter().zip(&claims).filter(|(_, claim)| claim.is_none()) {
        refuse_stream_keys(cx, entry);
    }
    let unlisted: Vec<&str> =
        core.streams.keys().copied().filter(|&prefix| !prefixes.contains(&Some(prefix))).collect();
    let Some(&first) = unlisted.first() else { return Some(claims) };
    let ports = &core.streams[first];
    let role = if ports.is_input() { "in" } else { "out" };
    let mut error = Diagnostic::error(
        "unlisted-array",
        format!("`arrays` leaves out `{}`", unlisted.join("`, `")),
    )
    .at(&cx.span(&kernel.name), "")
    .at(&ports.valid.span, "the core has this stream port")
    .help(format!(
        "add `{{name: {first}, height: ..., role: {role}}}`, with its elements in one job"
    ));
    for (name, _) in names.iter().zip(&prefixes).filter(|(_, prefix)| prefix.is_none()) {
        if first.starts_with(&format!("{}_", name.value)) {
            error = error.at(&cx.span(name), "list each of its FIFOs as a stream of its own");
        }
    }
    cx.fail(error)
}

fn refuse_stream_keys(cx: &Context, entry: &ArrayEntry) {
    let texts = [&entry.packet, &entry.user, &entry.id, &entry.dest].into_iter().flatten();
    for text in texts.chain(&entry.carry) {
        let message = format!("`{}` is no stream, so it has no side channels", entry.name.value);
        cx.report(
            Diagnostic::error("misplaced-key", message).at(&cx.span(text), "").help("remove this"),
        );
    }
}

/// The streams, and the pins that they leave unused.
pub fn connect<'p>(
    cx: &Context,
    declared: &[Option<Declared>],
    claims: &[Option<&StreamPorts<'p>>],
    ending: Ending,
) -> Option<(Vec<Stream>, Vec<&'p Port>)> {
    let mut spare = Vec::new();
    let claimed = declared.iter().zip(claims).filter_map(|(entry, ports)| Some((entry, (*ports)?)));
    let streams =
        all(claimed.map(|(entry, ports)| stream(cx, entry.as_ref()?, ports, ending, &mut spare)));
    Some((streams?, spare))
}

fn stream<'p>(
    cx: &Context,
    declared: &Declared,
    ports: &StreamPorts<'p>,
    ending: Ending,
    spare: &mut Vec<&'p Port>,
) -> Option<Stream> {
    let Declared { entry, role, full, height, .. } = *declared;
    let (name, span) = (entry.name.value.clone(), cx.span(&entry.name));
    let (needed, word) = if ports.is_input() { (Role::In, "in") } else { (Role::Out, "out") };
    let is_constant = role == Role::Const && ports.is_input() && matches!(ending, Ending::Last);
    if role != needed && !is_constant {
        let error =
            Diagnostic::error("wrong-role", format!("`{name}` is a stream that goes {word}"))
                .at(&cx.span(&entry.role), "")
                .at(&ports.valid.span, "");
        return cx.fail(error.help(format!("make it `{word}`")));
    }
    if let Some(partition) = &entry.partition {
        let error = Diagnostic::error("misplaced-key", format!("the stream `{name}` has no parts"));
        return cx.fail(error.at(&cx.span(partition), "").help("remove `partition`"));
    }
    if let Some(bundle) = &entry.bundle {
        let error = Diagnostic::error("misplaced-key", "only a pointer has a `bundle`");
        return cx.fail(error.at(&cx.span(bundle), "").help("remove it"));
    }
    let width =
        entry.width.as_ref().map_or(Some(ports.data.width), |text| width(cx, text, ports))?;
    let mut in_use = |pins: &[&'p Port]| -> Vec<Pin> {
        let is_used = |port: &&Port| port.direction == Direction::Input && !port.idle;
        let (used, unused): (Vec<&Port>, Vec<_>) = pins.iter().copied().partition(is_used);
        spare.extend(unused);
        used.into_iter().map(pin).collect()
    };
    let carried = all(entry.carry.iter().map(|text| carried_side(cx, text, ports)))?;
    let mut pins = StreamPins {
        data: [Pin { width, ..pin(ports.data) }]
            .into_iter()
            .chain(ports.lanes.iter().copied().map(pin))
            .collect(),
        padding: ports.data.width - width,
        valid: ports.valid.name.clone(),
        ready: ports.ready.map_or(format!("{}_room", ports.valid.name), |port| port.name.clone()),
        never_waits: ports.ready.is_none(),
        is_axi: ports.is_axi,
        levels: in_use(&ports.levels),
        capacities: in_use(&ports.capacities),
        ..StreamPins::default()
    };
    let (echoes, ignored): (Vec<&Port>, _) =
        ports.handshakes.iter().partition(|port| port.direction == Direction::Input);
    pins.echoes = echoes.iter().map(|port| port.name.clone()).collect();
    spare.extend(ignored);

    let marked = |side| ports.sides.contains_key(&side) && !carried.contains(&side);
    // Only TLAST can end a job early where there is no `ap_done`.
    let counted = role == Role::Out
        && !full
        && (ending == Ending::Done || (ending == Ending::Last && marked(Side::Last)));
    let settings = [
        (Side::Last, &entry.packet),
        (Side::User, &entry.user),
        (Side::Id, &entry.id),
        (Side::Dest, &entry.dest),
    ];
    for (side, text) in settings.iter().filter_map(|(side, text)| Some((*side, text.as_ref()?))) {
        if role != Role::In || !marked(side) {
            let message = format!("`{name}` has no {side} for Olympus to drive");
            cx.report(
                Diagnostic::error("misplaced-key", message)
                    .at(&cx.span(text), "")
                    .help("remove this"),
            );
        }
    }
    for (&side, &port) in &ports.sides {
        let given =
            settings.iter().find(|(own, _)| *own == side).and_then(|(_, text)| text.as_ref());
        let mark = match (side, given) {
            _ if carried.contains(&side) => {
                pins.data.push(pin(port));
                continue;
            }
            // One that is tied low was never set, and says nothing.
            (Side::Keep | Side::Strb, _) if role == Role::Out && !port.idle => {
                pins.masks.push(pin(port));
                if side == Side::Strb {
                    continue;
                }
                Mark::Keep
            }
            (Side::Last, _) if role == Role::In || (counted && ending == Ending::Last) => {
                Mark::Last
            }
            (Side::Last, _) if ending == Ending::Mark => Mark::Last,
            (Side::User, None) if ending == Ending::Mark => Mark::End,
            _ if role == Role::Out => {
                spare.push(port);
                continue;
            }
            (Side::Keep | Side::Strb, _) => Mark::Keep,
            (Side::User, None) => Mark::First,
            (_, None) => Mark::Constant(0),
            (_, Some(text)) => {
                let most = u64::MAX >> 64u32.saturating_sub(port.width);
                Mark::Constant(cx.whole(text, &Limit { key: side.key(), range: 0..=most })?)
            }
        };
        pins.marks.push((pin(port), mark));
    }
    let element = cx.element(
        entry.kind.as_ref(),
        entry.lanes.as_ref(),
        pins.data.iter().map(|pin| pin.width).sum(),
        &span,
    )?;
    let range = entry.range.as_ref().and_then(|range| cx.range(range, element));
    let packet = entry.packet.as_ref().map_or(Some(height), |text| packet(cx, text, declared))?;
    Some(Stream { name, span, role, height, element, range, counted, packet, pins, length: None })
}

/// The bits of an element, which lie at the low end of the data pin.
fn width(cx: &Context, text: &Text, ports: &StreamPorts) -> Option<u32> {
    if !ports.lanes.is_empty() {
        let error =
            Diagnostic::error("misplaced-key", "a stream with a port for each lane has no `width`");
        return cx
            .fail(error.at(&cx.span(text), "").help("remove it; `type` gives the bits of a lane"));
    }
    let whole = ports.data.width;
    let width = cx.whole(text, &Limit { key: "width", range: 1..=whole.into() })? as u32;
    if whole - width < 8 || !whole.is_multiple_of(width) {
        return Some(width);
    }
    let message =
        format!("a `width` of {width} could mean {} elements in each transfer", whole / width);
    let error = Diagnostic::error("bad-width", message)
        .at(&cx.span(text), "")
        .at(&ports.data.span, format!("{whole} bits"));
    cx.fail(error.help(format!(
        "remove `width`, for elements of {whole} bits; `lanes` divides each into numbers"
    )))
}

fn carried_side(cx: &Context, text: &Text, ports: &StreamPorts) -> Option<Side> {
    let side = cx.choice(text, &Side::ALL.map(|side| (side.key(), side)))?;
    ports.sides.contains_key(&side).then_some(side).or_else(|| {
        let error = Diagnostic::error("unknown-value", format!("this stream has no {side}"));
        cx.fail(
            error.at(&cx.span(text), "").at(&ports.valid.span, "").help("remove it from `carry`"),
        )
    })
}

fn packet(cx: &Context, text: &Text, declared: &Declared) -> Option<u64> {
    let packet = cx.whole(text, &Limit { key: "packet", range: 1..=declared.height })?;
    declared.height.is_multiple_of(packet).then_some(packet).or_else(|| {
        let error = Diagnostic::error("bad-packet", "a job must be a whole number of packets")
            .at(&cx.span(text), "")
            .at(&declared.height_span, "");
        cx.fail(error.help("make `height` a multiple of `packet`"))
    })
}

/// Refuses what cannot go together with streams, or with a core that has no start signal.
pub fn check_kernel(cx: &Context, kernel: &CoreSpec, is_operator: bool) {
    let buffers = kernel.host_buffers();
    for stream in &kernel.streams {
        let Some(count) = stream.count_name() else { continue };
        let names =
            buffers.iter().map(|buffer| &buffer.name).chain(kernel.scalars.iter().map(|s| &s.name));
        if names.filter(|name| **name == count).count() > 1 {
            let message =
                format!("the lengths of `{}` go to `{count}`, and that name is taken", stream.name);
            let help = "rename the other argument in the core, or declare this one `full: true`";
            cx.report(Diagnostic::error("duplicate-name", message).at(&stream.span, "").help(help));
        }
    }
    if kernel.core.runs_freely() {
        for stream in kernel.streams.iter().filter(|own| own.role == Role::Const) {
            if kernel.stateful || kernel.core.reset.is_none() || stream.length.is_some() {
                let message = format!("the stream `{}` cannot be `const`", stream.name);
                let help =
                    "that needs a `height`, and a core that has a reset and is not `stateful`";
                cx.report(Diagnostic::error("wrong-role", message).at(&stream.span, "").help(help));
            }
        }
        let of_job = kernel.scalars_per(ScalarScope::Job).map(|scalar| &scalar.span);

        let acknowledged = kernel
            .scalars
            .iter()
            .filter(|s| s.port.pins().is_some_and(ValuePins::has_full_handshake));
        let is_state = |role| is_operator && matches!(role, Role::Const | Role::Temp);
        let arrays =
            kernel.arrays.iter().filter(|array| !is_state(array.role)).map(|array| &array.span);
        for span in arrays.chain(of_job).chain(acknowledged.map(|scalar| &scalar.span)) {
            cx.report(
                Diagnostic::error("needs-start", "a core without a start signal (`ap_ctrl_none`) takes only streams and plain scalars of the run")
                    .at(span, "nothing says when the core has finished with this")
                    .help("use `#pragma HLS interface mode=ap_ctrl_hs port=return`"),
            );
        }
    }
}
