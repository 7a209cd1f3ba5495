//! An ideal private memory behind `ap_memory` or `bram` ports, and the DMA's way into it.
//!
//! Read data follows the enable as the port's `ReadRules` say, and stays until its next access. A
//! read beyond the array returns zero. Of two writes to one word, the later port's wins.

use olympus_ir::Diagnostic;
use olympus_ir::system::{Array, CoreSpec, MemoryPort, ReadDuringWrite, ReadStages, Role};
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use verilator_sys::{Error, Instance, Model, Port};

use crate::bare::{Access, AccessKind, Moment, Observer, Phase, fault};
use crate::data::clean_spare_bits;
use crate::system::Batch;

/// How a poisoned word is garbled. Junk can equal the word, and two inversions can cancel.
#[derive(Clone, Debug)]
pub enum Poison {
    Invert,
    Junk(Box<ChaCha8Rng>),
}

impl Poison {
    pub fn both() -> [Self; 2] {
        [Self::Junk(Box::new(ChaCha8Rng::seed_from_u64(0))), Self::Invert]
    }

    fn apply(&mut self, access: &Access, word: &mut [u8]) {
        if access.poisoned {
            self.garble(word);
        }
    }

    fn garble(&mut self, word: &mut [u8]) {
        match self {
            Self::Invert => word.iter_mut().for_each(|byte| *byte = !*byte),
            Self::Junk(generator) => generator.fill_bytes(word),
        }
    }
}

#[derive(Clone, Debug)]
pub struct Memory<'a> {
    pub array: &'a Array,
    /// Its place in `Interface::arrays`.
    index: usize,
    /// Its place in `Interface::host_buffers`.
    buffer: Option<usize>,
    /// The bytes of one word.
    size: usize,
    words: Vec<u8>,
    /// Whether each word has been written in this job.
    written: Vec<bool>,
    ports: Vec<Pins>,
    /// Whether the read data of a port that writes is an access of its own, for observers to see.
    pub reports_reads_of_writes: bool,
    /// Whether `ReadStages::Unstated` stands for `Free`, which is not what is built.
    pub frees_unstated_stages: bool,
    /// Whether read data that need not stay is garbled.
    pub drops_unused_holds: bool,
}

#[derive(Clone, Debug)]
struct Pins {
    enable: Port,
    address: Port,
    /// The enable and the data.
    write: Option<(Port, Port)>,
    read_data: Option<Port>,
    /// The write data as it was before the clock's edge.
    word: Vec<u8>,
    /// The read data after each cycle of the latency.
    stages: Vec<Vec<u8>>,
    /// Whether the last of those is yet to reach the pin.
    has_moved: bool,
    /// Whether the first of those is garbled at the clock's edge.
    is_stale: bool,
    /// The write enables as they were before the clock's edge.
    lanes: Vec<u8>,
}

impl Pins {
    fn connect(port: &MemoryPort, size: usize, model: &Model) -> Result<Self, Error> {
        let write = port
            .write
            .as_ref()
            .map(|pins| Ok((model.port(&pins.enable.name)?, model.port(&pins.data)?)));
        Ok(Self {
            enable: model.port(&port.enable)?,
            address: model.port(&port.address.name)?,
            write: write.transpose()?,
            read_data: port.read_data.as_ref().map(|pin| model.port(pin)).transpose()?,
            word: vec![0; size],
            stages: vec![vec![0; size]; port.reads.latency as usize],
            has_moved: false,
            is_stale: false,
            lanes: Vec::new(),
        })
    }
}

