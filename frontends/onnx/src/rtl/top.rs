//! The top module of a core: its streams, and all that lies between its layers.

use olympus_ip_library::figures::neural::catch;
use olympus_ip_library::figures::neural::loaded_table::WORD_BITS;
use olympus_ir::Resources;
use olympus_ir::system::PANICS;
use olympus_netlist::{Direction, Expr, Instance, Module};

use super::builder::Builder;
use super::core::Host;
use super::kind_of;
use super::loading::{LOAD_PORTS, Loading, Words};
use crate::fold::{Design, Link, Scan};
use crate::layers::Function;

pub const OPERAND_PORTS: [&str; 2] = ["in_codes", "other_codes"];

/// The nets of a stream that can wait.
#[derive(Clone)]
struct Stream {
    valid: Expr,
    ready: Expr,
    data: Expr,
}

/// The module of a layer.
pub struct Part {
    pub module: String,
    pub is_loaded: bool,
}

/// `parts` has an entry for each layer. The cost is only that of loading.
pub fn top(
    design: &Design,
    name: &str,
    header: String,
    parts: &[Option<Part>],
    host: Option<Host>,
) -> Builder {
    let mut builder = Builder::new(Module::new(name, header), ["ap_clk", "ap_rst"], false);
    let mut words = host.map(|host| open_loading(&mut builder, host));
    let is_open = host.map_or(Expr::ones(1), |_| builder.module.wire("is_loaded", 1));
    let layers = design.network.layers.iter().zip(&design.stages);
    let ports = layers.clone().map(|(layer, stage)| {
        let (port, direction) = match &layer.function {
            Function::Input(port) => (port, Direction::Input),
            Function::Output(port) => (port, Direction::Output),
            _ => return None,
        };
        let mut pin = |signal, direction, width| {
            builder.module.port(direction, format!("{}_{signal}", port.name), width)
        };
        Some(Stream {
            data: pin("TDATA", direction, stage.fold.lanes as u32 * layer.bits()),
            valid: pin("TVALID", direction, 1),
            ready: pin("TREADY", direction.reversed(), 1),
        })
    });
    let ports: Vec<Option<Stream>> = ports.collect();

    let names: Vec<String> = layers
        .clone()
        .enumerate()
        .map(|(at, (it, _))| format!("{}{at}", kind_of(&it.function)))
        .collect();
    builder.module.comment("Whether each FIFO has room for all that its source may still give.");
    let room = |link: &Link| {
        builder.module.wire(format!("room_{}_{}", names[link.from], names[link.to]), 1)
    };
    let rooms: Vec<Expr> = design.links.iter().map(room).collect();

    // The valid and the codes that each layer gives.
    let mut given: Vec<(Expr, Expr)> = Vec::new();
    for (place, (layer, stage)) in layers.enumerate() {
        let name = &names[place];
        builder.module.section(format!("{name}, for {}", layer.origin));
        let fed =
            design.links.iter().zip(&rooms).filter(|(link, _)| design.head(link.from) == place);
        let go = fed.fold(Expr::ones(1), |all, (_, room)| all & room.clone());
        let incoming = design.links.iter().zip(&rooms).filter(|(link, _)| link.to == place);
        let streams: Vec<Stream> = incoming
            .map(|(link, room)| connect(&mut builder, name, link, room, &given[link.from]))
            .collect();

        let (valid, codes) = match (&ports[place], &stage.pace.scan, &streams[..]) {
            (Some(port), _, []) => {
                let go = go & is_open.clone();
                builder.module.assign(&port.ready, go.clone());
                (port.valid.clone() & go, vec![port.data.clone()])
            }
            (Some(port), _, [stream, ..]) => {
                builder.module.assign(&port.valid, stream.valid.clone());
                builder.module.assign(&port.data, stream.data.clone());
                builder.module.assign(&stream.ready, port.ready.clone());
                (stream.valid.clone(), vec![stream.data.clone()])
            }
            (None, Some(scan), _) => slide(&mut builder, name, scan, &streams[0], &go),
            (None, None, []) => {
                (given[layer.operands[0]].0.clone(), vec![given[layer.operands[0]].1.clone()])
            }
            (None, None, _) => {
                let takes =
                    streams.iter().fold(go.clone(), |all, stream| all & stream.valid.clone());
                let takes = builder.module.define(format!("{name}_takes"), takes);
                let ready = if streams.len() > 1 { &takes } else { &go };
                streams
                    .iter()
                    .for_each(|stream| builder.module.assign(&stream.ready, ready.clone()));
                (takes, streams.into_iter().map(|stream| stream.data).collect())
            }
        };
        let Some(Part { module, is_loaded }) = &parts[place] else {
            given.push((valid, codes[0].clone()));
            continue;
        };
        let out_valid = builder.module.wire(format!("{name}_valid"), 1);
        let out_codes =
            builder.module.wire(format!("{name}_codes"), stage.pace.lanes as u32 * layer.bits());
        let instance = Instance::new(module, format!("u_{name}")).connect("clk", &builder.clock);
        let instance = instance.connect("rst", &builder.reset).connect("in_valid", &valid);
        let mut instance = OPERAND_PORTS
            .iter()
            .zip(&codes)
            .fold(instance, |own, (port, it)| own.connect(*port, it));
        if let Some(given) = words.as_mut().filter(|_| *is_loaded) {
            let rest = Words::wires(&mut builder.module, &format!("after_{name}"));
            for ([valid, data], words) in LOAD_PORTS.into_iter().zip([&*given, &rest]) {
                instance = instance.connect(valid, &words.valid).connect(data, &words.data);
            }
            *given = rest;
        }
        builder.module.instantiate(
            instance.connect("out_valid", &out_valid).connect("out_codes", &out_codes),
        );
        given.push((out_valid, out_codes));
    }
    if let Some((host, words)) = host.zip(words) {
        close_loading(&mut builder, host, words, &is_open);
    }
    builder
}

