//! The generated C and C++: the plan's description, the typed header, the example and the Makefile.

use askama::Template;
use olympus_ir::element::Number;
use olympus_ir::plan::shell;
use olympus_ir::registers::{self, Counter, RunError, StatusWord};
use olympus_ir::system::Role;
use olympus_ir::{Coding, ElementType, OutputFile, Rounding, system};

use super::description::SystemDescription;
use super::parameter::Parameter;
use super::render;

pub fn files(system: &SystemDescription, backend: &str) -> [OutputFile; 4] {
    [
        render("plan.c", PlanSource { whole: system }),
        render(format!("include/{}_host.hpp", system.name), TypedHeader { system }),
        render("example/main.cpp", Example { system }),
        render("Makefile", Makefile { system, backend }),
    ]
}

pub fn registers() -> OutputFile {
    render("src/registers.hpp", Registers::new())
}

#[derive(Template)]
#[template(path = "plan.c")]
struct PlanSource<'a> {
    whole: &'a SystemDescription<'a>,
}

impl PlanSource<'_> {
    /// Each with the prefix of its names. That of the whole, which is empty, comes last.
    fn plans(&self) -> Vec<(String, &SystemDescription<'_>)> {
        let cards = self.whole.cards.iter().zip(0..).map(|(card, at)| (format!("node{at}_"), card));
        cards.chain([(String::new(), self.whole)]).collect()
    }
}

#[derive(Template)]
#[template(path = "system.hpp")]
struct TypedHeader<'a> {
    system: &'a SystemDescription<'a>,
}

#[derive(Template)]
#[template(path = "example.cpp")]
struct Example<'a> {
    system: &'a SystemDescription<'a>,
}

#[derive(Template)]
#[template(path = "Makefile.mk")]
struct Makefile<'a> {
    system: &'a SystemDescription<'a>,
    backend: &'a str,
}

/// Generated although no plan changes it, so that it cannot disagree with the hardware.
#[derive(Template)]
#[template(path = "registers.hpp")]
struct Registers {
    constants: Vec<(&'static str, u32)>,
}

impl Registers {
    fn new() -> Self {
        let constants = vec![
            ("control", registers::CONTROL),
            ("global_interrupt_enable", registers::GLOBAL_INTERRUPT_ENABLE),
            ("interrupt_enable", registers::INTERRUPT_ENABLE),
            ("interrupt_status", registers::INTERRUPT_STATUS),
            ("window_bytes", 1 << registers::ADDRESS_BITS),
            ("identity", shell::IDENTITY),
            ("identity_value", shell::IDENTITY_VALUE),
            ("top_plan_id", shell::PLAN_ID),
            ("watched", shell::WATCHED),
            ("status_argument", 0),
            ("status_offset", registers::FIRST_ARGUMENT),
            ("jobs_argument", 1),
            ("jobs_offset", registers::FIRST_ARGUMENT + 8),
            ("transfer_argument", 2),
            ("transfer_offset", registers::FIRST_ARGUMENT + 16),
            ("ring_bit", system::RING),
            ("ready_bit", system::BATCH_READY),
            ("end_of_stream_bit", system::END_OF_STREAM),
            ("slot_alignment", system::SLOT_ALIGNMENT),
            ("ring_progress", registers::STATUS_WINDOW + StatusWord::JobsFinished.byte_offset()),
            ("status_bytes", registers::STATUS_BYTES),
            ("status_magic", registers::STATUS_MAGIC),
            ("magic_word", StatusWord::Magic as u32),
            ("plan_id_word", StatusWord::PlanId as u32),
            ("errors_word", StatusWord::Errors as u32),
            ("jobs_finished_word", StatusWord::JobsFinished as u32),
            ("jobs_started", registers::STATUS_WINDOW + StatusWord::JobsStarted.byte_offset()),
            ("cycles_word", StatusWord::CyclesLow as u32),
            ("busy_word", Counter::Busy.byte_offset() / 4),
            ("starved_word", Counter::Starved.byte_offset() / 4),
            ("blocked_word", Counter::Blocked.byte_offset() / 4),
            ("bytes_word", Counter::Bytes.byte_offset() / 4),
            ("record_bytes", system::RECORD_BYTES as u32),
            ("rejected_record_bit", RunError::RejectedRecord.mask()),
            ("guard_bit", RunError::Guard.mask()),
            ("guard_number_shift", u32::BITS - registers::GUARD_NUMBER_BITS),
            ("has_challenge", registers::HAS_CHALLENGE),
            ("challenge", registers::CHALLENGE),
            ("kernels_per_card", crate::protocol::KERNELS_PER_CARD as u32),
            ("suspects_word", StatusWord::Suspects as u32),
        ];
        Self { constants }
    }
}

/// A string literal that holds any text, such as a name from a user's board file.
fn c_string(text: &str) -> String {
    let escape = |byte: u8| match byte {
        b' '..=b'~' if !br#""\?"#.contains(&byte) => char::from(byte).to_string(),
        _ => format!("\\{byte:03o}"),
    };
    format!("\"{}\"", text.bytes().map(escape).collect::<String>())
}

fn c_kind(kind: ElementType) -> &'static str {
    match kind {
        ElementType::Uint => "OLYMPUS_UINT",
        ElementType::Int => "OLYMPUS_INT",
        ElementType::Float32 | ElementType::Float64 => "OLYMPUS_FLOAT",
    }
}

