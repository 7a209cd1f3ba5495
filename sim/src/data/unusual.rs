//! Jobs that random data would hardly ever hold: the ends of ranges, and the values that the core
//! compares with. All stay within each `range`.

use olympus_ir::Element;
use olympus_ir::element::Number;
use olympus_ir::system::{CoreSpec, Role, ScalarScope};

use super::random;
use super::value::{clean_spare_bits, decode, show};
use crate::system::Batch;

const RANDOM_JOBS: u64 = 4;

#[derive(Debug)]
pub struct Unusual {
    pub job: Batch,
    /// Completes "a job in which".
    pub description: String,
    /// The core must have a defined result for it. A length without a `range` may well be too long.
    pub is_allowed: bool,
}

/// An input of a job.
#[derive(Clone, Copy)]
struct Input<'a> {
    name: &'a str,
    element: Element,
    range: Option<&'a (Number, Number)>,
    /// Among the job's inputs, and then its scalars.
    place: usize,
}

/// Variations of the one job `usual`, the most telling first. `is_made_up` says that it is random.
pub fn unusual_jobs<'a>(
    kernel: &'a CoreSpec,
    usual: &'a Batch,
    constants: &[u64],
    is_made_up: bool,
) -> impl Iterator<Item = Unusual> + use<'a> {
    let (arrays, scalars) = inputs(kernel);
    let are_allowed = is_made_up || arrays.iter().all(|array| array.range.is_some());
    let large_first = || constants.iter().rev().copied().filter(|&constant| constant > 1);
    let neighbours = large_first().flat_map(|constant| [constant.wrapping_add(1), constant - 1]);
    let values: Vec<Value> = [Value::Bits(0), Value::Bits(1), Value::Greatest, Value::Least]
        .into_iter()
        .chain(large_first().chain(neighbours).map(Value::Bits))
        .collect();

    let vary = move |inputs: &[Input], is_allowed, words: &dyn Fn(&Input, u64) -> Vec<u8>| {
        let mut job = usual.clone();
        let mut each: Vec<_> = job.inputs.iter_mut().chain(&mut job.scalars).collect();
        for input in inputs {
            let bytes = &mut *each[input.place];
            let pattern = words(input, bytes.len() as u64 / u64::from(input.element.bytes()));
            bytes.iter_mut().zip(pattern.iter().cycle()).for_each(|(byte, new)| *byte = *new);
        }
        (job != *usual).then_some(Unusual { job, description: String::new(), is_allowed })
    };
    let described =
        |description: String, job: Option<Unusual>| job.map(|job| Unusual { description, ..job });
    let mixed = described(
        "the inputs hold their extremes, and the numbers that the core compares with".into(),
        vary(&arrays, are_allowed, &|array, _| {
            values.iter().filter_map(|value| value.of(array)).flatten().collect()
        }),
    );
    let random = {
        let arrays = arrays.clone();
        (0..RANDOM_JOBS).filter_map(move |seed| {
            let words = |array: &Input, count| {
                let mut generator = random::generator(u64::MAX - seed, array.name);
                random::elements(array.element, array.range, count, &mut generator)
            };
            described("the inputs are other random data".into(), vary(&arrays, are_allowed, &words))
        })
    };
    let groups: Vec<(Vec<Input>, bool)> = (scalars.iter())
        .map(|scalar| (vec![*scalar], scalar.range.is_some() || scalar.element.width == 1))
        .chain([(arrays, are_allowed)])
        .collect();
    let cases = values.into_iter().flat_map(move |value| {
        groups.clone().into_iter().map(move |(inputs, is_allowed)| (value, inputs, is_allowed))
    });
    let uniform = cases.filter_map(move |(value, inputs, is_allowed)| {
        let parts = inputs.iter().filter_map(|input| {
            let number = decode(input.element, &value.of(input)?);
            Some(format!("`{}` holds {}", input.name, show(input.element, &number)))
        });
        let job = vary(&inputs, is_allowed, &|input, _| value.of(input).unwrap_or_default());
        described(parts.collect::<Vec<_>>().join(" and "), job)
    });
    // What sets a state with one value may clear it with the next, so the mixed job is not enough.
    mixed.into_iter().chain(uniform).chain(random)
}

/// The arrays and the scalars that can change between two calls, with no reset between them.
fn inputs(kernel: &CoreSpec) -> (Vec<Input<'_>>, Vec<Input<'_>>) {
    let buffers = kernel.host_buffers();
    let place = |name: &str| buffers.iter().position(|buffer| buffer.name == name);
    let is_started = !kernel.core.runs_freely();
    let arrays = kernel.arrays.iter().map(|array| (&array.name, array.role, array.element));
    let streams = kernel.streams.iter().map(|stream| (&stream.name, stream.role, stream.element));
    let arrays = (arrays.chain(streams))
        .filter(|(_, role, _)| role.is_loaded() && (is_started || *role != Role::Const))
        .filter_map(|(name, _, element)| {
            Some(Input { name, element, range: kernel.range_of(name), place: place(name)? })
        });
    let of_run = kernel.scalars_per(ScalarScope::Run).zip(buffers.len()..);
    let of_job = kernel.scalars_per(ScalarScope::Job);
    let of_job = of_job.filter_map(|scalar| Some((scalar, place(&scalar.name)?)));
    let scalars = of_job
        .chain(of_run)
        .filter(|(scalar, _)| is_started && !kernel.assumed.contains_key(&scalar.name))
        .map(|(scalar, place)| Input {
            name: &scalar.name,
            element: scalar.element,
            range: scalar.range.as_ref(),
            place,
        });
    (arrays.collect(), scalars.collect())
}

#[derive(Clone, Copy)]
enum Value {
    Bits(u64),
    /// Of the `range`. Without one, only the top bit is set.
    Least,
    /// Without a `range`, all bits are set.
    Greatest,
}

impl Value {
    /// As an element of `input`, if that can hold it.
    fn of(self, input: &Input) -> Option<Vec<u8>> {
        let (element, top) = (input.element, input.element.width - 1);
        let mut bytes = vec![0; element.bytes() as usize];
        match (self, input.range) {
            (Self::Least, Some((least, _))) => return Some(element.encode(least)),
            (Self::Greatest, Some((_, greatest))) => return Some(element.encode(greatest)),
            (Self::Least, None) => bytes[top as usize / 8] = 1 << (top % 8),
            (Self::Greatest, None) => bytes.fill(0xff),
            (Self::Bits(bits), _) if bits.checked_ilog2() > Some(top) => return None,
            (Self::Bits(bits), _) => {
                bytes.iter_mut().zip(bits.to_le_bytes()).for_each(|(byte, new)| *byte = new)
            }
        }
        clean_spare_bits(element, &mut bytes);
        let number = decode(element, &bytes);
        let is_within = |(least, greatest): &(_, _)| (least..=greatest).contains(&&number);
        input.range.is_none_or(is_within).then_some(bytes)
    }
}
