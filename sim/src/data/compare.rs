//! Finds where two buffers differ.

use olympus_ir::element::Number;
use olympus_ir::system::HostBuffer;
use olympus_ir::{Element, names};

use super::numbers;
use super::value::{decode, show_with_bits};

/// When two elements count as the same.
#[derive(Clone, Copy, Debug)]
pub enum Match {
    Bits,
    /// Integers are equal. Reals are both NaN, or differ by at most this share of the largest
    /// finite magnitude that is expected in their job.
    Within(f64),
}

/// The first difference, and how many there are.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Mismatch {
    pub job: u64,
    pub index: u64,
    pub actual: String,
    pub expected: String,
    pub differing: u64,
    pub compared: u64,
}

/// Compares two copies of `buffer` that have the same length.
pub fn compare(
    buffer: &HostBuffer,
    actual: &[u8],
    expected: &[u8],
    rule: Match,
) -> Option<Mismatch> {
    assert_eq!(actual.len(), expected.len(), "both hold all jobs of `{}`", buffer.name);
    if let (Some(coding), Match::Within(_)) = (buffer.element.coding, rule) {
        let [actual, expected] = [actual, expected].map(|own| coding.unpack(buffer.element, own));
        return compare(&numbers::unpacked(buffer, coding), &actual, &expected, rule);
    }
    let element = buffer.element;
    let (size, job_size) = (element.bytes() as usize, buffer.job_bytes().max(1) as usize);
    let jobs = actual.chunks(job_size).zip(expected.chunks(job_size)).zip(0..);
    let mut differences =
        jobs.filter(|((a, b), _)| a != b).flat_map(|((actual, expected), job)| {
            let allowance = match rule {
                Match::Bits => None,
                Match::Within(share) => Some(share * largest_magnitude(element, expected)),
            };
            let is_near = move |a, b| allowance.is_some_and(|most| is_near(element, a, b, most));
            let pairs = actual.chunks(size).zip(expected.chunks(size)).zip(0..);
            pairs
                .filter(move |&((a, b), _)| a != b && !is_near(a, b))
                .map(move |(pair, index)| (job, index, pair))
        });
    let (job, index, (first_actual, first_expected)) = differences.next()?;
    let show = |bytes, hidden: &str| {
        if names::is_secret(&buffer.name) { hidden.into() } else { show_with_bits(element, bytes) }
    };
    Some(Mismatch {
        job,
        index,
        actual: show(first_actual, "one value"),
        expected: show(first_expected, "another"),
        differing: 1 + differences.count() as u64,
        compared: (actual.len() / size) as u64,
    })
}

fn real(element: Element, bytes: &[u8]) -> Option<f64> {
    match decode(element, bytes) {
        Number::Real(real) => Some(real),
        Number::Integer(_) => None,
    }
}

fn largest_magnitude(element: Element, job: &[u8]) -> f64 {
    let reals = job.chunks(element.bytes() as usize).map_while(|bytes| real(element, bytes));
    reals.filter(|real| real.is_finite()).fold(0.0, |most, real| real.abs().max(most))
}

fn is_near(element: Element, a: &[u8], b: &[u8], allowance: f64) -> bool {
    let pair = real(element, a).zip(real(element, b));
    pair.is_some_and(|(a, b)| (a.is_nan() && b.is_nan()) || (a - b).abs() <= allowance)
}

#[cfg(test)]
mod tests {
    use olympus_ir::ElementType;
    use olympus_ir::system::Role;

    use super::*;

    fn buffer(width: u32, kind: ElementType) -> HostBuffer {
        HostBuffer {
            name: "y".into(),
            role: Role::Out,
            element: Element::new(width, kind),
            elements: 2,
        }
    }

    fn first_real_difference(
        actual: [f64; 4],
        expected: [f64; 4],
        rule: Match,
    ) -> Option<(u64, u64)> {
        let [actual, expected] =
            [actual, expected].map(|reals| reals.map(f64::to_le_bytes).concat());
        let mismatch = compare(&buffer(64, ElementType::Float64), &actual, &expected, rule)?;
        Some((mismatch.job, mismatch.index))
    }

    #[test]
    fn integers_get_no_tolerance() {
        let found = compare(
            &buffer(8, ElementType::Int),
            &[1, 2, 255, 4],
            &[1, 2, 3, 5],
            Match::Within(9.0),
        );
        let (actual, expected) = ("-1 (0xff)".into(), "3 (0x03)".into());
        assert_eq!(
            found,
            Some(Mismatch { job: 1, index: 0, actual, expected, differing: 2, compared: 4 })
        );
    }

    #[test]
    fn tolerance_is_a_share_of_each_jobs_largest_value() {
        let (actual, expected) = ([1e3, 1e-4, 1.0, 1e-4], [1e3, 0.0, 1.0, 0.0]);
        assert_eq!(first_real_difference(actual, expected, Match::Within(1e-6)), Some((1, 1)));
        assert_eq!(first_real_difference(actual, expected, Match::Within(1e-3)), None);
    }

    #[test]
    fn nan_and_infinity_excuse_nothing() {
        let (nan, infinity, rule) = (f64::NAN, f64::INFINITY, Match::Within(1e-3));
        let expected = [infinity, 1.0, nan, 0.0];
        assert_eq!(first_real_difference([infinity, 1.0, -nan, -0.0], expected, rule), None);
        assert_eq!(
            first_real_difference([infinity, 1.0, nan, -0.0], expected, Match::Bits),
            Some((1, 1))
        );
        assert_eq!(first_real_difference([infinity, 2.0, nan, 0.0], expected, rule), Some((0, 1)));
        assert_eq!(first_real_difference([infinity, nan, nan, 0.0], expected, rule), Some((0, 1)));
        assert_eq!(first_real_difference([infinity, 1.0, 0.0, 0.0], expected, rule), Some((1, 0)));
    }
}
