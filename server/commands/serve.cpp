#include "api/dispatch.hpp"
#include "commands/commands.hpp"
#include "commands/daemon.hpp"
#include "commands/options.hpp"
#include "common/log.hpp"
#include "http/listener.hpp"
#include "queue/relay.hpp"
#include "queue/worker.hpp"
#include "sandbox/layers.hpp"

namespace uir::server {

int serve_command(CommandLine& line) {
  std::string address = "127.0.0.1";
  int port = 8411;
  Settings settings;
  line.option("--host", address, "The address to listen on (default 127.0.0.1)");
  line.option("--port", port, "The port, or 0 for any that is free (default 8411)");
  const DatabaseOption database_option(line);
  const QueueOptions queue_options(line);
  line.option("--queue-capacity", settings.queue.capacity, "Most jobs in the queue (default 5000)");
  line.option("--jobs-per-student", settings.queue.per_student,
              "Most jobs that one student may have in it (default 5)");
  const HostOptions host_options(line);
  const Daemon daemon(line);
  line.limits(settings.limits);
  line.parse();

  const Endpoint endpoint = Endpoint::resolve(address, port);
  const Host host = host_options.host(database_option);
  settings.no_sandbox = host.no_sandbox;
  store::Database database(database_option.path());
  if (!endpoint.is_loopback() && !database.read(has_accounts)) {
    throw Undecided(
        "without accounts, anyone who could reach {} could run code here, so the server listens "
        "only on loopback; add one with `uir-server account add LOGIN --role instructor`",
        address);
  }
  Queue queue(database, queue_options.lease_milliseconds());
  Service service{database, queue, settings};

  const auto redis = queue_options.redis();
  const int workers = queue_options.workers(redis ? 0 : processor_count());
  std::vector<Daemon::Task> tasks(workers, [&](auto& stop) { work(queue, host, stop); });
  if (redis) tasks.emplace_back([&](auto& stop) { relay(queue, *redis, stop); });

  const Listener listener(endpoint);
  const std::string url = listener.endpoint().url();
  if (const auto obstacle =
          workers > 0 && !host.no_sandbox ? sandbox::jail_obstacle() : std::nullopt) {
    log(Level::Warning, "no_jail",
        {{"error", *obstacle}, {"effect", "submissions will be errors"}});
  }
  fmt::print("listening on {}\n", url);
  std::fflush(stdout);
  const RequestHandler handler = [&](Request& request) { return dispatch(service, request); };
  daemon.run(
      {{"url", url}, {"database", database.path()}, {"workers", workers}},
      [&](auto& stop) { listener.serve(handler, stop); }, tasks);
  return 0;
}

}  // namespace uir::server
