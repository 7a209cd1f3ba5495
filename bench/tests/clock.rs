//! One small unit through place and route. The benchmark `clock` has the others.

use olympus_bench::clock::{Core, LEAST_TRIVIAL_MHZ, MOST_ERROR, Unit};

#[test]
fn a_unit_around_a_trivial_core_nears_the_clock_of_a_bare_ram() {
    let unit = Unit { core: Core::TRIVIAL, cores: 1, sets: 2, sharing: true };
    let measured = unit.measure(1).unwrap();
    assert_eq!(measured.routed.blocks, measured.planned_blocks);
    assert!(measured.routed.mhz >= LEAST_TRIVIAL_MHZ, "routed for {} MHz", measured.routed.mhz);
    assert!(measured.error().abs() <= MOST_ERROR, "estimated at {} MHz", measured.estimated_mhz);
}
