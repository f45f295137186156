#pragma once

#include "common/secret.hpp"
#include "queue/job_source.hpp"
#include "queue/redis.hpp"

namespace uir::server {

/// One worker's end of streams.hpp.
class RemoteQueue : public JobSource {
 public:
  explicit RemoteQueue(const RedisAddress& address) : redis_(address) {}

  std::optional<Job> take(const std::stop_token& stop) override;
  std::string blob(const std::string& hash) override;
  void report(const Job& job, int done) override;
  void finish(const Job& job, const JobResult& result) override;
  void give_back(const Job& job) override;

 private:
  void join_group();

  Redis redis_;
  const std::string consumer_ = random_secret();
};

}  // namespace uir::server
