use olympus_ir::{Resource, Resources};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::problem::Choice;
use super::*;

fn candidate(lut: u64, dsp: u64, rate: f64, master_bytes: &[f64]) -> Candidate {
    let cost = Resources { lut, dsp, ..Resources::default() };
    let master_bytes = master_bytes.to_vec();
    Candidate { id: 0, cores: 1, cost, rate, memory: 0, master_bytes, master_wires: 1 }
}

fn free(candidates: Vec<Candidate>) -> Demand {
    Demand { candidates, units: None, slr: None }
}

/// Two SLRs of 100 LUTs and 100 DSPs, and eight masters with a channel each.
fn card(kernels: Vec<Demand>) -> Problem {
    let memory =
        Memory { slr_of_channel: vec![0; 8], channel_bandwidth: 1e3, total_bandwidth: 8e3 };
    let budget = Resources { lut: 100, dsp: 100, ..Resources::default() };
    Problem {
        budgets: vec![budget; 2],
        masters: 8,
        memories: vec![memory],
        kernels,
        crossing_wires: 8,
        enough: None,
        design_price: 0.0,
    }
}

fn random_problem(random: &mut ChaCha8Rng) -> Problem {
    let mut problem = card(Vec::new());
    problem.budgets.truncate(random.random_range(1..=2));
    problem.budgets[0].lut = random.random_range(60..140);
    problem.masters = random.random_range(2..=6);
    problem.crossing_wires = random.random_range(1..=6);
    problem.memories[0].total_bandwidth = random.random_range(200.0..2000.0);
    for _ in 0..random.random_range(1..=3) {
        let bytes = random.random_range(0.0..20.0);
        let candidates = (0..random.random_range(1..=4)).map(|_| {
            let masters = random.random_range(1..=2);
            let (lut, dsp) = (random.random_range(5..70), random.random_range(0..70));
            let split = vec![bytes / masters as f64; masters];
            let rate = f64::from(random.random_range(1..40));
            Candidate { cores: random.random_range(1..4), ..candidate(lut, dsp, rate, &split) }
        });
        problem.kernels.push(Demand {
            candidates: candidates.collect(),
            units: random.random_bool(0.2).then(|| random.random_range(1..=3)),
            slr: random.random_bool(0.2).then(|| random.random_range(0..problem.budgets.len())),
        });
    }
    problem
}

fn fits(problem: &Problem, units: &[Choice]) -> bool {
    let used_in = |slr: usize| -> Resources {
        units.iter().filter(|unit| unit.slr == slr).map(|unit| problem.candidate(unit).cost).sum()
    };
    let masters: u32 = units.iter().map(|unit| problem.candidate(unit).masters()).sum();
    let far = units.iter().filter(|unit| unit.slr == 1);
    masters <= problem.masters
        && far.map(|unit| problem.candidate(unit).wires()).sum::<u64>() <= problem.crossing_wires
        && problem.budgets.iter().enumerate().all(|(slr, budget)| used_in(slr).fits_in(budget))
        && units.iter().all(|unit| problem.kernels[unit.kernel].slr.is_none_or(|s| s == unit.slr))
}

/// The rate and the area of `units` if they honour the pins, by a formula of the test's own.
fn judge(problem: &Problem, units: &[Choice]) -> Option<(f64, f64)> {
    let (mut rate, mut bytes, mut used) = (f64::MAX, 0.0, Resources::default());
    for (kernel, demand) in problem.kernels.iter().enumerate() {
        let own: Vec<_> =
            units.iter().filter(|u| u.kernel == kernel).map(|u| problem.candidate(u)).collect();
        demand.units.is_none_or(|count| count as usize == own.len()).then_some(())?;
        bytes += own.first()?.bytes_per_job();
        rate = rate.min(own.iter().map(|candidate| candidate.rate).sum());
        used += own.iter().map(|candidate| candidate.cost).sum();
    }
    let total = problem.total();
    let area = used.lut as f64 / total.lut as f64 + used.dsp as f64 / total.dsp as f64;
    Some((rate.min(problem.memories[0].total_bandwidth / bytes), area))
}

/// The rate and the area of every way to add some of `choices` to `units`.
fn enumerate(problem: &Problem, choices: &[Choice], units: &mut Vec<Choice>) -> Vec<(f64, f64)> {
    let mut results = Vec::from_iter(judge(problem, units));
    for (index, &choice) in choices.iter().enumerate() {
        units.push(choice);
        if fits(problem, units) {
            results.extend(enumerate(problem, &choices[index..], units));
        }
        units.pop();
    }
    results
}

