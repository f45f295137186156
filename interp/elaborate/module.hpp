#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "ir/graph.hpp"
#include "syntax/diagnostic.hpp"
#include "syntax/source.hpp"

namespace uir {

/// One statement, and the node that it names.
struct Binding {
  Span statement;
  uint32_t name_length = 0;
  NodeId node = kNoNode;

  /// Without its `%`.
  Span name() const { return {statement.offset + 1, name_length}; }
};

/// A file whose statements are each well typed, as a graph that remembers where it came from.
struct Module {
  Source source;
  Graph graph;
  std::vector<Binding> bindings;  ///< In file order.

  Dialect dialect() const { return graph.dialect(); }

  /// The node as written, or kNoNode. Takes time in proportion to the file.
  NodeId find(std::string_view name) const;
  std::unordered_map<std::string_view, NodeId> nodes_by_name() const;
  std::string_view name_of(const Binding& binding) const { return source.text(binding.name()); }
  /// Without its `%`; empty for a literal or a step of an expansion. Copies made by inlining share
  /// their original's name.
  std::string_view name_of(NodeId node) const;
  /// For a message: `%sum`, `3`, or `the mul in %diff`.
  std::string describe(NodeId node) const;
  /// `%i, %j and %k`
  std::string describe(Nodes nodes) const;
  /// `f32[2 3]`, `f32[4] memory`, `an effect`.
  std::string describe_type(NodeId node) const;

  /// The statement that the node came from.
  Location locate(NodeId node) const;
  uint32_t line_of(NodeId node) const;
  /// Adds a note for each range that the node has open.
  Diagnostic with_open_ranges(Diagnostic error, NodeId node) const;
};

/// A buffer's `url=` and `sha256=`. The url is `https://...` or a well-formed relative path.
struct DataRequest {
  std::string url;
  std::string sha256;
};

/// A loader throws this for a file that the program may not name, which makes it invalid.
struct DataRefused {
  std::string reason;
};

/// Gives a data file's bytes, which elaboration holds against the hash and the size. Nothing means
/// that there is no such file and the program is invalid; Undecided is for a failed download.
using DataLoader = std::function<std::optional<std::vector<std::byte>>(const DataRequest&)>;

struct LoadOptions {
  /// Unless given, that of a `# dialect:` comment, or else the draft.
  std::optional<Dialect> dialect;
  Limits limits;
  /// Without one, a program that needs a data file is Undecided.
  DataLoader data;
  /// Names, without `%`, to schedule even if only an unused call needs them.
  std::vector<std::string> keep;

  Dialect dialect_of(const Source& source) const;
};

/// Reads the file and checks each statement. Throws InvalidProgram with every independent error.
Module elaborate(Source source, const LoadOptions& options = {});

}  // namespace uir
