//! One running copy of a model. Values are little-endian, and reach the ports without a call.

use std::ffi::{CStr, CString, c_char, c_void};
use std::path::Path;

use crate::{Error, Model, Port, Register};

#[derive(Debug)]
pub struct Instance {
    model: Model,
    handle: *mut c_void,
    slots: Vec<Slot>,
}

/// Where Verilator keeps a port: in 1, 2, 4 or 8 bytes, or in as many 32-bit words as it needs.
#[derive(Clone, Copy, Debug)]
struct Slot {
    address: *mut u8,
    width: u32,
}

// SAFETY: an instance owns its C++ object, and the shim sets its thread-locals on every call.
unsafe impl Send for Instance {}

impl Instance {
    pub(crate) fn new(model: &Model, waves: Option<&Path>) -> Result<Self, Error> {
        let (folder, waves) = (c_path(&model.0.data_folder)?, waves.map(c_path).transpose()?);
        let waves_pointer = waves.as_ref().map_or(std::ptr::null(), |path| path.as_ptr());
        let mut addresses = vec![std::ptr::null_mut(); model.0.widths.len()];
        // SAFETY: the shim copies the strings and stores one address for each port.
        let handle = unsafe {
            (model.0.shim.create)(folder.as_ptr(), waves_pointer, addresses.as_mut_ptr())
        };
        let slots = addresses.into_iter().zip(&model.0.widths);
        let slots = slots.map(|(address, &width)| Slot { address, width }).collect();
        let instance = Self { model: model.clone(), handle, slots };
        if instance.text(model.0.shim.error).is_empty() {
            Ok(instance)
        } else {
            Err(instance.stopped())
        }
    }

    /// Propagates the inputs, and any clock edge among them. After an error it only fails.
    #[inline]
    pub fn eval(&mut self) -> Result<(), Error> {
        // SAFETY: the handle is live until `drop`.
        if unsafe { (self.model.0.shim.eval)(self.handle) } { Ok(()) } else { Err(self.stopped()) }
    }

    /// The port's value, or its lowest 64 bits.
    #[inline]
    pub fn get(&self, port: Port) -> u64 {
        let Slot { address, width } = self.slots[port.index as usize];
        // SAFETY: a slot has at least the size that its width selects here.
        unsafe {
            match width {
                ..=8 => address.read().into(),
                9..=16 => address.cast::<u16>().read().into(),
                17..=32 => address.cast::<u32>().read().into(),
                _ => address.cast::<u64>().read_unaligned(),
            }
        }
    }

    /// For a port of one bit. It is quicker than `get`, which must tell the widths apart.
    #[inline]
    pub fn is_high(&self, port: Port) -> bool {
        debug_assert_eq!(port.width, 1);
        // SAFETY: every slot has a first byte.
        unsafe { self.slots[port.index as usize].address.read() != 0 }
    }

    /// Drives an input of one bit.
    #[inline]
    pub fn set_bit(&mut self, port: Port, value: bool) {
        debug_assert_eq!(port.width, 1);
        // SAFETY: as in `is_high`.
        unsafe { self.slots[port.index as usize].address.write(value.into()) }
    }

    /// Drives an input. Bits beyond its width are dropped, and those above 64 become zero.
    #[inline]
    pub fn set(&mut self, port: Port, value: u64) {
        let Slot { address, width } = self.slots[port.index as usize];
        let value = value & (u64::MAX >> 64u32.saturating_sub(width));
        // SAFETY: as in `get`.
        unsafe {
            match width {
                ..=8 => address.write(value as u8),
                9..=16 => address.cast::<u16>().write(value as u16),
                17..=32 => address.cast::<u32>().write(value as u32),
                33..=64 => address.cast::<u64>().write(value),
                _ => self.set_bytes(port, &value.to_le_bytes()),
            }
        }
    }

