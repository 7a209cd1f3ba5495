//! What `sim` holds a network's hardware against.

use olympus_ir::Diagnostic;
use olympus_ir::system::{Expected, HostBuffer, Interface, Model, ModelInputs};

use super::names;
use super::recipe::Recipe;
use crate::file::tensors::little_endian;
use crate::graph::{Graph, Kind, Operation, Real};
use crate::quantise::inputs::{self, InputType};
use crate::refusal::{Result, damaged};

/// The most that the hardware's softmax errs by, as a share of each result.
const SOFTMAX_ERROR: f64 = 8e-6;

pub fn interpret(model: &Model, kernel: &Interface, given: ModelInputs) -> Result<Vec<Expected>> {
    let recipe = Recipe::from_settings(&model.settings)?;
    let graph = recipe.follow(&model.files[0].contents)?;
    let raw: Vec<String> =
        inputs::unquantised(&graph).iter().map(|input| input.name.clone()).collect();
    let (graph, buffers) = (inputs::quantised(&graph, InputType::DEFAULT), kernel.host_buffers());
    let places = names::of_ports(&graph)
        .into_iter()
        .map(|name| buffers.iter().position(|it| it.name == name));
    let places: Vec<usize> =
        places.collect::<Option<_>>().ok_or_else(|| damaged("its arrays are another model's"))?;
    let (input_places, output_places) = places.split_at(graph.inputs.len());

    let mut numbers = Vec::new();
    for (input, &place) in graph.inputs.iter().zip(input_places) {
        let own = unpacked(&buffers[place], &given.buffers[place], input.kind);
        let [least, most] = InputType::DEFAULT.range();
        if let Some(number) =
            own.iter().find(|it| raw.contains(&input.name) && !(least..most).contains(it))
        {
            let message = format!(
                "`{}` has the number {number}, which `{}` cannot hold",
                buffers[place].name,
                InputType::DEFAULT
            );
            return Err(Diagnostic::error("input-type", message)
                .at(&kernel.span, "the results would not be the model's")
                .help("give the kernel an `input_type` with more bits before the point"));
        }
        numbers.push(own);
    }

    // For each output, its numbers and how far a softmax may move each.
    let mut results = vec![Vec::new(); graph.outputs.len()];
    for job in 0..given.jobs as usize {
        let sample = graph.inputs.iter().zip(&numbers).map(|(input, all)| {
            let count = graph.nodes[input.node].elements();
            &all[job * count..][..count]
        });
        let mut values = graph.run(&sample.collect::<Vec<_>>());
        let outputs = |values: &[Vec<Real>]| {
            Vec::from_iter(graph.outputs.iter().map(|it| values[it.node].clone()))
        };
        let middle = outputs(&values);
        let [low, high] = [-SOFTMAX_ERROR, SOFTMAX_ERROR].map(|error| {
            skew(&graph, &mut values, 1.0 + error);
            outputs(&values)
        });
        for (output, result) in results.iter_mut().enumerate() {
            result.extend(middle[output].iter().enumerate().map(|(at, &number)| {
                let distance = |other: &[Vec<Real>]| (other[output][at].exact - number.exact).abs();
                (number, distance(&low).max(distance(&high)))
            }));
        }
    }

    let (mut expected, follows_softmax) =
        (vec![Expected::Nothing; buffers.len()], after_softmax(&graph));
    for (number, (output, result)) in graph.outputs.iter().zip(results).enumerate() {
        let (place, slack) = (output_places[number], recipe.slack.get(number).copied().flatten());
        expected[place] = if slack.is_some() || follows_softmax[output.node] {
            let floor = slack.unwrap_or(0.0) + 2.0 * f64::from(f32::MIN_POSITIVE);
            let bound = |(it, moved): &(Real, f64)| {
                moved + floor + it.exact.abs() * f64::from(f32::EPSILON)
            };
            let bounds = result.iter().map(bound).collect();
            Expected::Near { values: result.iter().map(|(it, _)| it.exact).collect(), bounds }
        } else {
            Expected::Exactly(packed(
                &buffers[place],
                result.iter().map(|(it, _)| *it),
                output.kind,
            ))
        };
    }
    Ok(expected)
}

/// For each node, whether it is a softmax or depends on one.
fn after_softmax(graph: &Graph) -> Vec<bool> {
    graph.nodes.iter().fold(Vec::new(), |mut all, node| {
        all.push(
            matches!(node.operation, Operation::Softmax) || node.operands.iter().any(|&it| all[it]),
        );
        all
    })
}

/// Changes `values` as if each softmax were off by `factor`.
fn skew(graph: &Graph, values: &mut [Vec<Real>], factor: f64) {
    for (place, _) in after_softmax(graph).into_iter().enumerate().filter(|(_, follows)| *follows) {
        values[place] = graph.evaluate(place, values);
        if matches!(graph.nodes[place].operation, Operation::Softmax) {
            values[place].iter_mut().for_each(|share| *share = (share.exact * factor).into());
        }
    }
}

fn unpacked(buffer: &HostBuffer, bytes: &[u8], kind: Kind) -> Vec<f64> {
    let words = bytes.chunks(buffer.element.bytes() as usize);
    let numbers = words.flat_map(|word| {
        word[..buffer.element.width as usize / 8].chunks(kind.bits() as usize / 8)
    });
    numbers.map(|number| kind.number(little_endian(number))).collect()
}

fn packed(buffer: &HostBuffer, numbers: impl Iterator<Item = Real>, kind: Kind) -> Vec<u8> {
    let bits =
        |it: Real| if kind == Kind::Float { it.single.to_bits().into() } else { it.exact as i64 };
    let plain: Vec<u8> = numbers
        .flat_map(|it| bits(it).to_le_bytes().into_iter().take(kind.bits() as usize / 8))
        .collect();
    let padded = |word: &[u8]| {
        Vec::from_iter(word.iter().copied().chain([0; 8]).take(buffer.element.bytes() as usize))
    };
    plain.chunks(buffer.element.width as usize / 8).flat_map(padded).collect()
}
