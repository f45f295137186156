// uir-warden: the helper that runs commands for sandbox::run.

#include <string>

#include "sandbox/supervisor/serve.hpp"
#include "sandbox/warden/execute.hpp"
#include "sandbox/warden/jail.hpp"

int main(int argc, char** argv) {
  using namespace uir::sandbox;
  if (argc == 3 && argv[1] == kInsideOption) keep_jail(std::stoul(argv[2]));
  return serve([](int) {},
               [](int, const Mailbox& mailbox) {
                 const auto launch = decode<Launch>(mailbox.request());
                 if (!launch.bubblewrap.empty()) enter_jail(launch);
                 execute(launch, mailbox);
               });
}
