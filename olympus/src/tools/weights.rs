//! `olympus weights`: what a host loads to make a network's hardware compute another model.

use std::path::{Path, PathBuf};

use clap::Args;
use olympus_ir::system::{HostBuffer, Interface, Model, System};
use olympus_ir::{Diagnostic, Diagnostics};
use olympus_sim::data::{Location, write_stream};
use serde_json::json;

use super::Tool;
use crate::report::{Listener, Report};
use crate::system::read;

/// Writes the weights of ONNX models, for a kernel with `weights: host`.
#[derive(Clone, Debug, Args)]
pub struct WeightsArgs {
    /// The system file
    system: PathBuf,
    /// Models with the graph of the kernel's own
    #[arg(value_name = "MODEL", required = true)]
    models: Vec<PathBuf>,
    /// As for `build`
    #[arg(long)]
    board: String,
    /// As for `build`
    #[arg(long, value_name = "MHZ")]
    clock_mhz: Option<f64>,
    /// The kernel, if several have `weights: host`
    #[arg(long, value_name = "NAME")]
    kernel: Option<String>,
    /// Typical inputs of these models, if the kernel has `calibration`
    #[arg(long, value_name = "FILE")]
    calibration: Option<PathBuf>,
    /// The folder that gets a NumPy file with the name of each model
    #[arg(short, long, value_name = "DIR", default_value = "weights")]
    output: PathBuf,
}

impl Tool for WeightsArgs {
    fn run(&self, _: &dyn Listener) -> Result<Report, Diagnostics> {
        let system = read(&self.system, &self.board)?;
        let system = system.at_clock(self.clock_mhz)?;
        let (kernel, model) = self.kernel_of(&system)?;
        let mut buffers = kernel.host_buffers().into_iter();
        let buffer = buffers.find(|own| model.constant(&own.name).is_some()).expect("its weights");
        let (mut files, mut diagnostics) = (Vec::<(PathBuf, _)>::new(), Diagnostics::default());
        for file in &self.models {
            let target =
                self.output.join(file.file_name().unwrap_or_default()).with_extension("npy");
            let bytes = match files.iter().any(|(own, _)| *own == target) {
                true => {
                    Err(Diagnostic::error("duplicate-name", "an earlier model has the same name"))
                }
                false => olympus_onnx::weights_of(model, file, self.calibration.as_deref()),
            };
            files.extend(diagnostics.recover(bytes.map_err(about(file))).map(|own| (target, own)));
        }
        diagnostics.into_result()?;
        let word = HostBuffer { elements: 1, ..buffer.clone() };
        for (path, bytes) in &files {
            write_stream(&Location::new(&path.to_string_lossy()), &word, bytes)?;
        }
        let paths: Vec<_> = files.iter().map(|(path, _)| path.to_string_lossy()).collect();
        let text = paths.iter().map(|path| format!("Wrote {path}\n")).collect();
        let json = json!({
            "format": olympus_emit::json::FORMAT,
            "kernel": kernel.name,
            "buffer": buffer.name,
            "files": paths,
        });
        Ok(Report { text, json, ..Report::default() })
    }
}

impl WeightsArgs {
    fn kernel_of<'s>(&self, system: &'s System) -> Result<(&'s Interface, &'s Model), Diagnostic> {
        let kernels = system.kernels.iter().filter_map(|kernel| {
            let model = kernel.model.as_deref().filter(|own| !own.constants.is_empty())?;
            self.kernel
                .as_ref()
                .is_none_or(|name| *name == kernel.name)
                .then_some((&**kernel, model))
        });
        match kernels.collect::<Vec<_>>()[..] {
            [only] => Ok(only),
            [] => Err(Diagnostic::error(
                "unknown-kernel",
                "there is no such kernel with `weights: host`",
            )),
            _ => Err(Diagnostic::error("usage", "several kernels have `weights: host`")
                .help("name one with `--kernel`")),
        }
    }
}

fn about(file: &Path) -> impl Fn(Diagnostic) -> Diagnostic {
    move |error| Diagnostic { message: format!("`{}`: {}", file.display(), error.message), ..error }
}
