//! One node of the model while it is translated: its operands, its attributes and what it adds.

use std::rc::Rc;

use super::Parser;
use crate::file::{proto, tensors};
use crate::graph::tensor::joint_shape;
use crate::graph::{Kind, Node, Operation, Origin, Real, Step, Tensor};
use crate::refusal::{Result, damaged, too_large, unsupported};

/// In one sample of a tensor that depends on an input.
const MOST_STREAMED: usize = 1 << 22;

#[derive(Clone, Debug)]
pub struct Operand {
    pub source: Source,
    pub shape: Vec<usize>,
    pub kind: Kind,
}

#[derive(Clone, Debug)]
pub enum Source {
    Constant(Rc<Vec<Real>>),
    Node(usize),
}

impl Operand {
    pub fn constant(numbers: &Tensor<f64>, kind: Kind) -> Self {
        let Tensor { shape, values } = numbers.map(|&number| Real::from(number));
        Self { source: Source::Constant(values.into()), shape, kind }
    }

    pub fn elements(&self) -> usize {
        self.shape.iter().product()
    }

    pub fn is_constant(&self) -> bool {
        matches!(self.source, Source::Constant(_))
    }

    pub fn of_kind(self, kind: Kind) -> Self {
        Self { kind, ..self }
    }

    pub fn reals(&self) -> Result<Tensor<Real>> {
        let Source::Constant(values) = &self.source else {
            return Err(unsupported("an operand depends on an input, and only a constant will do"));
        };
        Ok(Tensor { shape: self.shape.clone(), values: values.to_vec() })
    }

    /// As a runtime holds them.
    pub fn numbers(&self) -> Result<Tensor<f64>> {
        let is_float = self.kind == Kind::Float;
        Ok(self.reals()?.map(|real| if is_float { real.single.into() } else { real.exact }))
    }

    pub fn integers(&self) -> Result<Vec<i64>> {
        Ok(self.numbers()?.values.into_iter().map(|number| number as i64).collect())
    }
}

pub struct Call<'a> {
    pub(super) parser: &'a mut Parser,
    pub node: &'a proto::Node,
    pub origin: Rc<Origin>,
}

impl<'a> Call<'a> {
    pub fn is(&self, operator: &str) -> bool {
        self.node.operator == operator
    }

    pub fn opset(&self) -> i64 {
        self.parser.opset
    }

    pub fn optional(&self, place: usize) -> Result<Option<Operand>> {
        let name = self.node.inputs.get(place).filter(|name| !name.is_empty());
        name.map(|name| self.parser.named(name)).transpose()
    }

    pub fn operand(&self, place: usize) -> Result<Operand> {
        self.optional(place)?.ok_or_else(|| damaged(format!("its input {place} is missing")))
    }

    /// A constant operand, or else a zero.
    pub fn numbers_or_zero(&self, place: usize) -> Result<Tensor<f64>> {
        self.optional(place)?.map_or(Ok(Tensor::scalar(0.0)), |operand| operand.numbers())
    }

