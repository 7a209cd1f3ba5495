//! From ONNX's operators to the graph's operations.
//!
//! An operation on constants alone is carried out at once, so only what depends on an input becomes
//! a node.

mod arithmetic;
mod call;
mod constants;
mod quantisers;
mod shapes;
mod sums;
mod windows;

use std::cell::Cell;
use std::collections::{BTreeMap, HashMap, HashSet};
use std::rc::Rc;

use olympus_ir::Diagnostic;

use self::call::{Call, Operand, Source};
use crate::file::{Model, proto, tensors};
use crate::graph::{Graph, Node, Operation, Origin, Port, Tensor};
use crate::refusal::{Result, damaged, shown, too_large, unsupported};

const MOST_NODES: usize = 10_000;
const MOST_PORTS: usize = 16;
/// Before it, broadcasting had other rules.
const OLDEST_OPSET: i64 = 7;
const QONNX_DOMAINS: [&str; 3] =
    ["onnx.brevitas", "finn.custom_op.general", "qonnx.custom_op.general"];

type Translator = fn(&mut Call) -> Result<Operand>;

fn translator(domain: &str, operator: &str) -> Option<Translator> {
    let standard = matches!(domain, "" | "ai.onnx");
    let microsoft = domain == "com.microsoft";
    let qonnx = QONNX_DOMAINS.contains(&domain);
    let channels_last = domain == windows::CHANNELS_LAST;
    Some(match operator {
        "Quant" | "IntQuant" if qonnx => quantisers::quant,
        "BipolarQuant" if qonnx => quantisers::bipolar_quant,
        "QuantizeLinear" if standard || microsoft => quantisers::quantize_linear,
        "DequantizeLinear" if standard || microsoft => quantisers::dequantize_linear,
        "QLinearAdd" if microsoft => quantisers::linear_add,
        "QLinearLeakyRelu" if microsoft => |call| quantisers::around(call, arithmetic::leak),
        "QLinearSoftmax" if microsoft => |call| quantisers::around(call, sums::softmax_of),
        "QLinearAveragePool" | "QLinearGlobalAveragePool" if microsoft => {
            |call| quantisers::around(call, windows::average)
        }
        "QGemm" if microsoft => sums::integer_gemm,
        "Conv" if standard || channels_last => sums::conv,
        "MaxPool" if standard || channels_last => windows::max_pool,
        "BatchNormalization" if standard || channels_last => arithmetic::batch_normalisation,
        _ if !standard => return None,
        "MatMul" => sums::mat_mul,
        "Gemm" => sums::gemm,
        "QLinearConv" | "QLinearMatMul" => sums::linear_product,
        "ConvInteger" | "MatMulInteger" => sums::integer_product,
        "GlobalMaxPool" => windows::max_pool,
        "AveragePool" | "GlobalAveragePool" => |call| windows::average(call, call.operand(0)?),
        "Softmax" => |call| sums::softmax_of(call, call.operand(0)?),
        "ArgMax" => sums::arg_max,
        "Add" | "Sub" | "Mul" | "Div" => arithmetic::binary,
        "Relu" | "Clip" => arithmetic::clip,
        "LeakyRelu" => |call| arithmetic::leak(call, call.operand(0)?),
        "Cast" => arithmetic::cast,
        "Identity" | "Dropout" => shapes::identity,
        "Reshape" => shapes::reshape,
        "Flatten" => shapes::flatten,
        "Squeeze" => shapes::squeeze,
        "Unsqueeze" => shapes::unsqueeze,
        "Transpose" => shapes::transpose,
        "Shape" => constants::shape,
        "Constant" => constants::constant,
        "ConstantOfShape" => constants::filled,
        "Gather" => constants::gather,
        "Slice" => constants::slice,
        "Concat" => constants::concat,
        "Pow" | "Sqrt" | "Reciprocal" | "Neg" => constants::function,
        _ => return None,
    })
}

/// What all nodes of a model share while they are translated.
#[derive(Default)]
struct Parser {
    graph: Graph,
    tensors: HashMap<String, Operand>,
    opset: i64,
    /// The size that the model gives its first axis, if any. A reshaping may repeat it.
    batch: Option<i64>,
    work: Cell<usize>,
}

