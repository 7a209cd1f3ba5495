//! Memory as trees of cells, which grow as they are read.

use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashMap};

use super::{Base, Place, Value};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Cell(u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Key<'p> {
    Index(i64),
    Member(&'p str),
    /// 0 for the real part of a complex number, and 1 for the imaginary.
    Part(u8),
}

impl Key<'_> {
    pub const SIZE: Self = Self::Member("size()");
}

/// What a cell, and each part of it, holds before it is written.
#[derive(Clone, Copy, Debug)]
pub enum Fill {
    Drawn,
    Zero,
    /// Each element is a copy of this cell.
    Like(Cell),
}

/// How the values of one run are drawn.
#[derive(Clone, Copy, Debug)]
pub struct Draw {
    pub seed: u64,
    /// The least and the largest whole scalar.
    pub sizes: (i64, i64),
    /// The largest real in an array.
    pub scale: f64,
    /// Whether reals are small whole numbers, so that there are zeros and ties.
    pub is_coarse: bool,
    pub has_negative_scalars: bool,
}

#[derive(Clone, Debug)]
struct Content<'p> {
    value: Option<Value<'p>>,
    /// The type as which it has been used.
    base: Option<Base<'p>>,
    fill: Fill,
    seed: u64,
    parts: FxHashMap<Key<'p>, Cell>,
    owner: Option<(Cell, Key<'p>)>,
    /// Only a cell without an owner has one.
    name: &'p str,
    /// The stretch in which its root was made, and with which it ends. 0 is none.
    stretch: u32,
}

/// What a function reads of its caller's memory. A *knob* is a whole number there, or a real
/// variable, and is set by name. All else is data, and is drawn.
#[derive(Clone, Debug, Default)]
pub struct Watch {
    pub given: Vec<(String, f64)>,
    /// For the whole knobs that are not given, in turn.
    pub defaults: Vec<f64>,
    /// In the order of reading, each with its value and whether it is whole.
    pub knobs: Vec<(Cell, f64, bool)>,
    pub data: Vec<Cell>,
    /// A run that reads more data ends.
    pub most_data: Option<usize>,
}

impl Watch {
    /// A real knob that is not given is most often a tolerance.
    pub const TINY: f64 = 1e-12;
    /// More whole numbers are data too, which no pattern has.
    pub const MOST_KNOBS: usize = 6;

    pub fn has_read_too_much(&self) -> bool {
        self.most_data.is_some_and(|most| self.data.len() > most)
    }
}

#[derive(Debug)]
pub struct Memory<'p> {
    cells: Vec<Content<'p>>,
    draw: Draw,
    /// The writes of the running stretch to older cells, each with what it replaced.
    journal: Vec<(Cell, Option<Value<'p>>)>,
    /// The running stretch, or 0.
    pub stretch: u32,
    stretches: u32,
    /// Whether a whole number has been drawn, so that sizes differ from run to run.
    pub has_drawn_sizes: bool,
    /// Whether the running stretch has read a variable of its own before setting it.
    pub has_read_unset: bool,
    pub watch: Option<Watch>,
    /// Whether a cell is read only because it is about to be written.
    pub is_settling: bool,
}

