//! A core as synthesis sees it, and as simulators must where synthesis takes a vendor's primitive.

use std::sync::Arc;

use olympus_ir::{Diagnostic, Diagnostics, Source, Span};
use olympus_verilog::{Design, Includes, Missing, Top, View};

pub struct Elaborated {
    pub built: Design,
    /// Only if `built` lacks modules for which the sources hold a model.
    pub simulated: Option<Design>,
    /// With the ports of `built`, and what either loads.
    pub top: Top,
    /// Those of the vendor's IP that no source defines.
    pub ip_modules: Vec<String>,
}

impl Elaborated {
    /// The module `name` of `texts`, asked for at `place`. Scripts create `ip_modules`.
    pub fn new(
        texts: &[Arc<Source>],
        includes: &mut dyn Includes,
        ip_modules: &[String],
        (name, place): (&str, &Span),
    ) -> Result<Self, Diagnostics> {
        let mut seen = |view| -> Result<_, Diagnostics> {
            let mut design = Design::in_view(view, texts, includes)?;
            let mut assumed = Vec::new();
            for module in ip_modules {
                assumed.extend(design.assume(module, module)?.then(|| module.clone()));
            }
            Ok((design.top(name, place)?, design, assumed))
        };
        let (mut top, built, ip_modules) = seen(View::Synthesis)?;
        if top.missing.is_empty() {
            return Ok(Self { built, simulated: None, top, ip_modules });
        }
        let mut others = [View::Models, View::Simulation].into_iter().flat_map(seen);
        let Some((other, simulated, _)) = others.find(|(top, ..)| top.missing.is_empty()) else {
            return Err(Diagnostics(top.missing.iter().map(Missing::error).collect()));
        };
        top.memory_files.extend(other.memory_files);
        Ok(Self { built, simulated: Some(simulated), top, ip_modules })
    }

    /// Where what is built is not what the core's own test bench saw, or not what `sim` runs.
    pub fn remarks(&self) -> impl Iterator<Item = Diagnostic> {
        let primitives = self.top.missing.iter().map(|Missing { name, span }| {
            Diagnostic::note("simulation-model", format!("synthesis must supply `{name}` itself"))
                .at(span, "no source defines it")
                .help("simulators run the text that the core has for them instead")
        });
        let loads = self.built.loads_left_out().map(|memory| {
            Diagnostic::warning("load-left-out", "synthesis leaves out the call that loads this memory")
                .at(memory, "so it starts as zeros, in `olympus sim` too")
                .help("if the core needs these contents, load them outside `translate_off` and `ifndef SYNTHESIS`")
        });
        primitives.chain(loads)
    }
}
