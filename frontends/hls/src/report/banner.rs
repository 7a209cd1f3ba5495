//! What HLS tools write above a top module.

use olympus_ir::Resources;

use super::bambu::bambu_option;
use crate::period::period_ns;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Banner {
    /// With its release, such as `Vitis HLS 2022.1`.
    pub tool: String,
    pub top: Option<String>,
    pub part: Option<String>,
    pub clock_ns: Option<f64>,
    pub latency: Option<u64>,
    /// Only one that is shorter than the latency.
    pub interval: Option<u64>,
    /// Vitis HLS writes 0 DSPs here, whatever its report says.
    pub resources: Option<Resources>,
}

impl Banner {
    /// Only the file with the top has one.
    pub fn find(verilog: &str) -> Option<Self> {
        Self::of_xilinx(verilog).or_else(|| Self::of_bambu(verilog))
    }

    pub fn omits_dsps(&self) -> bool {
        self.tool.starts_with("Vitis")
    }

    fn of_xilinx(verilog: &str) -> Option<Self> {
        let (before, rest) = verilog.split_once("CORE_GENERATION_INFO")?;
        let (info, after) = rest.split_once('"')?.1.split_once('"')?;
        let release = info.split(',').nth(1)?.strip_prefix("hls_ip_")?.replace('_', ".");
        let value = |key: &str| {
            info.split([',', '{', '}']).find_map(|pair| pair.strip_prefix(key)?.strip_prefix('='))
        };
        let count = |key: &str| value(key)?.parse::<u64>().ok();
        let resources = count("HLS_SYN_LUT").map(|lut| Resources {
            lut,
            ff: count("HLS_SYN_FF").unwrap_or(0),
            dsp: count("HLS_SYN_DSP").unwrap_or(0),
            bram18: count("HLS_SYN_MEM").unwrap_or(0),
            uram: 0,
        });
        // In VHDL the attribute is the architecture's.
        let name = match rest.starts_with('=') {
            true => after.split_once("module")?.1.trim_start(),
            false => before.rsplit_once("architecture ")?.1.split_once(" of ")?.1,
        };
        let top = name.split(|c: char| c.is_whitespace() || "(#;".contains(c)).next()?;
        let latency = count("HLS_SYN_LAT").filter(|&cycles| cycles > 0);
        let maker = if release.as_str() < "2020.2" { "Vivado" } else { "Vitis" };
        Some(Self {
            tool: format!("{maker} HLS {release}"),
            top: Some(top.to_owned()),
            part: value("HLS_INPUT_PART").map(str::to_owned),
            clock_ns: value("HLS_INPUT_CLOCK").and_then(period_ns),
            latency,
            interval: count("HLS_SYN_TPT")
                .filter(|cycles| (1..latency.unwrap_or(0)).contains(cycles)),
            resources,
        })
    }

    fn of_bambu(verilog: &str) -> Option<Self> {
        let after = |mark: &str| verilog.split_once(mark)?.1.lines().next();
        let release = after("Version: PandA ")?.split_whitespace().next()?;
        let command = after("executed with:").unwrap_or_default();
        Some(Self {
            tool: format!("Bambu {release}"),
            top: bambu_option(command, "--top-fname").map(str::to_owned),
            clock_ns: bambu_option(command, "--clock-period").and_then(period_ns),
            ..Self::default()
        })
    }
}
