//! Arrays in RAM: state that is indexed by a key, tables from the host, and tables of constants.

use std::collections::{BTreeMap, BTreeSet};

use olympus_dataflow::{Net, Op, When, mask};

use super::learned::Site;
use super::types::Ty;
use super::value::{Cell, Rows, Value};
use super::{Lowerer, Lowering};

/// Each read has a copy of its RAM. With more constant indices than this, registers are cheaper.
const MOST_CONSTANT_INDICES: usize = 2;
const MOST_READS: usize = 16;
/// The longest array that may be registers, and that where each is chosen by a multiplexer.
pub const LONGEST_SPREAD: usize = 1024;
const SHORTEST_ROM: usize = 8;

#[derive(Default)]
struct Dimension {
    length: usize,
    constants: BTreeSet<u128>,
    is_indexed: bool,
    /// Its array has other dimensions in RAM.
    is_nested: bool,
    /// It stands for a whole table, whose reads are counted by their addresses.
    is_table: bool,
}

impl Dimension {
    fn has_many_constants(&self) -> bool {
        !self.is_table && self.constants.len() > MOST_CONSTANT_INDICES
    }
}

/// How this pass has indexed each dimension in RAM.
#[derive(Default)]
pub struct Usage {
    dimensions: BTreeMap<Site, Dimension>,
    lookups: BTreeMap<usize, BTreeSet<Net>>,
}

impl Usage {
    pub fn declare_table(&mut self, site: Site, length: usize) {
        self.dimensions.insert(
            site,
            Dimension { length, is_nested: true, is_table: true, ..Dimension::default() },
        );
    }

    pub fn declare(&mut self, site: Site, length: usize, is_nested: bool) {
        let own = self.dimensions.entry(site).or_default();
        (own.length, own.is_nested) = (own.length.max(length), is_nested);
    }
}

