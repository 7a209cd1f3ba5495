//! What a script reads: the keys of `--json`, and the exit statuses.

use serde_json::{Value, json};

use crate::{Project, each, holds, lists, named, number};

/// Asserts that `actual` has each key of `model`, with a value of the same kind.
fn has_the_form_of(actual: &Value, model: &Value, path: &str) {
    let kind = std::mem::discriminant::<Value>;
    assert!(kind(actual) == kind(model), "`{path}` is {actual}, and was {model}");
    match model {
        Value::Object(keys) => {
            for (key, model) in keys {
                let path = format!("{path}.{key}");
                has_the_form_of(actual.get(key).expect(&path), model, &path);
            }
        }
        Value::Array(entries) => {
            assert!(each(actual).len() > 0, "`{path}` is empty");
            each(actual).for_each(|entry| has_the_form_of(entry, &entries[0], path));
        }
        _ => {}
    }
}

#[test]
fn a_plan_has_every_key_that_a_stored_one_has() {
    let project = Project::new("0.1.0");
    let plan = project.json("build blend.yaml --board u50 --clock-mhz 200");
    let parse = |path| serde_json::from_str::<Value>(&project.read(path)).unwrap();
    has_the_form_of(&plan, &parse("output/plan.json"), "");
    assert_eq!(plan, parse("build/demo-u50/plan.json"));

    holds(
        &plan,
        json!({
            "system": "demo", "board": "u50", "clock_mhz": 200, "sharing": true,
            "tops": ["demo_blend"], "used": {"dsp": 2}, "masters": {"used": 1},
            "kernels": [{
                "name": "blend", "latency": 33, "units": 1, "cores": 1, "buffer_sets": 2,
                "limited_by": "pinned",
                "designs": [{"top": "demo_blend", "cores": 1, "buffer_sets": 2}],
                "instances": [{"name": "demo_blend_1", "top": "demo_blend"}],
            }],
        }),
    );
    let id = plan["plan_id"].as_str().unwrap();
    assert!(id.len() == 8 && u32::from_str_radix(id, 16).is_ok(), "{id}");
    let blend = &plan["kernels"][0];
    let clock = number(&blend["jobs_per_second"]) * number(&blend["designs"][0]["cycles_per_job"]);
    assert!((clock / 200e6 - 1.0).abs() < 0.01, "{clock}");
    for (name, offset) in
        [("olympus_status", 0x40), ("olympus_jobs", 0x48), ("olympus_transfer", 0x50), ("w", 0x58)]
    {
        assert_eq!(named(&blend["arguments"], name)["offset"], offset);
    }

    project.has_files(
        "build/demo-u50",
        "report.html olympus-manifest.json rtl/files.f ipxact/demo_blend/component.xml \
         demo_blend.core vivado/Makefile vivado/package_demo_blend.tcl vivado/kernel.xml \
         vivado/link.cfg host/Makefile host/include/olympus.h host/include/demo_host.hpp",
    );
}

#[test]
fn check_names_each_difference() {
    let project = Project::new("0.1.0");
    let check = project.olympus("build helmholtz.yaml --board u50 -o output --check --json");
    let differences = &check.exits(1).json()["differences"];
    lists(differences, json!({"path": "rtl/files.f", "kind": "missing"}));
    lists(differences, json!({"path": "plan.json", "kind": "changed"}));
    lists(differences, json!({"path": "rtl/cores/helmholtz_delay.v", "kind": "stale"}));
}

#[test]
fn bad_input_exits_with_2_and_lists_its_errors() {
    let project = Project::new("0.1.0");
    let refused = |line: &str| project.olympus(&format!("{line} --json")).exits(2).json();
    project.replace("blend.yaml", "height: 8", "hieght: 8");
    for command in ["build", "sim", "explore", "profile"] {
        let printed = refused(&format!("{command} blend.yaml --board u50"));
        assert_eq!(printed["format"], 1);
        lists(&printed["errors"], json!({"code": "unknown-key", "file": "blend.yaml", "line": 13}));
        let model = json!([{"code": "", "message": "", "file": "", "line": 0}]);
        has_the_form_of(&printed["errors"], &model, command);
        assert!(each(&printed["errors"]).any(|error| error["help"][0].is_string()));
    }
    for line in ["boards none", "ip none", "mem --mode batch", "diff output none"] {
        assert!(refused(line)["errors"][0]["message"].is_string(), "{line}");
    }
    lists(&refused("boards none")["errors"], json!({"file": null, "line": null}));

    project.replace("helmholtz.yaml", "lut: 50", "lut: 5000000");
    project.olympus("build helmholtz.yaml --board u50").exits(2).says("does-not-fit");
}

