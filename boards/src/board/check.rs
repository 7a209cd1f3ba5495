//! From a board file's text to a board whose every figure is safe to plan with.

use std::fmt::Display;
use std::ops::RangeInclusive;
use std::sync::Arc;

use olympus_ir::board::{Board, ExternalMemory, HostLink, Shell};
use olympus_ir::yaml::{self, Spanned};
use olympus_ir::{Bits, Bytes, Diagnostic, Diagnostics, Resource, Resources, Source, Words};
use olympus_netlist::names;

use super::format::{Header, VERSION, WrittenBoard, WrittenMemory};
use super::{BoardFile, Shells, shell_limits};

const MAX_SLRS: usize = 8;
const MAX_MEMORIES: usize = 8;
const MAX_CHANNELS: u32 = 1024;
const MAX_MASTERS: u32 = 1024;
const MAX_AMOUNT: u64 = 1_000_000_000;
const GB_PER_S: RangeInclusive<f64> = 0.001..=100_000.0;
/// The host may be at the end of a serial line.
const LINK_GB_PER_S: RangeInclusive<f64> = 0.000_001..=100_000.0;
const LATENCY_NS: RangeInclusive<f64> = 0.0..=100_000.0;

pub fn read(source: &Arc<Source>, shells: &dyn Shells) -> Result<BoardFile, Diagnostics> {
    let Header { format } = yaml::parse(source)?;
    if format.value != VERSION {
        let message = format!("board files of format {} are not supported", format.value);
        return Err(Diagnostic::error("board-format", message)
            .at(&yaml::span_of(source, &format), "")
            .help(format!("this version of Olympus reads `format: {VERSION}`"))
            .into());
    }
    let written: WrittenBoard = yaml::parse(source)?;
    let name = &written.shell;
    let (shell, limits) =
        shells.describe(&name.value, &written.technology.value).ok_or_else(|| {
            Diagnostic::error("unknown-value", format!("unknown value `{}`", name.value))
                .suggest(&name.value, shells.names())
                .at(&yaml::span_of(source, name), "")
        })?;
    let mut checker = Checker { source, errors: Diagnostics::default() };
    let board = checker.board(&written, shell);
    checker.citations(&written);
    for misfit in shell_limits::misfits(&written, &board, limits, source) {
        checker.errors.push(misfit);
    }
    checker.errors.into_result()?;
    Ok(BoardFile { board, unverified: written.unverified(), source: Arc::clone(source) })
}

/// Each method returns the value as written, and records what is wrong with it.
struct Checker<'a> {
    source: &'a Arc<Source>,
    errors: Diagnostics,
}

