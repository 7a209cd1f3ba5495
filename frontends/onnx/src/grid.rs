//! Finds the unit of which some numbers are all whole multiples. That is what makes them quantised,
//! whichever operators the exporter wrote for it.

/// Weights have at most 16 bits and a sign.
const MOST_MULTIPLES: f64 = 65536.0;

/// `number` as a count of `unit`, if it is a whole one but for the error of float64.
pub fn multiple(number: f64, unit: f64) -> Option<f64> {
    let (count, whole) = (number / unit, (number / unit).round());
    ((count - whole).abs() <= 1e-10 + 1e-14 * whole.abs()).then_some(whole)
}

/// The largest unit of `numbers`, unless it is too fine for them to be weights. It is 1 for zeros.
pub fn unit_of(numbers: &[f64]) -> Option<f64> {
    let sizes = || numbers.iter().map(|number| number.abs()).filter(|&size| size > 0.0);
    let Some(least) = sizes().reduce(f64::min) else { return Some(1.0) };
    let greatest = sizes().fold(least, f64::max);
    let units = (1..).map(|parts| least / f64::from(parts));
    // The number that refused one unit is the likeliest to refuse the next.
    let mut witness = greatest;
    units.take_while(|unit| greatest / unit <= MOST_MULTIPLES).find(|&unit| {
        let misfit = [witness].into_iter().chain(sizes()).find(|&it| multiple(it, unit).is_none());
        misfit.inspect(|&size| witness = size).is_none()
    })
}
