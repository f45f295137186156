#include "suite/test.hpp"

#include "suite/folder.hpp"

namespace uir {
namespace {

Expectation expectation_by_name(const std::string& name) {
  const std::string last = std::filesystem::path(name).filename();
  if (last.starts_with("rejected_")) return Expectation::Invalid;
  if (last.starts_with("mismatch_")) return Expectation::AssertFail;
  return last.starts_with("overbudget_") ? Expectation::OverBudget : Expectation::Pass;
}

}  // namespace

Header Test::header() const {
  Header header = read_header(Source(name, text));
  if (!header.kind && dialect == Dialect::Official) {
    header.kind = TestKind::Run;
    header.expect = expectation_by_name(name);
  }
  return header;
}

std::string Test::topic() const {
  const std::string folder = std::filesystem::path(name).parent_path().filename();
  return week_named(folder) ? "" : folder;
}

}  // namespace uir
