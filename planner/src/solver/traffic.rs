//! Which channel each master gets, and how fast the units then run side by side.

use std::ops::Range;

use olympus_ir::plan::Channel;

use super::problem::{Choice, Problem, ROUNDING, between};

/// The channel of each master of each unit.
///
/// The busiest masters choose first, and take the idlest channel, near their SLR and apart from
/// their unit's other masters if there is a tie. So no two share a channel while there are enough, and wires to reach them: `spare_wires`
/// are those that are left when every master gets its nearest channel. Last, masters trade channels
/// where that shortens their wires.
pub fn assign_channels(
    problem: &Problem,
    units: &[Choice],
    mut spare_wires: Vec<u64>,
) -> Vec<Vec<Channel>> {
    let mut assigned = Vec::new();
    let mut masters = Vec::new();
    for (unit, choice) in units.iter().enumerate() {
        let candidate = problem.candidate(choice);
        let unassigned = Channel { memory: candidate.memory, index: 0 };
        assigned.push(vec![unassigned; candidate.master_bytes.len()]);
        let loads = candidate.master_bytes.iter().map(|bytes| bytes * candidate.rate);
        masters.extend(loads.enumerate().map(|(master, load)| (unit, master, load)));
    }
    masters.sort_by(|a, b| b.2.total_cmp(&a.2));
    // The bytes a second, and the number of masters, on each channel.
    let mut taken: Vec<Vec<(u64, u32)>> =
        problem.memories.iter().map(|memory| vec![(0, 0); memory.slr_of_channel.len()]).collect();
    let mut in_use = std::collections::BTreeSet::new();
    for &(unit, master, load) in &masters {
        let channel = &mut assigned[unit][master];
        let slrs = &problem.memories[channel.memory].slr_of_channel;
        let taken = &mut taken[channel.memory];
        let (slr, wires) = (units[unit].slr, problem.candidate(&units[unit]).master_wires);
        let reserved = problem.boundaries_crossed(channel.memory, slr);
        spare_wires[reserved].iter_mut().for_each(|spare| *spare += wires);
        let is_in_reach =
            |&c: &usize| spare_wires[between(slr, slrs[c])].iter().all(|&w| w >= wires);
        let in_reach = (0..slrs.len()).filter(is_in_reach);
        let idlest = in_reach
            .min_by_key(|&c| (taken[c], slrs[c].abs_diff(slr), in_use.contains(&(unit, c))));
        let idlest = idlest.expect("wires are reserved to the nearest channel");
        spare_wires[between(slr, slrs[idlest])].iter_mut().for_each(|spare| *spare -= wires);
        taken[idlest] = (taken[idlest].0 + load as u64, taken[idlest].1 + 1);
        in_use.insert((unit, idlest));
        channel.index = idlest as u32;
    }
    untangle(problem, units, &masters, &mut assigned, spare_wires);
    assigned
}

/// Swaps the channels of two masters while that saves crossings between SLRs and changes no
/// channel's load: they are equally busy, or each has its channel to itself.
fn untangle(
    problem: &Problem,
    units: &[Choice],
    masters: &[(usize, usize, f64)],
    assigned: &mut [Vec<Channel>],
    mut spare_wires: Vec<u64>,
) {
    let way = |unit: usize, channel: Channel| {
        let end = problem.memories[channel.memory].slr_of_channel[channel.index as usize];
        (between(units[unit].slr, end), problem.candidate(&units[unit]).master_wires)
    };
    let length = |ways: &[(Range<usize>, u64); 2]| -> u64 {
        ways.iter().map(|(boundaries, wires)| boundaries.len() as u64 * wires).sum()
    };
    let mut is_tangled = true;
    while std::mem::take(&mut is_tangled) {
        for (at, &(a, of_a, load_a)) in masters.iter().enumerate() {
            for &(b, of_b, load_b) in &masters[..at] {
                let (first, second) = (assigned[a][of_a], assigned[b][of_b]);
                let old = [way(a, first), way(b, second)];
                let new = [way(a, second), way(b, first)];
                if first.memory != second.memory || length(&new) >= length(&old) {
                    continue;
                }
                let users = assigned.iter().flatten().filter(|&&it| it == first || it == second);
                let keeps_loads = load_a == load_b || users.count() == 2;
                let left = spare_wires.iter().enumerate().map(|(boundary, spare)| {
                    let wires = |ways: &[(Range<usize>, u64)]| -> u64 {
                        ways.iter().filter(|way| way.0.contains(&boundary)).map(|way| way.1).sum()
                    };
                    (spare + wires(&old)).checked_sub(wires(&new))
                });
                if let Some(left) = left.collect::<Option<_>>().filter(|_| keeps_loads) {
                    (assigned[a][of_a], assigned[b][of_b]) = (second, first);
                    (spare_wires, is_tangled) = (left, true);
                }
            }
        }
    }
}

