#include "kernel/buffers.hpp"

#include <fmt/format.h>

#include <cstring>
#include <nlohmann/json.hpp>

#include "base/text.hpp"
#include "base/undecided.hpp"
#include "kernel/arithmetic.hpp"
#include "kernel/contract.hpp"
#include "kernel/json.hpp"
#include "kernel/names.hpp"

namespace uir::kernel {

std::string to_bytes(std::span<const uint32_t> elements, Type type) {
  const size_t width = size_of(type);
  std::string bytes(elements.size() * width, '\0');
  for (size_t k = 0; k < elements.size(); ++k) std::memcpy(&bytes[k * width], &elements[k], width);
  return bytes;
}

std::vector<uint32_t> from_bytes(std::string_view bytes, const Binding& binding) {
  const Type type = binding.element_type;
  const size_t width = size_of(type);
  if (bytes.size() % width != 0) {
    throw Undecided("the input for '{}' has {}, which is not a whole number of {} elements",
                    binding.name, counted(bytes.size(), "byte"), name_of(type));
  }
  std::vector<uint32_t> elements(bytes.size() / width);
  for (size_t k = 0; k < elements.size(); ++k) {
    std::memcpy(&elements[k], &bytes[k * width], width);
    if (type == Type::I8) elements[k] = convert(Type::U32, Type::I8, elements[k]).value_or(0);
    if (type == Type::Bool && elements[k] > 1) {
      throw Undecided("byte {} of the input for '{}' is neither 0 nor 1", k, binding.name);
    }
  }
  return elements;
}

const Binding& find_parameter(const Kernel& kernel, std::string_view name) {
  std::vector<std::string_view> names;
  const Binding* numbered = nullptr;
  for (const Binding& binding : kernel.bindings) {
    if (!binding.is_parameter()) continue;
    if (binding.name == name) return binding;
    if (fmt::to_string(binding.slot) == name) numbered = &binding;
    names.emplace_back(binding.name);
  }
  if (numbered) return *numbered;
  throw Undecided("the kernel has no parameter '{}'; it has: {}", name, fmt::join(names, ", "));
}

std::string to_text(const Kernel& kernel, const RunResult& result) {
  std::string text;
  for (const Binding& binding : kernel.bindings) {
    if (!binding.is_parameter()) continue;
    const std::vector<uint32_t>& elements = result.buffers.at(binding.slot);
    text += fmt::format("{}: {}[{}] = [", printable(binding.name), name_of(binding.element_type),
                        elements.size());
    for (const uint32_t& bits : elements) {
      if (&bits != elements.data()) text += ' ';
      text += to_text(Literal{binding.element_type, bits});
    }
    text += "]\n";
  }
  for (const auto& [tag, address] : result.traps)
    text += fmt::format("trap {} at {}\n", printable(tag), address);
  return text;
}

std::string to_json(const Kernel& kernel, const RunResult& result) {
  using Json = nlohmann::ordered_json;
  Json buffers = Json::array();
  for (const Binding& binding : kernel.bindings) {
    if (!binding.is_parameter()) continue;
    Json data = Json::array();
    for (const uint32_t bits : result.buffers.at(binding.slot))
      data.push_back(to_json(Literal{binding.element_type, bits}));
    buffers.push_back({{"slot", binding.slot},
                       {"name", binding.name},
                       {"element_type", name_of(binding.element_type)},
                       {"data", std::move(data)}});
  }
  Json traps = Json::array();
  for (const auto& [tag, address] : result.traps)
    traps.push_back({{"tag", tag}, {"address", address}});
  return Json{{"verdict", result.problems.empty() ? "pass" : "fail"},
              {"problems", to_json(result.problems)},
              {"buffers", std::move(buffers)},
              {"traps", std::move(traps)}}
      .dump();
}

}  // namespace uir::kernel
