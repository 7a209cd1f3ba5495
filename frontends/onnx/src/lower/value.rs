//! A tensor of the graph as a stream of codes, with what each code stands for.

use std::rc::Rc;

use crate::graph::tensor::{broadcast, transposed};
use crate::graph::{Origin, Real, Step, Tensor};
use crate::layers::distinct;

/// From a code to its number. Element-wise operators only lengthen it, until a layer needs the codes
/// of their result.
#[derive(Clone, Debug, PartialEq)]
pub struct Chain {
    pub scale: f64,
    pub offset: f64,
    pub steps: Vec<Step>,
}

impl Chain {
    pub fn line(scale: f64, offset: f64) -> Self {
        Self { scale, offset, steps: Vec::new() }
    }

    pub fn at(&self, code: f64) -> Real {
        let start = Real::from(code * self.scale + self.offset);
        self.steps.iter().fold(start, |number, step| step.apply(number))
    }

    /// Its slope and its offset where nothing clips or rounds, unless it leaks.
    pub fn straightened(&self) -> Option<[f64; 2]> {
        self.steps.iter().try_fold([self.scale, self.offset], |[slope, offset], step| match *step {
            Step::Add(term) => Some([slope, offset + term.exact]),
            Step::Multiply(factor) => Some([slope * factor.exact, offset * factor.exact]),
            Step::Divide(divisor) => Some([slope / divisor.exact, offset / divisor.exact]),
            Step::Clip { .. } | Step::Round { .. } => Some([slope, offset]),
            Step::Leak(_) => None,
        })
    }

    /// Its first `steps` alone.
    pub fn head(&self, steps: usize) -> Self {
        Self { steps: self.steps[..steps].to_vec(), ..*self }
    }

    fn fingerprint(&self) -> Vec<u64> {
        let steps = self.steps.iter().flat_map(|step| step.fingerprint());
        [self.scale + 0.0, self.offset + 0.0].map(f64::to_bits).into_iter().chain(steps).collect()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Place {
    /// In the stream.
    pub position: u32,
    /// Among the value's chains.
    pub class: u32,
}

#[derive(Clone, Debug)]
pub struct Value {
    pub layer: usize,
    /// The codes are the bits of float32 numbers.
    pub is_float: bool,
    /// For each element of the tensor, in row-major order.
    pub places: Rc<[Place]>,
    /// All have the same kinds of step.
    pub chains: Vec<Chain>,
    /// The last node that put a quantiser in them.
    pub quantiser: Option<Rc<Origin>>,
}

impl Value {
    /// `count` elements in their own order, which take turns among `chains`.
    pub fn in_order(layer: usize, count: usize, chains: Vec<Chain>) -> Self {
        let place = |position| Place { position, class: position % chains.len() as u32 };
        let places = (0..count as u32).map(place).collect();
        Self { layer, is_float: false, places, chains, quantiser: None }.merged()
    }

    pub fn steps(&self) -> &[Step] {
        &self.chains[0].steps
    }

    /// The class of each code, in the stream's order.
    pub fn classes(&self) -> Vec<u32> {
        let mut classes = vec![0; self.places.len()];
        self.places.iter().for_each(|place| classes[place.position as usize] = place.class);
        classes
    }

    /// The chain of each of `channels`, if the stream takes turns among those.
    pub fn by_channel(&self, channels: usize) -> Option<Vec<&Chain>> {
        let classes = self.classes();
        let is_periodic = classes[channels..] == classes[..classes.len() - channels];
        is_periodic
            .then(|| classes[..channels].iter().map(|&it| &self.chains[it as usize]).collect())
    }

    pub fn transposed(&self, shape: &[usize], order: &[usize]) -> Self {
        let places = transposed(shape, order).into_iter().map(|at| self.places[at]).collect();
        Self { places, ..self.clone() }
    }

    pub fn mapped(&self, steps: &Tensor<Step>, shape: &[usize]) -> Self {
        let longer = |chain: &Chain, step: Step| Chain {
            steps: [&chain.steps[..], &[step]].concat(),
            ..*chain
        };
        if let [step] = steps.values[..] {
            let chains = self.chains.iter().map(|chain| longer(chain, step)).collect();
            return Self { chains, ..self.clone() };
        }
        let own = broadcast(&steps.shape, shape).into_iter().zip(&*self.places);
        let (pairs, classes) = distinct(own.map(|(step, place)| (step, place.class as usize)));
        let chains =
            pairs.into_iter().map(|(step, class)| longer(&self.chains[class], steps.values[step]));
        self.reclassed(chains.collect(), |element, _| classes[element]).merged()
    }

    /// The same tensor, once `layer` has done its first `steps`, and its codes stand for `start`.
    pub fn after(&self, steps: usize, layer: usize, start: &Chain) -> Self {
        let rest = |chain: &Chain| Chain { steps: chain.steps[steps..].to_vec(), ..*start };
        let chains = self.chains.iter().map(rest).collect();
        Self { layer, is_float: false, chains, ..self.clone() }.merged()
    }

    /// With one class for equal chains.
    pub fn merged(self) -> Self {
        let (kept, classes) = distinct(self.chains.iter().map(Chain::fingerprint));
        if kept.len() == self.chains.len() {
            return self;
        }
        let mut chains = vec![Chain::line(0.0, 0.0); kept.len()];
        classes.iter().zip(&self.chains).for_each(|(&new, old)| chains[new as usize] = old.clone());
        self.reclassed(chains, |_, class| classes[class as usize])
    }

    /// `class` gets an element and its former class.
    pub fn reclassed(&self, chains: Vec<Chain>, class: impl Fn(usize, u32) -> u32) -> Self {
        let places = self.places.iter().enumerate();
        let places = places.map(|(at, place)| Place { class: class(at, place.class), ..*place });
        Self { places: places.collect(), chains, quantiser: self.quantiser.clone(), ..*self }
    }
}