    /// The port's value in the fewest bytes that hold it.
    #[inline]
    pub fn bytes(&self, port: Port) -> &[u8] {
        let Slot { address, width } = self.slots[port.index as usize];
        // SAFETY: the slot has these bytes, and they change only through `&mut self`.
        unsafe { std::slice::from_raw_parts(address, width.div_ceil(8) as usize) }
    }

    /// Drives an input of any width. `value` is cut, or extended with zeros, to fit.
    #[inline]
    pub fn set_bytes(&mut self, port: Port, value: &[u8]) {
        let Slot { address, width } = self.slots[port.index as usize];
        // SAFETY: as in `bytes`.
        let slot = unsafe { std::slice::from_raw_parts_mut(address, width.div_ceil(8) as usize) };
        let given = value.len().min(slot.len());
        slot[..given].copy_from_slice(&value[..given]);
        // An empty `fill` would still cost a call for each beat.
        if given < slot.len() {
            slot[given..].fill(0);
        }
        // Verilator's code relies on the spare bits being zero.
        slot[slot.len() - 1] &= 0xff >> (width.wrapping_neg() % 8);
    }

    /// What all of `Model::registers` hold, one after another.
    pub fn registers(&self) -> Vec<u8> {
        let mut values = Vec::new();
        for (register, address) in self.register_addresses() {
            // SAFETY: the register has these bytes.
            values.extend(unsafe { std::slice::from_raw_parts(address, register.bytes.len()) });
        }
        values
    }

    /// Sets them all, and then computes the wires anew. Bits beyond a word's width are dropped.
    pub fn set_registers(&mut self, values: &[u8]) -> Result<(), Error> {
        for (register, address) in self.register_addresses() {
            // SAFETY: as in `registers`.
            let held = unsafe { std::slice::from_raw_parts_mut(address, register.bytes.len()) };
            held.copy_from_slice(&values[register.bytes.clone()]);
            for word in held.chunks_mut(register.word_bytes) {
                let (used, spare) = word.split_at_mut(register.width.div_ceil(8) as usize);
                used[used.len() - 1] &= 0xff >> (register.width.wrapping_neg() % 8);
                spare.fill(0);
            }
        }
        let inside = self.model.0.inside.as_ref();
        // SAFETY: the handle is live until `drop`.
        let settled = inside.is_none_or(|inside| unsafe { (inside.settle)(self.handle) });
        if settled { Ok(()) } else { Err(self.stopped()) }
    }

    fn register_addresses(&self) -> impl Iterator<Item = (&Register, *mut u8)> {
        self.model.0.inside.iter().flat_map(|inside| {
            // SAFETY: the handle is live until `drop`.
            let modules = unsafe { (inside.modules)(self.handle) };
            let addresses = inside.offsets.iter().map(move |&offset| modules.wrapping_add(offset));
            inside.registers.iter().zip(addresses)
        })
    }

    /// The last 64 KiB, at least, of what `$display` and its kin have printed.
    pub fn printed(&self) -> String {
        self.text(self.model.0.shim.printed)
    }

    /// The rest of each printed line that began with `olympus-note `. Those are not in `printed`.
    pub fn notes(&self) -> String {
        self.text(self.model.0.shim.notes)
    }

    #[cold]
    fn stopped(&self) -> Error {
        Error::Stopped { reason: self.text(self.model.0.shim.error), printed: self.printed() }
    }

    fn text(&self, getter: unsafe extern "C" fn(*mut c_void) -> *const c_char) -> String {
        // SAFETY: each getter returns a C string that lasts until the next `eval`.
        unsafe { CStr::from_ptr(getter(self.handle)) }.to_string_lossy().into_owned()
    }
}

impl Drop for Instance {
    fn drop(&mut self) {
        // SAFETY: the handle is not used again.
        unsafe { (self.model.0.shim.destroy)(self.handle) }
    }
}

fn c_path(path: &Path) -> Result<CString, Error> {
    CString::new(path.as_os_str().as_encoded_bytes()).map_err(|nul| Error::io(path)(nul.into()))
}
