//! The meaning of the C types that reports and headers spell out.

use olympus_ir::{ElementType, Fixed};

/// A type whose values are plain numbers, or vectors of them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct CType {
    /// For fixed point, that of its bits.
    pub kind: ElementType,
    /// Of a number, where the name spells them out, as `ap_int<12>` and `int12` do.
    pub bits: Option<u32>,
    pub fixed: Option<Fixed>,
    /// The numbers in an `hls::vector`, an `array` or a `complex`, and otherwise 1.
    pub lanes: u32,
}

impl CType {
    pub fn plain(kind: ElementType, bits: Option<u32>) -> Self {
        Self { kind, bits, fixed: None, lanes: 1 }
    }

    /// The type of the elements of `text`, which may be a pointer, a reference or a stream.
    pub fn parse(text: &str) -> Option<Self> {
        const WRAPPERS: [&str; 11] = [
            "hls", "std", "nnet", "stream", "axis", "vector", "array", "complex", "const",
            "volatile", "",
        ];
        let words = text.split(|c: char| !c.is_ascii_alphanumeric() && c != '_');
        let mut words = words.filter(|word| !WRAPPERS.contains(word));
        let first = words.next()?;
        let kind =
            match first.trim_end_matches("_t").trim_end_matches(|c: char| c.is_ascii_digit()) {
                "float" => ElementType::Float32,
                "double" => ElementType::Float64,
                "unsigned" | "uint" | "uchar" | "ushort" | "ulong" | "bool" | "ap_uint"
                | "ap_ufixed" | "ap_axiu" => ElementType::Uint,
                "long" | "short" | "int" | "char" if text.contains("unsigned") => ElementType::Uint,
                "signed" | "char" | "short" | "int" | "long" | "ap_int" | "ap_fixed"
                | "ap_axis" => ElementType::Int,
                _ => return None,
            };
        let bits = match first.starts_with("ap_") {
            true => words.next(),
            false => Some(first.trim_end_matches("_t").trim_start_matches(char::is_alphabetic)),
        };
        let spelt = &text[text.find(first)?..];
        let fixed = spelt.split_inclusive('>').next().and_then(|own| own.parse().ok());
        let bits = bits.and_then(|bits| bits.parse().ok());
        Some(Self {
            kind,
            bits,
            fixed,
            lanes: lanes(text)?.checked_mul(if text.contains("complex<") { 2 } else { 1 })?,
        })
    }

    /// The bits of a number, also where only C's rules tell them. `text` is the type's name.
    pub fn bits_in_c(self, text: &str) -> Option<u32> {
        let sizes = [("char", 8), ("bool", 8), ("short", 16), ("long", 64), ("double", 64)];
        let named = sizes.into_iter().find(|(word, _)| text.contains(word));
        let is_builtin = !text.contains("ap_");
        self.bits.or(is_builtin.then(|| named.map_or(32, |(_, bits)| bits)))
    }
}

/// The last argument of `vector<...>` or `array<...>`, which may be a product.
fn lanes(text: &str) -> Option<u32> {
    let Some((_, rest)) = text.split_once("vector<").or(text.split_once("array<")) else {
        return Some(1);
    };
    let mut depth = 0;
    let end = rest.find(|character| {
        depth += i32::from(character == '<') - i32::from(character == '>');
        depth < 0
    })?;
    let (element, count) = rest[..end].rsplit_once(',')?;
    let factor = |own: &str| own.trim().trim_end_matches(['u', 'l', 'U', 'L']).parse::<u32>().ok();
    // A vector of vectors is left as bits.
    let is_flat = !element.contains("vector<") && !element.contains("array<");
    let count =
        count.split('*').try_fold(u32::from(is_flat), |all, own| all.checked_mul(factor(own)?));
    count.filter(|&count| count > 0)
}
