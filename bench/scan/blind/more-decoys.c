#include <math.h>
#include <stddef.h>
#include <stdint.h>

static uint32_t ror(uint32_t v, int n) { return v >> n | v << (32 - n); }

void decoy_hash_mixing(uint32_t state[4], const uint32_t *words, size_t blocks)
{
    for (; blocks--; words += 16) {
        uint32_t a = state[0], b = state[1], c = state[2], d = state[3];
        for (int r = 0; r < 48; r++) {
            uint32_t t = d + (ror(a, 6) ^ ror(a, 11) ^ ror(a, 25)) + ((a & b) ^ (~a & c)) + words[r & 15];
            d = c; c = ror(b, 2); b = a; a = t + 0x9e3779b9u;
        }
        state[0] += a; state[1] += b; state[2] += c; state[3] += d;
    }
}

void decoy_rc4(uint8_t s[256], uint8_t *buf, size_t len)
{
    uint8_t i = 0, j = 0;
    for (size_t at = 0; at < len; at++) {
        uint8_t t = s[++i];
        j += t;
        s[i] = s[j];
        s[j] = t;
        buf[at] ^= s[(s[i] + t) & 255];
    }
}

void decoy_stripe_parity(uint8_t **disk, int disks, uint8_t *parity, size_t len)
{
    for (size_t b = 0; b < len; b++) {
        uint8_t p = 0;
        for (int d = 0; d < disks; d++) p ^= disk[d][b];
        parity[b] = p;
    }
}

void decoy_complex_mixer(const float *a, const float *b, float *out, int n)
{
    for (int i = 0; i < 2 * n; i += 2) {
        out[i] = a[i] * b[i] - a[i + 1] * b[i + 1];
        out[i + 1] = a[i] * b[i + 1] + a[i + 1] * b[i];
    }
}

double decoy_running_variance(const double *x, int n)
{
    double mean = 0, m2 = 0;
    for (int i = 0; i < n; i++) {
        double delta = x[i] - mean;
        mean += delta / (i + 1);
        m2 += delta * (x[i] - mean);
    }
    return n > 1 ? m2 / (n - 1) : 0;
}

void decoy_tridiagonal(const double *a, const double *b, double *c, double *d, int n)
{
    c[0] /= b[0];
    d[0] /= b[0];
    for (int i = 1; i < n; i++) {
        double w = 1 / (b[i] - a[i] * c[i - 1]);
        c[i] *= w;
        d[i] = (d[i] - a[i] * d[i - 1]) * w;
    }
    for (int i = n - 2; i >= 0; i--) d[i] -= c[i] * d[i + 1];
}

void decoy_seam_energy(float **e, int h, int w)
{
    for (int y = 1; y < h; y++)
        for (int x = 0; x < w; x++) {
            float best = e[y - 1][x];
            if (x > 0) best = fminf(best, e[y - 1][x - 1]);
            if (x + 1 < w) best = fminf(best, e[y - 1][x + 1]);
            e[y][x] += best;
        }
}

void decoy_knapsack(const int *weight, const double *value, int n, int cap, double *best)
{
    for (int c = 0; c <= cap; c++) best[c] = 0;
    for (int i = 0; i < n; i++)
        for (int c = cap; c >= weight[i]; c--) best[c] = fmax(best[c], best[c - weight[i]] + value[i]);
}

void decoy_gaussian_affinity(const float *x, int n, int dim, float gamma, float *out)
{
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++) {
            float s = 0;
            for (int f = 0; f < dim; f++) {
                float d = x[i * dim + f] - x[j * dim + f];
                s += d * d;
            }
            out[i * n + j] = expf(-gamma * s);
        }
}

void decoy_softmax(float *v, int n)
{
    float top = -INFINITY, sum = 0;
    for (int i = 0; i < n; i++) top = fmaxf(top, v[i]);
    for (int i = 0; i < n; i++) sum += v[i] = expf(v[i] - top);
    for (int i = 0; i < n; i++) v[i] /= sum;
}

void decoy_sparse_product(int rows, const int *start, const int *col, const float *val,
                          const float *x, float *y)
{
    for (int r = 0; r < rows; r++) {
        y[r] = 0;
        for (int p = start[r]; p < start[r + 1]; p++) y[r] += val[p] * x[col[p]];
    }
}

void decoy_cholesky(double **a, int n)
{
    for (int i = 0; i < n; i++)
        for (int j = 0; j <= i; j++) {
            double s = a[i][j];
            for (int k = 0; k < j; k++) s -= a[i][k] * a[j][k];
            a[i][j] = i == j ? sqrt(s) : s / a[j][j];
        }
}

void decoy_dilate(const float *in, float *out, int n, int radius)
{
    for (int i = 0; i < n; i++) {
        float top = in[i];
        for (int j = i - radius; j <= i + radius; j++)
            if (j >= 0 && j < n && in[j] > top) top = in[j];
        out[i] = top;
    }
}

void decoy_line_fit(const double *x, const double *y, int n, double *slope, double *offset)
{
    double sx = 0, sy = 0, sxx = 0, sxy = 0;
    for (int i = 0; i < n; i++) {
        sx += x[i];
        sy += y[i];
        sxx += x[i] * x[i];
        sxy += x[i] * y[i];
    }
    *slope = (n * sxy - sx * sy) / (n * sxx - sx * sx);
    *offset = (sy - *slope * sx) / n;
}

void decoy_walsh_hadamard(float *v, int n)
{
    for (int span = 1; span < n; span *= 2)
        for (int base = 0; base < n; base += 2 * span)
            for (int i = base; i < base + span; i++) {
                float a = v[i], b = v[i + span];
                v[i] = a + b;
                v[i + span] = a - b;
            }
}

/* One step of the most likely path, in log probabilities. */
void decoy_viterbi_step(int n, const float *score, float **move, const float *emit, float *next, int *from)
{
    for (int s = 0; s < n; s++) {
        float best = -INFINITY;
        from[s] = 0;
        for (int p = 0; p < n; p++)
            if (score[p] + move[p][s] > best) {
                best = score[p] + move[p][s];
                from[s] = p;
            }
        next[s] = best + emit[s];
    }
}

void decoy_transpose(const float *in, float *out, int rows, int cols)
{
    for (int r = 0; r < rows; r++)
        for (int c = 0; c < cols; c++) out[c * rows + r] = in[r * cols + c];
}
