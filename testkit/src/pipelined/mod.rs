//! Cores whose calls overlap, made to order, and how fast a unit runs them.
//!
//! A call takes `words` words in the last cycles up to `ap_ready`, and gives as many in the last
//! cycles up to `ap_done`. The whole pipeline stands still while a stream makes it wait.

mod verilog;

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use serde_json::Value;

use crate::Scratch;

/// How the input `x` or the output `y` reaches the core.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Port {
    /// One value with `ap_vld`.
    Wide,
    /// A complete partition, with an `ap_vld` for each part.
    Values,
    Memory,
    Fifo,
    Axis,
}

/// A way in which a core breaks the rules of overlapping calls.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fault {
    /// It uses `x` a cycle after `ap_ready`.
    LateInput,
    /// It writes `y` halfway to `ap_done`.
    EarlyOutput,
    /// It skips a word of each stream in some calls.
    SkipsInput,
    SkipsOutput,
}

#[derive(Clone, Debug)]
pub struct Pipelined {
    pub interval: u64,
    /// Above the interval.
    pub latency: u64,
    pub ports: [Port; 2],
    /// At most the interval.
    pub words: u64,
    /// The fields of 16 bits in a word.
    pub fields: u64,
    /// It has `ap_continue`, a constant, scalars of each job and of the run, and two more outputs.
    pub has_extras: bool,
    pub fault: Option<Fault>,
    /// More lines for the kernel's entry in the system file.
    pub settings: Vec<String>,
}

/// What a board's memory can move in a cycle.
#[derive(Clone, Copy, Debug)]
pub struct Bus {
    pub board: &'static str,
    clock_mhz: &'static str,
    /// Reads and writes together.
    channel_bytes: f64,
    /// In each direction.
    port_bytes: f64,
}

/// Their files give 13.2 GB/s at 300 MHz, and 1.83 GB/s at 100 MHz.
pub const U50: Bus = Bus { board: "u50", clock_mhz: "300", channel_bytes: 44.0, port_bytes: 64.0 };
pub const ZCU102: Bus =
    Bus { board: "zcu102", clock_mhz: "100", channel_bytes: 18.3, port_bytes: 16.0 };

/// A long run of one unit.
#[derive(Clone, Debug)]
pub struct Speed {
    pub design: Value,
    pub cycles: f64,
    /// The share that it reached of the rate of the cores, or of the bus if that is lower.
    pub efficiency: f64,
    /// Of the predicted cycles, as a share of those simulated.
    pub error: f64,
}

impl Pipelined {
    /// In one unit of one core, with a word in each cycle.
    pub fn new(interval: u64, latency: u64, ports: [Port; 2], fields: u64) -> Self {
        let settings = ["units: 1", "cores: 1"].map(String::from).into();
        Self {
            interval,
            latency,
            ports,
            words: interval,
            fields,
            has_extras: false,
            fault: None,
            settings,
        }
    }

    pub fn random(seed: u64) -> Self {
        let mut random = ChaCha8Rng::seed_from_u64(seed);
        let interval = [1, 33, 64, random.random_range(2..20)][seed as usize % 4];
        let kinds = [Port::Wide, Port::Values, Port::Memory, Port::Fifo, Port::Axis];
        let ports = [(); 2]
            .map(|()| kinds[random.random_range(0..kinds.len() - 3 * usize::from(interval == 1))]);
        let latency = interval * random.random_range(3..8) + random.random_range(1..60);
        let mut core = Self::new(interval, latency, ports, random.random_range(1..=12));
        core.words = random.random_range(interval.div_ceil(2)..=interval);
        core.has_extras = random.random();
        if !ports.iter().any(|port| port.is_stream()) {
            core.settings[1] = format!("cores: {}", random.random_range(1..=interval.min(3)));
        }
        core
    }

