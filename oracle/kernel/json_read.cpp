#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <nlohmann/json.hpp>

#include "base/text.hpp"
#include "base/undecided.hpp"
#include "kernel/json.hpp"
#include "kernel/names.hpp"
#include "kernel/verify.hpp"

namespace uir::kernel {
namespace {

using Json = nlohmann::json;

/// Bounds the recursion of everything that walks a kernel. Lowering nests far less deeply.
constexpr size_t kMaxBodyDepth = 1000;

class Malformed : public Undecided {
 public:
  using Undecided::Undecided;
};

Json parse_json(std::string_view text) {
  try {
    return Json::parse(text);
  } catch (const Json::exception& error) {
    const std::string_view message = error.what();
    throw Malformed("not JSON: {}", printable(message.substr(message.find("] ") + 2, 300)));
  }
}

/// A part of the document, with the key that complaints call it by.
class Part {
 public:
  Part(const Json& json, std::string_view key) : json_(json), key_(key) {}

  const Json& json() const { return json_; }

  void require(bool holds, std::string_view wanted) const {
    if (holds) return;
    throw Malformed("'{}' must be {}, not {}", key_, wanted,
                    json_.is_structured() ? fmt::format("this {}", json_.type_name())
                                          : printable(json_.dump().substr(0, 60)));
  }

  /// Refuses other keys, since a misspelt optional key would silently change the meaning.
  const Part& object(std::span<const std::string_view> keys) const {
    require(json_.is_object(), "an object");
    for (const auto& item : json_.items()) {
      if (std::ranges::find(keys, item.key()) == keys.end()) {
        throw Malformed("'{}' has no key '{}'; its keys are {}", key_, item.key(),
                        fmt::join(keys, ", "));
      }
    }
    return *this;
  }
  const Part& object(std::initializer_list<std::string_view> keys) const {
    return object(std::span(keys.begin(), keys.size()));
  }

  bool has(const char* key) const { return json_.contains(key) && !json_[key].is_null(); }

  Part operator[](const char* key) const {
    require(json_.is_object(), "an object");
    if (!json_.contains(key)) throw Malformed("'{}' lacks the key '{}'", key_, key);
    return {json_[key], key};
  }

  /// The items of a list under a key, which may be absent.
  std::vector<Part> list(const char* key) const {
    return has(key) ? (*this)[key].items() : std::vector<Part>{};
  }

  std::vector<Part> items() const {
    require(json_.is_array(), "a list");
    std::vector<Part> parts;
    parts.reserve(json_.size());
    for (const Json& item : json_) parts.emplace_back(item, key_);
    return parts;
  }

  /// The contents of {"Tag": contents}. Their key is the tag.
  Part variant() const {
    require(json_.is_object() && json_.size() == 1, "an object with one key");
    return {json_.begin().value(), json_.begin().key()};
  }

  template <class Enum>
  Enum tag() const {
    return Part(Json(key_), "the tag").as<Enum>();
  }

  template <class T>
  T as() const {
    if constexpr (std::is_enum_v<T>) {
      const auto names = spellings<T>();
      const auto found = std::ranges::find(names, as<std::string>());
      if (found == names.end()) require(false, fmt::format("one of {}", fmt::join(names, ", ")));
      return static_cast<T>(found - names.begin());
    } else {
      if constexpr (std::is_same_v<T, bool>) {
        require(json_.is_boolean(), "true or false");
      } else if constexpr (std::is_integral_v<T>) {
        constexpr auto kLow = std::numeric_limits<T>::min();
        constexpr auto kHigh = std::numeric_limits<T>::max();
        const bool fits = json_.is_number_unsigned()
                              ? json_.get<uint64_t>() <= uint64_t{kHigh}
                              : json_.is_number_integer() && json_.get<int64_t>() >= int64_t{kLow};
        if (!fits) require(false, fmt::format("an integer from {} to {}", kLow, kHigh));
      } else {
        require(json_.is_string(), "a string");
      }
      return json_.get<T>();
    }
  }

  /// Leaves the target alone if the key is absent.
  template <class T>
  void optional(const char* key, T& target) const {
    if (has(key)) target = (*this)[key].as<T>();
  }

  uint32_t bits(Type type) const {
    if (type == Type::Bool) return as<bool>();
    if (type == Type::I8) return static_cast<uint32_t>(int32_t{as<int8_t>()});
    if (type == Type::I32) return static_cast<uint32_t>(as<int32_t>());
    if (type != Type::F32) return as<uint32_t>();
    if (json_ == "nan") return 0x7fc00000;
    if (json_ == "inf") return 0x7f800000;
    if (json_ == "-inf") return 0xff800000;
    require(json_.is_number(), R"(a number, "inf", "-inf" or "nan")");
    return std::bit_cast<uint32_t>(json_.get<float>());
  }

