#include "queue/relay.hpp"

#include "common/log.hpp"
#include "queue/streams.hpp"

namespace uir::server {
namespace {

constexpr size_t kJobsOnOffer = 4;
constexpr size_t kEventsAtOnce = 64;
/// A worker fetches its blobs as soon as it takes the job.
constexpr std::string_view kBlobSeconds = "600";

class Relay {
 public:
  Relay(Queue& queue, const RedisAddress& address) : queue_(queue), redis_(address) {}

  void step() {
    const auto events =
        entries_read(redis_.command({"XREAD", "COUNT", std::to_string(kEventsAtOnce), "BLOCK",
                                     "100", "STREAMS", kEventStream, "0"}));
    for (const StreamEntry& event : events) {
      record(event.message);
      redis_.command({"XDEL", kEventStream, event.id});
    }
    // After an absence, a lease that seems to have run out may have its renewal still to come.
    if (events.size() < kEventsAtOnce) offer();
  }

 private:
  void record(const Json& event) {
    try {
      const Job job = event.at("job");
      if (event.contains("result")) {
        queue_.finish(job, event.at("result"));
      } else if (event.contains("done")) {
        queue_.report(job, event.at("done"));
      } else {
        queue_.give_back(job);
      }
    } catch (const Json::exception& error) {
      log(Level::Error, "bad_event", {{"error", error.what()}});
    } catch (const std::out_of_range& error) {
      log(Level::Error, "bad_event", {{"error", error.what()}});
    }
  }

  void offer() {
    const auto waiting = stream_entries(redis_.command({"XRANGE", kJobStream, "-", "+"}));
    if (now() >= renewal_due_) {
      for (const StreamEntry& entry : waiting) keep_on_offer(entry);
    }
    for (size_t count = waiting.size(); count < kJobsOnOffer; ++count) {
      const auto job = queue_.lease();
      if (!job) return;
      publish_blobs(*job);
      append_entry(redis_, kJobStream, *job);
    }
  }

  /// Time spent waiting for a worker is no fault of the job's.
  void keep_on_offer(const StreamEntry& entry) {
    const Job job = entry.message;
    renewal_due_ = now() + std::min(job.lease_milliseconds / 4, kMinute);
    if (queue_.renew(job)) {
      publish_blobs(job);
    } else {
      redis_.command({"XDEL", kJobStream, entry.id});
    }
  }

  void publish_blobs(const Job& job) {
    for (const std::string& hash : {job.archive, job.suite}) {
      if (redis_.command({"EXPIRE", blob_key(hash), kBlobSeconds}) == 1) continue;
      redis_.command({"SET", blob_key(hash), queue_.blob(hash), "EX", kBlobSeconds});
    }
  }

  Queue& queue_;
  Redis redis_;
  Instant renewal_due_ = 0;
};

}  // namespace

void relay(Queue& queue, const RedisAddress& address, const std::stop_token& stop) {
  Relay relay(queue, address);
  while (!stop.stop_requested()) {
    try {
      relay.step();
    } catch (const std::exception& error) {
      log(Level::Warning, "queue_unreachable", {{"error", error.what()}});
      sleep_for(stop, std::chrono::seconds(1));
    }
  }
}

}  // namespace uir::server
