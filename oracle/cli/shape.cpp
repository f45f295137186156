#include <sstream>

#include "base/files.hpp"
#include "base/text.hpp"
#include "cli/commands.hpp"
#include "cli/program_options.hpp"
#include "report/json.hpp"
#include "shape_request/answer.hpp"

namespace uir::cli {
namespace {

using nlohmann::json;

/// `2,3,SYMBOLIC` or `[2 3 SYMBOLIC]`. What is no number stays a string, for the oracle to judge.
json extent_list(std::string text) {
  std::ranges::replace_if(
      text, [](char c) { return c == ',' || c == '[' || c == ']'; }, ' ');
  json list = json::array();
  std::istringstream words(text);
  for (std::string word; words >> word;) {
    const json number = json::parse(word, nullptr, false);
    list.push_back(number.is_number() ? number : json(word));
  }
  return list;
}

std::string argument_or_input(const std::string& argument) {
  return argument == "-" ? decode_text(read_file("-")) : argument;
}

/// Every action has `--json`, and the same exit codes.
class ShapeOutput {
 public:
  explicit ShapeOutput(CommandLine& line) {
    line.flag("--json", json_, "Print the answer as JSON");
  }

  bool is_json() const { return json_; }

  /// `text` words an answer that is no decline.
  template <class Text>
  int print(const json& answer, Text text) const {
    const bool declined = answer.contains("decline");
    if (json_) {
      fmt::print("{}\n", json_line(answer));
    } else if (declined) {
      fmt::print(stderr, "declined: {}: {}\n", answer["decline"].get<std::string>(),
                 answer["message"].get<std::string>());
    } else {
      fmt::print("{}\n", text(answer));
    }
    if (declined) return kExitInvalid;
    return answer.value("consistent", true) ? kExitPass : kExitFail;
  }

 private:
  bool json_ = false;
};

int shape_encode(CommandLine& line) {
  std::string expression;
  line.required("EXPR", expression, "Such as 'div(extent(0,last),const(2))', or - to read it");
  ShapeOutput output(line);
  line.parse();
  const json request{{"action", "encode"}, {"expr", argument_or_input(expression)}};
  return output.print(shape::answer(request),
                      [](const json& answer) { return answer["hex"].get<std::string>(); });
}

int shape_decode(CommandLine& line) {
  std::vector<std::string> bytes;
  std::string level;
  line.required("HEX", bytes, "Such as 02 00 FF, or - to read them");
  line.choice("--level", level, {"dim", "shape"}, "The decoder; by default that of the first tag");
  ShapeOutput output(line);
  line.parse();
  json request{{"action", "decode"},
               {"hex", argument_or_input(fmt::format("{}", fmt::join(bytes, " ")))}};
  if (!level.empty()) request["level"] = level;
  return output.print(shape::answer(request),
                      [](const json& answer) { return answer["expr"].get<std::string>(); });
}

int shape_eval(CommandLine& line) {
  std::string expression;
  std::vector<std::string> operands;
  std::optional<std::string> params;
  std::optional<std::string> declared;
  bool hex = false;
  bool as_shape = false;
  line.required("EXPR", expression, "Such as 'extent(x,last)', or - to read it");
  line.flag("--hex", hex, "EXPR is the wire form");
  line.option("--operand", operands, "The next operand's shape: 2,3 or x=4,SYMBOLIC or scalar");
  line.option("--params", params, "Such as 7,5");
  line.flag("--as-shape", as_shape, "Read EXPR as the rule for an output's shape");
  line.option("--declared", declared, "The same, and fail unless this shape is consistent with it");
  ShapeOutput output(line);
  line.parse();

  const auto shape_of = [](const std::string& text) {
    return extent_list(text == "scalar" ? "" : text);
  };
  json request{{"action", "eval"},
               {hex ? "hex" : "expr", argument_or_input(expression)},
               {"as_shape", as_shape}};
  for (const std::string& operand : operands) {
    const size_t equals = operand.find('=');
    const bool named = equals != std::string::npos;
    request["operands"].push_back({{"name", named ? operand.substr(0, equals) : ""},
                                   {"shape", shape_of(operand.substr(named ? equals + 1 : 0))}});
  }
  if (params) request["params"] = extent_list(*params);
  if (declared) request["declared"] = shape_of(*declared);
  return output.print(shape::answer(request), [](const json& answer) {
    std::string text = answer.contains("gap") ? "gap" : answer["value"].dump();
    std::erase(text, '"');
    if (!answer.contains("consistent")) return text;
    return text + (answer["consistent"] == true ? ": consistent" : ": not the declared shape");
  });
}

int shape_check(CommandLine& line) {
  std::string file;
  line.required("FILE", file, "A .uir program, or - for standard input");
  ProgramOptions options(line);
  ShapeOutput output(line);
  line.parse();

  const auto text = [&](const json& answer) {
    std::string lines;
    for (const json& mismatch : answer["mismatches"]) {
      lines +=
          fmt::format("{}:{}: {}: {}\n", file, mismatch["line"].get<int>(),
                      mismatch["node"].get<std::string>(), mismatch["message"].get<std::string>());
    }
    return fmt::format("{}{}: {} held against their rules", lines, lines.empty() ? "pass" : "fail",
                       counted(answer["nodes"], "node"));
  };
  try {
    return output.print(shape::answer_for(options.load(file)), text);
  } catch (const InvalidProgram& invalid) {
    if (!output.is_json()) return report_invalid(invalid.diagnostics, file);
    return output.print(shape::answer_for(invalid), text);
  }
}

}  // namespace

int shape_command(CommandLine& line) {
  constexpr Command kActions[] = {
      {"encode", "Print an expression's canonical bytes", shape_encode},
      {"decode", "Print the expression that bytes stand for", shape_decode},
      {"eval", "Evaluate an expression or a rule on operand shapes", shape_eval},
      {"check", "Hold each node of a program against its op's shape rule", shape_check},
  };
  return line.dispatch(kActions);
}

}  // namespace uir::cli
