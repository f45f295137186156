#include <eval/eval.hpp>
#include <iostream>
#include <program/program.hpp>

int main() {
  const uir::Program program = uir::load_program({"sum.uir", R"(
      %tenths = stack 0.1 0.2 0.3 0.4
      %sum = reduce %tenths op=add)"});
  std::cout << uir::evaluate(program, program.find("sum")).value.text() << '\n';
}
