//! The files and options of Mnemosyne and ESP, through `olympus mem`.

use serde_json::{Value, json};

use crate::{Project, each, holds, lists, number};

fn project() -> Project {
    Project::new("0.1.0/memories")
}

/// The names in the port list of `module`.
fn ports<'v>(verilog: &'v str, module: &str) -> Vec<&'v str> {
    let (_, rest) = verilog.split_once(&format!("module {module} (")).expect(module);
    let lines = rest.split_once(");").unwrap().0.lines();
    let code = lines.map(|line| line.split("//").next().unwrap());
    code.filter_map(|line| line.split([' ', ',']).rfind(|word| !word.is_empty())).collect()
}

#[test]
fn arrays_and_a_graph_give_a_folder() {
    let project = project();
    let plan = project.json(
        "mem --name one --acc-config arrays.yaml --input-cgraph graph.yaml --use bram -o out",
    );
    holds(&plan, json!({"top": "one_PLM", "uram": 0, "lutram": 0}));
    let blocks = number(&plan["bram18"]);
    assert!(number(&plan["lower_bound_bram18"]) <= blocks && blocks <= 4.0, "{plan}");
    assert!(plan["optimal"].is_boolean());
    assert_eq!(each(&plan["units"]).map(|unit| number(&unit["bram18"])).sum::<f64>(), blocks);

    assert_eq!(serde_json::from_str::<Value>(&project.read("out/plan.json")).unwrap(), plan);
    project.has_files("out", "rtl/files.f bank_map.svg ipxact/one_PLM/component.xml");
    let verilog: String = project.files("out/rtl").into_values().collect();
    let ports = ports(&verilog, "one_PLM");
    for pin in "clk one_buf_WEM1 one_buf_Q3 one_window_A2 one_lut_D0 one_lut_Q0".split(' ') {
        assert!(ports.contains(&pin), "{pin}");
    }
}

#[test]
fn a_file_of_options_names_the_outputs() {
    let project = project();
    let plan = project.json("mem --config pair.cfg");
    holds(&plan, json!({"top": "pair_PLM", "bram18": 1, "primitives": {"RAMB18E1": 1}}));
    project.has_files("", "verilog/memories.v verilog/pair_PLM.svg exports/component.xml");
    assert_eq!(ports(&project.read("verilog/top.v"), "pair_top"), ["clk", "go"]);
}

#[test]
fn mnemosynes_other_options_are_taken() {
    let project = project();
    let plan = project.json(
        "mem --name pair --acc-config pair.yaml --input-cgraph pair-graph.yaml --tech xcu \
         --use bram --disable-optimization ADDRESS_SPACE --hold-reads off --mask-bits 8 \
         --generate-top-plm 1 --scenario scenario.yaml -v 1",
    );
    assert_eq!(plan["bram18"], 2);
    project.has_files("", "output/mem_pair_rtl.v output/pair_PLM.svg results.xml");
}

#[test]
fn accelerators_of_a_list_share_words() {
    let plan = project().json("mem --name two --acc-list list.yaml --use bram");
    holds(&plan, json!({"top": "two_PLM", "bram18": 2}));
}

#[test]
fn batch_mode_builds_one_array() {
    let project = project();
    let batch =
        |options| project.json(&format!("mem --mode batch --name ram --interfaces w,r {options}"));
    holds(&batch("--width 64 --height 4096 --use uram"), json!({"uram": 1, "bram18": 0}));
    let small = batch("--width 8 --height 4 --use lutram --init_file lut.init");
    assert!(number(&small["lutram"]) > 0.0 && small["bram18"] == 0);

    let filled = project.read("output/mem_ram_rtl.v");
    project.replace("lut.init", "10100101", "10100100");
    batch("--width 8 --height 4 --use lutram --init_file lut.init");
    assert!(project.read("output/mem_ram_rtl.v") != filled, "the contents are left out");
}

#[test]
fn a_library_of_macros_is_used() {
    let project = project();
    let plan = project
        .json("mem --name pair --acc-config pair.yaml --memlib macros.yaml --export CTOSIP -o out");
    holds(&plan, json!({"primitives": {"sram_512x32": 2}, "area": 15_001}));
    project.has_files("out", "rtl/macros/sram_512x32.v");
    assert!(project.read("out/export/ctosip.xml").contains("sram_512x32.lib"));
}

#[test]
fn esps_list_gives_its_modules() {
    let project = project();
    let command = "mem --memlist memlist.txt --memlib esp --target-verilog-dir out \
                   --export STRATUSIP --target-export-dir memlib";
    assert_eq!(project.json(command)["top"], "memlist_PLM");
    let pins = "CLK CE0 A0 D0 WE0 WEM0 CE1 A1 Q1".split(' ').collect::<Vec<_>>();
    assert_eq!(ports(&project.read("out/plain.v"), "plain"), pins);
    assert_eq!(ports(&project.read("out/weights.v"), "weights").last(), Some(&"Q5"));
    project.has_files("memlib", "lookup.bdm lookup.hpp");
}

/// Either upgrade step for byte masks gives the count of 0.1.0 again.
#[test]
fn the_options_of_0_2_0_save_macros() {
    let project = project();
    let command = "mem --memlist memlist.txt --memlib esp";
    let plan = project.json(&format!("{command} --mask-bits word --read-during-write unused"));
    holds(&plan, json!({"primitives": {"sram_512x32": 7}, "area": 700}));
    lists(&plan["units"], json!({"module": "weights", "primitives": {"sram_512x32": 4}}));

    project.write("esp/lib.txt", format!("# mask_bits 1\n{}", project.read("esp/lib.txt")));
    assert_eq!(project.json(command)["primitives"]["sram_512x32"], 7);
}
