//! Code that is one edit away from a kernel is `ready` only if the patch keeps the edit.

use olympus_testkit::Scratch;

use crate::{matches, scan, shell};

/// Pairs of what is replaced and what replaces it, between bars.
type Edit = &'static str;

const HEADERS: &str = "#include <float.h>\n#include <math.h>\n#include <stdint.h>\n\
    #include <stdlib.h>\n#include <string.h>\nfloat seen; void use(long);\n";

/// The patch of `plain`, and of each edit in `kept`, is ready and compiles. None in `lost` is ready.
pub fn try_edits(plain: &str, kept: &[Edit], lost: &[Edit]) {
    let scratch = Scratch::new();
    let edits: Vec<_> = [&[""], kept, lost].concat();
    for (index, edit) in edits.iter().enumerate() {
        let parts: Vec<_> = edit.split(" | ").collect();
        let edited = parts.chunks_exact(2).fold(plain.to_owned(), |text, pair| {
            assert!(text.contains(pair[0]), "{edit}");
            text.replacen(pair[0], pair[1], 1)
        });
        scratch.write(&format!("{index}.c"), format!("{HEADERS}{edited}\n"));
    }
    let found = matches(&scratch, ". -o out");
    let wrong = edits.iter().enumerate().filter_map(|(index, edit)| {
        let own: Vec<_> = found.iter().filter(|one| one["file"] == format!("{index}.c")).collect();
        let is_ready = own.iter().any(|one| one["status"] == "ready");
        let reasons = own.iter().map(|one| format!("{} {}", one["to_confirm"], one["obstacles"]));
        (is_ready != (index <= kept.len()))
            .then(|| format!("{edit}: {}", reasons.collect::<String>()))
    });
    assert_eq!(wrong.collect::<Vec<_>>().join("\n"), "");
    shell(&scratch, "git apply out/offload.patch && gcc -std=c11 -Werror -fsyntax-only *.c")
        .succeeds();
}

