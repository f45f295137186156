#include "classroom.hpp"

namespace uir::server {
namespace {

class Submissions : public Classroom {
 protected:
  /// What `uir-server try` makes of an archive, for `hw`.
  Json tried(const std::string& archive, const std::string& options = "") const {
    work.write("submission", archive);
    return Json::parse(server("try submission --assignment hw --json " + options).out);
  }
};

TEST_F(Submissions, CompilersInCppPythonAndOcamlPass) {
  const std::string examples = test::source_folder() / "examples" / "compilers";
  for (const std::string language : {"cpp", "python", "ocaml"}) {
    work.shell(fmt::format("tar czf {1}.tgz -C '{0}' {1}", examples, language));
    const auto result =
        server(fmt::format("try {}.tgz --assignment '{}/assignment.toml'", language, examples));
    EXPECT_EQ(result.exit, 0) << result.out << result.err;
    EXPECT_THAT(result.out, HasSubstr("score: 10 of 10"));
  }
}

TEST_F(Submissions, AStudentSeesTheirOwnWorkAndNoHiddenTest) {
  serve();
  const Client ada = account("ada");
  const Client bob = account("bob");
  open("[weights]\n'*' = 2\nzebra = 4\n");
  const std::string archive = compiler(kLenientCompiler + R"(
grep -q 'sum 2' "$2" && exit
cat "$2" >&2; printf '<script>\0\377' >&2; exit 7)");
  const Json result = ada.graded(archive);
  EXPECT_EQ(result["verdict"], "fail");
  EXPECT_EQ(result["score"], 40);
  EXPECT_EQ(result["hidden"], Json({{"count", 1}, {"passed", 0}, {"score", 0}, {"points", 40}}));
  EXPECT_THAT(result["tests"][1]["stderr"].get<std::string>(),
              HasSubstr("<script>\xEF\xBF\xBD\xEF\xBF\xBD"));
  EXPECT_EQ(ada.request("GET", "submissions/1/archive").body, archive);
  for (const char* path : {"submissions", "submissions/1", "assignments", "assignments/hw/tests",
                           "assignments/hw/tests/4"}) {
    EXPECT_THAT(ada.request("GET", path).body, Not(HasSubstr("zebra"))) << path;
  }
  EXPECT_EQ(ada.post("submissions/1/reductions", {{"test", 4}}).status, 400);

  EXPECT_EQ(bob.request("GET", "submissions/1").status, 404);
  EXPECT_EQ(bob.request("GET", "submissions/1/archive").status, 404);
  EXPECT_EQ(bob.post("submissions/1/reductions", {{"test", 2}}).status, 404);
  EXPECT_EQ(bob.get("submissions?student=ada")["submissions"], Json::array());
  const Client prof = account("prof", "instructor");
  EXPECT_THAT(prof.get("submissions/1")["tests"][3]["stderr"].get<std::string>(),
              HasSubstr("%zebra"));
  EXPECT_EQ(prof.get("submissions?student=ada&assignment=hw")["submissions"].size(), 1);
}

TEST_F(Submissions, AFailedBuildIsAFailWithItsLog) {
  serve();
  open("[limits]\nbuild_seconds = 1\ndisk_mb = 1");
  const std::vector<std::pair<std::string, std::string>> cases{
      {"echo one; echo two >&2; echo three; exit 4",
       "one\ntwo\nthree\nThe build exited with code 4"},
      {"true", "left no file `compiler`"},
      {"while :; do :; done", "more than 1 s"},
      {"head -c 3000000 /dev/zero >compiler", "The build "}};
  for (const auto& [script, log] : cases) {
    const Json result = anyone().graded(pack({{"build.sh", script}}));
    EXPECT_EQ(result["verdict"], "fail");
    EXPECT_EQ(result["score"], 0);
    EXPECT_EQ(result["build"]["ok"], false);
    EXPECT_THAT(result["build"]["log"].get<std::string>(), HasSubstr(log));
  }
}

TEST_F(Submissions, SubmittedCodeSeesNothingOfOursAndLeavesNothing) {
  serve("--workers 0");
  open();
  work.write("tools/bin/greet", "#!/bin/sh\necho \"$GREETING\"\n");
  work.shell("chmod -R a+rX . && chmod +x tools/bin/greet");
  // It runs as the build and before each test. The database is inside a folder that it is shown.
  const std::string probe =
      fmt::format(R"sh(#!/bin/bash
caught() {{ echo "caught: $1" >&2; exit 9; }}
[ "$(id -u)" = 0 ] && caught root
grep -qs SQLite '{0}/class.db' && caught database
[ -s '{1}/uir-oracle' ] && caught oracle
(: <>/dev/tcp/127.0.0.1/{2}) 2>/dev/null && caught network
[ -e /tmp/left ] || [ -e left ] && caught leftovers
[ "$(greet)" = hello ] || caught toolchain
touch /tmp/left
)sh",
                  work.path().string(), test::program_folder().string(), port);
  const Json result =
      tried(pack({{"build.sh", probe},
                  {"compiler", probe + "touch left 2>/dev/null\n" + kRightCompiler}}),
            "--toolchain . --toolchain tools --env GREETING=hello");
  EXPECT_EQ(result["verdict"], "pass") << result;
}

TEST_F(Submissions, AnAssignmentsLimitsFailATestAndNotTheServer) {
  open("[limits]\nmemory_mb = 32\nprocesses = 8");
  const Json result = tried(compiler(R"(
grep -q 'sum 2' "$2" && exec python3 -c 'import time; x = b"x" * 100_000_000; time.sleep(99)'
grep -q 'sum 3' "$2" && for k in $(seq 20); do sleep 99 & done
)" + kRightCompiler));
  EXPECT_EQ(result["tests"][0]["cause"], "memory");
  EXPECT_EQ(result["tests"][1]["verdict"], "fail");
  EXPECT_EQ(result["score"], 50);
}

TEST_F(Submissions, AFailingTestIsReducedOnRequest) {
  work.write("tests/long.uir",
             "# expect: pass\n%a = add 1 2\n%b = max %a 9\n%c = mul %b 2\n%d = add %c %a\n"
             "%e = add %d %d\n%ok = assert %e 42\n");
  open();
  serve();
  anyone().graded(compiler("grep -q mul \"$2\" && exit 7\n" + kRightCompiler));
  EXPECT_EQ(anyone().post("submissions/1/reductions", {{"test", 1}}).status, 400);
  const Reply asked = anyone().post("submissions/1/reductions", {{"test", 3}});
  const Json reduction = anyone().await(asked.headers.at("Location"));
  EXPECT_THAT(reduction["program"].get<std::string>(), HasSubstr("mul"));
  EXPECT_THAT(reduction["program"].get<std::string>(), Not(HasSubstr("max")));
  EXPECT_EQ(anyone().post("submissions/1/reductions", {{"test", 3}}).json(), reduction);
  EXPECT_EQ(anyone().get("assignments/hw")["attempts_used"], 1);
}

TEST_F(Submissions, AConstantAnswerEarnsNothing) {
  open();
  EXPECT_EQ(tried(compiler("exit 0"))["score"], 0);
}

TEST_F(Submissions, RenderedCIsJudged) {
  work.write("tests/renders.uir",
             "# render\n%b = buffer 1 dtype=i32 slot=0\n%x = stack 7\n%s = store %b %x\n%b1 = "
             "after %b %s\n");
  open();
  const auto rendering = [](int value) {
    return compiler(fmt::format("[ $1 = render ] && echo 'void kernel(int *b) {{ *b = {}; }}'\n{}",
                                value, kRightCompiler));
  };
  EXPECT_EQ(tried(rendering(7))["score"], 100);
  EXPECT_EQ(tried(rendering(8))["score"], 80);
}

}  // namespace
}  // namespace uir::server
