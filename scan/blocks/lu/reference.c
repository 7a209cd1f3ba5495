/* What `olympus scan` compares a function's results with. */

typedef double real;

/* Row i of the factors' product is row `order[i]` of a. Step k exchanges the rows k and `swaps[k]`.
 * The last step exchanges nothing, and `early_swaps` leaves it out.
 *   pivoting       0 for none, 1 for the largest of the column, 2 for the largest beside its own row
 *   takes_last     whether the last of equal pivots is taken, and not the first
 *   is_upper_unit  whether the diagonal of ones is the upper factor's, and not the lower's */
void lu(const real a[n][n], real factors[n][n], real lower[n][n], real upper[n][n], int order[n],
        int swaps[n], int early_swaps[n - 1], int parity[1], int exchanges[1], long n, int pivoting, int takes_last,
        int is_upper_unit) {
  real weights[n];
  parity[0] = 1;
  for (long i = 0; i < n; i++) {
    real largest = 0;
    for (long j = 0; j < n; j++) largest = fmax(largest, fabs(factors[i][j] = a[i][j]));
    weights[i] = pivoting == 2 ? 1 / largest : 1;
    order[i] = i;
  }
  for (long k = 0; k < n; k++) {
    long p = k;
    real best = weights[k] * fabs(factors[k][k]), second = 0;
    for (long i = k + 1; i < n && pivoting; i++) {
      real own = weights[i] * fabs(factors[i][k]);
      second = fmax(second, fmin(own, best));
      if (own > best || takes_last && own == best) best = own, p = i;
    }
    /* No trial is judged in which rounding picks the pivot, or the matrix is singular. */
    if (k > 0 && second > 0.999999 * best || best <= 1e-9 * weights[p] * fabs(a[order[p]][k]) || best < 1e-14) decline();
    for (long j = 0; j < n && p != k; j++) swap(factors[k][j], factors[p][j]);
    if (p != k) swap(order[k], order[p]), swap(weights[k], weights[p]), parity[0] *= -1, exchanges[0]++;
    swaps[k] = p;
    if (k < n - 1) early_swaps[k] = p;
    for (long i = k + 1; i < n; i++) {
      real multiple = factors[i][k] /= factors[k][k];
      for (long j = k + 1; j < n; j++) factors[i][j] -= multiple * factors[k][j];
    }
  }
  for (long i = 0; i < n; i++) {
    for (long j = 0; j < n; j++) {
      if (is_upper_unit && i != j) factors[i][j] *= i > j ? factors[j][j] : 1 / factors[i][i];
      lower[i][j] = i < j ? 0 : i > j || is_upper_unit ? factors[i][j] : 1;
      upper[i][j] = i > j ? 0 : i < j || !is_upper_unit ? factors[i][j] : 1;
    }
  }
}

/* For calls of libraries: any factorisation that an `offload_factoring` of calls.h describes. */
void lu_described(int factoring) {}
