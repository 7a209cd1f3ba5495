//! The busiest traffic that a problem allows, and what ideal private memories answer to it.
//!
//! Time passes in phases. In each, a random maximal set of arrays is live, and uses as many ports
//! at once as the graph permits. The others issue needless reads. Idle inputs are unknown.

use std::collections::BTreeMap;

use olympus_ir::memory::{
    ArrayPort, BankPlan, Compatibility, MemoryArray, MemoryProblem, PortSignal,
};
use rand::seq::{IndexedRandom, SliceRandom};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

/// The characters `0`, `1` and `x`, the lowest bit first.
pub type Bits = Vec<u8>;

/// The most addresses of one array that the traffic dwells on.
const POOL: u64 = 72;
const PHASES: usize = 5;

/// What one port does in a cycle.
#[derive(Clone, Debug)]
struct Request {
    address: u64,
    /// The data and the mask.
    write: Option<(Bits, Bits)>,
    /// It is a read beyond the array, which the port's user turns into a blank.
    is_blank: bool,
}

/// For each cycle, the inputs of every port in order, and the read data after the clock edge.
#[derive(Debug, Default)]
pub struct Traffic {
    pub inputs: Vec<Bits>,
    pub outputs: Vec<Bits>,
}

/// One array as a memory of its own.
struct Ideal<'a> {
    array: &'a MemoryArray,
    /// Whether reading a word while it is written has an answer.
    reads_old_data: bool,
    /// Whether the last write of a port can be answered, which a type-b neighbour's read prevents.
    may_look: bool,
    live: bool,
    /// Whether words that were not written have their initial values.
    pristine: bool,
    words: BTreeMap<u64, Bits>,
    pool: Vec<u64>,
    /// By port.
    read_data: Vec<Bits>,
}

fn unknown(width: u32) -> Bits {
    vec![b'x'; width as usize]
}

fn bits(width: u32, mut bit: impl FnMut(u32) -> bool) -> Bits {
    (0..width).map(|place| b'0' + u8::from(bit(place))).collect()
}

fn words_at(port: &ArrayPort, address: u64) -> std::ops::Range<u64> {
    address * u64::from(port.lanes)..(address + 1) * u64::from(port.lanes)
}

impl<'a> Ideal<'a> {
    fn new(plan: &'a BankPlan, number: usize, random: &mut ChaCha8Rng) -> Self {
        let array = &plan.problem.arrays[number];
        let mut pool: Vec<u64> = (0..array.height.min(POOL)).collect();
        if array.height > POOL {
            // Addresses that differ in one bit show a decoder that ignores it.
            let [a, b] = [0; 2].map(|_| random.random_range(0..array.height));
            let centres = [a, array.height - 1 - a, b, array.height - 1 - b];
            let flips = (0..=array.height.ilog2()).map(|bit| 1 << bit).chain([0]);
            let near = flips.flat_map(|flip| centres.map(|centre| centre ^ flip));
            pool = [0, array.height - 1].into_iter().chain(near).collect();
            pool.retain(|&address| address < array.height);
            pool.resize_with(POOL as usize, || random.random_range(0..array.height));
        }
        let mut own_blocks = plan.tiles().filter(|(_, tile)| tile.array == number);
        let data = |port| unknown(array.signal_width(port, PortSignal::ReadData));
        Self {
            array,
            reads_old_data: own_blocks.all(|(block, _)| {
                let block = &plan.blocks[block];
                block.shape.reads_old_data
                    && block.shape.forwards_writes == plan.lacks_old_data(block)
            }),
            may_look: true,
            live: true,
            pristine: true,
            words: BTreeMap::new(),
            pool,
            read_data: array.ports.iter().map(data).collect(),
        }
    }

    fn word(&self, address: u64) -> Bits {
        let Self { array, live, pristine, .. } = self;
        match (self.words.get(&address), &array.initial) {
            (Some(word), _) => word.clone(),
            (_, Some(initial)) if *live && *pristine && address < array.height => {
                let word = initial.get(address as usize);
                bits(array.width, |bit| word.is_some_and(|word| word.bit(bit.into())))
            }
            _ => unknown(array.width),
        }
    }

    fn set_live(&mut self, live: bool) {
        self.live = live;
        if !live {
            self.words.clear();
            self.pristine = !self.array.is_written();
        }
    }

