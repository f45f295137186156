#include "base/sha256.hpp"
#include "classroom.hpp"

namespace uir::server {
namespace {

const std::string kStoresSeven =
    "%b = buffer 1 dtype=i32 slot=0\n%x = stack 7\n%s = store %b %x\n%b1 = after %b %s\n";

class Programs : public Classroom {
 protected:
  Programs() { serve("--workers 0 --max-steps 20000000"); }

  Json answer(const std::string& route, const Json& body) const {
    const Reply reply = anyone().post(route, body);
    EXPECT_EQ(reply.status, 200) << reply.body;
    return reply.json();
  }

  static std::string loop(int trips) {
    return fmt::format(
        "%b = buffer 1 dtype=i32 slot=0\n%i = range {}\n%v = shrink %b 0 shape=[]\n"
        "%s = store %v %i\n%e = end %s %i\n%b1 = after %b %e\n%x = load %b1\n%y = index %x 0\n"
        "%ok = assert %y {}\n",
        trips, trips - 1);
  }
};

TEST_F(Programs, CheckGivesTheCommandLinesReportAndRecordsIt) {
  const std::string wrong = "#include <stdint.h>\nvoid kernel(int32_t *b0) { b0[0] = 8; }\n";
  const Json report = answer("check", {{"program", kStoresSeven}, {"c", wrong}});
  work.write("p.uir", kStoresSeven);
  work.write("k.c", wrong);
  const Json local = Json::parse(work.shell("uir-oracle check p.uir --c k.c --json").out);
  EXPECT_EQ(report["verdict"], "fail");
  EXPECT_EQ(report["checks"], local["checks"]);

  const Json recorded = anyone().get("results/" + report["id"].dump());
  EXPECT_EQ(recorded["program"], kStoresSeven);
  EXPECT_EQ(recorded["c"], wrong);
  EXPECT_EQ(recorded["buffers"][0]["expected"], "07000000");
  EXPECT_EQ(recorded["buffers"][0]["actual"], "08000000");
}

TEST_F(Programs, ResultsArePagedAndEachStudentsOwn) {
  const Client ada = account("ada");
  const Client bob = account("bob");
  for (const Client* who : {&ada, &bob, &ada, &ada}) who->post("check", {{"program", "%"}});
  ada.post("run", {{"program", ""}});
  const Json first = ada.get("results?limit=2");
  EXPECT_EQ(first["results"][0]["id"], 4);
  const Json rest = ada.get("results?limit=2&before=" + first["next"].dump());
  ASSERT_EQ(rest["results"].size(), 1);
  EXPECT_EQ(rest["results"][0]["id"], 1);
  EXPECT_EQ(rest["next"], nullptr);
  EXPECT_EQ(ada.request("GET", "results/2").status, 404);
  EXPECT_EQ(account("prof", "instructor").get("results")["results"].size(), 4);
  EXPECT_EQ(ada.request("GET", "results?limit=0").json()["field"], "limit");
}

TEST_F(Programs, CurlsDefaultsWorkAtAnySize) {
  work.write("big.uir", "\xEF\xBB\xBF" + std::string(2 << 20, '#') + "\r\n%a = assert 1 2\r\n");
  const auto curl = work.shell(
      fmt::format("curl -sS --noproxy '*' --data-binary @big.uir 127.0.0.1:{}/api/v1/run", port));
  EXPECT_EQ(Json::parse(curl.out)["verdict"], "fail");
}

TEST_F(Programs, TheDialectComesFromTheFieldTheQueryOrTheProgram) {
  const std::string floors = "%q = div -7 2\n%ok = assert %q -4\n";
  EXPECT_EQ(answer("run", {{"program", floors}})["verdict"], "fail");
  EXPECT_EQ(answer("run", {{"program", floors}, {"dialect", "official"}})["verdict"], "pass");
  EXPECT_EQ(answer("run", {{"program", "# dialect: official\n" + floors}})["verdict"], "pass");
  EXPECT_EQ(anyone().request("POST", "run?dialect=official", floors).json()["verdict"], "pass");
}

TEST_F(Programs, MalformedJsonNamesTheField) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"{}", "program"},
      {R"({"program": 5})", "program"},
      {R"({"program": "", "c": "unclosed)", "c"},
      {R"({"program": "", "dialect": "klingon"})", "dialect"},
      {R"({"program": "", "rules": "lax"})", "rules"},
      {R"({"program": "", "rule": "course"})", "rule"},
      {R"({"program": "", "files": {"a": "*"}})", "files"},
      {"{\"program\": \"\xFF\"}", "program"},
      {R"({"program": )" + std::string(1 << 20, '['), "program"},
      {"[]", "body"},
      {"", "body"}};
  for (const auto& [body, field] : cases) {
    const Reply reply = anyone().request("POST", "run", body, "Content-Type: application/json\r\n");
    EXPECT_EQ(reply.status, 400) << body.substr(0, 60);
    EXPECT_EQ(reply.json()["field"], field) << body.substr(0, 60);
  }
}