#[test]
fn explore_lists_points_from_the_smallest() {
    let project = Project::new("0.1.0");
    project.replace("helmholtz.yaml", "    cores: 1\n", "");
    project.replace("helmholtz.yaml", "lut: 50", "lut: 10000");
    project.replace("helmholtz.yaml", "latency: 12", "latency: 10000");
    let front = project.json("explore helmholtz.yaml --board pynq-z1");
    let kernel =
        json!({"name": "", "units": 0, "cores": 0, "buffer_sets": 0, "jobs_per_second": 0});
    let used = json!({"lut": 0, "ff": 0, "dsp": 0, "bram18": 0, "uram": 0});
    let point = json!({"jobs_per_second": 0, "area": 0, "used": used, "kernels": [kernel]});
    has_the_form_of(&front["points"], &json!([point]), "points");

    let points = front["points"].as_array().unwrap();
    assert!(points.len() > 1 && points[0]["kernels"][0]["cores"] == 1, "{front}");
    for key in ["jobs_per_second", "area"] {
        assert!(points.is_sorted_by(|a, b| number(&a[key]) < number(&b[key])), "{key}");
    }
    project.has_files("build", "helmholtz-pynq-z1-explore.svg");
}

#[test]
fn boards_lists_and_checks() {
    let project = Project::new("0.1.0");
    let shipped = project.json("boards");
    for (shell, names) in [
        ("alveo", "u50 u200 u280 u55c"),
        ("zynq", "zcu102 zcu104 pynq-z1"),
        ("oc-accel", "ad9v3 ad9h3 ad9h7"),
        ("cloudfpga", "cloudfpga"),
    ] {
        names
            .split(' ')
            .for_each(|name| assert_eq!(named(&shipped["boards"], name)["shell"], shell));
    }

    let own = &project.json("boards my-card.yaml")["boards"][0];
    holds(
        own,
        json!({
            "name": "my-card", "description": "A card with two kinds of memory", "shell": "alveo",
            "part": "xcu50-fsvh2104-2-e", "platform": "my_card_platform", "technology": "xcup",
            "clock_mhz": 225, "max_masters": 6,
            "available": {"lut": 300_000, "ff": 600_000, "dsp": 1500, "bram18": 900, "uram": 100},
            "slrs": [{"dsp": 1000}, {"dsp": 500}],
            "memories": [
                {"name": "FAST", "channels": 4, "bytes_per_channel": 128 << 20,
                 "channel_gb_per_s": 10, "total_gb_per_s": 30},
                {"name": "LARGE", "channels": 2, "total_gb_per_s": 16},
            ],
        }),
    );
    let is_unverified = |figure| each(&own["unverified"]).any(|entry| entry == figure);
    assert!(is_unverified("cost_per_master") && is_unverified("LARGE.channels"));
    assert!(!is_unverified("FAST.channels"));
}

#[test]
fn ip_lists_the_built_in_kernels() {
    let project = Project::new("0.1.0");
    let all = project.json("ip");
    for name in "aes-gcm dtw fir kalman kmeans rlnc-encode rlnc-decode savgol wavelet".split(' ') {
        assert!(number(&named(&all["kernels"], name)["latency"]) > 0.0, "{name}");
    }
    let savgol = project.json("ip savgol --set window=21");
    lists(
        &savgol["kernels"][0]["parameters"],
        json!({"name": "window", "value": 21, "default": 11}),
    );
}

