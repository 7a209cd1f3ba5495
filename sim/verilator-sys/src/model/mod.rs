//! A compiled design, loaded into this process.

pub mod instance;

use std::collections::HashMap;
use std::ffi::{c_char, c_void};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use libloading::Library;

use crate::registers::Inside;
use crate::{Cache, Design, Error, Instance, Port, Register, build};

/// The functions of `shim/model.cpp`.
#[derive(Clone, Copy, Debug)]
pub struct Shim {
    pub create: unsafe extern "C" fn(*const c_char, *const c_char, *mut *mut u8) -> *mut c_void,
    pub eval: unsafe extern "C" fn(*mut c_void) -> bool,
    pub error: unsafe extern "C" fn(*mut c_void) -> *const c_char,
    pub printed: unsafe extern "C" fn(*mut c_void) -> *const c_char,
    pub notes: unsafe extern "C" fn(*mut c_void) -> *const c_char,
    pub destroy: unsafe extern "C" fn(*mut c_void),
}

/// Cheap to clone. Any number of its instances can run at once, on any threads.
#[derive(Clone, Debug)]
pub struct Model(pub(crate) Arc<Loaded>);

#[derive(Debug)]
pub struct Loaded {
    top: String,
    ports: HashMap<String, Port>,
    /// Of each port, in the order of `Port::index`.
    pub widths: Vec<u32>,
    pub data_folder: PathBuf,
    pub shim: Shim,
    pub inside: Option<Inside>,
    _library: Library,
}

impl Model {
    /// Compiles `design`, unless the folder `cache` holds a model of the same content.
    pub fn compile(design: &Design, cache: &Path) -> Result<Self, Error> {
        let folder = build::model(design, &Cache::open(cache)?)?;
        let declarations = build::read_ports(&folder)?;
        let ports = (declarations.iter().zip(0..))
            .map(|(port, index)| (port.verilog_name(), Port { index, width: port.width }));
        let (library, shim) = load(&folder.join(build::LIBRARY))
            .map_err(|source| Error::Load { folder: folder.clone(), source })?;
        Ok(Self(Arc::new(Loaded {
            top: design.top.clone(),
            ports: ports.collect(),
            widths: declarations.iter().map(|port| port.width).collect(),
            data_folder: folder.join(build::DATA_FOLDER),
            shim,
            inside: design.registers.then(|| Inside::load(&folder, &library)).transpose()?,
            _library: library,
        })))
    }

    /// The port with this Verilog name, written without an escape's backslash and space.
    pub fn port(&self, name: &str) -> Result<Port, Error> {
        let missing = || Error::NoSuchPort { top: self.0.top.clone(), name: name.to_owned() };
        self.0.ports.get(name).copied().ok_or_else(missing)
    }

    /// Empty without `Design::registers`.
    pub fn registers(&self) -> &[Register] {
        self.0.inside.as_ref().map_or(&[], |inside| &inside.registers)
    }

    /// The numbers that the design compares with, ascending. Empty without `Design::registers`.
    pub fn constants(&self) -> &[u64] {
        self.0.inside.as_ref().map_or(&[], |inside| &inside.constants)
    }

    /// A new instance with all state and inputs zero. `initial` blocks run at its first `eval`.
    pub fn instance(&self) -> Result<Instance, Error> {
        Instance::new(self, None)
    }

    /// An instance that records `file` as `Design::waves` says, with a time step for each `eval`.
    pub fn instance_with_waves(&self, file: &Path) -> Result<Instance, Error> {
        Instance::new(self, Some(file))
    }
}

fn load(path: &Path) -> Result<(Library, Shim), libloading::Error> {
    // SAFETY: the library was built from `shim/model.cpp`, which has these signatures.
    unsafe {
        let library = Library::new(path)?;
        let shim = Shim {
            create: *library.get(b"shim_create")?,
            eval: *library.get(b"shim_eval")?,
            error: *library.get(b"shim_error")?,
            printed: *library.get(b"shim_printed")?,
            notes: *library.get(b"shim_notes")?,
            destroy: *library.get(b"shim_destroy")?,
        };
        Ok((library, shim))
    }
}
