// uir-cc: the helper that compiles and runs C and CUDA for cc::Build. See cc/protocol.hpp.

#include <malloc.h>
#include <sys/prctl.h>
#include <unistd.h>

#include <bit>
#include <map>

#include "cc/helper/compile/compile.hpp"
#include "cc/helper/compile/toolchain.hpp"
#include "cc/helper/light_forks.hpp"
#include "cc/helper/run/run.hpp"
#include "cc/helper/run/symbols.hpp"
#include "sandbox/supervisor/confine.hpp"
#include "sandbox/supervisor/serve.hpp"

namespace uir::cc {
namespace {

using Policy = sandbox::SyscallFilter::Policy;

constexpr uint64_t kJobsBeforeLightening = 4;

class Helper {
 public:
  explicit Helper(bool wrapped) : wrapped_(wrapped) {
    open_libraries();
    toolchain_.ask_driver(Flags::Course);
  }

  void prepare(Job job) {
    // This costs as much as a few forks.
    if (++jobs_ == kJobsBeforeLightening) lighten_forks();
    if (job.runs) return;
    toolchain_.ask_driver(job.setup.flags);
    // A single check should not wait for these, and every job after it gains.
    if (++compiled_ == 2) warm_up(toolchain_);
    if (++uses_[job.setup] != 2) return;
    toolchain_.precompile(job.setup);
    malloc_trim(0);
  }

  void work(Job job, const sandbox::Mailbox& mailbox) const {
    confine(job);
    if (job.runs) run_and_reply(sandbox::decode<RunRequest>(mailbox.request()), mailbox);
    mailbox.reply(sandbox::encode(
        compile(sandbox::decode<CompileRequest>(mailbox.request()), job.setup, toolchain_)));
  }

 private:
  void confine(Job job) const {
    const auto apply = [&](const auto& layer) {
      try {
        layer();
      } catch (const Undecided& error) {
        if (!job.require_sandbox) return;
        throw Undecided("submitted C must be confined, but we {}; see `uir-oracle doctor`",
                        error.what());
      }
    };
    const auto readable =
        job.runs ? std::vector<std::string>() : toolchain_.header_folders(job.setup.flags);
    if (!wrapped_) apply([&] { sandbox::restrict_files(readable); });
    apply([] { sandbox::give_up_root(); });
    apply([&] { (job.runs ? running_ : compiling_).install(); });
  }

  bool wrapped_;
  uint64_t jobs_ = 0, compiled_ = 0;
  std::map<Setup, uint64_t> uses_;
  Toolchain toolchain_;
  sandbox::SyscallFilter compiling_{Policy::ComputeAndRead};
  sandbox::SyscallFilter running_{Policy::Compute};
};

}  // namespace
}  // namespace uir::cc

int main(int argc, char** argv) {
  using namespace uir;
  prctl(PR_SET_DUMPABLE, 0);  // Keeps jobs out of our memory, where /proc is in their view.
  cc::Helper helper(argc > 1 && argv[1] == cc::kWrappedOption);
  _exit(sandbox::serve([&](int kind) { helper.prepare(std::bit_cast<cc::Job>(kind)); },
                       [&](int kind, const sandbox::Mailbox& mailbox) {
                         helper.work(std::bit_cast<cc::Job>(kind), mailbox);
                       }));
}
