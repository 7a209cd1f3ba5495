//! `olympus completions`: a script that completes commands, options and boards in a shell.

use clap::builder::PossibleValuesParser;
use clap::{Args, Command};
use clap_complete::Shell;

#[derive(Clone, Debug, Args)]
pub struct CompletionsArgs {
    pub shell: Shell,
}

pub(super) fn run(arguments: &CompletionsArgs, command: Command) -> String {
    // The parser cannot list these itself, since it takes a board's file too.
    let mut command = command.mut_subcommands(|subcommand| {
        subcommand.mut_args(|argument| match argument.get_id().as_str() {
            "board" => {
                argument.value_parser(PossibleValuesParser::new(olympus::tools::board_names()))
            }
            "tech" => {
                argument.value_parser(PossibleValuesParser::new(olympus::tools::technology_names()))
            }
            _ => argument,
        })
    });
    let mut script = Vec::new();
    clap_complete::generate(arguments.shell, &mut command, "olympus", &mut script);
    String::from_utf8_lossy(&script).into_owned()
}
