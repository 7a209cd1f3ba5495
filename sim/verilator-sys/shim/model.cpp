// One Verilated model behind a C interface. A single translation unit compiles fastest.
#include "hooks.h"

#include "verilated.h"
#if VM_TRACE
#include SHIM_WAVES_HEADER
#endif

// After the headers, whose macros may have the names of ports.
#include "macros.inc"
#include "sources.inc"

#define SHIM_EXPORT extern "C" __attribute__((visibility("default")))

struct ShimInstance {
    ShimState state;
    VerilatedContext context;
    std::unique_ptr<Vmodel> model;
#if VM_TRACE
    SHIM_WAVES waves;
#endif

    void enter() {
        shim_current = &state;
        Verilated::threadContextp(&context);
    }

    // No exception may reach the caller, and a model that has failed never runs again.
    template <typename Action>
    bool attempt(Action action) {
        if (!state.error.empty()) return false;
        enter();
        try {
            action();
        } catch (const std::exception& error) {
            if (state.error.empty()) state.error = error.what();
        }
        return state.error.empty();
    }
};

SHIM_EXPORT ShimInstance* shim_create(const char* data_folder, [[maybe_unused]] const char* waves,
                                      void** ports) {
    auto* self = new ShimInstance;
    self->state.data_folder = data_folder;
    self->attempt([&] {
        self->context.threads(1);
        self->context.randReset(0);
        self->context.traceEverOn(VM_TRACE);
        self->model = std::make_unique<Vmodel>(&self->context);
#define SHIM_PORT(member) *ports++ = &self->model->member;
#include "ports.inc"
#if VM_TRACE
        if (!waves) return;
        self->model->trace(&self->waves, 99);
        self->waves.open(waves);
        if (!self->waves.isOpen()) self->state.error = std::string("cannot write ") + waves;
#endif
    });
    return self;
}

SHIM_EXPORT bool shim_eval(ShimInstance* self) {
    return self->attempt([self] {
        self->model->eval();
#if VM_TRACE
        if (self->waves.isOpen()) self->waves.dump(self->context.time());
#endif
        self->context.timeInc(1);
    });
}

SHIM_EXPORT const char* shim_error(const ShimInstance* self) { return self->state.error.c_str(); }

SHIM_EXPORT const char* shim_printed(const ShimInstance* self) {
    return self->state.printed.c_str();
}

SHIM_EXPORT const char* shim_notes(const ShimInstance* self) { return self->state.notes.c_str(); }

SHIM_EXPORT void shim_destroy(ShimInstance* self) {
#if VM_TRACE
    // A failed run's waves are the ones that are wanted most.
    self->state.error.clear();
    if (!self->attempt([self] { self->waves.close(); })) return;
#endif
    self->enter();
    delete self;
}
