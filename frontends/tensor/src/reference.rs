//! The interpreter as `sim` and `explore` call it: on a plan's model, and the host's bytes.

use olympus_ir::system::{Expected, Interface, Model, ModelInputs, Repeat};
use olympus_ir::{Diagnostic, Element, Source};

use crate::format::Format;
use crate::interpret::{Bounded, run};
use crate::keys::Keys;
use crate::program::{Program, Role, product};
use crate::{optimise, syntax, test_data};

/// A program that is ready to be interpreted.
struct Reference {
    program: Program,
    format: Format,
}

impl Reference {
    fn new(model: &Model) -> Result<Self, Diagnostic> {
        let (Keys { format, sizes, .. }, file) =
            (Keys::from_settings(&model.settings)?, &model.files[0]);
        let source = Source::new(&file.path, &String::from_utf8_lossy(&file.contents));
        Ok(Self { program: optimise::simplify(syntax::parse(&source, &sizes)?.program)?, format })
    }

    /// The outputs of one job, by name. `input` gives the elements of the array at a place.
    fn job(&self, mut input: impl FnMut(usize) -> Vec<f64>) -> Vec<(&str, Vec<Bounded>)> {
        let arrays =
            self.program.arrays.iter().enumerate().map(|(place, array)| match array.role {
                Role::Input | Role::Constant => {
                    input(place).into_iter().map(Bounded::exact).collect()
                }
                Role::Output | Role::Temporary => Vec::new(),
            });
        let mut arrays: Vec<Vec<Bounded>> = arrays.collect();
        run(&self.program, self.format, &mut arrays);
        let outputs =
            self.program.arrays.iter().zip(arrays).filter(|(own, _)| own.role == Role::Output);
        outputs.map(|(array, elements)| (array.name.as_str(), elements)).collect()
    }
}

fn numbers(element: Element, bytes: &[u8]) -> Vec<f64> {
    if let Some(coding) = element.coding {
        return numbers(coding.number(), &coding.unpack(element, bytes));
    }
    match element.width {
        32 => bytes.as_chunks().0.iter().map(|&own| f32::from_le_bytes(own).into()).collect(),
        _ => bytes.as_chunks().0.iter().copied().map(f64::from_le_bytes).collect(),
    }
}

pub fn interpret(
    model: &Model,
    kernel: &Interface,
    inputs: ModelInputs,
) -> Result<Vec<Expected>, Diagnostic> {
    let (reference, buffers) = (Reference::new(model)?, kernel.host_buffers());
    let place = |name: &str| buffers.iter().position(|own| own.name == name).expect("its buffer");
    let mut results = vec![Vec::new(); buffers.len()];
    for job in 0..inputs.jobs as usize {
        let outputs = reference.job(|array| {
            let place = place(&reference.program.arrays[array].name);
            let (buffer, size) = (&buffers[place], buffers[place].job_bytes() as usize);
            let start = if buffer.repeat() == Repeat::Once { 0 } else { job * size };
            numbers(buffer.element, &inputs.buffers[place][start..start + size])
        });
        outputs.into_iter().for_each(|(name, elements)| results[place(name)].extend(elements));
    }
    let expected = results.into_iter().map(|elements| {
        let (values, bounds) = elements.iter().map(|own| (own.value, own.bound)).unzip();
        if elements.is_empty() { Expected::Nothing } else { Expected::Near { values, bounds } }
    });
    Ok(expected.collect())
}

/// The bound on the error for one job of random data, as a share of an output's largest value.
/// `None` if that takes too long, or the format overflows.
pub fn typical_bound(model: &Model) -> Option<f64> {
    const MOST_TERMS: u64 = 1 << 27;
    let reference = Reference::new(model).ok()?;
    let Reference { program, format } = &reference;
    if program.steps.iter().map(|step| product(&step.extents)).sum::<u64>() > MOST_TERMS {
        return None;
    }
    let (ranges, mut state) = (test_data::ranges(program, *format), 1_u64);
    let outputs = reference.job(|array| {
        let [least, most] = ranges[array];
        let noise = (0..product(&program.arrays[array].shape)).map(|_| {
            state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
            format.nearest(least + (most - least) * (state as f64 / u64::MAX as f64)).0
        });
        noise.collect()
    });
    let share = |(_, elements): &(&str, Vec<Bounded>)| {
        let most = |figure: fn(&Bounded) -> f64| elements.iter().map(figure).fold(0.0, f64::max);
        most(|own| own.bound) / most(|own| own.value.abs())
    };
    Some(outputs.iter().map(share).fold(0.0, f64::max)).filter(|bound| bound.is_finite())
}

/// The formats to compare with that of `model`. Fixed point keeps its bits before the point.
pub fn other_formats(model: &Model) -> Vec<String> {
    let own = Keys::from_settings(&model.settings).map_or(Format::Float64, |keys| keys.format);
    let whole = if let Format::Fixed(fixed) = own { fixed.whole_bits } else { 8 };
    // The usual width, and the widest whose products take two DSPs and one.
    let widths = [32, 27, 18].into_iter().filter(|&bits| bits > whole);
    let fixed = widths.map(|bits| format!("ap_fixed<{bits},{whole}>"));
    let mut formats: Vec<String> =
        ["float64".into(), "float32".into()].into_iter().chain(fixed).collect();
    formats.extend(Some(own.name()).filter(|own| !formats.contains(own)));
    formats
}
