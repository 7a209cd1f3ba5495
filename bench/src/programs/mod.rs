//! Holds the Verilog of stream programs against the same programs compiled by rustc.
//!
//! Each is `pub fn run(xs: &[u64], p: u32, table: &[u16; 32]) -> Vec<u64>`. It gets two streams, one
//! after the other, in batches of random length. Keys come in runs, and both ends stall at random.

mod icarus;
mod native;
mod random;

use olympus_ir::Source;
use olympus_testkit::Scratch;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

pub use self::random::random_program;

pub const SIGNATURE: &str = "pub fn run(xs: &[u64], p: u32, table: &[u16; 32]) -> Vec<u64>";
const LONGEST_STREAM: usize = 70;

#[derive(Debug)]
struct Data {
    streams: [Vec<u64>; 2],
    p: u32,
    table: [u16; 32],
}

/// How a program ends.
#[derive(Debug, PartialEq)]
enum Outcome {
    /// For each stream.
    Results(Vec<Vec<u64>>),
    /// At this line, unless it is one of the standard library.
    Panic(Option<usize>),
}

/// Of a program that agrees.
#[derive(Clone, Copy, Debug)]
pub struct Agreement {
    pub elements: usize,
    pub panics: bool,
    /// A dependence keeps its elements apart.
    pub is_slowed: bool,
}

impl Data {
    fn new(seed: u64) -> Self {
        let mut random = ChaCha8Rng::seed_from_u64(seed);
        let streams =
            [random.random_range(30..LONGEST_STREAM), random.random_range(0..12)].map(|length| {
                let mut last = 0u64;
                let mut element = || {
                    let bits = random.random::<u64>();
                    let extremes =
                        [0, u64::MAX, 0x8000_0000_8000_8080, bits & 0x0303_0303_0303_0303];
                    let bits = *extremes.get(random.random_range(0..24)).unwrap_or(&bits);
                    let kept = if random.random() { 0x3ff } else { 0 };
                    last = last & kept | bits & !kept;
                    last
                };
                (0..length).map(|_| element()).collect()
            });
        Self { streams, p: random.random(), table: random.random() }
    }
}

/// For each of `programs`, how it agrees, or else what differs. `plant` may change their Verilog.
pub fn compare(
    programs: &[String],
    plant: impl Fn(String) -> String,
) -> Vec<Result<Agreement, String>> {
    let data: Vec<Data> = (0..programs.len() as u64).map(Data::new).collect();
    let outcomes = native::run(programs, &data);
    let each = programs.iter().zip(&data).zip(outcomes).map(|((text, data), wanted)| {
        let source = Source::new("program.rs", text);
        let program = olympus_program::compile(&source, "dut", str::to_owned, &[])
            .map_err(|error| error.to_string())?;
        let got = icarus::run(&Scratch::new(), &program.operators[0].kernel, data, &plant)?;
        let is_slowed = !program.notes.is_empty();
        match (&got, &wanted) {
            (Outcome::Panic(_), Outcome::Panic(line)) if line.is_none() || got == wanted => {
                Ok(Agreement { elements: 0, panics: true, is_slowed })
            }
            (Outcome::Results(results), _) if got == wanted => {
                Ok(Agreement { elements: results.concat().len(), panics: false, is_slowed })
            }
            _ => Err(format!("the hardware gives {got:x?}\nand rustc {wanted:x?}")),
        }
    });
    each.collect()
}
