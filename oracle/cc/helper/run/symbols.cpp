#include "cc/helper/run/symbols.hpp"

#include <dlfcn.h>

#include <cstdlib>
#include <vector>

#include "cc/helper/run/device_memory.hpp"
#include "cc/helper/run/emulator.hpp"
#include "cc/helper/run/monitor.hpp"
#include "cc/helper/run/parallel_for.hpp"

#ifdef __x86_64__
// What `__builtin_cpu_supports` uses. Only the static libgcc has them.
extern "C" int __cpu_indicator_init();
extern "C" unsigned __cpu_model[], __cpu_features2[];
#endif

namespace uir::cc {
namespace {

Symbols runtime_symbols;
std::vector<void*> libraries;

}  // namespace

void open_libraries() {
  runtime_symbols = {
      {"uir_parallel_for", address_of(parallel_for)},
      {"atexit", address_of(atexit)},
#ifdef __x86_64__
      {"__cpu_indicator_init", address_of(__cpu_indicator_init)},
      {"__cpu_model", address_of(__cpu_model)},
      {"__cpu_features2", address_of(__cpu_features2)},
#endif
  };
  for (Symbols more : {monitor_symbols(), emulator_symbols(), device_memory_symbols()})
    runtime_symbols.merge(more);
  for (const char* name : {"libm.so.6", "libgcc_s.so.1", "libstdc++.so.6"}) {
    if (void* library = dlopen(name, RTLD_LAZY)) libraries.push_back(library);
  }
}

void* find_symbol(const std::string& name) {
  if (const auto ours = runtime_symbols.find(name); ours != runtime_symbols.end())
    return ours->second;
  for (void* library : libraries) {
    if (void* address = dlsym(library, name.c_str())) return address;
  }
  return nullptr;
}

}  // namespace uir::cc
