//! One function of a kernel's `reference.c`. Its parameters are those of its adapter.

use olympus_ir::Diagnostic;
use rustc_hash::FxHashMap;

use crate::flow::{Flow, Id, Node, Op, Origin, Store, Values, trace};
use crate::syntax::{Expr, FunctionId, Program, expression};

/// All orders of a store's loops are tried.
const DEEPEST_NEST: usize = 5;

#[derive(Debug)]
pub struct Form {
    pub name: String,
    pub id: FunctionId,
    pub text: String,
    pub arguments: Vec<Argument>,
    /// The extents of each, parsed.
    pub shapes: Vec<Vec<Expr>>,
    /// The type of its result. A form that has one replaces a function, and the others a loop.
    pub result: Option<String>,
    pub has_adapter: bool,
    pub flow: Flow,
    /// What a program must have too, the most deeply nested first.
    pub stores: Vec<Store>,
    /// Each variable that starts from an argument, with that argument.
    pub starts: Vec<(Id, Id)>,
    /// A function that lacks one of these cannot match.
    pub operations: u32,
}

#[derive(Clone, Debug)]
pub struct Argument {
    pub name: String,
    pub element: String,
    /// In C, outermost first. A scalar has none.
    pub extents: Vec<String>,
    pub is_const: bool,
    pub place: Id,
}

impl Argument {
    /// The type of an element that has the program's own precision.
    const REAL: &str = "real";

    pub fn is_size(&self) -> bool {
        self.extents.is_empty() && self.element == "long"
    }

    pub fn is_input(&self) -> bool {
        !self.extents.is_empty() && self.is_const
    }

    pub fn is_real(&self) -> bool {
        [Self::REAL, "float", "double"].contains(&self.element.as_str())
    }

    /// The same for a program whose real numbers have the type `precision`.
    pub fn in_precision(&self, precision: &str) -> Self {
        let element = if self.element == Self::REAL { precision } else { &self.element };
        Self { element: element.to_owned(), ..self.clone() }
    }

    /// The element's type as the interpreter knows it.
    pub fn interpreted(&self) -> &str {
        match self.element.as_str() {
            Self::REAL => "double",
            "long" => "int64_t",
            other => other,
        }
    }
}

/// Whether `index` is a call such as `anywhere()`, which stands for any index.
pub fn is_wildcard(values: &Values, index: Id) -> bool {
    matches!(values.node(index), Node::Call(..))
}

impl Form {
    pub fn new(program: &Program, id: FunctionId, has_adapter: bool) -> Result<Self, Diagnostic> {
        let (file, function) = (&program.files[0], &program.functions[id].1);
        let refuse = |why: &str| {
            let (path, line) = (file.path.display(), file.line(function.name_at));
            Diagnostic::error("bad-pattern", format!("{path}:{line}: `{}` {why}", function.name))
        };
        let mut flow = trace(program, id, &[]);
        let head = &file.expanded.text[function.name_at..function.body_at.start];
        let written = head.split_once('(').map_or("", |(_, list)| list).split(',');
        let mut arguments = Vec::new();
        for ((parameter, text), named) in
            function.parameters.iter().zip(written).zip(&flow.entry.names)
        {
            let extents = text
                .split('[')
                .skip(1)
                .filter_map(|rest| Some(rest.split_once(']')?.0.trim().to_owned()));
            let extents: Vec<String> = extents.filter(|extent| !extent.is_empty()).collect();
            if has_adapter && extents.len() != usize::from(parameter.kind.rank) {
                return Err(refuse(&format!(
                    "has an adapter, so `{0}` needs its size, as in `{0}[n]`",
                    parameter.name
                )));
            }
            let element = text.split('[').next().unwrap_or("");
            let element =
                element.trim_end_matches([')', ' ', '\n']).trim_end_matches(&*parameter.name);
            let element = element.trim().trim_start_matches("const ").to_owned();
            let (name, is_const) = (parameter.name.to_string(), parameter.kind.is_const);
            arguments.push(Argument { name, element, extents, is_const, place: named.place });
        }
        let (stores, starts) = essence(&mut flow);
        if stores.iter().any(|store| flow.nest(store.inside).len() > DEEPEST_NEST) {
            return Err(refuse(&format!("nests more than {DEEPEST_NEST} loops")));
        }
        Ok(Self {
            name: function.name.to_string(),
            id,
            text: file.lines_of(function).to_owned(),
            shapes: arguments
                .iter()
                .map(|own| {
                    own.extents
                        .iter()
                        .map(|extent| expression(extent).unwrap_or(Expr::Unknown))
                        .collect()
                })
                .collect(),
            arguments,
            result: (&*function.result.element != "void")
                .then(|| function.result.element.to_string()),
            has_adapter,
            operations: stores
                .iter()
                .fold(0, |all, store| all | operations(&flow.values, store.value)),
            flow,
            stores,
            starts,
        })
    }

    /// The argument that holds `place`.
    pub fn argument(&self, place: Id) -> Option<&Argument> {
        match self.flow.values.origin(place) {
            Origin::Parameter(index) => self.arguments.get(index),
            _ => None,
        }
    }

    pub fn is_scalar(&self, id: Id) -> bool {
        self.argument(id).is_some_and(|own| own.place == id) && self.flow.values.rank(id) == Some(0)
    }
}

/// The stores that compute something. A local that is copied to an array stands for that element.
fn essence(flow: &mut Flow) -> (Vec<Store>, Vec<(Id, Id)>) {
    let (mut stores, mut starts, mut copies) = (Vec::new(), Vec::new(), FxHashMap::default());
    for store in &flow.stores {
        let (values, is_local) = (&flow.values, flow.is_temporary(store.place));
        let is_rerolled = store.inside.is_some_and(|inside| flow.loops[inside].rerolls.is_some());
        let is_read =
            flow.stores.iter().any(|other| values.parts(other.value).contains(&store.place));
        if flow.is_temporary(store.value) && !is_local {
            copies.insert(store.value, store.place);
        } else if is_local && matches!(values.node(store.value), Node::Variable(_)) {
            starts.push((store.place, store.value));
        } else if !is_rerolled
            && (is_read || !is_local)
            && values
                .places(store.value)
                .iter()
                .any(|place| values.origin(*place) != Origin::Global)
        {
            stores.push(*store);
        }
    }
    for store in &mut stores {
        store.place = flow.values.substitute(store.place, &mut copies);
        store.value = flow.values.substitute(store.value, &mut copies);
    }
    stores.sort_by_key(|store| std::cmp::Reverse(flow.nest(store.inside).len()));
    (stores, starts)
}

fn operations(values: &Values, id: Id) -> u32 {
    let of = |part: &Id| operations(values, *part);
    match values.node(id) {
        Node::Call(name, choices, _) if &**name == "either" => {
            choices.iter().map(of).fold(!0, |a, b| a & b)
        }
        Node::Sum(terms, _) => terms.iter().fold(0, |all, term| all | of(&term.0)),
        Node::Apply(op, operands) => {
            let is_kept = matches!(op, Op::Reciprocal | Op::Min | Op::Max | Op::Xor | Op::Abs);
            operands.iter().fold(u32::from(is_kept) << *op as u32, |all, operand| all | of(operand))
        }
        _ => 0,
    }
}
