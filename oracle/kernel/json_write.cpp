#include <fmt/format.h>

#include <bit>
#include <cmath>
#include <nlohmann/json.hpp>

#include "kernel/json.hpp"
#include "kernel/names.hpp"

namespace uir::kernel {
namespace {

using Ordered = nlohmann::ordered_json;

Ordered tagged(std::string_view tag, Ordered contents) {
  Ordered object;
  object[std::string(tag)] = std::move(contents);
  return object;
}

Ordered kind_json(const Op& op) {
  Ordered fields;
  if (op.kind == Kind::BinOpKind || op.kind == Kind::UnOpKind) fields = title_of(op);
  for_each_field(op, [&]<class Field>(const char* key, const Field& field) {
    if constexpr (std::is_enum_v<Field>) {
      fields[key] = name_of(field);
    } else {
      fields[key] = field;
    }
  });
  if (op.extension && (op.kind == Kind::OpaqueExpr || op.kind == Kind::OpaqueNode)) {
    if (op.kind == Kind::OpaqueExpr) fields["extension_id"] = op.extension->id;
    fields["payload"] = op.extension->payload;
  }
  return fields.is_null() ? Ordered(name_of(op.kind)) : tagged(name_of(op.kind), std::move(fields));
}

Ordered op_json(const Op& op) {
  Ordered object;
  object["kind"] = kind_json(op);
  object["operands"] = op.operands;
  object["result"] = op.result == kNoResult ? Ordered() : Ordered(op.result);
  if (op.in_range) object["in_range"] = true;
  if (!op.label.empty()) object["label"] = op.label;
  return object;
}

Ordered binding_json(const Binding& binding) {
  Ordered object;
  object["slot"] = binding.slot;
  object["element_type"] = name_of(binding.element_type);
  object["element_count"] = binding.element_count ? Ordered(*binding.element_count) : Ordered();
  object["memory_class"] = name_of(binding.memory_class);
  object["visibility"] = name_of(binding.visibility);
  object["name"] = binding.name;
  if (binding.embedded) object["embedded"] = true;
  if (!binding.zeroed) object["zeroed"] = false;
  if (!binding.private_to.empty()) object["private_to"] = binding.private_to;
  if (!binding.slices.empty()) object["slices"] = binding.slices;
  if (!binding.data.empty()) {
    Ordered& data = object["data"];
    for (const uint32_t bits : binding.data)
      data.push_back(to_json(Literal{binding.element_type, bits}));
  }
  return object;
}

/// Lays out the structure by hand, because a pretty-printer would spend eight lines on an op.
class JsonLayout {
 public:
  std::string print(const Kernel& kernel) && {
    text_ = fmt::format("{{\"id\":{},\n \"bindings\":{{\"slots\":", Ordered(kernel.id).dump());
    list(kernel.bindings, 2,
         [&](const Binding& binding) { text_ += binding_json(binding).dump(); });
    text_ += fmt::format("}},\n \"dispatch\":{{\"workgroup_size\":[{}]}},\n ",
                         fmt::join(kernel.workgroup_size, ","));
    if (!kernel.functions.empty()) {
      text_ += "\"functions\":";
      list(kernel.functions, 2, [&](const Function& function) { print(function); });
      text_ += ",\n ";
    }
    text_ += "\"body\":";
    print(kernel.body, 2);
    text_ += "}\n";
    return std::move(text_);
  }

 private:
  template <class Item, class Print>
  void list(const std::vector<Item>& items, size_t indent, Print print_item) {
    text_ += '[';
    for (const Item& item : items) {
      text_ += &item == items.data() ? "\n" : ",\n";
      text_.append(indent, ' ');
      print_item(item);
    }
    text_ += ']';
  }

  void print(const Function& function) {
    Ordered parameters = Ordered::array();
    for (const Parameter& parameter : function.parameters) {
      parameters.push_back({{"id", parameter.id}, {"type", name_of(parameter.type)}});
    }
    text_ += fmt::format(R"({{"name":{},"parameters":{},"result":{},"body":)",
                         Ordered(function.name).dump(), parameters.dump(), function.result);
    print(function.body, 4);
    text_ += '}';
  }

  void print(const Body& body, size_t indent) {
    Ordered literals = Ordered::array();
    for (const Literal literal : body.literals) {
      literals.push_back(tagged(name_of(literal.type), to_json(literal)));
    }
    text_ += fmt::format(R"({{"literals":{},"ops":)", literals.dump());
    list(body.ops, indent, [&](const Op& op) { text_ += op_json(op).dump(); });
    text_ += ",\"child_bodies\":";
    list(body.child_bodies, indent, [&](const Body& child) { print(child, indent + 2); });
    text_ += '}';
  }

  std::string text_;
};

}  // namespace

std::string to_json(const Kernel& kernel) { return JsonLayout().print(kernel); }

nlohmann::ordered_json to_json(Literal literal) {
  if (literal.type == Type::Bool) return literal.bits != 0;
  if (literal.type == Type::U32) return literal.bits;
  if (literal.type != Type::F32) return static_cast<int32_t>(literal.bits);
  const auto value = std::bit_cast<float>(literal.bits);
  return std::isfinite(value) ? Ordered(double{value}) : Ordered(to_text(literal));
}

nlohmann::ordered_json to_json(std::span<const Problem> problems) {
  Ordered list = Ordered::array();
  for (const auto& [code, place, message] : problems) {
    Ordered& object = list.emplace_back();
    object["code"] = code;
    if (!place.function.empty()) object["function"] = place.function;
    object["body_path"] = place.body_path;
    object["op_index"] = place.op_index ? Ordered(*place.op_index) : Ordered();
    object["message"] = message;
  }
  return list;
}

}  // namespace uir::kernel
