//! An ideal queue behind a stream port: it makes the core wait only if it is given `pauses`.

use std::collections::VecDeque;
use std::ops::Range;

use olympus_ir::system::{CoreSpec, Mark, Pin, Role, Stream};
use olympus_ir::{Diagnostic, Element};
use rand::RngExt;
use rand_chacha::ChaCha8Rng;
use verilator_sys::{Error, Instance, Model, Port};

use crate::bare::{Run, Segment, stream_faults as fault};
use crate::data::clean_spare_bits;
use crate::system::Batch;

#[derive(Clone, Debug)]
pub struct Queue<'a> {
    pub stream: &'a Stream,
    /// Its place in `Interface::host_buffers`. That of its lengths is the next.
    buffer: usize,
    data: Vec<(Port, u32)>,
    /// The handshake pins that we drive, and the one that the core does.
    ours: Vec<Port>,
    theirs: Port,
    marks: Vec<(Port, Mark)>,
    /// Each with the bits of a lane.
    masks: Vec<(Port, u32)>,
    levels: Vec<Port>,
    capacities: Vec<Port>,
    /// An output has had a transfer with TKEEP all low.
    pub had_null: bool,
    /// An output has had an element with TSTRB all low, and one with some of it high.
    had_strobes: [bool; 2],
    /// The most elements that an input gives of those that it holds.
    pub ration: u64,
    /// An input's elements, or those that an output's present job has had.
    bytes: Vec<u8>,
    /// The elements that an input has given since it was filled.
    given: u64,
    /// The jobs that an output has ended since it was last stored.
    ended: Vec<Vec<u8>>,
    /// An operator's marks: those that are due, or have come. Each follows so many elements of an
    /// input, and says whether the stream ends.
    due: VecDeque<(u64, bool)>,
    /// Every byte of what an input offers when it has nothing left.
    pub filler: Option<u8>,
    /// Decides in which cycles the queue makes the core wait, if it ever does.
    pub pauses: Option<Box<ChaCha8Rng>>,
    is_paused: bool,
}

