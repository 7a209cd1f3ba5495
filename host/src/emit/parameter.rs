//! The buffers and scalars of a kernel as one list, in the order of its arguments.

use num_bigint::BigInt;
use olympus_ir::element::Number;
use olympus_ir::plan::Transfer;
use olympus_ir::registers::{self, ArgumentKind};
use olympus_ir::system::{Chain, HostBuffer, Interface, Protection, Role, Scalar};
use olympus_ir::{Bits, Coding, Element, ElementType, names};

type Range = (Number, Number);

pub struct Parameter {
    pub name: String,
    /// None for a scalar of the whole run.
    pub role: Option<Role>,
    pub element: Element,
    pub elements: u64,
    /// Its place in `registers::arguments`.
    pub argument: usize,
    pub offset: u32,
    pub default: Option<Number>,
    /// The next parameter holds the length of each of its jobs.
    pub counted: bool,
    /// The bits of an element on the card, if fewer than in host memory.
    pub dense_bits: Option<Bits>,
    pub key: Option<FirstKey>,
    /// The driver refuses values outside this.
    pub legal: Option<Range>,
    /// Values that the example program may use; at least one.
    pub samples: Vec<Number>,
    /// Of a declared array or stream.
    pub shape: Option<Shape>,
    /// Of the scalar that holds the length of series that go on from job to job.
    pub chain: Option<Chain>,
    /// With one that depends on scalars, `elements` is 0.
    pub length: Option<super::length::LengthDescription>,
    /// In an element-wise kernel, its elements or its value in the smallest piece of a call.
    pub grain: u64,
    /// This scalar is the length of an input, so that the data can stand for it.
    pub counts_an_input: bool,
}

pub struct Shape {
    pub axes: Vec<u64>,
    pub is_exact: bool,
    pub is_series: bool,
}

/// Of a protected buffer.
pub struct FirstKey {
    pub protection: Protection,
    pub argument: usize,
    pub offset: u32,
}

impl Parameter {
    pub fn all_of(kernel: &Interface, transfers: &[Transfer]) -> Vec<Self> {
        let buffers = kernel.host_buffers();
        let arguments = registers::arguments(kernel);
        let key_of = |buffer: usize| {
            let is_own = |kind| matches!(kind, ArgumentKind::Key(key) if key.buffer == buffer);
            let argument = arguments.iter().position(|register| is_own(register.kind))?;
            let protection = kernel.protection(&buffers[buffer].name);
            Some(FirstKey { protection, argument, offset: arguments[argument].offset })
        };
        let parameters = arguments.iter().enumerate().filter_map(|(argument, register)| {
            let unplaced = match register.kind {
                ArgumentKind::Buffer(index) => {
                    let (buffer, bits) = (&buffers[index], transfers[index].slot_bits);
                    let dense_bits = (bits < Bits(8 * buffer.element.bytes())).then_some(bits);
                    Self { dense_bits, key: key_of(index), ..Self::buffer(kernel, buffer) }
                }
                ArgumentKind::Scalar(index) => Self::scalar(&kernel.scalars[index]),
                _ => return None,
            };
            let (shapes, name) = (&kernel.shapes, &unplaced.name);
            let shape = shapes.axes.get(name).map(|axes| Shape {
                axes: axes.clone(),
                is_exact: shapes.are_exact,
                is_series: shapes.is_series(name),
            });
            let shape = shape.filter(|Shape { axes, .. }| {
                axes.iter().product::<u64>() == unplaced.elements
                    || buffers.iter().any(|own| own.name == *name && own.counts_lanes(axes))
            });
            let chain = shapes.chained_by(name).cloned();
            Some(Self { argument, offset: register.offset, shape, chain, ..unplaced })
        });
        let mut parameters: Vec<Self> = parameters.collect();
        super::length::describe(kernel, &arguments, &mut parameters);
        parameters
    }

    fn buffer(kernel: &Interface, buffer: &HostBuffer) -> Self {
        let role = Some(buffer.role);
        if let Some(scalar) = kernel.scalars.iter().find(|scalar| scalar.name == buffer.name) {
            return Self { role, legal: scalar.range.clone(), ..Self::scalar(scalar) };
        }
        let range =
            kernel.range_of(&buffer.name).cloned().or_else(|| integer_range(buffer.element));
        Self {
            name: buffer.name.clone(),
            role,
            element: buffer.element,
            elements: buffer.elements,
            argument: 0,
            offset: 0,
            default: None,
            counted: kernel
                .streams
                .iter()
                .any(|stream| stream.name == buffer.name && stream.counted),
            dense_bits: None,
            key: None,
            legal: None,
            shape: None,
            chain: None,
            length: None,
            grain: 0,
            counts_an_input: false,
            samples: spread(range.unwrap_or((Number::Real(-1.0), Number::Real(1.0)))),
        }
    }

