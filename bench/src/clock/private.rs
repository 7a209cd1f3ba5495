//! What a unit is compared with: its core, wired straight to a private RAM for each array.

use olympus_ir::OutputFile;
use olympus_ir::system::{Array, CoreSpec};

pub const TOP: &str = "private_rams";

/// The HDL of [`TOP`], for a core that has `ap_ctrl_hs`, scalars and `ap_memory` ports.
pub fn sources(spec: &CoreSpec) -> Vec<OutputFile> {
    let mut module = Module::default();
    module.lead_out("input", "ap_rst", 1);
    module.lead_out("input", "ap_start", 1);
    module.lead_out("output", "ap_done", 1);
    spec.scalars.iter().for_each(|own| module.lead_out("input", &own.name, own.element.width));
    spec.arrays.iter().for_each(|array| module.add_ram(array));
    let Module { ports, body, pins } = module;
    let text = format!(
        "module {TOP} (input ap_clk{ports});\n{body}{} u_core (.ap_clk(ap_clk){pins});\nendmodule\n",
        spec.core.top
    );
    [spec.core.sources.clone(), vec![OutputFile::new("private_rams.v", text)]].concat()
}

#[derive(Default)]
struct Module {
    ports: String,
    body: String,
    /// Those of the core.
    pins: String,
}

impl Module {
    fn port(&mut self, kind: &str, name: &str, width: u32) {
        self.ports += &format!(", {kind} [{}:0] {name}", width - 1);
    }

    fn lead_out(&mut self, direction: &str, pin: &str, width: u32) {
        self.port(direction, pin, width);
        self.pins += &format!(", .{pin}({pin})");
    }

    fn net(&mut self, kind: &str, pin: &str, width: u32) {
        self.body += &format!("{kind} [{}:0] {pin};\n", width - 1);
        self.pins += &format!(", .{pin}({pin})");
    }

    fn when(&mut self, condition: &str, step: &str) {
        self.body += &format!("always @(posedge ap_clk) if ({condition}) {step};\n");
    }

    fn add_ram(&mut self, array: &Array) {
        let (name, width) = (&array.name, array.element.width);
        // Without a rule for collisions, synthesis adds no logic.
        self.body += &format!(
            "(* no_rw_check *) reg [{}:0] {name}_ram [0:{}];\n",
            width - 1,
            array.height - 1
        );
        for port in &array.ports {
            let (enable, word) = (&port.enable, format!("{name}_ram[{}]", port.address.name));
            self.net("wire", enable, 1);
            self.net("wire", &port.address.name, port.address.width);
            if let Some(write) = &port.write {
                self.net("wire", &write.enable.name, 1);
                self.net("wire", &write.data, width);
                self.when(
                    &format!("{enable} && {}", write.enable.name),
                    &format!("{word} <= {}", write.data),
                );
            }
            if let Some(data) = &port.read_data {
                self.net("reg", data, width);
                self.when(enable, &format!("{data} <= {word}"));
            }
        }
        let word = format!("{name}_ram[{name}_at]");
        self.port("input", &format!("{name}_at"), array.ports[0].address.width);
        self.port("input", &format!("{name}_moves"), 1);
        if array.role.is_loaded() {
            self.port("input", &format!("{name}_in"), width);
            self.when(&format!("{name}_moves"), &format!("{word} <= {name}_in"));
        } else if array.role.is_stored() {
            self.port("output reg", &format!("{name}_out"), width);
            self.when(&format!("{name}_moves"), &format!("{name}_out <= {word}"));
        }
    }
}