fn exhaustive(problem: &Problem) -> Option<(f64, f64)> {
    let mut choices = Vec::new();
    for (kernel, demand) in problem.kernels.iter().enumerate() {
        for candidate in 0..demand.candidates.len() {
            choices.extend((0..problem.budgets.len()).map(|slr| Choice { kernel, candidate, slr }));
        }
    }
    let results = enumerate(problem, &choices, &mut Vec::new());
    let rate = problem.useful(results.iter().map(|result| result.0).reduce(f64::max)?);
    let as_fast = results.iter().filter(|result| is_close(problem.useful(result.0), rate));
    Some((rate, as_fast.map(|result| result.1).reduce(f64::min)?))
}

fn is_close(a: f64, b: f64) -> bool {
    (a / b - 1.0).abs() <= 2.0 * TOLERANCE
}

#[test]
fn equals_exhaustive_search() {
    let (mut solved, mut beyond_greedy) = (0, 0);
    for seed in 0..500 {
        let mut random = ChaCha8Rng::seed_from_u64(seed);
        let mut problem = random_problem(&mut random);
        problem.enough = (seed >= 300).then(|| random.random_range(1.0..60.0));
        let best = exhaustive(&problem);
        prune(&mut problem);
        let solution = solve(&problem);
        assert_eq!(solution.is_some(), best.is_some(), "seed {seed}");
        let (Some(solution), Some(best)) = (solution, best) else { continue };
        let (gap, answer) = (solution.gap(), solution.answer);
        let (rate, area) = judge(&problem, &answer.units).unwrap();
        assert!(gap == 0.0 && fits(&problem, &answer.units), "seed {seed}");
        assert!(is_close(answer.rate(), rate), "seed {seed}");
        assert!(is_close(problem.useful(rate), best.0), "seed {seed}");
        assert!(is_close(area, best.1), "seed {seed}: area {area}, not {}", best.1);
        assert!(bound::upper_bound(&problem) >= best.0 * (1.0 - TOLERANCE), "seed {seed}");
        solved += 1;
        beyond_greedy +=
            u32::from(greedy::fastest(&problem).is_none_or(|g| !is_close(g.rate(), rate)));
    }
    assert!(solved > 100 && beyond_greedy > 10, "{solved} solved, {beyond_greedy} beyond greedy");
}

#[test]
fn only_candidates_that_are_beaten_in_everything_are_dropped() {
    let mut problem = card(vec![free(vec![
        candidate(10, 10, 5.0, &[1.0]),
        candidate(11, 10, 5.0, &[1.0]),
        candidate(10, 10, 4.0, &[1.0]),
        candidate(20, 5, 4.0, &[1.0]),
        candidate(9, 9, 6.0, &[0.5, 0.5]),
    ])]);
    problem.kernels[0].candidates.iter_mut().zip(0..).for_each(|(candidate, id)| candidate.id = id);
    prune(&mut problem);
    assert_eq!(problem.kernels[0].candidates.iter().map(|c| c.id).collect::<Vec<_>>(), [4, 0, 3]);
}

#[test]
fn a_second_design_must_earn_its_price() {
    for (small_rate, designs, optimal) in [(0.5, 1, false), (5.0, 2, true)] {
        let candidates =
            vec![candidate(90, 0, 100.0, &[1.0]), candidate(10, 0, small_rate, &[1.0])];
        let solution =
            solve(&Problem { design_price: 0.01, ..card(vec![free(candidates)]) }).unwrap();
        assert_eq!(
            (solution.answer.designs_of(0).len(), solution.gap() == 0.0),
            (designs, optimal)
        );
    }
}

#[test]
fn the_limit_is_named() {
    let limit = |demand: Demand| {
        let mut problem = card(vec![demand]);
        problem.memories[0].total_bandwidth = 3e3;
        solve(&problem).unwrap().limit(&problem)
    };
    let one = |lut, dsp, bytes| free(vec![candidate(lut, dsp, 10.0, &[bytes])]);
    assert_eq!(limit(one(40, 10, 1.0)), Limit::Resource(Resource::Lut));
    assert_eq!(limit(one(35, 45, 1.0)), Limit::Resource(Resource::Dsp));
    assert_eq!(limit(one(1, 1, 1.0)), Limit::Ports);
    assert_eq!(limit(one(1, 1, 100.0)), Limit::Bandwidth);
    assert_eq!(limit(Demand { units: Some(2), ..one(60, 1, 1.0) }), Limit::Pinned);
    let far = Demand { slr: Some(1), ..one(1, 1, 1.0) };
    let problem = Problem { crossing_wires: 3, ..card(vec![far]) };
    assert_eq!(solve(&problem).unwrap().limit(&problem), Limit::Crossings);
}

