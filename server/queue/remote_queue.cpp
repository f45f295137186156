#include "queue/remote_queue.hpp"

#include "base/sha256.hpp"
#include "base/undecided.hpp"
#include "queue/streams.hpp"

namespace uir::server {

void RemoteQueue::join_group() {
  // Asked each time, as Redis may have come back empty. Another worker may win the race to make
  // the group, which is a failure like any other: the next try finds it there.
  if (redis_.command({"EXISTS", kJobStream}) == 1 &&
      !redis_.command({"XINFO", "GROUPS", kJobStream}).empty()) {
    return;
  }
  redis_.command({"XGROUP", "CREATE", kJobStream, kWorkerGroup, "0", "MKSTREAM"});
}

std::optional<Job> RemoteQueue::take(const std::stop_token& /*stop*/) {
  join_group();
  // First, any job that a worker was sent and died before starting.
  auto entries = stream_entries(
      redis_.command({"XAUTOCLAIM", kJobStream, kWorkerGroup, consumer_, "5000", "0", "COUNT", "1"})
          .at(1));
  if (entries.empty()) {
    entries = entries_read(redis_.command({"XREADGROUP", "GROUP", kWorkerGroup, consumer_, "COUNT",
                                           "1", "BLOCK", "1000", "STREAMS", kJobStream, ">"}));
  }
  if (entries.empty()) return {};
  const Job job = entries.front().message;
  // From here on the lease brings the job back if we die, so the stream can forget it.
  report(job, 0);
  redis_.command({"XDEL", kJobStream, entries.front().id});
  redis_.command({"XACK", kJobStream, kWorkerGroup, entries.front().id});
  return job;
}

std::string RemoteQueue::blob(const std::string& hash) {
  Json reply = redis_.command({"GET", blob_key(hash)});
  if (!reply.is_string() || sha256(reply.get_ref<std::string&>()) != hash) {
    throw Undecided("Redis has lost one of the job's files");
  }
  return std::move(reply.get_ref<std::string&>());
}

void RemoteQueue::report(const Job& job, int done) {
  append_entry(redis_, kEventStream, {{"job", job}, {"done", done}});
}

void RemoteQueue::finish(const Job& job, const JobResult& result) {
  append_entry(redis_, kEventStream, {{"job", job}, {"result", result}});
}

void RemoteQueue::give_back(const Job& job) { append_entry(redis_, kEventStream, {{"job", job}}); }

}  // namespace uir::server
