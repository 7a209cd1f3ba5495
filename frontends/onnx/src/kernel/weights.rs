//! The weights that the host loads: those of the kernel's own model, and those of others.

use std::path::Path;

use olympus_ir::OutputFile;
use olympus_ir::system::Model;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::recipe::Recipe;
use crate::fold::{Fold, Pace, Stage};
use crate::frame::{Frame, misfit};
use crate::layers::{Function, Network};
use crate::refusal::{Result, damaged};
use crate::rtl::{self, Host};

/// All that decides the hardware into which weights are loaded.
#[derive(Debug, Serialize, Deserialize)]
pub struct Mould {
    frame: Frame,
    folds: Vec<Fold>,
    /// A digest of the Verilog.
    pub seal: u32,
}

impl Mould {
    /// With the host's bytes for `network`, which fills `frame`.
    pub fn new(frame: Frame, folds: Vec<Fold>, network: &Network) -> (Self, Vec<u8>) {
        let (seal, bytes) = cast(network, &folds);
        (Self { frame, folds, seal }, bytes)
    }
}

/// The seal of the hardware for `network`, whatever its names, and the bytes that load it.
fn cast(network: &Network, folds: &[Fold]) -> (u32, Vec<u8>) {
    let mut nameless = network.clone();
    for (place, layer) in nameless.layers.iter_mut().enumerate() {
        layer.origin.clear();
        if let Function::Input(port) | Function::Output(port) = &mut layer.function {
            port.name = format!("port{place}");
        }
    }
    let stages = folds.iter().enumerate().map(|(place, &fold)| Stage {
        fold,
        pace: Pace::new(network, place, fold),
        figures: Default::default(),
    });
    let host = Some(Host { stream: "weights", seal: 0 });
    let written = rtl::written(&nameless, stages.collect(), "core", host, |_| String::new());
    let mut digest = Sha256::new();
    let files = written.modules.iter().map(OutputFile::from).chain(written.files);
    files.for_each(|file| digest.update(file.contents));
    let seal = u32::from_le_bytes(*digest.finalize().first_chunk().expect("a digest of 32 bytes"));
    (seal, written.loaded.into_iter().chain([seal]).flat_map(u32::to_le_bytes).collect())
}

/// The bytes that make the kernel of `model` compute the model in `file`. A float model needs `samples`.
pub fn weights_of(model: &Model, file: &Path, samples: Option<&Path>) -> Result<Vec<u8>> {
    let recipe = Recipe::from_settings(&model.settings)?;
    let Mould { frame, folds, seal } =
        recipe.mould.as_ref().ok_or_else(|| damaged("its weights are in ROM"))?;
    let lowered = crate::lower::lower(&recipe.apply_to(file, samples)?, true)?;
    let network = frame.fill(&lowered.network)?;
    let mut layers = network.layers.iter().zip(folds).enumerate();
    if let Some((_, (layer, _))) =
        layers.find(|(at, (_, fold))| !Fold::all(&network, *at).contains(fold))
    {
        return Err(misfit(format!("{} has another size than the hardware's", layer.origin)));
    }
    match cast(&network, folds) {
        (own, bytes) if own == *seal => Ok(bytes),
        _ => Err(misfit("it needs other hardware than the kernel has")),
    }
}
