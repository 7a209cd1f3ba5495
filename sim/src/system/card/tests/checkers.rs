//! Each checker, against hardware that breaks its rule.

use super::*;

#[track_caller]
fn assert_says<T: std::fmt::Debug>(result: Result<T, Stop>, words: &str) {
    let message = result.expect_err(words).to_string();
    assert!(message.contains(words), "expected `{words}` in: {message}");
}

fn run_with(fault: &str, options: &Options) -> Result<u64, Stop> {
    let mut card = Card::for_test(options);
    let run = card.prepare(0, 4);
    card.select_fault(fault)?;
    card.run_copier(run)
}

/// A working unit, with arguments changed by `change`.
fn run_changed(change: impl FnOnce(&mut Card, Copying) -> Copying) -> Result<u64, Stop> {
    let mut card = Card::for_test(&Options::default());
    let run = card.prepare(0, 2);
    let run = change(&mut card, run);
    card.run_copier(run)
}

#[test]
fn faults_that_any_run_shows() {
    for (fault, words) in [
        ("WRAP_BURST", "m_AWBURST is 2"),
        ("NARROW_BURST", "m_ARSIZE asks for beats of 32 bytes on a bus of 64"),
        ("EARLY_WLAST", "m_WLAST is high on beat 1 of 4"),
        ("NO_WLAST", "m_WLAST is low on beat 4 of 4"),
        ("READ_TOO_FAR", "`copy_0`, cycle 1 of its run: m reads 0x"),
        ("READ_TOO_FAR", "which is beyond `x` (256 bytes at 0x"),
        ("WRITE_TOO_FAR", "which is beyond `y`"),
        ("READ_OUTPUT", "which is in `y`, an output"),
        ("WRITE_INPUT", "which is in `x`, an input"),
        ("READ_WHEN_IDLE", "though no run is going on"),
        ("DONE_BEFORE_READ_DATA", "signalled done while m waits for the memory, at beat 1 of 4"),
        ("DONE_BEFORE_RESPONSE", "signalled done while m waits for the memory, to answer"),
        ("UNASKED_B", "s_axi_control_BVALID is high, but no request"),
        ("UNASKED_R", "s_axi_control_RVALID is high, but no request"),
        ("NO_B", "the write to register 0x8 got no response"),
        ("NO_R", "the read of register 0x4 got no response"),
        ("ERROR_R", "the read of register 0x4 was answered with the error response 2"),
        ("NO_INTERRUPT", "the interrupt is low with GIE = 1 and ISR = 1"),
        ("STUCK_INTERRUPT", "the interrupt is high with GIE = 1 and ISR = 0"),
        ("NO_ISR", "says done, but the enabled interrupt never rose"),
        ("NO_DONE_BIT", "the interrupt rose, but the control register does not say done"),
    ] {
        assert_says(run_with(fault, &Options::default()), words);
    }
}

#[test]
fn faults_that_stalls_show() {
    for (fault, words) in [
        ("DROP_ARVALID", "m_ARVALID fell before m_ARREADY"),
        ("DROP_AWVALID", "m_AWVALID fell before m_AWREADY"),
        ("DROP_WVALID", "m_WVALID fell before m_WREADY"),
        ("DROP_BVALID", "s_axi_control_BVALID fell before"),
        ("CHANGE_ARADDR", "m_ARADDR changed"),
        ("CHANGE_WDATA", "m_WDATA changed"),
        ("CHANGE_RDATA", "s_axi_control_RDATA changed"),
        ("W_AFTER_AWREADY", "m waits for WVALID, which may not wait for AWREADY"),
    ] {
        let failure = (0..8).map(|seed| run_with(fault, &stalling(seed, 0.9))).find(Result::is_err);
        assert_says(failure.expect(fault), words);
    }
}

#[test]
fn nothing_may_be_valid_in_reset() {
    for (fault, signal) in
        [("AR_IN_RESET", "m_AR"), ("W_IN_RESET", "m_W"), ("B_IN_RESET", "s_axi_control_B")]
    {
        let mut card = Card::for_test(&Options::default());
        card.select_fault(fault).unwrap();
        let message = card.tops[0].reset().unwrap_err().to_string();
        assert_eq!(message, format!("{signal}VALID is high during reset"));
    }
}

#[test]
fn a_burst_may_neither_cross_a_page_nor_be_too_long() {
    assert_says(run_changed(|_, run| Copying { x: run.x + 0xfc0, ..run }), "fc0 crosses 4 KiB");
    assert_says(run_changed(|_, run| Copying { y: run.y + 0xfc0, ..run }), "2 beats at m_AWADDR");
    assert_says(
        run_changed(|_, run| Copying { jobs: 33, ..run }),
        "33 beats; the shell takes at most 32",
    );
}

#[test]
fn buffers_must_be_allocated_on_the_masters_channel() {
    let elsewhere = run_changed(|card, run| Copying { y: card.prepare(2, 2).y, ..run });
    assert_says(elsewhere, "which is in `y` on HBM[1], but it reaches only HBM[0]");
    let nowhere = run_changed(|_, run| Copying { x: 0, ..run });
    assert_says(nowhere, "m reads 0x0, but no allocation holds the 128 bytes of `x`");
}

#[test]
fn one_strobe_too_many_is_seen() {
    let below = run_changed(|card, run| {
        card.select_fault("ALL_STROBES").unwrap();
        Copying { y: run.y + 1, ..run }
    });
    assert_says(below, "m_WSTRB selects bytes below the burst's address");
    let beyond = run_changed(|card, run| {
        card.units[0].spec.buffers[1].1 -= 1;
        Copying { jobs: 1, ..run }
    });
    assert_says(beyond, "03f, which is beyond `y` (63 bytes");
}

#[test]
fn a_stall_says_who_waits_for_what() {
    for (fault, words) in [
        ("NO_RREADY", "\n  the reader waits for data\n  m waits for RREADY, at beat 1 of 4"),
        ("NO_BREADY", "\n  the writer waits for a response\n  m waits for BREADY"),
        ("READ_FOREVER", "`copy_0` made no progress for 10512 cycles; of 4 jobs"),
    ] {
        assert_says(run_with(fault, &Options::default()), words);
    }
    let idle = Card::for_test(&Options::default()).finish(0);
    assert_says(idle, "the host waits for the interrupt of `copy_0`, which is idle");
}

#[test]
fn the_limit_on_cycles_is_exact() {
    let copy = |max_cycles| {
        let mut card = Card::for_test(&Options { max_cycles, ..Options::default() });
        let run = card.prepare(0, 4);
        card.run_copier(run)
    };
    let cycles = copy(None).unwrap();
    assert_eq!(copy(Some(cycles)), Ok(cycles));
    assert_says(copy(Some(cycles - 1)), &format!("within the limit of {} cycles", cycles - 1));
}
