//! Drives `faulty_unit.v` as a driver would, first working and then broken in each way.

mod checkers;
mod working;

use std::sync::LazyLock;

use olympus_host::protocol::{Port, Reply, Request, UnitId};
use olympus_ir::plan::{Master, Wait};
use olympus_ir::registers::{
    Argument, ArgumentKind, CONTROL, GLOBAL_INTERRUPT_ENABLE, INTERRUPT_ENABLE, INTERRUPT_STATUS,
};
use olympus_ir::system::{HostBuffer, Role};
use olympus_ir::{Bits, Element, ElementType, Words};
use verilator_sys::{Design, File, Model};

use super::{Card, START, UnitSpec};
use crate::system::Options;
use crate::system::memory::PAGE_BYTES;
use crate::system::shell::{Shell, Stop};
use crate::system::testing::{CLOCK_MHZ, channel, hbm};

const SOURCE: &str = include_str!("faulty_unit.v");
const WORD_BYTES: u64 = 64;
const JOBS: u32 = 0x48;
const X: u32 = 0x50;
const Y: u32 = 0x58;
const FAULT: u32 = 0x100;
const ERRORS: u32 = 0x104;

static MODEL: LazyLock<Model> = LazyLock::new(|| {
    let design = Design::new("faulty_unit", vec![File::new("faulty_unit.v", SOURCE)]);
    Model::compile(&design, &olympus_testkit::cache()).unwrap()
});

fn port(unit: usize) -> Port {
    Port { unit: UnitId { kernel: 0, unit }, master: 0 }
}

fn spec(unit: usize, channel_index: u32) -> UnitSpec {
    let element = Element::new(8, ElementType::Uint);
    let buffer =
        |name: &str, role| HostBuffer { name: name.into(), role, element, elements: WORD_BYTES };
    let argument = |offset, bytes, kind| Argument { name: String::new(), offset, bytes, kind };
    let wait = |who: &str, what: &str| Wait { who: who.into(), what: what.into() };
    let master = Master {
        name: "m".into(),
        data_bits: Bits(512),
        burst_beats: Words(32),
        outstanding: 1,
        pipelined: false,
    };
    UnitSpec {
        id: port(unit).unit,
        name: format!("copy_{unit}"),
        masters: vec![(master, channel(channel_index))],
        buffers: [buffer("x", Role::In), buffer("y", Role::Out)]
            .map(|buffer| (buffer.clone(), buffer.job_bytes()))
            .into(),
        arguments: vec![
            argument(JOBS, 4, ArgumentKind::Jobs),
            argument(X, 8, ArgumentKind::Buffer(0)),
            argument(Y, 8, ArgumentKind::Buffer(1)),
        ],
        waits: vec![wait("the reader", "data"), wait("the writer", "a response")],
        has_ring: false,
        wiped_elements: 0,
        state_bytes: 0,
        core_latency: 0,
        slowness: 1,
        direct: Vec::new(),
    }
}

/// The arguments of a run.
#[derive(Clone, Copy, Debug)]
struct Copying {
    unit: usize,
    jobs: u32,
    x: u64,
    y: u64,
}

impl Card {
    /// Units 0 and 1 share a channel, and unit 2 has another.
    fn for_test(options: &Options) -> Self {
        let mut card = Self::new(&[hbm()], CLOCK_MHZ, options);
        for (unit, channel) in [0, 0, 1].into_iter().enumerate() {
            card.add_unit(spec(unit, channel), (&MODEL, MODEL.instance().unwrap()), None).unwrap();
        }
        card
    }

    /// Selects the fault that has this name in the Verilog.
    fn select_fault(&mut self, name: &str) -> Result<(), Stop> {
        let (_, rest) = SOURCE.split_once(&format!("localparam {name} = ")).unwrap();
        self.write_register(0, FAULT, rest.split(';').next().unwrap().parse().unwrap())
    }

    /// A run whose buffers each start a page, with a free page on both sides.
    fn prepare(&mut self, unit: usize, jobs: u32) -> Copying {
        let [x, y] = [(); 2].map(|()| {
            self.allocate(port(unit), 4 * PAGE_BYTES).unwrap().next_multiple_of(PAGE_BYTES)
                + PAGE_BYTES
        });
        Copying { unit, jobs, x, y }
    }

    fn start(&mut self, Copying { unit, jobs, x, y }: Copying) -> Result<(), Stop> {
        let pointers = [(X, x), (X + 4, x >> 32), (Y, y), (Y + 4, y >> 32)];
        let pointers = pointers.map(|(offset, word)| (offset, word as u32));
        let rest =
            [(JOBS, jobs), (GLOBAL_INTERRUPT_ENABLE, 1), (INTERRUPT_ENABLE, 1), (CONTROL, START)];
        pointers
            .into_iter()
            .chain(rest)
            .try_for_each(|(at, word)| self.write_register(unit, at, word))
    }

    /// Waits for the run, and gives its cycles.
    fn finish(&mut self, unit: usize) -> Result<u64, Stop> {
        assert_eq!(self.answer(Request::Wait { unit: port(unit).unit })?, Reply::Done);
        self.read_register(unit, CONTROL)?;
        self.write_register(unit, INTERRUPT_STATUS, 1)?;
        Ok(self.take_cycles(port(unit).unit))
    }

    fn run_copier(&mut self, run: Copying) -> Result<u64, Stop> {
        self.start(run)?;
        self.finish(run.unit)
    }

    fn peek(&mut self, address: u64, bytes: u64) -> Vec<u8> {
        self.memory.pages.read(address, bytes as usize)
    }
}

fn stalling(seed: u64, stall: f64) -> Options<'static> {
    Options { seed, stall, ..Options::default() }
}
