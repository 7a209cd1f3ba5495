//! The numbers of a model, in ROM or in tables that the host loads.
//!
//! The host's words pass through each module that has such tables, and a module keeps the first that
//! reach it. The last word reaches the end of that chain, and says which hardware they were made for.

use num_bigint::BigUint;
use olympus_ip_library::figures::neural::loaded_table::{self, WORD_BITS};
use olympus_netlist::{Expr, Module};

use super::builder::{Builder, packed};

/// The pins by which the words enter a layer's module, and those by which the rest leave it.
pub const LOAD_PORTS: [[&str; 2]; 2] = [["load_valid", "load_data"], ["rest_valid", "rest_data"]];

/// Words that never wait.
#[derive(Clone, Debug)]
pub struct Words {
    pub valid: Expr,
    pub data: Expr,
}

/// The tables of one module.
#[derive(Debug, Default)]
pub struct Loading {
    /// From its first table on: the words, and whether the last table is full.
    chain: Option<(Words, Expr)>,
    /// The tables of one row.
    steady: Vec<Expr>,
    /// What the tables are to get. A sketch leaves it out.
    pub contents: Vec<u32>,
}

impl Loading {
    pub fn is_steady(&self, net: &Expr) -> bool {
        self.steady.contains(net)
    }
}

impl Words {
    pub fn wires(module: &mut Module, name: &str) -> Self {
        let valid = module.wire(format!("{name}_valid"), 1);
        Self { valid, data: module.wire(format!("{name}_data"), WORD_BITS) }
    }
}

impl Builder {
    /// As [`Builder::rom`], for numbers that are the model's own.
    pub fn table(
        &mut self,
        name: &str,
        address: Option<&Expr>,
        [width, depth]: [usize; 2],
        word: impl Fn(usize) -> BigUint,
    ) -> (Expr, u32) {
        let Some(mut loading) = self.loading.take() else {
            return self.rom(name, address, [width, depth], word);
        };
        let (width, rows) = (width as u32, if address.is_some() { depth as u64 } else { 1 });
        for row in (0..rows as usize).filter(|_| !self.is_sketch).map(word) {
            let padded = row.iter_u32_digits().chain(std::iter::repeat(0));
            loading.contents.extend(padded.take(width.div_ceil(WORD_BITS) as usize));
        }
        let (words, is_due) = (loading.chain.take())
            .unwrap_or_else(|| (Words::wires(&mut self.module, "loaded"), Expr::ones(1)));
        let data = self.module.wire(name, width);
        let is_full = self.module.wire(format!("{name}_is_full"), 1);
        let instance = (self.block("loaded_table", name).parameter("WIDTH", width))
            .parameter("DEPTH", rows)
            .parameter("BLOCK", loaded_table::is_block(width, rows))
            .connect("rst", &self.reset)
            .connect("load_valid", &words.valid)
            .connect("load_data", &words.data)
            .connect("is_due", &is_due)
            .connect("is_full", &is_full)
            .connect("address", address.unwrap_or(&Expr::zeros(1)))
            .connect("data", &data);
        self.place(instance, loaded_table::cost(width, rows));
        loading.steady.extend((rows == 1).then(|| data.clone()));
        self.loading = Some(Loading { chain: Some((words, is_full)), ..loading });
        (data, loaded_table::latency(width, rows))
    }

    /// The low `bits` of one number of the model.
    pub fn number(&mut self, name: &str, bits: u32, number: i128) -> Expr {
        self.table(name, None, [bits as usize, 1], |_| packed([number], bits)).0
    }

    pub fn has_loaded_tables(&self) -> bool {
        self.loading.as_ref().is_some_and(|own| own.chain.is_some())
    }

    /// Fills the tables from `given`, and returns the words that are left.
    pub fn load_from(&mut self, given: Words) -> Words {
        let chain = self.loading.as_mut().and_then(|own| own.chain.take());
        let Some((words, are_full)) = chain else { return given };
        let valid = self.state("load_valid", Expr::zeros(1), None, |_| given.valid.clone());
        let data = self.register("load_data", given.data);
        self.module.assign(&words.valid, valid.clone());
        self.module.assign(&words.data, data.clone());
        Words { valid: valid & are_full, data }
    }

    /// The same, through ports of the module.
    pub fn load_through_ports(&mut self) {
        let [[valid, data], [rest_valid, rest_data]] = LOAD_PORTS;
        self.module.section("Loading");
        self.module.port_group("The host's words, and those that this layer leaves to later ones");
        let given =
            Words { valid: self.module.input(valid, 1), data: self.module.input(data, WORD_BITS) };
        let rest = self.load_from(given);
        for (pin, value) in [(rest_valid, rest.valid), (rest_data, rest.data)] {
            let pin = self.module.output(pin, value.width());
            self.module.assign(&pin, value);
        }
    }
}
