//! The arrays that one master of the core can reach, by their byte addresses.

use std::ops::Range;

use olympus_ir::Diagnostic;
use olympus_ir::system::{CoreSpec, DECODED_BITS};

use super::{Memory, Poison};
use crate::bare::{Access, AccessKind, Moment, fault};

#[derive(Clone, Debug)]
struct Window {
    base: u64,
    /// The lower halves of the addresses that mean this array.
    lower: Range<u64>,
    /// Its place in `Interface::arrays`.
    array: usize,
    element_bytes: u64,
}

impl Window {
    /// How far `address` lies from the array's start, if it means this array.
    fn offset(&self, address: u64) -> Option<i64> {
        let base = match address >> DECODED_BITS {
            0 => self.lower.contains(&address).then_some(self.base % (1 << DECODED_BITS))?,
            _ => (self.base >> 48 != 0 && address >> 48 == self.base >> 48).then_some(self.base)?,
        };
        Some(address.wrapping_sub(base).cast_signed())
    }
}

/// Bytes from `address` on, on their way to or from one array.
#[derive(Clone, Debug)]
pub struct Transfer {
    pub address: u64,
    /// The bytes before the one that was addressed, in a beat that is not aligned.
    pub skipped: u64,
    pub kind: AccessKind,
    pub data: Vec<u8>,
    /// Which bytes of `data` take part.
    pub enabled: Vec<bool>,
}

#[derive(Clone, Debug)]
pub struct AddressSpace {
    bus: usize,
    windows: Vec<Window>,
}

impl AddressSpace {
    /// `bus` is a place in `Core::buses`.
    pub fn new(kernel: &CoreSpec, bus: usize) -> Self {
        let windows = kernel.arrays.iter().enumerate().filter_map(|(index, array)| {
            let (base, lower) = (array.mapping.as_ref()?.base, array.window()?);
            // A direct array may be longer than the lower half can count, so there the upper one decides.
            let lower = if array.is_direct() && base >> DECODED_BITS != 0 { 0..0 } else { lower };
            let element_bytes = array.element.bytes().into();
            let window = Window { base, lower, array: index, element_bytes };
            array.buses().contains(&bus).then_some(window)
        });
        Self { bus, windows: windows.collect() }
    }

    /// The window of `address`, and how far that lies from the array's start.
    fn locate(&self, address: u64) -> Option<(&Window, i64)> {
        self.windows.iter().find_map(|window| Some((window, window.offset(address)?)))
    }

    /// Whether `address` is no lower than the first window. Bambu has its own memories below.
    pub fn is_outside_core(&self, address: u64) -> bool {
        self.windows.iter().any(|window| address >= window.lower.start)
    }

    /// Fails unless the first byte that `transfer` asks for lies in an array.
    pub fn check(
        &self,
        kernel: &CoreSpec,
        transfer: &Transfer,
        at: Moment,
    ) -> Result<(), Diagnostic> {
        let address = transfer.address + transfer.skipped;
        let Some((window, offset)) = self.locate(address) else {
            return Err(fault::stray_address(kernel, self.bus, address, at));
        };
        let array = &kernel.arrays[window.array];
        let element = offset.div_euclid(window.element_bytes.cast_signed());
        if u64::try_from(element).is_ok_and(|element| element < array.height) {
            return Ok(());
        }
        let error = fault::out_of_range(array, transfer.kind, element.into(), at);
        let others = kernel.other_suspects(array).into_iter();
        Err(others.fold(error, |error, others| error.help(format!("or the index is {others}"))))
    }

    /// Each element that `transfer` touches, with the place in its data where the element begins.
    fn elements(&self, transfer: &Transfer) -> Vec<(Access, isize)> {
        let Some((window, start)) = self.locate(transfer.address) else { return Vec::new() };
        let start = start.cast_unsigned();
        let bytes = (start..).zip(&transfer.enabled).filter(|&(_, &enabled)| enabled);
        let mut elements: Vec<u64> = bytes.map(|(byte, _)| byte / window.element_bytes).collect();
        elements.dedup();
        let describe = |address: u64| {
            let (array, port, kind) = (window.array, Some(self.bus), transfer.kind);
            let begins = (address * window.element_bytes) as isize - start as isize;
            (Access { array, port, kind, address, poisoned: false }, begins)
        };
        elements.into_iter().map(describe).collect()
    }

    /// Adds the accesses of `transfer` to those of the cycle.
    pub fn announce(
        &self,
        transfer: &Transfer,
        at: Moment,
        memories: &[Memory],
        accesses: &mut Vec<Access>,
    ) -> Result<(), Diagnostic> {
        for (access, _) in self.elements(transfer) {
            if access.kind == AccessKind::Write {
                memories[access.array].check_write(access.address, at)?;
            }
            accesses.push(access);
        }
        Ok(())
    }

    /// Carries out `transfer`, whose accesses, as the observers left them, come next in `announced`.
    pub fn carry_out<'a>(
        &self,
        transfer: &mut Transfer,
        announced: &mut impl Iterator<Item = &'a Access>,
        memories: &mut [Memory],
        poison: &mut Poison,
    ) {
        for ((_, begins), access) in self.elements(transfer).into_iter().zip(announced) {
            let memory = &mut memories[access.array];
            let mut word = memory.word(0).to_vec();
            let place = |byte: usize| {
                byte.checked_add_signed(begins)
                    .filter(|&at| transfer.enabled.get(at) == Some(&true))
            };
            let places: Vec<Option<usize>> = (0..word.len()).map(place).collect();
            let pairs =
                places.iter().enumerate().filter_map(|(byte, place)| Some((byte, (*place)?)));
            if access.kind == AccessKind::Read {
                memory.read(access, &mut word, poison);
                pairs.for_each(|(byte, place)| transfer.data[place] = word[byte]);
            } else {
                pairs.for_each(|(byte, place)| word[byte] = transfer.data[place]);
                memory.write(access, &word, |byte| places[byte].is_some(), poison);
            }
        }
    }
}

impl Transfer {
    pub fn read(address: u64, skipped: u64, enabled: Vec<bool>) -> Self {
        Self { address, skipped, kind: AccessKind::Read, data: vec![0; enabled.len()], enabled }
    }
}
