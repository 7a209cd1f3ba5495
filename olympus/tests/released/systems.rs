//! System files, a board file and a library: each builds, and the plan obeys its keys.

use serde_json::{Value, json};

use crate::{Project, each, holds, lists, named, number};

fn plan(system_and_options: &str) -> Value {
    Project::new("0.1.0").json(&format!("build {system_and_options}"))
}

fn kernel<'p>(plan: &'p Value, name: &str) -> &'p Value {
    named(&plan["kernels"], name)
}

fn transfer<'k>(kernel: &'k Value, buffer: &str) -> &'k Value {
    each(&kernel["designs"][0]["transfers"]).find(|entry| entry["buffer"] == buffer).unwrap()
}

/// Each buffer is its name, role, type, width and elements.
#[track_caller]
fn has_buffers(kernel: &Value, buffers: &[(&str, &str, &str, u32, u32)]) {
    assert_eq!(each(&kernel["buffers"]).len(), buffers.len(), "{}", kernel["buffers"]);
    for (name, role, kind, width, elements) in buffers {
        let expected = json!({"role": role, "type": kind, "width": width, "elements": elements});
        holds(named(&kernel["buffers"], name), expected);
    }
}

#[track_caller]
fn has_arguments(kernel: &Value, names: &str) {
    for name in names.split_whitespace() {
        lists(&kernel["arguments"], json!({"name": name}));
    }
}

/// For keys that no plan shows: another value must give other Verilog.
fn keys_reach_the_verilog(release: &'static str, system: &str, edits: &[(&str, &str)]) {
    let project = Project::new(release);
    let verilog = || {
        let plan = project.json(&format!("build {system} --board u50 -o out"));
        let text: String = project.files("out/rtl").into_values().collect();
        text.replace(plan["plan_id"].as_str().unwrap(), "")
    };
    let mut before = verilog();
    for (old, new) in edits {
        project.replace(system, old, new);
        let after = verilog();
        assert!(after != before, "`{old}` has no effect");
        before = after;
    }
}

#[test]
fn each_form_of_a_graph_saves_blocks() {
    let shared = plan("sharing.yaml --board u50");
    let blocks = |plan, name| number(&kernel(plan, name)["memories"]["used"]["bram18"]);
    assert_eq!(blocks(&shared, "alone"), 5.0);
    for name in ["staged", "edged", "graphed"] {
        assert!((1.0..=2.0).contains(&blocks(&shared, name)), "{name}");
    }
    let apart = plan("sharing.yaml --board u50 --sharing off");
    assert_eq!((&apart["sharing"], blocks(&apart, "staged")), (&json!(false), 5.0));

    // The report gives both figures, and `resources` overrides it.
    for (name, dsp) in [("alone", 7), ("staged", 2)] {
        let kernel = kernel(&shared, name);
        holds(kernel, json!({"latency": 8192, "designs": [{"cost": {"dsp": dsp}}]}));
        has_buffers(kernel, &[("x", "in", "uint", 17, 1024), ("y", "out", "uint", 17, 1024)]);
    }
}

#[test]
fn a_byte_order_mark_and_crlf_change_nothing() {
    let project = Project::new("0.1.0");
    let plain = project.json("build blend.yaml --board u50");
    project.write(
        "blend.yaml",
        format!("\u{feff}{}", project.read("blend.yaml").replace('\n', "\r\n")),
    );
    assert_eq!(project.json("build blend.yaml --board u50"), plain);
}

