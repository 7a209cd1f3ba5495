//! The register map of `olympus_ir::registers`, with names, fields and descriptions.

use std::collections::HashSet;

use olympus_ir::component::FieldAccess::{
    self, ClearedByRead, ReadOnly, ReadWrite, SetByOne, ToggledByOne, WriteOnly,
};
use olympus_ir::component::{Field, Register, RegisterMap};
use olympus_ir::plan::{Master, UnitDesign};
use olympus_ir::registers::{self, Argument, ArgumentKind, Counter, RunError, StatusWord};
use olympus_ir::system::Interface;

const WORD_BITS: u32 = RegisterMap::DATA_BITS;

pub fn map(kernel: &Interface, design: &UnitDesign) -> RegisterMap {
    let arguments = registers::arguments(kernel);
    let mut all = control_block();
    all.extend(arguments.iter().map(|each| argument(kernel, design, each)));
    all.extend(status_window(kernel));
    all.extend(wait_window(design));
    all.extend(kernel.has_keys().then(|| {
        let description = "The records of protected buffers that were rejected since the reset.";
        let offset = registers::REJECTED_RECORDS;
        word("olympus_rejected_records", offset, description, value(WORD_BITS, ReadOnly))
    }));
    let address_bits = registers::ADDRESS_BITS;
    RegisterMap { address_bits, bytes: 1 << address_bits, registers: with_distinct_names(all) }
}

/// An array may be called `CTRL`; Vitis fixes that name, so the later register gives way.
pub fn with_distinct_names(mut all: Vec<Register>) -> Vec<Register> {
    let mut names = HashSet::new();
    for register in &mut all {
        while !names.insert(register.name.clone()) {
            register.name.push('_');
        }
    }
    all
}

/// The master that a pointer is used on; `None` for any other argument.
fn master_of<'a>(design: &'a UnitDesign, argument: &Argument) -> Option<&'a Master> {
    match argument.kind {
        ArgumentKind::Status => design.masters.first(),
        ArgumentKind::Buffer(index) => Some(&design.masters[design.transfers[index].master]),
        _ => None,
    }
}

pub fn word(name: &str, offset: u32, description: &str, fields: Vec<Field>) -> Register {
    let (name, description) = (name.to_owned(), description.to_owned());
    Register { name, description, offset, bits: WORD_BITS, fields, master: None }
}

pub fn flag(name: &str, lowest_bit: u32, access: FieldAccess) -> Field {
    Field { name: name.to_owned(), lowest_bit, bits: 1, access }
}

pub fn value(bits: u32, access: FieldAccess) -> Vec<Field> {
    vec![Field { bits, ..flag("value", 0, access) }]
}

pub fn control_block() -> Vec<Register> {
    let control = vec![
        flag("AP_START", 0, SetByOne),
        flag("AP_DONE", 1, ClearedByRead),
        flag("AP_IDLE", 2, ReadOnly),
        flag("AP_READY", 3, ReadOnly),
        flag("AUTO_RESTART", 7, ReadWrite),
        flag("SW_RESET", 8, SetByOne),
    ];
    let enable = vec![flag("ENABLE", 0, ReadWrite)];
    let events = |access| vec![flag("DONE", 0, access), flag("READY", 1, access)];
    vec![
        word("CTRL", registers::CONTROL, "Starts a run and shows its state.", control),
        word("GIER", registers::GLOBAL_INTERRUPT_ENABLE, "Enables the interrupt.", enable),
        word("IP_IER", registers::INTERRUPT_ENABLE, "The events to record.", events(ReadWrite)),
        word("IP_ISR", registers::INTERRUPT_STATUS, "The events recorded.", events(ToggledByOne)),
    ]
}

