// Buffers, with their data, and allocs.

#include <algorithm>

#include "base/sha256.hpp"
#include "base/text.hpp"
#include "elaborate/pending_hashes.hpp"
#include "elaborate/type_rules.hpp"
#include "syntax/characters.hpp"

namespace uir::type_rules {
namespace {

constexpr DTypes kStoredTypes{DType::Bool, DType::I8, DType::I32, DType::F32};

int64_t storage_size(const Arguments& args) {
  args.expect(1);
  const int64_t size = args.number(0);
  if (size < 1) throw diagnose(Rule::BadAttribute, args.at(0), "a size is at least 1");
  return size;
}

std::vector<std::byte> listed_data(const Arguments& args, std::span<const Literal> items,
                                   DType dtype, int64_t size) {
  if (std::ssize(items) != size) {
    throw diagnose(Rule::BadData, args.at_list(), "the buffer has {}, but its data has {}",
                   counted(size, "element"), items.size());
  }
  Buffer contents{.dtype = dtype, .bytes = std::vector<std::byte>(size * size_of(dtype))};
  for (size_t at = 0; at < items.size(); ++at) {
    const auto [given, bits] = items[at];
    if (given != (dtype == DType::I8 ? DType::I32 : dtype)) {
      throw diagnose(Rule::BadData, args.at_item(at), "the buffer is {}, but {} is {}",
                     name_of(dtype), literal_text(given, bits), name_of(given))
          .advise(dtype == DType::F32 ? "write an f32 with a point, as in 1.0" : "");
    }
    if (dtype == DType::I8 && !Interval::whole(dtype).contains(as_i32(bits))) {
      throw diagnose(Rule::LiteralRange, args.at_item(at), "{} does not fit in an i8",
                     as_i32(bits));
    }
    contents.set(at, bits);
  }
  return std::move(contents.bytes);
}

bool is_plain_path(std::string_view path) {
  char previous = '/';
  for (const char c : path) {
    const bool inner = previous != '/' && (c == '.' || c == '-' || c == '/');
    if (!is_name_character(c) && !inner) return false;
    previous = c;
  }
  return previous != '/';
}

DataRequest data_request(const Arguments& args) {
  DataRequest request{args.word("url"), args.word("sha256")};
  const auto is_hex = [](char c) { return is_digit(c) || (c >= 'a' && c <= 'f'); };
  if (request.sha256.size() != 64 || !std::ranges::all_of(request.sha256, is_hex)) {
    throw diagnose(Rule::DataFile, args.at("sha256"), "a sha256 is 64 lowercase hex digits");
  }
  if (!request.url.starts_with("https://") && !is_plain_path(request.url)) {
    const bool leaves =
        request.url.starts_with('/') || request.url.find("../") != std::string::npos;
    throw diagnose(Rule::DataFile, args.at("url"),
                   leaves ? "this path leaves the program's folder"
                          : "a url is https://... or a path below the program's folder")
        .advise("a path is names of letters, digits, `_`, `.` and `-`, joined by `/`");
  }
  return request;
}

std::vector<std::byte> fetch_data(const Arguments& args, const DataRequest& request) {
  const DataLoader& loader = args.scope.options.data;
  if (!loader) throw Undecided("the data file {} was not given with the program", request.url);
  std::optional<std::vector<std::byte>> bytes;
  try {
    bytes = loader(request);
  } catch (const DataRefused& refused) {
    throw diagnose(Rule::DataFile, args.at("url"), refused.reason);
  }
  if (!bytes) {
    throw diagnose(Rule::DataFile, args.at("url"), "there is no file {} in the program's folder",
                   request.url);
  }
  return std::move(*bytes);
}

void check_data(const Arguments& args, const DataRequest& request, std::span<const std::byte> bytes,
                DType dtype, int64_t size) {
  if (const std::string found = sha256(bytes); found != request.sha256) {
    throw diagnose(Rule::DataFile, args.at("sha256"), "wrong hash: {} has the sha256 {}",
                   request.url, found);
  }
  if (bytes.size() != size * size_of(dtype)) {
    throw diagnose(Rule::DataFile, args.at("url"), "wrong size: {} has {}, but {} of {} take {}",
                   request.url, counted(bytes.size(), "byte"), counted(size, "element"),
                   name_of(dtype), size * size_of(dtype));
  }
  if (dtype == DType::Bool && std::ranges::max(bytes) > std::byte{1}) {
    throw diagnose(Rule::DataFile, args.at("url"), "{} has a byte other than a bool's 0 or 1",
                   request.url);
  }
}

NodeId buffer_from_file(Arguments& args, uint32_t slot, DType dtype, int64_t size) {
  const DataRequest request = data_request(args);
  std::vector<std::byte> bytes = fetch_data(args, request);
  PendingHashes* const pending = args.scope.pending_hashes;
  // Only where the hash is all that can be wrong.
  const bool can_wait = pending != nullptr && bytes.size() >= PendingHashes::kSmallestFile &&
                        bytes.size() == size * size_of(dtype) && dtype != DType::Bool;
  if (!can_wait) check_data(args, request, bytes, dtype, size);
  const NodeId node = args.graph.buffer(slot, dtype, size, std::move(bytes));
  if (can_wait) pending->add(args.graph.data(node), request.sha256);
  return node;
}

}  // namespace

NodeId buffer(Arguments& args) {
  const bool listed = args.official() ? args.count() == 2 : args.has("data");
  const std::vector<Literal> items = listed ? args.literals("data") : std::vector<Literal>{};
  const int64_t size = storage_size(args);
  const DType dtype = args.dtype(kStoredTypes);
  const uint32_t slot = checked_slot(args.number("slot"));
  const bool from_file = args.has("url") || args.has("sha256");
  if (listed && from_file) {
    throw diagnose(Rule::BadData, args.at_list(), "a buffer's data is a list or a file, not both");
  }
  if (from_file) return buffer_from_file(args, slot, dtype, size);
  std::vector<std::byte> data;
  if (listed) data = listed_data(args, items, dtype, size);
  return args.graph.buffer(slot, dtype, size, std::move(data));
}

NodeId alloc(Arguments& args) {
  const int64_t size = storage_size(args);
  return args.graph.alloc(args.dtype(kStoredTypes), size);
}

}  // namespace uir::type_rules
