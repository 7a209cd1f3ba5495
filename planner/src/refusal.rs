//! Why a system cannot go on a board: which resource, by how much, and what would help.

use olympus_ir::board::Board;
use olympus_ir::plan::SizedKernel;
use olympus_ir::system::{Interface, System};
use olympus_ir::{Diagnostic, Diagnostics, Resource, Resources, Span};

use super::solver::{Candidate, Problem, Room};

/// Refuses the pins that no plan for `board` could honour.
pub fn check_pins(kernel: &Interface, board: &Board) -> Result<(), Diagnostic> {
    let slrs = board.slrs.len();
    if let Some(pin) = kernel.pins.slr.as_ref().filter(|pin| pin.value as usize >= slrs) {
        let message = format!("the board `{}` has no SLR {}", board.name, pin.value);
        let help = format!("choose an SLR from 0 to {}, or remove `slr`", slrs - 1);
        return Err(Diagnostic::error("no-such-slr", message).at(&pin.span, "").help(help));
    }
    Ok(())
}

/// Explains a `problem` that has no answer: by each kernel that does not fit even alone, or else
/// by the first that does not fit beside the others.
pub fn does_not_fit(system: &System<SizedKernel>, board: &Board, problem: &Problem) -> Diagnostics {
    let explainer = Explainer { system, board, problem };
    let mut kernels: Vec<usize> = (0..system.kernels.len()).collect();
    let mut errors: Vec<Diagnostic> = (kernels.iter())
        .filter_map(|&kernel| explainer.add_smallest(&mut Room::empty(problem), kernel).err())
        .collect();
    if errors.is_empty() {
        kernels.sort_by_key(|&kernel| problem.kernels[kernel].slr.is_none());
        let mut room = Room::empty(problem);
        errors.extend(kernels.iter().find_map(|&k| explainer.add_smallest(&mut room, k).err()));
    }
    if errors.is_empty() {
        let message = "the search for a way to fit every kernel ran out of work";
        let help = "pin `slr` for the largest kernels";
        errors.push(Diagnostic::error("does-not-fit", message).at(&system.span, "").help(help));
    }
    Diagnostics(errors)
}

struct Explainer<'a> {
    system: &'a System<SizedKernel>,
    board: &'a Board,
    problem: &'a Problem,
}

/// More of one thing is needed than there is.
struct Shortfall {
    /// `None` for the AXI masters.
    resource: Option<Resource>,
    needed: u64,
    left: u64,
    /// Where, or `None` for the whole board.
    slr: Option<usize>,
    /// Who needs it, with the verb.
    subject: String,
}

