//! What the files around a core say of it. Each may be absent.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use olympus_hls::project::{
    self, CArgument, CType, Flow, Package, RETURN, RtlArgument, Split, TestBench,
};
use olympus_hls::report::Report;
use olympus_hls::spec::{Access, CoreArgument, StatedLatencies};
use olympus_ir::diagnostic::Severity;
use olympus_ir::{Diagnostic, Diagnostics};
use olympus_schema::{read_lossy, tree};

use super::facts::{Facts, with_lanes};
use super::locate::{FoundCore, files, parent};
use super::network::Network;

#[derive(Default)]
pub struct Evidence {
    pub report: Option<(PathBuf, Report)>,
    /// The global and `static` variables that change, if the files tell.
    pub state: Option<Vec<String>>,
    rtl: HashMap<String, RtlArgument>,
    c: Vec<CArgument>,
    /// Further ones, whose ports are not known.
    listed: Vec<CArgument>,
    splits: Vec<Vec<Split>>,
    bram_depths: Vec<(String, u64)>,
    /// By the name of an interface of the component.
    elements: HashMap<String, CType>,
    /// Those of `kernel.xml`.
    packaged_arguments: Vec<CArgument>,
    pub network: Option<Network>,
    read_latencies: StatedLatencies,
}

impl Evidence {
    /// A damaged file becomes a warning, since marks can stand in for it.
    pub fn gather(
        core: &FoundCore,
        arguments: &[CoreArgument],
        warnings: &mut Diagnostics,
    ) -> Self {
        let mut damage = Diagnostics::default();
        // An IP's archive may still lie in the solution that it was exported from.
        let outside = tree::archive_of(&core.folder).map_or(core.folder.clone(), parent);
        let above = std::iter::successors(Some(outside), |folder| Some(parent(folder)));
        // The Verilog of a packaged core is in `impl/ip/hdl/verilog`.
        let is_solution = |folder: &PathBuf| {
            ["syn/report", "syn/verilog", ".autopilot"].iter().any(|own| folder.join(own).is_dir())
        };
        let inside = core.package.as_ref().and_then(Package::synthesis_report);
        let inside = inside.filter(|report| parent(report).ends_with("syn/report"));
        let inside = inside.and_then(|report| Some(report.ancestors().nth(3)?.to_owned()));
        let solution = inside.or_else(|| above.take(5).find(is_solution));
        let mut evidence =
            Self { report: report(core, solution.as_deref(), &mut damage), ..Self::default() };
        evidence.bram_depths.extend(core.component.iter().flat_map(|(_, own)| own.depths.clone()));
        evidence.elements.extend(core.component.iter().flat_map(|(_, own)| own.elements.clone()));
        let names = arguments.iter().map(|argument| argument.name.clone()).collect();
        let verilog = files(&core.folder, &["v", "sv"]);
        evidence.read_latencies = StatedLatencies::gather(&core.top, &verilog, names);
        evidence.network = Network::recognise(core, arguments, solution.as_deref());
        let described = core.package.iter().flat_map(|own| own.named("kernel.xml")).next();
        if let Some(file) = described.and_then(|path| read_lossy(path).ok()) {
            evidence.packaged_arguments =
                damage.recover(project::kernel_arguments(&file, &core.top)).unwrap_or_default();
        }
        if let Some(solution) = solution {
            evidence.read_solution(&solution, &core.top, &mut damage);
        }
        warnings.0.extend(
            damage
                .0
                .into_iter()
                .map(|message| Diagnostic { severity: Severity::Warning, ..message }),
        );
        evidence
    }

    fn read_solution(&mut self, solution: &Path, top: &str, damage: &mut Diagnostics) {
        let existing = |path: &str| read_lossy(&solution.join(path)).ok();
        let bench = existing(&format!(".autopilot/db/{top}.tbgen.tcl"));
        if let Some(bench) = bench.and_then(|source| damage.recover(TestBench::parse(&source))) {
            self.rtl = bench.arguments.into_iter().map(|own| (own.name.clone(), own)).collect();
            self.state = bench.state;
        }
        // Of each array, the first of these that speaks of it counts.
        let logs = files(solution, &["log"])
            .into_iter()
            .chain(files(&parent(solution).join("logs"), &["log"]))
            .chain([solution.join(".autopilot/db/autopilot.flow.log")]);
        let texts =
            logs.chain([solution.join("directives.tcl")]).filter_map(|file| read_lossy(&file).ok());
        self.splits = texts.map(|source| project::splits_in_text(&source.text, top)).collect();
        if let Some(summary) = existing("syn/report/csynth.xml") {
            self.c = damage.recover(project::c_arguments(&summary)).unwrap_or_default();
            self.splits.extend(project::splits_in_report(&summary, top).ok());
        }
        if let Some(summary) = existing("syn/report/csynth.rpt") {
            let mut listed = project::listed_arguments(&summary.text);
            listed.retain(|own| self.c.iter().all(|known| known.name != own.name));
            self.listed = listed;
        }
    }

