//! A `--config` file: one `option = value` a line, with comments from `#`.

use std::path::Path;

use clap::{CommandFactory, Parser};
use olympus_ir::{Diagnostic, Diagnostics};

use super::settings::Settings;

const MAX_SETTINGS: usize = 200;

pub fn read(path: &Path) -> Result<Settings, Diagnostics> {
    let source = olympus_plm::read::text_file(path, None)?;
    let command = Settings::command();
    let known: Vec<&str> = command.get_arguments().filter_map(clap::Arg::get_long).collect();
    let (mut words, mut settings) = (vec!["mem".to_owned()], Settings::default());
    let mut errors = Diagnostics::default();
    let lines =
        source.text.split(['\n', '\r']).map(|line| line.split('#').next().unwrap_or(line).trim());
    for (count, line) in lines.filter(|line| !line.is_empty()).enumerate() {
        let start = line.as_ptr().addr() - source.text.as_ptr().addr();
        let error = |code, message: String| {
            Diagnostic::error(code, message).at(&source.span(start..start + line.len()), "")
        };
        if count == MAX_SETTINGS {
            return Err(error(
                "bad-setting",
                format!("there are more than {MAX_SETTINGS} settings"),
            )
            .into());
        }
        let Some((key, value)) =
            line.split_once('=').map(|(key, value)| (key.trim(), value.trim()))
        else {
            errors.push(
                error("bad-setting", "this line has no `=`".into()).help("write `option = value`"),
            );
            continue;
        };
        let Some(key) = known.iter().find(|known| known.replace('_', "-") == key.replace('_', "-"))
        else {
            errors.push(
                error("unknown-key", format!("unknown option `{key}`"))
                    .suggest(key, known.iter().copied()),
            );
            continue;
        };
        // With the earlier lines, so that a repeated option is found at its own.
        words.push(format!("--{key}={}", unquoted(value)));
        match Settings::try_parse_from(&words) {
            Ok(so_far) => settings = so_far,
            Err(fault) => {
                words.pop();
                let text = fault.to_string();
                let reason =
                    text.trim_start_matches("error: ").split("\n\n").next().unwrap_or_default();
                errors.push(error(
                    "bad-setting",
                    reason.split_whitespace().collect::<Vec<_>>().join(" "),
                ));
            }
        }
    }
    errors.into_result().map(|_| settings)
}

fn unquoted(value: &str) -> &str {
    let inside = |quote: char| value.strip_prefix(quote)?.strip_suffix(quote);
    inside('"').or_else(|| inside('\'')).unwrap_or(value)
}
