//! An archive stands for its sources and its report, and one that is unsound is refused.

use std::io::{Cursor, Write};

use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use crate::{CORE, Project, REPORT};

pub fn zipped(members: &[(&str, &[u8])]) -> Vec<u8> {
    let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, contents) in members {
        archive.start_file(*name, SimpleFileOptions::default()).unwrap();
        archive.write_all(contents).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

/// The `component.xml` of a core with these `files`.
pub fn component(top: &str, files: &[&str]) -> String {
    let files: String =
        files.iter().map(|file| format!("<file><name>{file}</name></file>")).collect();
    format!(
        "<component xmlns=\"x\"><name>{top}</name>\
         <fileSets><fileSet><name>all</name>{files}</fileSet></fileSets></component>"
    )
}

fn with_archive(bytes: Vec<u8>) -> Project {
    Project::new().yaml("hls/*.v", "core.xo").file("core.xo", bytes)
}

/// A sound archive of the usual core, and `more`.
fn sound(verilog: &str, more: &[(&str, &[u8])]) -> Vec<u8> {
    let described = component("core", &["hdl/verilog/core.v", "hdl/vhdl/core.vhd"]);
    let own =
        [("ip/component.xml", described.as_bytes()), ("ip/hdl/verilog/core.v", verilog.as_bytes())];
    zipped(&[&own, more].concat())
}

#[test]
fn an_archive_gives_the_sources_the_roms_and_the_report() {
    let loads = "reg [7:0] rom [0:1];\ninitial $readmemh(\"./rom.dat\", rom);\nendmodule";
    let more =
        [("ip/hdl/verilog/rom.dat", &b"01 02"[..]), ("k/syn/report/csynth.xml", REPORT.as_bytes())];
    let archive = sound(&CORE.replace("endmodule", loads), &more);
    let core = with_archive(archive).yaml("    latency: 20\n", "").kernel().core;
    assert_eq!((core.latency.get(), core.resources.dsp), (106, 3));
    assert_eq!(core.sources.iter().map(|file| &file.path).collect::<Vec<_>>(), ["core.v"]);
    assert_eq!(core.data_files[0].contents, b"01 02");
}

#[test]
fn without_a_report_the_figures_are_those_on_the_top_module() {
    let banner =
        "(* CORE_GENERATION_INFO=\"core,hls_ip_2022_2,{HLS_SYN_LAT=77,HLS_SYN_LUT=900}\" *)\n";
    let project =
        with_archive(sound(&format!("{banner}{CORE}"), &[])).yaml("    latency: 20\n", "");
    let core = project.kernel().core;
    assert_eq!((core.latency.get(), core.resources.lut), (77, 900));
    let warnings = project.read_for("u50").unwrap().1.to_string();
    assert!(warnings.contains("does not say how many DSPs"), "{warnings}");
}

#[test]
fn a_name_that_leaves_the_archive_is_refused_and_nothing_is_written() {
    let names = [
        ("../escaped.v", "leads out of its folder"),
        ("ip/../../escaped.v", "leads out of its folder"),
        ("..\\escaped.v", "leads out of its folder"),
        ("/escaped.v", "has an absolute path"),
        ("C:\\escaped.v", "has an absolute path"),
        ("a\x1b[2J.v", "has a control character"),
        ("ip//hdl/verilog/./core.v", "it is there twice"),
    ];
    for (name, words) in names {
        let project = with_archive(sound(CORE, &[(name, b"module m; endmodule")]));
        project.is_refused(words);
        project.0.olympus(&["import", "core.xo"]).exits(2).says(words);
        let written = project.0.root().read_dir().unwrap().count();
        assert_eq!(written, 4, "only the test's own files are there");
    }
}

#[test]
fn a_link_is_refused() {
    let mut archive = ZipWriter::new_append(Cursor::new(sound(CORE, &[]))).unwrap();
    archive.add_symlink("ip/other.v", "../../hls/core.v", SimpleFileOptions::default()).unwrap();
    with_archive(archive.finish().unwrap().into_inner()).is_refused("is a link");
}

#[test]
fn nothing_in_an_archive_can_name_a_file_outside_it() {
    let project = with_archive(Vec::new()).file("own.dat", "01");
    let listing = |file: &str| zipped(&[("component.xml", component("core", &[file]).as_bytes())]);
    let loading = |file: &str| {
        let load = format!("reg [7:0] rom [0:1];\ninitial $readmemh({file:?}, rom);\nendmodule");
        sound(&CORE.replace("endmodule", &load), &[])
    };
    let whole = |path| project.0.path(path).display().to_string();
    let cases = [
        (listing("../hls/core.v"), "no file in that archive"),
        (listing(&whole("hls/core.v")), "which is outside it"),
        (loading("../../../../own.dat"), "error[missing-rom]"),
        (loading(&whole("own.dat")), "error[missing-rom]"),
    ];
    for (archive, words) in cases {
        project.0.write("core.xo", archive);
        project.is_refused(words);
    }
}

#[test]
fn a_damaged_archive_is_refused() {
    let whole = sound(CORE, &[]);
    let mut flipped = whole.clone();
    flipped[60] ^= 0x10;
    for bytes in [Vec::new(), b"no archive".to_vec(), whole[..whole.len() / 2].to_vec(), flipped] {
        with_archive(bytes).is_refused("error[bad-archive]");
    }
    with_archive(b"version https://git-lfs.github.com/spec/v1\n".to_vec())
        .is_refused("git lfs pull");
    with_archive(zipped(&[("k/kernel.xml", b"")])).is_refused("software emulation has no hardware");
}

#[test]
fn a_bomb_is_refused_whether_or_not_it_tells_its_size() {
    const SIZE_IN_DIRECTORY: usize = 24;
    let claiming = |size: u32| {
        let mut bytes = sound(CORE, &[("zeros", &[0; 1 << 20])]);
        let entry = bytes.windows(4).rposition(|mark| mark == b"PK\x01\x02").unwrap();
        bytes[entry + SIZE_IN_DIRECTORY..][..4].copy_from_slice(&size.to_le_bytes());
        with_archive(bytes)
    };
    claiming(4_000_000_000).is_refused("unpacks to over 512 MiB");
    claiming(100 << 20).is_refused("over 200 times its size");
    claiming(100).is_refused("error[bad-archive]");

    let project = with_archive(Vec::new());
    let file = std::fs::File::options().write(true).open(project.0.path("core.xo")).unwrap();
    file.set_len(1 << 40).unwrap();
    project.is_refused("over the limit of 256 MiB");
}
