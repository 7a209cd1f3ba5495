//! The attributes that move a window, and pooling.

use super::call::{Call, Operand};
use crate::graph::{Operation, Slide, Step, Tensor, Window};
use crate::refusal::{Result, damaged, shown, unsupported};

/// QONNX's domain for operators whose channels are the last axis.
pub const CHANNELS_LAST: &str = "qonnx.custom_op.channels_last";
const LARGEST_ATTRIBUTE: usize = 1 << 22;

pub fn is_channels_last(call: &Call) -> bool {
    call.node.domain == CHANNELS_LAST || call.flag("channels_last")
}

/// Images or signals with their channels as the last axis, and a window on them.
pub struct Slid {
    pub operand: Operand,
    pub window: Window,
    /// The stated padding after each axis.
    after: [usize; 2],
}

/// `operand` with its channels as the last axis.
pub fn channels_last(call: &mut Call, operand: &Operand) -> Result<Operand> {
    match operand.shape.len() {
        3 | 4 if is_channels_last(call) => Ok(operand.clone()),
        rank @ (3 | 4) => call.moved(operand, 1, rank - 1),
        _ => Err(unsupported("only windows of one or two dimensions are supported")),
    }
}

impl Slid {
    /// `operand` has its channels last, and `kernel` a size for each axis before them but the first.
    pub fn new(call: &Call, operand: Operand, kernel: &[usize]) -> Result<Self> {
        let axes = kernel.len();
        let list = |name: &str, count: usize, least: usize| match call.attribute(name) {
            None => Ok(vec![least; count]),
            Some(given) => {
                let values: Vec<usize> = given.ints.iter().map(|&it| it as usize).collect();
                let is_legal = values.iter().all(|it| (least..=LARGEST_ATTRIBUTE).contains(it));
                let values = Some(values).filter(|values| is_legal && values.len() == count);
                values.ok_or_else(|| damaged(format!("its `{name}` do not suit its input")))
            }
        };
        let (strides, dilations) = (list("strides", axes, 1)?, list("dilations", axes, 1)?);
        let pads = list("pads", 2 * axes, 0)?;
        let is_legal = kernel.iter().all(|size| (1..=LARGEST_ATTRIBUTE).contains(size));
        if !is_legal || operand.shape.len() != axes + 2 || operand.elements() == 0 {
            return Err(damaged("its kernel does not suit its input"));
        }
        let (mut slides, mut after) = ([Slide::pointwise(1); 2], [0; 2]);
        for axis in 0..axes {
            let (size, stride) = (operand.shape[axis + 1], strides[axis]);
            let (kernel, dilation) = (kernel[axis], dilations[axis]);
            let slide = Slide { size, kernel, stride, dilation, pad: 0, places: 0 };
            let same = ((size.div_ceil(stride) - 1) * stride + slide.extent()).saturating_sub(size);
            let pad;
            (pad, after[axis]) = match &*call.text("auto_pad", "NOTSET") {
                "NOTSET" | "" => (pads[axis], pads[axes + axis]),
                "VALID" => (0, 0),
                "SAME_UPPER" => (same / 2, same - same / 2),
                "SAME_LOWER" => (same - same / 2, same / 2),
                other => return Err(damaged(format!("its `auto_pad` is `{}`", shown(other)))),
            };
            let room = (pad + size + after[axis]).checked_sub(slide.extent());
            let room = room.ok_or_else(|| damaged("its kernel is larger than its input"))?;
            // A window that `ceil_mode` adds must begin before the padding.
            let is_added = call.flag("ceil_mode")
                && !room.is_multiple_of(stride)
                && room.next_multiple_of(stride) < pad + size;
            if slide.extent() > LARGEST_ATTRIBUTE || pad.max(after[axis]) >= slide.extent() {
                return Err(unsupported("its padding is as wide as its kernel"));
            }
            slides[axis] =
                Slide { pad, places: room / stride + 1 + usize::from(is_added), ..slide };
        }
        let window =
            Window { rows: slides[0], columns: slides[1], channels: operand.shape[axes + 1] };
        Ok(Self { operand, window, after })
    }

    fn pooling(call: &mut Call, operand: &Operand) -> Result<Self> {
        let operand = channels_last(call, operand)?;
        let kernel = match call.attribute("kernel_shape") {
            Some(given) if given.ints.len() <= 2 => {
                given.ints.iter().map(|&it| it as usize).collect()
            }
            None if call.node.operator.contains("Global") => {
                operand.shape[1..operand.shape.len() - 1].to_vec()
            }
            _ => return Err(damaged("its kernel does not suit its input")),
        };
        let slid = Self::new(call, operand, &kernel)?;
        for slide in [slid.window.rows, slid.window.columns] {
            call.parser.spend(slide.places * slide.kernel)?;
            let is_empty = |place| (0..slide.kernel).all(|tap| slide.source(place, tap).is_none());
            if (0..slide.places).any(is_empty) {
                return Err(unsupported("one of its windows holds only padding"));
            }
        }
        Ok(slid)
    }

    /// The result of `operation`, with its channels still last.
    pub fn apply(&self, call: &mut Call, operation: Operation, channels: usize) -> Result<Operand> {
        let mut shape = vec![self.operand.shape[0], self.window.rows.places];
        shape.extend((self.operand.shape.len() == 4).then_some(self.window.columns.places));
        shape.push(channels);
        call.emit(operation, &[&self.operand], shape)
    }
}

/// The reverse of [`channels_last`].
pub fn channels_back(call: &mut Call, result: Operand) -> Result<Operand> {
    if is_channels_last(call) { Ok(result) } else { call.moved(&result, result.shape.len() - 1, 1) }
}

pub fn max_pool(call: &mut Call) -> Result<Operand> {
    let slid = Slid::pooling(call, &call.operand(0)?)?;
    let result = slid.apply(call, Operation::MaxPool(slid.window), slid.window.channels)?;
    channels_back(call, result)
}

pub fn average(call: &mut Call, operand: Operand) -> Result<Operand> {
    let slid = Slid::pooling(call, &operand)?;
    let sums = slid.apply(call, Operation::SumPool(slid.window), slid.window.channels)?;
    let counts = |slide: Slide, after: usize| -> Vec<usize> {
        let counted = match call.flag("count_include_pad") {
            true => Slide { size: slide.pad + slide.size + after, pad: 0, ..slide },
            false => slide,
        };
        let taps = |place| (0..slide.kernel).filter_map(move |tap| counted.source(place, tap));
        (0..slide.places).map(|place| taps(place).count()).collect()
    };
    let rows = counts(slid.window.rows, slid.after[0]);
    let columns = counts(slid.window.columns, slid.after[1]);
    let values =
        rows.iter().flat_map(|row| columns.iter().map(move |column| (row * column) as f64));
    let shape = [&sums.shape[1..sums.shape.len() - 1], &[1]].concat();
    let divisors = Tensor { shape, values: values.collect() };
    let means = call.map(&sums, &divisors, |count| Step::Divide(count.into()))?;
    channels_back(call, means)
}
