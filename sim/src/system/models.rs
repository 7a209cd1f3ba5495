//! Verilates the units from the output folder, so that what is simulated is what is shipped.

use std::path::{Path, PathBuf};
use verilator_sys::Waves;

use olympus_ir::OutputFile;
use olympus_ir::plan::{Plan, SizedKernel};
use verilator_sys::{Design, Error, File, Model};

use super::{BuiltSystem, Options, Units, harness, timeline};

const CORES: &str = "cores";

/// Fills the cache with the models that the plan's shell needs.
pub fn compile(system: BuiltSystem, options: &Options) -> Result<(), Error> {
    let plan = system.plan;
    if plan.board.shell.is_networked {
        super::networked::compile(system, options).map(drop)
    } else if plan.cluster().is_some() {
        each_fpga(system, options, |_, card, options| compile(card, options)).map(drop)
    } else if let Some(top) = &plan.top {
        harness::compile(system, top, options).map(drop)
    } else {
        of_designs(system, options.waves.map(Waves::of)).map(drop)
    }
}

/// What `make` gives for each FPGA of the plan, from its name, its own folder and its options.
pub fn each_fpga<T, E>(
    system: BuiltSystem,
    options: &Options,
    make: impl Fn(&str, BuiltSystem, &Options) -> Result<T, E>,
) -> Result<Vec<T>, E> {
    // A count of units is the cluster's, so each node must be ready for any share of it.
    let is_counted = system.plan.cluster().is_some() && options.units != Units::OneOfEachDesign;
    let options =
        Options { units: if is_counted { Units::All } else { options.units }, ..*options };
    let each = system.plan.fpgas().into_iter().map(|(name, plan)| {
        make(&name, BuiltSystem { plan, folder: &system.folder.join(&name), ..system }, &options)
    });
    each.collect()
}

/// The model of each design of each kernel.
pub fn of_designs(system: BuiltSystem, waves: Option<Waves>) -> Result<Vec<Vec<Model>>, Error> {
    let rtl = system.folder.join("rtl");
    let shared = Design { waves, ..read_sources(&rtl, system.plan)? };
    let kernels = system.plan.kernels().map(|(kernel, plan)| {
        let kernel = Design { data_files: read_data(&rtl, [kernel])?, ..shared.clone() };
        let designs =
            plan.designs.iter().map(|unit| Design { top: unit.top.clone(), ..kernel.clone() });
        designs.map(|design| Model::compile(&design, system.cache)).collect()
    });
    kernels.collect()
}

/// The top module of a shell that has one, without the units that `options` leaves out.
pub fn of_shell_top(system: BuiltSystem, options: &Options) -> Result<Design, Error> {
    let (plan, rtl) = (system.plan, system.folder.join("rtl"));
    let chosen: Vec<u32> = options.units.seats(plan).iter().map(|seat| seat.number).collect();
    let left_out = plan.seats().into_iter().filter(|seat| !chosen.contains(&seat.number));
    Ok(Design {
        top: plan.tops().concat(),
        data_files: read_data(&rtl, &plan.system.kernels)?,
        flags: left_out.map(|seat| format!("-D{}", seat.omitting_macro())).collect(),
        waves: options.waves.map(Waves::of),
        ..read_sources(&rtl, plan)?
    })
}

fn read_data<'a>(
    rtl: &Path,
    kernels: impl IntoIterator<Item = &'a SizedKernel>,
) -> Result<Vec<File>, Error> {
    let files = kernels.into_iter().flat_map(|kernel| kernel.files(|core| &core.data_files));
    files.map(|file| File::read(&rtl.join(CORES), &file.path)).collect()
}

fn read_sources(rtl: &Path, plan: &Plan) -> Result<Design, Error> {
    let list = File::read(rtl, "files.f")?.contents;
    let (list, waivers) = (String::from_utf8_lossy(&list), format!("{CORES}/waivers.vlt"));
    let sources =
        [waivers.as_str()].into_iter().chain(list.lines()).map(|path| File::read(rtl, path));
    let mut sources = sources.collect::<Result<Vec<_>, _>>()?;
    for OutputFile { path, contents } in plan.top.iter().flat_map(|top| &top.stand_ins) {
        match sources.iter_mut().find(|source| source.path == *path) {
            Some(source) => source.contents.clone_from(contents),
            None => sources.push(File::new(path, contents.clone())),
        }
    }
    let cores = plan.system.kernels.iter().flat_map(SizedKernel::cores);
    let mut sources = crate::vhdl::translate(sources, cores.map(|spec| &spec.core))?;
    sources.push(timeline::monitors(plan, &sources));
    Ok(Design { sources, ..Design::default() })
}

/// The waveform file of a unit other than the first: `waves.vcd` becomes `waves.<instance>.vcd`.
pub fn waves_of(first: &Path, instance: &str) -> PathBuf {
    let extension = first.extension().unwrap_or("vcd".as_ref());
    first.with_extension(format!("{instance}.{}", extension.display()))
}