#[test]
fn fir() {
    let plain = "void f(const float *x, const float *h, float *y, int n, int m, int step) {
      for (int i = 0; i < n; i++) {
        float sum = 0;
        for (int k = 0; k < m; k++) { if (i - k >= 0) sum += h[k] * x[i - k]; }
        y[i] = sum;
      }
    }";
    let kept = [
        "y[i] = sum | y[i] += sum",
        "y[i] = sum | y[i * step] = 3 * sum + 1",
        "y[i] = sum | y[i] = fabsf(sum)",
        "y[i] = sum | y[i] = sum > 1000 ? 1000 : sum",
        "y[i] = sum | y[n - 1 - i] = x[i] - sum",
        "float sum = 0 | double sum = 0.5",
        "y[i] = sum; | if (sum > 0) y[i] = sum;",
        "float sum = 0; | float sum = i ? y[i - 1] : 0;",
        "int i = 0 | int i = 2",
        "i - k >= 0 | i - k >= 0 && i - k < n",
        "if (i - k >= 0) | if (k > i) break;",
        "if (i - k >= 0) sum += h[k] * x[i - k] | sum += h[k] * x[(i + k) % n]",
        "if (i - k >= 0) sum += h[k] * x[i - k] | sum += h[k] * x[i < k ? 0 : i - k]",
        "i < n | i < 1000000 | k < m | k < 512 | , int n, int m, int step) | ) | >= 0 | >= 0 && i - k < 1000000",
        "for (int i = 0 | int i; for (i = 0 | sum;\n      } | sum; } for (i = 0; i < 3; i++) use(i);",
        "const float *h,  |  | for (int i | static const float h[] = {1, 5, 2}; for (int i | k < m | k < (int)(sizeof h / sizeof h[0])",
        "for (int i | if (n > 5000) for (int i",
    ];
    let lost = [
        "y[i] = sum; | y[i] = sum; if (sum > 1e4) break;",
        "y[i] = sum; | y[i] = sum; if (i == 70000) break;",
        "y[i] = sum; | y[i] = sum; if (x[i] == -9999) break;",
        "y[i] = sum; | y[i] = sum; if (step == 77) break;",
        "x[i - k]; } | x[i - k]; if (sum > 1e25f) break; }",
        "x[i - k]; } | x[i - k]; if (k == 500) break; }",
        "if (i - k >= 0) sum += h[k] * x[i - k] | if (i + k < 3) break; sum += h[k] * x[i + k]",
        "y[i] = sum; | y[i] = sum; seen = sum;",
        "float sum = 0 | int sum = 0",
        "float sum = 0 | _Float16 sum = 0",
        "float sum = 0; | static float sum = 0;",
        "float sum = 0; |  | for (int i | float sum = 0; for (int i",
        "float sum = 0; | float sum = 0; y[i + 1] = 0;",
        "const float *x | const volatile float *x",
        "float *y | volatile float *y",
        "float *y | short *y",
        "int k = 0 | unsigned k = 0",
        "x[i - k] | x[(uint8_t)(i - k)]",
        "x[i - k] | x[i % 4096 - k]",
        "x[i - k] | ((const int *)x)[i - k]",
        "x[i - k] | (step ? x : y)[i - k]",
        "sum += h[k] * x[i - k] | sum += abs(h[k] * x[i - k])",
        "sum += h[k] * x[i - k] | sum = fminf(sum + h[k] * x[i - k], 32767)",
        "k < m | k < (int)(sizeof h / sizeof h[0])",
        "k < m | k < m / (int)sizeof(float)",
        "for (int i | uint8_t taps = m; for (int i | k < m | k < taps",
        "for (int i | int gain = x[0]; for (int i | = sum | = gain * sum + 2 * gain * x[0]",
        "for (int i = 0 | int i; for (i = 0 | sum;\n      } | sum; } if (step) i = 0; use(i);",
        "for (int i = 0 | int i; for (i = 0 | sum;\n      } | sum; } i = i + 1; use(i);",
        "for (int i = 0 | int i, *at = &i; for (i = 0 | sum;\n      } | sum; } use(*at);",
        "for (int i = 0 | int i; for (i = 0 | sum;\n      } | sum; } switch (i) { case 3: use(0); }",
        "for (int i = 0 | int i = 0; while (step--) { use(i); for (i = 0 | sum;\n      } | sum; } }",
        "y[i] = sum; | y[i] = sum;\n#ifndef CLIP\n#else\ny[i] = 0;\n#endif",
        "y[i] = sum; | \n#ifdef HALF\nsum /= 2;\n#endif\ny[i] = sum;",
        "void f | #ifndef TAPS\n#define TAPS 9\n#endif\nvoid f | k < m | k < TAPS",
        "void f | #ifdef FIXED\ntypedef int real;\n#else\ntypedef float real;\n#endif\nvoid f | float sum | real sum",
        "for (int i | \n#pragma omp for\nfor (int i",
    ];
    try_edits(plain, &kept, &lost);
}

#[test]
fn full_convolution() {
    let plain = "void f(const float *x, const float *h, float *y, int n, int m) {
      memset(y, 0, (n + m - 1) * sizeof *y);
      for (int i = 0; i < n; i++) {
        for (int k = 0; k < m; k++) y[i + k] += h[k] * x[i];
      }
    }";
    let kept = ["+= | -=", "for (int k | if (x[i] == 0) continue; for (int k"];
    let lost = [
        "for (int k | y[i] = 0; for (int k",
        "for (int k | y[i + m - 1] = 1; for (int k",
        "for (int k | if (x[i] == 0) break; for (int k",
        "for (int k | if (x[i] < 0) continue; for (int k",
        "y[i + k] += | y[(i + k) % n] +=",
        "y[i + k] += | y[i + k < n ? i + k : n - 1] +=",
    ];
    try_edits(plain, &kept, &lost);
}

