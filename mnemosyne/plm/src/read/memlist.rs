//! ESP's `memlist.txt`: `<name> <words> <bits> <writes>:<reads>...`, one memory a line.

use std::path::Path;

use olympus_ir::memory::{Access, LinearGroup, MemoryArray, Technology};
use olympus_ir::{Diagnostic, Diagnostics};
use olympus_mnemosyne::{MAX_ARRAYS, MAX_PORTS};

use super::file::{Word, all, check_distinct, check_module_name, lines, text_file};
use super::{PortStyle, separate};
use crate::{Design, Form};

const MAX_ACCESSES: usize = MAX_PORTS / 2;

/// The writes or the reads of one operation, which use the first interfaces of their kind.
#[derive(Clone, Copy)]
struct Accesses {
    count: usize,
    /// At any addresses, and not just at consecutive ones.
    unrelated: bool,
}

pub fn memlist(
    name: &str,
    path: &Path,
    style: PortStyle,
    technology: &Technology,
) -> Result<Design, Diagnostics> {
    let source = text_file(path, None)?;
    let lines: Vec<Vec<Word>> = lines(&source).take(MAX_ARRAYS + 1).collect();
    if !(1..=MAX_ARRAYS).contains(&lines.len()) {
        let count = if lines.is_empty() { "no" } else { "too many" };
        let error =
            Diagnostic::error("array-count", format!("`{}` lists {count} memories", source.name));
        let help = format!("write 1 to {MAX_ARRAYS} lines such as `buffer 1024 32 1w:1r`");
        return Err(error.help(help).into());
    }
    let dual_port = technology.shapes.iter().any(|shape| shape.ports == [Access::ReadWrite; 2]);
    let arrays = all(lines.iter().map(|line| memory(line, style, dual_port)))?;
    // Each names a file, and some file systems ignore case.
    let files: Vec<String> = arrays.iter().map(|array| array.name.to_lowercase()).collect();
    check_distinct(files.iter().zip(&lines).map(|(file, line)| (file.as_str(), &line[0].span)))?;
    let design = separate(name, Form::Memlist, arrays);
    match lines.iter().find(|line| line[0].text.eq_ignore_ascii_case(&design.top())) {
        Some(line) => {
            let error =
                line[0].error("name-clash", "the module that gathers the list has this name");
            Err(error.help("give the list another `--name`").into())
        }
        None => Ok(design),
    }
}

fn memory(line: &[Word], style: PortStyle, dual_port: bool) -> Result<MemoryArray, Diagnostic> {
    let ([name, words, bits], operations @ [_, ..]) = line.split_at(line.len().min(3)) else {
        let error =
            line[0].error("bad-memory", "a memory needs a name, words, bits and an operation");
        return Err(error.help("write a line such as `buffer 1024 32 1w:1r`"));
    };
    check_module_name(&name.text, Some(&name.span))?;
    let (height, width) = (words.height()?, bits.bits("width")?);
    let operations = operations.iter().map(operation).collect::<Result<Vec<_>, _>>()?;
    let side = |side: usize| operations.iter().map(move |operation| operation[side]);
    let [writers, readers] = [0, 1].map(|kind| side(kind).map(|a| a.count).fold(1, usize::max));
    let interfaces = [vec![Access::Write; writers], vec![Access::Read; readers]].concat();

    let mut array = style.array(&name.text, height, width, &interfaces);
    array.span = Some(name.span.clone());
    let active = |[writes, reads]: &[Accesses; 2]| {
        (0..writes.count).chain(writers..writers + reads.count).collect()
    };
    array.concurrent = operations.iter().map(active).collect();
    // ESP serves a pair from the two ports of one bank when it can. That allows any two addresses,
    // and its FFT accelerators rely on it.
    let pairs_are_free = dual_port && operations.iter().all(|[w, r]| w.count == 0 || r.count == 0);
    for (kind, ports) in [0..writers, writers..writers + readers].into_iter().enumerate() {
        let unrelated = side(kind).filter(|a| a.unrelated || a.count == 2 && pairs_are_free);
        let free = unrelated.map(|a| a.count).fold(1, usize::max);
        // The last of the unrelated interfaces is consecutive with the rest whenever those act.
        let ports: Vec<usize> = ports.skip(free - 1).collect();
        array.linear.extend((ports.len() > 1).then_some(LinearGroup { ports, aligned: false }));
    }
    Ok(array)
}

fn operation(word: &Word) -> Result<[Accesses; 2], Diagnostic> {
    let text = word.text.to_lowercase();
    let parsed =
        text.split_once(':').and_then(|(w, r)| Some([accesses(w, 'w')?, accesses(r, 'r')?]));
    parsed.ok_or_else(|| {
        word.error("bad-operation", format!("`{}` is not an operation", word.text)).help(format!(
            "write `<n>w:<n>r`, with up to {MAX_ACCESSES} of each, and `wu` or `ru` for unrelated addresses"
        ))
    })
}

fn accesses(text: &str, letter: char) -> Option<Accesses> {
    let related = text.strip_suffix('u').unwrap_or(text);
    let count =
        related.strip_suffix(letter)?.parse().ok().filter(|&count| count <= MAX_ACCESSES)?;
    Some(Accesses { count, unrelated: related != text })
}
