//! What `olympus scan` prints.

use olympus_emit::json::FORMAT;
use olympus_ir::text::{counted, grouped, table};
use olympus_scan::offload::{Block, Offload};
use olympus_scan::{By, Match, Scan};
use serde_json::{Value, json};

use super::ScanArgs;
use super::verify::{Verdict, Verdicts};
use crate::report::Report;

/// The rest of a diff is in the JSON.
const MOST_DIFF_LINES: usize = 60;

type Written<'w> = (&'w Offload<'w>, &'w [Block<'w>]);

fn status(arguments: &ScanArgs, found: &Match) -> &'static str {
    match found.can_be_offloaded() {
        false => "manual",
        _ if arguments.skips(found) => "skipped",
        _ if arguments.accepts(found) => "ready",
        _ => "confirm",
    }
}

pub fn outcome(
    arguments: &ScanArgs,
    scan: &Scan,
    written: Option<Written>,
    verdicts: Option<&Verdicts>,
) -> Report {
    let (files, functions) = scan.extent();
    let mut text = format!(
        "Scanned {} in {}: ",
        counted(functions as u64, "function"),
        counted(files as u64, "file")
    );
    text += &match scan.matches.len() {
        0 => "no kernel of the library is among them.\n".to_owned(),
        count => {
            format!("{} found.\n\n{}", counted(count as u64, "block"), listing(arguments, scan))
        }
    };
    text.extend(scan.matches.iter().map(|found| details(arguments, found)));
    text.extend(verdicts.filter(|verdicts| !verdicts.singly.is_empty()).map(timing));
    text += &conclusion(arguments, scan, written, verdicts);

    let matches = scan.matches.iter().map(|found| {
        let block = written.and_then(|(offload, blocks)| Some((offload, blocks.iter().find(|block| block.found.block == found.block)?)));
        json!({
            "file": found.file.to_string_lossy(),
            "function": found.function,
            "line": found.line,
            "ip": found.ip,
            "targets": found.targets,
            "by": found.by,
            "score": found.score,
            "block": found.block,
            "pattern": found.pattern,
            "status": status(arguments, found),
            "adapted": found.differences.adapted,
            "to_confirm": found.differences.to_confirm,
            "obstacles": found.differences.obstacles,
            "diff": found.diff,
            "offloaded": block.is_some(),
            "parameters": block.map(|(offload, block)| offload.parameters(block)),
            "runs_on": block.map(|(_, block)| &block.targets),
            "tuned": block.is_some_and(|(_, block)| block.predictions.is_some()),
            "verified": verdicts.and_then(|verdicts| verdicts.best(&found.block)).map(target_json),
            "verified_targets": verdicts.and_then(|verdicts| verdicts.singly.get(&found.block)).map(|all| all.iter().map(target_json).collect::<Value>()),
        })
    });
    let combined = verdicts.iter().flat_map(|verdicts| &verdicts.combined);
    let json = json!({
        "format": FORMAT,
        "files": files,
        "functions": functions,
        "matches": matches.collect::<Value>(),
        "combinations": combined.map(|(blocks, verdict)| json!({"blocks": blocks, "verified": verdict_json(verdict)})).collect::<Value>(),
        "notes": scan.notes.0.iter().map(|note| json!({"code": note.code, "message": note.message})).collect::<Value>(),
    });
    Report { text, json, ..Report::default() }
}

fn listing(arguments: &ScanArgs, scan: &Scan) -> String {
    let mut rows = vec![
        ["block", "place", "ip", "by", "score", "status", "targets"].map(String::from).to_vec(),
    ];
    rows.extend(scan.matches.iter().map(|found| {
        let by = if found.by == By::Name {
            format!("a call of {}", found.pattern)
        } else {
            "similarity".into()
        };
        let place = format!("{}:{}", found.file.display(), found.line);
        vec![
            found.block.clone(),
            place,
            found.ip.clone(),
            by,
            format!("{:.2}", found.score),
            status(arguments, found).into(),
            found.targets.join(", "),
        ]
    }));
    table("  ", &rows)
}

fn details(arguments: &ScanArgs, found: &Match) -> String {
    let (name, differences) = (&found.block, &found.differences);
    let (heading, points, diff) = match status(arguments, found) {
        "manual" => (
            format!("{name} resembles `{}`, but has to be offloaded by hand:", found.ip),
            differences.obstacles.clone(),
            &found.diff,
        ),
        "confirm" => (
            format!("{name} needs `--accept {name}`:"),
            [&differences.to_confirm[..], &differences.adapted].concat(),
            &found.diff,
        ),
        "ready" if !differences.adapted.is_empty() => {
            (format!("{name} is adapted:"), differences.adapted.clone(), &None)
        }
        _ => return String::new(),
    };
    let lines: Vec<&str> = diff.iter().flat_map(|diff| diff.lines()).collect();
    let mut text = format!("\n{heading}\n");
    text.extend(points.iter().map(|point| format!("  - {point}\n")));
    text.extend(lines.iter().take(MOST_DIFF_LINES).map(|line| format!("    {line}\n")));
    text.extend((lines.len() > MOST_DIFF_LINES).then_some("    ... `--json` has the rest\n"));
    text
}