    /// Writes `system.yaml`, whose kernel is `net`, and the core.
    pub fn write(&self, scratch: &Scratch) {
        let Self { interval, latency, words, fields, .. } = *self;
        let array = |name, role, port| match port {
            Port::Wide => (role == "in").then(|| "{name: x, role: in, height: 1}".to_owned()),
            Port::Values => Some(format!(
                "{{name: {name}, role: {role}, height: {fields}, partition: {{kind: complete}}}}"
            )),
            _ if role == "out" && port != Port::Memory => {
                Some(format!("{{name: y, role: out, height: {words}, full: true}}"))
            }
            _ => Some(format!("{{name: {name}, role: {role}, height: {words}}}")),
        };
        let extra = |text: &str| self.has_extras.then(|| text.to_owned());
        let arrays = [
            array("x", "in", self.ports[0]),
            array("y", "out", self.ports[1]),
            extra("{name: key, role: const, height: 4}"),
        ];
        let scalars = [extra("{name: salt, per: job, default: 3}, {name: bias, default: 5}")];
        let list = |items: &[Option<String>]| {
            items.iter().flatten().cloned().collect::<Vec<_>>().join(", ")
        };
        let settings: String = self.settings.iter().flat_map(|line| ["    ", line, "\n"]).collect();
        let entry = format!(
            "  - name: net\n    top: net\n    sources: [net.v]\n    resources: {{lut: 5000, ff: 5000}}\n    \
             latency: {latency}\n    interval: {interval}\n{settings}    arrays: [{}]\n    scalars: [{}]\n",
            list(&arrays),
            list(&scalars)
        );
        scratch.write("system.yaml", format!("name: made\nkernels:\n{entry}"));
        scratch.write("net.v", self.verilog());
    }

    /// Simulates as many jobs as should take `cycles` cycles.
    pub fn speed(&self, scratch: &Scratch, bus: Bus, cycles: f64) -> Speed {
        let Bus { board, clock_mhz, channel_bytes, port_bytes } = bus;
        self.write(scratch);
        let options =
            ["system.yaml", "--board", board, "--clock-mhz", clock_mhz, "-o", "out", "--json"];
        let plan = scratch.olympus(&[&["build"], &options[..]].concat()).succeeds().json();
        let (kernel, figure) =
            (&plan["kernels"][0], |value: &Value| value.as_f64().expect("a number"));
        let design = kernel["designs"][0].clone();
        let list = |value: &Value| value.as_array().expect("a list").clone();

        // A buffer has one port, so only all of them together can use several channels.
        let each_job = list(&kernel["buffers"])
            .into_iter()
            .zip(list(&design["transfers"]))
            .filter(|(buffer, _)| buffer["role"] != "const");
        let largest = each_job
            .map(|(buffer, transfer)| {
                figure(&buffer["elements"]) * figure(&transfer["slot_bits"]) / 8.0
            })
            .fold(0.0, f64::max);
        let all = figure(&design["bytes_per_job"]) / list(&design["masters"]).len() as f64;
        let bound = (self.interval as f64 / figure(&design["cores"]))
            .max(all / channel_bytes)
            .max(largest / channel_bytes.min(port_bytes));

        let jobs = (cycles / bound).ceil();
        let count = format!("--jobs={jobs}");
        let report = scratch.olympus(&[&["sim", &count], &options[..]].concat()).succeeds().json();
        let [cycles, predicted] =
            ["cycles", "predicted_cycles"].map(|key| figure(&report["kernels"][0][key]));
        Speed { design, cycles, efficiency: jobs * bound / cycles, error: predicted / cycles - 1.0 }
    }
}

impl Speed {
    /// Whether it has 95% of the rate that it could have, and is predicted within 3%.
    pub fn is_good(&self) -> bool {
        self.efficiency >= 0.95 && self.error.abs() <= 0.03
    }
}

impl Port {
    fn is_stream(self) -> bool {
        matches!(self, Self::Fifo | Self::Axis)
    }
}
