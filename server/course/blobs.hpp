#pragma once

#include <string>

#include "base/sha256.hpp"
#include "common/sql.hpp"

namespace uir::server {

/// Gives the bytes' hash, which is their name.
inline std::string save_blob(Sql& sql, const std::string& bytes) {
  std::string hash = sha256(bytes);
  execute(sql, "INSERT OR IGNORE INTO blobs (sha256, bytes) VALUES (?, ?)", hash, Blob{bytes});
  return hash;
}

inline std::string load_blob(Sql& sql, const std::string& hash) {
  return select<std::string>(sql, "SELECT bytes FROM blobs WHERE sha256 = ?", hash);
}

}  // namespace uir::server
