//! From the bytes of an `.onnx` file to its messages.

pub mod external;
pub mod proto;
pub mod tensors;

use prost::Message;

use crate::refusal::{Result, damaged, too_large};

const MOST_BYTES: usize = 128 << 20;
/// An empty message takes two bytes in the file, and a hundred times that in memory.
const MOST_FIELDS: usize = 1 << 20;

#[derive(Debug)]
pub struct Model {
    pub graph: proto::Graph,
    /// The version of the standard operators.
    pub opset: i64,
}

pub fn decode(bytes: &[u8]) -> Result<Model> {
    if bytes.len() > MOST_BYTES {
        return Err(too_large("bytes", MOST_BYTES));
    }
    if bytes.starts_with(b"version https://git-lfs") {
        let error = damaged("this is a pointer of Git LFS, and not the model");
        return Err(error.help("fetch the model with `git lfs pull`"));
    }
    let mut fields = 0;
    // Whatever stops the count is reported by the decoder.
    let _ = count_fields(bytes, &mut Vec::new(), &mut fields);
    if fields > MOST_FIELDS {
        return Err(too_large("names, nodes and attributes", MOST_FIELDS));
    }
    let not_onnx = |why: &str| damaged(format!("this is no ONNX model, or is cut short: {why}"));
    let model = proto::Model::decode(bytes).map_err(|error| not_onnx(&error.to_string()))?;
    let graph = model.graph.ok_or_else(|| not_onnx("it has no graph"))?;
    let standard = model.opsets.iter().find(|opset| matches!(&*opset.domain, "" | "ai.onnx"));
    let opset = standard.ok_or_else(|| not_onnx("it names no version of the operators"))?.version;
    Ok(Model { graph, opset })
}

fn count_fields(mut bytes: &[u8], path: &mut Vec<usize>, count: &mut usize) -> Option<()> {
    let number = |bytes: &mut &[u8]| prost::decode_length_delimiter(bytes).ok();
    while !bytes.is_empty() && *count <= MOST_FIELDS {
        let key = number(&mut bytes)?;
        let length = match key & 7 {
            0 => number(&mut bytes).map(|_| 0)?,
            1 => 8,
            2 => number(&mut bytes)?,
            5 => 4,
            // The ends of a group, which the decoder skips.
            _ => 0,
        };
        let (field, rest) = bytes.split_at_checked(length)?;
        bytes = rest;
        if key & 7 == 2 {
            *count += 1;
            path.push(key >> 3);
            if proto::is_nested(path) {
                count_fields(field, path, count)?;
            }
            path.pop();
        }
    }
    Some(())
}
