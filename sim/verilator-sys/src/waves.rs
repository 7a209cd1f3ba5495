//! The formats of waveform files, and what a model needs to write each.

use std::path::Path;

use crate::Error;
use crate::tools::Tools;

#[derive(Clone, Copy, Debug, Hash, PartialEq, Eq)]
pub enum Waves {
    Vcd,
    /// Compressed, with libraries of the system.
    Fst,
}

impl Waves {
    /// The format that the name of `file` asks for.
    pub fn of(file: &Path) -> Self {
        let is_fst = file.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("fst"));
        if is_fst { Self::Fst } else { Self::Vcd }
    }

    pub(crate) fn verilator_flag(self) -> &'static str {
        match self {
            Self::Vcd => "--trace",
            Self::Fst => "--trace-fst",
        }
    }

    /// The macros by which Verilator's runtime and the shim choose a writer.
    pub(crate) fn compiler_flags(waves: Option<Self>) -> Vec<String> {
        let macros = [
            ("VM_TRACE", waves.is_some()),
            ("VM_TRACE_VCD", waves == Some(Self::Vcd)),
            ("VM_TRACE_FST", waves == Some(Self::Fst)),
        ];
        let mut flags = macros.map(|(name, on)| format!("-D{name}={}", u8::from(on))).to_vec();
        if let Some(format) = waves {
            let file = format!("verilated_{format:?}_c").to_lowercase();
            flags.extend([
                format!("-DSHIM_WAVES=Verilated{format:?}C"),
                format!("-DSHIM_WAVES_HEADER=\"{file}.h\""),
                format!("-DSHIM_WAVES_SOURCE=\"{file}.cpp\""),
            ]);
        }
        flags
    }

    pub(crate) fn libraries(self, tools: &Tools) -> &'static [&'static str] {
        match self {
            Self::Vcd => &[],
            // Older releases of Verilator carry their own LZ4.
            Self::Fst if tools.include.join("gtkwave/lz4.c").exists() => &["-lz"],
            Self::Fst => &["-llz4", "-lz"],
        }
    }

    /// Says what to install, if `error` is that of a compiler that lacks one of the libraries.
    pub(crate) fn explain(error: Error) -> Error {
        let Error::Compiler { errors } = &error else { return error };
        let absent = ["lz4.h", "zlib.h"].into_iter().find(|name| errors.contains(name));
        absent.map_or(error, |header| Error::MissingTool {
            needed: "for FST waves, a compression library",
            found: format!("g++ does not find `{header}`"),
            install: "sudo apt install liblz4-dev zlib1g-dev",
        })
    }
}
