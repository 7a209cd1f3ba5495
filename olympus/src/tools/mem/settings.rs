//! The options of `olympus mem`. Mnemosyne's keep their names, and any can stand in a `--config` file.

use std::path::PathBuf;

use clap::builder::BoolishValueParser;
use clap::{Args, Parser, ValueEnum, value_parser};
use olympus_ir::memory::{Access, RamKind};

/// Generates on-chip memories alone, from the files of Mnemosyne or ESP.
#[derive(Clone, Debug, Args)]
#[command(infer_long_args = true)]
pub struct MemArgs {
    /// A file of `option = value` lines. The command line wins
    #[arg(long, value_name = "FILE")]
    pub(super) config: Option<PathBuf>,
    /// Write rtl/, ipxact/ and the bank map into this folder, in place of Mnemosyne's files
    #[arg(short = 'o', long = "out-dir", value_name = "DIR")]
    #[arg(conflicts_with_all = ["target_verilog_dir", "target_export_dir", "verilog_name", "top_verilog_name"])]
    pub(super) out_dir: Option<PathBuf>,
    /// Overwrite generated files in the folder of -o even if they were edited
    #[arg(long, requires = "out_dir")]
    pub(super) force: bool,
    /// Above 0, also print the bank maps and write results.xml
    #[arg(short, long, value_name = "N", default_value_t = 0)]
    pub(super) verbosity: u32,
    #[command(flatten)]
    pub(super) settings: Settings,
}

#[derive(Clone, Debug, Default, Parser)]
#[command(about = None, long_about = None)]
pub struct Settings {
    /// The design's name; the top module is NAME_PLM
    #[arg(long, help_heading = "Input")]
    pub name: Option<String>,
    /// `opt` for an array file, `batch` for the one array of --width and --height [default: opt]
    #[arg(long, help_heading = "Input", ignore_case = true)]
    pub mode: Option<Mode>,
    /// The array file
    #[arg(long, help_heading = "Input", value_name = "FILE")]
    pub acc_config: Option<PathBuf>,
    /// The compatibility graph
    #[arg(long, help_heading = "Input", value_name = "FILE")]
    pub input_cgraph: Option<PathBuf>,
    /// The accelerator's ports; a top module then joins it to its memories
    #[arg(long, help_heading = "Input", value_name = "FILE")]
    pub acc_interface: Option<PathBuf>,
    /// A list of accelerators that run one at a time
    #[arg(long, help_heading = "Input", value_name = "FILE")]
    pub acc_list: Option<PathBuf>,
    /// ESP's list of memories
    #[arg(long, help_heading = "Input", value_name = "FILE")]
    pub memlist: Option<PathBuf>,
    /// Has no effect, as in Mnemosyne
    #[arg(long, help_heading = "Input", value_name = "FILE")]
    pub scenario: Option<PathBuf>,

