//! The blocks of arithmetic at the ends of their ranges, which random data never reaches.

use olympus_bench::tensor::testbench::simulate;

use crate::core;

/// For all pairs of `values`: the pair, then its sum, difference, product, quotient and long sum.
fn results(kind: &str, values: &[u64]) -> Vec<([u64; 2], [u64; 5])> {
    let count = values.len();
    let program = format!(
        "input a[{count}], b\noutput s[{count}], d[{count}], p[{count}], q[{count}], t[{count}]
        s[i] = a[i] + b\nd[i] = a[i] - b\np[i] = a[i] * b\nq[i] = a[i] / b
        temp both[2, {count}]\nboth[0, i] = a[i]\nboth[1, i] = b\nt[i] = sum(k, both[k, i])"
    );
    let core = core(&program, &format!("type: '{kind}'"));
    let mut inputs = vec![values.repeat(count), values.to_vec()];
    inputs.resize(core.arrays.len(), Vec::new());
    let run = simulate(&core, count as u64, &inputs);
    let each = (0..count * count).map(|at| {
        (
            [values[at % count], values[at / count]],
            [2, 3, 4, 5, 6].map(|own| run.arrays[own][at].unwrap()),
        )
    });
    each.collect()
}

macro_rules! floats {
    ($test:ident, $kind:literal, $float:ty) => {
        #[test]
        fn $test() {
            let (least, most) = (<$float>::MIN_POSITIVE, <$float>::MAX);
            let odd = [
                0.0,
                1.0,
                3.0,
                0.1,
                1.0 + <$float>::EPSILON,
                1e-20,
                7e20,
                least,
                least / 4.0,
                most,
                <$float>::INFINITY,
            ];
            let values = odd.into_iter().flat_map(|own| [own, -own]).chain([<$float>::NAN]);
            let bits: Vec<u64> = values.map(|own| own.to_bits().into()).collect();
            let value = |bits: u64| <$float>::from_bits(bits.try_into().unwrap());
            let flushed = |own: $float| if own.abs() < least { own * 0.0 } else { own };
            for (pair, found) in results($kind, &bits) {
                let [a, b] = pair.map(value).map(flushed);
                for (found, wanted) in
                    found.map(value).into_iter().zip([a + b, a - b, a * b, a / b, a + b])
                {
                    let wanted = flushed(wanted);
                    // A difference of nearly equal numbers is exact, so this is one last place at most.
                    let is_near = wanted.is_finite()
                        && (found - wanted).abs() <= wanted.abs() * <$float>::EPSILON;
                    assert!(
                        is_near || found == wanted || found.is_nan() && wanted.is_nan(),
                        "{a:e} and {b:e} give {found:e} for {wanted:e}"
                    );
                }
            }
        }
    };
}

floats!(singles_follow_ieee_754_but_for_subnormals, "float32", f32);
floats!(doubles_follow_ieee_754_but_for_subnormals, "float64", f64);

#[test]
fn fixed_point_rounds_to_nearest_and_saturates() {
    for (bits, fraction) in [(8, 7), (20, 0), (45, 20)] {
        let (end, one) = (1_i128 << (bits - 1), 1_i128 << fraction);
        let values = [0, 1, -1, 3, -5, one - 1, -one, one / 2 + 1, end / 3, end - 1, -end, 1 - end];
        let value = |own: u64| i128::from((own << (64 - bits)) as i64 >> (64 - bits));
        let kind = format!("ap_fixed<{bits},{}>", bits - fraction);
        for (pair, found) in results(&kind, &values.map(|own| own as u64)) {
            let [a, b] = pair.map(value);
            let quotient = match b {
                0 => {
                    if a < 0 {
                        -end
                    } else {
                        end
                    }
                }
                _ => a.signum() * b.signum() * ((2 * a.abs() * one / b.abs() + 1) / 2),
            };
            let wanted = [a + b, a - b, (2 * a * b + one) >> (fraction + 1), quotient, a + b];
            assert_eq!(
                found.map(value),
                wanted.map(|own| own.clamp(-end, end - 1)),
                "{a} and {b} in {kind}"
            );
        }
    }
}
