//! A core in VHDL computes in Verilator what the language says.

use crate::Project;

fn results(a: i8, b: i8) -> [i8; 21] {
    let (divisor, count) = (b | 1, b as u32 % 8);
    let remainder = a.wrapping_rem(divisor);
    let flags = [a < b, (a as u8) < b as u8, a.count_ones() % 2 == 1, b & 3 == 0];
    let cell = |place: u32| if place == count { a } else { 7 };
    [
        a >> count,
        a.wrapping_div(divisor),
        if remainder != 0 && (a < 0) != (divisor < 0) { remainder + divisor } else { remainder },
        remainder,
        a.wrapping_abs(),
        a.rotate_left(count),
        a.rotate_right(3),
        ((i16::from(a) * i16::from(b)) >> 8) as i8,
        a.min(b),
        [2, 3, 5, 7, 11, 13, 17, 19][count as usize],
        if a == 0 { 0 } else { (0x81_2345_6789_u64 >> (count % 4 * 8 + 4)) as i8 },
        match count {
            0 => a,
            1 | 5 => b.wrapping_neg(),
            _ => 0x33,
        },
        flags.into_iter().fold(0, |all, flag| all << 1 | i8::from(flag)),
        0x2a,
        a,
        a | 1 << count,
        cell(6),
        cell(a as u32 % 2 * 4 + a as u32 / 2 % 4),
        if a == 3 { 0x44 } else { a },
        i8::from(a == -2),
        22,
    ]
}

#[test]
fn operators_memories_and_initial_values_keep_their_meaning() {
    let mut project = Project::new(
        "
  - name: k
    top: operators
    sources: [operators.vhd]
    latency: 1
    units: 1
    cores: 1
    arrays:
      - {name: X, height: 1, role: in, lanes: 2, type: int}
      - {name: Y, height: 1, role: out, lanes: 21, type: int}
",
    );
    let words = project.random("k.X", 2, 1500);
    let row = |word: &u64| {
        results(*word as i8, (word >> 8) as i8).map(|own| own.to_string()).join(",") + "\n"
    };
    project.scratch.write("y.csv", words.iter().map(row).collect::<String>());
    project.options.push("--expect=k.Y=y.csv".into());
    project.sim().succeeds();
}