    pub fn attribute(&self, name: &str) -> Option<&'a proto::Attribute> {
        self.node.attributes.iter().find(|attribute| attribute.name == name)
    }

    pub fn int(&self, name: &str, default: i64) -> i64 {
        self.attribute(name).map_or(default, |attribute| attribute.int)
    }

    pub fn flag(&self, name: &str) -> bool {
        self.int(name, 0) != 0
    }

    pub fn float(&self, name: &str, default: f32) -> f32 {
        self.attribute(name).map_or(default, |attribute| attribute.float)
    }

    pub fn text(&self, name: &str, default: &str) -> String {
        self.attribute(name).map_or(default.into(), |it| String::from_utf8_lossy(&it.text).into())
    }

    /// A list that was an attribute in early opsets, and is the operand at `place` in later ones.
    pub fn list(&self, name: &str, place: usize) -> Result<Option<Vec<i64>>> {
        match self.attribute(name) {
            Some(attribute) => Ok(Some(attribute.ints.clone())),
            None => self.optional(place)?.map(|operand| operand.integers()).transpose(),
        }
    }

    /// `shape`, if the model may have a further tensor of it.
    pub fn allocate(&mut self, shape: impl IntoIterator<Item = usize>) -> Result<Vec<usize>> {
        let shape = tensors::shape(shape.into_iter().map(|size| size as i64))?;
        self.parser.spend(shape.iter().product())?;
        Ok(shape)
    }

    /// The result has the type of the first operand.
    pub fn emit(
        &mut self,
        operation: Operation,
        operands: &[&Operand],
        shape: Vec<usize>,
    ) -> Result<Operand> {
        let (shape, kind) = (self.allocate(shape)?, operands[0].kind);
        let elements: usize = shape.iter().product();
        if elements == 0 || operands[0].elements() == 0 {
            return Err(unsupported("a tensor has no elements"));
        }
        let terms = elements.saturating_mul(match &operation {
            Operation::Convolution(layer) => layer.weights.len() / layer.bias.len(),
            Operation::MaxPool(window) | Operation::SumPool(window) => window.taps(),
            _ => 0,
        });
        let (mut constants, mut nodes) = (Vec::new(), Vec::new());
        for operand in operands {
            match &operand.source {
                Source::Constant(values) => constants.push(values.as_slice()),
                Source::Node(node) => nodes.push(*node),
            }
        }
        let source = if nodes.is_empty() {
            self.parser.spend(terms)?;
            Source::Constant(operation.apply(&constants, &operands[0].shape).into())
        } else if elements > MOST_STREAMED {
            return Err(too_large("elements in one sample of a tensor", MOST_STREAMED));
        } else if terms > u32::MAX as usize {
            return Err(too_large("operations in one layer", u32::MAX as usize));
        } else {
            let (origin, shape) = (self.origin.clone(), shape.clone());
            Source::Node(self.parser.graph.push(Node { origin, operation, operands: nodes, shape }))
        };
        Ok(Operand { source, shape, kind })
    }

    /// Applies a step for each of `constants`, which broadcast to `operand`.
    pub fn map<T: Copy>(
        &mut self,
        operand: &Operand,
        constants: &Tensor<T>,
        step: impl Fn(T) -> Step,
    ) -> Result<Operand> {
        let joint = joint_shape(&operand.shape, &constants.shape);
        let Some(shape) = joint.filter(|it| it.iter().product::<usize>() == operand.elements())
        else {
            let (part, whole) = (&constants.shape, &operand.shape);
            return Err(unsupported(format!(
                "a constant of shape {part:?} meets one of {whole:?}"
            )));
        };
        let steps = constants.map(|&constant| step(constant));
        let is_unfit = |step: &Step| match *step {
            Step::Divide(divisor) => !divisor.single.is_finite() || divisor.single == 0.0,
            Step::Add(number) | Step::Multiply(number) => !number.single.is_finite(),
            Step::Clip { low, high } => low.is_nan() || high.is_nan(),
            Step::Leak(slope) => !slope.is_finite(),
            Step::Round { low, high, .. } => !(low.is_finite() && high.is_finite()),
        };
        if steps.values.iter().any(is_unfit) {
            return Err(damaged("it divides by zero, or has a constant that is not finite"));
        }
        let operand = self.reshaped(operand, shape.clone())?;
        self.emit(Operation::Map(steps), &[&operand], shape)
    }

    pub fn step(&mut self, operand: &Operand, step: Step) -> Result<Operand> {
        self.map(operand, &Tensor::scalar(step), |step| step)
    }

    pub fn reshaped(&mut self, operand: &Operand, shape: Vec<usize>) -> Result<Operand> {
        let shape = tensors::shape(shape.into_iter().map(|size| size as i64))?;
        if shape.iter().product::<usize>() != operand.elements() {
            return Err(damaged(format!("the shape {:?} cannot become {shape:?}", operand.shape)));
        }
        match operand.is_constant() || shape == operand.shape {
            true => Ok(Operand { shape, ..operand.clone() }),
            false => self.emit(Operation::Reshape, &[operand], shape),
        }
    }

    pub fn transposed(&mut self, operand: &Operand, order: Vec<usize>) -> Result<Operand> {
        if order.is_sorted() {
            return Ok(operand.clone());
        }
        let shape = order.iter().map(|&axis| operand.shape[axis]).collect();
        self.emit(Operation::Transpose(order), &[operand], shape)
    }

    /// With its axis `from` at the place `to`.
    pub fn moved(&mut self, operand: &Operand, from: usize, to: usize) -> Result<Operand> {
        let mut order: Vec<usize> = (0..operand.shape.len()).filter(|&axis| axis != from).collect();
        order.insert(to, from);
        self.transposed(operand, order)
    }
}

/// One of `count` places, which is counted from the end if `given` is negative.
pub fn place(given: i64, count: usize) -> Result<usize> {
    let place = usize::try_from(if given < 0 { given + count as i64 } else { given });
    let place = place.ok().filter(|&place| place < count);
    place.ok_or_else(|| damaged(format!("{given} is no place among {count}")))
}

/// `numbers` in a shape that broadcasts them along `axis` of `rank` axes.
pub fn along(axis: usize, rank: usize, numbers: Tensor<f64>) -> Tensor<f64> {
    let mut shape = vec![1; rank - axis];
    shape[0] = numbers.values.len();
    Tensor { shape, ..numbers }
}
