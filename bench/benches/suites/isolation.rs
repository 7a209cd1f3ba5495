//! What the guards cost: the units of `area`, against the same with guards that never fire.

use olympus_bench::Table;
use olympus_ir::OutputFile;

use crate::{Report, area};

const MOST_LUTS: f64 = 0.03;
const MOST_BLOCKS: f64 = 0.02;

/// With these bodies, synthesis removes a guard and all that only it needs.
const BLIND: [(&str, &str); 2] = [
    ("olympus_below.v", "always @* is_below = 1'b1 | number[0];"),
    ("olympus_fill_guard.v", "assign {sweeping, unfilled} = 2'b00;"),
];

fn blinded(file: OutputFile) -> OutputFile {
    let Some((_, body)) = BLIND.iter().find(|(name, _)| file.path.ends_with(name)) else {
        return file;
    };
    let text = String::from_utf8_lossy(&file.contents);
    let (head, _) = text.split_once("\n);\n").expect("the end of the ports");
    OutputFile::new(&file.path, format!("{head}\n);\n{body}\nendmodule\n`default_nettype wire\n"))
}

pub fn run() -> Report {
    let headings =
        ["Unit", "k", "LUTs of guards", "Of the unit", "Without its cores", "RAM blocks"];
    let mut report = Report { table: Table::new(&headings), failures: Vec::new() };
    for (name, plan) in area::units() {
        let (kernel, design) = plan.designs().next().expect("a design");
        let cores = kernel.cores()[0].core.resources * design.cores.into();
        let [with, without] = [|file| file, blinded as fn(_) -> _]
            .map(|edit| area::synthesise(&plan, edit).cells.resources());
        let luts = with.lut as f64 - without.lut as f64;
        let [of_unit, of_rest] = [with.lut + cores.lut, with.lut].map(|all| luts / all as f64);
        let [all_blocks, fewer] = [with, without].map(|own| own.bram18 + own.uram);
        let blocks = all_blocks.saturating_sub(fewer);
        let [unit, rest] = [of_unit, of_rest].map(|share| format!("{:.1}%", 100.0 * share));
        report.table.row(&[&name, &design.cores, &luts, &unit, &rest, &blocks]);
        if of_unit > MOST_LUTS || blocks as f64 > MOST_BLOCKS * all_blocks as f64 {
            report.failures.push(format!("{name}: the guards take {unit} and {blocks} blocks"));
        }
    }
    report
}