#[test]
fn shared_channels_are_never_overbooked() {
    for seed in 0..100 {
        let mut problem = random_problem(&mut ChaCha8Rng::seed_from_u64(seed));
        problem.memories[0] =
            Memory { slr_of_channel: vec![0; 2], channel_bandwidth: 150.0, total_bandwidth: 300.0 };
        let best = exhaustive(&problem);
        let Some(solution) = solve(&problem) else {
            assert!(best.is_none(), "seed {seed}");
            continue;
        };
        let (gap, answer) = (solution.gap(), solution.answer);
        let mut loads = [0.0; 2];
        for (index, unit) in answer.units.iter().enumerate() {
            let bytes = &problem.candidate(unit).master_bytes;
            for (channel, bytes) in answer.channels[index].iter().zip(bytes) {
                loads[channel.index as usize] += bytes * answer.unit_rates[index];
            }
        }
        assert!(loads.iter().all(|&load| load <= 150.0 * (1.0 + TOLERANCE)), "seed {seed}");
        assert!(is_close(answer.rate() * (1.0 + gap), best.unwrap().0), "seed {seed}");
    }
}

#[test]
fn a_revised_solution_is_true_of_the_slower_candidates() {
    let mut changed = 0;
    for seed in 0..100 {
        let mut problem = random_problem(&mut ChaCha8Rng::seed_from_u64(seed));
        let Some(first) = solve(&problem) else { continue };
        let (units, Choice { kernel, candidate, .. }) =
            (first.answer.units.clone(), first.answer.units[0]);
        problem.kernels[kernel].candidates[candidate].rate /= 2.0;
        let revised = first.revised(&problem).unwrap();
        let rate = judge(&problem, &revised.answer.units).unwrap().0;
        assert!(
            fits(&problem, &revised.answer.units) && is_close(revised.answer.rate(), rate),
            "seed {seed}"
        );
        let proved = rate * (1.0 + revised.gap() + 2.0 * TOLERANCE);
        assert!(exhaustive(&problem).unwrap().0 <= proved, "seed {seed}");
        changed += u32::from(revised.answer.units != units);
    }
    assert!(changed > 5, "{changed} answers changed");
}

#[test]
fn whole_masters_bound_several_kernels() {
    let kernel = |rate| free(vec![candidate(1, 1, rate, &[0.0])]);
    // Fractions of the eight masters would reach 56.
    assert_eq!(bound::upper_bound(&card(vec![kernel(10.0), kernel(23.0)])), 50.0);
}

#[test]
fn the_market_mixes_in_a_scarce_memory_and_proves_that_it_is_used_up() {
    // Six masters reach 30 in the first memory. The second carries two faster units.
    let fast = Candidate { memory: 1, ..candidate(1, 1, 12.0, &[10.0]) };
    let kernel = free(vec![candidate(1, 1, 10.0, &[10.0]), fast]);
    let mut problem = Problem { masters: 6, ..card(vec![kernel; 2]) };
    let scarce =
        Memory { slr_of_channel: vec![0; 2], channel_bandwidth: 120.0, total_bandwidth: 240.0 };
    problem.memories.push(scarce);
    assert_eq!(bound::upper_bound(&problem), 36.0);
    let (answer, bound) = market::tighten(&problem, 30.0, 36.0);
    assert!(is_close(answer.unwrap().rate(), 32.0) && is_close(bound, 32.0), "{bound}");
}

#[test]
fn the_market_never_refutes_a_rate_that_can_be_reached() {
    let (mut solved, mut exact) = (0, 0);
    for seed in 0..300 {
        let problem = random_problem(&mut ChaCha8Rng::seed_from_u64(seed));
        let Some((best, _)) = exhaustive(&problem) else { continue };
        let (answer, bound) = market::tighten(&problem, best / 2.0, 3.0 * best);
        assert!(bound >= best * (1.0 - TOLERANCE), "seed {seed}: {bound} is below {best}");
        if let Some(answer) = answer {
            let rate = judge(&problem, &answer.units).unwrap().0;
            assert!(fits(&problem, &answer.units) && is_close(answer.rate(), rate), "seed {seed}");
        }
        solved += 1;
        exact += u32::from(is_close(bound, best));
    }
    assert!(solved > 100 && 2 * exact > solved, "{exact} of {solved} bounds are exact");
}