    /// The bits in a word
    #[arg(long, help_heading = "Batch mode", allow_negative_numbers = true)]
    #[arg(value_parser = value_parser!(u32).range(1..))]
    pub width: Option<u32>,
    /// The number of words
    #[arg(long, help_heading = "Batch mode", allow_negative_numbers = true)]
    #[arg(value_parser = value_parser!(u32).range(1..))]
    pub height: Option<u32>,
    /// A list of `w`, `rw` and `r`, such as `w,r`
    #[arg(long, help_heading = "Batch mode", value_parser = olympus_plm::read::interface_list)]
    pub interfaces: Option<Interfaces>,
    /// The initial contents, one binary word a line
    #[arg(
        long = "init_file",
        alias = "init-file",
        help_heading = "Batch mode",
        value_name = "FILE"
    )]
    pub init_file: Option<PathBuf>,

    /// The device family: xcup, xcu, xc7, ecp5 or stratixv [default: xcup]
    #[arg(long, help_heading = "Memories")]
    pub tech: Option<String>,
    /// The kinds of RAM to choose among by cost [default: all]
    #[arg(long = "use", help_heading = "Memories", value_name = "KINDS", value_delimiter = ',')]
    pub kinds: Vec<Kind>,
    /// A library of RAM macros, in place of --tech: Mnemosyne's YAML or ESP's lib.txt
    #[arg(long, help_heading = "Memories", value_name = "FILE")]
    pub memlib: Option<PathBuf>,
    /// The data bits that WEM can write alone, or `word` [default: 8; 1 on macros that can]
    #[arg(long, help_heading = "Memories", value_name = "BITS", value_parser = mask_bits)]
    pub mask_bits: Option<u32>,
    /// Whether a word gives its old data while it is written; `unused` allows more RAM [default: old]
    #[arg(long, help_heading = "Memories", value_name = "DATA")]
    pub read_during_write: Option<ReadDuringWrite>,
    /// Whether Q stays until the interface's next access, and not just for a cycle [default: on]
    #[arg(long, help_heading = "Memories", value_name = "on|off", value_parser = BoolishValueParser::new(), hide_possible_values = true)]
    pub hold_reads: Option<bool>,
    /// The one goal is the least area
    #[arg(long, help_heading = "Memories", value_name = "GOAL", value_parser = ["AREA_HEURISTIC"])]
    pub opt_goal: Option<String>,
    /// Any of these turns off all sharing, as in Mnemosyne
    #[arg(long, help_heading = "Memories", value_name = "NAME", value_parser = ["ADDRESS_SPACE", "INTERFACE", "COLORING"])]
    pub disable_optimization: Vec<String>,

    /// The folder for Verilog and the bank map [default: output]
    #[arg(long, help_heading = "Output", value_name = "DIR")]
    pub target_verilog_dir: Option<PathBuf>,
    /// The folder for exports [default: output]
    #[arg(long, help_heading = "Output", value_name = "DIR")]
    pub target_export_dir: Option<PathBuf>,
    /// The file with the memories [default: mem_NAME_rtl.v]
    #[arg(long, help_heading = "Output", value_name = "FILE")]
    pub verilog_name: Option<String>,
    /// The module that joins accelerators and memories [default: top_NAME_rtl]
    #[arg(long, help_heading = "Output", value_name = "MODULE")]
    pub top_name: Option<String>,
    /// The file with that module [default: top_NAME_rtl.v]
    #[arg(long, help_heading = "Output", value_name = "FILE")]
    pub top_verilog_name: Option<String>,
    /// Also describe the memories for another tool
    #[arg(long, help_heading = "Output", value_name = "FORMAT", ignore_case = true)]
    pub export: Vec<Export>,
    /// Has no effect: NAME_PLM is always written
    #[arg(long, help_heading = "Output", value_name = "0|1", value_parser = BoolishValueParser::new(), hide_possible_values = true)]
    pub generate_top_plm: Option<bool>,
    /// Has no effect: there are no temporary files
    #[arg(long, help_heading = "Output", value_name = "DIR")]
    pub temp_dir: Option<PathBuf>,
}

fn mask_bits(text: &str) -> Result<u32, &'static str> {
    let bits = if text == "word" { Some(u32::MAX) } else { text.parse().ok() };
    bits.filter(|&bits| bits > 0).ok_or("write a number from 1, or `word`")
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum ReadDuringWrite {
    Old,
    Unused,
}

/// Named, so that clap takes the list as one value.
type Interfaces = Vec<Access>;

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum Mode {
    Opt,
    Batch,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum Kind {
    Bram,
    Uram,
    Lutram,
}

impl From<Kind> for RamKind {
    fn from(kind: Kind) -> Self {
        [Self::Block, Self::Ultra, Self::Lut][kind as usize]
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
#[value(rename_all = "UPPER")]
pub enum Export {
    Ipxact,
    Ctosip,
    #[value(alias = "STRATUS")]
    Stratusip,
}

impl Settings {
    /// These settings, with what they leave open taken from `file`.
    pub fn over(self, file: Self) -> Self {
        macro_rules! merged {
            ($($single:ident)*; $($list:ident)*) => {
                Self {
                    $($single: self.$single.or(file.$single),)*
                    $($list: if self.$list.is_empty() { file.$list } else { self.$list },)*
                }
            };
        }
        merged!(
            name mode acc_config input_cgraph acc_interface acc_list memlist scenario width height
            interfaces init_file tech memlib mask_bits read_during_write hold_reads opt_goal
            target_verilog_dir target_export_dir verilog_name top_name top_verilog_name
            generate_top_plm temp_dir;
            kinds disable_optimization export
        )
    }
}
