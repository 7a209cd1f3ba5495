//! XML documents, with the places of their elements.

use std::sync::Arc;

use olympus_ir::{Diagnostic, Source};
use quick_xml::events::Event;
use roxmltree::{Document, Node};

/// Loops nest in reports as they do in C, which is far less deep.
const MAX_DEPTH: usize = 100;

pub fn parse(source: &Arc<Source>) -> Result<Document<'_>, Diagnostic> {
    let error = |at: usize, why: String| {
        Diagnostic::error("bad-xml", format!("cannot read this as XML: {why}"))
            .at(&source.span(at..at), "")
            .help("check that the file is complete, and as the tool wrote it")
    };
    // The tree's parser recurses, so a flat one first checks how far.
    let (mut reader, mut depth) = (quick_xml::Reader::from_str(&source.text), 0_usize);
    reader.config_mut().check_end_names = false;
    loop {
        let at = reader.buffer_position() as usize;
        match reader.read_event().map_err(|fault| error(at, fault.to_string()))? {
            Event::Start(_) if depth == MAX_DEPTH => {
                return Err(error(at, format!("elements nest over {MAX_DEPTH} deep")));
            }
            Event::Start(_) => depth += 1,
            Event::End(_) => depth = depth.saturating_sub(1),
            Event::Eof => break,
            _ => {}
        }
    }
    Document::parse(&source.text).map_err(|fault| {
        let rows_before = source.text.split_inclusive('\n').take(fault.pos().row as usize - 1);
        error(rows_before.map(str::len).sum(), fault.to_string())
    })
}

/// Every element at `path` below `node`, whatever its name space.
///
/// Paths are spelt out, since the same tags recur for each submodule.
pub fn all<'a>(node: Node<'a, 'a>, path: &str) -> Vec<Node<'a, 'a>> {
    path.split('/').fold(vec![node], |parents, tag| {
        let children = parents.iter().flat_map(Node::children);
        children.filter(|child| child.tag_name().name() == tag).collect()
    })
}

pub fn find<'a>(node: Node<'a, 'a>, path: &str) -> Option<Node<'a, 'a>> {
    all(node, path).into_iter().next()
}

pub fn text<'a>(node: Node<'a, 'a>, path: &str) -> Option<&'a str> {
    find(node, path).map(|found| found.text().unwrap_or("").trim())
}