#[test]
fn no_cover_is_cheaper_than_its_quote() {
    for seed in 0..300 {
        let mut random = ChaCha8Rng::seed_from_u64(seed);
        let candidates = (0..4).map(|_| Candidate {
            memory: random.random_range(0..2),
            ..candidate(random.random_range(5..70), 0, random.random_range(5.0..40.0), &[1.0])
        });
        let mut problem = Problem { masters: 5, ..card(vec![free(candidates.collect())]) };
        problem.memories.push(problem.memories[0].clone());
        problem.kernels[0].units = random.random_bool(0.3).then(|| random.random_range(1..=5));
        let (rate, prices) = (random.random_range(1.0..120.0), problem.area_prices());
        let tolls = [0.0, random.random_range(0.0..0.02)];
        let Demand { candidates, units, .. } = &problem.kernels[0];
        // Each digit of `code` is a unit's candidate, or 4 for no unit.
        let price_of = |code: usize| {
            let own = [1, 5, 25, 125, 625].map(|digit| candidates.get(code / digit % 5));
            let own = || own.iter().flatten();
            let made = |memory| own().filter(|c| c.memory == memory).map(|c| c.rate).sum::<f64>();
            let toll = tolls[1] * (rate - made(0)).max(0.0);
            (made(0) + made(1) >= rate && units.is_none_or(|count| count as usize == own().count()))
                .then(|| own().map(|c| prices.of(c)).sum::<f64>() + toll)
        };
        let least = (0..3125).filter_map(price_of).reduce(f64::min);
        let quote = cover::Catalogue::new(&problem, 0).quote(rate, &prices, &tolls);
        assert_eq!(quote.is_some(), least.is_some(), "seed {seed}");
        let Some((quote, least)) = quote.zip(least) else { continue };
        assert!((0.99 * least..=least).contains(&quote.floor), "seed {seed}");
    }
}

#[test]
fn a_slowed_design_gives_way_to_a_sibling_that_it_had_beaten() {
    let mut all = vec![candidate(40, 0, 10.0, &[1.0]), candidate(45, 0, 10.0, &[1.0])];
    all[1].id = 1;
    let mut problem = card(vec![free(all.clone()), free(vec![candidate(1, 0, 50.0, &[1.0])])]);
    prune(&mut problem);
    let mut solution = solve(&problem).unwrap();
    for (id, is_repaired) in [(0, true), (1, false)] {
        all[id].rate = 9.0;
        slow_down(&mut problem, 0, all.clone());
        assert_eq!(solution.repair(&problem), is_repaired);
        assert_eq!((solution.answer.rate(), solution.answer.designs_of(0)), (40.0, vec![1]));
    }
}

#[test]
fn units_lie_beside_their_channels_as_far_as_there_is_room() {
    // The U200: two of the four banks are in the middle SLR, which is the smallest.
    let placed = |middle_luts: u64, slr_of_channel: Vec<usize>| {
        let mut problem = card(vec![free(vec![candidate(10, 0, 500.0, &[1.0])])]);
        problem.budgets.insert(1, Resources { lut: middle_luts, ..problem.budgets[0] });
        problem.memories[0] =
            Memory { slr_of_channel, channel_bandwidth: 1e3, total_bandwidth: 4e3 };
        let Answer { units, channels, .. } = solve(&problem).unwrap().answer;
        let end =
            |unit: usize| problem.memories[0].slr_of_channel[channels[unit][0].index as usize];
        let crossings: usize = (0..8).map(|unit| units[unit].slr.abs_diff(end(unit))).sum();
        ([0, 1, 2].map(|slr| units.iter().filter(|unit| unit.slr == slr).count()), crossings)
    };
    assert_eq!(placed(45, vec![0, 1, 1, 2]), ([2, 4, 2], 0));
    assert_eq!(placed(35, vec![0, 1, 1, 2]).1, 1);
    assert_eq!(placed(100, vec![0; 4]).0, [3, 3, 2]);
}

#[test]
fn no_master_crosses_to_a_far_channel_while_another_crosses_back() {
    let mut problem = card(vec![free(vec![candidate(30, 0, 1.0, &[1.0])])]);
    problem.budgets.push(problem.budgets[0]);
    problem.memories[0].slr_of_channel = vec![0, 1, 1, 2];
    let units = [0, 0, 0, 1, 1, 2, 2, 2].map(|slr| Choice { kernel: 0, candidate: 0, slr });
    let channels = traffic::assign_channels(&problem, &units, vec![8, 8]);
    let indices: Vec<usize> = channels.iter().map(|own| own[0].index as usize).collect();
    assert!((0..4).all(|index| indices.iter().filter(|&&own| own == index).count() == 2));
    let slrs = indices.iter().map(|&index| problem.memories[0].slr_of_channel[index]);
    assert_eq!(slrs.zip(&units).map(|(slr, unit)| slr.abs_diff(unit.slr)).sum::<usize>(), 2);
}
