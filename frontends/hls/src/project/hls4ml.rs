//! What hls4ml tells of a network's inputs and outputs: in its `firmware/`, and in the core.

use std::collections::{BTreeSet, HashMap};

use olympus_ir::system::Role;

/// The headers of a network. They are read as hls4ml writes them, a declaration a line.
#[derive(Clone, Debug, Default)]
pub struct Firmware {
    /// Each argument with its type.
    arguments: HashMap<String, String>,
    /// Macros and typedefs.
    definitions: HashMap<String, String>,
    /// The macros that are sizes, in order.
    sizes: Vec<String>,
}

impl Firmware {
    /// From `defines.h`, and the `header` that declares the function `top`.
    pub fn parse(defines: &str, header: &str, top: &str) -> Option<Self> {
        let mut firmware = Self::default();
        for line in without_comments(defines).lines().map(str::trim) {
            if let Some((name, value)) =
                line.strip_prefix("#define ").and_then(|own| own.split_once(' '))
            {
                firmware.sizes.push(name.into());
                firmware.definitions.insert(name.into(), value.into());
            } else if let Some(rest) = line.strip_prefix("typedef ") {
                let (meaning, name) = rest.trim_end_matches(';').rsplit_once(' ')?;
                firmware.definitions.insert(name.into(), firmware.expanded(meaning));
            }
        }
        let header = without_comments(header);
        let list = header.split_once(&format!("void {top}("))?.1.split_once(')')?.0;
        for argument in list.split(',') {
            let declared = argument.split('[').next()?;
            let (c_type, name) = declared.trim().rsplit_once([' ', '&'])?;
            firmware.arguments.insert(name.into(), firmware.expanded(c_type));
        }
        Some(firmware)
    }

    /// The type of the argument `name`, with its typedefs spelt out.
    pub fn c_type(&self, name: &str) -> Option<&str> {
        self.arguments.get(name).map(String::as_str)
    }

    /// The numbers in one sample of the only input, or of the only output.
    ///
    /// Each layer has a macro for each of its axes, which ends in the number of the layer. The first
    /// layer is the input and the last the output.
    pub fn numbers(&self, role: Role) -> Option<u64> {
        let outermost = if role == Role::In { self.sizes.first() } else { self.sizes.last() }?;
        let layer = outermost.rsplit('_').next();
        let axes: BTreeSet<_> =
            self.sizes.iter().filter(|size| size.rsplit('_').next() == layer).collect();
        axes.into_iter().try_fold(1_u64, |all, size| all.checked_mul(self.product(size)?))
    }

    fn expanded(&self, text: &str) -> String {
        const LONGEST: usize = 256;
        let is_gap = |c: char| !c.is_ascii_alphanumeric() && c != '_';
        let piece = |piece: &str| {
            let word = piece.trim_end_matches(is_gap);
            let meaning = self.definitions.get(word).filter(|own| own.len() <= LONGEST);
            meaning.map_or(word, String::as_str).to_owned() + &piece[word.len()..]
        };
        text.split_inclusive(is_gap).map(piece).collect()
    }

    fn product(&self, text: &str) -> Option<u64> {
        let text = self.expanded(text);
        text.split('*').try_fold(1_u64, |all, own| all.checked_mul(own.trim().parse().ok()?))
    }
}

fn without_comments(text: &str) -> String {
    let mut pieces = text.split("/*");
    let first = pieces.next().unwrap_or_default();
    let rest = pieces.filter_map(|piece| Some(piece.split_once("*/")?.1));
    let code: String = [first].into_iter().chain(rest).collect();
    code.lines().flat_map(|line| [line.split("//").next().unwrap_or(line), "\n"]).collect()
}

/// The constant on the `output`, such as `const_size_in_1`, in one file of a core. Up to its release
/// 0.6, hls4ml gives the numbers in a sample that way.
pub fn stated_size(hdl: &str, output: &str) -> Option<u64> {
    let (verilog, vhdl) = (format!("assign {output} = "), format!(" {output} <= ap_const_lv"));
    let after = |mark: &str| hdl.split_once(mark)?.1.split(';').next();
    let decimal = || after(&verilog)?.split_once("'d")?.1.parse().ok();
    decimal().or_else(|| u64::from_str_radix(after(&vhdl)?.split_once('_')?.1, 16).ok())
}
