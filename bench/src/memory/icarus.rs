//! Plays traffic into many memories in one run of Icarus, which also tracks unknown values.

use std::collections::BTreeMap;

use olympus_ir::OutputFile;
use olympus_ir::memory::{BankPlan, PortSignal};
use olympus_testkit::{Scratch, run, tool};

use super::macro_models;
use super::traffic::{Bits, Traffic};

/// A plan, and the Verilog that is meant to build it.
#[derive(Clone, Debug)]
pub struct Subject {
    pub plan: BankPlan,
    pub top: String,
    /// The top module and all that it instantiates.
    pub files: Vec<OutputFile>,
}

impl Subject {
    pub fn new(plan: BankPlan, top: &str) -> Self {
        let module = olympus_mnemosyne::netlist(&plan, top);
        let mut files = olympus_ip_library::blocks_used_by([&module]);
        let shapes: BTreeMap<_, _> =
            plan.blocks.iter().map(|block| (&block.shape.primitive, &block.shape)).collect();
        files.extend(macro_models(shapes.into_values()));
        files.push(OutputFile::from(&module));
        Self { plan, top: top.to_owned(), files }
    }

    /// The name and width of each output, or of each input but the clock.
    fn signals(&self, outputs: bool) -> Vec<(String, usize)> {
        let mut signals = Vec::new();
        for array in &self.plan.problem.arrays {
            for port in &array.ports {
                let wanted = |signal: &_| (*signal == PortSignal::ReadData) == outputs;
                signals.extend(port.signals().into_iter().filter(wanted).map(|signal| {
                    (array.signal_name(port, signal), array.signal_width(port, signal) as usize)
                }));
            }
        }
        signals
    }

    /// A module that plays the file `<top>.in`, and prints the outputs to `<top>.out`.
    fn bench(&self, cycles: usize) -> String {
        let mut connections = String::new();
        let [inputs, outputs] = [(false, "in"), (true, "out")].map(|(outputs, bus)| {
            self.signals(outputs).iter().fold(0, |low, (name, width)| {
                connections += &format!(",\n    .\\{name} ({bus}[{low} +: {width}])");
                low + width
            })
        });
        let top = &self.top;
        // The outputs are sampled under the next cycle's inputs, which must not affect them.
        format!(
            "module {top}_bench;\n  reg clk = 0;\n  reg [{inputs}-1:0] in, lines [0:{cycles}-1];\n  \
             wire [{outputs}:0] out;\n  integer cycle, file;\n  \
             {top} u_memory (.clk(clk){connections});\n  \
             initial begin\n    $readmemb(\"{top}.in\", lines);\n    \
             file = $fopen(\"{top}.out\", \"w\");\n    #1 in = lines[0];\n    \
             for (cycle = 1; cycle <= {cycles}; cycle = cycle + 1) begin\n      \
             #1 clk = 1;\n      #1 clk = 0; in = lines[cycle % {cycles}];\n      \
             #1 $fdisplay(file, \"%b\", out);\n    end\n    $fclose(file);\n  end\nendmodule\n"
        )
    }

    fn compare(&self, expected: &[Bits], printed: &str) -> Outcome {
        assert_eq!(printed.lines().count(), expected.len(), "{} ran to the end", self.top);
        let (signals, mut checked_reads) = (self.signals(true), 0);
        for (cycle, (line, expected)) in printed.lines().zip(expected).enumerate() {
            let (found, mut low): (Bits, usize) = (line.bytes().rev().collect(), 0);
            for (name, width) in &signals {
                let (found, wanted) = (&found[low..low + width], &expected[low..low + width]);
                low += width;
                checked_reads += usize::from(wanted.iter().any(|&bit| bit != b'x'));
                if found
                    .iter()
                    .zip(wanted)
                    .any(|(found, &wanted)| wanted != b'x' && *found != wanted)
                {
                    let (top, found, wanted) = (&self.top, text(found), text(wanted));
                    let fault =
                        format!("{top}: {name} is {found} after cycle {cycle}, not {wanted}");
                    return Outcome { checked_reads, fault: Some(fault) };
                }
            }
        }
        Outcome { checked_reads, fault: None }
    }
}

#[derive(Clone, Debug)]
pub struct Outcome {
    /// For how many cycles of how many ports the ideal memories had an answer.
    pub checked_reads: usize,
    /// The first difference.
    pub fault: Option<String>,
}

fn text(bits: &[u8]) -> String {
    bits.iter().rev().map(|&bit| char::from(bit)).collect()
}

/// Compares each of `subjects` with ideal private memories for `cycles` cycles.
pub fn simulate(subjects: &[Subject], cycles: usize) -> Vec<Outcome> {
    let scratch = Scratch::new();
    let (mut benches, mut sources, mut expected) = (String::new(), BTreeMap::new(), Vec::new());
    for (seed, subject) in (0..).zip(subjects) {
        let traffic = Traffic::new(&subject.plan, seed, cycles);
        let lines: String = traffic.inputs.iter().map(|line| text(line) + "\n").collect();
        scratch.write(&format!("{}.in", subject.top), lines);
        benches += &subject.bench(cycles);
        sources.extend(subject.files.iter().map(|file| (&file.path, &file.contents)));
        expected.push(traffic.outputs);
    }
    scratch.write("benches.v", benches);
    let paths = sources.iter().map(|(path, contents)| scratch.write(path, contents));
    let mut compile = tool("iverilog");
    run(compile.current_dir(scratch.root()).args(["-o", "all"]).args(paths).arg("benches.v"))
        .succeeds();
    run(tool("vvp").current_dir(scratch.root()).args(["-n", "all"])).succeeds();
    let outcome = |(subject, expected): (&Subject, &Vec<Bits>)| {
        subject.compare(expected, &scratch.read(&format!("{}.out", subject.top)))
    };
    subjects.iter().zip(&expected).map(outcome).collect()
}
