//! Mnemosyne's interface file: the ports of an accelerator's module.

use std::path::Path;
use std::sync::Arc;

use olympus_ir::{Diagnostic, Diagnostics, Source, Span};
use olympus_netlist::Direction;
use serde::Deserialize;

use super::file::{Text, Word, all, check_distinct, check_module_name, yaml_file};
use crate::{Logic, LogicPort};

const DIRECTIONS: [(&str, Direction); 2] =
    [("input", Direction::Input), ("output", Direction::Output)];

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct InterfaceFile {
    name: Text,
    interface: Vec<PortEntry>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct PortEntry {
    id: Text,
    dir: Text,
    size: Text,
}

pub fn read(path: &Path, named_at: Option<&Span>) -> Result<Logic, Diagnostics> {
    let (source, file): (_, InterfaceFile) = yaml_file(path, named_at)?;
    let name = Word::of(&source, &file.name);
    check_module_name(&name.text, Some(&name.span))?;
    let ports = all(file.interface.iter().map(|entry| port(&source, entry)))?;
    check_distinct(ports.iter().map(|port| (port.name.as_str(), &port.span)))?;
    Ok(Logic { module: name.text, span: name.span, ports })
}

fn port(source: &Arc<Source>, entry: &PortEntry) -> Result<LogicPort, Diagnostic> {
    let id = Word::of(source, &entry.id);
    Ok(LogicPort {
        name: id.name()?.to_owned(),
        direction: Word::of(source, &entry.dir).choice("direction", &DIRECTIONS)?,
        width: Word::of(source, &entry.size).bits("size")?,
        span: id.span,
    })
}