impl<'a> Memory<'a> {
    pub fn connect_all(kernel: &'a CoreSpec, model: &Model) -> Result<Vec<Self>, Error> {
        let buffers = kernel.host_buffers();
        let connect = |(index, array): (usize, &'a Array)| {
            let (height, size) = (array.height as usize, array.element.bytes() as usize);
            let ports = array.ports.iter().map(|port| Pins::connect(port, size, model));
            Ok(Self {
                array,
                index,
                buffer: buffers.iter().position(|buffer| buffer.name == array.name),
                size,
                words: vec![0; height * size],
                written: vec![false; height],
                ports: ports.collect::<Result<_, Error>>()?,
                reports_reads_of_writes: false,
                frees_unstated_stages: false,
                drops_unused_holds: false,
            })
        };
        kernel.arrays.iter().enumerate().map(connect).collect()
    }

    /// Begins a job: copies in an input, or zeroes an output.
    pub fn load(&mut self, batch: &Batch, job: u64, observer: &mut impl Observer) {
        self.written.fill(false);
        match self.buffer {
            Some(buffer) if self.array.role.is_loaded() => {
                let length = self.words.len();
                let start = if self.array.role == Role::Const { 0 } else { job as usize * length };
                self.words.copy_from_slice(&batch.inputs[buffer][start..][..length]);
            }
            _ if self.array.is_zeroed() => self.words.fill(0),
            _ => return,
        }
        for address in 0..self.array.height {
            let access = self.access(None, AccessKind::Write, address);
            observer.observe(Moment { job, phase: Phase::Load }, &mut [access]);
        }
    }

    /// Ends a job: appends an output to its buffer in `outputs`.
    pub fn store(
        &self,
        outputs: &mut [Vec<u8>],
        job: u64,
        poison: &mut Poison,
        observer: &mut impl Observer,
    ) -> Result<(), Diagnostic> {
        let Some(buffer) = self.buffer.filter(|_| self.array.role.is_stored()) else {
            return Ok(());
        };
        if self.array.full && self.array.role == Role::Out && self.written.contains(&false) {
            return Err(fault::unwritten(self.array, job, &self.written));
        }
        let start = outputs[buffer].len();
        outputs[buffer].extend(&self.words);
        for (word, address) in outputs[buffer][start..].chunks_exact_mut(self.size).zip(0..) {
            let mut access = [self.access(None, AccessKind::Read, address)];
            observer.observe(Moment { job, phase: Phase::Store }, &mut access);
            poison.apply(&access[0], word);
            clean_spare_bits(self.array.element, word);
        }
        Ok(())
    }

    /// Adds what the settled core asks for in this cycle to `accesses`.
    pub fn sample(
        &mut self,
        core: &Instance,
        at: Moment,
        accesses: &mut Vec<Access>,
    ) -> Result<(), Diagnostic> {
        for port in 0..self.ports.len() {
            let pins = &mut self.ports[port];
            let MemoryPort { part, address_shift, reads, .. } = self.array.ports[port];
            let (is_enabled, has_read_data) = (core.is_high(pins.enable), pins.read_data.is_some());
            pins.is_stale = self.drops_unused_holds && !is_enabled && !reads.needs_hold();
            pins.has_moved = is_enabled
                || pins.is_stale
                || reads.stages == ReadStages::Free
                || reads.stages == ReadStages::Unstated && self.frees_unstated_stages;
            if pins.has_moved && reads.latency > 1 {
                pins.stages.pop();
                pins.stages.insert(0, pins.stages[0].clone());
            }
            if !is_enabled {
                continue;
            }
            let address = core.get(pins.address) >> address_shift;
            let beyond = address.saturating_add(self.array.height - self.array.layout.height(part));
            let address = self.array.layout.element(part, address).unwrap_or(beyond);
            let kind = match pins.write {
                Some((enable, data)) if core.bytes(enable).iter().any(|&lanes| lanes != 0) => {
                    let data = core.bytes(data);
                    pins.word[..data.len()].copy_from_slice(data);
                    core.bytes(enable).clone_into(&mut pins.lanes);
                    self.check_write(address, at)?;
                    if has_read_data && self.reports_reads_of_writes {
                        accesses.push(self.access(Some(port), AccessKind::Read, address));
                    }
                    AccessKind::Write
                }
                _ if has_read_data => AccessKind::Read,
                _ => continue,
            };
            accesses.push(self.access(Some(port), kind, address));
        }
        Ok(())
    }

