#include "kernel/history.hpp"

namespace uir::kernel {

std::optional<History::Conflict> History::record(const Event& event, Touch touch) {
  std::optional<Conflict> conflict;
  const auto hold_against = [&](const Event& earlier, Touch how) {
    const bool commute = how == touch && touch != Touch::Write;
    if (!conflict && !commute && !earlier.actor.precedes(event.actor)) conflict = {earlier, how};
  };
  hold_against(write_, Touch::Write);
  for (const Event& read : reads_) hold_against(read, Touch::Read);
  for (const Event& atomic : atomics_) hold_against(atomic, Touch::Atomic);

  if (touch == Touch::Write) {
    write_ = event;
    return conflict;
  }
  for (Event& witness : touch == Touch::Read ? reads_ : atomics_) {
    if (witness.actor.precedes(event.actor)) {
      witness = event;
      break;
    }
  }
  return conflict;
}

}  // namespace uir::kernel
