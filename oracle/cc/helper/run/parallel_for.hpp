#pragma once

#include <cstdint>

namespace uir::cc {

/// The grader's `uir_parallel_for`. Until there are workers it runs the iterations last to first,
/// so that a verdict is repeatable and yet a body cannot count on their order.
void parallel_for(int32_t count, void (*body)(int32_t, void*), void* context);

/// One for each further processor. They start here so that no timed call pays for that.
void start_worker_threads();

}  // namespace uir::cc
