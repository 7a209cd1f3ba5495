//! Systems around `scripted.v`, and the scripts that it runs.

use olympus_ir::system::System;
use olympus_ir::{Diagnostic, Diagnostics};
use olympus_sim::bare::{BareCore, Reference};
use olympus_sim::data::{DataOptions, Stimulus};
use olympus_testkit::{Scratch, cache};

const SYSTEM: &str = "\
name: test
kernels:
  - name: s
    top: scripted
    sources: [scripted.v]
    resources: {lut: 300, ff: 40}
    latency: 11
    arrays:
      - {name: k, height: 2, role: const}
      - {name: x, height: 2, role: in, type: int}
      - {name: a, height: 3, role: temp}
      - {name: b, height: 3, role: temp}
      - {name: y, height: 1, role: out, full: true, type: int}
      - {name: z, height: 2, role: out}
    scalars:
      - {name: script}
      - {name: offset, per: job, default: 0, range: [0, 100]}
    units: 1
    cores: 2
    buffer_sets: 2
";

/// A folder with `system.yaml`, whose edges are written like `a b a, x b b`: two arrays and a type.
pub fn project(edges: &str) -> Scratch {
    let edges = edges.split_terminator(", ").map(|edge| {
        let words: Vec<&str> = edge.split(' ').collect();
        format!("{{compatibility: [{}, {}], type: {}}}", words[0], words[1], words[2])
    });
    let scratch = Scratch::new();
    scratch.write("scripted.v", include_str!("scripted.v"));
    scratch.write(
        "system.yaml",
        format!("{SYSTEM}    edges: [{}]\n", edges.collect::<Vec<_>>().join(", ")),
    );
    scratch
}

/// The `--set` for steps such as `read x0, write a0 + peek b1, -, hang`, one for each cycle.
///
/// A peek is a needless read, `calls` adds the number of earlier calls, and `A` is `a`'s port 1.
pub fn script(steps: &str) -> String {
    let slot = |slot: &str| {
        let (operation, place) = slot.split_once(' ').unwrap_or((slot, "k0"));
        let operations = ["-", "read", "peek", "write", "calls", "hang", "finish"];
        let operation = operations.iter().position(|known| *known == operation).unwrap();
        operation << 8
            | "kxabyzA".find(&place[..1]).unwrap() << 4
            | place[1..].parse::<usize>().unwrap()
    };
    let step = |step: &str| step.rsplit(" + ").fold(0, |slots, next| slots << 12 | slot(next));
    let digits: String = steps.rsplit(", ").map(|next| format!("{:06x}", step(next))).collect();
    format!("s.script=0x{digits}")
}

pub fn read(project: &Scratch) -> System {
    olympus_read::system(&project.path("system.yaml"), "u50").unwrap().0
}

/// Runs four jobs of `steps` on the bare core, and hands over the stimulus and the outcome.
pub fn on_bare_core<T>(
    project: &Scratch,
    steps: &str,
    judge: impl FnOnce(&Stimulus, Result<Reference, Diagnostic>) -> T,
) -> T {
    let system = read(project);
    let options =
        DataOptions { scalars: vec![script(steps).parse().unwrap()], ..Default::default() };
    let stimulus = &Stimulus::gather(&system.interfaces(), &options, 1, &[4]).unwrap()[0];
    let core = BareCore::compile(system.kernels[0].cores()[0], &cache()).unwrap();
    judge(stimulus, Reference::new(&core, &stimulus.batch, true, Some(1000)))
}

/// The first line of each message.
pub fn headlines(diagnostics: Vec<Diagnostic>) -> Vec<String> {
    let headline = |diagnostic| Diagnostics::from(diagnostic).to_string().lines().take(1).collect();
    diagnostics.into_iter().map(headline).collect()
}

pub fn words(bytes: &[u8]) -> Vec<i16> {
    bytes.chunks(2).map(|word| i16::from_le_bytes([word[0], word[1]])).collect()
}

pub fn bytes(words: &[i16]) -> Vec<u8> {
    words.iter().flat_map(|word| word.to_le_bytes()).collect()
}