impl Explainer<'_> {
    /// Puts the fewest and smallest units that `kernel` can do with into `room`.
    fn add_smallest(&self, room: &mut Room, kernel: usize) -> Result<(), Diagnostic> {
        let demand = &self.problem.kernels[kernel];
        let count = demand.units.unwrap_or(1);
        let rank = |candidate: &Candidate| {
            let (_, _, excess) = self.tightest(room, kernel, &candidate.cost);
            (count - room.capacity(kernel, candidate).min(count), candidate.masters(), excess)
        };
        let ranked = demand.candidates.iter().map(rank).enumerate();
        let smallest = ranked.min_by(|a, b| a.1.partial_cmp(&b.1).expect("shares are numbers"));
        let (index, _) = smallest.expect("a kernel has candidates");
        let candidate = &demand.candidates[index];
        let (fitting, is_alone) = (room.capacity(kernel, candidate), room.units.is_empty());
        let in_total = self.total_shortfall(room, kernel, candidate, count);
        (0..fitting.min(count)).for_each(|_| _ = room.place(kernel, index));
        if fitting >= count {
            return Ok(());
        }
        let shortfall = in_total.unwrap_or_else(|| {
            let (slr, resource, _) = self.tightest(room, kernel, &candidate.cost);
            let subject = match fitting {
                0 => "its smallest unit needs".to_owned(),
                _ => format!("unit {} of {count} needs", fitting + 1),
            };
            let (needed, left) = (candidate.cost[resource], room.left[slr][resource]);
            Shortfall { resource: Some(resource), needed, left, slr: Some(slr), subject }
        });
        Err(self.diagnostic(&self.system.kernels[kernel], &shortfall, fitting, is_alone))
    }

    /// The SLR that comes nearest to holding `cost`, its scarcest resource, and how many times
    /// what is left of that it would take.
    fn tightest(&self, room: &Room, kernel: usize, cost: &Resources) -> (usize, Resource, f64) {
        let slrs = self.problem.slrs_for(&self.problem.kernels[kernel]).map(|slr| {
            let (resource, excess) = scarcest(cost, &room.left[slr]);
            (slr, resource, excess)
        });
        slrs.min_by(|a, b| a.2.total_cmp(&b.2)).expect("a board has SLRs")
    }

    /// What `count` units lack wherever they are put.
    fn total_shortfall(
        &self,
        room: &Room,
        kernel: usize,
        candidate: &Candidate,
        count: u32,
    ) -> Option<Shortfall> {
        let demand = &self.problem.kernels[kernel];
        let subject = match count {
            1 => "its smallest unit needs".to_owned(),
            _ => format!("{count} of its smallest units need"),
        };
        let cost = candidate.cost * count.into();
        let left: Resources = self.problem.slrs_for(demand).map(|slr| room.left[slr]).sum();
        let (resource, excess) = scarcest(&cost, &left);
        let masters = u64::from(candidate.masters()) * u64::from(count);
        let masters_left = u64::from(room.masters_left);
        if masters > masters_left && masters as f64 > excess * masters_left as f64 {
            Some(Shortfall {
                resource: None,
                needed: masters,
                left: masters_left,
                slr: None,
                subject,
            })
        } else {
            let (needed, left, slr) = (cost[resource], left[resource], demand.slr);
            (needed > left && self.tightest(room, kernel, &candidate.cost).2 <= 1.0)
                .then_some(Shortfall { resource: Some(resource), needed, left, slr, subject })
        }
    }

    fn diagnostic(
        &self,
        kernel: &Interface,
        lack: &Shortfall,
        fitting: u32,
        is_alone: bool,
    ) -> Diagnostic {
        let Shortfall { needed, left, subject, .. } = lack;
        let what = lack.resource.map_or("AXI ports", Resource::key);
        let place = lack.slr.map_or("the board".to_owned(), |slr| format!("SLR{slr}"));
        let company = if is_alone { "" } else { " beside the other kernels" };
        let message = format!(
            "`{}` does not fit on `{}`{company}: it is {} {what} short",
            kernel.name,
            self.board.name,
            needed.saturating_sub(*left),
        );
        let label = format!("{subject} {needed} {what}, and {place} has room for {left}");
        let has_room = |resource| self.problem.budgets.iter().any(|slr| slr[resource] >= *needed);
        let (span, fix) = culprit(kernel, fitting, is_alone, lack.resource.is_some_and(has_room));
        let error = Diagnostic::error("does-not-fit", message).at(span, label).help(fix);
        match self.sufficient_ceiling(lack) {
            Some(help) => error.help(help),
            None => error,
        }
    }

    fn sufficient_ceiling(&self, lack: &Shortfall) -> Option<String> {
        let resource = lack.resource?;
        let slrs = lack.slr.map_or(&self.board.slrs[..], |slr| &self.board.slrs[slr..=slr]);
        let available: u64 = slrs.iter().map(|slr| slr[resource]).sum();
        let now = self.system.max_utilisation[resource];
        let least = now + lack.needed.saturating_sub(lack.left) as f64 / available as f64;
        let least = (100.0 * least).ceil() / 100.0;
        (least <= 1.0).then(|| {
            format!("or raise `{resource}` in `max_utilisation` from {now} to at least {least}")
        })
    }
}

/// The resource of which `cost` takes the greatest multiple of `left`, and that multiple.
fn scarcest(cost: &Resources, left: &Resources) -> (Resource, f64) {
    let excess = |resource: Resource| cost[resource] as f64 / (left[resource] as f64).max(0.5);
    let each = Resource::ALL.map(|resource| (resource, excess(resource)));
    each.into_iter().fold(each[0], |most, next| if next.1 > most.1 { next } else { most })
}

/// The line to change when only `fitting` units of `kernel` fit, and how.
fn culprit(
    kernel: &Interface,
    fitting: u32,
    is_alone: bool,
    fits_elsewhere: bool,
) -> (&Span, String) {
    let pins = &kernel.pins;
    if let Some(pin) = pins.units.as_ref().filter(|_| fitting > 0) {
        return (
            &pin.span,
            format!("`units: {fitting}` fits, or remove `units` to have it planned"),
        );
    }
    let sizes = [("cores", &pins.cores), ("buffer_sets", &pins.buffer_sets)];
    for (key, pin) in sizes {
        if let Some(pin) = pin.as_ref().filter(|pin| pin.value > 1) {
            let fix =
                format!("lower or remove `{key}`: it counts for one unit, which is in one SLR");
            return (&pin.span, fix);
        }
    }
    match &pins.slr {
        Some(pin) if !is_alone || fits_elsewhere => {
            (&pin.span, "choose another SLR, or remove `slr`".into())
        }
        _ if !is_alone => (
            &kernel.span,
            "build it as a system of its own, or pin fewer units and cores of the other kernels"
                .into(),
        ),
        _ => (&kernel.span, "make the core or its arrays smaller, or choose a larger board".into()),
    }
}