    fn scalar(scalar: &Scalar) -> Self {
        let least = scalar.range.as_ref().map(|(least, _)| least);
        let zero = match integer_range(scalar.element) {
            Some(_) => Number::Integer(BigInt::ZERO),
            None => Number::Real(0.0),
        };
        Self {
            name: scalar.name.clone(),
            role: None,
            element: scalar.element,
            elements: 1,
            counted: false,
            dense_bits: None,
            key: None,
            argument: 0,
            offset: 0,
            default: scalar.default.clone(),
            shape: None,
            chain: None,
            length: None,
            grain: 0,
            counts_an_input: false,
            legal: scalar.range.clone().or_else(|| integer_range(scalar.element)),
            samples: vec![scalar.default.as_ref().or(least).cloned().unwrap_or(zero)],
        }
    }

    /// What the user has for each number in it.
    pub fn number(&self) -> Element {
        self.element.coding.map_or(self.element, Coding::number)
    }

    pub fn is_loaded(&self) -> bool {
        self.role.is_none_or(Role::is_loaded)
    }

    pub fn is_stored(&self) -> bool {
        self.role.is_some_and(Role::is_stored)
    }

    pub fn default_is_per_job(&self) -> bool {
        self.role.is_none() && self.chain.as_ref().is_some_and(|chain| chain.default_is_per_job)
    }

    pub fn text(&self, number: &Number) -> String {
        match number {
            Number::Integer(integer) => {
                self.element.real_of(number).map_or(integer.to_string(), |real| format!("{real:?}"))
            }
            Number::Real(real) => format!("{real:?}"),
        }
    }

    /// Such as "64 x uint17 for each job".
    pub fn summary(&self) -> String {
        let number = self.number();
        let kind = match number.kind {
            ElementType::Uint => "uint",
            ElementType::Int => "int",
            ElementType::Float32 | ElementType::Float64 => "float",
        };
        let coding = self.element.coding;
        let fixed = coding.and_then(|coding| coding.fixed);
        let mut text = fixed.map_or(format!("{kind}{}", number.width), |fixed| fixed.to_string());
        let axes = self.shape.as_ref().map_or(vec![self.elements], |shape| shape.axes.clone());
        let counts_elements = axes.iter().product::<u64>() == self.elements;
        if let Some(coding) = coding.filter(|coding| coding.lanes > 1 && counts_elements) {
            text = format!("{} lanes of {text}", coding.lanes);
        }
        let size: String = match &self.length {
            Some(length) if length.terms.contains(' ') => format!("({}) x ", length.text),
            Some(length) => format!("{} x ", length.text),
            None => axes.iter().map(|size| format!("{size} x ")).collect(),
        };
        match self.role {
            None => {}
            Some(Role::Const) => text = format!("{size}{text}"),
            Some(_) => text = format!("{size}{text} for each job"),
        }
        if let Some((least, greatest)) = &self.legal {
            text += &format!(", {} to {}", self.text(least), self.text(greatest));
        }
        if let Some(default) = self.default.as_ref().filter(|_| !names::is_secret(&self.name)) {
            let each = if self.default_is_per_job() { " for each job" } else { "" };
            text += &format!(", {}{each} by default", self.text(default));
        }
        text
    }
}

/// All that an integer element can hold; none for a real one.
fn integer_range(element: Element) -> Option<Range> {
    let single = element.coding.filter(|coding| coding.lanes == 1);
    let element = Element { width: single.map_or(element.width, |coding| coding.bits), ..element };
    let power = |bits: u32| BigInt::from(1) << bits;
    let (least, end) = match element.kind {
        ElementType::Uint => (BigInt::ZERO, power(element.width)),
        ElementType::Int => (-power(element.width - 1), power(element.width - 1)),
        ElementType::Float32 | ElementType::Float64 => return None,
    };
    Some((Number::Integer(least), Number::Integer(end - 1)))
}

/// A few values from one end of `range` to the other.
fn spread(range: Range) -> Vec<Number> {
    let at_percent = |percent: u32| match &range {
        (Number::Integer(least), Number::Integer(greatest)) => {
            Number::Integer(least + (greatest - least) * percent / 100u32)
        }
        (Number::Real(least), Number::Real(greatest)) if least < greatest => {
            let part = f64::from(percent) / 100.0;
            Number::Real((least * (1.0 - part) + greatest * part).clamp(*least, *greatest))
        }
        (least, _) => least.clone(),
    };
    let mut values = [0, 23, 61, 87, 100].map(at_percent).to_vec();
    values.dedup();
    values
}
