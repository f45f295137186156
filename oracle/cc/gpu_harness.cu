// The program around a student's CUDA on a real GPU. It reads the buffers from the files named in
// its arguments, and prints one line for the caller followed by the final buffers.
#include <cuda_runtime.h>
#include <math.h>
#include <mma.h>
#include <stdint.h>
#include <string.h>
#include <unistd.h>

#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <iterator>
#include <string>
#include <utility>
#include <vector>

using namespace nvcuda;

namespace uir_harness {

int device_count = 0;
int current_device = 0;
unsigned long long copied_bytes = 0;

void check(cudaError_t error) {
  if (error == cudaSuccess) return;
  fprintf(stderr, "CUDA error: %s\n", cudaGetErrorString(error));
  exit(1);
}

// With fewer GPUs than devices, some devices share one.
void select(int device) { check(cudaSetDevice(device % device_count)); }

void* allocate(int device, size_t bytes) {
  void* memory = nullptr;
  select(device);
  check(cudaMalloc(&memory, bytes));
  check(cudaMemset(memory, 0xFF, bytes));
  select(current_device);
  return memory;
}

void copy(int to_device, void* to, int from_device, const void* from, size_t bytes) {
  copied_bytes += bytes;
  check(cudaMemcpyPeer(to, to_device % device_count, from, from_device % device_count, bytes));
}

void wait() {
  for (int device = 0; device < device_count; ++device) {
    select(device);
    check(cudaDeviceSynchronize());
  }
  select(current_device);
}

template <class... Pointers, size_t... I>
void call(void (*function)(Pointers...), std::vector<void*> buffers, std::index_sequence<I...>) {
  buffers.resize(sizeof...(I));
  function(static_cast<Pointers>(buffers[I])...);
}

template <class... Pointers>
void call(void (*function)(Pointers...), const std::vector<void*>& buffers) {
  call(function, buffers, std::index_sequence_for<Pointers...>());
}

}  // namespace uir_harness

#define UIR_LAUNCH(function, grid, block, ...) \
  (function<<<(grid), (block)>>>(__VA_ARGS__), uir_harness::check(cudaGetLastError()))
#define UIR_ALLOC(device, bytes) uir_harness::allocate(device, bytes)
#define UIR_COPY(...) uir_harness::copy(__VA_ARGS__)
#define UIR_DEVICE(device) uir_harness::select(uir_harness::current_device = (device))
#define UIR_SYNC() uir_harness::wait()
#define UIR_FREE(device, pointer) uir_harness::check(cudaFree((void*)(pointer)))

#include "kernel.cu"

int main(int argc, char** argv) {
  namespace harness = uir_harness;
  FILE* results = fdopen(dup(STDOUT_FILENO), "w");
  dup2(STDERR_FILENO, STDOUT_FILENO);
  harness::check(cudaGetDeviceCount(&harness::device_count));
  harness::check(cudaFree(nullptr));
  fputs("ready ", results);
  fflush(results);

  std::vector<std::string> contents;
  std::vector<void*> buffers;
  for (int i = 1; i < argc; ++i) {
    std::ifstream file(argv[i], std::ios::binary);
    const std::string& bytes = contents.emplace_back(std::istreambuf_iterator<char>(file), std::istreambuf_iterator<char>());
    buffers.push_back(harness::allocate(0, bytes.size()));
    harness::check(cudaMemcpy(buffers.back(), bytes.data(), bytes.size(), cudaMemcpyDefault));
  }
  harness::wait();
  const auto start = std::chrono::steady_clock::now();
  harness::call(kernel, buffers);
  harness::wait();
  const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - start;

  fprintf(results, "%.9f %llu\n", elapsed.count(), harness::copied_bytes);
  for (size_t i = 0; i < buffers.size(); ++i) {
    std::string& bytes = contents[i];
    harness::check(cudaMemcpy(bytes.data(), buffers[i], bytes.size(), cudaMemcpyDefault));
    fwrite(bytes.data(), 1, bytes.size(), results);
  }
  return fclose(results);
}
