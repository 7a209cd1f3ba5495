//! The interpreter on the tests that come with ONNX.

use std::collections::BTreeSet;
use std::fs;

use olympus_testkit::Scratch;

const OPERATORS: &str = "Add ArgMax AveragePool BatchNormalization Clip Conv ConvInteger DequantizeLinear \
    Div Flatten Gemm GlobalAveragePool GlobalMaxPool Identity LeakyRelu MatMul MatMulInteger MaxPool Mul \
    QLinearConv QLinearMatMul QuantizeLinear Relu Reshape Softmax Squeeze Sub Transpose Unsqueeze";

/// What the reference lists as unsupported, by the words in the names of its tests.
const REFUSED: &str = "3d 4d 3D float16 e4m3 e5m2 blocked training with_argmax";

#[test]
fn each_supported_operator_passes_its_node_tests() {
    let scratch = Scratch::new();
    let folder = scratch.path("");
    let operators: Vec<&str> = OPERATORS.split(' ').collect();
    super::python("nodes", &[&[folder.to_str().unwrap()], &operators[..]].concat());
    let (mut passed, mut refused, mut failures) = (BTreeSet::new(), 0, Vec::new());
    for entry in fs::read_dir(&folder).unwrap() {
        let path = entry.unwrap().path();
        let Some(name) = path.file_name().unwrap().to_str().unwrap().strip_suffix(".onnx") else {
            continue;
        };
        let (operator, shape, expected): (String, Vec<usize>, Vec<String>) =
            serde_json::from_str(&scratch.read(&format!("{name}.json"))).unwrap();
        // Sums of floats are taken in another order.
        let is_near = |(ours, theirs): (&f64, &String)| {
            let theirs: f64 = theirs.parse().unwrap();
            (ours - theirs).abs() <= 1e-6 + 1e-5 * theirs.abs()
        };
        match olympus_onnx::evaluate(&fs::read(&path).unwrap(), &folder).as_deref() {
            Ok([(own, numbers), ..])
                if *own == shape && numbers.iter().zip(&expected).all(is_near) =>
            {
                passed.insert((operator, name.to_owned()));
            }
            Err(error)
                if error.code == "unsupported-model"
                    && REFUSED.split(' ').any(|it| name.contains(it)) =>
            {
                refused += 1
            }
            other => failures.push(format!("{name}: {:.200}", format!("{other:?}"))),
        }
    }
    println!("{} pass, and {refused} are refused", passed.len());
    assert!(failures.is_empty(), "{}", failures.join("\n"));
    assert_eq!(
        BTreeSet::from_iter(passed.iter().map(|(operator, _)| &**operator)),
        operators.into_iter().collect()
    );
}
