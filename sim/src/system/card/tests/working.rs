//! What the model does for a unit that keeps the rules.

use super::*;
use crate::system::BusError;

#[test]
fn a_copy_arrives_whatever_the_stalls_and_changes_nothing_else() {
    for (seed, stall) in (0..12).zip([0.0, 0.5, 0.9, 0.99].into_iter().cycle()) {
        let mut card = Card::for_test(&stalling(seed, stall));
        for jobs in [1, 32] {
            let (run, bytes) = (card.prepare(0, jobs), u64::from(jobs) * WORD_BYTES);
            let expected =
                [card.peek(run.y - 8, 8), card.peek(run.x, bytes), card.peek(run.y + bytes, 8)];
            card.run_copier(run).unwrap();
            assert_eq!(card.peek(run.y - 8, bytes + 16), expected.concat());
        }
    }
}

#[test]
fn an_unaligned_burst_may_end_at_the_last_byte_of_a_page() {
    let mut card = Card::for_test(&Options::default());
    let run = card.prepare(0, 2);
    let start = PAGE_BYTES - 2 * WORD_BYTES;
    let expected = [card.peek(run.y + start, 5), card.peek(run.x + start + 5, 123)];
    card.run_copier(Copying { x: run.x + start + 5, y: run.y + start + 5, ..run }).unwrap();
    assert_eq!(card.peek(run.y + start, 128), expected.concat());
}

/// The cycles of each of `units`, all started together.
fn cycles(options: &Options, units: &[usize], jobs: u32) -> Vec<u64> {
    let mut card = Card::for_test(options);
    for &unit in units {
        let run = card.prepare(unit, jobs);
        card.start(run).unwrap();
    }
    units.iter().map(|&unit| card.finish(unit).unwrap()).collect()
}

#[test]
fn a_run_takes_the_latencies_and_the_channels_time() {
    // Start, AR, 50 cycles to R, AW, W, 30 cycles to B, interrupt.
    let one_word = 1 + 50 + 1 + 1 + 30 + 1;
    // The channel moves 48 bytes a cycle.
    assert_eq!(cycles(&Options::default(), &[0], 32), [one_word + 2 * (31 * WORD_BYTES / 48)]);
    // A read of one word keeps it as long as 256 bytes do, and the write would follow in 2 cycles.
    assert_eq!(cycles(&Options::default(), &[0], 1), [one_word + 256 / 48 - 2]);
}

#[test]
fn units_slow_each_other_only_on_the_same_channel() {
    let alone = cycles(&Options::default(), &[0], 32)[0];
    assert_eq!(cycles(&Options::default(), &[0, 2], 32), [alone, alone]);
    assert!(cycles(&Options::default(), &[0, 1], 32).iter().all(|&shared| shared > alone));
}

#[test]
fn the_seed_alone_decides_the_stalls() {
    let with_seed = |seed| cycles(&stalling(seed, 0.9), &[0, 1], 32);
    assert_eq!(with_seed(1), with_seed(1));
    assert_ne!(with_seed(1), with_seed(2));
    assert!(with_seed(1)[0] > 400);
}

#[test]
fn an_injected_error_is_given_once() {
    for error in [BusError::Read { after_beats: 5 }, BusError::Write { after_beats: 5 }] {
        let mut card = Card::for_test(&Options::default());
        card.inject(port(0), error).unwrap();
        for (errors, is_intact) in [(0, true), (1, false), (1, true)] {
            let run = card.prepare(0, 4);
            card.run_copier(run).unwrap();
            assert_eq!(card.read_register(0, ERRORS), Ok(errors));
            assert_eq!(card.peek(run.x, 256) == card.peek(run.y, 256), is_intact);
        }
    }
}

#[test]
fn impossible_requests_are_refused() {
    let mut card = Card::for_test(&Options::default());
    let (port, other) = (port(0), port(2));
    let address = card.allocate(port, 100).unwrap();
    for request in [
        Request::Allocate { port, bytes: hbm().bytes_per_channel.get() },
        Request::Allocate { port: Port { master: 1, ..port }, bytes: 1 },
        Request::Free { port, address: address + 1 },
        Request::Write { port, address, data: vec![0; 101] },
        Request::Read { port, address, bytes: u64::MAX },
        Request::Read { port: other, address, bytes: 1 },
        Request::ReadRegister { unit: port.unit, offset: 0x1000 },
        Request::Wait { unit: UnitId { kernel: 1, unit: 0 } },
    ] {
        assert!(matches!(card.answer(request.clone()), Err(Stop::Refused(_))), "{request:?}");
    }
}
