//! A whole plan as a JSON document, from which later releases must be able to read it.
//!
//! So a field that is added to any type in a plan needs `#[serde(default)]`, and any other change
//! needs a new format and a migration here.

use serde::Deserialize;
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use super::Plan;
use crate::{Diagnostic, Source};

const FORMAT: u64 = 1;

/// Of the values alone, so that other spaces or line endings change nothing.
fn checksum(plan: &Value) -> String {
    let mut plan = plan.clone();
    plan.sort_all_objects();
    Sha256::digest(plan.to_string()).iter().map(|byte| format!("{byte:02x}")).collect()
}

impl Plan {
    pub fn to_saved(&self) -> String {
        let plan = serde_json::to_value(self).expect("every key in a plan is text");
        format!("{}\n", json!({"saved_plan": FORMAT, "sha256": checksum(&plan), "plan": plan}))
    }

    /// An edited plan is refused, since nothing would check that its parts still fit together.
    pub fn from_saved(Source { name, text }: &Source) -> Result<Self, Diagnostic> {
        let refusal = |why: String| Diagnostic::error("bad-plan", format!("`{name}` {why}"));
        let damaged =
            |error: serde_json::Error| refusal(format!("is no whole saved plan: {error}"));
        let saved: Value = serde_json::from_str(text).map_err(damaged)?;
        match saved["saved_plan"].as_u64() {
            Some(FORMAT) if saved["sha256"] == checksum(&saved["plan"]) => {
                Self::deserialize(&saved["plan"]).map_err(damaged)
            }
            Some(FORMAT) => Err(refusal("has changed since it was saved".into())
                .help("change the system file, and plan again")),
            Some(format) => {
                Err(refusal(format!("has format {format}, and this release reads format {FORMAT}"))
                    .help("upgrade Olympus"))
            }
            None => Err(refusal("is no saved plan".into()).help(
                "`Plan::save` writes one; the `plan.json` of an output folder is only a summary",
            )),
        }
    }
}