    pub fn check_write(&self, address: u64, at: Moment) -> Result<(), Diagnostic> {
        if self.array.role == Role::Const {
            Err(fault::constant_written(self.array, address, at))
        } else if self.array.role == Role::In && self.array.is_direct() {
            Err(fault::input_written(self.array, address, at))
        } else if address >= self.array.height {
            Err(fault::out_of_range(self.array, AccessKind::Write, address.into(), at))
        } else {
            Ok(())
        }
    }

    /// Carries out its own among a cycle's sampled `accesses`, after the clock's edge.
    pub fn serve(&mut self, core: &mut Instance, accesses: &[Access], poison: &mut Poison) {
        let Some(first) = self.array.ports.first() else { return };
        let order = match first.reads.during_write {
            ReadDuringWrite::New => [AccessKind::Write, AccessKind::Read],
            _ => [AccessKind::Read, AccessKind::Write],
        };
        // New data comes from the write itself, whatever the word held.
        let is_fresh = |read: &Access| {
            let write = (read.array, read.address, AccessKind::Write);
            order[0] == AccessKind::Write
                && accesses.iter().any(|own| (own.array, own.address, own.kind) == write)
        };
        let (mut ports, index) = (std::mem::take(&mut self.ports), self.index);
        for turn in order {
            for access in accesses.iter().filter(|access| access.array == index) {
                let Pins { write, word, lanes, stages, .. } = &mut ports[access.port.unwrap_or(0)];
                match (turn, access.kind) {
                    (AccessKind::Read, kind) if kind == turn || !self.reports_reads_of_writes => {
                        let poisoned = access.poisoned && kind == turn && !is_fresh(access);
                        self.read(&Access { poisoned, ..*access }, &mut stages[0], poison);
                    }
                    (AccessKind::Write, AccessKind::Write) => {
                        let is_whole = write.is_some_and(|(enable, _)| enable.width() == 1);
                        let is_enabled =
                            |byte: usize| is_whole || lanes[byte / 8] >> (byte % 8) & 1 == 1;
                        let bytes = self.array.element.width.div_ceil(8) as usize;
                        self.write(access, &word[..bytes], is_enabled, poison);
                    }
                    _ => {}
                }
            }
        }
        for pins in ports.iter_mut().filter(|pins| pins.has_moved) {
            if pins.is_stale {
                poison.garble(&mut pins.stages[0]);
            }
            pins.read_data
                .zip(pins.stages.last())
                .inspect(|(pin, word)| core.set_bytes(*pin, word));
        }
        self.ports = ports;
    }

    /// All words, one after another.
    pub fn contents(&mut self) -> &mut [u8] {
        &mut self.words
    }

    /// `address` is in range.
    pub fn word(&self, address: u64) -> &[u8] {
        &self.words[address as usize * self.size..][..self.size]
    }

    pub fn read(&self, access: &Access, word: &mut [u8], poison: &mut Poison) {
        if access.address < self.array.height {
            word.copy_from_slice(self.word(access.address));
        } else {
            word.fill(0);
        }
        poison.apply(access, word);
    }

    /// Writes those bytes of `data` that are enabled, at an address that has been checked.
    pub fn write(
        &mut self,
        access: &Access,
        data: &[u8],
        is_enabled: impl Fn(usize) -> bool,
        poison: &mut Poison,
    ) {
        let word = &mut self.words[access.address as usize * self.size..][..self.size];
        for (place, &byte) in data.iter().enumerate().filter(|&(place, _)| is_enabled(place)) {
            word[place] = byte;
        }
        poison.apply(access, word);
        self.written[access.address as usize] = true;
    }

    fn access(&self, port: Option<usize>, kind: AccessKind, address: u64) -> Access {
        Access { array: self.index, port, kind, address, poisoned: false }
    }
}
