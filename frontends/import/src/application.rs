//! The application and platform files of the original Olympus, matched with the cores.

use std::collections::HashSet;
use std::path::PathBuf;

use olympus_hls::mlir::{Application, Call, Channel};
use olympus_ir::Diagnostic;
use olympus_ir::yaml::scalar;
use olympus_schema::read_lossy;
use serde_json::Value;

use super::arrays::Operand;
use super::locate::FoundCore;
use super::parts::Whole;

const ALVEO_BOARDS: [&str; 4] = ["u50", "u200", "u280", "u55c"];

#[derive(Default)]
pub struct Original {
    application: Application,
    /// Each with its board.
    platforms: Vec<(&'static str, String)>,
}

impl Original {
    pub fn read(applications: &[PathBuf], platforms: &[PathBuf]) -> Result<Self, Diagnostic> {
        let mut original = Self::default();
        for path in applications {
            let Application { name, calls } = Application::parse(&read_lossy(path)?)?;
            original.application.name = original.application.name.or(name);
            original.application.calls.extend(calls);
        }
        for path in platforms {
            let file: Value = serde_json::from_str(&read_lossy(path)?.text).unwrap_or_default();
            let nodes = file["platform"]["nodes"].as_array().ok_or_else(|| {
                Diagnostic::error(
                    "bad-platform",
                    format!("`{}` is no platform file of the original Olympus", path.display()),
                )
                .help("it is JSON, with a list `platform.nodes`")
            })?;
            let types = nodes.iter().flat_map(|node| {
                node["type"].as_array().map_or(std::slice::from_ref(&node["type"]), Vec::as_slice)
            });
            for name in types.filter_map(Value::as_str) {
                let board = ALVEO_BOARDS
                    .into_iter()
                    .find(|board| name.split('_').any(|word| word == *board));
                original.platforms.extend(board.map(|board| (board, name.to_owned())));
            }
        }
        original.platforms.sort();
        original.platforms.dedup_by_key(|(board, _)| *board);
        Ok(original)
    }

    pub fn name(&self) -> Option<&str> {
        self.application.name.as_deref()
    }

    /// The `boards:` section that keeps the platforms.
    pub fn boards(&self) -> String {
        let line = |(board, name): &(&str, String)| {
            format!("  {board}: {{vendor: {{platform: {}}}}}\n", scalar(name))
        };
        let lines: String = self.platforms.iter().map(line).collect();
        if lines.is_empty() { lines } else { format!("boards:\n{lines}") }
    }

    /// The first call of each core. Further calls are copies, which the planner decides on.
    pub fn pair(&self, cores: &[FoundCore]) -> Result<Vec<Option<&Call>>, Diagnostic> {
        let calls = &self.application.calls;
        let is_only_pair =
            cores.len() == 1 && calls.iter().all(|call| call.callee == calls[0].callee);
        let is_of = |call: &Call, core: &FoundCore| is_only_pair || call.callee == core.top;
        if let Some(call) = calls.iter().find(|call| !cores.iter().any(|core| is_of(call, core))) {
            return Err(Diagnostic::error(
                "no-core",
                format!("found no core for `{}`", call.callee),
            )
            .at(&call.span, "")
            .help("synthesise it with an HLS tool, and name the result after this file"));
        } else if cores.is_empty() {
            return Err(
                Diagnostic::error("no-core", "found no core").help("name an HLS result as well")
            );
        }
        Ok(cores.iter().map(|core| calls.iter().find(|call| is_of(call, core))).collect())
    }

    /// Of channels that join two kernels.
    pub fn warnings(&self) -> Vec<Diagnostic> {
        let mut seen = HashSet::new();
        let channels = self.application.calls.iter().flat_map(|call| &call.operands);
        let shared = channels.filter(|(channel, _)| !seen.insert(&channel.name));
        let warning = |(channel, _): &(Channel, _)| {
            Diagnostic::warning(
                "shared-channel",
                format!("`%{}` becomes a host buffer of each kernel that has it", channel.name),
            )
            .at(&channel.span, "")
            .help("pass it on in the host program; a resident buffer keeps it on the card")
        };
        shared.map(warning).collect()
    }
}

/// For each of `arrays`, its channel: by name if all names match, and otherwise by place.
pub fn operands<'a>(
    call: Option<&'a Call>,
    arrays: &[&Whole],
) -> Result<Vec<Operand<'a>>, Diagnostic> {
    let Some(call) = call else { return Ok(vec![Operand::Unknown; arrays.len()]) };
    let named = |name: &str| {
        arrays.iter().position(|array| array.name == name || array.name == format!("{name}_r"))
    };
    let by_name: Option<Vec<usize>> =
        call.operands.iter().map(|(channel, _)| named(&channel.name)).collect();
    let by_place = || (call.operands.len() == arrays.len()).then(|| (0..arrays.len()).collect());
    let places = by_name.or_else(by_place).ok_or_else(|| {
        let names: Vec<&str> = arrays.iter().map(|array| array.name.as_str()).collect();
        Diagnostic::error(
            "unknown-array",
            "cannot tell which of the core's arrays these operands are",
        )
        .at(&call.span, "")
        .help(format!("name the channels like the arrays: `{}`", names.join("`, `")))
    })?;
    let mut operands = vec![Operand::None; arrays.len()];
    for ((channel, flow), place) in call.operands.iter().zip(places) {
        let array = arrays[place];
        if !array.is_pointer() && array.width() != channel.bits {
            let message = format!(
                "`{}` has {} bits in the core, and {} here",
                array.name,
                array.width(),
                channel.bits
            );
            let error = Diagnostic::error("type-width", message).at(&channel.span, "");
            return Err(error.help("check that the HLS result is the one of this application"));
        }
        operands[place] = Operand::Channel(channel, *flow);
    }
    Ok(operands)
}
