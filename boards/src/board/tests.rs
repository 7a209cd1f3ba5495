use olympus_ir::Bytes;
use olympus_ir::board::Shell;

use super::*;

struct Unlimited;

impl Shells for Unlimited {
    fn names(&self) -> Vec<&'static str> {
        vec!["alveo"]
    }

    fn describe(&self, name: &str, _: &str) -> Option<(Shell, Option<Limits>)> {
        (name != "alveoo").then(Default::default)
    }
}

fn board_file(name: &str) -> Result<BoardFile, Diagnostics> {
    super::board_file(name, &Unlimited)
}

fn u50_with(old: &str, new: &str) -> Result<BoardFile, Diagnostics> {
    let text = &board_file("u50").unwrap().source.text;
    assert!(text.contains(old), "`{old}` is not in the file");
    check::read(&Source::new("mine.yaml", &text.replacen(old, new, 1)), &Unlimited)
}

#[test]
fn embedded_boards_are_valid_and_cite_every_figure() {
    for name in board_names() {
        let file = board_file(name).unwrap();
        assert_eq!(file.board.name, name);
        let written: format::WrittenBoard = olympus_ir::yaml::parse(&file.source).unwrap();
        for figure in written.figures() {
            let mut cited = written.sources.iter().flat_map(|source| &source.figures);
            assert!(cited.any(|cited| cited.value == figure), "{name} does not cite {figure}");
        }
    }
}

#[test]
fn one_slr_stands_for_every_channel() {
    let file = board_file("U50").unwrap();
    assert_eq!(file.board.memories[0].slr_of_channel, [0; 32]);
    assert_eq!(file.board.memories[0].bytes_per_channel, Bytes(256 << 20));
    assert!(file.unverified.contains(&"max_masters".to_owned()));
    assert!(!file.unverified.contains(&"part".to_owned()));
}

#[test]
fn other_names_are_refused_for_the_right_reason() {
    for (name, code) in
        [("u5o", "unknown-board"), ("", "unknown-board"), ("missing/board.yaml", "unreadable-file")]
    {
        assert_eq!(board_file(name).unwrap_err().0[0].code, code, "{name}");
    }
}

#[test]
fn a_bad_figure_is_reported_at_its_line_with_a_fix() {
    for (old, new) in [
        ("format: 1", "format: 2"),
        ("name: u50", "name: ../u50"),
        ("shell: alveo", "shell: alveoo"),
        ("part: xcu50-fsvh2104-2-e", "part: a$(b)"),
        ("clock_mhz: 300", "clock_mhz: 0"),
        ("lut: 351840", "lut: 351840000000"),
        ("max_masters: 28", "max_master: 28"),
        ("name: HBM", "name: H M"),
        ("channels: 32", "channels: 4000000000"),
        ("slr: [0]", "slr: [2]"),
        ("slr: [0]", "slr: [0, 1]"),
        ("[32, 64,", "[48, 64,"),
        ("total_gb_per_s: 201", "total_gb_per_s: -1"),
        ("figures: [part]", "figures: [prat]"),
    ] {
        let error = &u50_with(old, new).unwrap_err().0[0];
        let span = &error.labels[0].0;
        let line = span.source.text.lines().nth(span.line() - 1).unwrap();
        assert!(line.contains(new) && !error.help.is_empty(), "{error}");
    }
}