    /// What `tbgen.tcl` has for the argument that Olympus calls `name`.
    fn rtl(&self, name: &str) -> RtlArgument {
        let named = |name: &str| self.rtl.get(name).cloned();
        let fields = ["", "_V_data_V", "_V_data", "_data_V", "_V_data_0_V"];
        let of_struct = || {
            let field: usize = name.strip_prefix("return_")?.parse().ok()?;
            let c_type = self.rtl.get("ap_return")?.fields.get(field).cloned();
            Some(RtlArgument { c_type, ..RtlArgument::default() })
        };
        (fields.iter().find_map(|field| named(&format!("{name}{field}"))))
            .or_else(|| named(&format!("ap_{name}")).filter(|_| name.starts_with(RETURN)))
            .or_else(of_struct)
            .unwrap_or_default()
    }

    /// The type and the bits that the component gives the data of `name`.
    fn packaged(&self, name: &str) -> Option<CType> {
        let suffixes = ["", "_q0", "_d0", "_q1", "_d1", "_i", "_o", "_PORTA"];
        let names = suffixes.iter().map(|suffix| format!("{name}{suffix}"));
        names.chain([format!("ap_{name}")]).find_map(|name| self.elements.get(&name)).copied()
    }

    pub fn facts(&self, argument: &CoreArgument) -> Facts {
        let name = argument.name.as_str();
        let rtl = self.rtl(name);
        let signals = [
            name.to_owned(),
            format!("{name}_address0"),
            format!("{name}_1"),
            format!("ap_{name}"),
        ];
        let c = (self.c.iter().find(|c| c.name == name && c.hardware.is_empty()))
            .or_else(|| signals.iter().find_map(|signal| self.c.iter().find(|c| c.carries(signal))))
            .or_else(|| self.c.iter().find(|c| c.name == name))
            .or_else(|| self.c.iter().find(|c| name.strip_suffix("_r") == Some(&c.name)));
        let listed = self.listed.iter().find(|c| c.name == name.strip_suffix("_r").unwrap_or(name));
        let in_kernel = self
            .packaged_arguments
            .iter()
            .find(|c| c.name == name || name.strip_suffix("_r") == Some(&c.name));
        let c = c.or(in_kernel);
        let declared = self.network.as_ref().and_then(|network| network.c_type(name));
        // A typedef's name tells nothing, so each file gets its turn.
        let c_types = c.into_iter().chain(listed).chain(in_kernel).map(|c| c.c_type.as_str());
        let c_types = c_types.chain(declared).chain(rtl.c_type.as_deref());
        let spelt = c_types.clone().find_map(|own| {
            let parsed = CType::parse(own)?;
            Some((parsed, parsed.bits_in_c(own)))
        });
        let packaged = self.packaged(name);
        // Vivado HLS calls fixed point an integer everywhere but in the component.
        let fixed = spelt.and_then(|(own, _)| own.fixed).or(packaged.and_then(|own| own.fixed));
        let element = spelt.map(|(own, _)| own).or(packaged);
        let number_bits = spelt.map_or(packaged.and_then(|own| own.bits), |(_, bits)| bits);
        let lanes = element.map(|own| own.lanes).filter(|&lanes| lanes > 1);
        let c_name = c.map(|c| c.name.clone()).or(rtl.c_name);
        let is_word = matches!(
            argument.access,
            Access::Memory { .. } | Access::Value | Access::Stream { .. }
        );
        let holds_several = |bits: u32| bits > 0 && argument.width >= 2 * bits;
        let c_bits = c.and_then(|c| c.bits);
        let is_named = !self.reshapes(c_name.as_deref().unwrap_or(name)).is_empty();
        // A log also names the local arrays of any function, so the widths count for more.
        let is_reshaped = rtl.is_reshaped
            || is_word
                && c_bits.map_or(is_named, |bits| {
                    holds_several(bits) && (is_named || element.is_some())
                });
        let bram = self.bram_depths.iter().find(|(own, _)| own == name).map(|&(_, depth)| depth);
        let is_indirect = c.map(|c| c.hardware.iter().any(|own| own.starts_with("m_axi_")));
        let target = argument.target.as_ref();
        let master = in_kernel.and_then(|c| c.hardware[0].strip_prefix("m_axi_"));
        // The reports of Vitis HLS give each pointer the direction of its whole bundle.
        let flows = [rtl.flow, c.and_then(|c| c.flow), target.map(|own| own.flow)];
        let flow = flows.into_iter().flatten().min_by_key(|&flow| flow == Flow::Both);
        let is_pointer = argument.access == Access::MaybePointer;
        let facts = Facts {
            c_name,
            fixed,
            lanes: lanes.or((argument.ports > 1).then_some(argument.ports)),
            is_sample: false,
            kind: element.map(|own| own.kind),
            bits: element.and_then(|own| own.bits),
            is_stream: rtl.is_volatile || c_types.clone().any(|own| own.contains("stream<")),
            is_reshaped,
            flow,
            depth: rtl.depth.or(bram).or(c.and_then(|c| c.depth)),
            indices: rtl.indices,
            is_indirect: self
                .rtl
                .contains_key(name)
                .then_some(rtl.bundle.is_some())
                .or(is_indirect)
                .or(target.map(|_| true)),
            bundle: rtl
                .bundle
                .or(target.and_then(|own| own.bundle.clone()))
                .or(master.map(str::to_owned)),
            read_latencies: self.read_latencies.of(name).iter().map(|own| own.cycles).collect(),
            pointee_bits: c_bits.or(rtl.pointee_bits).or(number_bits
                .filter(|_| is_pointer)
                .map(|bits| bits.next_power_of_two().max(8) * lanes.unwrap_or(1))),
        };
        let facts = with_lanes(facts, argument, number_bits);
        match &self.network {
            Some(network) => network.complete(facts, argument),
            None => facts,
        }
    }

