//! The Helmholtz core keeps the promises of its system file, whichever arrays a plan overlays.

use olympus_ir::memory::Compatibility;
use olympus_ir::system::CoreSpec;
use olympus_testkit::cache;
use verilator_sys::{Design, File, Instance, Model};

#[test]
fn arrays_of_different_stages_are_never_in_use_together() {
    let kernel = crate::kernel("helmholtz");
    let files = kernel.core.sources.iter().map(|file| File::new(&file.path, &*file.contents));
    let model = Model::compile(&Design::new(&kernel.core.top, files.collect()), &cache()).unwrap();
    let mut core = Core { instance: model.instance().unwrap(), model };
    core.reset();
    let accesses = core.run_job(&kernel);

    let overlays = kernel.compatibility.edges().filter(|edge| edge.2 == Compatibility::Words);
    let overlays: Vec<_> = overlays.collect();
    assert_eq!(overlays.len(), 24);
    for (a, b, _) in overlays {
        let ends_before = |a: usize, b: usize| accesses[a].last() < accesses[b].first();
        let [first, second] = [a, b].map(|array| &kernel.arrays[array].name);
        assert!(ends_before(a, b) || ends_before(b, a), "{first} and {second} overlap");
    }
    assert!(accesses.iter().all(|cycles| !cycles.is_empty()));
    assert_eq!(core.run_job(&kernel), accesses, "a job that follows at once");
}

struct Core {
    model: Model,
    instance: Instance,
}

impl Core {
    fn set(&mut self, port: &str, value: u64) {
        self.instance.set(self.model.port(port).unwrap(), value);
        self.instance.eval().unwrap();
    }

    fn is_high(&self, port: &str) -> bool {
        self.instance.is_high(self.model.port(port).unwrap())
    }

    fn tick(&mut self) {
        self.set("ap_clk", 1);
        self.set("ap_clk", 0);
    }

    fn reset(&mut self) {
        self.set("ap_rst", 1);
        self.tick();
        self.set("ap_rst", 0);
        assert!(self.is_high("ap_idle"));
    }

    /// The cycles in which each array is accessed. They do not depend on the data.
    fn run_job(&mut self, kernel: &CoreSpec) -> Vec<Vec<u64>> {
        let mut accesses = vec![Vec::new(); kernel.arrays.len()];
        self.set("ap_start", 1);
        for cycle in 0..=kernel.core.latency.get() {
            for (array, cycles) in kernel.arrays.iter().zip(&mut accesses) {
                if array.ports.iter().any(|port| self.is_high(&port.enable)) {
                    cycles.push(cycle);
                }
            }
            let last = cycle == kernel.core.latency.get();
            let control = ["ap_done", "ap_ready", "ap_idle"].map(|port| self.is_high(port));
            assert_eq!(control, [last, last, false], "done, ready and idle in cycle {cycle}");
            self.tick();
        }
        accesses
    }
}
