//! Partitions whose factor does not divide the size.

use olympus_ir::system::Layout;

use crate::Project;

/// The layout that `array` gets on ports with addresses of `bits`, or else the messages.
fn read(array: &str, bits: &[u32]) -> Result<Layout, String> {
    let project = Project::new(&format!(
        "\n  - {{name: k, top: k, sources: [k.v], latency: 1, arrays: [{{name: x, role: in, {array}}}]}}"
    ));
    let ports = bits.iter().enumerate().map(|(part, bits)| {
        format!(
            "output [{}:0] x_{part}_address0, output x_{part}_ce0, input [7:0] x_{part}_q0, ",
            bits - 1
        )
    });
    let ports: String = ports.collect();
    project.scratch.write(
        "k.v",
        format!("module k ({ports}input ap_clk, ap_rst, ap_start, output ap_done, ap_ready, y);\nendmodule\n"),
    );
    let system = olympus_read::system(&project.scratch.path("system.yaml"), "u50");
    system
        .map(|(system, _)| system.kernels[0].arrays[0].layout.clone())
        .map_err(|all| format!("{all:?}"))
}

#[test]
fn the_ports_or_the_file_settle_the_parts() {
    let cases: [(&str, &[u32], &[u64]); 7] = [
        ("height: 14, partition: {kind: block, factor: 3}", &[3, 3, 2], &[5, 5, 4]),
        ("height: 14, partition: {kind: block, factor: 3}", &[2, 2, 3], &[4, 4, 6]),
        ("height: 14, partition: {kind: block, factor: 3, block: 4}", &[3, 3, 3], &[4, 4, 6]),
        ("height: 9, partition: {kind: block, factor: 4}", &[1, 1, 1, 2], &[2, 2, 2, 3]),
        ("shape: [5, 2], partition: {kind: cyclic, factor: 2}", &[3, 3], &[6, 4]),
        ("shape: [4, 5], partition: {kind: cyclic, dim: 2, factor: 2}", &[4, 3], &[12, 8]),
        (
            "shape: [4, 5], partition: {kind: cyclic, dim: 2, factor: 2, padded: false}",
            &[4, 4],
            &[12, 8],
        ),
    ];
    for (array, bits, heights) in cases {
        let layout = read(array, bits).unwrap();
        assert_eq!(
            Vec::from_iter((0..bits.len()).map(|part| layout.height(part))),
            heights,
            "{array}"
        );
    }
}

#[test]
fn what_stays_open_is_refused_with_each_choice() {
    let cases: [(&str, &[u32], [&str; 2]); 6] = [
        (
            "height: 14, partition: {kind: block, factor: 3}",
            &[3, 3, 3],
            ["`block: 5`", "`block: 4`"],
        ),
        ("height: 9, partition: {kind: block, factor: 4}", &[2; 4], ["write 12 as", "`block: 2`"]),
        (
            "shape: [2, 7], partition: {kind: block, dim: 2, factor: 2}",
            &[3, 3],
            ["dimension 2", "`block: 3`"],
        ),
        (
            "shape: [2, 7], partition: {kind: block, dim: 2, factor: 2, block: 4}",
            &[3, 3],
            ["`padded: false`", "[2, 8]"],
        ),
        (
            "shape: [4, 5], partition: {kind: cyclic, dim: 2, factor: 2}",
            &[4, 4],
            ["`padded: false`", "[4, 6]"],
        ),
        (
            "shape: [4, 5], partition: {kind: cyclic, dim: 2, factor: 2, padded: true}",
            &[4, 4],
            ["part of its shape", "[4, 6]"],
        ),
    ];
    for (array, bits, choices) in cases {
        let messages = read(array, bits).unwrap_err();
        assert!(messages.contains("uneven-partition"), "{messages}");
        assert!(choices.iter().all(|choice| messages.contains(choice)), "{messages}");
    }
}
