#include <vector>

#include "cli/commands.hpp"

int main(int argc, char** argv) {
  using namespace uir::cli;
  const std::vector<uir::Command> commands{
      // Programs

      // The compiler contract

      // Compilers

      // Neighbouring systems

      // This host
      {"doctor", "Say what this host offers, and how to mend what is missing", doctor},
  };
  return uir::run_program("uir-oracle", "The reference interpreter and conformance oracle for .uir",
                          commands, argc, argv);
}