impl Checker<'_> {
    fn board(&mut self, written: &WrittenBoard, shell: Shell) -> Board {
        let slrs = self.list("slrs", &written.slrs, MAX_SLRS);
        let memories = self.list("memories", &written.memories, MAX_MEMORIES);
        for (index, memory) in memories.iter().enumerate() {
            if memories[..index].iter().any(|earlier| earlier.name.value == memory.name.value) {
                let message = format!("two memories are called `{}`", memory.name.value);
                self.refuse(&memory.name, message, "list all channels of one kind in one entry");
            }
        }
        Board {
            name: self.word("name", &written.name),
            description: written.description.clone(),
            shell,
            part: self.word("part", &written.part),
            platform: self.word("platform", &written.platform),
            technology: self.word("technology", &written.technology),
            cells_per_estimate: crate::technology::cells_per_estimate(&written.technology.value),
            clock_mhz: self.within("clock_mhz", &written.clock_mhz, 1.0..=1000.0),
            slrs: slrs.iter().map(|slr| self.resources(slr)).collect(),
            memories: memories.iter().map(|memory| self.memory(memory, slrs.len())).collect(),
            max_masters: self.within("max_masters", &written.max_masters, 1..=MAX_MASTERS),
            cost_per_master: self.resources(&written.cost_per_master),
            fixed_cost: written.fixed_cost.iter().map(|cost| self.resources(cost)).sum(),
            crossing_wires: (written.crossing_wires.as_ref())
                .map(|wires| self.within("crossing_wires", wires, 0..=1_000_000)),
            host_link: written.host_link.as_ref().map(|link| HostLink {
                upload_gb_per_s: self.within(
                    "upload_gb_per_s",
                    &link.upload_gb_per_s,
                    LINK_GB_PER_S,
                ),
                download_gb_per_s: self.within(
                    "download_gb_per_s",
                    &link.download_gb_per_s,
                    LINK_GB_PER_S,
                ),
            }),
        }
    }

    fn memory(&mut self, written: &WrittenMemory, slrs: usize) -> ExternalMemory {
        if !names::is_identifier(&written.name.value) {
            let message = format!("`{}` cannot name a memory", written.name.value);
            self.refuse(&written.name, message, "use the linker's name, such as `HBM` or `DDR`");
        }
        let channels = self.within("channels", &written.channels, 1..=MAX_CHANNELS);
        let mib = self.within("mib_per_channel", &written.mib_per_channel, 1..=1 << 20);
        let channel_gb_per_s = self.within("channel_gb_per_s", &written.channel_gb_per_s, GB_PER_S);
        let widths = self.list("port_bits", &written.port_bits, 6);
        let mut port_bits: Vec<u32> =
            widths.iter().map(|bits| self.power_of_two("port_bits", bits, 32..=1024)).collect();
        port_bits.sort_unstable();
        port_bits.dedup();
        ExternalMemory {
            name: written.name.value.clone(),
            channels,
            bytes_per_channel: Bytes(u64::from(mib) << 20),
            slr_of_channel: self.attachment(&written.slr, channels.min(MAX_CHANNELS), slrs),
            port_bits: port_bits.into_iter().map(Bits).collect(),
            max_burst_beats: Words(self.power_of_two(
                "max_burst_beats",
                &written.max_burst_beats,
                2..=256,
            )),
            channel_gb_per_s,
            total_gb_per_s: match &written.total_gb_per_s {
                Some(total) => self.within("total_gb_per_s", total, GB_PER_S),
                None => channel_gb_per_s * f64::from(channels),
            },
            efficient_burst_bytes: Bytes(
                self.within("efficient_burst_bytes", &written.efficient_burst_bytes, 1..=4096)
                    .into(),
            ),
            read_latency_ns: self.within("read_latency_ns", &written.read_latency_ns, LATENCY_NS),
            write_latency_ns: self.within(
                "write_latency_ns",
                &written.write_latency_ns,
                LATENCY_NS,
            ),
        }
    }

    /// The SLR of each channel.
    fn attachment(
        &mut self,
        written: &Spanned<Vec<Spanned<u32>>>,
        channels: u32,
        slrs: usize,
    ) -> Vec<usize> {
        let listed = written.value.len();
        if listed != 1 && listed != channels as usize {
            let message = format!("`slr` has {listed} entries for {channels} channels");
            self.refuse(written, message, "give one SLR for all channels, or one for each");
        }
        let last = slrs.saturating_sub(1) as u32;
        let places: Vec<usize> =
            written.value.iter().map(|slr| self.within("slr", slr, 0..=last) as usize).collect();
        places.into_iter().cycle().take(channels as usize).collect()
    }

    fn citations(&mut self, written: &WrittenBoard) {
        let known = written.figures();
        for cited in written.sources.iter().flat_map(|source| &source.figures) {
            if !known.contains(&cited.value) {
                let message = format!("the board has no figure `{}`", cited.value);
                self.errors.push(
                    Diagnostic::error("unknown-figure", message)
                        .at(&yaml::span_of(self.source, cited), "")
                        .suggest(&cited.value, known.iter().map(String::as_str)),
                );
            }
        }
    }

    fn resources(&mut self, written: &Spanned<Resources>) -> Resources {
        for resource in Resource::ALL.into_iter().filter(|&r| written.value[r] > MAX_AMOUNT) {
            let message = format!("`{resource}` cannot be {}", written.value[resource]);
            self.refuse(written, message, format!("give at most {MAX_AMOUNT}"));
        }
        written.value
    }

    /// Text that goes into folder names, scripts and Makefiles.
    fn word(&mut self, key: &str, written: &Spanned<String>) -> String {
        let text = &written.value;
        let is_plain = text.starts_with(|first: char| first.is_ascii_alphanumeric())
            && text.chars().all(|c| c.is_ascii_alphanumeric() || "_-.".contains(c));
        if !is_plain {
            let help = "use letters, digits, `_`, `-` and `.`, and start with a letter or digit";
            self.refuse(written, format!("`{key}` cannot be {text:?}"), help);
        }
        text.clone()
    }

    fn list<'a, T>(&mut self, key: &str, written: &'a Spanned<Vec<T>>, most: usize) -> &'a [T] {
        let length = written.value.len();
        if !(1..=most).contains(&length) {
            let message = format!("`{key}` has {length} entries");
            self.refuse(written, message, format!("list from 1 to {most}"));
        }
        &written.value[..length.min(most)]
    }

    fn within<T>(&mut self, key: &str, written: &Spanned<T>, range: RangeInclusive<T>) -> T
    where
        T: Copy + Display + PartialOrd,
    {
        if !range.contains(&written.value) {
            let help = format!("give a value from {} to {}", range.start(), range.end());
            self.refuse(written, format!("`{key}` cannot be {}", written.value), help);
        }
        written.value
    }

    fn power_of_two(
        &mut self,
        key: &str,
        written: &Spanned<u32>,
        range: RangeInclusive<u32>,
    ) -> u32 {
        if !range.contains(&written.value) || !written.value.is_power_of_two() {
            let help = format!("give a power of two from {} to {}", range.start(), range.end());
            self.refuse(written, format!("`{key}` cannot be {}", written.value), help);
        }
        written.value
    }

    fn refuse<T>(&mut self, written: &Spanned<T>, message: String, help: impl Into<String>) {
        let span = yaml::span_of(self.source, written);
        self.errors.push(Diagnostic::error("bad-board", message).at(&span, "").help(help));
    }
}
