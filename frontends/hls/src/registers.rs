//! The register maps of `s_axilite` slaves, from the table that HLS tools write into each as a comment:
//!
//! ```text
//! // 0x00 : Control signals
//! // 0x10 : Data signal of a
//! //        bit 31~0 - a[31:0] (Read/Write)
//! // 0x14 : Control signal of a
//! //        bit 0  - a_ap_vld (Read/Write/SC)
//! // 0x40 ~
//! // 0x7f : Memory 'taps' (16 * 32b)
//! ```

use std::sync::Arc;

use olympus_ir::{Source, Span};

#[derive(Clone, Debug, Default)]
pub struct RegisterMap {
    /// The module that holds the table, usually `<top>_<bundle>_s_axi`.
    pub module: String,
    /// Word 0 starts the core, and tells when it is done.
    pub has_control: bool,
    pub values: Vec<ValueRegister>,
    pub memories: Vec<MemoryRegion>,
}

#[derive(Clone, Debug)]
pub struct ValueRegister {
    pub name: String,
    pub span: Span,
    /// Of its lowest word.
    pub offset: u64,
    pub width: u32,
    /// The host writes it.
    pub is_input: bool,
    /// The offset of the word with its `ap_vld`.
    pub valid: Option<u64>,
    pub has_acknowledge: bool,
}

#[derive(Clone, Debug)]
pub struct MemoryRegion {
    pub name: String,
    pub span: Span,
    pub offset: u64,
    pub height: u64,
    pub width: u32,
}

/// Every table in `sources`.
pub fn maps(sources: &[Arc<Source>]) -> Vec<RegisterMap> {
    let mut maps = Vec::new();
    for source in sources {
        let (mut table, mut at) = (Table::default(), 0);
        for line in source.text.split_inclusive('\n') {
            let words: Vec<&str> = line.split_whitespace().collect();
            match words[..] {
                ["//" | "--", ..] => {
                    table.read(&words[1..], || source.span(at..at + line.trim_end().len()));
                }
                ["module", name, ..] => {
                    table.map.module = name.split(['(', '#']).next().unwrap_or(name).to_owned();
                }
                ["entity", name, "is", ..] => {
                    maps.push(std::mem::take(&mut table).map);
                    table.map.module = name.to_owned();
                }
                ["endmodule", ..] => maps.push(std::mem::take(&mut table).map),
                _ => {}
            }
            at += line.len();
        }
        // In VHDL the table follows the entity.
        maps.extend(Some(table.map).filter(|map| !map.module.is_empty()));
    }
    maps.retain(|map| map.has_control || !map.values.is_empty() || !map.memories.is_empty());
    maps
}

#[derive(Default)]
struct Table {
    map: RegisterMap,
    /// Of the last heading, or of the start of its range.
    offset: u64,
}

impl Table {
    /// A line that is no part of a table changes nothing.
    fn read(&mut self, words: &[&str], span: impl Fn() -> Span) -> Option<()> {
        let hexadecimal = |word: &str| u32::from_str_radix(word.strip_prefix("0x")?, 16).ok();
        match *words {
            [_, ":", "Memory", name, height, "*", width] => self.map.memories.push(MemoryRegion {
                name: name.trim_matches('\'').to_owned(),
                span: span(),
                offset: self.offset,
                height: height.strip_prefix('(')?.parse().ok()?,
                width: width.strip_suffix("b)")?.parse().ok()?,
            }),
            [offset, ":", "Control", "signals"] => self.map.has_control = hexadecimal(offset)? == 0,
            [offset, ":" | "~", ..] => self.offset = hexadecimal(offset)?.into(),
            ["bit", _, "-", field, access] => self.field(field, access, span())?,
            _ => {}
        }
        Some(())
    }

    fn field(&mut self, field: &str, access: &str, span: Span) -> Option<()> {
        let values = &mut self.map.values;
        if let Some((name, bits)) = field.split_once('[') {
            let highest: u16 = bits.split([':', ']']).next()?.parse().ok()?;
            let width = u32::from(highest) + 1;
            match values.last_mut().filter(|value| value.name == name) {
                Some(value) => value.width = value.width.max(width),
                None => values.push(ValueRegister {
                    name: name.to_owned(),
                    span,
                    offset: self.offset,
                    width,
                    is_input: access.contains("Write"),
                    valid: None,
                    has_acknowledge: false,
                }),
            }
        } else {
            let value = values.last_mut()?;
            match field.strip_prefix(&value.name)? {
                "_ap_vld" => value.valid = Some(self.offset),
                "_ap_ack" => value.has_acknowledge = true,
                _ => {}
            }
        }
        Some(())
    }
}