/// The values of the sizes that a model only names.
pub type Sizes = BTreeMap<String, i64>;

/// Old files list their weights among the inputs.
fn inputs(model: &Model) -> Vec<&proto::Value> {
    let stored: HashSet<&str> = model.graph.initialisers.iter().map(|it| &*it.name).collect();
    model.graph.inputs.iter().filter(|input| !stored.contains(&*input.name)).collect()
}

fn axes(input: &proto::Value) -> &[proto::Axis] {
    let tensor = input.kind.as_ref().and_then(|kind| kind.tensor.as_ref());
    tensor.and_then(|tensor| tensor.shape.as_ref()).map_or(&[], |shape| &shape.axes)
}

/// The sizes that give the inputs these `shapes`, each of which begins with its batch.
pub fn sizes_for(model: &Model, shapes: &[(String, Vec<i64>)]) -> Result<Sizes> {
    let (inputs, mut sizes) = (inputs(model), Sizes::new());
    for (name, shape) in shapes {
        let Some(input) = inputs.iter().find(|input| input.name == *name) else {
            let error = damaged(format!("the model has no input `{}`", shown(name)));
            return Err(error.suggest(&shown(name), inputs.iter().map(|input| &*input.name)));
        };
        let agree = axes(input).iter().zip(shape).skip(1).all(|(axis, &size)| {
            size == axis.size.unwrap_or_else(|| *sizes.entry(axis.name.clone()).or_insert(size))
        });
        if !agree || axes(input).len() != shape.len() {
            return Err(damaged(format!(
                "the model's `{}` has not the shape {shape:?}",
                shown(name)
            )));
        }
    }
    Ok(sizes)
}

pub fn graph(model: &Model, sizes: &Sizes) -> Result<Graph> {
    let (mut parser, inputs) = (Parser::new(model)?, inputs(model));
    if inputs.len().max(model.graph.outputs.len()) > MOST_PORTS {
        return Err(too_large("inputs or outputs", MOST_PORTS));
    }
    let named = inputs.iter().flat_map(|input| axes(input).iter().skip(1)).map(|axis| &*axis.name);
    let named = named.filter(|name| !name.is_empty());
    if let Some(name) = sizes.keys().find(|&name| named.clone().all(|own| own != name)) {
        let message = format!("no input of the model has a size `{}`", shown(name));
        return Err(Diagnostic::error("unknown-parameter", message).suggest(name, named));
    }
    for input in inputs {
        let origin = Rc::new(Origin { name: shown(&input.name), operator: "the input".into() });
        parser.input(input, sizes, &origin).map_err(|error| origin.blame(error))?;
    }
    parser.translate(model)?;
    for output in &model.graph.outputs {
        let Operand { source: Source::Node(node), kind, .. } = parser.named(&output.name)? else {
            return Err(unsupported(format!("the output `{}` is constant", shown(&output.name))));
        };
        if parser.graph.outputs.iter().any(|earlier| earlier.name == output.name) {
            return Err(damaged(format!("the output `{}` is listed twice", shown(&output.name))));
        }
        parser.graph.outputs.push(Port { name: output.name.clone(), kind, node });
    }
    let (graph, needed) = (&parser.graph, parser.graph.needed());
    if graph.outputs.is_empty() {
        return Err(damaged("the model has no output"));
    }
    if let Some(input) = graph.inputs.iter().find(|input| !needed[input.node]) {
        return Err(unsupported(format!(
            "no output depends on the input `{}`",
            shown(&input.name)
        )));
    }
    Ok(graph.rebuilt(|graph, place, node| if needed[place] { graph.push(node) } else { 0 }))
}

/// The outputs of a model that has a stored tensor for each of its inputs.
pub fn constant_outputs(model: &Model) -> Result<Vec<Tensor<f64>>> {
    let mut parser = Parser::new(model)?;
    parser.translate(model)?;
    model.graph.outputs.iter().map(|output| parser.named(&output.name)?.numbers()).collect()
}

