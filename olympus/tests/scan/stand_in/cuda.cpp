// Strict stand-ins for the CUDA libraries that the adapters load, compiled against NVIDIA's headers.
//
// The host cannot read a device address, memory starts as NaNs and ends at a guard page, and any misuse
// aborts. Kernels are compiled by g++ with threads.hpp. STAND_IN_FAILS names a function that fails.

#include <cuda.h>
#include <cufft.h>
#include <curand.h>
#include <cusolverDn.h>
#include <dlfcn.h>
#include <nvrtc.h>
#include <sys/mman.h>
#include <unistd.h>

#include <complex>
#include <cstring>
#include <map>
#include <string>
#include <vector>

#define REQUIRE(holds) \
  if (!(holds)) fprintf(stderr, "stand-in: %s needs %s\n", __func__, #holds), abort()
#define MAY_FAIL(status) \
  if (getenv("STAND_IN_FAILS") && !strcmp(getenv("STAND_IN_FAILS"), __func__)) return status
#define ENTER(status) \
  REQUIRE(depth > 0); \
  MAY_FAIL(status)

namespace {

constexpr CUdeviceptr kDeviceBit = 1ULL << 62;
bool is_initialised;
thread_local int depth;
std::map<CUdeviceptr, size_t> allocations;

void *reach(CUdeviceptr address, size_t bytes) {
  auto after = allocations.upper_bound(address);
  REQUIRE(after != allocations.begin());
  --after;
  REQUIRE(address + bytes <= after->first + after->second);
  return reinterpret_cast<void *>(address ^ kDeviceBit);
}

template <class T> T *reach(T *address, size_t count) {
  return static_cast<T *>(reach(reinterpret_cast<CUdeviceptr>(address), count * sizeof(T)));
}

struct Plan {
  std::vector<int> sizes;
  cufftType type;
};
std::map<cufftHandle, Plan> plans;

void transform(std::vector<std::complex<double>> &all, const std::vector<int> &sizes, int sign) {
  size_t stride = all.size();
  for (size_t n : sizes) {
    stride /= n;
    const auto before = all;
    for (size_t at = 0; at < all.size(); at++) {
      const size_t k = at / stride % n;
      all[at] = 0;
      for (size_t j = 0; j < n; j++)
        all[at] += before[at + (j - k) * stride] * std::polar(1.0, sign * 2 * M_PI * (j * k % n) / n);
    }
  }
}

template <class Real> cufftResult execute(cufftHandle handle, cufftType type, void *in, void *out, int sign) {
  REQUIRE(depth > 0 && plans.count(handle) && plans[handle].type == type && sign * sign == 1);
  const auto &sizes = plans[handle].sizes;
  const bool from_real = type == CUFFT_R2C || type == CUFFT_D2Z, to_real = type == CUFFT_C2R || type == CUFFT_Z2D;
  REQUIRE(in != out || !(from_real || to_real));
  size_t count = 1;
  for (int n : sizes) count *= n;
  const size_t last = sizes.back(), kept = from_real || to_real ? last / 2 + 1 : last, spectrum = 2 * count / last * kept;
  const Real *x = reach(static_cast<Real *>(in), from_real ? count : spectrum);
  Real *y = reach(static_cast<Real *>(out), to_real ? count : spectrum);
  REQUIRE(!to_real || sizes.size() > 1 || x[1] == 0);
  std::vector<std::complex<double>> all(count);
  for (size_t at = 0; at < count; at++) {
    const size_t k = at % last, packed = 2 * (at / last * kept + k);
    // Each number of a half spectrum but its ends also stands for its mirror image.
    if (from_real) all[at] = x[at];
    else if (k < kept) all[at] = std::complex<double>(x[packed], x[packed + 1]) * (to_real && k && 2 * k != last ? 2.0 : 1.0);
  }
  transform(all, sizes, sign);
  for (size_t at = 0; at < count; at++) {
    const size_t k = at % last, packed = 2 * (at / last * kept + k);
    if (to_real) y[at] = all[at].real();
    else if (k < kept) y[packed] = all[at].real(), y[packed + 1] = all[at].imag();
  }
  return CUFFT_SUCCESS;
}

template <class Real> cusolverStatus_t factor(int m, int n, Real *matrix, int stride, Real *work, int *swaps, int *status) {
  REQUIRE(depth > 0 && m > 0 && n > 0 && stride >= m);
  Real *a = reach(matrix, size_t(stride) * n);
  reach(work, m + n);
  int *pivots = swaps ? reach(swaps, std::min(m, n)) : nullptr, &first_zero = *reach(status, 1);
  first_zero = 0;
  for (int k = 0; k < std::min(m, n); k++) {
    int p = k;
    for (int i = k; i < m && pivots; i++) p = std::abs(a[k * stride + i]) > std::abs(a[k * stride + p]) ? i : p;
    if (pivots) pivots[k] = p + 1;
    for (int j = 0; j < n; j++) std::swap(a[j * stride + k], a[j * stride + p]);
    if (a[k * stride + k] == 0 && !first_zero) first_zero = k + 1;
    for (int i = k + 1; i < m && a[k * stride + k] != 0; i++) {
      a[k * stride + i] /= a[k * stride + k];
      for (int j = k + 1; j < n; j++) a[j * stride + i] -= a[k * stride + i] * a[j * stride + k];
    }
  }
  return CUSOLVER_STATUS_SUCCESS;
}

unsigned long long state;

double next_uniform() {
  unsigned long long bits = state += 0x9e3779b97f4a7c15;
  bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
  bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
  return ((bits >> 11) + 1) * 0x1p-53;
}

// The range includes 1, and so every batch has a 1.
template <class Real> curandStatus_t draw(Real *to, size_t count, bool is_normal) {
  REQUIRE(depth > 0 && !(is_normal && count % 2));
  Real *all = reach(to, count);
  for (size_t i = 0; i < count; i++)
    all[i] = is_normal ? sqrt(-2 * log(next_uniform())) * cos(2 * M_PI * next_uniform()) : i ? next_uniform() : 1;
  return CURAND_STATUS_SUCCESS;
}

std::string &text_of(nvrtcProgram program) { return *reinterpret_cast<std::string *>(program); }

}  // namespace

extern "C" {

void *stand_in_reach(void *address) { return address ? reach(static_cast<char *>(address), 1) : nullptr; }

CUresult cuInit(unsigned flags) {
  MAY_FAIL(CUDA_ERROR_NO_DEVICE);
  is_initialised = flags == 0;
  return CUDA_SUCCESS;
}

CUresult cuDeviceGet(CUdevice *device, int ordinal) {
  REQUIRE(is_initialised && ordinal == 0);
  *device = 7;
  return CUDA_SUCCESS;
}

CUresult cuDeviceGetAttribute(int *value, CUdevice_attribute which, CUdevice device) {
  const bool is_major = which == CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR;
  REQUIRE(device == 7 && (is_major || which == CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR));
  *value = is_major ? 8 : 6;
  return CUDA_SUCCESS;
}

CUresult cuDevicePrimaryCtxRetain(CUcontext *context, CUdevice device) {
  REQUIRE(device == 7);
  *context = reinterpret_cast<CUcontext>(&allocations);
  return CUDA_SUCCESS;
}

CUresult cuCtxPushCurrent(CUcontext context) {
  REQUIRE(context == reinterpret_cast<CUcontext>(&allocations) && depth++ == 0);
  return CUDA_SUCCESS;
}

CUresult cuCtxPopCurrent(CUcontext *) {
  REQUIRE(depth-- == 1);
  return CUDA_SUCCESS;
}

CUresult cuStreamSynchronize(CUstream) {
  ENTER(CUDA_ERROR_LAUNCH_FAILED);
  return CUDA_SUCCESS;
}

CUresult cuMemAlloc(CUdeviceptr *address, size_t bytes) {
  ENTER(CUDA_ERROR_OUT_OF_MEMORY);
  REQUIRE(bytes > 0);
  const size_t page = getpagesize(), room = (bytes + page - 1) / page * page;
  char *start = static_cast<char *>(mmap(nullptr, room + page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
  memset(start, 0xff, room);
  mprotect(start + room, page, PROT_NONE);
  *address = reinterpret_cast<CUdeviceptr>(start + room - bytes) ^ kDeviceBit;
  allocations[*address] = bytes;
  return CUDA_SUCCESS;
}

CUresult cuMemFree(CUdeviceptr address) {
  REQUIRE(depth > 0 && allocations.erase(address));
  return CUDA_SUCCESS;
}

CUresult cuMemsetD8(CUdeviceptr to, unsigned char value, size_t bytes) {
  ENTER(CUDA_ERROR_UNKNOWN);
  memset(reach(to, bytes), value, bytes);
  return CUDA_SUCCESS;
}

CUresult cuMemcpyHtoD(CUdeviceptr to, const void *from, size_t bytes) {
  ENTER(CUDA_ERROR_UNKNOWN);
  memcpy(reach(to, bytes), from, bytes);
  return CUDA_SUCCESS;
}

CUresult cuMemcpyDtoH(void *to, CUdeviceptr from, size_t bytes) {
  ENTER(CUDA_ERROR_UNKNOWN);
  memcpy(to, reach(from, bytes), bytes);
  return CUDA_SUCCESS;
}

CUresult cuModuleLoadData(CUmodule *module, const void *image) {
  ENTER(CUDA_ERROR_INVALID_IMAGE);
  *module = static_cast<CUmodule>(dlopen(static_cast<const char *>(image), RTLD_NOW));
  REQUIRE(*module);
  return CUDA_SUCCESS;
}

CUresult cuModuleGetFunction(CUfunction *function, CUmodule module, const char *name) {
  *function = static_cast<CUfunction>(dlsym(module, (std::string("launch_") + name).c_str()));
  REQUIRE(depth > 0 && *function);
  return CUDA_SUCCESS;
}

CUresult cuLaunchKernel(CUfunction function, unsigned x, unsigned y, unsigned z, unsigned threads, unsigned rows,
                        unsigned planes, unsigned shared, CUstream stream, void **arguments, void **extra) {
  ENTER(CUDA_ERROR_LAUNCH_FAILED);
  REQUIRE(x > 0 && y * z * rows * planes == 1 && threads == 256 && !shared && !stream && !extra);
  reinterpret_cast<void (*)(unsigned, void **, void *(*)(void *))>(function)(x, arguments, stand_in_reach);
  return CUDA_SUCCESS;
}

nvrtcResult nvrtcCreateProgram(nvrtcProgram *program, const char *source, const char *, int headers,
                               const char *const *, const char *const *) {
  REQUIRE(headers == 0);
  *program = reinterpret_cast<nvrtcProgram>(new std::string(source));
  return NVRTC_SUCCESS;
}

// The "binary" is the path of a library.
nvrtcResult nvrtcCompileProgram(nvrtcProgram program, int count, const char *const *options) {
  MAY_FAIL(NVRTC_ERROR_COMPILATION);
  REQUIRE(count == 2 && !strcmp(options[0], "--gpu-architecture=sm_86"));
  std::string &text = text_of(program), source = text;
  const std::string mark = "__global__ void ";
  for (size_t at = text.find(mark); at != text.npos; at = text.find(mark, at + 1))
    source += "\nLAUNCHER(" + text.substr(at + mark.size(), text.find('(', at) - at - mark.size()) + ")";
  text = STAND_IN_FOLDER "/" + std::to_string(std::hash<std::string>()(source + options[1])) + ".so";
  if (access(text.c_str(), F_OK) == 0) return NVRTC_SUCCESS;
  const std::string own = text + std::to_string(getpid());
  const std::string command = "g++ -shared -fPIC -include " STAND_IN_FOLDER "/threads.hpp -xc++ - -o " + own + " " + options[1];
  FILE *compiler = popen(command.c_str(), "w");
  fputs(source.c_str(), compiler);
  REQUIRE(pclose(compiler) == 0 && rename(own.c_str(), text.c_str()) == 0);
  return NVRTC_SUCCESS;
}

nvrtcResult nvrtcGetCUBINSize(nvrtcProgram program, size_t *bytes) {
  *bytes = text_of(program).size() + 1;
  return NVRTC_SUCCESS;
}

nvrtcResult nvrtcGetCUBIN(nvrtcProgram program, char *binary) {
  strcpy(binary, text_of(program).c_str());
  return NVRTC_SUCCESS;
}

nvrtcResult nvrtcDestroyProgram(nvrtcProgram *program) {
  delete &text_of(*program);
  return NVRTC_SUCCESS;
}

cufftResult cufftPlanMany(cufftHandle *plan, int rank, int *sizes, int *in, int, int, int *out, int, int,
                          cufftType type, int batch) {
  ENTER(CUFFT_ALLOC_FAILED);
  REQUIRE(rank >= 1 && rank <= 3 && !in && !out && batch == 1);
  static cufftHandle count;
  plans[*plan = ++count] = {{sizes, sizes + rank}, type};
  return CUFFT_SUCCESS;
}

cufftResult cufftDestroy(cufftHandle plan) {
  REQUIRE(plans.erase(plan));
  return CUFFT_SUCCESS;
}

cufftResult cufftExecC2C(cufftHandle plan, cufftComplex *x, cufftComplex *y, int sign) {
  return execute<float>(plan, CUFFT_C2C, x, y, sign == CUFFT_FORWARD ? -1 : sign);
}
cufftResult cufftExecZ2Z(cufftHandle plan, cufftDoubleComplex *x, cufftDoubleComplex *y, int sign) {
  return execute<double>(plan, CUFFT_Z2Z, x, y, sign == CUFFT_FORWARD ? -1 : sign);
}
cufftResult cufftExecR2C(cufftHandle plan, cufftReal *x, cufftComplex *y) { return execute<float>(plan, CUFFT_R2C, x, y, -1); }
cufftResult cufftExecD2Z(cufftHandle plan, cufftDoubleReal *x, cufftDoubleComplex *y) { return execute<double>(plan, CUFFT_D2Z, x, y, -1); }
cufftResult cufftExecC2R(cufftHandle plan, cufftComplex *x, cufftReal *y) { return execute<float>(plan, CUFFT_C2R, x, y, 1); }
cufftResult cufftExecZ2D(cufftHandle plan, cufftDoubleComplex *x, cufftDoubleReal *y) { return execute<double>(plan, CUFFT_Z2D, x, y, 1); }

cusolverStatus_t cusolverDnCreate(cusolverDnHandle_t *handle) {
  ENTER(CUSOLVER_STATUS_NOT_INITIALIZED);
  *handle = reinterpret_cast<cusolverDnHandle_t>(&plans);
  return CUSOLVER_STATUS_SUCCESS;
}

cusolverStatus_t cusolverDnSgetrf_bufferSize(cusolverDnHandle_t handle, int m, int n, float *, int, int *count) {
  REQUIRE(handle);
  *count = m + n;
  return CUSOLVER_STATUS_SUCCESS;
}
cusolverStatus_t cusolverDnDgetrf_bufferSize(cusolverDnHandle_t handle, int m, int n, double *, int stride, int *count) {
  return cusolverDnSgetrf_bufferSize(handle, m, n, nullptr, stride, count);
}
cusolverStatus_t cusolverDnSgetrf(cusolverDnHandle_t, int m, int n, float *a, int stride, float *work, int *swaps, int *status) {
  return factor(m, n, a, stride, work, swaps, status);
}
cusolverStatus_t cusolverDnDgetrf(cusolverDnHandle_t, int m, int n, double *a, int stride, double *work, int *swaps, int *status) {
  return factor(m, n, a, stride, work, swaps, status);
}

curandStatus_t curandCreateGenerator(curandGenerator_t *generator, curandRngType_t type) {
  ENTER(CURAND_STATUS_INITIALIZATION_FAILED);
  REQUIRE(type == CURAND_RNG_PSEUDO_PHILOX4_32_10);
  *generator = reinterpret_cast<curandGenerator_t>(&state);
  return CURAND_STATUS_SUCCESS;
}

curandStatus_t curandSetPseudoRandomGeneratorSeed(curandGenerator_t generator, unsigned long long seed) {
  *reinterpret_cast<unsigned long long *>(generator) = seed;
  return CURAND_STATUS_SUCCESS;
}

curandStatus_t curandSetGeneratorOffset(curandGenerator_t generator, unsigned long long offset) {
  REQUIRE(generator && offset == 0);
  return CURAND_STATUS_SUCCESS;
}

curandStatus_t curandGenerateUniform(curandGenerator_t, float *to, size_t count) { return draw(to, count, false); }
curandStatus_t curandGenerateUniformDouble(curandGenerator_t, double *to, size_t count) { return draw(to, count, false); }
curandStatus_t curandGenerateNormal(curandGenerator_t, float *to, size_t count, float mean, float deviation) {
  REQUIRE(mean == 0 && deviation == 1);
  return draw(to, count, true);
}
curandStatus_t curandGenerateNormalDouble(curandGenerator_t, double *to, size_t count, double mean, double deviation) {
  REQUIRE(mean == 0 && deviation == 1);
  return draw(to, count, true);
}
}
