#include "sandbox/supervisor/mailbox.hpp"

#include <sys/mman.h>

#include <climits>
#include <cstring>

#include "sandbox/descriptor.hpp"

namespace uir::sandbox {

Mailbox::Mailbox() {
  const size_t size = must(lseek(kMailboxFd, 0, SEEK_END), "find the mailbox");
  void* memory = mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_SHARED, kMailboxFd, 0);
  if (memory == MAP_FAILED) fail_with_errno("map the mailbox");
  header_ = static_cast<MailboxHeader*>(memory);
  body_ = {reinterpret_cast<char*>(header_ + 1), size - sizeof *header_};
}

void Mailbox::reply(std::string_view bytes) const {
  if (bytes.size() > body_.size()) throw Undecided("a helper's reply is too long");
  std::memcpy(body_.data(), bytes.data(), bytes.size());
  header_->reply_size = bytes.size();
  _exit(0);
}

void Mailbox::close_descriptors() {
  close(kMailboxFd);
  close(kTroubleFd);
}

void run_and_exit(const std::function<void()>& job) {
  try {
    job();
    _exit(0);
  } catch (const std::exception& error) {
    _exit(write(kTroubleFd, error.what(), strnlen(error.what(), PIPE_BUF)) < 0 ? 2 : 1);
  }
}

}  // namespace uir::sandbox
