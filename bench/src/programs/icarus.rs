//! A program's operator in Icarus Verilog, where an undefined bit shows.

use olympus_ir::system::{CoreSpec, Mark, PANICS};
use olympus_testkit::{Scratch, tool};

use super::{Data, Outcome};

/// The most cycles between two transfers.
const PATIENCE: u32 = 20_000;

pub fn run(
    scratch: &Scratch,
    kernel: &CoreSpec,
    data: &Data,
    plant: impl Fn(String) -> String,
) -> Result<Outcome, String> {
    let sources = kernel.core.sources.iter().map(|file| String::from_utf8_lossy(&file.contents));
    scratch.write("all.v", plant(sources.collect()) + &bench(kernel, data));
    let mut compile = tool("iverilog");
    let compiled = compile
        .current_dir(scratch.root())
        .args(["-s", "bench", "-o", "all.vvp", "all.v"])
        .output();
    let errors = compiled.expect("iverilog runs").stderr;
    if !errors.is_empty() {
        return Err(String::from_utf8_lossy(&errors).into());
    }
    let printed =
        olympus_testkit::run(tool("vvp").current_dir(scratch.root()).args(["-n", "all.vvp"]))
            .succeeds()
            .stdout;
    let (mut streams, mut open) = (Vec::new(), Vec::new());
    for line in printed.lines() {
        match line.split_once(' ') {
            Some(("element", bits)) => open.push(u64::from_str_radix(bits, 16).map_err(|_| line)?),
            Some(("end", _)) => streams.push(std::mem::take(&mut open)),
            Some(("panic", bits)) if !bits.contains('x') => {
                let place = bits.chars().rev().position(|bit| bit == '1').ok_or(line)?;
                return Ok(Outcome::Panic(
                    kernel.panics[place].split(':').nth(1).and_then(|line| line.parse().ok()),
                ));
            }
            _ => return Err(line.into()),
        }
    }
    Ok(Outcome::Results(streams))
}

/// Each with its TUSER and TLAST above its data.
fn transfers(data: &Data) -> Vec<u128> {
    let each = data.streams.iter().flat_map(|stream| {
        let marks = |element: u64| (element >> 40).is_multiple_of(11).then_some(1 << 64);
        stream
            .iter()
            .flat_map(move |&own| marks(own).into_iter().chain([own.into()]))
            .chain([3 << 64])
    });
    each.collect()
}

/// The ports that not every program has, and the models behind them.
fn settings(kernel: &CoreSpec, data: &Data) -> (String, String) {
    let (mut pins, mut models) = (format!(".p_value(32'd{})", data.p), String::new());
    for (word, value) in data.table.iter().enumerate() {
        models += &format!("initial words[{word}] = {value};\n");
        if kernel.arrays.first().is_some_and(|table| table.ports.is_empty()) {
            pins += &format!(", .table_word{word}(16'd{value})");
        }
    }
    for port in 0..kernel.arrays.first().map_or(0, |table| table.ports.len()) {
        pins += &format!(
            ", .table_address{port}(a{port}), .table_ce{port}(e{port}), .table_q{port}(q{port})"
        );
        models += &format!(
            "wire [4:0] a{port}; wire e{port}; reg [15:0] q{port}; always @(posedge clk) if (e{port}) q{port} <= words[a{port}];\n"
        );
    }
    match kernel.panics.len() {
        0 => models += "wire panics = 0;\n",
        count => {
            pins += &format!(", .{PANICS}(panics)");
            models += &format!("wire [{count}-1:0] panics;\n");
        }
    }
    match kernel.streams[1].pins.mark(Mark::Keep) {
        Some(keep) => pins += &format!(", .{}(keep)", keep.name),
        None => models += "assign keep = 1;\n",
    }
    (pins, models)
}

fn bench(kernel: &CoreSpec, data: &Data) -> String {
    let (transfers, (pins, models)) = (transfers(data), settings(kernel, data));
    let script = transfers
        .iter()
        .enumerate()
        .map(|(at, bits)| format!("initial script[{at}] = 66'h{bits:x};\n"));
    let (script, count, seed) = (script.collect::<String>(), transfers.len(), data.p >> 1);
    format!(
        r#"
module bench;
reg clk = 0, rst_n = 0, valid = 0, ready = 0;
reg [65:0] script [0:{count}];
reg [15:0] words [0:31];
integer next = 0, ends = 0, idle = 0, cycle = 0, seed = {seed};
wire taken, given, keep, last, user;
wire [63:0] result;
wire [65:0] offer = valid ? script[next] : 66'bx;
// Stretches without any stall let equal keys meet in the pipeline.
wire calm = cycle[5];
{script}{models}
dut u (.ap_clk(clk), .ap_rst_n(rst_n), .xs_TDATA(offer[63:0]), .xs_TLAST(offer[64]), .xs_TUSER(offer[65]),
  .xs_TVALID(valid), .xs_TREADY(taken), .return_TDATA(result), .return_TLAST(last), .return_TUSER(user),
  .return_TVALID(given), .return_TREADY(ready), {pins});
always #5 clk = !clk;
always @(posedge clk) begin
  cycle <= cycle + 1;
  rst_n <= cycle > 3;
  ready <= calm || $random(seed) % 3 != 0;
  idle <= idle + 1;
  if (rst_n) begin
    if (valid && taken) begin next <= next + 1; idle <= 0; end
    if (given && ready) idle <= 0;
    if (!valid || taken) valid <= next + valid < {count} && (calm || $random(seed) % 3 != 0);
    if (^{{given, taken}} === 1'bx || idle == {PATIENCE}) begin $display("stuck"); $finish(0); end
    if (panics !== 0) begin $display("panic %b", panics); $finish(0); end
    if (given && ready && !last && keep !== 0) $display("element %h", keep ? result : 64'bx);
    if (given && ready && last && user) begin
      $display("end of stream");
      ends = ends + 1;
      if (ends == 2) $finish(0);
    end
  end
end
endmodule
"#
    )
}
