#include "cc/helper/light_forks.hpp"

#include <link.h>
#include <sys/mman.h>

#include <cstdint>
#include <span>

#include "sandbox/descriptor.hpp"

namespace uir::cc {
namespace {

constexpr ssize_t kWorthMoving = 128 << 10;

int move_constant_tables(dl_phdr_info* library, size_t, void*) {
  const uintptr_t page = sysconf(_SC_PAGESIZE);
  for (const auto& segment : std::span(library->dlpi_phdr, library->dlpi_phnum)) {
    // The same pages as the dynamic linker made read-only.
    const uintptr_t address = library->dlpi_addr + segment.p_vaddr;
    void* start = reinterpret_cast<void*>(address / page * page);
    const ssize_t bytes = ((address + segment.p_memsz) / page - address / page) * page;
    if (segment.p_type != PT_GNU_RELRO || bytes < kWorthMoving) continue;
    const sandbox::Descriptor file(memfd_create("tables", MFD_CLOEXEC));
    if (write(file.get(), start, bytes) != bytes) continue;
    // Private, so that no job can change what later jobs see.
    if (mmap(start, bytes, PROT_READ, MAP_PRIVATE | MAP_FIXED, file.get(), 0) == MAP_FAILED)
      _exit(1);
  }
  return 0;
}

}  // namespace

void lighten_forks() { dl_iterate_phdr(move_constant_tables, nullptr); }

}  // namespace uir::cc
