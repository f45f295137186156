#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "sandbox/budget.hpp"
#include "sandbox/wire.hpp"

/// How a caller, a helper and a job talk.
///
///     caller --- Order, and four descriptors ---> helper --- fork ---> job
///            <-- Receipt, once all is dead ------
///
/// A helper is a single-threaded program that stays alive between jobs. It forks each job, holds
/// the job's tree of processes to the budget, and kills what is left. It also does so when its
/// socket closes, which is how the caller's death, by Ctrl-C or SIGKILL, ends everything.
///
/// The request, the reply and the output pass between caller and job directly. The helper never
/// reads them, so that no job finds another's data in the memory that it inherits.
namespace uir::sandbox {

/// In a helper.
inline constexpr int kSocketFd = 3;

/// In a job, after standard output and error. The mailbox is a file in memory: a MailboxHeader,
/// then the request, which the reply overwrites. The trouble pipe carries failures of ours. Both
/// are closed before any code that we do not trust runs.
inline constexpr int kMailboxFd = 3;
inline constexpr int kTroubleFd = 4;
inline constexpr int kJobFds = 4;

/// Anything shorter on the socket asks the helper to stop the job.
struct Order {
  Budget budget;
  int kind = 0;  ///< For the helper to prepare by, before it forks.
};

struct Receipt {
  Ending ending = Ending::Exited;
  int code = 0;
  double cpu_seconds = 0;
};

struct MailboxHeader {
  uint64_t request_size = 0;
  uint64_t reply_size = 0;
};

/// The request to uir-warden.
struct Launch {
  std::vector<std::string> words;
  std::string folder;
  std::vector<std::string> environment;
  std::vector<std::string> bubblewrap;  ///< Its command line. The rest applies only with one.
  std::string inputs;
  std::string built_home;
  uint64_t disk_bytes = 0;
  uint64_t threads = 0;
  UIR_WIRE(words, folder, environment, bubblewrap, inputs, built_home, disk_bytes, threads)
};

/// Its reply, where the helper's own view of the ending would be wrong.
struct LaunchEnding {
  Ending ending = Ending::Exited;
  int code = 0;
  UIR_WIRE(ending, code)
};

}  // namespace uir::sandbox
