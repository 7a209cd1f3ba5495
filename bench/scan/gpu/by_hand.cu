// The first three blocks of blocks.c, as direct calls of the libraries. Plans, handles and device
// memory are made once, for the sizes of the first call.

#include <cublas_v2.h>
#include <cufft.h>
#include <curand.h>
#include <cusolverDn.h>

template <class T> static T *on_device(size_t count) {
  T *memory;
  cudaMalloc(&memory, count * sizeof(T));
  return memory;
}

extern "C" void fft(float *data, int rows, int columns, int sign) {
  const size_t count = size_t(rows) * columns;
  static cufftComplex *x = on_device<cufftComplex>(count);
  static cufftHandle plan;
  [[maybe_unused]] static cufftResult made = cufftPlan2d(&plan, rows, columns, CUFFT_C2C);
  cudaMemcpy(x, data, count * sizeof *x, cudaMemcpyHostToDevice);
  cufftExecC2C(plan, x, x, sign);
  cudaMemcpy(data, x, count * sizeof *x, cudaMemcpyDeviceToHost);
}

extern "C" void lu(float *a, int n, int *pivots) {
  const size_t count = size_t(n) * n;
  const float one = 1, zero = 0;
  static float *by_rows = on_device<float>(count), *by_columns = on_device<float>(count), *work;
  static int *numbers = on_device<int>(n + 1);
  static cusolverDnHandle_t solver;
  static cublasHandle_t blas;
  if (!work) {
    int room;
    cusolverDnCreate(&solver);
    cublasCreate(&blas);
    cusolverDnSgetrf_bufferSize(solver, n, n, by_columns, n, &room);
    work = on_device<float>(room);
  }
  cudaMemcpy(by_rows, a, count * sizeof *a, cudaMemcpyHostToDevice);
  cublasSgeam(blas, CUBLAS_OP_T, CUBLAS_OP_N, n, n, &one, by_rows, n, &zero, by_columns, n, by_columns, n);
  cusolverDnSgetrf(solver, n, n, by_columns, n, work, numbers + 1, numbers);
  cublasSgeam(blas, CUBLAS_OP_T, CUBLAS_OP_N, n, n, &one, by_columns, n, &zero, by_rows, n, by_rows, n);
  cudaMemcpy(a, by_rows, count * sizeof *a, cudaMemcpyDeviceToHost);
  cudaMemcpy(pivots, numbers + 1, n * sizeof *pivots, cudaMemcpyDeviceToHost);
  for (int k = 0; k < n; k++) pivots[k]--;
}

extern "C" void uniform(float *y, int n) {
  static float *numbers = on_device<float>(n);
  static curandGenerator_t generator;
  [[maybe_unused]] static curandStatus_t made = curandCreateGenerator(&generator, CURAND_RNG_PSEUDO_PHILOX4_32_10);
  curandGenerateUniform(generator, numbers, n);
  cudaMemcpy(y, numbers, n * sizeof *y, cudaMemcpyDeviceToHost);
}
