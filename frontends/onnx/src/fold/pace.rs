//! The ways in which one layer can be folded, and the cycles of each.

use olympus_ip_library::figures::neural::sliding_window;
use olympus_ir::Resources;
use serde::{Deserialize, Serialize};

use crate::graph::{Slide, Window};
use crate::layers::{Function, Network, Port};

/// Simulators unroll no longer loops.
const MOST_LANES: usize = 1024;
/// Each has a copy of the window's buffer.
const MOST_TAPS: usize = 64;
const WIDEST_PORT: usize = 4096;
/// Simulators take no wider numbers, such as one row of a ROM.
const WIDEST_WORD: usize = 60_000;
/// The search for shared adders among more weights would take too long.
const MOST_UNROLLED: usize = 30_000;

/// How much of a layer is done in one cycle.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Fold {
    /// The codes in a word that it takes.
    pub lanes: usize,
    /// The rows and the columns of its kernel.
    pub taps: [usize; 2],
    /// The output channels of each group.
    pub outputs: usize,
}

/// How a layer's input passes through a sliding window.
#[derive(Clone, Copy, Debug)]
pub struct Scan {
    pub window: Window,
    pub lanes: usize,
    pub bits: u32,
    /// Into which the words of a pixel fall.
    pub groups: usize,
    pub repeats: usize,
    pub taps: [usize; 2],
    pub pad: u64,
}

/// The words of one sample.
#[derive(Clone, Copy, Debug)]
pub struct Pace {
    pub taken: usize,
    pub scan: Option<Scan>,
    /// Into its module.
    pub issued: usize,
    pub given: usize,
    /// In each of those.
    pub lanes: usize,
}

fn divisors(number: usize, most: usize) -> impl Iterator<Item = usize> + Clone {
    (1..=number.min(most)).filter(move |&divisor| number.is_multiple_of(divisor))
}

impl Port {
    /// Whether words of `lanes` lie in the host's memory as the plain tensor does.
    pub fn is_unpadded(&self, lanes: usize) -> bool {
        self.kind
            .map(|kind| lanes * kind.bits() as usize / 8)
            .is_none_or(|bytes| bytes.is_power_of_two() || bytes % 8 == 0)
    }
}

impl Fold {
    pub fn of_lanes(lanes: usize) -> Self {
        Self { lanes, taps: [1; 2], outputs: 1 }
    }

    /// The operations in one cycle.
    pub fn size(self) -> usize {
        self.lanes * self.taps[0] * self.taps[1] * self.outputs
    }

    /// All that the layer at `place` can have.
    pub fn all(network: &Network, place: usize) -> Vec<Self> {
        let layer = &network.layers[place];
        let plain = |count: usize, most: usize| divisors(count, most).map(Self::of_lanes).collect();
        let windowed = |window: Window, lanes: Vec<[usize; 2]>| {
            let rows = divisors(window.rows.kernel, MOST_TAPS);
            let taps = rows.flat_map(|rows| {
                divisors(window.columns.kernel, MOST_TAPS / rows).map(move |it| [rows, it])
            });
            let folds = taps.flat_map(|taps| {
                lanes.iter().map(move |&[lanes, outputs]| Self { lanes, taps, outputs })
            });
            folds.filter(|fold| fold.size() / fold.outputs <= MOST_LANES).collect::<Vec<_>>()
        };
        match &layer.function {
            // The host's lanes hold at most 53 bits.
            Function::Output(Port { kind: Some(kind), .. }) if kind.bits() > 32 => plain(1, 1),
            Function::Input(_) | Function::Output(_) => {
                plain(layer.count, WIDEST_PORT / layer.bits() as usize)
            }
            Function::Dot(dot) => {
                let (channels, outputs) =
                    (dot.window.channels / dot.groups, dot.bias.len() / dot.groups);
                let within = divisors(channels, MOST_LANES)
                    .flat_map(|it| divisors(outputs, MOST_LANES).map(move |own| [it, own]));
                let across = divisors(dot.groups, MOST_LANES / outputs)
                    .skip(1)
                    .map(|groups| [groups * channels, outputs]);
                let mut folds = windowed(dot.window, within.chain(across).collect());
                let weight_bits = dot.weight_bits.max(2) as usize;
                let is_unrolled = |fold: &Self| {
                    fold.size() == dot.weights.len()
                        && fold.size() <= MOST_UNROLLED
                        && !network.is_loaded
                };
                folds.retain(|fold| fold.size() * weight_bits <= WIDEST_WORD || is_unrolled(fold));
                folds
            }
            Function::Pool { window, .. } => windowed(
                *window,
                divisors(window.channels, MOST_LANES).map(|lanes| [lanes, 1]).collect(),
            ),
            Function::Transpose { rows, columns } => {
                let of = |taps| {
                    divisors(*columns, MOST_LANES / taps).map(move |lanes| Self {
                        lanes,
                        taps: [taps, 1],
                        outputs: 1,
                    })
                };
                divisors(*rows, MOST_TAPS).flat_map(of).collect()
            }
            Function::Softmax { length } | Function::ArgMax { length, .. } => {
                plain(*length, MOST_LANES)
            }
            _ => plain(layer.count, MOST_LANES),
        }
    }
}

