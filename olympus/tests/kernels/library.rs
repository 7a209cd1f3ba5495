//! `ip:`, `parameters:`, `libraries:` and `olympus ip`.

use olympus_testkit::{Outcome, Scratch, repository, run, tool};

const DESCRIPTOR: &str = "\
description: Multiplies by a gain
parameters:
  - {name: words, default: 64, range: [64, 64]}
  - {name: step, default: small, choices: {small: 3, large: 1000}}
let: {last: words - 1}
core:
  name: gain
  top: scale
  resources: {lut: $(max(33, step)), dsp: 3}  # $(a comment is left alone
  latency: $(last + 3)
  arrays:
    - {name: x, height: $(words), role: in}
    - {name: y, height: $(words), role: out, full: true}
  scalars: [{name: gain, default: $(step)}]
";

fn build(scratch: &Scratch, system: &str) -> Outcome {
    scratch.write("system.yaml", format!("name: top\n{system}"));
    scratch.olympus(&["build", "system.yaml", "--board=pynq-z1", "--json"])
}

fn with_own_library() -> Scratch {
    let scratch = Scratch::new();
    scratch.write("mine/gain/kernel.yaml", DESCRIPTOR);
    let core = std::fs::read(repository("examples/scale/scale.v")).unwrap();
    scratch.write("mine/gain/scale.v", core);
    scratch
}

#[test]
fn every_kernel_has_a_page_and_an_example_and_builds_from_its_bare_name() {
    let scratch = Scratch::new();
    let listing = scratch.olympus(&["ip", "--json"]).succeeds().json();
    for kernel in listing["kernels"].as_array().unwrap() {
        let name = kernel["name"].as_str().unwrap();
        assert!(scratch.olympus(&["ip", name]).succeeds().stdout.starts_with(&format!("# {name}")));
        assert!(repository(&format!("examples/{name}/system.yaml")).is_file(), "{name}");
        build(&scratch, &format!("kernels: [{{name: k, ip: {name}}}]")).succeeds();
    }
}

#[test]
fn two_settings_of_one_kernel_share_their_blocks() {
    let scratch = Scratch::new();
    let system = "kernels: [{name: a, ip: savgol}, {name: b, ip: savgol, parameters: {window: 5}}]\n\
                  boards: {pynq-z1: {kernels: {b: {parameters: {window: 7}}}}}";
    build(&scratch, system).succeeds();
    let rtl = |file: &str| scratch.read(&format!("build/top-pynq-z1/rtl/{file}"));
    assert_eq!(rtl("files.f").matches("olympus_float_dot.v").count(), 1);
    let window = |kernel: &str| {
        let wrapper = rtl(&format!("cores/olympus_core_{kernel}.v")).replace(' ', "");
        wrapper.lines().find(|line| line.contains(".WINDOW")).unwrap().to_owned()
    };
    assert_eq!([window("a"), window("b")], [".WINDOW(11),", ".WINDOW(7),"]);
}

#[test]
fn a_folder_of_the_users_is_a_library() {
    let scratch = with_own_library();
    let arguments = ["ip", "gain", "--library=mine", "--set=step=large", "--json"];
    let kernel = &scratch.olympus(&arguments).succeeds().json()["kernels"][0];
    assert_eq!([&kernel["resources"]["lut"], &kernel["latency"]], [1000, 66]);
    assert_eq!(kernel["scalars"][0]["default"], 1000);
    build(&scratch, "libraries: [mine]\nkernels: [{name: k, ip: gain}]").succeeds();
}

#[test]
fn a_kernel_of_the_users_brings_its_own_python_calls() {
    let (scratch, system) =
        (with_own_library(), "libraries: [mine]\nkernels: [{name: k, ip: gain}]");
    scratch.replace("mine/gain/kernel.yaml", "core:", "calls: [amplify]\ncore:");
    scratch.write("mine/gain/calls.py", "def amplifier(): ...");
    build(&scratch, system).exits(2).says("defines no `amplify`");
    let module = "from ..runtime.built import find\ndef amplify(): return find('gain', step='small')['words']";
    scratch.write("mine/gain/calls.py", module);
    build(&scratch, system).succeeds();
    let mut python = tool("python3");
    python.current_dir(scratch.path("build/top-pynq-z1/host/python"));
    run(python.args(["-c", "import top_host; print(top_host.amplify())"])).succeeds().says("64");
}

#[test]
fn faults_of_a_system_file_are_refused_at_their_line() {
    let scratch = Scratch::new();
    for (entry, message) in [
        ("ip: savgl", "did you mean `savgol`?"),
        ("ip: savgol, parameters: {windw: 3}", "did you mean `window`?"),
        ("ip: savgol, parameters: {window: 1000}", "from 1 to 127"),
        ("ip: savgol, parameters: {window: 3}", "`window` is 3, `order` is 3"),
        ("ip: savgol, top: core", "brings its own `top`"),
        ("ip: savgol, scalars: [{name: n, default: 3}]", "out of range"),
        ("ip: savgol, scalars: [{name: m}]", "no scalar `m`"),
        ("top: core, parameters: {window: 3}", "only a library kernel"),
    ] {
        let outcome = build(&scratch, &format!("kernels: [{{name: k, {entry}}}]"));
        outcome.exits(2).says(message).says("system.yaml:2:");
    }
    build(&scratch, "libraries: [none]\nkernels: [{name: k, ip: savgol}]").exits(2).says("`none`");
}

#[test]
fn faults_of_a_descriptor_are_refused_at_their_line() {
    for (old, new, message, line) in [
        ("$(last + 3)", "$(lost + 3)", "`lost` is not known", 10),
        ("$(last + 3)", "$(last + 3", "does not close it", 10),
        ("words - 1", "words / 0", "has no 64-bit value", 5),
        ("default: small", "default: tiny", "unknown value `tiny`", 4),
        ("name: x,", "name: z,", "no array `z`", 12),
        ("core:", "calls: [amplify]\ncore:", "has no `calls.py`", 6),
        ("core:", "instead: {when: lost, core: {}}\ncore:", "`lost` is not known", 6),
        ("core:", "verilog: {DEPTH: words}\ncore:", "no parameter `DEPTH`", 9),
    ] {
        let scratch = with_own_library();
        scratch.replace("mine/gain/kernel.yaml", old, new);
        let outcome = build(&scratch, "libraries: [mine]\nkernels: [{name: k, ip: gain}]");
        outcome.exits(2).says(message).says(&format!("kernel.yaml:{line}:"));
    }
}