#[test]
fn dtw() {
    let plain = "double f(const float *a, const float *b, int n, int m, double limit) {
      double d[n + 1][m + 1];
      for (int i = 0; i <= n; i++) for (int j = 0; j <= m; j++) d[i][j] = INFINITY;
      d[0][0] = 0;
      for (int i = 1; i <= n; i++) {
        for (int j = 1; j <= m; j++) {
          double cost = fabs(a[i - 1] - b[j - 1]);
          d[i][j] = cost + fmin(d[i - 1][j - 1], fmin(d[i - 1][j], d[i][j - 1]));
        }
      }
      return d[n][m];
    }";
    let kept = [
        "INFINITY | DBL_MAX",
        "INFINITY | 1e30",
        "return d[n][m] | return d[n][m] / (n + m)",
        "fabs(a[i - 1] - b[j - 1]) | pow(b[j - 1] - a[i - 1], 2) | return d[n][m] | return sqrt(d[n][m])",
    ];
    let lost = [
        "INFINITY | 0",
        "INFINITY | 99999",
        "INFINITY | 1e12",
        "INFINITY | limit",
        "INFINITY | i + j",
        "INFINITY | j ? INFINITY : 0",
        "INFINITY | i ? INFINITY : 0",
        "d[0][0] = 0 | d[0][0] = 1",
        "d[0][0] = 0 | d[0][0] = d[0][1] = 0",
        "d[0][0] = 0; | ",
        "return d[n][m] | return d[n][m - 1]",
        "return d[n][m] | return d[n / 2][m / 2]",
        "return d[n][m] | return fmin(d[n][m], d[n - 1][m])",
        "return d[n][m] | double best = d[n][m]; for (int i = 1; i < n; i++) best = fmin(best, d[i][m]); return best",
        "return d[n][m] | if (d[n][m] > 1e22) return -1; return d[n][m]",
        "return d[n][m] | seen = d[1][1]; return d[n][m]",
        "d[i - 1][j], | d[i - 1][j > 1 ? j - 2 : 0],",
        "d[i - 1][j - 1], | d[i - 1][0],",
        "]));\n | ])); if (d[i][j] > limit) break;",
        "]));\n | ])); if (d[i][j] > 500) return INFINITY;",
        "]));\n | ])); if (j > i + 300) break;",
        "double d[ | float cut = 0; int d[ | INFINITY | 1 << 30",
        "fabs( | abs(",
    ];
    try_edits(plain, &kept, &lost);
}

#[test]
fn kmeans() {
    let plain = "void f(const float *x, const float *c, int *label, int n, int k, int w, const float *extra) {
      for (int p = 0; p < n; p++) {
        float least = INFINITY;
        int best = 0;
        for (int j = 0; j < k; j++) {
          float sum = 0;
          for (int t = 0; t < w; t++) { float gap = x[p * w + t] - c[j * w + t]; sum += gap * gap; }
          if (sum < least) { least = sum; best = j; }
        }
        label[p] = best;
      }
    }";
    let kept = [
        "INFINITY | FLT_MAX",
        "best = 0 | best = -1",
        "label[p] = best | label[p] = best + 1",
        "x[p * w + t] | x[t * n + p]",
        "int *label | uint8_t *label",
        // With these, only the search is cut short.
        "INFINITY | 100",
        "INFINITY | 1e9",
        "INFINITY | extra[p]",
        "float least = INFINITY; |  | for (int p | float least = INFINITY; for (int p",
        "int j = 0; j < k; j++ | int j = k - 1; j >= 0; j--",
        "int j = 0 | int j = 1",
        "label[p] = best | label[p] = least > 9 ? -1 : best",
    ];
    let lost = [
        "INFINITY | 0",
        "float least | int least | INFINITY | 1 << 30",
        "sum = 0 | sum = extra[j]",
        "sum = 0 | sum = 0.01f * j",
        "float sum = 0; |  | int best | float sum = 0; int best",
        "sum < least | sum <= least",
        "sum < least | sum < least - 1e-3f",
        "sum < least | sum < least && j != p",
        "least = sum; | ",
        "best = j; | best = j; break;",
        "best = j; } | best = j; } if (least < 1e-12f) break;",
        "best = j; } | best = j; } if (least == 1) break;",
        "int best | uint8_t best",
        "if (sum < least) | sum *= extra[j]; if (sum < least)",
    ];
    try_edits(plain, &kept, &lost);
}