 private:
  const Json& json_;
  std::string_view key_;
};

Type value_type(const Part& part, Type type) {
  part.require(type != Type::Void, "Bool, I8, I32, U32 or F32");
  return type;
}

void read_fields(const Part& fields, Op& op) {
  std::vector<std::string_view> keys;
  for_each_field(op, [&]<class Field>(const char* key, Field& field) {
    keys.emplace_back(key);
    if (!std::is_same_v<Field, Axis> || fields.has(key)) field = fields[key].as<Field>();
  });
  if (op.kind == Kind::OpaqueExpr || op.kind == Kind::OpaqueNode) {
    Extension extension;
    fields.optional("extension_id", extension.id);
    for (const Part& byte : fields.list("payload")) extension.payload.push_back(byte.as<uint8_t>());
    op.extension = std::make_shared<Extension>(std::move(extension));
    keys.insert(keys.end(), {"extension_id", "payload"});
  }
  if (!keys.empty() || !fields.json().is_null()) fields.object(keys);
}

Op read_op(const Part& part) {
  part.object({"kind", "operands", "result", "in_range", "label"});
  Op op;
  const Part kind = part["kind"];
  const bool bare = kind.json().is_string();
  const Json nothing;
  const Part fields =
      bare ? Part(nothing, kind.json().get_ref<const std::string&>()) : kind.variant();
  op.kind = bare ? kind.as<Kind>() : fields.tag<Kind>();
  if (op.kind == Kind::BinOpKind) {
    op.bin_op = fields.as<BinOp>();
  } else if (op.kind == Kind::UnOpKind) {
    op.un_op = fields.as<UnOp>();
  } else {
    read_fields(fields, op);
  }
  for (const Part& operand : part.list("operands")) op.operands.push_back(operand.as<uint32_t>());
  part.optional("result", op.result);
  part.optional("in_range", op.in_range);
  part.optional("label", op.label);
  return op;
}

Binding read_binding(const Part& part) {
  part.object({"slot", "element_type", "element_count", "memory_class", "visibility", "name",
               "data", "embedded", "zeroed", "private_to", "slices"});
  Binding binding;
  binding.slot = part["slot"].as<uint32_t>();
  binding.name = part["name"].as<std::string>();
  binding.element_type = value_type(part["element_type"], part["element_type"].as<Type>());
  binding.memory_class = part["memory_class"].as<MemoryClass>();
  binding.visibility = part["visibility"].as<Visibility>();
  for (const Part& value : part.list("data"))
    binding.data.push_back(value.bits(binding.element_type));
  if (part.has("element_count")) {
    binding.element_count = part["element_count"].as<uint32_t>();
  } else if (!binding.data.empty()) {
    binding.element_count = binding.data.size();
  }
  part.optional("embedded", binding.embedded);
  part.optional("zeroed", binding.zeroed);
  part.optional("private_to", binding.private_to);
  if (part.has("slices")) {
    const Part slices = part["slices"];
    slices.require(slices.json().is_object(), "an object");
    for (const auto& item : slices.json().items()) {
      binding.slices[item.key()] = Part(item.value(), "slices").as<uint32_t>();
    }
  }
  return binding;
}

class KernelReader {
 public:
  Reading read(std::string_view text) && {
    attempt([&] {
      const Json document = parse_json(text);
      read_kernel(Part(document, "the kernel"));
    });
    if (result_.problems.empty()) result_.problems = verify(result_.kernel).problems;
    return std::move(result_);
  }

 private:
  template <class Read>
  void attempt(Read read_part, std::string_view subject = "") {
    try {
      read_part();
    } catch (const Malformed& error) {
      result_.problems.push_back({"malformed", place_, fmt::format("{}{}", subject, error.what())});
    }
  }

  void read_kernel(const Part& part) {
    Kernel& kernel = result_.kernel;
    part.object({"id", "bindings", "dispatch", "functions", "body"});
    kernel.id = part["id"].as<std::string>();
    for (size_t k = 0; const Part& binding : part["bindings"].object({"slots"})["slots"].items()) {
      attempt([&] { kernel.bindings.push_back(read_binding(binding)); },
              fmt::format("in bindings.slots[{}], ", k++));
    }
    const Part size = part["dispatch"].object({"workgroup_size"})["workgroup_size"];
    const std::vector<Part> sizes = size.items();
    size.require(sizes.size() == 3, "a list of three sizes");
    for (size_t k = 0; k < 3; ++k) kernel.workgroup_size[k] = sizes[k].as<uint32_t>();
    for (const Part& function : part.list("functions"))
      kernel.functions.push_back(read_function(function));
    place_ = {};
    kernel.body = read_body(part["body"]);
  }

  Function read_function(const Part& part) {
    part.object({"name", "parameters", "result", "body"});
    Function function{part["name"].as<std::string>()};
    place_ = {function.name};
    for (const Part& parameter : part.list("parameters")) {
      const Part type = parameter.object({"id", "type"})["type"];
      function.parameters.push_back({parameter["id"].as<Id>(), value_type(type, type.as<Type>())});
    }
    function.result = part["result"].as<Id>();
    function.body = read_body(part["body"]);
    return function;
  }

  Body read_body(const Part& part) {
    if (place_.body_path.size() > kMaxBodyDepth) {
      throw Undecided("bodies nest more than {} deep, which is our limit", kMaxBodyDepth);
    }
    part.object({"ops", "child_bodies", "literals"});
    Body body;
    for (const Part& literal : part.list("literals")) {
      const Part value = literal.variant();
      const Type type = value_type(literal, value.tag<Type>());
      body.literals.push_back({type, value.bits(type)});
    }
    for (uint32_t k = 0; const Part& op : part["ops"].items()) {
      place_.op_index = k++;
      attempt([&] { body.ops.push_back(read_op(op)); });
    }
    place_.op_index.reset();
    for (uint32_t k = 0; const Part& child : part.list("child_bodies")) {
      place_.body_path.push_back(k++);
      attempt([&] { body.child_bodies.push_back(read_body(child)); });
      place_.body_path.pop_back();
    }
    return body;
  }

  Reading result_;
  Place place_;
};

}  // namespace

Reading read_json(std::string_view text) { return KernelReader().read(text); }

std::vector<uint32_t> read_values(std::string_view text, Type type) {
  const Json document = parse_json(text);
  std::vector<uint32_t> values;
  for (const Part& value : Part(document, "the data").items()) values.push_back(value.bits(type));
  return values;
}

}  // namespace uir::kernel
