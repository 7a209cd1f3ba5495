//! Calibration samples, from a NumPy file.

use npyz::{DType, NpyFile, Order};
use olympus_ir::Diagnostic;

use crate::refusal::Result;

/// A plain array's header has two, and the parser's time is exponential in their nesting.
const MOST_BRACKETS: usize = 7;

/// The numbers of `file`, which are whole samples of `shape`.
pub fn read(file: &[u8], shape: &[usize]) -> Result<Vec<f64>> {
    let refuse = |why: String| {
        Diagnostic::error("bad-calibration", why)
            .help("save float32 samples with `numpy.save`, one after another along the first axis")
    };
    let header = match *file {
        [_, _, _, _, _, _, 1, _, low, high, ref rest @ ..] => {
            rest.get(..u16::from_le_bytes([low, high]).into())
        }
        _ => None,
    };
    let is_plain =
        |it: &[u8]| it.iter().filter(|byte| b"([{".contains(byte)).count() <= MOST_BRACKETS;
    let array = header.filter(|header| is_plain(header)).and_then(|_| NpyFile::new(file).ok());
    let array = array.ok_or_else(|| refuse("this is no NumPy file of plain numbers".into()))?;
    let given: Vec<usize> = array.shape().iter().map(|&size| size as usize).collect();
    let squeezed =
        |shape: &[usize]| Vec::from_iter(shape.iter().copied().filter(|&size| size != 1));
    let (sample, own) = (squeezed(shape), squeezed(given.get(1..).unwrap_or_default()));
    if own != sample && own != [sample.iter().product::<usize>()]
        || given.first().is_none_or(|&count| count == 0)
    {
        let wanted = &shape[1..];
        return Err(refuse(format!(
            "the file has the shape {given:?}, and a sample has {wanted:?}"
        )));
    }
    if array.order() == Order::Fortran || given[0] > file.len() {
        return Err(refuse("the samples are cut short, or in Fortran's order".into()));
    }
    let numbers: std::io::Result<Vec<f64>> = match array.dtype() {
        DType::Plain(kind) if kind.size_field() == 8 => array.into_vec(),
        _ => array.into_vec::<f32>().map(|all| all.into_iter().map(f64::from).collect()),
    };
    let numbers =
        numbers.map_err(|error| refuse(format!("the samples cannot be read: {error}")))?;
    let singles: Vec<f64> = numbers.into_iter().map(|number| f64::from(number as f32)).collect();
    match singles.iter().all(|number| number.is_finite()) {
        true => Ok(singles),
        false => Err(refuse("a sample has a number that is not finite".into())),
    }
}
