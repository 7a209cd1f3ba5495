//! `olympus hq worker`, and the name under which HyperQueue knows a board's cards.

use clap::Args;
use olympus_emit::json::FORMAT;
use olympus_ir::{Diagnostic, Diagnostics};
use serde_json::json;

use super::job::shell_words;
use crate::report::Report;

#[derive(Debug, Args)]
pub struct WorkerArgs {
    /// A name from `olympus boards`, or the path of a board file
    #[arg(long)]
    board: String,
    /// This machine's cards, each as $OLYMPUS_DEVICE would name it
    #[arg(long, required = true, value_name = "CARD,...", value_delimiter = ',', value_parser = card)]
    cards: Vec<String>,
}

/// HyperQueue's names have letters, digits and `/` alone. The driver's `cards.cpp` makes the same.
pub fn resource(board: &str) -> String {
    format!("fpga/{}", board.replace(|letter: char| !letter.is_ascii_alphanumeric(), ""))
}

/// The variable in which a task finds the cards that it was given.
pub fn variable(resource: &str) -> String {
    format!("HQ_RESOURCE_VALUES_{}", resource.replace('/', "_"))
}

fn card(text: &str) -> Result<String, &'static str> {
    let is_odd = |letter: char| letter.is_whitespace() || "[]\";".contains(letter);
    if text.is_empty() || text == "none" || text.contains(is_odd) {
        return Err("name a card as $OLYMPUS_DEVICE would, such as `0` or `0000:3b:00.1`");
    }
    Ok(text.to_owned())
}

impl WorkerArgs {
    pub fn run(&self) -> Result<Report, Diagnostics> {
        let name = resource(&olympus_platforms::board(&self.board)?.name);
        let mut cards = self.cards.iter().enumerate();
        if let Some((_, card)) = cards.find(|(at, card)| self.cards[..*at].contains(card)) {
            let error = Diagnostic::error("repeated-card", format!("card `{card}` is named twice"));
            return Err(error.help("two tasks would then share it").into());
        }
        let offer = format!("{name}=[{}]", self.cards.join(","));
        let command = ["hq", "worker", "start", "--resource", &offer];
        let json =
            json!({"format": FORMAT, "resource": name, "cards": self.cards, "command": command});
        Ok(Report { text: shell_words(&command) + "\n", json, ..Report::default() })
    }
}
