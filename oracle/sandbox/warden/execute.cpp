#include "sandbox/warden/execute.hpp"

#include <cstdlib>

#include "sandbox/descriptor.hpp"

namespace uir::sandbox {

void replace_process(std::vector<std::string> words) {
  std::vector<char*> argv(words.size() + 1);
  for (size_t i = 0; i < words.size(); ++i) argv[i] = words[i].data();
  execvp(argv[0], argv.data());
}

void execute(const Launch& launch, const Mailbox& mailbox) {
  must(chdir(launch.folder.c_str()), "enter " + launch.folder);
  clearenv();
  for (const std::string& variable : launch.environment)
    putenv(const_cast<char*>(variable.c_str()));
  closefrom(kMailboxFd);
  replace_process(launch.words);
  mailbox.reply(encode(LaunchEnding{Ending::NotStarted, errno}));
}

}  // namespace uir::sandbox
