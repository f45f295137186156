// `compiler run FILE`, for scalar i32 and bool.
#include <cstdint>
#include <cstdio>
#include <fstream>
#include <map>
#include <sstream>
#include <stdexcept>
#include <vector>

struct Value {
  char type;  // i or b
  int64_t number;
};

// The op's value; an assert's is whether it holds.
Value evaluate(const std::string& op, const std::vector<Value>& operands) {
  std::string types;
  for (const Value& operand : operands) types += operand.type;
  if (op == "const" && types.size() == 1) return operands[0];
  if (op == "where" && (types == "bii" || types == "bbb")) return operands[2 - operands[0].number];
  if (types == "ii" || types == "bb") {
    const int64_t a = operands[0].number, b = operands[1].number;
    if (op == "xor") return {types[0], a ^ b};
    if (op == "assert") return {'b', a == b};
    if (op == "add" && types == "ii") return {'i', static_cast<int32_t>(a + b)};
    if (op == "mul" && types == "ii") return {'i', static_cast<int32_t>(a * b)};
    if (op == "max" && types == "ii") return {'i', a < b ? b : a};
    if (op == "cmplt" && types == "ii") return {'b', a < b};
  }
  throw std::invalid_argument(op + " does not take these operands");
}

std::string first_failed_assert(std::istream& file) {
  std::map<std::string, Value> values{{"true", {'b', 1}}, {"false", {'b', 0}}};
  std::string failed;
  for (std::string line; std::getline(file, line);) {
    line = line.substr(0, line.find('#'));
    for (char& c : line) c = c == '=' ? ' ' : c;
    std::istringstream words(line);
    std::string name, op;
    if (!(words >> name >> op)) continue;
    std::vector<Value> operands;
    for (std::string word; words >> word;) {
      operands.push_back(values.count(word) ? values[word] : Value{'i', std::stoi(word)});
    }
    const Value value = evaluate(op, operands);
    if (op != "assert") values[name] = value;
    if (op == "assert" && value.number == 0 && failed.empty()) failed = name;
  }
  return failed;
}

int main(int argc, char** argv) {
  try {
    std::ifstream file(argv[argc - 1]);
    const std::string failed = first_failed_assert(file);
    if (failed.empty()) return 0;
    std::fprintf(stderr, "assert failed: %s\n", failed.c_str());
    return 1;
  } catch (const std::logic_error& error) {
    std::fprintf(stderr, "invalid: %s\n", error.what());
    return 2;
  }
}