/// A channel, or all channels of a memory together.
struct Link {
    bandwidth_left: f64,
    /// Units, each with the bytes that one of its jobs moves over this link.
    users: Vec<(usize, f64)>,
}

fn links(problem: &Problem, units: &[Choice], channels: &[Vec<Channel>]) -> Vec<Link> {
    let mut links = std::collections::BTreeMap::new();
    for (unit, (choice, channels)) in units.iter().zip(channels).enumerate() {
        for (channel, &bytes) in channels.iter().zip(&problem.candidate(choice).master_bytes) {
            let memory = &problem.memories[channel.memory];
            let crossed =
                [(Some(channel.index), memory.channel_bandwidth), (None, memory.total_bandwidth)];
            for (index, bandwidth_left) in crossed.into_iter().filter(|_| bytes > 0.0) {
                let idle = Link { bandwidth_left, users: Vec::new() };
                links.entry((channel.memory, index)).or_insert(idle).users.push((unit, bytes));
            }
        }
    }
    links.into_values().collect()
}

/// The jobs a second of each unit.
///
/// All kernels speed up at one pace, each spread over its units in proportion to their own speed.
/// A unit stops rising at its own speed, or when a link that it uses is full.
pub fn share_bandwidth(problem: &Problem, units: &[Choice], channels: &[Vec<Channel>]) -> Vec<f64> {
    let peaks: Vec<f64> = units.iter().map(|unit| problem.candidate(unit).rate).collect();
    let mut links = links(problem, units, channels);
    let mut rates = vec![0.0; units.len()];
    let mut rising: Vec<usize> = (0..units.len()).collect();
    while !rising.is_empty() {
        let mut kernel_peaks = vec![0.0; problem.kernels.len()];
        rising.iter().for_each(|&unit| kernel_peaks[units[unit].kernel] += peaks[unit]);
        let mut paces = vec![0.0; units.len()];
        rising.iter().for_each(|&u| paces[u] = peaks[u] / kernel_peaks[units[u].kernel]);
        let pace_of =
            |link: &Link| link.users.iter().map(|&(u, bytes)| paces[u] * bytes).sum::<f64>();
        let until_peak = |unit: usize| (peaks[unit] - rates[unit]) / paces[unit];
        links.retain(|link| pace_of(link) > 0.0);
        let until_full = links.iter().map(|link| link.bandwidth_left / pace_of(link));
        let step = rising.iter().map(|&u| until_peak(u)).chain(until_full).fold(f64::MAX, f64::min);

        let is_reached = |distance: f64| distance <= step * (1.0 + ROUNDING);
        let mut stopped: Vec<bool> = (0..units.len()).map(|u| is_reached(until_peak(u))).collect();
        for &unit in &rising {
            rates[unit] =
                if stopped[unit] { peaks[unit] } else { rates[unit] + step * paces[unit] };
        }
        for link in &mut links {
            if is_reached(link.bandwidth_left / pace_of(link)) {
                link.users.iter().for_each(|&(unit, _)| stopped[unit] = true);
            }
            link.bandwidth_left -= step * pace_of(link);
        }
        rising.retain(|&unit| !stopped[unit]);
    }
    rates
}
