#include "suite/folder.hpp"

#include <algorithm>
#include <charconv>
#include <nlohmann/json.hpp>
#include <tuple>

#include "base/files.hpp"
#include "base/text.hpp"
#include "program/data_files.hpp"
#include "suite/derive.hpp"
#include "suite/parallel.hpp"
#include "syntax/statement.hpp"

namespace uir {
namespace {

namespace fs = std::filesystem;

/// A suite keeps its tests in weekN/TOPIC, so its root is at most this far above one's folder.
constexpr int kFolderLevels = 2;

/// What suite.json says.
struct Manifest {
  fs::path root;  ///< Names are relative to this.
  Dialect dialect = Dialect::Draft;
  bool derive = false;
  bool roomy = false;
};

std::optional<int> whole_number(std::string_view text) {
  int number = 0;
  const auto [end, fault] = std::from_chars(text.begin(), text.end(), number);
  if (fault != std::errc() || end != text.end() || number < 0) return std::nullopt;
  return number;
}

Manifest read_manifest(const fs::path& file) {
  Manifest manifest{file.parent_path()};
  try {
    const auto settings = nlohmann::json::parse(decode_text(read_file(file)));
    for (const auto& [key, value] : settings.get_ref<const nlohmann::json::object_t&>()) {
      const auto dialect = dialect_named(value.is_string() ? value.get<std::string>() : "");
      if (key == "dialect" && dialect) {
        manifest.dialect = *dialect;
      } else if ((key == "derive" || key == "roomy") && value.is_boolean()) {
        (key == "derive" ? manifest.derive : manifest.roomy) = value;
      } else {
        throw Undecided("{}: `{}` cannot be {}; see docs/grading.md", file.string(), key,
                        value.dump());
      }
    }
  } catch (const nlohmann::json::exception& error) {
    throw Undecided("{} is not a JSON object: {}", file.string(), error.what());
  }
  return manifest;
}

Manifest manifest_for(const fs::path& folder) {
  fs::path above = folder;
  for (int level = 0; level <= kFolderLevels; ++level, above = above.parent_path()) {
    if (fs::exists(above / "suite.json")) return read_manifest(above / "suite.json");
  }
  // So that tests/week3/run gives its tests the names, and the week, that tests gives them.
  above = folder;
  for (int level = 0; level < kFolderLevels; ++level, above = above.parent_path()) {
    if (week_named(above.filename().string())) return {above.parent_path()};
  }
  return {folder};
}

std::vector<fs::path> test_files(const fs::path& folder) {
  std::vector<fs::path> files;
  for (fs::recursive_directory_iterator at(folder), end; at != end; ++at) {
    // Editors and archivers leave such names as .#add.uir and ._add.uir.
    if (at->path().filename().string().starts_with('.')) {
      at.disable_recursion_pending();
    } else if (at->path().extension() == ".uir" && at->is_regular_file()) {
      files.push_back(at->path());
    }
  }
  return files;
}

Test unread_test(const fs::path& file, const Manifest& manifest) {
  const fs::path relative = file.lexically_relative(manifest.root);
  Test test{.name = fs::path(relative).replace_extension(), .roomy = manifest.roomy, .path = file};
  for (const fs::path& folder : relative.parent_path()) {
    if (const std::optional<int> week = week_named(folder.string())) test.week = week;
  }
  return test;
}

bool is_selected(const Test& test, const Selection& selection) {
  const std::optional<Weeks>& weeks = selection.weeks;
  if (weeks && (!test.week || test.week < weeks->first || test.week > weeks->last)) return false;
  return selection.name_parts.empty() || name_matches(test.name, selection.name_parts);
}

/// Reads what elaboration asks for, so that the rules about paths are written once.
void gather_data_files(Test& test, const Source& source, const Limits& limits) {
  if (source.text().find("url=") == std::string::npos) return;
  const DataLoader folder = folder_loader(test.path.parent_path(), limits);
  const DataLoader keeper = [&](const DataRequest& request) {
    // Downloads wait until the test is judged.
    auto bytes = request.url.starts_with("https://") ? std::nullopt : folder(request);
    if (bytes)
      test.files[request.url].assign(reinterpret_cast<char*>(bytes->data()), bytes->size());
    return bytes;
  };
  try {
    elaborate(source, {.dialect = test.dialect, .limits = limits, .data = keeper});
  } catch (const InvalidProgram&) {
    return;  // Many tests are meant to be.
  } catch (const LimitExceeded&) {
    return;  // Judging will say so, of this test alone.
  }
}

std::optional<Dialect> dialect_declared_by(const Source& source) {
  try {
    return declared_dialect(source);
  } catch (const InvalidProgram&) {
    return std::nullopt;
  }
}

/// Nothing if the suite has no such test in the wanted dialect.
std::optional<Test> read_test(Test test, const Manifest& manifest, const Selection& selection) {
  const Dialect wanted = selection.dialect.value_or(manifest.dialect);
  test.text = read_file(test.path, selection.limits);
  const Source source(test.name, test.text);
  test.dialect = dialect_declared_by(source).value_or(manifest.derive ? manifest.dialect : wanted);
  gather_data_files(test, source, selection.limits);
  if (test.dialect == wanted || selection.as_written) return test;
  if (manifest.derive) {
    // A test that is not in the suite's own dialect is about what only its dialect has.
    if (test.dialect != manifest.dialect) return std::nullopt;
    return derive(test, wanted, selection.limits);
  }
  test.draft_contract = read_header(source).kind == TestKind::Run;
  return test;
}

}  // namespace

fs::path installed_suite() {
  const fs::path prefix = fs::read_symlink("/proc/self/exe").parent_path().parent_path();
  fs::path suite = prefix / "share" / "uir" / "suite";
  if (!fs::is_directory(suite)) {
    throw Undecided("the conformance suite is not at {}: name one with --suite", suite.string());
  }
  return suite;
}

Weeks parse_weeks(const std::string& text) {
  const size_t dash = text.find('-');
  const std::optional<int> first = whole_number(text.substr(0, dash));
  const std::optional<int> last =
      dash == std::string::npos ? first : whole_number(text.substr(dash + 1));
  if (!first || !last || first > last) {
    throw Undecided("`{}` is neither a week, such as 3, nor a span of weeks, such as 1-5", text);
  }
  return {*first, *last};
}

std::optional<int> week_named(std::string_view folder) {
  if (!folder.starts_with("week") && !folder.starts_with("Week")) return std::nullopt;
  return whole_number(folder.substr(std::min(folder.size(), folder.find_first_not_of("-_ ", 4))));
}

bool name_matches(const std::string& name, const std::vector<std::string>& parts) {
  const std::string file = name + ".uir";
  return std::ranges::any_of(
      parts, [&](const std::string& part) { return file.find(part) != std::string::npos; });
}

std::vector<Test> load_suite(const fs::path& place, const Selection& selection) {
  std::error_code fault;
  const fs::path real = fs::canonical(place, fault);
  if (fault) throw Undecided("cannot read the suite {}: {}", place.string(), fault.message());
  const bool whole_folder = fs::is_directory(real);
  const Manifest manifest = manifest_for(whole_folder ? real : real.parent_path());

  std::vector<std::optional<Test>> found;
  for (const fs::path& file : whole_folder ? test_files(real) : std::vector{real}) {
    Test test = unread_test(file, manifest);
    if (is_selected(test, selection)) found.emplace_back(std::move(test));
  }
  for_each_in_parallel(found.size(), 0, [&](size_t k) {
    found[k] = read_test(std::move(*found[k]), manifest, selection);
    return true;
  });

  std::vector<Test> tests;
  for (std::optional<Test>& test : found) {
    if (test) tests.push_back(std::move(*test));
  }
  std::ranges::sort(tests, {}, [](const Test& test) { return std::tie(test.week, test.name); });
  return tests;
}

}  // namespace uir