impl Parameter {
    fn c_role(&self) -> &'static str {
        match self.role {
            None => "OLYMPUS_SCALAR",
            Some(Role::Const) => "OLYMPUS_CONST",
            Some(Role::Out) => "OLYMPUS_OUT",
            Some(Role::Inout) => "OLYMPUS_INOUT",
            Some(Role::In | Role::Temp) => "OLYMPUS_IN",
        }
    }

    fn c_kind(&self) -> &'static str {
        c_kind(self.element.kind)
    }

    /// The fields of its `olympus_coding`.
    fn c_coding(&self) -> Option<String> {
        let Coding { lanes, bits, kind, fixed } = self.element.coding?;
        let plain = format!(".lanes = {lanes}, .bits = {bits}, .type = {}", c_kind(kind));
        let Some(fixed) = fixed else { return Some(plain) };
        let rounding = match fixed.rounding {
            Rounding::TiesUp => "TIES_UP",
            Rounding::TiesToZero => "TIES_TO_ZERO",
            Rounding::TiesDown => "TIES_DOWN",
            Rounding::TiesFromZero => "TIES_FROM_ZERO",
            Rounding::TiesToEven => "TIES_TO_EVEN",
            Rounding::Down => "DOWN",
            Rounding::ToZero => "TO_ZERO",
        };
        let (fraction, saturates) = (fixed.fraction_bits(), u8::from(fixed.saturates));
        Some(format!(
            "{plain}, .is_fixed = 1, .fraction_bits = {fraction}, .rounding = OLYMPUS_{rounding}, .saturates = {saturates}"
        ))
    }

    /// The host bytes of `number`, as a string literal.
    fn c_bytes(&self, number: &Number) -> String {
        let bytes = self.element.encode(number);
        format!("\"{}\"", bytes.iter().map(|byte| format!("\\x{byte:02x}")).collect::<String>())
    }

    /// No keyword or standard macro starts with one of these prefixes; `const_` would not do.
    fn cpp_name(&self) -> String {
        let prefix = match self.role {
            None => "scalar",
            Some(Role::Const) => "constant",
            Some(Role::Out) => "out",
            Some(Role::Inout) => "inout",
            Some(Role::In | Role::Temp) => "in",
        };
        format!("{prefix}_{}", self.name)
    }

    /// In the example program, where it may have to be sized for the batch.
    fn cpp_sized(&self) -> String {
        let name = format!("kernel::{}", self.cpp_name());
        if self.elements == 0 { format!("device.sized({name}, batch)") } else { name }
    }

    fn cpp_type(&self) -> String {
        match (self.element.kind, self.element.bytes()) {
            (ElementType::Float32, _) => "float".into(),
            (ElementType::Float64, _) => "double".into(),
            (_, bytes @ 9..) => format!("olympus::Wide<{}>", bytes / 8),
            (ElementType::Int, bytes) => format!("std::int{}_t", 8 * bytes),
            (ElementType::Uint, bytes) => format!("std::uint{}_t", 8 * bytes),
        }
    }

    fn cpp_holder(&self) -> String {
        match self.role {
            None => format!("Scalar<{}>", self.cpp_type()),
            Some(_) if self.is_stored() => format!("Data<{}>", self.cpp_type()),
            Some(_) => format!("Data<const {}>", self.cpp_type()),
        }
    }

    fn cpp_samples(&self) -> Vec<String> {
        self.samples.iter().map(|number| self.cpp_literal(number)).collect()
    }

    fn cpp_literal(&self, number: &Number) -> String {
        let bytes = self.element.encode(number);
        match number {
            Number::Real(real) => {
                let single = self.element.kind == ElementType::Float32;
                let text = if single { format!("{:?}", *real as f32) } else { format!("{real:?}") };
                match text.as_str() {
                    "inf" => "INFINITY".into(),
                    "-inf" => "-INFINITY".into(),
                    "NaN" => "NAN".into(),
                    _ if single => text + "f",
                    _ => text,
                }
            }
            Number::Integer(_) if bytes.len() > 8 => {
                let words = bytes.as_chunks().0.iter().map(|word| u64::from_le_bytes(*word));
                let words: Vec<_> = words.map(|word| format!("{word:#x}")).collect();
                format!("{}{{{}}}", self.cpp_type(), words.join(", "))
            }
            Number::Integer(integer) if self.element.kind == ElementType::Uint => {
                format!("{integer}u")
            }
            // Its magnitude fits no signed literal.
            Number::Integer(integer) if *integer == i64::MIN.into() => "INT64_MIN".into(),
            Number::Integer(integer) => integer.to_string(),
        }
    }
}
