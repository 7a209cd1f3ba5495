//! Compares what two builds of a program print.

use std::collections::HashMap;

#[derive(Debug)]
pub struct Comparison {
    /// What differs, at the first place that does.
    pub mismatch: Option<String>,
    /// Numbers that differ between two runs of the original, such as times.
    pub unsteady: usize,
}

#[derive(Clone, Copy, Debug)]
struct Number<'t> {
    text: &'t str,
    value: f64,
    /// What its last digit is worth. A whole number has none.
    last_place: Option<f64>,
}

/// A line's words with a mark for each number, and those numbers.
fn split(line: &str) -> (String, Vec<Number<'_>>) {
    let (mut shape, mut numbers, mut rest) = (String::new(), Vec::new(), line);
    while let Some(next) = rest.chars().next() {
        let length = match number(rest) {
            Some(found) => {
                shape.push('\0');
                numbers.push(found);
                found.text.len()
            }
            None => {
                shape.extend((!next.is_whitespace()).then_some(next));
                next.len_utf8()
            }
        };
        rest = &rest[length..];
    }
    (shape, numbers)
}

fn number(text: &str) -> Option<Number<'_>> {
    let digits = |from: usize| text[from..].bytes().take_while(u8::is_ascii_digit).count();
    let sign = |at: usize| usize::from(text[at..].starts_with(['-', '+']));
    let mut end = sign(0) + Some(digits(sign(0))).filter(|count| *count > 0)?;
    let decimals = if text[end..].starts_with('.') { digits(end + 1) } else { 0 };
    end += decimals + usize::from(decimals > 0);
    let mut exponent = None;
    // Without its sign, an exponent cannot be told from hexadecimal digits.
    if text[end..].starts_with(['e', 'E']) && sign(end + 1) == 1 && digits(end + 2) > 0 {
        let length = 1 + digits(end + 2);
        exponent = text[end + 1..][..length].parse::<i32>().ok();
        end += 1 + length;
    }
    let last_place = (decimals > 0 || exponent.is_some())
        .then(|| 10f64.powf(f64::from(exponent.unwrap_or(0)) - decimals as f64));
    Some(Number { text: &text[..end], value: text[..end].parse().ok()?, last_place })
}

/// `original` holds two runs of the unchanged program. A real number may be off by one in its last
/// digit, and by `tolerance` times the largest that stands in the same place of such a line.
pub fn compare(original: [&[u8]; 2], found: &[u8], tolerance: f64) -> Comparison {
    let texts = [original[0], original[1], found]
        .map(|bytes| std::str::from_utf8(bytes).ok().filter(|text| !text.contains('\0')));
    let [Some(expected), Some(again), Some(found)] = texts else {
        let mismatch =
            (original[0] != found).then(|| "the bytes differ, and are no text".to_owned());
        return Comparison { mismatch, unsteady: 0 };
    };
    let [expected, again, found] = [expected, again, found]
        .map(|text| text.lines().map(|line| (line, split(line))).collect::<Vec<_>>());
    let mut scales: HashMap<(&str, usize), f64> = HashMap::new();
    for (_, (shape, numbers)) in &expected {
        for (column, number) in
            numbers.iter().enumerate().filter(|(_, number)| number.last_place.is_some())
        {
            let scale = scales.entry((shape, column)).or_default();
            *scale = scale.max(number.value.abs());
        }
    }
    let mut unsteady = 0;
    for (index, ((line, (shape, numbers)), (their_line, (their_shape, theirs)))) in
        expected.iter().zip(&found).enumerate()
    {
        let differs = |what: &str, ours: &str| {
            Some(format!(
                "line {} has `{}`, and not `{}`",
                index + 1,
                shortened(what),
                shortened(ours)
            ))
        };
        if shape != their_shape {
            return Comparison { mismatch: differs(their_line, line), unsteady };
        }
        for (column, (ours, theirs)) in numbers.iter().zip(theirs).enumerate() {
            let repeated = again.get(index).and_then(|(_, (_, numbers))| numbers.get(column));
            let is_close =
                match ours.last_place.into_iter().chain(theirs.last_place).reduce(f64::min) {
                    Some(last_place) => {
                        let scale = scales
                            .get(&(shape.as_str(), column))
                            .unwrap_or(&0.0)
                            .max(ours.value.abs());
                        (ours.value - theirs.value).abs() <= tolerance * scale + 1.001 * last_place
                    }
                    None => ours.text == theirs.text,
                };
            if repeated.is_some_and(|repeated| repeated.text != ours.text) {
                unsteady += 1;
            } else if !is_close {
                return Comparison { mismatch: differs(theirs.text, ours.text), unsteady };
            }
        }
    }
    let mismatch = (expected.len() != found.len())
        .then(|| format!("there are {} lines, and not {}", found.len(), expected.len()));
    Comparison { mismatch, unsteady }
}

/// The first difference in anything but the values of numbers. Bytes that are no text must be as many.
pub fn compare_words(expected: &[u8], found: &[u8]) -> Option<String> {
    let texts = [expected, found]
        .map(|bytes| std::str::from_utf8(bytes).ok().filter(|text| !text.contains('\0')));
    let [Some(expected), Some(found)] = texts else {
        return (expected.len() != found.len())
            .then(|| format!("there are {} bytes, and not {}", found.len(), expected.len()));
    };
    let mut pairs = expected.lines().zip(found.lines()).enumerate();
    let counts = [expected, found].map(|text| text.lines().count());
    match pairs.find(|(_, (ours, theirs))| split(ours).0 != split(theirs).0) {
        Some((index, (ours, theirs))) => Some(format!(
            "line {} has `{}`, and not `{}`",
            index + 1,
            shortened(theirs),
            shortened(ours)
        )),
        None => (counts[0] != counts[1])
            .then(|| format!("there are {} lines, and not {}", counts[1], counts[0])),
    }
}

fn shortened(text: &str) -> String {
    text.trim().chars().take(80).collect()
}

#[cfg(test)]
mod tests {
    use super::compare;

    fn agrees(expected: &str, found: &str) -> bool {
        compare([expected.as_bytes(); 2], found.as_bytes(), 1e-4).mismatch.is_none()
    }

    #[test]
    fn reals_have_a_tolerance_and_all_else_has_none() {
        assert!(agrees("y = 100.000\ny = 0.001\n", "y = 100.005\ny = -0.004\n"));
        assert!(agrees("1.25e-03  0.50", "1.26e-03 0.49"));
        assert!(!agrees("y = 100.000", "y = 100.020"));
        assert!(!agrees("sum 100000.0\nerror 0.100", "sum 100000.0\nerror 0.200"));
        assert!(!agrees("label 100000", "label 100001"));
        assert!(!agrees("tag 12e45", "tag 13e45"));
        assert!(!agrees("y = 1.0", "y = nan"));
        assert!(!agrees("1.0\n2.0\n", "1.0\n"));
        assert!(!agrees("\0 1.00000", "\0 1.00001"));
    }

    #[test]
    fn a_number_that_the_original_does_not_repeat_is_left_out() {
        let original = [&b"7 in 0.31 s"[..], b"7 in 0.35 s"];
        let same = compare(original, b"7 in 9.00 s", 0.0);
        assert_eq!((same.mismatch, same.unsteady), (None, 1));
        assert!(compare(original, b"8 in 0.31 s", 0.0).mismatch.is_some());
    }
}
