#include "shape_request/answer.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "program/program.hpp"
#include "report/json.hpp"
#include "shape/check.hpp"
#include "shape/codec.hpp"
#include "shape/evaluate.hpp"
#include "shape/notation.hpp"
#include "shape/rules.hpp"

namespace uir::shape {
namespace {

using nlohmann::json;

constexpr std::string_view kSymbolicName = "SYMBOLIC";

void allow_fields(const json& object, std::initializer_list<std::string_view> names) {
  for (const auto& item : object.items()) {
    if (std::ranges::count(names, item.key()) > 0) continue;
    throw BadRequest("`{}` is not one of the fields here: {}", printable(item.key().substr(0, 40)),
                     fmt::join(names, ", "));
  }
}

const std::string& text_field(const json& object, const char* name) {
  if (!object.contains(name) || !object[name].is_string()) {
    throw BadRequest("`{}` must be a string", name);
  }
  return object[name].get_ref<const std::string&>();
}

const json& list_field(const json& object, const char* name) {
  if (!object.contains(name) || !object[name].is_array()) {
    throw BadRequest("`{}` must be a list", name);
  }
  return object[name];
}

Extents read_numbers(const json& list, std::string_view field, bool allow_symbolic) {
  Extents numbers;
  for (const json& entry : list) {
    const bool too_large = entry.is_number_unsigned() && entry.get<uint64_t>() > INT64_MAX;
    if (entry.is_number_integer() && !too_large) {
      numbers.push_back(entry.get<int64_t>());
    } else if (allow_symbolic && entry == kSymbolicName) {
      numbers.push_back(kSymbolic);
    } else {
      throw BadRequest("`{}` takes only 64-bit integers{}", field,
                       allow_symbolic ? " and SYMBOLIC" : "");
    }
  }
  return numbers;
}

struct NamedInputs : Inputs {
  std::vector<std::string> roles;
};

NamedInputs read_inputs(const json& request) {
  NamedInputs inputs;
  if (request.contains("params")) {
    inputs.params = read_numbers(list_field(request, "params"), "params", false);
  }
  if (!request.contains("operands")) return inputs;
  for (const json& operand : list_field(request, "operands")) {
    const bool named = operand.is_object();
    if (!named && !operand.is_array()) {
      throw BadRequest("each of `operands` must be a list, or an object with `name` and `shape`");
    }
    if (named) allow_fields(operand, {"name", "shape"});
    inputs.roles.push_back(named ? text_field(operand, "name") : "");
    inputs.operands.push_back(
        read_numbers(named ? list_field(operand, "shape") : operand, "operands", true));
  }
  return inputs;
}

Expression read_blob(const json& request) {
  const std::string& hex = text_field(request, "hex");
  if (!request.contains("level")) return decode(from_hex(hex));
  const std::string& level = text_field(request, "level");
  if (level == "dim") return decode_dim(from_hex(hex));
  if (level == "shape") return decode_shape(from_hex(hex));
  throw BadRequest("`level` must be dim or shape");
}

json both_forms(const Expression& expression) {
  const std::string hex = to_hex(encode(expression));
  return {{"level", std::holds_alternative<Dim>(expression) ? "dim" : "shape"},
          {"expr", to_text(expression)},
          {"hex", hex}};
}

template <class Value>
json value_or_gap(const std::optional<Value>& value) {
  return value ? json{{"value", *value}} : json{{"gap", true}};
}

json value_with_symbols(const Extents& shape) {
  json extents = json::array();
  for (const int64_t extent : shape) {
    extents.push_back(extent == kSymbolic ? json(kSymbolicName) : json(extent));
  }
  return {{"value", extents}};
}

json answer_encode(const json& request) {
  allow_fields(request, {"action", "expr", "operands"});
  return both_forms(parse(text_field(request, "expr"), read_inputs(request).roles));
}

json answer_decode(const json& request) {
  allow_fields(request, {"action", "hex", "level"});
  return both_forms(read_blob(request));
}

json answer_eval(const json& request) {
  allow_fields(request,
               {"action", "expr", "hex", "level", "operands", "params", "as_shape", "declared"});
  if (request.contains("expr") == request.contains("hex")) {
    throw BadRequest("give either `expr` or `hex`");
  }
  if (request.contains("expr") && request.contains("level")) {
    throw BadRequest("`level` goes with `hex`, not with `expr`");
  }
  if (request.contains("as_shape") && !request["as_shape"].is_boolean()) {
    throw BadRequest("`as_shape` must be true or false");
  }
  const NamedInputs inputs = read_inputs(request);
  const Expression expression = request.contains("hex")
                                    ? read_blob(request)
                                    : parse(text_field(request, "expr"), inputs.roles);
  if (request.contains("declared")) {
    const Extents declared = read_numbers(list_field(request, "declared"), "declared", true);
    const auto computed = output_shape(expression, inputs);
    json result = value_or_gap(computed);
    result["consistent"] = consistent(declared, computed);
    return result;
  }
  if (request.value("as_shape", false)) return value_or_gap(output_shape(expression, inputs));
  return std::visit(
      Match{[&](const Dim& dim) { return value_or_gap(eval_dim(dim, inputs)); },
            [&](const ShapeExpr& shape) { return value_or_gap(eval_shape(shape, inputs)); },
            [&](const OpRule& rule) { return value_with_symbols(eval_rule(rule, inputs)); }},
      expression);
}

json answer_check(const json& request, const Limits& limits) {
  allow_fields(request, {"action", "program", "dialect"});
  LoadOptions options{.limits = limits};
  if (request.contains("dialect")) {
    options.dialect = dialect_named(text_field(request, "dialect"));
    if (!options.dialect) throw BadRequest("`dialect` must be draft or official");
  }
  try {
    return answer_for(load_program(Source("program", text_field(request, "program")), options));
  } catch (const InvalidProgram& invalid) {
    return answer_for(invalid);
  }
}

json declined(const Decline& decline) {
  json result{{"decline", decline.name()}, {"message", decline.what()}};
  for (const auto& [field, number] : decline.payload()) result[std::string(field)] = number;
  return result;
}

}  // namespace

json answer_for(const Module& program) {
  const CheckResult result = check(program);
  json mismatches = json::array();
  for (const Mismatch& mismatch : result.mismatches) {
    mismatches.push_back({{"node", program.describe(mismatch.node)},
                          {"line", program.line_of(mismatch.node)},
                          {"message", mismatch.message}});
  }
  return {{"consistent", mismatches.empty()}, {"nodes", result.nodes}, {"mismatches", mismatches}};
}

json answer_for(const InvalidProgram& invalid) {
  return {{"decline", "InvalidProgram"},
          {"message", printable(invalid.what())},
          {"diagnostics", invalid.diagnostics}};
}

json answer(const json& request, const Limits& limits) {
  if (!request.is_object()) throw BadRequest("the request must be a JSON object");
  const std::string& action = text_field(request, "action");
  try {
    if (action == "encode") return answer_encode(request);
    if (action == "decode") return answer_decode(request);
    if (action == "eval") return answer_eval(request);
    if (action == "check") return answer_check(request, limits);
  } catch (const Decline& decline) {
    return declined(decline);
  }
  throw BadRequest("`action` must be encode, decode, eval or check");
}

}  // namespace uir::shape