#[test]
fn ports_become_the_documented_buffers() {
    let plan = plan("ports.yaml --board u50");
    let parts = [
        ("grid", "in", "float32", 32, 8),
        ("line", "out", "float64", 64, 7),
        ("taps", "const", "int", 8, 4),
        ("in", "in", "uint", 32, 4),
        ("last", "out", "uint", 32, 1),
        ("shift", "in", "int", 8, 1),
    ];
    has_buffers(kernel(&plan, "parts"), &parts);
    has_arguments(kernel(&plan, "parts"), "level scale unlisted");
    let cost = &kernel(&plan, "parts")["designs"][0]["cost"];
    assert!(cost["dsp"] == 3 && number(&cost["bram18"]) >= 2.0 && number(&cost["uram"]) >= 1.0);

    has_buffers(kernel(&plan, "bump"), &[("samples", "inout", "uint", 16, 64)]);
    let tally = kernel(&plan, "tally");
    has_buffers(tally, &[("step", "in", "uint", 16, 1), ("return", "out", "uint", 16, 1)]);
    holds(tally, json!({"units": 1, "cores": 1}));

    let x = ("x", "in", "uint", 16, 64);
    has_buffers(kernel(&plan, "video"), &[x, ("y", "out", "uint", 20, 64)]);
    let counted = [x, ("y", "out", "uint", 16, 64), ("y_count", "out", "uint", 32, 1)];
    has_buffers(kernel(&plan, "short"), &counted);
}

#[test]
fn side_channels_and_the_reset_level_reach_the_verilog() {
    let edits = [
        ("packet: 16", "packet: 32"),
        ("user: 1", "user: 0"),
        ("id: 2", "id: 0"),
        ("dest: 3", "dest: 0"),
        ("reset: low", "reset: high"),
    ];
    keys_reach_the_verilog("0.1.0", "ports.yaml", &edits);
}

#[test]
fn monitors_reach_the_verilog() {
    keys_reach_the_verilog("0.1.0", "sharing.yaml", &[("monitors: true", "monitors: false")]);
}

#[test]
fn a_board_without_a_section_gets_the_keys_at_the_top() {
    let project = Project::new("0.1.0");
    let plan = project.json("build overrides.yaml --board u50 -o out");
    assert_eq!(plan["clock_mhz"], 250);
    for (resource, share) in
        [("lut", 0.5), ("ff", 0.25), ("dsp", 0.5), ("bram18", 0.5), ("uram", 0.5)]
    {
        let allowed = share * number(&plan["available"][resource]);
        assert!((number(&plan["ceiling"][resource]) - allowed).abs() <= 2.0, "{resource}");
    }
    let phases = kernel(&plan, "phases");
    holds(
        phases,
        json!({
            "units": 2, "cores": 4, "buffer_sets": 6, "latency": 8192,
            "memories": {"used": {"uram": 0}},
            "instances": [{"name": "site_phases_1", "slr": 1}, {"name": "site_phases_2", "slr": 1}],
        }),
    );
    assert_eq!(transfer(phases, "x")["slot_bits"], 32);
    let words =
        [("x", "in", "uint", 8, 16), ("y", "out", "uint", 8, 16), ("gain", "in", "uint", 8, 1)];
    has_buffers(kernel(&plan, "louder"), &words);

    assert!(project.read("out/vivado/Makefile").contains("my_first_platform"));
    assert_eq!(project.read("out/vivado/user.cfg"), project.read("vendor/extra.cfg"));
    assert_eq!(
        project.files("out/vivado/constraints")["floorplan.xdc"],
        project.read("vendor/floorplan.xdc")
    );
    assert!(
        project
            .files("out/rtl/cores")
            .values()
            .any(|text| *text == project.read("cores/rom/offsets.dat"))
    );
}

#[test]
fn a_boards_section_overrides_them() {
    let project = Project::new("0.1.0");
    let plan = project.json("build overrides.yaml --board u280 -o out");
    assert_eq!(plan["clock_mhz"], 200);
    assert!(
        (number(&plan["ceiling"]["lut"]) - number(&plan["available"]["lut"]) / 4.0).abs() <= 3.0
    );
    let phases = kernel(&plan, "phases");
    holds(
        phases,
        json!({
            "units": 1, "cores": 1, "buffer_sets": 2, "latency": 9000,
            "memories": {"used": {"bram18": 0}},
            "designs": [{"cost": {"dsp": 5}}],
            "instances": [{"slr": 2}],
        }),
    );
    assert!(number(&transfer(phases, "x")["slot_bits"]) < 32.0);
    lists(&kernel(&plan, "louder")["buffers"], json!({"name": "x", "width": 32, "elements": 32}));

    assert!(project.read("out/vivado/Makefile").contains("my_second_platform"));
    let copies = project.files("out/rtl/cores");
    assert!(copies.values().any(|text| text.contains("module remark")));
    assert!(copies.values().any(|text| *text == project.read("cores/small/offsets.dat")));
}

