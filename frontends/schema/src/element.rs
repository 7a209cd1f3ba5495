//! The `type` and the `lanes` of an array or a scalar.

use olympus_ir::ElementType::{Float32, Float64, Int, Uint};
use olympus_ir::{Coding, Diagnostic, Element, ElementType, Fixed, Span};

use crate::limits::{self, Limit};
use crate::{Context, Text};

impl Context {
    /// The element of the array or scalar at `owner`, whose data port has `width` bits.
    pub fn element(
        &self,
        kind: Option<&Text>,
        lanes: Option<&Text>,
        width: u32,
        owner: &Span,
    ) -> Option<Element> {
        if width > limits::WIDTH_BITS {
            let error = Diagnostic::error("too-wide", format!("this is {width} bits wide"))
                .at(owner, "")
                .help(format!("split it in the core; the limit is {} bits", limits::WIDTH_BITS));
            return self.fail(error);
        }
        let (number, fixed) = kind.map_or(Some((Uint, None)), |text| self.number_type(text))?;
        let lanes = lanes.map_or(Some(1), |text| self.lanes(text, width, number, fixed))?;
        let room = width / lanes;
        let bits = match number {
            Float32 => 32,
            Float64 => 64,
            Int | Uint => fixed.map_or(room, |fixed| fixed.bits),
        };
        // HLS tools pad a number to a byte or to a power of two, and no further.
        let fits = (bits..=bits.next_power_of_two().max(8)).contains(&room);
        if let Some(text) = kind.filter(|_| !fits) {
            let place = if lanes == 1 { "port" } else { "lane" };
            let message = format!("a {place} of {room} bits cannot carry a `{}`", text.value);
            let help = match width.is_multiple_of(bits) {
                true => {
                    format!("if each word holds several, say so with `lanes: {}`", width / bits)
                }
                false => {
                    "use the type that the core was written with, or `uint` for raw bits".into()
                }
            };
            return self.fail(
                Diagnostic::error("type-width", message).at(&self.span(text), "").help(help),
            );
        }
        let coding =
            (lanes > 1 || fixed.is_some()).then_some(Coding { lanes, bits, kind: number, fixed });
        Some(Element { width, kind: if lanes > 1 { Uint } else { number }, coding })
    }

    fn number_type(&self, text: &Text) -> Option<(ElementType, Option<Fixed>)> {
        if !text.value.contains("fixed") {
            let types = [("uint", Uint), ("int", Int), ("float32", Float32), ("float64", Float64)];
            return Some((self.choice(text, &types)?, None));
        }
        let fixed: Fixed = self.recover(text.value.parse().map_err(|help: &str| {
            Diagnostic::error("unknown-value", format!("`type` cannot be `{}`", text.value))
                .at(&self.span(text), "")
                .help(help)
        }))?;
        Some((if fixed.is_signed { Int } else { Uint }, Some(fixed)))
    }

    fn lanes(
        &self,
        text: &Text,
        width: u32,
        kind: ElementType,
        fixed: Option<Fixed>,
    ) -> Option<u32> {
        let lanes = self.whole(text, &Limit { key: "lanes", range: 1..=width.into() })? as u32;
        let is_integer = fixed.is_none() && !kind.is_real();
        let (message, help) = if !width.is_multiple_of(lanes) {
            (
                format!("{lanes} lanes do not divide a word of {width} bits"),
                "check the count; if a stream's word ends in padding, give the rest as its `width`",
            )
        } else if lanes > 1 && is_integer && width / lanes > f64::MANTISSA_DIGITS {
            (
                format!("an integer lane has at most 53 bits, and these have {}", width / lanes),
                "remove `lanes`; the host then has each word as a row of 64-bit integers",
            )
        } else {
            return Some(lanes);
        };
        self.fail(Diagnostic::error("bad-lanes", message).at(&self.span(text), "").help(help))
    }
}
