//! All modules of one core.

use olympus_ir::{OutputFile, Resources};
use olympus_netlist::Module;

use super::top::{Part, top};
use crate::fold::{Design, Stage};
use crate::layers::Network;

/// The stream by which the host loads a core's numbers.
#[derive(Clone, Copy, Debug)]
pub struct Host<'a> {
    pub stream: &'a str,
    /// Its last word must be this.
    pub seal: u32,
}

#[derive(Debug)]
pub struct Written<'a> {
    /// With the figures of these modules.
    pub design: Design<'a>,
    pub cost: Resources,
    /// The first is the top.
    pub modules: Vec<Module>,
    /// The contents of its ROMs.
    pub files: Vec<OutputFile>,
    /// What the host loads, but for the seal.
    pub loaded: Vec<u32>,
}

/// The core `name` for `network`, folded as in `stages`.
pub fn written<'a>(
    network: &'a Network,
    mut stages: Vec<Stage>,
    name: &str,
    host: Option<Host>,
    header: impl Fn(&Design) -> String,
) -> Written<'a> {
    let (mut modules, mut parts, mut files, mut loaded) =
        (Vec::new(), Vec::new(), Vec::new(), Vec::new());
    for (place, stage) in stages.iter_mut().enumerate() {
        let datapath = super::datapath(network, place, stage.fold, Some(name));
        parts.push(datapath.map(|own| {
            let part = Part { module: own.module.name.clone(), is_loaded: !own.loaded.is_empty() };
            stage.figures = own.figures;
            modules.push(own.module);
            files.extend(own.files);
            loaded.extend(own.loaded);
            part
        }));
    }
    let design = Design::new(network, stages);
    let top = top(&design, name, header(&design), &parts, host);
    modules.insert(0, top.module);
    loaded.extend(top.loading.into_iter().flat_map(|own| own.contents));
    Written { cost: design.cost() + top.cost, design, modules, files, loaded }
}
