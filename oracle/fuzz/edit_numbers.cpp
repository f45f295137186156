#include <algorithm>
#include <set>

#include "fuzz/edits.hpp"

namespace uir::fuzz {
namespace {

/// The list that the draft gives under this key, and the official dialect as the last operand.
Term* list_under(std::string_view key, Statement& statement) {
  const auto found = std::ranges::find(statement.attributes, key, &Attribute::key);
  if (found != statement.attributes.end()) return &found->value;
  const bool last =
      statement.operands.size() > 1 && statement.operands.back().kind == Term::Kind::List;
  return last ? &statement.operands.back() : nullptr;
}

/// Its sizes, extents or trip count.
std::vector<Term*> extents_of(Statement& statement) {
  std::vector<Term*> extents;
  const std::string& op = statement.op;
  if ((op == "buffer" || op == "alloc" || op == "range") && !statement.operands.empty()) {
    extents.push_back(&statement.operands.front());
  } else if (op == "reshape" || op == "expand" || op == "shrink") {
    if (Term* shape = list_under("shape", statement)) {
      for (Term& extent : shape->items) extents.push_back(&extent);
    }
  }
  return extents;
}

enum class Reach : uint8_t { Here, Equals, Multiples };

void change_extent(Statement& statement, int32_t from, int32_t to, Reach reach) {
  std::vector<Term*> numbers = extents_of(statement);
  if (reach == Reach::Multiples && (statement.op == "mul" || statement.op == "mod")) {
    for (Term& stride : statement.operands) numbers.push_back(&stride);
  }
  for (Term* term : numbers) {
    const int32_t number = integer_in(*term).value_or(0);
    const bool multiple = reach == Reach::Multiples && number > 0 && number % from == 0;
    if (number == from || multiple) *term = number_term(int64_t{number / from} * to);
  }
  if (statement.op == "stack" && std::ssize(statement.operands) == from)
    statement.operands.resize(to);
  Term* data =
      statement.op == "buffer" && !numbers.empty() ? list_under("data", statement) : nullptr;
  if (data == nullptr) return;
  const size_t size = integer_in(*numbers[0]).value_or(0);
  data->items.resize(std::min(size, data->items.size()));
}

/// Plainer literals of the same dtype, the plainest first.
std::vector<Term> plainer(const Term& term) {
  const auto literal =
      term.kind == Term::Kind::Word ? parse_literal(term.text, Dialect::Official) : std::nullopt;
  if (!literal) return {};
  std::vector<Bits> choices{0, 1};
  if (literal->dtype == DType::F32) choices = {0, to_bits(1.0F), literal->bits & 0xFFC00000};
  if (literal->dtype == DType::I32) {
    const int32_t number = as_i32(literal->bits);
    choices.insert(choices.end(), {to_bits(-1), to_bits(number < 0 ? -3 : 3)});
    if (number > 0 && number < 64) choices.push_back(number - 1);
  }
  choices.push_back(literal->bits);
  std::vector<Term> terms;
  terms.reserve(choices.size());
  for (const Bits bits : choices) terms.push_back(Term::word(literal_text(literal->dtype, bits)));
  return terms;
}

/// Sets literals `first` to `first + count` of a statement to their choice of this rank.
bool offer_plainer(const Specimen& specimen, size_t at, size_t first, size_t count, size_t rank,
                   const Offer& offer) {
  Listing listing = specimen.listing();
  size_t position = 0;
  bool changed = false;
  for_each_atom(listing.statements[at], [&](Term& term) {
    const std::vector<Term> choices =
        position >= first && position < first + count ? plainer(term) : std::vector<Term>();
    ++position;
    if (rank >= choices.size() || choices[rank].text == term.text) return;
    term = choices[rank];
    changed = true;
  });
  return changed && offer(std::move(listing));
}

}  // namespace

bool resize(const Specimen& specimen, size_t at, const Offer& offer) {
  Statement statement = specimen.listing().statements[at];
  std::set<int32_t, std::greater<>> extents;
  for (const Term* extent : extents_of(statement)) extents.insert(integer_in(*extent).value_or(0));
  if (statement.op == "stack") extents.insert(statement.operands.size());
  for (const int32_t from : extents) {
    if (from < 2) break;
    for (const int32_t to : std::set{1, std::min(2, from - 1), from / 2, from - 1}) {
      for (const Reach reach : {Reach::Multiples, Reach::Equals, Reach::Here}) {
        Listing listing = specimen.listing();
        const std::span<Statement> all = listing.statements;
        for (Statement& other : reach == Reach::Here ? all.subspan(at, 1) : all) {
          change_extent(other, from, to, reach);
        }
        if (offer(std::move(listing))) return true;
      }
    }
  }
  return false;
}

bool simplify_literals(const Specimen& specimen, size_t at, const Offer& offer) {
  constexpr size_t kMostChoices = 6;
  constexpr size_t kMostPieces = 16;
  const Statement& statement = specimen.listing().statements[at];
  size_t atoms = 0;
  for_each_atom(statement, [&](const Term& /*term*/) { ++atoms; });
  // Long data goes in runs, and only to zero.
  const size_t run = (atoms + kMostPieces - 1) / kMostPieces;
  for (size_t first = 0; first < atoms; first += run) {
    for (size_t rank = 0; rank < (run == 1 ? kMostChoices : 1); ++rank) {
      if (offer_plainer(specimen, at, first, run, rank, offer)) return true;
    }
  }
  return false;
}

}  // namespace uir::fuzz
