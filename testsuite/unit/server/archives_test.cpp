#include "classroom.hpp"
#include "common/refusal.hpp"
#include "jobs/archive.hpp"

namespace uir::server {
namespace {

/// Python writes what tar and zip would refuse to. Each archive is a list of (name, contents) or
/// (name, type, target).
constexpr std::string_view kMaker = R"(
import gzip, io, tarfile, zipfile
def tar(path, *entries):
    with tarfile.open(path, 'w:gz', compresslevel=1) as archive:
        for name, *rest in entries:
            info = tarfile.TarInfo(name)
            if len(rest) == 2:
                info.type, info.linkname = rest
                archive.addfile(info)
            else:
                info.size = len(rest[0])
                archive.addfile(info, io.BytesIO(rest[0]))
def zip(path, *entries):
    with zipfile.ZipFile(path, 'w', zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, contents in entries:
            archive.writestr(name, contents)
SYM, HARD, FIFO = tarfile.SYMTYPE, tarfile.LNKTYPE, tarfile.FIFOTYPE
ENTRY = ('compiler', b'')
)";

class Archives : public Classroom {
 protected:
  void make(const std::string& python) const {
    work.write("make.py", std::string(kMaker) + python);
    const auto made = work.shell("python3 make.py");
    ASSERT_EQ(made.exit, 0) << made.err;
  }

  std::string refusal_of(const std::string& name) const {
    try {
      inspect_archive(work.read(name));
    } catch (const Refusal& refusal) {
      return refusal.what();
    }
    return "";
  }

  /// Each file's mode and name, and then the build script.
  std::string unpacked(const std::string& name) const {
    const auto folder = work.path() / (name + ".out");
    std::filesystem::create_directory(folder);
    unpack_archive(work.read(name), folder);
    return work.shell("cd " + name + ".out; find . -type f -printf '%m %P\\n' | sort; cat build.sh")
        .out;
  }
};

TEST_F(Archives, WhateverSystemPackedItItUnpacksTheSame) {
  make(R"(
SCRIPT = b'#!/bin/sh\nmake\n'
tar('plain', ('build.sh', SCRIPT), ('src/né.c', b''))
tar('dotted', ('./a/b/build.sh', SCRIPT), ('./a/b/src/né.c', b''), ('./._a', b'x'))
tar('twice', ('build.sh', b'old'), ('build.sh', SCRIPT), ('src/né.c', b''), ('src/né.c', HARD, 'src/né.c'))
zip('mac', ('hw/', b''), ('hw/build.sh', SCRIPT), ('hw/src/né.c', b''), ('.DS_Store', b''),
    ('__MACOSX/hw/._build.sh', b''))
zip('windows', ('hw\\build.sh', b'\xef\xbb\xbf#!/bin/sh\r\nmake\r\n'), ('hw\\src\\', b''),
    ('hw\\src\\né.c', b''), ('hw\\Thumbs.db', b''))
zip('powershell', ('build.sh', '#!/bin/sh\r\nmake\r\n'.encode('utf-16')), ('src/né.c', b''))
)");
  for (const char* name : {"plain", "dotted", "twice", "mac", "windows", "powershell"}) {
    EXPECT_EQ(unpacked(name), "755 build.sh\n755 src/né.c\n#!/bin/sh\nmake\n") << name;
  }
}

TEST_F(Archives, LinksThatStayInsideAndBinariesAreKept) {
  make(R"(tar('links', ('hw/bin/real', b'\x7fELF\0\r\n'), ('hw/compiler', SYM, 'bin/again'),
    ('hw/bin/again', SYM, '../copy'), ('hw/copy', HARD, 'hw/bin/real')))");
  unpacked("links");
  EXPECT_EQ(work.read("links.out/compiler"), std::string("\x7f"
                                                         "ELF\0\r\n",
                                                         7));
}

TEST_F(Archives, ASparseFileKeepsItsLength) {
  work.shell("echo x >compiler; truncate -s 100000 compiler; tar cSf sparse compiler");
  unpacked("sparse");
  EXPECT_EQ(work.read("sparse.out/compiler"), work.read("compiler"));
}

TEST_F(Archives, WhatReachesOutsideIsRefusedByName) {
  make(R"(
tar('parent', ENTRY, ('a/../../x', b''))
zip('backslash', ENTRY, ('..\\x', b''))
tar('absolute', ENTRY, ('/tmp/x', b''))
zip('drive', ENTRY, ('C:/x', b''))
tar('link', ENTRY, ('out', SYM, '/tmp'))
tar('enclosed', ('hw/compiler', b''), ('hw/out', SYM, '../x'))
tar('chain', ENTRY, ('here', SYM, '.'), ('out', SYM, 'here/..'))
tar('through', ENTRY, ('a/up', SYM, '..'), ('a/up/out', SYM, '..'))
tar('swap', ENTRY, ('x', SYM, 'compiler'), ('x', b''))
tar('hard', ENTRY, ('out', HARD, 'elsewhere'))
tar('pipe', ENTRY, ('fifo', FIFO, ''))
tar('deep', ENTRY, ('a/' * 100 + 'x', b''))
tar('lost', ('hw/main.py', b''))
tar('empty')
)");
  work.write("text", "just some text");
  work.write("cut", compiler(kRightCompiler).substr(0, 100));
  const std::vector<std::pair<std::string, std::string>> cases{
      {"parent", "`a/../../x` in the archive has `..`"},
      {"backslash", "x` in the archive has `..`"},
      {"absolute", "`/tmp/x` in the archive has an absolute path"},
      {"drive", "`C:/x` in the archive has an absolute path"},
      {"link", "`out` in the archive is a link that leaves it, to `/tmp`"},
      {"enclosed", "`hw/out` in the archive is a link that leaves it"},
      {"chain", "`out` in the archive is a link that leaves it"},
      {"through", "`a/up/out` in the archive lies under `a/up`"},
      {"swap", "`x` in the archive appears twice"},
      {"hard", "`out` in the archive is a hard link"},
      {"pipe", "`fifo` in the archive is a device"},
      {"deep", "lies too deep"},
      {"lost", "no `compiler`, `compile` or `build.sh` in `hw/`"},
      {"empty", "has no files"},
      {"text", "not a zip or a tarball"},
      {"cut", "truncated"}};
  for (const auto& [name, expected] : cases)
    EXPECT_THAT(refusal_of(name), HasSubstr(expected)) << name;
}

TEST_F(Archives, BombsAreRefusedByNameAndCostNoAttempt) {
  make(R"(
with open('sparse', 'wb') as file:
    file.truncate(1 << 40)
header = tarfile.TarInfo('zeros')
header.size = 1000 << 20
with open('bomb', 'wb') as file:
    file.write(gzip.compress(header.tobuf()) + gzip.compress(bytes(1 << 20)) * 1001)
zip('many', *((f'f{k}', b'') for k in range(20001)))
)");
  work.shell("tar czSf large sparse");
  serve("--workers 0");
  const Client ada = account("ada");
  open();
  EXPECT_THAT(ada.submit(work.read("large")).detail(),
              HasSubstr("`sparse` takes the archive past 256 MiB"));
  EXPECT_THAT(ada.submit(work.read("bomb")).detail(), HasSubstr("`zeros` takes the archive past"));
  EXPECT_THAT(ada.submit(work.read("many")).detail(),
              HasSubstr("`f20000` is past the 20000 entries"));
  EXPECT_EQ(ada.get("assignments/hw")["attempts_used"], 0);
}

}  // namespace
}  // namespace uir::server
