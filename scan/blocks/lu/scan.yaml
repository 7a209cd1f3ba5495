behaviour:
  forms: [lu]
  needs: elimination
  values: [6, 7, 1]
  sizes: [3, 2, 5, 4, 1, 9, 8]
  patience: 10
  choices:
    pivoting: ["0", "1", "2"]
    takes_last: ["0", "1"]
    is_upper_unit: ["0", "1"]
  optional: [factors, lower, upper, order, swaps, early_swaps, parity, exchanges]
  declines_zeros: true
calls:
  - {names: [dgetrf_, sgetrf_, dgetrf, sgetrf, dgetrf2_, sgetrf2_, dgetf2_, sgetf2_, LAPACK_dgetrf, LAPACK_sgetrf], form: lu_described, wrapper: offload_getrf}
  - {names: [LAPACKE_dgetrf, LAPACKE_sgetrf, LAPACKE_dgetrf_work, LAPACKE_sgetrf_work], form: lu_described, wrapper: offload_lapacke_getrf}
  - {names: [gsl_linalg_LU_decomp], form: lu_described, wrapper: offload_gsl_lu}
  - {names: [ludcmp], form: lu_described, wrapper: offload_ludcmp, differs_in_cpp: its arrays are taken to start at 1}
  - names: [zgetrf_, cgetrf_, LAPACKE_zgetrf, LAPACKE_cgetrf, gsl_linalg_complex_LU_decomp]
    differs: its matrix is complex
  - names: [dgesv_, sgesv_, LAPACKE_dgesv, LAPACKE_sgesv]
    differs: it also solves the system; a call of `getrf` and one of `getrs` do the same