/// One step of SplitMix64.
fn mixed(seed: u64, with: u64) -> u64 {
    let mut bits = seed.wrapping_add(with.wrapping_add(1).wrapping_mul(0x9e37_79b9_7f4a_7c15));
    bits = (bits ^ bits >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    bits = (bits ^ bits >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    bits ^ bits >> 31
}

impl Draw {
    fn value<'p>(&self, seed: u64, base: Base, is_data: bool) -> Value<'p> {
        let between = |least: i64, most: i64| least + (seed % (most - least + 1) as u64) as i64;
        let unit = (seed >> 11) as f64 / (1u64 << 53) as f64;
        let value = match (base, is_data) {
            (Base::Whole { bits: 1, .. }, _) => Value::whole(between(0, 1)),
            (Base::Whole { is_signed, .. }, true) => {
                Value::whole(between(-3 * i64::from(is_signed), 8))
            }
            (Base::Whole { is_signed, .. }, false) => Value::whole(between(
                if is_signed { self.sizes.0 } else { self.sizes.0.max(0) },
                self.sizes.1,
            )),
            _ if self.is_coarse => Value::whole(between(if is_data { -1 } else { 1 }, 2)),
            (_, true) => Value::Real(self.scale * (2.0 * unit - 1.0)),
            (_, false) if self.has_negative_scalars => Value::Real(4.0 * unit - 2.0),
            (_, false) => Value::Real(self.scale.cbrt() * (0.1 + 2.0 * unit)),
        };
        value.converted(base)
    }
}

impl<'p> Memory<'p> {
    pub fn new(draw: Draw) -> Self {
        Self {
            cells: Vec::with_capacity(256),
            draw,
            journal: Vec::new(),
            stretch: 0,
            stretches: 0,
            has_drawn_sizes: false,
            has_read_unset: false,
            watch: None,
            is_settling: false,
        }
    }

    fn at(&mut self, cell: Cell) -> &mut Content<'p> {
        &mut self.cells[cell.0 as usize]
    }

    fn push(&mut self, content: Content<'p>) -> Cell {
        self.cells.push(content);
        Cell(self.cells.len() as u32 - 1)
    }

    pub fn fresh(&mut self, name: &'p str, fill: Fill) -> Cell {
        self.push(Content {
            value: None,
            base: None,
            fill,
            seed: mixed(mixed(self.draw.seed, 0), self.cells.len() as u64),
            parts: FxHashMap::default(),
            owner: None,
            name,
            stretch: self.stretch,
        })
    }

    pub fn toss(&mut self) -> bool {
        let cell = self.fresh("", Fill::Drawn);
        self.at(cell).seed & 1 == 1
    }

    pub fn part(&mut self, owner: Cell, key: Key<'p>) -> Cell {
        if let Some(part) = self.at(owner).parts.get(&key) {
            return *part;
        }
        let Content { fill, seed, stretch, .. } = *self.at(owner);
        let part = match (fill, key) {
            (Fill::Like(model), Key::Index(_)) => self.copy(model, stretch),
            (Fill::Like(_), _) => self.fresh("", Fill::Zero),
            _ => self.fresh("", fill),
        };
        let content = self.at(part);
        (content.owner, content.stretch) = (Some((owner, key)), stretch);
        content.seed = mixed(seed, FxBuildHasher.hash_one(key));
        self.at(owner).parts.insert(key, part);
        part
    }

    pub fn owner(&self, cell: Cell) -> Option<(Cell, Key<'p>)> {
        self.cells[cell.0 as usize].owner
    }

    /// A copy of `cell` with all its parts, which belongs to `stretch`.
    pub fn copy(&mut self, cell: Cell, stretch: u32) -> Cell {
        let mut content = Content { owner: None, stretch, ..self.at(cell).clone() };
        let parts = std::mem::take(&mut content.parts);
        let copy = self.push(content);
        for (key, part) in parts {
            let part = self.copy(part, stretch);
            self.at(part).owner = Some((copy, key));
            self.at(copy).parts.insert(key, part);
        }
        // A row that was assigned is held through a pointer.
        if let Some(Value::Pointer(row)) = self.at(copy).value
            && row.kind.is_container
            && row.array > cell
        {
            let array = self.copy(row.array, stretch);
            self.at(copy).value = Some(Value::array(array, row.kind));
        }
        copy
    }

    /// Forgets what `cell` holds, but for its size.
    pub fn refill(&mut self, cell: Cell, fill: Fill) {
        let content = self.at(cell);
        content.parts.retain(|key, _| *key == Key::SIZE);
        (content.fill, content.seed) = (fill, mixed(content.seed, 0));
    }

    /// The type as which `cell` has been used.
    pub fn base(&self, cell: Cell) -> Option<Base<'p>> {
        self.cells[cell.0 as usize].base
    }

    /// What was last written, if anything.
    pub fn held(&mut self, cell: Cell) -> Option<Value<'p>> {
        self.at(cell).value
    }

    /// What `place` holds, if that is a pointer, or a plain number that was used as this type before.
    #[inline]
    pub fn settled(&self, Place { cell, kind }: &Place<'p>) -> Option<&Value<'p>> {
        let content = &self.cells[cell.0 as usize];
        let is_number = matches!(kind.base, Base::Whole { .. } | Base::Real { .. });
        let is_settled =
            kind.rank > 0 || is_number && !kind.is_volatile && content.base == Some(kind.base);
        content.value.as_ref().filter(|_| is_settled)
    }

    /// `None` if the cell has been used as another type.
    pub fn number(&mut self, cell: Cell, base: Base<'p>) -> Option<Value<'p>> {
        let Content { value, fill, seed, owner, base: known, .. } = *self.at(cell);
        let value = match (value, fill) {
            _ if known.is_some_and(|known| known != base) => return None,
            (Some(value), _) if known.is_some() => return Some(value),
            (Some(value), _) => value.converted(base),
            (None, Fill::Drawn) => {
                // `p->gain` is a scalar, though it is written `p[0].gain`.
                let is_data = matches!(owner, Some((_, Key::Index(_) | Key::Part(_))))
                    || self.path(cell).any(|key| matches!(key, Key::Index(index) if index != 0));
                self.has_drawn_sizes |= matches!(base, Base::Whole { .. });
                self.has_read_unset |= self.is_own(cell);
                let drawn = self.draw.value(seed, base, is_data);
                if self.is_settling || !self.is_watched(cell) {
                    drawn
                } else {
                    self.note(cell, drawn)?.converted(base)
                }
            }
            (None, _) => Value::whole(0).converted(base),
        };
        let content = self.at(cell);
        (content.value, content.base) = (Some(value), Some(base));
        Some(value)
    }

    /// What `cell` holds in place of `drawn`, if it is a knob.
    fn note(&mut self, cell: Cell, drawn: Value<'p>) -> Option<Value<'p>> {
        let is_whole = matches!(drawn, Value::Whole(_));
        let name = (self.watch.is_some() && (is_whole || self.owner(cell).is_none()))
            .then(|| self.spell(cell));
        let Some(watch) = &mut self.watch else { return Some(drawn) };
        let Some(name) = name else {
            watch.data.push(cell);
            return (!watch.has_read_too_much()).then_some(drawn);
        };
        let default = if is_whole {
            watch.defaults[watch.knobs.len() % watch.defaults.len()]
        } else {
            Watch::TINY
        };
        let value =
            watch.given.iter().find(|given| given.0 == name).map_or(default, |given| given.1);
        watch.knobs.push((cell, value, is_whole));
        let value = if is_whole { Value::whole(value as i64) } else { Value::Real(value) };
        (watch.knobs.len() <= Watch::MOST_KNOBS).then_some(value)
    }

    /// `None` makes the cell hold a drawn value again.
    #[inline(always)]
    pub fn write(&mut self, cell: Cell, value: Option<Value<'p>>) {
        if self.is_watched(cell) {
            self.journal.push((cell, self.cells[cell.0 as usize].value));
        }
        self.at(cell).value = value;
        if value.is_none() {
            self.refill(cell, Fill::Drawn);
        }
        if let Some(Value::Pointer(pointer)) = value
            && self.at(pointer.array).name.is_empty()
        {
            self.at(pointer.array).name = self.at(cell).name;
        }
    }

    /// Whether `cell` ends with the running stretch.
    pub fn is_own(&mut self, cell: Cell) -> bool {
        self.stretch != 0 && self.at(cell).stretch == self.stretch
    }

    /// Whether a stretch is running, and `cell` outlasts it.
    pub fn is_watched(&mut self, cell: Cell) -> bool {
        self.stretch != 0 && !self.is_own(cell)
    }

    pub fn begin_stretch(&mut self) {
        self.stretches += 1;
        (self.stretch, self.has_read_unset) = (self.stretches, false);
    }

    /// Undoes the stretch. Returns its writes to cells that outlast it, in order.
    pub fn end_stretch(&mut self) -> Vec<(Cell, Option<Value<'p>>)> {
        self.stretch = 0;
        let mut writes = std::mem::take(&mut self.journal);
        for (cell, value) in writes.iter_mut().rev() {
            std::mem::swap(&mut self.at(*cell).value, value);
        }
        writes
    }

    /// The keys that lead to `cell`, from the last to the first.
    pub fn path(&self, cell: Cell) -> impl Iterator<Item = Key<'p>> {
        std::iter::successors(self.owner(cell), |(owner, _)| self.owner(*owner)).map(|step| step.1)
    }

    pub fn root(&self, cell: Cell) -> Cell {
        self.owner(cell).map_or(cell, |(owner, _)| self.root(owner))
    }

    pub fn spell(&self, cell: Cell) -> String {
        match self.owner(cell) {
            None => self.cells[cell.0 as usize].name.to_owned(),
            Some((owner, Key::Index(index))) => format!("{}[{index}]", self.spell(owner)),
            Some((owner, Key::Member(name))) => format!("{}.{name}", self.spell(owner)),
            Some((owner, Key::Part(part))) => {
                format!("OFFLOAD_PART({}, {part})", self.spell(owner))
            }
        }
    }
}
