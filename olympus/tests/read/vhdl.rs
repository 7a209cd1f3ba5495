//! The ports and the files of a core in VHDL.

use crate::Project;

const SIZES: &str = "package sizes is
  constant Bytes : natural := 2 ** 2;
  subtype word is std_logic_vector(8 * bytes - 1 downto 0);
end;";
const CORE: &str = "use work.sizes.all;
entity Core is
  generic (BITS : positive := (20 - 4) / 2);  -- port (no : in bit);
  port (
    ap_clk, ap_rst, ap_start : in std_logic;
    ap_done, ap_ready, x_ce0, x_we0, t_ce0, t_we0, y_ce0, y_we0 : out std_logic := '0';
    x_address0, t_address0, y_address0 : out std_logic_vector(3 downto 0);
    x_q0 : in work.sizes.word; x_d0 : out word;
    -- synthesis translate_off
    probe : out real;
    -- synthesis translate_on
    t_d0, y_d0 : out unsigned(0 to BITS - 1);
    t_q0, n : std_logic_vector(bits - 1 downto 0));
end;
architecture rtl of core is begin
  x_we0 <= '0';
  x_d0 <= (others => '0');
  u : entity work.inner port map (a => x_q0, b => t_q0);
end;";
const INNER: &str = "entity inner is port (a, b : in bit_vector); end;
architecture rtl of inner is begin end;";

fn project() -> Project {
    Project::new()
        .yaml("hls/*.v", "vhdl/*")
        .file("vhdl/a_core.vhd", CORE)
        .file(
            "vhdl/bench.vhd",
            "entity bench is end; architecture a of bench is begin u : core port map (x); end;",
        )
        .file("vhdl/inner.vhdl", INNER)
        .file("vhdl/sizes.vhd", SIZES)
}

fn paths(project: &Project) -> Vec<String> {
    project.kernel().core.sources.into_iter().map(|file| file.path).collect()
}

#[test]
fn the_entity_gives_the_ports_and_the_files_stay_as_they_are() {
    let kernel = project().kernel();
    assert_eq!(
        kernel.arrays.iter().map(|array| array.element.width).collect::<Vec<_>>(),
        [32, 8, 8]
    );
    assert!(kernel.core.unused_outputs.iter().any(|pin| pin.name == "x_we0"));
    assert_eq!((&*kernel.core.top, &*kernel.core.sources[2].contents), ("Core", CORE.as_bytes()));
    assert_eq!(paths(&project()), ["sizes.vhd", "inner.vhd", "a_core.vhd"]);
    project().0.olympus(&["import", "vhdl"]).succeeds().says("top: Core").says("vhdl/*.vhd");
}

#[test]
fn every_list_of_files_has_the_edition() {
    let project = project().key("vhdl: 2008");
    project.0.olympus(&["build", "system.yaml", "--board=u50", "-o", "out"]).succeeds();
    let mentions = |pattern: &str, words: &str| {
        let files = glob::glob(&format!("{}/out/{pattern}", project.0.root().display())).unwrap();
        let mut texts = files.map(|file| std::fs::read_to_string(file.unwrap()).unwrap());
        assert!(texts.any(|text| text.contains(words)), "{words} in {pattern}");
    };
    mentions("rtl/files.f", "cores/sizes.08.vhd\n");
    mentions("*.core", "sizes.08.vhd\": {file_type: vhdlSource-2008}");
    mentions("ipxact/**/*.xml", "vhdlSource-2008");
    mentions("**/package_*.tcl", "VHDL\\ 2008");
}

#[test]
fn what_cannot_be_read_or_packaged_is_refused() {
    let with = |old, new| project().file("vhdl/sizes.vhd", SIZES.replace(old, new));
    with("2 ** 2", "clog2(16)").is_refused("this is no number");
    with("2 ** 2", "bytes + bytes").is_refused("refers to itself");
    with("2 ** 2", "0").is_refused("this range is empty");
    project().file("vhdl/inner.vhdl", "").is_refused("the sources define no entity `inner`");
    project().yaml("top: core", "top: cor").is_refused("no module or entity `cor`");
    let other = project().file("other/all.vhd", [SIZES, CORE, INNER].concat());
    other.second_kernel("j", "other/*").is_refused("two different things are named");
}

#[test]
fn sim_says_so_if_ghdl_is_missing() {
    let project = project();
    let tools = project.0.path("bin");
    std::fs::create_dir(&tools).unwrap();
    let path = std::env::var_os("PATH").unwrap();
    for name in ["verilator", "g++", "make", "perl"] {
        let found =
            std::env::split_paths(&path).map(|folder| folder.join(name)).find(|own| own.is_file());
        std::os::unix::fs::symlink(found.unwrap(), tools.join(name)).unwrap();
    }
    let mut olympus = olympus_testkit::olympus();
    olympus.current_dir(project.0.root()).env("PATH", tools).args(["profile", "system.yaml"]);
    olympus_testkit::run(&mut olympus).says("there is no `ghdl` on PATH").says("apt install ghdl");
}
