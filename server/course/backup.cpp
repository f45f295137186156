#include "course/backup.hpp"

#include <fcntl.h>
#include <sys/file.h>

#include "common/sql.hpp"
#include "sandbox/descriptor.hpp"

namespace uir::server {
namespace {

namespace fs = std::filesystem;
using sandbox::Descriptor;
using sandbox::must;

void copy_snapshot(const fs::path& database, const fs::path& copy) {
  Sql source = open_for_reading(database);
  execute(source, "VACUUM INTO ?", copy.string());
  Sql written = open_for_reading(copy);
  const auto verdict = select<std::string>(written, "PRAGMA quick_check");
  if (verdict != "ok") throw Undecided("the copy is damaged: {}", verdict);
}

void replace_with_snapshot(const fs::path& database, const fs::path& target) {
  // A fixed name, so that the next backup clears away what a killed one left.
  const fs::path partial = target.string() + ".partial";
  const Descriptor file(
      must(open(partial.c_str(), O_CREAT | O_WRONLY | O_NOFOLLOW | O_CLOEXEC, 0600),
           "create " + partial.string()));
  if (flock(file.get(), LOCK_EX | LOCK_NB) != 0) throw Undecided("another backup is writing it");
  try {
    must(ftruncate(file.get(), 0), "empty " + partial.string());
    copy_snapshot(database, partial);
    must(fsync(file.get()), "write it to disk");
    fs::rename(partial, target);
  } catch (const std::exception&) {
    fs::remove(partial);
    fs::remove(partial.string() + "-journal");
    throw;
  }
  const Descriptor folder(open(target.parent_path().c_str(), O_RDONLY | O_CLOEXEC));
  must(fsync(folder.get()), "write its folder to disk");
}

}  // namespace

void back_up(const fs::path& database, const fs::path& target) {
  try {
    const fs::path place = fs::weakly_canonical(fs::absolute(target));
    const std::string live = fs::canonical(database);
    for (const char* suffix : {"", "-wal", "-shm"}) {
      if (place == live + suffix) throw Undecided("that is the database itself");
    }
    if (fs::exists(place) && !fs::is_regular_file(place)) throw Undecided("that is not a file");
    // SQLite would replay that log into the new file.
    if (fs::exists(place.string() + "-wal")) throw Undecided("that is a database in use");
    replace_with_snapshot(live, place);
  } catch (const std::runtime_error& error) {
    throw Undecided("cannot back up to {}: {}", target.string(), error.what());
  }
}

}  // namespace uir::server
