//! The public examples of Mnemosyne and ESP's lists: built by the command, simulated, and counted.

use std::collections::BTreeMap;
use std::path::Path;

use olympus_bench::Table;
use olympus_bench::peers::check_folder;
use olympus_ir::Diagnostics;
use olympus_ir::memory::Access;
use olympus_plm::Design;
use olympus_plm::read::{self, AcceleratorFiles, Batch, PortStyle};
use olympus_testkit::{Scratch, shared};

use crate::Report;

const CYCLES: usize = 600;

/// An input, as the command's arguments in its folder and as the design that those describe.
struct Case {
    name: String,
    folder: String,
    arguments: Vec<String>,
    design: Design,
}

pub fn run() -> Report {
    let headings = ["Input", "Arrays", "Peer", "Words", "Bytes", "Lower bound", "Reads checked"];
    let mut report = Report { table: Table::new(&headings), failures: Vec::new() };
    let Some(corpus) = shared("data/memories") else { return report };
    let scratch = Scratch::new();
    for folder in ["mnemosyne", "esp"] {
        scratch.copy_from(&corpus.join(folder), folder);
    }
    let peers = peer_counts();
    for case in mnemosyne_cases(&scratch).into_iter().chain(esp_cases(&scratch)) {
        let (folder, output) =
            (scratch.path(&case.folder), scratch.path(&format!("out/{}", case.name)));
        let build = |masks: &str| {
            let mut command = olympus_testkit::olympus();
            command.current_dir(&folder).arg("mem").args(&case.arguments);
            command.args(["--use", "bram", "--mask-bits", masks, "--json", "-o"]).arg(&output);
            olympus_testkit::run(&mut command).succeeds().json()
        };
        // The peers' block RAM ignores `WEM`, so whole words are what compares with it.
        let (by_bytes, json) = (build("8")["bram18"].clone(), build("word"));
        let (ours, peer) = (json["bram18"].as_u64().expect("a count"), peers[&case.name]);
        let reads = check_folder(&output, &case.design, &[], CYCLES).unwrap_or_else(|fault| {
            report.failures.push(format!("{}: {fault}", case.name));
            0
        });
        let arrays = case.design.problem.arrays.len();
        let bound = &json["lower_bound_bram18"];
        report.table.row(&[&case.name, &arrays, &peer, &ours, &by_bytes, bound, &reads]);
        report.failures.extend(
            (ours > peer).then(|| format!("{} takes {ours} BRAM18, not {peer}", case.name)),
        );
        // ESP builds each memory alone, so each must hold its own too.
        for unit in json["units"].as_array().expect("units") {
            let name = format!("{}/{}", case.name, unit["module"].as_str().expect("a name"));
            let is_worse =
                peers.get(&name).is_some_and(|&peer| unit["bram18"].as_u64() > Some(peer));
            report
                .failures
                .extend(is_worse.then(|| format!("{name} takes {} BRAM18", unit["bram18"])));
        }
    }
    report
}

fn peer_counts() -> BTreeMap<String, u64> {
    let lines = include_str!("peer-counts.txt").lines().filter(|line| !line.starts_with('#'));
    let pairs = lines.map(|line| line.split_once(' ').expect("a name and a count"));
    pairs.map(|(name, count)| (name.to_owned(), count.parse().expect("a count"))).collect()
}

fn mnemosyne_cases(scratch: &Scratch) -> Vec<Case> {
    let style = PortStyle::default();
    let file = |folder: &str, name: &str| scratch.path(&format!("mnemosyne/{folder}/{name}"));
    let case =
        |name: &str, folder: &str, arguments: &str, design: Result<Design, Diagnostics>| Case {
            name: format!("mnemosyne/{name}"),
            folder: format!("mnemosyne/{folder}"),
            arguments: arguments.split(' ').map(str::to_owned).collect(),
            design: design.expect("a valid example"),
        };
    let accelerator = |name: &str, arrays: &Path, graph: &Path, interface: Option<&Path>| {
        let files = AcceleratorFiles { arrays, graph: Some(graph), interface, scenario: None };
        read::accelerator(name, &files, style, &mut Diagnostics::default())
    };
    let mut cases = Vec::new();
    for folder in ["batch", "batch_init", "ctos", "stratus", "vivado"] {
        let (name, width) = if folder.starts_with("batch") {
            ("plm_sort_1024x32_1w1r", 32)
        } else {
            ("plm_1024x32_1w1r", 64)
        };
        let contents = Some(file(folder, "bram.init")).filter(|path| path.exists());
        let interfaces = &[Access::Write, Access::Read];
        let batch = Batch { height: 1024, width, interfaces, init_file: contents.as_deref() };
        cases.push(case(folder, folder, "--config config.cfg", read::batch(name, &batch, style)));
    }
    for number in 0..2 {
        let (folder, graph) = ("compatibility", format!("cgraph_{number}.yaml"));
        let design = accelerator(
            "accelerator",
            &file(folder, "array_info.yaml"),
            &file(folder, &graph),
            None,
        );
        let arguments = format!("--config config.cfg --input-cgraph {graph}");
        cases.push(case(&format!("{folder}_{number}"), folder, &arguments, design));
    }
    for name in ["sort", "debayer"] {
        let [arrays, graph, interface] = ["0_config", "cgraph", "0_interface"]
            .map(|kind| file("multiacc", &format!("{name}_{kind}.yaml")));
        let design = accelerator(&format!("{name}_0"), &arrays, &graph, Some(&interface));
        cases.push(case(name, "multiacc", &format!("--config config_{name}.cfg"), design));
    }
    // Its paths are relative to the working directory, which here is another.
    let list = scratch.read("mnemosyne/multiacc/multiacc_config.yaml");
    let list =
        scratch.write("list.yaml", list.replace("./", &file("multiacc", "").display().to_string()));
    let design = read::accelerator_list("multiacc", &list, style, &mut Diagnostics::default());
    cases.push(case("multiacc", "multiacc", "--config config_multiacc.cfg", design));
    cases
}

fn esp_cases(scratch: &Scratch) -> Vec<Case> {
    let technology = olympus_boards::technology("xcup").expect("a built-in technology");
    let entries = scratch.path("esp").read_dir().expect("ESP's lists");
    let mut names: Vec<String> = entries
        .map(|entry| format!("esp/{}", entry.expect("a list").file_name().display()))
        .collect();
    names.retain(|name| scratch.path(name).is_dir());
    names.sort();
    let case = |name: String| {
        let list = scratch.path(&name).join("memlist.txt");
        let design = read::memlist("memlist", &list, PortStyle::default(), &technology)
            .expect("a valid list");
        Case {
            folder: name.clone(),
            name,
            arguments: vec!["--memlist=memlist.txt".to_owned()],
            design,
        }
    };
    names.into_iter().map(case).collect()
}
