//! Whether a kernel may keep state that only loading the bitstream clears.
//!
//! HLS tools give a static variable its value at power-up, and by default leave it out of the reset.
//! In a core that gives nothing such a value, the reset alone can define the state.

use olympus_ir::component::is_vhdl;
use olympus_ir::system::CoreSpec;

pub fn is_needed(kernel: &CoreSpec) -> bool {
    let core = &kernel.core;
    let mut texts = core.sources.iter().map(|file| &file.contents);
    // What a program's memories hold at power-up, a reset restores.
    kernel.stateful
        && kernel.sequential.is_none()
        && (core.reset.is_none()
            || is_vhdl(core)
            || texts.any(|text| has_values(&String::from_utf8_lossy(text))))
}

/// Errs towards yes, which costs only a load of the bitstream.
fn has_values(verilog: &str) -> bool {
    let lines = verilog.lines().map(|line| line.split_once("//").map_or(line, |(code, _)| code));
    let code = lines.collect::<Vec<_>>().join(" ");
    let has = |text: &str, keywords: &[&str]| {
        text.split(|c: char| !c.is_alphanumeric() && c != '_').any(|word| keywords.contains(&word))
    };
    let initialises = |statement: &str| {
        statement.rsplit_once('=').is_some_and(|(left, _)| {
            has(left, &["reg", "logic", "integer", "int", "bit", "byte", "longint", "shortint"])
        })
    };
    has(&code, &["initial"]) || code.split(';').any(initialises)
}

#[cfg(test)]
mod tests {
    use super::has_values;

    #[test]
    fn finds_initial_blocks_and_initialised_variables() {
        for given in ["initial #0 n = 1;", "wire w;\nreg [3:0]\n n = 0;", "(output logic y = 0);"] {
            assert!(has_values(given), "{given}");
        }
        let reset = "module m #(parameter N = 1) (output reg y); // initial\n\
                     reg initial_q; wire w = y; always @(posedge clk) if (rst) y <= 0;";
        assert!(!has_values(reset));
    }
}