TEST_F(Programs, HeavyWorkIsDoneUpToALimitThatIsNamed) {
  EXPECT_EQ(answer("run", {{"program", loop(2'000'000)}})["verdict"], "pass");
  const Json endless = answer("run", {{"program", loop(2'000'000'000)}});
  EXPECT_EQ(endless["verdict"], "error");
  EXPECT_THAT(endless["error"].get<std::string>(), HasSubstr("--max-steps"));
  const Json vast = answer("eval", {{"program", "%b = buffer 2000000000 dtype=f32 slot=0\n"}});
  EXPECT_THAT(vast["error"].get<std::string>(), HasSubstr("--max-memory"));
  EXPECT_EQ(anyone().request("POST", "run", std::string("\0\xFF\xFE<b>", 6)).json()["verdict"],
            "invalid");
}

TEST_F(Programs, DataComesWithTheRequestAndIsNeverFetched) {
  const std::string bytes("\5\0\0\0", 4);
  work.write("five.bin", bytes);
  for (const std::string& url :
       {std::string("five.bin"), fmt::format("https://127.0.0.1:{}/five", port)}) {
    const std::string program = fmt::format(
        "%b = buffer 1 dtype=i32 slot=0 url={} sha256={}\n%x = load %b\n%y = index %x 0\n"
        "%ok = assert %y 5\n",
        url, sha256(bytes));
    EXPECT_THAT(answer("run", {{"program", program}}).value("error", ""),
                HasSubstr("fetches nothing"));
    EXPECT_EQ(answer("run", {{"program", program}, {"files", {{url, "BQAAAA=="}}}})["verdict"],
              "pass");
  }
}

TEST_F(Programs, TheWorkbenchGetsWhatItDraws) {
  const Json program{{"program", kStoresSeven}};
  EXPECT_EQ(answer("eval", program)["buffers"][0]["hex"], "07000000");
  EXPECT_EQ(answer("explain", {{"program", loop(3)}})["explanation"]["loops"].size(), 2);
  EXPECT_THAT(answer("kernel", program)["c"].get<std::string>(), HasSubstr("void kernel("));
  EXPECT_EQ(answer("diagnose", {{"program", "\n%a = add 1 true"}})["diagnostics"][0]["line"], 2);
  EXPECT_EQ(answer("diagnose", {{"program", "%a = assert 1 2"}})["verdict"], "pass");
  EXPECT_THAT(anyone().get("examples").dump(), HasSubstr(R"("name":"matmul")"));
}

TEST_F(Programs, TheShapeOracleAnswers) {
  const Json request{
      {"action", "eval"}, {"expr", "div(extent(0,last),const(2))"}, {"operands", {{4, 10}}}};
  EXPECT_EQ(answer("shape", request)["value"], 5);
  EXPECT_EQ(anyone().post("shape", {{"action", "dance"}}).status, 400);
}

}  // namespace
}  // namespace uir::server