impl Pace {
    pub fn new(network: &Network, place: usize, fold: Fold) -> Self {
        let layer = &network.layers[place];
        let operand = layer.operands.first().map_or(layer, |&operand| &network.layers[operand]);
        let (Fold { lanes, taps, outputs }, bits) = (fold, operand.bits());
        let scan =
            |window, groups, repeats, pad| Scan { window, lanes, bits, groups, repeats, taps, pad };
        let (scan, given_lanes) = match &layer.function {
            Function::Dot(dot) => {
                let together = lanes.div_ceil(dot.window.channels / dot.groups);
                let repeats = dot.bias.len() / dot.groups / outputs;
                let is_needed = repeats > 1 || !dot.window.is_pointwise();
                (
                    is_needed.then(|| scan(dot.window, dot.groups / together, repeats, dot.pad)),
                    together * outputs,
                )
            }
            Function::Pool { window, pad, .. } => {
                (Some(scan(*window, window.channels / lanes, 1, *pad)), lanes)
            }
            // A window as high as the matrix, which reads each word once for each of its lanes.
            Function::Transpose { rows, columns } => {
                let rows = Slide { kernel: *rows, places: 1, ..Slide::pointwise(*rows) };
                let window =
                    Window { rows, columns: Slide::pointwise(columns / lanes), channels: lanes };
                (Some(scan(window, 1, lanes, 0)), taps[0])
            }
            Function::ArgMax { .. } => (None, 1),
            _ => (None, lanes),
        };
        let taken = operand.count / lanes;
        let issued = scan.map_or(taken, |scan| {
            operand.count / scan.window.elements() * scan.loops().iter().product::<usize>()
        });
        Self { taken, scan, issued, given: layer.count / given_lanes, lanes: given_lanes }
    }

    pub fn cycles(&self) -> usize {
        self.taken.max(self.issued)
    }
}

impl Scan {
    pub fn width(&self) -> u32 {
        self.lanes as u32 * self.bits
    }

    fn row_words(&self) -> usize {
        self.window.columns.size * self.window.channels / self.lanes
    }

    /// The words of one image that it takes.
    pub fn image_words(&self) -> usize {
        self.window.rows.size * self.row_words()
    }

    /// The reader's.
    fn loops(&self) -> [usize; 7] {
        let Self {
            window: Window { rows, columns, channels }, lanes, groups, repeats, taps, ..
        } = *self;
        [
            channels / lanes / groups,
            columns.kernel / taps[1],
            rows.kernel / taps[0],
            repeats,
            groups,
            columns.places,
            rows.places,
        ]
    }

    /// The rows of the image that must have come before the row of windows at `place` is read.
    pub fn rows_needed(&self, place: usize) -> usize {
        let rows = self.window.rows;
        (place * rows.stride + rows.extent() - rows.pad).min(rows.size)
    }

    /// The rows that a steady writer has written when a steady reader begins the row at `place`.
    fn rows_passed(&self, place: usize) -> f64 {
        (place * self.window.rows.size) as f64 / self.window.rows.places as f64
    }

    /// The rows by which a steady reader must trail a steady writer.
    pub fn lag(&self) -> f64 {
        let lags = (0..self.window.rows.places)
            .map(|it| self.rows_needed(it) as f64 - self.rows_passed(it));
        lags.fold(0.0, f64::max)
    }

    /// The words that let both go on steadily, at any common rate.
    pub fn depth(&self) -> u64 {
        let (rows, lag) = (self.window.rows, self.lag());
        let held = |place: usize| {
            self.rows_passed(place + 1) + lag + rows.pad as f64 - (place * rows.stride) as f64
        };
        let most = held(0).max(held(rows.places - 1)).max(rows.extent() as f64);
        ((most * self.row_words() as f64).ceil() as u64 + sliding_window::SLACK).next_power_of_two()
    }

    pub fn latency(&self) -> u32 {
        sliding_window::latency(self.width(), self.depth())
    }

    pub fn cost(&self) -> Resources {
        let rows = self.window.rows;
        let loops = self.loops().into_iter().chain([self.row_words(), rows.size, rows.places]);
        let (loops, taps) =
            (Vec::from_iter(loops.map(|it| it as u64)), self.taps[0] * self.taps[1]);
        sliding_window::cost(
            self.width(),
            self.depth(),
            taps as u64,
            &loops,
            self.window.is_padded(),
        )
    }
}
