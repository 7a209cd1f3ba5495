//! The `*_ip.tcl` scripts by which Xilinx's HLS tools ask Vivado for IP. They are read, never run.

use std::collections::BTreeMap;
use std::sync::Arc;

use olympus_ir::{Source, Span};

#[derive(Clone, Debug)]
pub struct IpScript {
    /// Such as `floating_point`.
    pub kind: String,
    pub module: String,
    /// The `create_ip` command.
    pub span: Span,
    /// The `CONFIG` properties, by their keys in lower case.
    pub settings: BTreeMap<String, String>,
}

/// `None` if `source` creates no IP.
pub fn read(source: &Arc<Source>) -> Option<IpScript> {
    let (mut create, mut settings, mut at) = (None, BTreeMap::new(), 0);
    for line in source.text.split_inclusive('\n') {
        let is_gap = |character: char| character.is_whitespace() || "[]{}\"\\".contains(character);
        let words: Vec<&str> = line.split(is_gap).filter(|word| !word.is_empty()).collect();
        let after = |flag: &str| Some(words.windows(2).find(|pair| pair[0] == flag)?[1].to_owned());
        if words.first() == Some(&"create_ip") {
            let span = source.span(at..at + line.trim_end().len());
            create = Some((after("-name")?, after("-module_name")?, span));
        } else if !line.trim_start().starts_with('#') {
            settings.extend(words.windows(2).filter_map(|pair| {
                Some((pair[0].strip_prefix("CONFIG.")?.to_lowercase(), pair[1].to_owned()))
            }));
        }
        at += line.len();
    }
    create.map(|(kind, module, span)| IpScript { kind, module, span, settings })
}
