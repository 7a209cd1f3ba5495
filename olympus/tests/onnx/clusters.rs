//! Networks on several nodes, and the planning of large clusters.

use olympus_testkit::{Scratch, repository};
use serde_json::json;

use super::{command, python};

#[test]
fn a_network_is_cut_over_the_fewest_nodes_and_survives_packet_loss() {
    let printed = python("spread", &[&command(), "16"]).stdout;
    let figures: Vec<u64> = printed.split_whitespace().map(|word| word.parse().unwrap()).collect();
    let [3, calm, 3, lossy] = figures[..] else { panic!("{printed}") };
    assert!(lossy > calm, "no packet was lost");
}

/// Plans a chain of 32 kernels that each take `lut`.
fn chain(lut: u64, cluster: serde_json::Value) -> olympus_testkit::Outcome {
    let kernel = |number: usize| {
        let arrays = [("x", "in"), ("y", "out")]
            .map(|(name, role)| json!({"name": name, "height": 64, "role": role}));
        json!({"name": format!("k{number}"), "top": "scale", "sources": ["scale.v"], "latency": 66,
            "replicas": 1, "resources": {"lut": lut}, "arrays": arrays})
    };
    let end = |number: usize, port: &str| format!("k{number}.{port}");
    let inner = (1..32).map(|number| json!({"from": end(number - 1, "y"), "to": end(number, "x")}));
    let outer = [json!({"from": "x", "to": end(0, "x")}), json!({"from": end(31, "y"), "to": "y"})];
    let pipeline = json!({"name": "chain", "connections": Vec::from_iter(inner.chain(outer))});
    let kernels = Vec::from_iter((0..32).map(kernel));
    let scratch = Scratch::new();
    scratch.copy_from(&repository("examples/scale"), "");
    let file =
        json!({"name": "test", "kernels": kernels, "pipelines": [pipeline], "cluster": cluster});
    scratch.write("system.yaml", file.to_string());
    scratch.olympus(&["build", "system.yaml", "--board=cloudfpga"])
}

#[test]
fn thirty_two_kernels_fill_sixteen_nodes_in_pairs_and_keep_their_pins() {
    let outcome = chain(25_000, json!({"nodes": 16, "place": {"k0": 9}})).succeeds();
    let node = outcome.stdout.lines().find(|line| line.contains("node9")).unwrap();
    assert!(node.contains("k0, k1 "), "{node}");
    chain(25_000, json!({"nodes": 15})).exits(2).says("no way was found");
}

#[test]
fn an_open_cluster_takes_the_fewest_nodes() {
    chain(5_000, json!({"nodes": "auto"})).succeeds().says("on 3 cloudfpga nodes");
    chain(5_000, json!({"nodes": "auto", "max_nodes": 2})).exits(2).says("does-not-fit");
}
