//! Graphs of small cores: arrays handed over, forks and joins, marks, and what is refused.

use crate::{copy_of, olympus, random, read_jobs, read_values, to_bytes};

const GRAPHS: &str = "olympus/tests/streams/graphs";

fn reversed(x: &[u64], offset: u64) -> Vec<u64> {
    x.chunks(4).flat_map(|call| call.iter().rev().map(|x| (x + offset) & 0xffff)).collect()
}

#[test]
fn connected_kernels_give_what_their_definitions_do() {
    let scratch = copy_of(GRAPHS);
    let (x, counts) = (random(1, 120, 1 << 16), [5, 0, 2 | 1 << 31, 1 << 31, 5, 3 | 1 << 31]);
    scratch.write("x.bin", to_bytes(&x, 2));
    scratch.write("count.bin", to_bytes(&counts, 4));
    let mut options = "--stall 0.4 --input arrays.x=x.bin --input batches.x=x.bin --input batches.count=count.bin --output arrays.z=z.bin".to_owned();
    for name in ["odds", "odds_count", "sums", "sums_count"] {
        options += &format!(" --output batches.{name}={name}.bin");
    }
    let outcome = olympus(&scratch, "sim", &options).succeeds();
    assert!(!outcome.stderr.contains("warning"), "{}", outcome.stderr);

    let first = reversed(&x, 1);
    let z: Vec<u64> =
        reversed(&first, 20).iter().zip(&first).map(|(a, b)| (a + b) & 0xffff).collect();
    assert_eq!(read_values(&scratch, "z.bin", 2), z);

    let (mut odds, mut sums, mut sum) = (Vec::new(), Vec::new(), 0);
    for (job, count) in x.chunks(20).zip(counts) {
        let batch = reversed(&job[..4 * (count & 7) as usize], 0);
        let share = |replica| batch.iter().skip(replica).step_by(3).filter(|&x| x % 2 == 1);
        let in_turn =
            (0..7).flat_map(|turn| (0..3).filter_map(move |replica| share(replica).nth(turn)));
        odds.push(in_turn.copied().collect::<Vec<_>>());
        sum += batch.iter().filter(|&x| x % 2 == 1).sum::<u64>();
        sums.push(if count >> 31 == 1 { vec![std::mem::take(&mut sum); 2] } else { Vec::new() });
    }
    assert_eq!(read_jobs(&scratch, "odds", 2), odds);
    assert_eq!(read_jobs(&scratch, "sums", 4), sums);
}

#[test]
fn the_planner_balances_replicas_sizes_fifos_and_writes_clean_verilog() {
    let scratch = copy_of(GRAPHS);
    scratch.replace("system.yaml", "    units: 1\n", "    units: 1\n    batch: 100\n");
    let plan = olympus(&scratch, "build", "--json -o out").succeeds().json();
    let (kernel, pipeline) = (&plan["kernels"][0], &plan["kernels"][0]["pipeline"]);
    let column = |list: &str, key: &str| -> Vec<u64> {
        pipeline[list].as_array().unwrap().iter().map(|row| row[key].as_u64().unwrap()).collect()
    };
    // A call of `reverse` takes 13.5 cycles with its buffer sets, and moves four elements.
    assert_eq!(column("kernels", "replicas"), [4, 4, 1]);
    assert_eq!(column("connections", "depth"), [2048, 2048, 2048, 32, 32]);
    assert!(kernel["designs"][0]["cost"]["bram18"].as_u64().unwrap() >= 3 * 2, "{kernel}");
    crate::assert_lint_is_silent(&scratch, &["graphs_arrays", "graphs_batches"]);
}

#[test]
fn graphs_that_can_deadlock_or_are_incomplete_are_refused() {
    let pick = "latency: 0, replicas: 3, gather: blocking";
    for (old, new, message) in [
        (
            "{from: x, to: first.x}",
            "{from: join.c, to: first.x}",
            "the loop `second -> join -> first -> second` can deadlock",
        ),
        ("{name: b, height: 3", "{name: b, height: 2", "different rates"),
        (
            "to: join.b}",
            "to: join.b, depth: 8}",
            "the loop `first -> join <- second <- first` can deadlock",
        ),
        (
            "name: second, top: reverse,",
            "name: second, replicas: 2, gather: non_blocking, top: reverse,",
            "from `second` depends on the data",
        ),
        ("      - {from: pick.y, to: totals.x}\n", "", "`totals.x` is not connected"),
        ("to: second.x", "to: second.y", "`second` has no input `y`"),
        ("to: second.x", "to: secnd.x", "`second`"),
        ("from: pick.y, to: odds", "from: pick.y, to: sums", "cannot merge"),
        ("from: pick.y, to: odds", "from: pick.y, to: count", "two arguments called `count`"),
        ("from: turn.y, to: pick.x", "from: totals.sum, to: pick.x", "gives 32 bits"),
        (", dispatch: broadcast", "", "its own state"),
        (pick, "latency: 0, dispatch: key, key: [8, 9]", "from 1 to 8"),
        (pick, "latency: 0, operator: map", "an operator with a start signal"),
        ("latency: 3,", "latency: 3, cores: 1,", "no units of its own"),
        ("batch: 5", "batch: 16777216", "more than 16777216 elements"),
    ] {
        let scratch = copy_of(GRAPHS);
        scratch.replace("system.yaml", old, new);
        olympus(&scratch, "build", "").exits(2).says(message);
    }
}

#[test]
fn an_operator_that_breaks_its_contract_is_named() {
    for (file, old, new, message) in [
        ("system.yaml", "operator: sink", "operator: map", "a `map` gives exactly"),
        ("system.yaml", "at_end: 1", "stateful: true", "gives 1 elements on `sum` for 0"),
        ("cores.v", "given, x_TUSER}", "given, 1'b0}", "are not those that the operator was given"),
        ("cores.v", "{x_TVALID && x_TLAST,", "{1'b0,", "neither taken an element nor finished"),
    ] {
        let scratch = copy_of(GRAPHS);
        scratch.replace(file, old, new);
        let faults = crate::bare_faults(&scratch);
        assert!(faults.contains(message), "{faults}");
    }
}
