//! The binding against real Verilator, on one design that has every awkward trait.

use std::path::{Path, PathBuf};

use verilator_sys::{Design, Error, File, Instance, Model};

const AWKWARD: &str = r#"
`include "step.vh"
module awkward (
  input clk, input [2:0] a__b, input [199:0] i$0, input [1:0] \odd[name] , input [32:0] bit,
  output reg [199:0] total, output [7:0] interrupt, output [32:0] echo, output ring,
  input [7:0] threads, final, errno, IData, name, dat, output [7:0] eval, EOF
);
  apart first (threads ^ final ^ errno, eval), second (IData ^ name ^ dat, EOF);
  reg [7:0] rom [0:7];
  initial $readmemh("./rom.dat", rom);
  assign interrupt = rom[a__b];
  assign echo = bit;
  assign ring = \odd[name] == 3 && !ring;
  always @(posedge clk) begin
    total <= #1 total + i$0 + `STEP;
    $display("at %0d", a__b);
    $fdisplay(32'h8000_0001, "on stdout");
    if (\odd[name] == 1) $finish;
    if (\odd[name] == 2) $stop;
  end
endmodule
module apart (input [7:0] linux, output [7:0] CData); /*verilator no_inline_module*/
  assign CData = ~linux;
endmodule
"#;

fn design() -> Design {
    Design {
        headers: vec![File::new("some headers/step.vh", "`define STEP 1\n")],
        data_files: vec![File::new("rom.dat", "10 11 12 13 14 15 16 17\n")],
        waves: Some(verilator_sys::Waves::Vcd),
        ..Design::new("awkward", vec![File::new("my $core/awkward.v", AWKWARD)])
    }
}

fn cache() -> PathBuf {
    Path::new(env!("CARGO_TARGET_TMPDIR")).join("a $cache with spaces")
}

fn model() -> Model {
    Model::compile(&design(), &cache()).unwrap()
}

fn tick(model: &Model, instance: &mut Instance) -> Result<(), Error> {
    [0, 1].into_iter().try_for_each(|level| {
        instance.set(model.port("clk")?, level);
        instance.eval()
    })
}

#[test]
fn ports_may_have_names_that_cpp_has_a_use_for() {
    let model = model();
    let mut instance = model.instance().unwrap();
    for (name, bit) in ["threads", "final", "errno", "IData", "name", "dat"].into_iter().zip(0..) {
        instance.set(model.port(name).unwrap(), 1 << bit);
    }
    instance.eval().unwrap();
    assert_eq!(["eval", "EOF"].map(|name| instance.get(model.port(name).unwrap())), [0xf8, 0xc7]);
}

#[test]
fn ports_of_any_name_and_width_carry_masked_values() {
    let model = model();
    let port = |name| model.port(name).unwrap();
    let mut instance = model.instance().unwrap();
    instance.set(port("a__b"), 0xfd);
    instance.set(port("bit"), u64::MAX);
    instance.set_bytes(port("i$0"), &[0x80; 40]);
    tick(&model, &mut instance).unwrap();
    assert_eq!(instance.get(port("interrupt")), 0x15);
    assert_eq!(instance.get(port("echo")), (1 << 33) - 1);
    assert_eq!(instance.bytes(port("total")), [&[0x81][..], &[0x80; 24]].concat());
    assert_eq!(instance.printed(), "at 5\non stdout\n");
    assert!(matches!(model.port("absent"), Err(Error::NoSuchPort { .. })));
}

#[test]
fn instances_start_from_zero_and_run_apart() {
    let model = &model();
    std::thread::scope(|scope| {
        for ticks in [100, 200] {
            let mut instance = model.instance().unwrap();
            scope.spawn(move || {
                (0..ticks).for_each(|_| tick(model, &mut instance).unwrap());
                assert_eq!(instance.get(model.port("total").unwrap()), ticks);
            });
        }
    });
}

#[test]
fn whatever_would_end_the_process_is_an_error() {
    let model = model();
    for (fault, reason) in [(1, "awkward.v:18: $finish"), (2, "$stop"), (3, "converge")] {
        let mut instance = model.instance().unwrap();
        instance.set(model.port("odd[name]").unwrap(), fault);
        let error = tick(&model, &mut instance).unwrap_err().to_string();
        assert!(error.contains(reason), "{error}");
        assert!(instance.eval().is_err());
    }
}

#[test]
fn a_missing_rom_file_is_an_error_though_the_sources_are_cached() {
    model();
    let model = Model::compile(&Design { data_files: Vec::new(), ..design() }, &cache()).unwrap();
    let error = model.instance().unwrap().eval().unwrap_err().to_string();
    assert!(error.contains("rom.dat: $readmem file not found"), "{error}");
}

#[test]
fn waves_are_written() {
    let (model, folder) = (model(), tempfile::tempdir().unwrap());
    let file = folder.path().join("waves.vcd");
    tick(&model, &mut model.instance_with_waves(&file).unwrap()).unwrap();
    let waves = std::fs::read_to_string(file).unwrap();
    assert!(waves.contains(" total [199:0]") && waves.contains("\n#1\n"), "{waves}");
    assert!(model.instance_with_waves(&folder.path().join("no/folder.vcd")).is_err());
}

#[test]
fn a_rejected_design_gets_verilators_errors() {
    let design =
        Design::new("top", vec![File::new("top.v", "module top; absent u(); endmodule\n")]);
    let error = Model::compile(&design, &cache()).unwrap_err().to_string();
    assert!(error.contains("top.v:1:") && error.contains("absent"), "{error}");
}

#[test]
fn an_entry_is_built_once_however_many_want_it() {
    let folder = tempfile::tempdir().unwrap();
    let builds = std::sync::atomic::AtomicU32::new(0);
    let entry = |key: u32| {
        let build = |_: &Path| {
            builds.fetch_add(1, std::sync::atomic::Ordering::Relaxed);
            Ok::<(), Error>(())
        };
        verilator_sys::Cache::open(folder.path()).unwrap().entry("test", &key, build).unwrap()
    };
    std::thread::scope(|scope| {
        for key in [1, 1, 1, 2, 2] {
            scope.spawn(move || entry(key));
        }
    });
    assert_eq!(builds.into_inner(), 2);
}

#[test]
fn a_damaged_entry_is_built_again() {
    use std::fs;
    use std::os::unix::fs::PermissionsExt;

    let folder = tempfile::tempdir().unwrap();
    let builds = std::cell::Cell::new(0);
    let build = |folder: &Path| {
        builds.set(builds.get() + 1);
        File::new("data/rom", "0123").write_below(folder)?;
        File::new("program", "text").write_below(folder)?;
        fs::set_permissions(folder.join("program"), fs::Permissions::from_mode(0o755)).unwrap();
        Ok::<(), Error>(())
    };
    let entry = || verilator_sys::Cache::open(folder.path()).unwrap().entry("test", &1, build);
    let damages: [fn(&Path) -> std::io::Result<()>; 7] = [
        |entry| fs::write(entry.join("data/rom"), "01"),
        |entry| fs::write(entry.join("data/rom"), "0124"),
        |entry| fs::remove_file(entry.join("program")),
        |entry| fs::set_permissions(entry.join("program"), fs::Permissions::from_mode(0o644)),
        |entry| fs::write(entry.join("seal"), ""),
        |entry| fs::write(entry.join("seal"), &fs::read(entry.join("seal"))?[..32]),
        |entry| fs::remove_dir_all(entry).and_then(|()| fs::write(entry, "")),
    ];
    for (damage, earlier) in damages.into_iter().zip(1..) {
        damage(&entry().unwrap()).unwrap();
        assert_eq!(fs::read(entry().unwrap().join("data/rom")).unwrap(), b"0123");
        assert_eq!(builds.get(), earlier + 1);
    }
}
