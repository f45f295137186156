#pragma once

#include <gtest/gtest.h>

#include <string>
#include <vector>

#include "eval/eval.hpp"
#include "stencil/stencil.hpp"

namespace uir::test {

/// A stencil file, compiled, loaded and run.
class Compiled {
 public:
  explicit Compiled(const std::string& source)
      : program_(load_program(Source("case.uir", stencil::compile(Source("case.py", source))))),
        result_(final_buffers(program_)) {
    EXPECT_FALSE(result_.error) << result_.error->message;
  }

  const Program& program() const { return program_; }

  /// A field's final contents.
  std::vector<Bits> bits(std::string_view field) const {
    const Buffer& buffer = result_.buffers.at(program_.graph.slot(program_.find(field)));
    std::vector<Bits> elements;
    for (size_t i = 0; i < buffer.size(); ++i) elements.push_back(buffer.get(i));
    return elements;
  }

  template <class T>
  std::vector<T> values(std::string_view field) const {
    std::vector<T> elements;
    for (const Bits element : bits(field)) elements.push_back(std::bit_cast<T>(element));
    return elements;
  }

 private:
  Program program_;
  BuffersResult result_;
};

}  // namespace uir::test
