//! An init file: one binary word a line, the highest bit first, from address 0.

use std::path::Path;

use num_bigint::BigUint;
use olympus_ir::memory::MemoryArray;
use olympus_ir::{Diagnostic, Span};

use super::file::{Word, lines, text_file};

pub fn read(
    path: &Path,
    named_at: Option<&Span>,
    array: &MemoryArray,
) -> Result<Vec<BigUint>, Diagnostic> {
    let source = text_file(path, named_at)?;
    let value = |(address, line): (u64, Vec<Word>)| {
        if address >= array.height {
            let message = format!("`{}` has only {} words", array.name, array.height);
            let help = "remove the surplus lines, or raise the height";
            return Err(line[0].error("initial-contents", message).help(help));
        }
        word(&line, array.width)
    };
    (0..).zip(lines(&source)).map(value).collect()
}

fn word(line: &[Word], width: u32) -> Result<BigUint, Diagnostic> {
    let digits = line[0].text.replace('_', "");
    // A short line could be decimal or hexadecimal, such as `10`.
    let is_whole = line.len() == 1 && digits.len() == width as usize && !digits.starts_with('+');
    BigUint::parse_bytes(digits.as_bytes(), 2).filter(|_| is_whole).ok_or_else(|| {
        let message = format!("this line is not a word of {width} binary digits");
        let help = "write one word a line, in binary, with its leading zeros";
        line[0].error("initial-contents", message).help(help)
    })
}
