//! The cores that are routed. All but `scale` are so fast that the logic around them sets the clock.

use olympus_testkit::{Scratch, repository};

#[derive(Clone, Copy, Debug)]
pub enum Core {
    Scale,
    /// Its control and its memories, without its arithmetic.
    Helmholtz,
    /// Passes its input through some temporaries to its output.
    Chain {
        width: u32,
        height: u32,
        temporaries: usize,
        /// Whether the system file says that the core needs no read data held, which is true.
        waives_holds: bool,
    },
}

impl Core {
    pub const TRIVIAL: Self =
        Self::Chain { width: 32, height: 512, temporaries: 0, waives_holds: false };

    /// Writes `system.yaml`, whose last entry is the kernel, and the core's sources.
    pub(super) fn write(self, scratch: &Scratch) {
        match self {
            Self::Scale => {
                scratch.copy_from(&repository("examples/scale"), "");
            }
            Self::Helmholtz => {
                scratch.copy_from(&repository("examples/helmholtz"), "");
                scratch.write("rtl/helmholtz_datapath.v", include_str!("helmholtz_datapath.v"));
                scratch.replace(
                    "system.yaml",
                    "lut: 13980, ff: 16104, dsp: 66",
                    "lut: 900, ff: 900",
                );
            }
            Self::Chain { width, height, temporaries, waives_holds } => {
                scratch.write("pass.v", include_str!("pass.v"));
                scratch.write("chain.v", chain_verilog(width, height, temporaries + 1));
                scratch.write("system.yaml", chain_yaml(height, temporaries + 1, waives_holds));
            }
        }
    }
}

fn chain_yaml(height: u32, passes: usize, waives_holds: bool) -> String {
    let hold = if waives_holds { "unused" } else { "needed" };
    let latency = passes as u32 * (height + 3);
    let role = |array| match array {
        0 => "in",
        _ if array == passes => "out, full: true",
        _ => "temp",
    };
    let arrays = (0..=passes)
        .map(|a| format!("{{name: a{a}, height: {height}, role: {}, read_hold: {hold}}}", role(a)));
    let stages = (0..passes).map(|pass| format!("[a{pass}, a{}]", pass + 1));
    format!(
        "name: routed\nkernels:\n  - name: chain\n    top: chain\n    sources: [pass.v, chain.v]\n    \
         latency: {latency}\n    resources: {{lut: 200, ff: 200}}\n    arrays: [{}]\n    \
         stages: [{}]\n    scalars: [{{name: key, default: 5}}]\n",
        arrays.collect::<Vec<_>>().join(", "),
        stages.collect::<Vec<_>>().join(", "),
    )
}

/// Pass `n` reads the array `a<n>`, and writes the next. Each array has one port.
fn chain_verilog(width: u32, height: u32, passes: usize) -> String {
    let address = format!("[{}:0]", height.next_power_of_two().ilog2() - 1);
    let data = format!("[{}:0]", width - 1);
    let (mut ports, mut body) = (String::new(), String::new());
    for n in 0..=passes {
        ports += &format!(",\n  output {address} a{n}_address0, output a{n}_ce0");
        body += &format!(
            "  wire read{n}, go{n}; wire {address} from{n}, to{n};\n  \
             assign a{n}_ce0 = read{n} || a{n}_we0;\n  \
             assign a{n}_address0 = a{n}_we0 ? to{n} : from{n};\n"
        );
        match n {
            0 => body.insert_str(0, "  wire a0_we0 = 1'b0;\n"),
            _ => ports += &format!(", output a{n}_we0, output {data} a{n}_d0"),
        }
    }
    for (n, next) in (0..passes).zip(1..) {
        ports += &format!(",\n  input {data} a{n}_q0");
        body += &format!(
            "  pass #({width}, {height}) u_pass{n} (ap_clk, ap_rst, go{n}, go{next}, key, read{n}, \
             from{n}, a{n}_q0, a{next}_we0, to{next}, a{next}_d0);\n"
        );
    }
    format!(
        "module chain (\n  input ap_clk, input ap_rst, input ap_start, input {data} key,\n  \
         output ap_done, output ap_idle, output ap_ready{ports}\n);\n{body}  reg busy_q;\n  \
         always @(posedge ap_clk) busy_q <= !ap_rst && (busy_q ? !ap_done : ap_start);\n  \
         assign {{to0, read{passes}, from{passes}}} = {{from0, 1'b0, to{passes}}};\n  \
         assign go0 = ap_start && !busy_q;\n  assign ap_idle = !ap_start && !busy_q;\n  \
         assign {{ap_done, ap_ready}} = {{2{{go{passes}}}}};\nendmodule\n"
    )
}
