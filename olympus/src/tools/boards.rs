//! `olympus boards`.

use clap::Args;
use olympus_boards::{BoardFile, board_names};
use olympus_emit::json::FORMAT;
use olympus_ir::text::{grouped, table};
use olympus_ir::{Diagnostics, Resource, Resources};
use olympus_platforms::board_file;
use serde_json::{Value, json};

use super::Tool;
use crate::report::{Listener, Report};

/// Lists the boards, or prints one board's file.
#[derive(Debug, Args)]
pub struct BoardsArgs {
    /// Check this board, by name or path, and print its file
    board: Option<String>,
}

impl Tool for BoardsArgs {
    fn run(&self, _: &dyn Listener) -> Result<Report, Diagnostics> {
        let names = self.board.as_deref().map_or_else(|| board_names(), |name| vec![name]);
        let files = names.into_iter().map(board_file).collect::<Result<Vec<_>, _>>()?;
        let text = match self.board {
            Some(_) => files[0].source.text.clone(),
            None => listing(&files),
        };
        let json =
            json!({"format": FORMAT, "boards": files.iter().map(describe).collect::<Vec<_>>()});
        Ok(Report { text, json, ..Report::default() })
    }
}

fn available(file: &BoardFile) -> Resources {
    file.board.slrs.iter().copied().sum()
}

fn listing(files: &[BoardFile]) -> String {
    let resources = Resource::ALL.map(Resource::key);
    let header = [&["board", "MHz", "SLRs"][..], &resources, &["description"]].concat();
    let mut rows = vec![header.into_iter().map(String::from).collect()];
    for file in files {
        let board = &file.board;
        let mut row =
            vec![board.name.clone(), board.clock_mhz.to_string(), board.slrs.len().to_string()];
        row.extend(Resource::ALL.map(|resource| grouped(available(file)[resource])));
        row.push(board.description.clone());
        rows.push(row);
    }
    table("", &rows)
        + "\nResources are what the shell leaves free. `olympus boards NAME` prints a board's file,\n\
           with the source of each figure; `--board` also takes the path of such a file.\n"
}

fn describe(file: &BoardFile) -> Value {
    let board = &file.board;
    let memories = board.memories.iter().map(|memory| {
        json!({
            "name": memory.name,
            "channels": memory.channels,
            "bytes_per_channel": memory.bytes_per_channel,
            "channel_gb_per_s": memory.channel_gb_per_s,
            "total_gb_per_s": memory.total_gb_per_s,
        })
    });
    json!({
        "name": board.name,
        "description": board.description,
        "shell": board.shell.name,
        "part": board.part,
        "platform": board.platform,
        "technology": board.technology,
        "clock_mhz": board.clock_mhz,
        "available": available(file),
        "slrs": board.slrs,
        "max_masters": board.max_masters,
        "memories": memories.collect::<Vec<_>>(),
        "unverified": file.unverified,
    })
}
