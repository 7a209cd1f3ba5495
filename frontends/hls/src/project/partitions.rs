//! How arrays were partitioned or reshaped, from the solution's log, its directives and its pragma report.
//!
//! The log is the fullest: a pragma in a callee reaches the top's argument under another name.

use std::fmt;
use std::sync::Arc;

use olympus_ir::{Diagnostic, Source};

use crate::xml;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SplitKind {
    Block,
    Cyclic,
    Complete,
}

impl fmt::Display for SplitKind {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(["block", "cyclic", "complete"][*self as usize])
    }
}

/// The partition of one dimension of an array.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Split {
    /// Its name in C.
    pub array: String,
    pub kind: SplitKind,
    /// From 1; 0 stands for all.
    pub dimension: u64,
    pub factor: Option<u64>,
    /// The parts lie side by side in the words of one memory: `array_reshape`.
    pub reshapes: bool,
}

impl Split {
    /// From the words of a pragma, a directive or a message.
    fn of(array: &str, text: &str, reshapes: bool) -> Option<Self> {
        let text = text.to_lowercase();
        let words: Vec<&str> =
            text.split([' ', '\t', '=', '.']).filter(|w| !w.is_empty()).collect();
        let after = |keys: &[&str]| {
            words
                .windows(2)
                .find(|pair| keys.contains(&pair[0].trim_start_matches('-')))
                .map(|pair| pair[1].parse::<u64>().ok())
        };
        let kind = words.iter().find_map(|word| match *word {
            "block" => Some(SplitKind::Block),
            "cyclic" => Some(SplitKind::Cyclic),
            _ => None,
        });
        // A factor or a dimension that is a macro's name says nothing.
        let factor = kind.map_or(Some(None), |_| after(&["factor"])?.map(Some))?;
        let dimension = after(&["dim", "dimension"]).unwrap_or(Some(1))?;
        Some(Self {
            // Vivado HLS calls an array of `ap_int` by the field that holds the bits.
            array: array.strip_suffix(".V").unwrap_or(array).to_owned(),
            kind: kind.unwrap_or(SplitKind::Complete),
            dimension,
            factor,
            reshapes,
        })
    }
}

/// `None` for a pragma that splits no array.
fn reshapes(pragma: &str) -> Option<bool> {
    match pragma.to_lowercase().as_str() {
        "array_partition" => Some(false),
        "array_reshape" => Some(true),
        _ => None,
    }
}

/// What a log or a file of directives says of the function `top`. Logs name no function.
pub fn splits_in_text(text: &str, top: &str) -> Vec<Split> {
    let logged = |line: &str| {
        let marks = [
            ("Applying array_partition to '", false),
            ("Partitioning array '", false),
            ("Applying array_reshape to '", true),
            ("Reshaping array '", true),
        ];
        let (rest, reshapes) = marks
            .iter()
            .find_map(|&(mark, reshapes)| Some((line.split_once(mark)?.1, reshapes)))?;
        let (array, rest) = rest.split_once('\'')?;
        let clauses = rest.split_inclusive(". ").filter(|clause| clause.contains("dimension"));
        Some(clauses.filter_map(|clause| Split::of(array, clause, reshapes)).collect())
    };
    let directed = |line: &str| {
        let (pragma, rest) = line.trim().strip_prefix("set_directive_")?.split_once(' ')?;
        let (rest, array) = rest.rsplit_once(' ')?;
        let (options, function) = rest.rsplit_once(' ').unwrap_or(("", rest));
        let split = Split::of(array, options, reshapes(pragma)?)
            .filter(|_| function.trim_matches('"') == top)?;
        Some(vec![split])
    };
    text.lines().filter_map(|line| logged(line).or_else(|| directed(line))).flatten().collect()
}

/// The valid pragmas of the function `top` in the `csynth.xml` of Vitis HLS.
pub fn splits_in_report(report: &Arc<Source>, top: &str) -> Result<Vec<Split>, Diagnostic> {
    let document = xml::parse(report)?;
    let pragmas = xml::all(document.root_element(), "PragmaReport/Pragma").into_iter();
    let splits = pragmas.filter_map(|pragma| {
        let has = |key, value: &str| {
            pragma.attribute(key).is_some_and(|own| own.eq_ignore_ascii_case(value))
        };
        let applies = has("status", "valid") && has("parentFunction", top);
        let array = pragma.attribute("variable").filter(|_| applies)?;
        let options = pragma.attribute("options")?.replace(&format!("variable={array}"), "");
        Split::of(array, &options, reshapes(pragma.attribute("type")?)?)
    });
    Ok(splits.collect())
}