fn timing(verdicts: &Verdicts) -> String {
    let mut rows = vec![
        [
            "blocks",
            "target",
            "calls",
            "CPU",
            "offloaded",
            "= measured",
            "+ start",
            "+ simulated",
            "+ estimated",
            "verdict",
        ]
        .map(String::from)
        .to_vec(),
    ];
    let singly = verdicts.singly.iter().flat_map(|(name, all)| {
        all.iter().map(|(target, verdict)| (vec![name.clone(), target.clone()], verdict))
    });
    for (mut row, verdict) in singly.chain(
        verdicts
            .combined
            .iter()
            .map(|(names, verdict)| (vec![names.join(" + "), String::new()], verdict)),
    ) {
        let words = match verdict {
            Verdict::Untested(why) => format!("not tested: {why}"),
            Verdict::Rejected(why) => format!("rejected: {why}"),
            Verdict::Agrees(times) => {
                row.push(grouped(times.calls));
                row.extend(
                    [
                        times.cpu,
                        times.offloaded(),
                        times.host,
                        times.start,
                        times.kernel,
                        times.transfers,
                    ]
                    .map(|seconds| format!("{:.3}", 1e3 * seconds)),
                );
                match times.saving() > 0.0 {
                    true => {
                        format!("agrees, and is {:.1} times as fast", times.cpu / times.offloaded())
                    }
                    false => "agrees, but does not pay".into(),
                }
            }
        };
        row.resize(rows[0].len() - 1, String::new());
        row.push(words);
        rows.push(row);
    }
    format!(
        "\nTimes in ms. An FPGA's kernel is simulated and its transfers are estimated. All else is measured here.\n\n{}",
        table("  ", &rows)
    )
}

fn conclusion(
    arguments: &ScanArgs,
    scan: &Scan,
    written: Option<Written>,
    verdicts: Option<&Verdicts>,
) -> String {
    let is_slower =
        |verdict: &Verdict| matches!(verdict, Verdict::Agrees(times) if times.saving() <= 0.0);
    match (written, &arguments.output) {
        (Some((_, [])), _) if !arguments.trial.keep_slower && verdicts.is_some_and(|all| all.singly.values().flatten().any(|(_, verdict)| is_slower(verdict))) => {
            "\nOffloading does not pay, so no patch was written. `--keep-slower` writes it all the same.\n".into()
        }
        (Some((_, [])), _) => "\nThere is nothing to offload, so no patch was written.\n".into(),
        (Some((offload, blocks)), Some(folder)) => {
            let names: Vec<&str> = blocks.iter().map(|block| block.found.block.as_str()).collect();
            let caution = if verdicts.is_some() { "" } else { "Similar code may compute something else: `--verify` tests it.\n" };
            let (names, folder, root) = (names.join(", "), folder.display(), offload.root.display());
            let system = if blocks.iter().any(Block::needs_kernel) { format!("{folder}/system.yaml and ") } else { String::new() };
            let places: String = blocks.iter().filter(|_| verdicts.is_some()).map(place).collect();
            format!("\nWrote {system}{folder}/offload.patch, which offloads {names}.\n{places}Apply it with `patch -p1` in {root}.\n{caution}")
        }
        _ if scan.matches.iter().any(Match::can_be_offloaded) => "\n`-o DIR` writes the system file, the adapters and a patch.\n".into(),
        _ => String::new(),
    }
}

fn place(block: &Block) -> String {
    let (name, targets) = (&block.found.block, block.targets.join(" or "));
    let tuning = if block.predictions.is_some() {
        " or the CPU, as a tuner finds best for each size"
    } else {
        ""
    };
    let caution = if block.found.changes_numbers {
        "; with it, the test's numbers were not compared"
    } else {
        ""
    };
    format!("  {name} runs on {targets}{tuning}{caution}.\n")
}

fn target_json((target, verdict): &(String, Verdict)) -> Value {
    let mut json = verdict_json(verdict);
    json["target"] = json!(target);
    json
}

fn verdict_json(verdict: &Verdict) -> Value {
    match verdict {
        Verdict::Untested(why) => json!({"verdict": "untested", "reason": why}),
        Verdict::Rejected(why) => json!({"verdict": "rejected", "reason": why}),
        Verdict::Agrees(times) => json!({
            "verdict": "agrees",
            "pays": times.saving() > 0.0,
            "calls": times.calls,
            "cpu_seconds": times.cpu,
            "kernel_seconds": times.kernel,
            "transfer_seconds": times.transfers,
            "host_seconds": times.host,
            "start_seconds": times.start,
            "offloaded_seconds": times.offloaded(),
            "simulated": times.is_simulated,
        }),
    }
}
