//! How far a simulation has come.
//!
//! Every model is clocked on the thread that asked for the simulation, so that thread keeps the
//! count, and no bench or shell has to carry it. A second thread looks at it now and then.

use std::cell::RefCell;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::thread;
use std::time::Duration;

const LOOK_EVERY: Duration = Duration::from_millis(100);

/// What a simulation is busy with.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Stage {
    /// Verilator and the C++ compiler run, unless the cache has their results.
    Compiling,
    /// The core or the pipeline of this kernel runs alone.
    BareCore(String),
    /// This kernel's jobs run in other orders.
    StateSearch(String),
    /// The driver runs the units.
    System,
}

/// A moment of a simulation.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Progress {
    pub stage: Stage,
    /// Those simulated in this stage so far.
    pub cycles: u64,
    /// An estimate of all its cycles, which `cycles` may pass.
    pub expected_cycles: Option<u64>,
}

type Count = Arc<AtomicU64>;

struct Watched {
    stages: Sender<(Progress, Count)>,
    cycles: Count,
}

thread_local! {
    static WATCHED: RefCell<Option<Watched>> = const { RefCell::new(None) };
}

/// Ends the watching thread, after a panic too.
struct Ending;

impl Drop for Ending {
    fn drop(&mut self) {
        WATCHED.take();
    }
}

/// Does `work`, which starts as [`Stage::Compiling`]. Meanwhile `hear` is called on another thread,
/// as each stage begins and ends and ten times a second.
pub fn watch<T>(hear: impl Fn(&Progress) + Send, work: impl FnOnce() -> T) -> T {
    let (stages, begun) = mpsc::channel::<(Progress, Count)>();
    thread::scope(|scope| {
        scope.spawn(move || {
            let Ok((mut now, mut count)) = begun.recv() else { return };
            hear(&now);
            loop {
                let next = begun.recv_timeout(LOOK_EVERY);
                now.cycles = count.load(Ordering::Relaxed);
                hear(&now);
                match next {
                    Ok(stage) => {
                        (now, count) = stage;
                        hear(&now);
                    }
                    Err(RecvTimeoutError::Timeout) => {}
                    Err(RecvTimeoutError::Disconnected) => return,
                }
            }
        });
        WATCHED.set(Some(Watched { stages, cycles: Count::default() }));
        let _ending = Ending;
        begin(Stage::Compiling, None);
        work()
    })
}

/// Does nothing on a thread that is not watched.
pub fn begin(stage: Stage, expected_cycles: Option<u64>) {
    WATCHED.with_borrow_mut(|watched| {
        let Some(watched) = watched else { return };
        watched.cycles = Count::default();
        let start = Progress { stage, cycles: 0, expected_cycles };
        // A listener that has panicked is reported when the work ends.
        let _ = watched.stages.send((start, Arc::clone(&watched.cycles)));
    });
}

#[inline]
pub(crate) fn count_cycle() {
    WATCHED.with_borrow(|watched| {
        if let Some(Watched { cycles, .. }) = watched {
            // There is one writer, so this needs no locked instruction.
            cycles.store(cycles.load(Ordering::Relaxed) + 1, Ordering::Relaxed);
        }
    });
}