#[test]
fn kalman() {
    let plain = "void f(float *z, float *out, int n, float q, float r) {
      float x = 0, p = 1;
      for (int t = 0; t < n; t++) {
        p += q;
        float k = p / (p + r);
        x += k * (z[t] - x);
        p *= 1 - k;
        out[t] = x;
      }
    }";
    let kept = [
        "x = 0 | x = z[0]",
        "out[t] = x | z[t] = x",
        "p += q | p += 2 * q",
        "int t = 0 | int t = 1",
    ];
    let lost = [
        "out[t] = x; |  | p += q; | out[t] = x; p += q;",
        "out[t] = x | out[t] = p",
        "out[t] = x | out[t] = k",
        "out[t] = x | out[t] = x + p",
        "out[t] = x | out[t] = x; if (p < 1e-6f) break",
        "out[t] = x | out[t] = x; if (t % 1000 == 999) p = 1",
        "p *= 1 - k; | p *= 1 - k; if (p < 1e-9f) p = 1e-9f;",
        "x += | if (z[t] != -9999) x +=",
        "x += | if (fabsf(z[t] - x) < 100) x +=",
        "float x = 0, p | static float x = 0; float p",
        "float x = 0, p | int x = 0; float p",
        "x;\n      } | x; } seen = p;",
        "p += q; | p += q; q *= 0.99f;",
    ];
    try_edits(plain, &kept, &lost);
}

#[test]
fn savgol() {
    let plain = "static const float w[] = {-3, 12, 17, 12, -3};
    void f(float *x, float *y, int n) {
      for (int i = 2; i < n - 2; i++) {
        float sum = 0;
        for (int k = -2; k <= 2; k++) sum += w[k + 2] * x[i + k];
        y[i] = sum / 35;
      }
    }";
    let kept = ["/ 35 | / 36", "y[i] = | y[i - 2] +=", "17 | 18"];
    let lost = [
        "y[i] = | x[i] =",
        "17 | 17.01",
        "sum / 35; | sum / 35; if (y[i] < -1e3) break;",
        "static const float w | float w | for (int k = -2; k <= 2; k++) sum += w[k + 2] * x[i + k] | sum = w[0] * x[i - 2] + w[1] * x[i - 1] + w[2] * x[i] + w[3] * x[i + 1] + w[4] * x[i + 2]",
    ];
    try_edits(plain, &kept, &lost);
}

#[test]
fn wavelet() {
    let plain = "static const double low[] = {0.4829629131, 0.8365163037, 0.2241438680, -0.1294095226};
    static const double high[] = {-0.1294095226, -0.2241438680, 0.8365163037, -0.4829629131};
    void f(double *x, double *a, double *d, int n) {
      for (int i = 0; i < n / 2; i++) {
        double s = 0, t = 0;
        for (int k = 0; k < 4; k++) { s += low[k] * x[(2 * i + k) % n]; t += high[k] * x[(2 * i + k) % n]; }
        a[i] = s; d[i] = t;
      }
    }";
    let kept = ["d[i] = t | a[n / 2 + i] = -t", "d[i] = t | d[i] = fabs(t) < 0.1 ? 0 : t"];
    let lost = [
        "a[i] = s | x[i] = s",
        "d[i] = t | d[i] = t + s",
        "s = 0, t = 0; | s = 0; | for (int i | double t = 0; for (int i",
        "high[k] * x[(2 * i + k) % n] | high[k] * x[(2 * i + k + 1) % n]",
        "d[i] = t; | d[i] = t; if (t > 1e6) break;",
    ];
    try_edits(plain, &kept, &lost);
}

#[test]
fn a_difference_comes_with_the_trial_that_shows_it() {
    let scratch = Scratch::new();
    let source = "void f(const float *z, float *out, int n, float q, float r) {
      float x = 0, p = 1;
      for (int t = 0; t < n; t++) {
        float k = p / (p + r);
        out[t] = x; x += k * (z[t] - x); p = (1 - k) * p + q;
      }
    }";
    scratch.write("a.c", source);
    let outcome = scan(&scratch, "a.c -o out --accept all").succeeds();
    outcome
        .says("in a trial with n = ")
        .says("it leaves in `out[0]` 0.0")
        .says("no patch was written");
}
