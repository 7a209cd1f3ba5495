//! Symbolic values. Equal values have equal ids.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::syntax::{Name, Type};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Id(u32);

pub type LoopId = usize;

/// The bits of an `f64`, which can be hashed.
pub type Bits = u64;

/// A pointer is its array's place plus an offset, so pointer arithmetic is an ordinary sum.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Node {
    Number {
        value: Bits,
        is_real: bool,
    },
    /// The iterations of a loop so far.
    Counter(LoopId),
    Variable(usize),
    Element(Id, Id),
    Member(Id, Name),
    /// Terms with their coefficients, and a constant.
    Sum(Vec<(Id, Bits)>, Bits),
    Apply(Op, Vec<Id>),
    /// A function that is not inlined, and the loop in which it is called.
    Call(Name, Vec<Id>, Option<LoopId>),
    Lambda(usize),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Op {
    Product,
    Reciprocal,
    /// Of whole numbers.
    Quotient,
    Remainder,
    ShiftLeft,
    ShiftRight,
    And,
    Or,
    Xor,
    Less,
    AtMost,
    Equal,
    Not,
    Both,
    Min,
    Max,
    Abs,
    Root,
    Power,
    /// A condition, and the values if it holds and if not.
    Select,
    List,
    Address,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    Parameter(usize),
    Local,
    /// Also a static variable, or a member of the object whose method this is.
    Global,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Class {
    Whole,
    Real,
    Complex,
    Unknown,
}

impl Class {
    pub fn of(element: &str) -> Self {
        let name = element.to_ascii_lowercase();
        let stem = name.trim_end_matches("_t").trim_end_matches(|c: char| c.is_ascii_digit());
        let whole = [
            "int", "unsigned", "uint", "char", "uchar", "size", "ssize", "ptrdiff", "bool", "byte",
            "u", "i", "s", "q",
        ];
        if name == "complex" {
            Self::Complex
        } else if ["float", "double", "long double", "real", "f"].contains(&stem) {
            Self::Real
        } else if whole.contains(&stem) && name.len() > 1 {
            Self::Whole
        } else {
            Self::Unknown
        }
    }
}

/// The numbers that an array starts with.
#[derive(Debug, PartialEq)]
pub struct Table {
    pub rows: Vec<Vec<f64>>,
}

#[derive(Debug)]
pub struct Variable {
    pub name: Name,
    pub origin: Origin,
    pub kind: Type,
    pub table: Option<Arc<Table>>,
}

#[derive(Clone, Copy, Debug)]
struct Facts {
    /// A bit for each loop whose counter occurs in it.
    loops: u128,
    depth: u16,
    /// For a place: the indices that lead to an element, if that is known.
    rank: Option<u8>,
    class: Class,
}

#[derive(Debug, Default)]
pub struct Values {
    nodes: Vec<(Node, Facts)>,
    ids: FxHashMap<Node, Id>,
    pub variables: Vec<Variable>,
}

/// A deeper value is replaced by an unknown one, which bounds every recursion.
const DEEPEST: u16 = 60;

fn bit(inside: LoopId) -> u128 {
    1 << (inside % 128)
}

impl Values {
    pub fn node(&self, id: Id) -> &Node {
        &self.nodes[id.0 as usize].0
    }

    fn facts(&self, id: Id) -> Facts {
        self.nodes[id.0 as usize].1
    }

    /// A bit for each operation that occurs.
    pub fn operations(&self) -> u32 {
        self.nodes.iter().fold(0, |bits, (node, _)| match node {
            Node::Apply(op, _) => bits | 1 << *op as u32,
            _ => bits,
        })
    }

    pub fn intern(&mut self, node: Node) -> Id {
        self.intern_typed(node, None)
    }

    pub fn intern_typed(&mut self, node: Node, kind: Option<&Type>) -> Id {
        if let Some(id) = self.ids.get(&node) {
            return *id;
        }
        let mut facts = Facts { loops: 0, depth: 0, rank: None, class: Class::Whole };
        for operand in operands(&node) {
            let theirs = self.facts(operand);
            facts.loops |= theirs.loops;
            facts.depth = facts.depth.max(theirs.depth + 1);
            if facts.class != Class::Real && theirs.class != Class::Whole {
                facts.class = theirs.class;
            }
        }
        if facts.depth > DEEPEST {
            return self.variable("", Origin::Local, Type::named("auto"));
        }
        let is_fraction = |bits: &Bits| f64::from_bits(*bits).fract() != 0.0;
        match &node {
            Node::Number { is_real: true, .. } | Node::Apply(Op::Reciprocal | Op::Root, _) => {
                facts.class = Class::Real
            }
            Node::Sum(terms, constant)
                if is_fraction(constant) || terms.iter().any(|t| is_fraction(&t.1)) =>
            {
                facts.class = Class::Real;
            }
            Node::Counter(inside) => facts.loops = bit(*inside),
            Node::Call(_, _, inside) => {
                (facts.loops, facts.class) = (facts.loops | inside.map_or(0, bit), Class::Unknown);
            }
            Node::Element(array, _) => {
                facts.rank = self.rank(*array).and_then(|rank| rank.checked_sub(1));
                facts.class = self.class(*array);
            }
            Node::Variable(_) | Node::Member(..) => {
                facts.class = kind.map_or(Class::Unknown, |kind| Class::of(&kind.element));
                let is_known = |kind: &&Type| kind.rank > 0 || facts.class != Class::Unknown;
                facts.rank = kind.filter(is_known).map(|kind| kind.rank);
            }
            _ => {}
        }
        let id = Id(self.nodes.len() as u32);
        self.nodes.push((node.clone(), facts));
        self.ids.insert(node, id);
        id
    }

    /// `node`, with the type of `model`.
    pub fn intern_like(&mut self, node: Node, model: Id) -> Id {
        let (id, Facts { rank, class, .. }) = (self.intern(node), self.facts(model));
        let facts = &mut self.nodes[id.0 as usize].1;
        (facts.rank, facts.class) = (rank, class);
        id
    }

    /// A new variable, unlike any other.
    pub fn variable(&mut self, name: &str, origin: Origin, kind: Type) -> Id {
        let id = self.intern_typed(Node::Variable(self.variables.len()), Some(&kind));
        self.variables.push(Variable { name: name.into(), origin, kind, table: None });
        id
    }

    pub fn rank(&self, place: Id) -> Option<u8> {
        self.facts(place).rank
    }

    pub fn class(&self, id: Id) -> Class {
        self.facts(id).class
    }

    pub fn varies(&self, id: Id, inside: LoopId) -> bool {
        self.facts(id).loops & bit(inside) != 0
    }

    pub fn vary_alike(&self, a: Id, b: Id) -> bool {
        self.facts(a).loops == self.facts(b).loops
    }

    pub fn is_fixed(&self, id: Id) -> bool {
        self.facts(id).loops == 0
    }

    pub fn constant(&self, id: Id) -> Option<f64> {
        match self.node(id) {
            Node::Number { value, .. } => Some(f64::from_bits(*value)),
            _ => None,
        }
    }

    /// The operands, if `id` applies `op`.
    pub fn applied(&self, op: Op, id: Id) -> Option<&[Id]> {
        match self.node(id) {
            Node::Apply(own, operands) if *own == op => Some(operands),
            _ => None,
        }
    }

    pub fn is_place(&self, id: Id) -> bool {
        matches!(self.node(id), Node::Variable(_) | Node::Element(..) | Node::Member(..))
    }

    /// `place`, and each place that holds it.
    pub fn path(&self, place: Id) -> impl Iterator<Item = Id> {
        std::iter::successors(Some(place), |inner| match self.node(*inner) {
            Node::Element(outer, _) | Node::Member(outer, _) => Some(*outer),
            _ => None,
        })
    }

    pub fn root(&self, place: Id) -> Id {
        self.path(place).last().unwrap_or(place)
    }

    pub fn root_variable(&self, place: Id) -> Option<&Variable> {
        match self.node(self.root(place)) {
            Node::Variable(index) => Some(&self.variables[*index]),
            _ => None,
        }
    }

    pub fn origin(&self, place: Id) -> Origin {
        self.root_variable(place).map_or(Origin::Local, |variable| variable.origin)
    }

    /// From the last to the first.
    pub fn indices(&self, place: Id) -> impl Iterator<Item = Id> {
        self.path(place).filter_map(|step| match self.node(step) {
            Node::Element(_, index) => Some(*index),
            _ => None,
        })
    }

    /// What the elements of one array have in common: their variable, and the members on the way.
    pub fn array(&self, place: Id) -> (Id, Vec<Name>) {
        let members = self.path(place).filter_map(|step| match self.node(step) {
            Node::Member(_, name) => Some(name.clone()),
            _ => None,
        });
        (self.root(place), members.collect())
    }

    /// Whether two places are in one array, or one is in a member of the other's.
    pub fn overlap(&self, a: Id, b: Id) -> bool {
        self.root(a) == self.root(b) && {
            let (a, b) = (self.array(a).1, self.array(b).1);
            a.ends_with(&b) || b.ends_with(&a)
        }
    }

    pub fn table(&self, place: Id) -> Option<Arc<Table>> {
        self.root_variable(place)?.table.clone()
    }

    /// `id` and all that it is computed from, down to places.
    pub fn parts(&self, id: Id) -> Vec<Id> {
        self.closure(id, |node| match node {
            Node::Element(..) | Node::Member(..) => Vec::new(),
            other => operands(other),
        })
    }

    /// The same, with what the indices of those places are computed from.
    pub fn parts_and_indices(&self, id: Id) -> Vec<Id> {
        self.closure(id, operands)
    }

    pub fn places(&self, id: Id) -> Vec<Id> {
        self.parts(id).into_iter().filter(|part| self.is_place(*part)).collect()
    }

    /// The values between which `id` selects, or else itself.
    pub fn arms(&self, id: Id) -> Vec<Id> {
        let inner = |node: &Node| match node {
            Node::Apply(Op::Select, operands) => operands[1..].to_vec(),
            _ => Vec::new(),
        };
        let mut found = self.closure(id, inner);
        found.retain(|id| inner(self.node(*id)).is_empty());
        found
    }

    /// The conditions that all hold where `condition` does.
    pub fn tests(&self, condition: Id) -> Vec<Id> {
        self.applied(Op::Both, condition).map_or(vec![condition], <[Id]>::to_vec)
    }

    /// The smaller and the larger side of a comparison, and whether it is strict.
    pub fn comparison(&self, test: Id) -> Option<(Id, Id, bool)> {
        match self.node(test) {
            Node::Apply(op @ (Op::Less | Op::AtMost), pair) => {
                Some((pair[0], pair[1], *op == Op::Less))
            }
            _ => None,
        }
    }

    fn closure(&self, id: Id, inner: impl Fn(&Node) -> Vec<Id>) -> Vec<Id> {
        /// Up to so many, a search of the list is faster than a set.
        const FEW: usize = 16;
        let (mut found, mut seen, mut next) = (Vec::with_capacity(FEW), FxHashSet::default(), 0);
        found.push(id);
        while let Some(&id) = found.get(next) {
            next += 1;
            for part in inner(self.node(id)) {
                let few = &found[..found.len().min(FEW)];
                if !few.contains(&part) && (few.len() < FEW || seen.insert(part)) {
                    found.push(part);
                }
            }
        }
        found
    }
}

fn operands(node: &Node) -> Vec<Id> {
    match node {
        Node::Element(array, index) => vec![*array, *index],
        Node::Member(owner, _) => vec![*owner],
        Node::Sum(terms, _) => terms.iter().map(|term| term.0).collect(),
        Node::Apply(_, operands) | Node::Call(_, operands, _) => operands.clone(),
        _ => Vec::new(),
    }
}