    /// A word to write, which is new more often than not, or one to read, which is mostly known.
    fn target(&self, random: &mut ChaCha8Rng, writes: bool) -> u64 {
        let mut tries = [0; 4].map(|_| *self.pool.choose(random).expect("a word")).into_iter();
        let first = tries.next().expect("four tries");
        tries.find(|word| self.words.contains_key(word) != writes).unwrap_or(first)
    }

    /// The requests of one cycle, by port. `allowed` says whether it may read, and write.
    fn requests(&self, random: &mut ChaCha8Rng, allowed: [bool; 2]) -> Vec<Option<Request>> {
        let array = self.array;
        let mut requests = vec![None; array.ports.len()];
        let (mut bases, mut written) = (BTreeMap::new(), Vec::new());
        for &number in array.concurrent.choose(random).into_iter().flatten() {
            let port = &array.ports[number];
            let writes = port.access.writes() && (!port.access.reads() || random.random());
            let limit = 1 << array.signal_width(port, PortSignal::Address);
            let may_stray = !writes || array.guarantees.bounds;
            let mut address = match !may_stray || random.random_bool(0.9) {
                // Ports meet at a word far more often than by chance.
                true if !written.is_empty() && random.random_bool(0.2) => {
                    written[0] / u64::from(port.lanes)
                }
                true => self.target(random, writes) / u64::from(port.lanes),
                false => random.random_range(0..limit),
            };
            if let Some((group, place)) = array.linear_place(number) {
                let step = if group.aligned { group.ports.len() as u64 } else { 1 };
                address =
                    *bases.entry(group.ports[0]).or_insert(address / step * step) + place as u64;
            }
            let words = words_at(port, address);
            let is_safe = (words.start < array.height || array.guarantees.bounds)
                && (array.guarantees.last_write_wins
                    || !words.clone().any(|w| written.contains(&w)));
            let is_legal = allowed[usize::from(writes)] && address < limit && (is_safe || !writes);
            if is_legal && random.random_bool(0.8) {
                let mut noise = |signal, chance| {
                    bits(array.signal_width(port, signal), |_| random.random_bool(chance))
                };
                let mask_chance = if port.mask_bits.is_some() { 0.7 } else { 1.0 };
                let write = writes.then(|| {
                    (noise(PortSignal::WriteData, 0.5), noise(PortSignal::WriteMask, mask_chance))
                });
                written.extend(words.filter(|_| writes));
                let is_blank = port.blanks && !writes && address >= array.height;
                requests[number] = Some(Request { address, write, is_blank });
            }
        }
        requests
    }

    fn inputs(&self, requests: &[Option<Request>], line: &mut Bits) {
        for (port, request) in self.array.ports.iter().zip(requests) {
            for signal in port.signals() {
                let width = self.array.signal_width(port, signal);
                let write = request.as_ref().and_then(|request| request.write.clone());
                let is_blank = request.as_ref().is_some_and(|request| request.is_blank);
                line.extend(match (signal, request, write) {
                    (PortSignal::ReadData, ..) => continue,
                    (PortSignal::Enable, ..) => bits(1, |_| request.is_some() && !is_blank),
                    (PortSignal::Blank, ..) => bits(1, |_| is_blank),
                    (PortSignal::WriteEnable, Some(_), write) => bits(1, |_| write.is_some()),
                    (PortSignal::Address, Some(to), _) => bits(width, |b| to.address >> b & 1 == 1),
                    (PortSignal::WriteData, _, Some((data, _))) => data,
                    (PortSignal::WriteMask, _, Some((_, mask))) => mask,
                    _ => unknown(width),
                });
            }
        }
    }