fn open_loading(builder: &mut Builder, Host { stream, .. }: Host) -> Words {
    builder.loading = Some(Loading::default());
    let data = builder.module.input(format!("{stream}_TDATA"), WORD_BITS);
    let valid = builder.module.input(format!("{stream}_TVALID"), 1);
    let ready = builder.module.output(format!("{stream}_TREADY"), 1);
    builder.module.assign(&ready, !builder.reset.clone());
    Words { valid, data }
}

fn close_loading(builder: &mut Builder, Host { seal, .. }: Host, words: Words, is_loaded: &Expr) {
    builder.module.section("The last word that is loaded says which hardware it was made for");
    let Words { valid, data } = builder.load_from(words);
    let loaded =
        builder.state("is_loaded", Expr::zeros(1), None, |own| own.clone() | valid.clone());
    builder.module.assign(is_loaded, loaded);
    let is_foreign = valid & !data.equals(Expr::literal(WORD_BITS, seal));
    let is_foreign = builder.state("is_foreign", Expr::zeros(1), None, |_| is_foreign.clone());
    let panics = builder.module.output(PANICS, 1);
    builder.module.assign(&panics, is_foreign);
    builder.luts(10);
}

/// Places `instance`, and returns the stream that it gives.
fn giving(builder: &mut Builder, instance: Instance, width: u32) -> Stream {
    let name = instance.name.trim_start_matches("u_").to_owned();
    let mut wire = |signal, width| builder.module.wire(format!("{name}_{signal}"), width);
    let stream =
        Stream { valid: wire("valid", 1), ready: wire("ready", 1), data: wire("data", width) };
    let instance = instance.connect("out_valid", &stream.valid).connect("out_ready", &stream.ready);
    builder.module.instantiate(instance.connect("out_data", &stream.data));
    stream
}

