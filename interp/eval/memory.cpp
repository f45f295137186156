#include "eval/memory.hpp"

#include <algorithm>

namespace uir::eval {

Memory::Memory(const Graph& graph, std::span<const Buffer> buffers, Budget& budget)
    : graph_(graph), budget_(budget), scalars_(graph.size()) {
  for (const Buffer& buffer : buffers) given_[buffer.slot] = &buffer;
}

const Block& Memory::block(NodeId node) {
  if (is_version(graph_.op(node)) && !holds(node)) share(node, initial_contents(node));
  return blocks_.at(node);
}

Bits* Memory::writable(NodeId storage) {
  const Block& current = block(storage);
  if (current.use_count() == 1) return current.get();
  const int64_t size = graph_.elements(storage);
  budget_.spend(size);
  Block copy = budget_.allocate(size, Contents::Anything);
  std::copy_n(current.get(), size, copy.get());
  return (blocks_[storage] = std::move(copy)).get();
}

Bits* Memory::create(NodeId value) {
  Block created = budget_.allocate(graph_.elements(value), Contents::Anything);
  return (blocks_[value] = std::move(created)).get();
}

Block Memory::initial_contents(NodeId storage) {
  const DType dtype = graph_.dtype(storage);
  const size_t size = graph_.elements(storage);
  std::span<const std::byte> bytes;
  if (graph_.op(storage) == Op::Buffer) {
    bytes = graph_.data(storage);
    if (const auto given = given_.find(graph_.slot(storage)); given != given_.end()) {
      if (given->second->dtype != dtype || given->second->size() != size) {
        throw Undecided("the contents given for slot {} are not of type {}", given->first,
                        type_text(dtype, graph_.shape(storage)));
      }
      bytes = given->second->bytes;
    }
  }
  if (!bytes.empty() && size_of(dtype) == sizeof(Bits)) {
    // Borrowed: with no owner its use count is never 1, so it is copied before any write.
    return {Block(), reinterpret_cast<Bits*>(const_cast<std::byte*>(bytes.data()))};
  }
  Block contents = budget_.allocate(size, Contents::Zeros);
  std::ranges::transform(bytes, contents.get(), [](std::byte element) {
    return to_bits(int32_t{static_cast<int8_t>(element)});
  });
  return contents;
}

}  // namespace uir::eval
