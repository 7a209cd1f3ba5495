//! The cores that hls4ml makes: each call takes one sample, and gives all of one result.

use std::collections::HashMap;
use std::path::Path;

use olympus_hls::project::{Firmware, stated_size};
use olympus_hls::spec::{Access, CoreArgument};
use olympus_ir::system::Role;
use olympus_schema::read_lossy;

use super::facts::Facts;
use super::locate::{FoundCore, files, parent};

/// The core gives a size as an `unsigned short`.
pub const SIZE_MODULUS: u64 = 1 << 16;

pub struct Network {
    firmware: Option<Firmware>,
    /// The numbers in a sample, by the C name of each argument.
    sizes: HashMap<String, u64>,
}

/// `layer7_out` for `layer7_out_3_V` and `layer7_out_V_V`; `input_1` for `input_1_V`.
fn c_name(port: &str) -> &str {
    match port.find("_out").filter(|_| is_output(port)) {
        Some(at) => &port[..at + "_out".len()],
        None => port.trim_end_matches("_V"),
    }
}

fn is_output(port: &str) -> bool {
    let rest = port.strip_prefix("layer").and_then(|rest| rest.split_once("_out"));
    rest.is_some_and(|(number, _)| number.parse::<u32>().is_ok())
}

impl Network {
    /// `None` unless the names of the outputs are hls4ml's. `firmware/` is beside the HLS project.
    pub fn recognise(
        core: &FoundCore,
        arguments: &[CoreArgument],
        solution: Option<&Path>,
    ) -> Option<Self> {
        let mut outputs = arguments.iter().filter(|own| own.role != Role::In).peekable();
        outputs.peek()?;
        outputs.all(|own| is_output(&own.name)).then_some(())?;
        let firmware = solution.and_then(|solution| {
            let folder = parent(&parent(solution)).join("firmware");
            let [defines, header] = ["defines", &core.top]
                .map(|name| read_lossy(&folder.join(format!("{name}.h"))).ok());
            Firmware::parse(&defines?.text, &header?.text, &core.top)
        });

        let hdl = files(&core.folder, &["v", "vhd"])
            .into_iter()
            .filter_map(|file| read_lossy(&file).ok());
        let hdl: Vec<_> = hdl.filter(|source| source.text.contains("const_size_")).collect();
        let mut sizes = HashMap::new();
        for (role, way) in [(Role::In, "in"), (Role::Out, "out")] {
            let own = arguments.iter().filter(|own| own.role == role);
            let mut names: Vec<&str> = own.map(|own| c_name(&own.name)).collect();
            names.dedup();
            for (name, number) in names.iter().zip(1..) {
                let output = format!("const_size_{way}_{number}");
                let stated = hdl.iter().find_map(|source| stated_size(&source.text, &output));
                let declared = firmware
                    .as_ref()
                    .filter(|_| names.len() == 1)
                    .and_then(|own| own.numbers(role));
                // The headers may have changed since the core was made.
                let declared =
                    declared.filter(|size| stated.is_none_or(|own| own == size % SIZE_MODULUS));
                sizes.extend(declared.or(stated).map(|size| ((*name).to_owned(), size)));
            }
        }
        Some(Self { firmware, sizes })
    }

    pub fn has_headers(&self) -> bool {
        self.firmware.is_some()
    }

    pub fn c_type(&self, port: &str) -> Option<&str> {
        self.firmware.as_ref()?.c_type(c_name(port))
    }

    /// Adds to what the other files tell of `argument`.
    pub fn complete(&self, facts: Facts, argument: &CoreArgument) -> Facts {
        let name = c_name(&argument.name);
        let size = self.sizes.get(name).copied().filter(|&size| size > 0);
        let facts = Facts { c_name: Some(name.to_owned()), ..facts };
        match argument.access {
            Access::Stream { .. } => {
                let lanes = u64::from(facts.lanes.unwrap_or(1));
                // Without its type, a wide port may hold any count of numbers.
                let is_known = facts.lanes.is_some()
                    || facts.kind.is_some()
                    || argument.name.ends_with("_V_V");
                let size = size.filter(|size| is_known && size.is_multiple_of(lanes));
                Facts { depth: size.map(|size| size / lanes), indices: Vec::new(), ..facts }
            }
            Access::Value | Access::Handshake { .. } if argument.role == Role::In => {
                let lanes = size.and_then(|size| u32::try_from(size).ok());
                let lanes =
                    lanes.filter(|&lanes| lanes > 1 && argument.width.is_multiple_of(lanes));
                let lanes = facts.lanes.or(lanes);
                Facts {
                    is_sample: true,
                    lanes,
                    is_reshaped: facts.is_reshaped && lanes.is_none(),
                    ..facts
                }
            }
            _ => facts,
        }
    }
}