fn taking(builder: &Builder, instance: Instance, stream: &Stream) -> Instance {
    let instance = instance.connect("rst", &builder.reset).connect("in_valid", &stream.valid);
    instance.connect("in_ready", &stream.ready).connect("in_data", &stream.data)
}

fn connect(
    builder: &mut Builder,
    name: &str,
    link: &Link,
    room: &Expr,
    (valid, codes): &(Expr, Expr),
) -> Stream {
    let fifo = (builder.block("catch", &format!("{name}_fifo")).parameter("WIDTH", link.width))
        .parameter("DEPTH", link.depth)
        .parameter("BLOCK", catch::is_block(link.width, link.depth))
        .parameter("UNDER_WAY", link.under_way)
        .connect("rst", &builder.reset)
        .connect("room", room)
        .connect("in_valid", valid)
        .connect("in_data", codes);
    let mut stream = giving(builder, fifo, link.width);
    let joined = link.width * link.joined;
    if link.joined > 1 {
        let block =
            builder.block("join_words", &format!("{name}_joined")).parameter("WIDTH", link.width);
        stream = giving(
            builder,
            taking(builder, block.parameter("PARTS", link.joined), &stream),
            joined,
        );
    }
    if link.does_both() {
        let block = builder.block("skid", &format!("{name}_whole")).parameter("WIDTH", joined);
        stream = giving(builder, taking(builder, block, &stream), joined);
    }
    if link.split > 1 {
        let block = builder
            .block("split_words", &format!("{name}_split"))
            .parameter("WIDTH", joined / link.split);
        stream = giving(
            builder,
            taking(builder, block.parameter("PARTS", link.split), &stream),
            joined / link.split,
        );
    }
    stream
}

fn slide(
    builder: &mut Builder,
    name: &str,
    scan: &Scan,
    stream: &Stream,
    go: &Expr,
) -> (Expr, Vec<Expr>) {
    let (window, width) = (scan.window, scan.width());
    let counts = [
        ("ROWS", window.rows.size),
        ("COLUMNS", window.columns.size),
        ("WORDS", window.channels / scan.lanes),
        ("GROUPS", scan.groups),
        ("REPEATS", scan.repeats),
    ];
    let mut instance =
        builder.block("sliding_window", &format!("{name}_window")).parameter("WIDTH", width);
    instance =
        counts.into_iter().fold(instance, |own, (key, count)| own.parameter(key, count as u64));
    for ((axis, slide), taps) in
        [("Y", window.rows), ("X", window.columns)].into_iter().zip(scan.taps)
    {
        let keys = [
            ("KERNEL", slide.kernel, 1),
            ("STRIDE", slide.stride, 1),
            ("DILATION", slide.dilation, 1),
            ("PAD", slide.pad, 0),
            ("PLACES", slide.places, slide.size),
            ("TAPS", taps, 1),
        ];
        let unusual = keys.into_iter().filter(|(_, value, usual)| value != usual);
        instance = unusual.fold(instance, |own, (key, value, _)| {
            own.parameter(&format!("{key}_{axis}"), value as u64)
        });
    }
    instance = instance
        .parameter("DEPTH", scan.depth())
        .parameter("BLOCK", catch::is_block(width, scan.depth()));
    let pad = match window.is_padded() {
        true => builder.number(&format!("{name}_pad"), scan.bits, scan.pad.into()),
        false => Expr::zeros(scan.bits),
    };
    instance = instance.connect("padding", &pad.repeated(scan.lanes as u32));
    let valid = builder.module.wire(format!("{name}_window_valid"), 1);
    let codes = builder
        .module
        .wire(format!("{name}_window_codes"), width * (scan.taps[0] * scan.taps[1]) as u32);
    let instance = taking(builder, instance, stream).connect("go", go);
    builder.place(
        instance.connect("out_valid", &valid).connect("out_data", &codes),
        Resources::default(),
    );
    (valid, vec![codes])
}
