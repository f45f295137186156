#include "queue/worker.hpp"

#include "commands/commands.hpp"
#include "commands/daemon.hpp"
#include "commands/options.hpp"
#include "queue/queue.hpp"
#include "queue/remote_queue.hpp"
#include "sandbox/layers.hpp"

namespace uir::server {

int worker_command(CommandLine& line) {
  const DatabaseOption database_option(line);
  const QueueOptions queue_options(line);
  const HostOptions host_options(line);
  const Daemon daemon(line);
  line.parse();

  const Host host = host_options.host(database_option);
  // It would take jobs from the workers that can run them.
  if (const auto obstacle = host.no_sandbox ? std::nullopt : sandbox::jail_obstacle()) {
    throw Undecided("this host cannot confine submissions: {} (see `uir-oracle doctor`)",
                    *obstacle);
  }
  const int workers = queue_options.workers(processor_count());
  const auto run_workers = [&](const Daemon::Task& task) {
    daemon.run({{"workers", workers}}, {}, std::vector(workers, task));
  };
  if (const auto redis = queue_options.redis()) {
    run_workers([&](const std::stop_token& stop) {
      RemoteQueue queue(*redis);
      work(queue, host, stop);
    });
  } else {
    store::Database database(database_option.existing_path());
    Queue queue(database, queue_options.lease_milliseconds());
    run_workers([&](const std::stop_token& stop) { work(queue, host, stop); });
  }
  return 0;
}

}  // namespace uir::server
