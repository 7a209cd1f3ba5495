//! Where the arrays of a core's pointers lie.
//!
//! A bus carries addresses and no names, so only distance keeps an index beyond one array out of
//! the next. The windows are therefore as large as the core's addresses allow.

use olympus_ir::system::{Array, Bus, DECODED_BITS, Mapping, Space};
use olympus_ir::{Diagnostic, Span};
use olympus_schema::Context;

/// Where Bambu expects what is outside the core to begin. Its own memories lie below.
const ORIGIN_BITS: u32 = 30;
/// No burst crosses a multiple of this.
const PAGE_BYTES: u64 = 4096;

pub fn place(cx: &Context, arrays: &mut [Array], masters: &[(Bus, Span)]) -> Option<()> {
    let pointer_bits = arrays.iter().filter_map(|array| Some(array.pointer()?.0.width()));
    let address_bits =
        masters.iter().map(|(bus, _)| bus.address_bits).chain(pointer_bits).fold(64, u32::min);
    let lower_bits = address_bits.min(DECODED_BITS);
    let origin: u64 = 1 << ORIGIN_BITS.min(lower_bits - 1);
    let least_window = |array: &Array| {
        let word_bytes = array.mapping.as_ref().map_or(0, |own| u64::from(own.word_bits) / 8);
        (2 * array.bytes()).next_power_of_two().max(PAGE_BYTES.min(origin / 16)).max(2 * word_bytes)
    };
    let pointed = arrays.iter().filter(|array| array.pointer().is_some());
    let sizes: Vec<u64> = pointed.map(least_window).collect();
    // Some cores extend the sign of an address, so the windows grow only below its top bit.
    let fits = |&least: &u64| {
        let after = |end: u64, &size: &u64| end.next_multiple_of(size.max(least)) + size.max(least);
        sizes.iter().fold(origin, after) <= 2 * origin
    };
    let roomy = (0..=origin.ilog2()).rev().map(|bits| 1 << bits).find(fits).unwrap_or(0);
    let largest = sizes.iter().copied().max().unwrap_or(0);

    let (mut next, mut number) = (origin, 0);
    let mut has_array_at_zero = vec![false; masters.len()];
    for array in arrays {
        let least = least_window(array);
        let Some(Mapping { base, space: Space::Pointer { buses, port, window_bits }, .. }) =
            &mut array.mapping
        else {
            continue;
        };
        let size = if port.is_some() { least.max(roomy) } else { origin };
        *window_bits = size.ilog2();
        let mut clashes = false;
        if port.is_some() {
            let start = next.next_multiple_of(size);
            next = start + size;
            // Room for negative indices, and no distance between arrays that is a power of two.
            let margin = if size >= 2 * least { size / 4 } else { 0 };
            *base = start + margin + number * largest % margin.max(1);
            number += 1;
            if address_bits == 64 {
                *base |= number << 48 | 1 << 47;
            }
        } else {
            buses.iter().for_each(|&bus| clashes |= has_array_at_zero[bus]);
            buses.iter().for_each(|&bus| has_array_at_zero[bus] = true);
        }
        if clashes || least > origin || next > 1 << lower_bits {
            let message = format!("the core has no addresses left for `{}`", array.name);
            let help = if clashes {
                "make the core with `offset=slave`; without a pointer, each array is at address 0"
            } else {
                "give the array a `length` in place of its `height`, and it stays in the card's memory"
            };
            return cx
                .fail(Diagnostic::error("no-addresses", message).at(&array.span, "").help(help));
        }
    }
    Some(())
}
