//! Tensors in row-major order, and where their elements go.

#[derive(Clone, Debug, PartialEq)]
pub struct Tensor<T> {
    pub shape: Vec<usize>,
    pub values: Vec<T>,
}

impl<T> Tensor<T> {
    pub fn scalar(value: T) -> Self {
        Self { shape: Vec::new(), values: vec![value] }
    }

    pub fn map<U>(&self, change: impl FnMut(&T) -> U) -> Tensor<U> {
        Tensor { shape: self.shape.clone(), values: self.values.iter().map(change).collect() }
    }
}

/// The type of a tensor's elements.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// float32
    Float,
    Integer {
        bits: u32,
        is_signed: bool,
    },
}

impl Kind {
    pub const INDEX: Self = Self::Integer { bits: 64, is_signed: true };

    pub fn bits(self) -> u32 {
        match self {
            Self::Float => 32,
            Self::Integer { bits, .. } => bits,
        }
    }

    /// The least and the greatest value.
    pub fn range(self) -> [f64; 2] {
        let span = f64::from(self.bits()).exp2();
        match self {
            Self::Float => [f32::MIN.into(), f32::MAX.into()],
            Self::Integer { is_signed: true, .. } => [-span / 2.0, span / 2.0 - 1.0],
            Self::Integer { .. } => [0.0, span - 1.0],
        }
    }

    /// What these bits of an element stand for.
    pub fn number(self, pattern: u64) -> f64 {
        let spare = 64 - self.bits();
        match self {
            Self::Float => f32::from_bits(pattern as u32).into(),
            Self::Integer { is_signed: true, .. } => ((pattern << spare) as i64 >> spare) as f64,
            Self::Integer { .. } => pattern as f64,
        }
    }
}

pub fn strides(shape: &[usize]) -> Vec<usize> {
    (0..shape.len()).map(|axis| shape[axis + 1..].iter().product()).collect()
}

/// The offsets that nested loops visit, each of which has a count and a stride.
fn walk(loops: impl IntoIterator<Item = (usize, usize)>) -> Vec<usize> {
    loops.into_iter().fold(vec![0], |outer, (count, stride)| {
        outer.into_iter().flat_map(|base| (0..count).map(move |at| base + at * stride)).collect()
    })
}

/// For each element of a tensor whose axes are those of `shape` in `order`, its former place.
pub fn transposed(shape: &[usize], order: &[usize]) -> Vec<usize> {
    let strides = strides(shape);
    walk(order.iter().map(|&axis| (shape[axis], strides[axis])))
}

/// For each element of `whole`, its place in a tensor of the shape `part`, which broadcasts to it.
pub fn broadcast(part: &[usize], whole: &[usize]) -> Vec<usize> {
    let (strides, added) = (strides(part), whole.len() - part.len());
    walk(whole.iter().enumerate().map(|(axis, &size)| match axis.checked_sub(added) {
        Some(own) if part[own] > 1 => (size, strides[own]),
        _ => (size, 0),
    }))
}

/// The shape that both broadcast to.
pub fn joint_shape(a: &[usize], b: &[usize]) -> Option<Vec<usize>> {
    let size = |shape: &[usize], from_end| shape.iter().rev().nth(from_end).copied().unwrap_or(1);
    let joint = |from_end| match (size(a, from_end), size(b, from_end)) {
        (1, size) | (size, 1) => Some(size),
        (one, other) => (one == other).then_some(one),
    };
    (0..a.len().max(b.len())).rev().map(joint).collect()
}
