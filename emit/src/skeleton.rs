//! A stream operator that passes its elements on unchanged, for its author to fill in.

use askama::Template;
use olympus_ir::index_bits;

/// Words of C++ that Verilog does not reserve too, and the skeletons' own names.
const TAKEN: &str = "auto bool catch char delete double false float friend goto inline long \
    namespace operator private public register short sizeof switch template throw true try using \
    volatile main ap_clk ap_rst_n ap_uint hls advance is_mark takes_element beginning_q word_q \
    element outcome passes beginning word taken giving word_is_cleared";

/// A stream or a scalar, which has one word, or a memory.
#[derive(Clone, Debug)]
pub struct Argument {
    pub name: String,
    pub words: u64,
    pub bits: u32,
}

impl Argument {
    fn address_bits(&self) -> u32 {
        index_bits(self.words)
    }

    /// From a word's number to its byte address.
    fn byte_shift(&self) -> u32 {
        (self.bits / 8).ilog2()
    }
}

#[derive(Debug)]
pub struct Skeleton<'a> {
    pub name: String,
    pub operator: &'a str,
    pub takes: &'a Argument,
    pub gives: &'a Argument,
    pub state: &'a [Argument],
    /// State in external memory.
    pub external: &'a [Argument],
    pub constants: &'a [Argument],
    pub scalars: &'a [Argument],
}

#[derive(Template)]
#[template(path = "operator.v", escape = "none")]
struct Verilog<'a> {
    it: &'a Skeleton<'a>,
}

#[derive(Template)]
#[template(path = "operator.cpp", escape = "none")]
struct Hls<'a> {
    it: &'a Skeleton<'a>,
}

impl Skeleton<'_> {
    pub fn uses(name: &str) -> bool {
        TAKEN.split_whitespace().any(|taken| taken == name)
    }

    pub fn verilog(&self) -> String {
        Verilog { it: self }.render().expect("the template only formats values") + "\n"
    }

    pub fn hls(&self) -> String {
        Hls { it: self }.render().expect("the template only formats values") + "\n"
    }

    /// Its entry of `kernels:`.
    pub fn entry(&self, sources: &str) -> String {
        let Self { name, operator, .. } = self;
        let mut text = format!(
            "  - name: {name}\n    top: {name}\n    sources: [{sources}]\n    latency: 1\n    operator: {operator}\n    arrays:\n"
        );
        let streams = [(self.takes, "in"), (self.gives, "out")].into_iter();
        let memories = self
            .state
            .iter()
            .map(|own| (own, "temp"))
            .chain(self.constants.iter().map(|own| (own, "const")));
        for (Argument { name, words, .. }, role) in streams.chain(memories) {
            text += &format!("      - {{name: {name}, height: {words}, role: {role}}}\n");
        }
        for Argument { name, words, bits } in self.external {
            text += &format!(
                "      - {{name: {name}, height: {words}, width: {bits}, role: temp, bundle: {name}}}\n"
            );
        }
        text
    }

    fn may_drop(&self) -> bool {
        self.operator != "map"
    }

    /// The words that the begin phase clears.
    fn state_words(&self) -> u64 {
        self.state.iter().chain(self.external).map(|memory| memory.words).max().unwrap_or(1)
    }

    fn state_bits(&self) -> u32 {
        index_bits(self.state_words())
    }

    /// The input, cut or widened to the output.
    fn copied(&self) -> String {
        match self.gives.bits.checked_sub(self.takes.bits) {
            Some(0) => "element".into(),
            Some(spare) => format!("{{{spare}'d0, element}}"),
            None => format!("element[{}:0]", self.gives.bits - 1),
        }
    }
}