    /// How the C array `name` was partitioned, by rising dimension.
    pub fn splits(&self, name: &str) -> Vec<Split> {
        self.said_of(name, false)
    }

    pub fn reshapes(&self, name: &str) -> Vec<Split> {
        self.said_of(name, true)
    }

    fn said_of(&self, name: &str, reshapes: bool) -> Vec<Split> {
        let of_array = |all: &Vec<Split>| {
            all.iter()
                .filter(|split| split.array == name && split.reshapes == reshapes)
                .cloned()
                .collect::<Vec<_>>()
        };
        let mut splits =
            self.splits.iter().map(of_array).find(|own| !own.is_empty()).unwrap_or_default();
        splits.sort_by_key(|split| split.dimension);
        splits.dedup();
        splits
    }
}

/// The first report that is about the core: one that the user named, or else the tool's own.
fn report(
    core: &FoundCore,
    solution: Option<&Path>,
    damage: &mut Diagnostics,
) -> Option<(PathBuf, Report)> {
    let (top, above) = (&core.top, parent(&core.folder));
    let homes = [core.folder.clone(), above.join("report"), above];
    let homes = solution.map(|folder| folder.join("syn/report")).into_iter().chain(homes);
    let names = [
        format!("{top}_csynth.xml"),
        "csynth.xml".into(),
        format!("{top}_csynth.rpt"),
        "csynth.rpt".into(),
    ];
    let xilinx = homes.flat_map(|home| names.clone().map(|name| home.join(name)));
    let is_bambu = |file: &PathBuf| {
        file.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"bambu_results"))
    };
    let bambu = files(&core.folder, &["xml"]).into_iter().filter(is_bambu).rev();
    // A component states a latency even where there is none, and a tool's banner does not.
    let component =
        core.component.iter().filter(|_| core.banner.is_none()).map(|(path, _)| path.clone());
    let archived = core.package.as_ref().and_then(Package::synthesis_report);
    let candidates = core
        .reports
        .iter()
        .cloned()
        .chain(archived)
        .chain(xilinx)
        .chain(bambu)
        .chain(core.package.as_ref().and_then(Package::report))
        .chain(component);
    candidates.filter(|path| tree::is_file(path)).find_map(|path| {
        let report = damage.recover(read_lossy(&path).and_then(|source| Report::parse(&source)))?;
        report.module.as_ref().is_none_or(|module| module.value == *top).then_some((path, report))
    })
}