#[test]
fn ip_evaluates_a_users_descriptor() {
    let project = Project::new("0.1.0");
    let gain = |options| {
        project.json(&format!("ip gain --library library {options}"))["kernels"][0].take()
    };
    holds(
        &gain("--set length=100 --set size=large --set taps=triple"),
        json!({
            "name": "gain", "description": "Multiplies by a gain", "latency": 100,
            "resources": {"lut": 116, "ff": 30 + 128 + 3, "dsp": 2, "bram18": 3, "uram": 0},
            "parameters": [
                {"name": "length", "value": 100, "default": 64, "range": [2, 4096],
                 "about": "words in a job"},
                {"name": "size", "value": "large", "default": "small",
                 "choices": ["small", "large"]},
                {"name": "taps", "value": "triple"},
            ],
            "buffers": [
                {"name": "x", "role": "in", "width": 32, "type": "uint", "elements": 100},
                {"name": "y", "role": "out", "width": 32, "type": "uint", "elements": 100},
            ],
            "scalars": [{"name": "gain", "width": 32, "type": "uint", "per": "run",
                         "default": 3, "range": null}],
        }),
    );
    holds(
        &gain(""),
        json!({"latency": 64, "resources": {"lut": 44, "ff": 96, "dsp": 1, "bram18": 0}}),
    );
    project.olympus("ip gain --library library").succeeds().says("Each word of `y`");
    project.olympus("ip gain --library library --set length=7").exits(2).says("must be even");
}

#[test]
fn sim_reports_a_pass_and_a_failure() {
    let project = Project::new("0.1.0");
    project.write("w.bin", [0, 1, 2, 3, 4, 5, 6, 7]);
    project.write("bias.bin", [10, 20]);
    project.write("x.bin", (-8..8).flat_map(i16::to_le_bytes).collect::<Vec<_>>());
    let y = (0..16_i32).map(|i| 5 * (i - 8) + i % 8 + 10 * (1 + i / 8));
    let y: Vec<u8> = y.flat_map(i32::to_le_bytes).collect();
    project.write("y.bin", &y);
    let sim = "sim blend.yaml --board pynq-z1 --input blend.w=w.bin --input blend.x=x.bin \
               --input blend.bias=bias.bin --expect blend.y=y.bin";

    let passed = project.json(&format!(
        "{sim} --set blend.gain=5 --jobs 2 --seed 9 --stall 0.2 --units all --max-cycles 100000 \
         --output blend.y=saved.bin --junit junit.xml"
    ));
    let units = json!([{"instance": "demo_blend_1", "jobs": 2}]);
    let kernel =
        json!({"name": "blend", "passed": true, "jobs": 2, "measured_latency": 33, "units": units});
    holds(&passed, json!({"errors": [], "passed": true, "seed": 9, "kernels": [kernel]}));
    for run in [&passed["kernels"][0], &passed["kernels"][0]["units"][0]] {
        assert!(number(&run["cycles"]) > 66.0 && number(&run["predicted_cycles"]) > 66.0, "{run}");
    }
    assert_eq!(std::fs::read(project.path("saved.bin")).unwrap(), y);
    assert!(project.read("junit.xml").contains("<testcase"));
    project.has_files("build/demo-pynq-z1", "sim/report.html");

    // The default gain gives other results.
    let failed = project.olympus(&format!("{sim} --json")).exits(1).json();
    holds(
        &failed,
        json!({"format": 1, "passed": false, "seed": 1, "kernels": [{"passed": false}]}),
    );

    let sweep =
        project.olympus(&format!("{sim} --seed 4 --seeds 2 --threads 1 --json")).exits(1).json();
    holds(
        &sweep,
        json!({"seed": 4, "seeds": [{"seed": 4, "passed": false}, {"seed": 5, "passed": false}]}),
    );
    assert!(sweep["seeds"][1]["replay"].as_str().unwrap().contains("--seed"));
    assert!(each(&sweep["seeds"][1]["errors"]).len() > 0);
}

#[test]
fn profile_reports_what_it_saw() {
    let project = Project::new("0.1.0");
    let seen =
        project.json("profile blend.yaml --kernel blend --jobs 3 --seed 2 --set blend.gain=2");
    holds(&seen, json!({"proved": false, "kernels": [{"name": "blend", "measured_latency": 33}]}));
    let blend = &seen["kernels"][0];
    assert!(number(&blend["jobs"]) >= 3.0);
    for (name, role) in [("x", "in"), ("t", "temp"), ("y", "out"), ("total", "inout")] {
        let expected =
            json!({"role": role, "height": 8, "needed_height": 8, "depends_on_data": false});
        holds(named(&blend["arrays"], name), expected);
    }
    assert_eq!(named(&blend["arrays"], "y")["full"], true);
    lists(&blend["edges"], json!({"compatibility": ["x", "y"], "type": "a"}));

    project.olympus("profile blend.yaml --max-cycles 10").exits(1);
}