fn argument(kernel: &Interface, design: &UnitDesign, argument: &Argument) -> Register {
    let bits = 8 * argument.bytes;
    let description = match argument.kind {
        ArgumentKind::Status => "The address of the status record, written as a run ends.",
        ArgumentKind::Jobs => "The number of jobs in the run.",
        ArgumentKind::Transfer => {
            "Lowers the beats in a burst (bits 7:0), the bursts in flight (15:8) and the words \
             fetched ahead (31:16). Zero leaves the planned figure."
        }
        ArgumentKind::Buffer(_) => "The address of a buffer, aligned to a bus word.",
        ArgumentKind::Scalar(index) => {
            &format!("A scalar input, in bits {}:0.", kernel.scalars[index].element.width - 1)
        }
        ArgumentKind::Length(index) if kernel.is_direct(&kernel.host_buffers()[index].name) => {
            "The bytes in each job of a buffer. Each job starts a multiple of 128 bytes after the first."
        }
        ArgumentKind::Length(_) => "The elements in each job of a stream; at least one.",
        ArgumentKind::RunLength(_) => "The elements in all jobs of a stream.",
        ArgumentKind::Key(_) => "An AES-256 key for one run. It reads as zero.",
    };
    let access = if let ArgumentKind::Key(_) = argument.kind { WriteOnly } else { ReadWrite };
    Register {
        bits,
        master: master_of(design, argument).map(|master| master.name.clone()),
        ..word(&argument.name, argument.offset, description, value(bits, access))
    }
}

fn status_window(kernel: &Interface) -> impl Iterator<Item = Register> {
    let words = [
        (StatusWord::Magic, "magic", "The letters OLYM."),
        (StatusWord::PlanId, "plan_id", "Identifies the plan that the unit was built from."),
        (StatusWord::Errors, "errors", "Why the run ended early; zero after a good run."),
        (StatusWord::JobsFinished, "jobs_finished", "The jobs finished in this run."),
        (StatusWord::CyclesLow, "cycles_low", "The cycles of this run, low word."),
        (StatusWord::CyclesHigh, "cycles_high", "The cycles of this run, high word."),
        (StatusWord::JobsStarted, "jobs_started", "The jobs started in this run."),
        (StatusWord::Suspects, "suspects", "The arrays whose sharing monitors have fired."),
    ];
    let words = words.into_iter().map(|(status, name, description)| {
        let fields = match status {
            StatusWord::Errors => {
                let has =
                    |error: &RunError| kernel.has_keys() || !RunError::OF_VAULT.contains(error);
                let bits = registers::GUARD_NUMBER_BITS;
                let number = Field { bits, ..flag("GUARD_NUMBER", WORD_BITS - bits, ReadOnly) };
                RunError::all().filter(has).map(error_flag).chain([number]).collect()
            }
            _ => value(WORD_BITS, ReadOnly),
        };
        let offset = registers::STATUS_WINDOW + status.byte_offset();
        word(&format!("olympus_{name}"), offset, description, fields)
    });
    words.chain(Counter::ALL.map(|counter| {
        let offset = registers::STATUS_WINDOW + counter.byte_offset();
        let name = format!("olympus_{}_count", counter.name());
        let description = format!("{}.", counter.description());
        Register { bits: 64, ..word(&name, offset, &description, value(64, ReadOnly)) }
    }))
}

fn error_flag(error: RunError) -> Field {
    let name = match error {
        RunError::ReadResponse => "READ_RESPONSE",
        RunError::WriteResponse => "WRITE_RESPONSE",
        RunError::MisalignedPointer => "MISALIGNED_POINTER",
        RunError::RejectedRecord => "REJECTED_RECORD",
        RunError::MissingKeys => "MISSING_KEYS",
        RunError::Guard => "GUARD",
    };
    flag(name, error.mask().ilog2(), ReadOnly)
}

fn wait_window(design: &UnitDesign) -> impl Iterator<Item = Register> {
    (0..).zip(design.waits.chunks(WORD_BITS as usize)).map(|(index, waits)| {
        let meanings = (waits.iter().enumerate())
            .map(|(bit, wait)| format!("Bit {bit}: {} waits for {}.", wait.who, wait.what));
        word(
            &format!("olympus_waits{index}"),
            registers::WAIT_WINDOW + 4 * index,
            &meanings.collect::<Vec<_>>().join(" "),
            value(waits.len() as u32, ReadOnly),
        )
    })
}