    /// One clock edge. `holds_end` if a port of any array was allowed to drop held data.
    fn step(&mut self, requests: &[Option<Request>], holds_end: bool) {
        let array = self.array;
        let mut changes = BTreeMap::<u64, Bits>::new();
        for (port, request) in array.ports.iter().zip(requests) {
            let Some(Request { address, write: Some((data, mask)), .. }) = request else {
                continue;
            };
            let covered = port.mask_bits.unwrap_or(array.width) as usize;
            for (word, data) in words_at(port, *address).zip(data.chunks(array.width as usize)) {
                let old = changes.get(&word).cloned().unwrap_or_else(|| self.word(word));
                let bit =
                    |bit: usize| if mask[bit / covered] == b'1' { data[bit] } else { old[bit] };
                changes.insert(word, (0..data.len()).map(bit).collect::<Bits>());
            }
        }
        changes.retain(|&word, _| word < array.height);
        for (number, (port, request)) in array.ports.iter().zip(requests).enumerate() {
            let answer = |word| match self.reads_old_data || !changes.contains_key(&word) {
                true => self.word(word),
                false => unknown(array.width),
            };
            self.read_data[number] = match request {
                // Until its first write, an array's blocks may still be another's.
                Some(Request { is_blank: true, .. }) if self.words.is_empty() => {
                    unknown(array.width)
                }
                Some(Request { is_blank: true, .. }) => bits(array.width, |_| false),
                Some(Request { address, .. })
                    if array.guarantees.bounds
                        && words_at(port, *address).start >= array.height =>
                {
                    bits(array.width * port.lanes, |_| false)
                }
                Some(Request { address, write, .. })
                    if write.is_none() || array.guarantees.old_data && self.may_look =>
                {
                    words_at(port, *address).flat_map(answer).collect()
                }
                None if port.holds_data && !holds_end => continue,
                _ => unknown(array.width * port.lanes),
            };
        }
        self.words.extend(changes);
    }
}

impl Traffic {
    pub fn new(plan: &BankPlan, seed: u64, cycles: usize) -> Self {
        let random = &mut ChaCha8Rng::seed_from_u64(seed);
        let count = plan.problem.arrays.len();
        let mut ideals: Vec<Ideal> = (0..count).map(|n| Ideal::new(plan, n, random)).collect();
        let mut traffic = Self::default();
        for cycle in 0..cycles {
            if cycle % cycles.div_ceil(PHASES) == 0 {
                choose_live(&plan.problem, &mut ideals, random, cycle == 0);
            }
            let requests = all_requests(&plan.problem, &ideals, random);
            let holds_end = ideals.iter().zip(&requests).any(|(ideal, requests)| {
                ideal.array.ports.iter().zip(requests).any(|(p, r)| p.ends_holds && r.is_some())
            });
            let reads = |array: usize| requests[array].iter().flatten().any(|r| r.write.is_none());
            let (mut inputs, mut outputs) = (Bits::new(), Bits::new());
            for (number, (ideal, requests)) in ideals.iter_mut().zip(&requests).enumerate() {
                ideal.may_look = !(0..count).any(|other| {
                    plan.problem.graph.between(number, other) == Some(Compatibility::Ports)
                        && reads(other)
                });
                ideal.inputs(requests, &mut inputs);
                ideal.step(requests, holds_end);
                let ports = ideal.array.ports.iter().zip(&ideal.read_data);
                outputs.extend(ports.filter(|(port, _)| port.access.reads()).flat_map(|(_, q)| q));
            }
            traffic.inputs.push(inputs);
            traffic.outputs.push(outputs);
        }
        traffic
    }
}

/// Makes a maximal set of arrays live. Those that were not live, or have contents, go first.
fn choose_live(
    problem: &MemoryProblem,
    ideals: &mut [Ideal],
    random: &mut ChaCha8Rng,
    first: bool,
) {
    let mut order: Vec<usize> = (0..ideals.len()).collect();
    order.shuffle(random);
    order.sort_by_key(|&n| if first { ideals[n].array.initial.is_none() } else { ideals[n].live });
    let mut chosen: Vec<usize> = Vec::new();
    for array in order {
        let overlays =
            |&other: &usize| problem.graph.between(array, other) == Some(Compatibility::Words);
        let live = !chosen.iter().any(overlays);
        chosen.extend(live.then_some(array));
        ideals[array].set_live(live);
    }
}

fn all_requests(
    problem: &MemoryProblem,
    ideals: &[Ideal],
    random: &mut ChaCha8Rng,
) -> Vec<Vec<Option<Request>>> {
    let mut order: Vec<usize> = (0..ideals.len()).collect();
    order.shuffle(random);
    let mut requests: Vec<Vec<Option<Request>>> = vec![Vec::new(); ideals.len()];
    for array in order {
        let is_twin =
            |&other: &usize| problem.graph.between(array, other) == Some(Compatibility::Ports);
        let twins: Vec<usize> = (0..ideals.len()).filter(is_twin).collect();
        let is_free = |writes: bool| {
            let mut theirs = twins.iter().flat_map(|&twin| requests[twin].iter().flatten());
            theirs.all(|request| request.write.is_some() != writes)
        };
        let allowed = [is_free(false), is_free(true) && ideals[array].live];
        requests[array] = ideals[array].requests(random, allowed);
    }
    requests
}