#[test]
fn a_users_board_is_planned_for() {
    let project = Project::new("0.1.0");
    let plan = project.json("build overrides.yaml --board my-card.yaml");
    holds(
        &plan,
        json!({
            "board": "my-card",
            "masters": {"available": 6},
            "slrs": [
                {"available": {"lut": 200_000, "uram": 100}},
                {"available": {"lut": 100_000, "uram": 0}},
            ],
        }),
    );
    let phases = kernel(&plan, "phases");
    holds(phases, json!({"latency": 10_000, "designs": [{"cost": {"dsp": 22}}]}));
    lists(&phases["designs"][0]["masters"], json!({"data_bits": 256}));
    let channel = phases["instances"][0]["channels"][0].as_str().unwrap();
    assert!(channel.starts_with("FAST[") || channel.starts_with("LARGE["), "{channel}");
    // The cores, the fixed cost, and one for each master.
    assert_eq!(number(&plan["used"]["dsp"]), 45.0 + 100.0 + number(&plan["masters"]["used"]));
    project.has_files("build/site-my-card", "plan.json");
}

#[test]
fn streamed_data_is_held_to_the_link() {
    let plan = plan("streamed.yaml --board my-card.yaml");
    let bump = kernel(&plan, "bump");
    holds(
        &plan,
        json!({"clock_mhz": 225, "kernels": [{"limited_by": "host_link", "buffer_sets": 1}]}),
    );
    assert!(number(&bump["jobs_per_second"]) * 4096.0 <= 0.5e9);
}

#[test]
fn targets_and_weights_settle_the_cores() {
    for (board, cores) in [("u50", [2, 5, 3]), ("u280", [1, 3, 2])] {
        let plan = plan(&format!("goals.yaml --board {board}"));
        let kernels = cores.map(|cores| json!({"cores": cores, "limited_by": "target"}));
        holds(&plan, json!({"kernels": kernels}));
    }
}

#[test]
fn a_pipeline_is_one_kernel() {
    for (board, replicas) in [("u50", 2), ("u280", 4)] {
        let plan = plan(&format!("pipeline.yaml --board {board}"));
        holds(&plan, json!({"kernels": [{"name": "detect", "instances": [{"slr": 1}]}]}));
        let detect = kernel(&plan, "detect");
        // `at_end` adds 4 to a batch, and the broadcast doubles it.
        let buffers = [
            ("readings", "in", "uint", 32, 256),
            ("count", "in", "uint", 32, 1),
            ("found", "out", "uint", 32, 260),
            ("found_count", "out", "uint", 32, 1),
            ("copies", "out", "uint", 32, 512),
            ("copies_count", "out", "uint", 32, 1),
        ];
        has_buffers(detect, &buffers);
        has_arguments(detect, "parse_offset sift_offset spread_offset close_offset");

        let pipeline = &detect["pipeline"];
        lists(&pipeline["connections"], json!({"from": "parse.y", "depth": 512}));
        for (name, replicas, dispatch, gather) in [
            ("remember", replicas, "key", "non_blocking"),
            ("sift", 2, "round_robin", "non_blocking"),
            ("spread", 2, "broadcast", "blocking"),
        ] {
            let expected = json!({"replicas": replicas, "dispatch": dispatch, "gather": gather});
            holds(named(&pipeline["kernels"], name), expected);
        }
    }
}

