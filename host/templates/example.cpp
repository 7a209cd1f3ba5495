// Runs each kernel of `{{ system.name }}` and checks the results. Copy it to start a program of your own.
//
//   usage: [OLYMPUS_BITSTREAM=FILE] example [GOLDEN_FOLDER]

#include "{{ system.name }}_host.hpp"
#include "trial.hpp"

namespace {
{% for kernel in system.kernels %}
void try_{{ kernel.name }}_kernel({{ system.name }}_host::Device &device, const char *golden) {
  namespace kernel = {{ system.name }}_host::{{ kernel.name }}_kernel;
  Trial trial(device.plan().kernels[kernel::index], golden, /*least_jobs=*/{{ kernel.jobs_to_fill }}, /*stateful=*/{{ kernel.stateful }});

  kernel::Batch batch;
  batch.jobs = trial.jobs();
{%- for parameter in kernel.parameters %}
  {%- if parameter.role.is_none() %}
  batch.{{ parameter.cpp_name() }} = trial.scalar<{{ parameter.cpp_type() }}>(kernel::{{ parameter.cpp_name() }}, {{ parameter.cpp_samples()[0] }});
  {%- endif %}
{%- endfor %}
{%- for buffer in kernel.buffers() %}
  {%- if buffer.is_loaded() %}
  std::vector<{{ buffer.cpp_type() }}> {{ buffer.cpp_name() }} = trial.input({{ buffer.cpp_sized() }},
      { {{- buffer.cpp_samples()|join(", ") -}} });
  {%- else %}
  std::vector<{{ buffer.cpp_type() }}> {{ buffer.cpp_name() }}(trial.jobs() * {{ buffer.cpp_sized() }}.elements);
  {%- endif %}
  batch.{{ buffer.cpp_name() }} = {{ buffer.cpp_name() }};
{%- endfor %}

  const std::vector<olympus::UnitStatus> units = device.run(batch);
{% for buffer in kernel.buffers() %}
  {%- if buffer.is_stored() %}
  trial.check({{ buffer.cpp_sized() }}, {{ buffer.cpp_name() }});
  {%- endif %}
{%- endfor %}
  trial.report(units);
}
{% endfor %}
}  // namespace

int main(int count, char **words) {
  const char *golden = count > 1 ? words[1] : nullptr;
  try {
    {{ system.name }}_host::Device device;
{%- for kernel in system.kernels %}
    try_{{ kernel.name }}_kernel(device, golden);
{%- endfor %}
    return 0;
  } catch (const std::exception &error) {
    std::fprintf(stderr, "error: %s\n", error.what());
    return 1;
  }
}