impl<'a> Queue<'a> {
    pub fn connect_all(kernel: &'a CoreSpec, model: &Model) -> Result<Vec<Self>, Error> {
        let buffers = kernel.host_buffers();
        let connect = |stream: &'a Stream| {
            let pins = &stream.pins;
            let (ours, theirs) = if stream.role.is_loaded() {
                (&pins.valid, &pins.ready)
            } else {
                (&pins.ready, &pins.valid)
            };
            let ports = |pins: &[Pin]| -> Result<Vec<Port>, Error> {
                pins.iter().map(|pin| model.port(&pin.name)).collect()
            };
            let lanes = pins.masks.iter().map(|mask| pins.lane_bits(mask));
            let buffer = buffers.iter().position(|buffer| buffer.name == stream.name);
            Ok(Self {
                stream,
                buffer: buffer.expect("a stream has a buffer"),
                data: pins
                    .data
                    .iter()
                    .map(|pin| Ok((model.port(&pin.name)?, pin.width)))
                    .collect::<Result<_, Error>>()?,
                ours: pins
                    .echoes
                    .iter()
                    .chain((!pins.never_waits).then_some(ours))
                    .map(|pin| model.port(pin))
                    .collect::<Result<_, _>>()?,
                theirs: model.port(theirs)?,
                marks: pins
                    .marks
                    .iter()
                    .map(|(pin, mark)| Ok((model.port(&pin.name)?, *mark)))
                    .collect::<Result<_, Error>>()?,
                masks: ports(&pins.masks)?.into_iter().zip(lanes).collect(),
                levels: ports(&pins.levels)?,
                capacities: ports(&pins.capacities)?,
                had_null: false,
                had_strobes: [false; 2],
                ration: u64::MAX,
                bytes: Vec::new(),
                given: 0,
                ended: Vec::new(),
                due: VecDeque::new(),
                filler: None,
                pauses: None,
                is_paused: false,
            })
        };
        kernel.streams.iter().map(connect).collect()
    }

    pub fn is_input(&self) -> bool {
        self.stream.role.is_loaded()
    }

    fn is_constant(&self) -> bool {
        self.stream.role == Role::Const
    }

    /// Whether it is an input that has given all its jobs, and has no filler yet.
    pub fn can_be_flushed(&self) -> bool {
        self.stream.role == Role::In && self.unread() == 0 && self.filler.is_none()
    }

    pub fn flush_with(&mut self, filler: u8) {
        self.filler = Some(filler).filter(|_| !self.is_constant());
    }

    fn size(&self) -> usize {
        self.stream.element.bytes() as usize
    }

    fn held(&self) -> u64 {
        (self.bytes.len() / self.size()) as u64
    }

    /// The elements that an input has not given.
    pub fn unread(&self) -> u64 {
        if self.is_input() { self.held().saturating_sub(self.given) } else { 0 }
    }

    /// The elements that an input has given since `fill`.
    pub fn given(&self) -> u64 {
        self.given
    }

    /// The jobs that have passed since `fill`.
    pub fn jobs_moved(&self) -> u64 {
        if self.is_constant() {
            if self.unread() == 0 { u64::MAX } else { 0 }
        } else if self.is_input() {
            self.given.min(self.held()) / self.stream.height
        } else {
            self.ended.len() as u64
        }
    }

    /// The elements of the present job that have passed.
    pub fn elements_moved(&self) -> u64 {
        if self.is_input() { self.given % self.stream.height } else { self.held() }
    }

    /// Gives an input the elements of `jobs`, in place of what it had, and empties an output.
    pub fn fill(&mut self, batch: &Batch, jobs: Range<u64>) {
        let job_bytes = self.stream.height as usize * self.size();
        (self.given, self.filler, self.ration) = (0, None, u64::MAX);
        self.ended.clear();
        self.bytes.clear();
        if self.is_input() {
            let jobs = if self.is_constant() { 0..1 } else { jobs };
            self.bytes.extend(
                &batch.inputs[self.buffer]
                    [jobs.start as usize * job_bytes..jobs.end as usize * job_bytes],
            );
        }
    }

    /// Gives an input the one job of `batch`, after what it has.
    pub fn append(&mut self, batch: &Batch) {
        self.bytes.extend(&batch.inputs[self.buffer]);
    }

    /// Takes the elements of the oldest job that an output has ended.
    pub fn take_job(&mut self) -> Vec<u8> {
        self.due.pop_front();
        self.ended.remove(0)
    }

    /// Gives an operator's input all that it will get.
    pub fn script(&mut self, segments: &[Segment]) {
        for segment in segments {
            self.bytes.extend(&segment.bytes);
            self.due.push_back((self.held(), segment.ends_stream));
        }
    }

    /// What an operator's output has had.
    pub fn segments(&self) -> Vec<Segment> {
        let each = self.ended.iter().zip(&self.due);
        each.map(|(bytes, &(_, ends_stream))| Segment { bytes: bytes.clone(), ends_stream })
            .collect()
    }

    /// If an operator's input offers a mark, whether that ends the stream.
    fn offered_mark(&self) -> Option<bool> {
        self.due.front().filter(|(after, _)| *after == self.given).map(|&(_, ends)| ends)
    }

    /// At `ap_done`, withdraws what an input has left, and ends the job of a counted output.
    pub fn end_call(&mut self, run: &mut Run, job: u64) {
        if self.is_input() {
            if self.unread() > 0 && run.warnings.is_empty() {
                run.warnings.push(fault::unread(self.stream, job, self.unread()));
            }
            self.bytes.clear();
        } else if self.stream.counted {
            self.end_job();
        }
    }

    pub fn drive_all(queues: &[Self], core: &mut Instance) {
        queues.iter().for_each(|queue| queue.drive(core));
    }

    /// Whether anything moved.
    pub fn sample_all(queues: &mut [Self], core: &Instance) -> bool {
        let each = queues.iter_mut().map(|queue| {
            let moved = queue.sample(core);
            // An element that is offered stays until it is taken.
            if queue.pauses.is_some() && (moved || !queue.is_input() || !queue.is_offering()) {
                queue.is_paused = queue.pauses.as_mut().is_some_and(|pauses| pauses.random());
            }
            moved
        });
        each.filter(|&moved| moved).count() > 0
    }

    /// The transfers that an input can make before it runs dry.
    fn available(&self) -> u64 {
        let elements = self.unread().min(self.ration.saturating_sub(self.given));
        self.filler.map_or(elements + self.due.len() as u64, |_| u64::MAX)
    }

    fn is_offering(&self) -> bool {
        !self.is_paused && (!self.is_input() || self.available() > 0)
    }

    /// Whether an input's core is ready for an element.
    pub fn is_wanted(&self, core: &Instance) -> bool {
        self.is_input() && core.is_high(self.theirs)
    }

    /// Sets the core's inputs for the coming cycle.
    fn drive(&self, core: &mut Instance) {
        let offering = self.is_offering();
        self.ours.iter().for_each(|&port| core.set(port, offering.into()));
        if let Some(capacity) = self.stream.capacity() {
            let level = if self.is_input() { self.available().min(capacity) } else { 0 };
            self.levels.iter().for_each(|&port| core.set(port, level));
            self.capacities.iter().for_each(|&port| core.set(port, capacity));
        }
        if !self.is_input() || !offering {
            return;
        }
        let filler =
            vec![self.filler.unwrap_or(0); if self.unread() > 0 { 0 } else { self.size() }];
        let at = self.given as usize * self.size();
        let element = self.bytes.get(at..at + self.size()).unwrap_or(&filler);
        let (mut low, padding) = (self.data[0].1, self.stream.pins.padding);
        if padding == 0 {
            core.set_bytes(self.data[0].0, element);
        } else {
            let mut padded = element.to_vec();
            padded.resize((low + padding).div_ceil(8) as usize, 0);
            clean_spare_bits(Element { width: low, ..self.stream.element }, &mut padded);
            core.set_bytes(self.data[0].0, &padded);
        }
        for &(port, width) in &self.data[1..] {
            let mut field = vec![0; width.div_ceil(8) as usize];
            copy_bits(element, low, &mut field, 0, width);
            core.set_bytes(port, &field);
            low += width;
        }
        for &(port, mark) in &self.marks {
            match mark {
                Mark::Keep if self.offered_mark().is_some() => core.set(port, 0),
                Mark::Last if !self.due.is_empty() => {
                    core.set(port, self.offered_mark().is_some().into())
                }
                Mark::End => core.set(port, (self.offered_mark() == Some(true)).into()),
                Mark::Keep => core.set_bytes(port, &[0xff; 256]),
                Mark::Last => {
                    core.set(port, (self.given + 1).is_multiple_of(self.stream.packet).into())
                }
                Mark::First => core.set(port, self.given.is_multiple_of(self.stream.height).into()),
                Mark::Constant(value) => core.set(port, value),
            }
        }
    }

    /// Completes the transfer of a settled cycle, and says whether there was one.
    fn sample(&mut self, core: &Instance) -> bool {
        if !self.is_offering() || !core.is_high(self.theirs) {
            return false;
        }
        if self.is_input() {
            match self.offered_mark() {
                Some(_) => drop(self.due.pop_front()),
                None => self.given += 1,
            }
            return true;
        }
        let mark = |wanted| {
            let (port, _) = self.marks.iter().find(|(_, mark)| *mark == wanted)?;
            Some(core.bytes(*port).iter().any(|&byte| byte != 0))
        };
        let (keep, last) = (mark(Mark::Keep), mark(Mark::Last));
        let end = self.marks.iter().find(|(_, mark)| *mark == Mark::End);
        let end = end.map(|&(port, _)| core.get(port) & 1 == 1);
        match end {
            Some(ends) if last == Some(true) => self.due.push_back((0, ends)),
            _ if keep == Some(false) => self.had_null = true,
            // One element too many shows the fault, and more would only fill the memory.
            None if self.overflows() => {}
            _ => self.push_element(core),
        }
        let is_full = end.is_none() && !self.stream.counted && self.held() == self.stream.height;
        if last == Some(true) || is_full {
            self.end_job();
        }
        true
    }

    fn push_element(&mut self, core: &Instance) {
        let (mut element, mut low) = (vec![0; self.size()], 0);
        for &(port, width) in &self.data {
            copy_bits(core.bytes(port), 0, &mut element, low, width);
            low += width;
        }
        for &(port, lane_bits) in &self.masks {
            let mask = core.bytes(port);
            let is_set = mask.iter().any(|&byte| byte != 0);
            // An element has some of its TKEEP high, so only TSTRB can be all low here.
            self.had_strobes[0] |= !is_set;
            self.had_strobes[1] |= is_set && Some(port) == self.masks.last().map(|mask| mask.0);
            let is_null = |lane: usize| mask[lane / 8] >> (lane % 8) & 1 == 0;
            for bit in
                (0..self.data[0].1).filter(|bit| is_set && is_null((bit / lane_bits) as usize))
            {
                element[bit as usize / 8] &= !(1 << (bit % 8));
            }
        }
        clean_spare_bits(self.stream.element, &mut element);
        self.bytes.extend(element);
    }

    /// TSTRB that is all low is taken as never set, which only holds if it always is.
    pub fn check_strobes(&self) -> Result<(), Diagnostic> {
        if self.had_strobes == [true; 2] { Err(fault::position_word(self.stream)) } else { Ok(()) }
    }

    fn end_job(&mut self) {
        self.ended.push(std::mem::take(&mut self.bytes));
    }

    pub fn overflows(&self) -> bool {
        !self.is_input() && self.held() > self.stream.height
    }

    /// Adds what an output got in one call to `run`.
    pub fn store_call(&self, run: &mut Run, job: u64) -> Result<(), Diagnostic> {
        match (self.ended.len(), self.held()) {
            _ if self.is_input() => Ok(()),
            (0, written) => {
                Err(fault::with_nulls(fault::too_short(self.stream, job, written), self))
            }
            (1, 0) => self.store(&mut run.outputs, job..job + 1),
            _ if self.stream.counted => Err(fault::after_done(self.stream, job)),
            _ => Err(fault::too_long(self.stream, job)),
        }
    }

    /// Adds an output's `jobs` to `outputs`, each with zeros after its elements.
    pub fn store(&self, outputs: &mut [Vec<u8>], jobs: Range<u64>) -> Result<(), Diagnostic> {
        self.check_strobes()?;
        for (job, bytes) in jobs.zip(&self.ended) {
            let room = self.stream.height as usize * self.size();
            let spare =
                room.checked_sub(bytes.len()).ok_or_else(|| fault::too_long(self.stream, job))?;
            outputs[self.buffer].extend(bytes.iter().copied().chain(std::iter::repeat_n(0, spare)));
            if self.stream.counted {
                outputs[self.buffer + 1].extend(((bytes.len() / self.size()) as u32).to_le_bytes());
            }
        }
        Ok(())
    }
}

/// `target` is zero where the bits go.
fn copy_bits(source: &[u8], from: u32, target: &mut [u8], to: u32, count: u32) {
    for (from, to) in (from as usize..).zip(to as usize..).take(count as usize) {
        target[to / 8] |= (source[from / 8] >> (from % 8) & 1) << (to % 8);
    }
}