#[test]
fn the_key_of_a_dispatch_reaches_the_verilog() {
    keys_reach_the_verilog("0.1.0", "pipeline.yaml", &[("key: [0, 6]", "key: [1, 5]")]);
}

#[test]
fn a_cluster_places_kernels_and_protects_its_enclave() {
    let project = Project::new("0.1.0");
    let nodes = project.json("build cluster.yaml --board cloudfpga -o nodes");
    holds(
        &nodes,
        json!({"nodes": [{"kernels": ["third"]}, {"kernels": ["second"]}, {"kernels": ["first"]}]}),
    );
    lists(&nodes["links"], json!({"from_node": 2, "to_node": 1, "protection": "confidential"}));
    lists(&nodes["links"], json!({"from_node": 1, "to_node": 0, "protection": "none"}));
    assert_eq!(transfer(kernel(&nodes, "chain"), "x")["protection"], "authenticated");
    project.has_files("nodes", "plan.json node0/plan.json node2/plan.json host/Makefile");

    let cards = project.json("build cluster.yaml --board u50 -o cards");
    holds(
        &cards,
        json!({
            "nodes": [{"kernels": ["third"]}, {"kernels": ["first", "second"]}],
            "links": [{"from_node": 1, "to_node": 0}],
        }),
    );

    project.replace("cluster.yaml", "    releases: [second]\n", "");
    project.olympus("build cluster.yaml --board u50").exits(2).says("confidential-flow");
}

#[test]
fn protected_buffers_get_their_keys() {
    let plan = plan("protected.yaml --board u50");
    let (video, bump) = (kernel(&plan, "video"), kernel(&plan, "bump"));
    assert_eq!(transfer(video, "x")["protection"], "none");
    assert_eq!(transfer(video, "y")["protection"], "confidential");
    has_arguments(video, "olympus_y_store_key");
    assert_eq!(transfer(bump, "samples")["protection"], "authenticated");
    has_arguments(bump, "olympus_samples_load_key olympus_samples_store_key");
}

#[test]
fn a_built_in_kernel_takes_parameters_and_pins() {
    let plan = plan("built-in.yaml --board u50");
    let smooth = kernel(&plan, "smooth");
    holds(smooth, json!({"cores": 1, "buffer_sets": 2, "instances": [{"slr": 1}]}));
    let buffers = [
        ("x", "in", "float32", 32, 200),
        ("y", "out", "float32", 32, 200),
        ("n", "in", "uint", 32, 1),
    ];
    has_buffers(smooth, &buffers);
}

#[test]
fn every_shipped_board_takes_the_same_file() {
    let project = Project::new("0.1.0");
    for (boards, clock_mhz, top) in [
        ("u50 u200 u280 u55c", 300.0, "demo_blend"),
        ("zcu102 zcu104", 200.0, "demo_zynq"),
        ("pynq-z1", 100.0, "demo_zynq"),
        ("ad9v3 oc-accel ad9h3 ad9h7", 201.42, "action_wrapper"),
    ] {
        for board in boards.split(' ') {
            let plan = project.json(&format!("build blend.yaml --board {board}"));
            holds(&plan, json!({"clock_mhz": clock_mhz, "tops": [top]}));
        }
    }
}

#[test]
fn the_keys_of_0_2_0_are_obeyed() {
    let plan = Project::new("0.2.0").json("build ports.yaml --board u50");
    has_buffers(
        kernel(&plan, "video"),
        &[("x", "in", "int", 12, 64), ("y", "out", "uint", 12, 64)],
    );
    lists(&kernel(&plan, "parts")["buffers"], json!({"name": "grid", "elements": 6}));
    holds(kernel(&plan, "echo"), json!({"units": 1, "cores": 1, "latency": 8}));
    let edits = [
        ("read_stages: free", "read_stages: enabled"),
        ("read_latency: 2", "read_latency: 3"),
        ("read_during_write: new", "read_during_write: old"),
    ];
    keys_reach_the_verilog("0.2.0", "ports.yaml", &edits);
}