impl Parser {
    fn new(model: &Model) -> Result<Self> {
        if model.graph.nodes.len() > MOST_NODES {
            return Err(too_large("nodes", MOST_NODES));
        }
        if model.opset < OLDEST_OPSET {
            return Err(unsupported(format!("the model's opset is {}", model.opset)).help(
                format!("convert it to {OLDEST_OPSET} or later with `onnx.version_converter`"),
            ));
        }
        let mut parser = Self { opset: model.opset, ..Self::default() };
        for stored in &model.graph.initialisers {
            let (numbers, kind) = tensors::numbers(stored)?;
            parser.spend(numbers.values.len())?;
            parser.tensors.insert(stored.name.clone(), Operand::constant(&numbers, kind));
        }
        Ok(parser)
    }

    /// Counts elements that are made or added up, so that no file takes long to refuse.
    fn spend(&self, work: usize) -> Result<()> {
        const MOST: usize = 1 << 27;
        self.work.set(self.work.get().saturating_add(work));
        if self.work.get() > MOST {
            Err(too_large("elements in all of its tensors", MOST))
        } else {
            Ok(())
        }
    }

    fn named(&self, name: &str) -> Result<Operand> {
        let missing = || damaged(format!("nothing before it gives the tensor `{}`", shown(name)));
        let operand = self.tensors.get(name).ok_or_else(missing)?;
        // Its reader may copy it.
        self.spend(operand.elements() / 4).map(|()| operand.clone())
    }

    fn input(&mut self, input: &proto::Value, sizes: &Sizes, origin: &Rc<Origin>) -> Result<()> {
        let tensor = input.kind.as_ref().and_then(|kind| kind.tensor.as_ref());
        let (Some(tensor), [batch, sample @ ..]) = (tensor, axes(input)) else {
            return Err(unsupported("it is no tensor with a batch as its first axis"));
        };
        self.batch = self.batch.or(batch.size.filter(|&size| size > 0));
        let sample = sample.iter().map(|axis| {
            axis.size.filter(|&size| size > 0).or(sizes.get(&axis.name).copied()).ok_or_else(|| {
                unsupported("the size of one of its axes is open").help(match &*shown(&axis.name) {
                    "" => "export the model with a size for each axis after the batch".into(),
                    name => format!("give the kernel `parameters: {{{name}: SIZE}}`"),
                })
            })
        });
        let shape = tensors::shape([Ok(1)].into_iter().chain(sample).collect::<Result<Vec<_>>>()?)?;
        self.spend(shape.iter().product())?;
        let kind = tensors::kind(tensor.data_type)?;
        let (origin, operation, operands) = (origin.clone(), Operation::Input, Vec::new());
        let node = self.graph.push(Node { origin, operation, operands, shape: shape.clone() });
        self.graph.inputs.push(Port { name: input.name.clone(), kind, node });
        self.tensors
            .insert(input.name.clone(), Operand { source: Source::Node(node), shape, kind });
        Ok(())
    }

    fn translate(&mut self, model: &Model) -> Result<()> {
        let read = model.graph.nodes.iter().flat_map(|node| &node.inputs);
        let used: HashSet<_> = read.chain(model.graph.outputs.iter().map(|it| &it.name)).collect();
        for node in &model.graph.nodes {
            let output = node.outputs.first().cloned().unwrap_or_default();
            let name = shown(if node.name.is_empty() { &output } else { &node.name });
            let origin = Rc::new(Origin { name, operator: shown(&node.operator) });
            let Some(translate) = translator(&node.domain, &node.operator) else {
                let domain = Some(shown(&node.domain)).filter(|domain| !domain.is_empty());
                let domain = domain.map(|domain| format!(" of `{domain}`")).unwrap_or_default();
                let error = unsupported(format!("this operator{domain} is not supported"));
                let error = error.help("docs/reference/onnx.md lists the operators");
                return Err(origin.blame(error));
            };
            let is_used = |name: &String| !name.is_empty() && used.contains(name);
            let result = match node.outputs.iter().skip(1).any(is_used) {
                true => Err(unsupported("only its first output is supported")),
                false => translate(&mut Call { parser: self, node, origin: origin.clone() }),
            };
            self.tensors.insert(output, result.map_err(|error| origin.blame(error))?);
        }
        Ok(())
    }
}
