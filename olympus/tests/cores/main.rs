//! Small cores with the interfaces and quirks of HLS output, against references in software.

mod alone;
mod buses;
mod float;
mod messages;
mod pins;
mod reads;
mod several;
mod uneven;
mod vhdl;

use olympus_testkit::{Outcome, Scratch, repository, run, tool};

/// A folder with the cores of `rtl/`, a system file, and the data of a simulation.
struct Project {
    scratch: Scratch,
    options: Vec<String>,
}

impl Project {
    /// `kernels` are the lines below `kernels:`.
    fn new(kernels: &str) -> Self {
        let scratch = Scratch::new();
        scratch.copy_from(&repository("olympus/tests/cores/rtl"), "");
        scratch.write("system.yaml", format!("name: t\nkernels:{kernels}"));
        Self { scratch, options: Vec::new() }
    }

    /// Passes `values` of `bytes` each for `array`, by the option `flag`.
    fn data(&mut self, flag: &str, array: &str, bytes: usize, values: &[u64]) {
        let file = format!("{flag}-{array}.bin");
        let data = values.iter().flat_map(|value| value.to_le_bytes().into_iter().take(bytes));
        self.scratch.write(&file, data.collect::<Vec<u8>>());
        self.options.push(format!("--{flag}={array}={file}"));
    }

    /// Gives `array` seeded random elements of `bytes` each, and returns them.
    fn random(&mut self, array: &str, bytes: usize, count: usize) -> Vec<u64> {
        let seed = array.bytes().map(u64::from).sum();
        let next = |state: &u64| Some(state.wrapping_mul(0x5851_f42d_4c95_7f2d).wrapping_add(1));
        let states = std::iter::successors(Some(seed), next).skip(2).take(count);
        let values: Vec<u64> = states.map(|state| state >> (64 - 8 * bytes)).collect();
        self.data("input", array, bytes, &values);
        values
    }

    fn expect(&mut self, array: &str, bytes: usize, values: impl IntoIterator<Item = u64>) {
        self.data("expect", array, bytes, &Vec::from_iter(values));
    }

    fn olympus(&self, command: &str, options: &[&str]) -> Outcome {
        self.scratch
            .olympus(&[&[command, "system.yaml", "--board=u50", "-o", "out"], options].concat())
    }

    fn build(&self) -> Outcome {
        self.olympus("build", &[])
    }

    fn sim(&self) -> Outcome {
        let options = self.options.iter().map(String::as_str).chain(["--stall=0.2"]);
        self.olympus("sim", &Vec::from_iter(options))
    }

    /// Checks that Verilator is silent about the unit of `kernel`, and that Icarus accepts it.
    fn lint(&self, kernel: &str) {
        let (top, files) = (format!("t_{kernel}"), self.scratch.read("out/rtl/files.f"));
        let read = |name, options: &[&str]| {
            let rtl = self.scratch.path("out/rtl");
            run(tool(name).args(options).args(files.lines()).current_dir(rtl)).succeeds()
        };
        let options = ["--lint-only", "-Wall", "--top-module", &top, "cores/waivers.vlt"];
        assert_eq!(read("verilator", &options).stderr, "");
        read("iverilog", &["-g2005", "-t", "null", "-s", &top]);
    }
}
