//! From a system file and its cores to a checked system, or to messages.

mod accepted;
mod archives;
mod graph;
mod import;
mod import_types;
mod ineffective;
mod messages;
mod numbers;
mod packaged;
mod read_latency;
mod sources;
mod vhdl;

use olympus_ir::Diagnostics;
use olympus_ir::system::{CoreSpec, System};
use olympus_testkit::Scratch;

const SYSTEM: &str = "\
name: demo
kernels:
  - name: k
    top: core
    sources: [hls/*.v]
    latency: 20
    arrays:
      - {name: x, height: 16, role: in}
      - {name: t, height: 16, role: temp}
      - {name: y, height: 16, role: out}
    scalars:
      - {name: n, default: 3}
";

const CORE: &str = "\
module core (
  input ap_clk, ap_rst, ap_start,
  output ap_done, ap_idle, ap_ready,
  output [3:0] x_address0, output x_ce0, input [31:0] x_q0,
  output [3:0] t_address0, output t_ce0, t_we0, output [7:0] t_d0, input [7:0] t_q0,
  output [3:0] y_address0, output y_ce0, y_we0, output [7:0] y_d0,
  input [7:0] n
);
  assign y_d0 = t_q0;
endmodule
";

const REPORT: &str = "\
<profile><UserAssignments>
<TopModelName>core</TopModelName>
<Part>xc7z020clg484-1</Part><TargetClockPeriod>10.00</TargetClockPeriod>
</UserAssignments><PerformanceEstimates><SummaryOfOverallLatency>
<Worst-caseLatency>106</Worst-caseLatency>
</SummaryOfOverallLatency></PerformanceEstimates>
<AreaEstimates><Resources><DSP>3</DSP><FF>61</FF><LUT>52</LUT></Resources></AreaEstimates></profile>
";

/// A good project, to be changed by a test.
struct Project(Scratch);

impl Project {
    fn new() -> Self {
        let project = Self(Scratch::new());
        project.file("system.yaml", SYSTEM).file("hls/core.v", CORE).file("csynth.xml", REPORT)
    }

    fn file(self, path: &str, contents: impl AsRef<[u8]>) -> Self {
        self.0.write(path, contents);
        self
    }

    /// Replaces the first `old` in the system file.
    #[track_caller]
    fn yaml(self, old: &str, new: &str) -> Self {
        self.0.replace("system.yaml", old, new);
        self
    }

    /// Adds a key to the kernel.
    fn key(self, line: &str) -> Self {
        self.yaml("    arrays:", &format!("    {line}\n    arrays:"))
    }

    /// Adds to the end of the system file.
    fn append(self, text: &str) -> Self {
        let whole = self.0.read("system.yaml") + text;
        self.file("system.yaml", whole)
    }

    /// Adds a kernel like the first.
    fn second_kernel(self, name: &str, sources: &str) -> Self {
        let kernel = SYSTEM.split_once("kernels:\n").unwrap().1;
        self.append(
            &kernel.replace("name: k", &format!("name: {name}")).replace("hls/*.v", sources),
        )
    }

    fn with_report(self) -> Self {
        self.yaml("latency: 20", "report: csynth.xml")
    }

    /// Replaces every `old` in the core.
    #[track_caller]
    fn verilog(self, old: &str, new: &str) -> Self {
        let core = self.0.read("hls/core.v");
        assert!(core.contains(old), "the core has no `{old}`");
        self.file("hls/core.v", core.replace(old, new))
    }

    fn ports(self, ports: &str) -> Self {
        self.verilog("\n);", &format!(",\n  {ports}\n);"))
    }

    fn body(self, text: &str) -> Self {
        self.verilog("endmodule", &format!("  {text}\nendmodule"))
    }

    fn read_for(&self, board: &str) -> Result<(System, Diagnostics), Diagnostics> {
        olympus_read::system(&self.0.path("system.yaml"), board)
    }

    #[track_caller]
    fn system(&self) -> System {
        self.read_for("u50").unwrap_or_else(|errors| panic!("{errors}")).0
    }

    /// Asserts that the project is refused with `words`.
    #[track_caller]
    fn is_refused(&self, words: &str) {
        let errors = self.render(&self.read_for("u50").unwrap_err());
        assert!(errors.contains(words), "no `{words}` in\n{errors}");
    }

    #[track_caller]
    fn kernel(&self) -> CoreSpec {
        self.system().kernels[0].cores()[0].clone()
    }

    /// `messages` as they would be printed inside the project's folder.
    fn render(&self, messages: &Diagnostics) -> String {
        messages.to_string().replace(&format!("{}/", self.0.root().display()), "")
    }
}
