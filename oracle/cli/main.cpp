#include <vector>

#include "cli/commands.hpp"

int main(int argc, char** argv) {
  using namespace uir::cli;
  const std::vector<uir::Command> commands{
      // Programs
      {"check", "Validate, evaluate, render, compile, run and compare the bits", check},
      {"eval", "Print the final buffers, any value, or each store", evaluate_file},
      {"explain", "Show the loop nest, with types, intervals and why each load sits where it does",
       explain},
      {"convert", "Rewrite a program in the other dialect", convert},

      // The compiler contract
      {"run", "Validate a program and run its asserts", run},
      {"render", "Print a program as C", render},
      {"render-cuda", "Print a program in kernel form as CUDA", render_cuda},
      {"simplify", "Print an equal program with fewer ops", simplify},
      {"compile", "Judge test files of the official dialect, as the course's ./compile does",
       compile},

      // Compilers
      {"grade", "Grade a compiler on a suite of tests", grade},
      {"lint", "Hold each test's header against the oracle", lint},
      {"fuzz", "Find programs that a compiler gets wrong", fuzz_command},
      {"reduce", "Shrink a program that a compiler gets wrong", reduce_command},

      // Neighbouring systems
      {"shape", "Encode, decode, evaluate or check shape expressions", shape_command},
      {"kernel", "Lower to the kernel form; check, run or print a kernel", kernel_command},
      {"stencil", "Compile a stencil file to a program", stencil_command},

      // This host
      {"history", "Show recorded results", history},
      {"doctor", "Say what this host offers, and how to mend what is missing", doctor},
  };
  return uir::run_program("uir-oracle", "The reference interpreter and conformance oracle for .uir",
                          commands, argc, argv);
}
