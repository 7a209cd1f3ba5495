// Verilator's runtime and our hooks into it, compiled once for all models.
#include "hooks.h"

#include "verilated.cpp"
#include "verilated_threads.cpp"
#if VM_TRACE
#include SHIM_WAVES_SOURCE
#endif

#include <stdexcept>
#include <string_view>

thread_local ShimState* shim_current = nullptr;

namespace {

constexpr size_t PRINTED_BYTES_KEPT = 1 << 16;
constexpr std::string_view NOTE = "olympus-note ";

void shim_print(const char* text, size_t size) {
    if (std::string_view(text, size).substr(0, NOTE.size()) == NOTE) {
        shim_current->notes.append(text + NOTE.size(), size - NOTE.size());
        return;
    }
    std::string& printed = shim_current->printed;
    printed.append(text, size);
    if (printed.size() > 2 * PRINTED_BYTES_KEPT) {
        printed.erase(0, printed.size() - PRINTED_BYTES_KEPT);
    }
}

std::string shim_located(const char* file, int line, const char* message) {
    if (!file || !*file) return message;
    return file + (line ? ":" + std::to_string(line) : "") + ": " + message;
}

void shim_fail(const char* file, int line, const char* message) {
    if (shim_current->error.empty()) shim_current->error = shim_located(file, line, message);
}

}  // namespace

int shim_printf(const char* format, ...) {
    char text[4096];
    va_list arguments;
    va_start(arguments, format);
    const int size = std::vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    if (size > 0) shim_print(text, std::strlen(text));
    return size;
}

void vl_finish(const char* file, int line, const char*) { shim_fail(file, line, "$finish"); }

void vl_stop(const char* file, int line, const char*) {
    shim_fail(file, line, "$stop, $error or $fatal");
}

// Verilator's code does not expect this to return.
void vl_fatal(const char* file, int line, const char*, const char* message) {
    throw std::runtime_error(shim_located(file, line, message));
}

// Verilator only warns of a missing ROM file, and then computes with zeros.
void vl_warn(const char* file, int line, const char*, const char* message) {
    if (std::strstr(message, "file not found")) return shim_fail(file, line, message);
    shim_printf("%s\n", shim_located(file, line, message).c_str());
}

// The linker sends the library's own calls of fopen and fwrite here.
extern "C" {

FILE* __real_fopen(const char* path, const char* mode);
size_t __real_fwrite(const void* data, size_t size, size_t count, FILE* stream);

FILE* __wrap_fopen(const char* path, const char* mode) {
    if (path[0] == '/' || mode[0] != 'r') return __real_fopen(path, mode);
    return __real_fopen((shim_current->data_folder + "/" + path).c_str(), mode);
}

size_t __wrap_fwrite(const void* data, size_t size, size_t count, FILE* stream) {
    if (stream != stdout) return __real_fwrite(data, size, count, stream);
    shim_print(static_cast<const char*>(data), size * count);
    return count;
}
}