impl<'a> Lowerer<'a, '_> {
    /// Learns which dimensions are better as registers, now that all their uses are known.
    pub(super) fn review_memories(&mut self) {
        for (site, own) in &self.state.usage.dimensions {
            let is_unindexed = !own.is_indexed && (!own.constants.is_empty() || !own.is_nested);
            if own.length <= LONGEST_SPREAD && (is_unindexed || own.has_many_constants()) {
                self.learned.is_new |= self.learned.spread.insert(*site);
            }
        }
    }

    /// The row of `rows` at `index`, as an address.
    pub(super) fn row_address(&mut self, rows: &Rows<'a>, outer: Option<Net>, index: Net) -> Net {
        let (is_dead, is_streaming) = (self.is_dead(), self.when(self.time.phase) == When::Stream);
        let own = self.state.usage.dimensions.entry(rows.site).or_default();
        match self.stage.flow.value(index) {
            _ if is_dead => {}
            Some(constant) => own.constants.extend([constant]),
            None => own.is_indexed = true,
        }
        if is_streaming && own.has_many_constants() && own.length <= LONGEST_SPREAD {
            self.learned.is_new |= self.learned.spread.insert(rows.site);
        }
        self.state.accesses += 1;
        let Some(outer) = rows.outer.or(outer) else { return index };
        let length = self.constant(rows.length as u128);
        let start = self.stage.flow.multiply(outer, length, 64);
        self.stage.flow.make(Op::Add, &[start, index], 64)
    }

    /// Refuses a memory that this phase cannot reach.
    fn check_reach(&self, memory: usize) -> Lowering<()> {
        let (stored, phase) = (&self.state.all[memory], self.time.phase);
        let is_own = self.state.looping.is_some_and(|own| own.number == stored.owner);
        if is_own || self.precedes(stored.phase, phase) {
            Ok(())
        } else {
            Err(self.untimely(stored.phase, phase))
        }
    }

    fn too_many_reads(&self, name: &str) -> olympus_ir::Diagnostic {
        let what = format!("`{name}` is read at more than {MOST_READS} places for one element");
        self.refuse(what, "keep what is read again in variables, or divide the array")
    }

    pub(super) fn load(&mut self, cell: Cell, ty: Ty, address: Net) -> Lowering<Value<'a>> {
        let (most, phase) = (mask(self.learned.kind(ty).bits), self.time.phase);
        let memory = match cell {
            _ if self.is_dead() => return Ok(Value::Scalar(self.constant(0), ty)),
            Cell::Memory(memory) => memory,
            Cell::Table { setting, low } => {
                let addresses = self.state.usage.lookups.entry(setting).or_default();
                if addresses.insert(address) && addresses.len() > MOST_READS {
                    let table = &self.stage.settings[&setting];
                    if table.height > Some(LONGEST_SPREAD as u64) {
                        return Err(self.too_many_reads(&table.name));
                    }
                    self.learned.is_new |= self.learned.spread.insert(table_site(setting));
                }
                return Ok(Value::Scalar(
                    self.stage.flow.source(Op::Lookup { setting, low }, &[address], most),
                    ty,
                ));
            }
        };
        self.check_reach(memory)?;
        let address = self.adapt(address, phase)?;
        let mut word = self.stage.flow.source(Op::Load { memory, phase }, &[address], most);
        if self.learned.is_new {
            return Ok(Value::Scalar(word, ty));
        }
        let stored = &mut self.state.all[memory];
        stored.loads.insert((phase, address));
        if stored.loads.iter().filter(|own| own.0 == phase).count() > MOST_READS {
            self.review_memories();
            return Err(self.too_many_reads(&self.state.all[memory].name));
        }
        let flow = &mut self.stage.flow;
        for &(_, [when, written, value]) in stored.writes.iter().filter(|own| own.0 == phase) {
            let active = flow.source(Op::Active(phase), &[], 1);
            let (when, is_same) = (flow.given(when, active), flow.equal(written, address));
            let is_newer = flow.and(when, is_same);
            word = flow.select(is_newer, value, word);
        }
        Ok(Value::Scalar(self.simplified(word), ty))
    }

    pub(super) fn store(&mut self, cell: Cell, [when, address, value]: [Net; 3]) -> Lowering<()> {
        let Cell::Memory(memory) = cell else {
            let help = "copy what you need of it to variables, or fill an array of your own";
            return Err(self.refuse("a table from the host cannot be changed", help));
        };
        if self.stage.flow.value(when) == Some(0) {
            return Ok(());
        } else if self.state.all[memory].is_copied {
            let help = "change the array before it is moved or copied";
            return Err(self.refuse("this array is in RAM, and has a second name", help));
        }
        self.check_reach(memory)?;
        let phase = self.time.phase;
        let write =
            [self.during(phase, when)?, self.adapt(address, phase)?, self.adapt(value, phase)?];
        let stored = &mut self.state.all[memory];
        stored.writes.push((phase, write));
        if self.stage.phases[&phase].when == When::Stream {
            stored.at = self.at;
        }
        Ok(())
    }

    /// The one of `choices` at `index`.
    pub(super) fn choose(&mut self, choices: &[Net], index: Net) -> Net {
        let flow = &mut self.stage.flow;
        let reach = flow.most(index).min(choices.len() as u128 - 1) as usize;
        let words: Option<Vec<u128>> =
            choices[..=reach].iter().map(|&net| flow.value(net)).collect();
        self.steps += reach as u64 / 16;
        match words.filter(|words| {
            words.len() >= SHORTEST_ROM && words.iter().any(|word| *word != words[0])
        }) {
            Some(words) if flow.value(index).is_none() => {
                let (most, next) = (words.iter().copied().max().unwrap_or(0), self.roms.len());
                flow.source(Op::Rom(*self.roms.entry(words).or_insert(next)), &[index], most)
            }
            _ => flow.choose(choices, index),
        }
    }
}

/// Names all dimensions of a table together.
pub fn table_site(setting: usize) -> Site {
    Site::default().with(setting as u64)
}
