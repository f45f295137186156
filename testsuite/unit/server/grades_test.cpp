#include "classroom.hpp"
#include "common/clock.hpp"

namespace uir::server {
namespace {

class Grades : public Classroom {
 protected:
  Grades() {
    serve();
    prof = account("prof", "instructor");
    ada = account("ada");
  }

  /// Nothing can be confined without bubblewrap on PATH, so every job ends in an error.
  void break_the_sandbox() { serve("--workers 1 --lease-seconds 1", "env PATH=/nowhere"); }

  Json score() const { return prof.get("assignments/hw/gradebook")["students"][0]["score"]; }

  Reply decide(const std::string& what, Json body) const {
    body["reason"] = "=1+1";
    return prof.post("assignments/hw/" + what, body);
  }

  Reply apply(const Json& regrade) const {
    return prof.request("POST", "regrades/" + regrade["id"].dump() + "/apply");
  }

  Client prof;
  Client ada;
};

TEST_F(Grades, TheBestOrTheLastCountsUpToTheLimitOnAttempts) {
  open("attempts = 2");
  EXPECT_EQ(ada.graded(compiler(kRightCompiler))["verdict"], "pass");
  EXPECT_EQ(ada.graded(compiler(kLenientCompiler))["counts"], false);
  EXPECT_EQ(score(), 100);
  open("attempts = 2\ncounts = 'last'");
  EXPECT_EQ(score(), 75);
  EXPECT_THAT(ada.submit(compiler("")).detail(), HasSubstr("used your 2 attempts"));
  EXPECT_EQ(decide("extensions", {{"student", "ada"}, {"attempts", 1}}).status, 201);
  EXPECT_EQ(ada.submit(compiler("")).status, 202);
  EXPECT_EQ(ada.submit(compiler("")).status, 403);
}

TEST_F(Grades, LatenessGoesByReceiptAndAnExtensionUndoesIt) {
  const std::string deadline = "deadline = " + format_time(now() - 3 * kDay / 2);
  open(deadline);
  EXPECT_THAT(ada.submit(compiler("")).detail(), HasSubstr("closed at"));
  EXPECT_EQ(ada.get("assignments/hw")["open"], false);
  open(deadline + "\n[late]\ndays = 2\npercent_per_day = 10");
  const Json late = ada.graded(compiler(kRightCompiler));
  EXPECT_EQ(late["score"], 80);
  EXPECT_EQ(late["late_penalty"], 0.2);

  decide("extensions", {{"student", "ada"}, {"deadline", late["received"]}});
  EXPECT_EQ(score(), 100);
  EXPECT_EQ(ada.get("assignments/hw")["deadline"], late["received"]);
  EXPECT_EQ(decide("extensions", {{"student", "ada"}, {"deadline", "Friday"}}).json()["field"],
            "deadline");
}

TEST_F(Grades, TheGradebookHasEveryoneAndOverridesSayWhoAndWhy) {
  open();
  admin("account add bob --name '=HYPERLINK(\"x\")'");
  ada.graded(compiler(kLenientCompiler));
  prof.graded(compiler(kRightCompiler));
  const std::string bob = "bob,\"'=HYPERLINK(\"\"x\"\")\",enrolled,0";
  EXPECT_EQ(admin("export"), "login,name,enrolment,hw\r\nada,,enrolled,75\r\n" + bob + "\r\n");
  EXPECT_EQ(prof.request("GET", "gradebook.csv").body, admin("export"));
  const Json tests = prof.get("assignments/hw/tests");
  EXPECT_EQ(tests["graded"], 1);
  EXPECT_EQ(tests["tests"][0]["failing"], 0);
  EXPECT_EQ(tests["tests"][1]["failing"], 1);

  EXPECT_EQ(
      prof.post("assignments/hw/overrides", {{"student", "ada"}, {"score", 90}, {"reason", " "}})
          .status,
      400);
  EXPECT_EQ(decide("overrides", {{"student", "eve"}, {"score", 90}}).status, 404);
  decide("overrides", {{"student", "ada"}, {"score", 90.5}});
  const std::string csv = prof.request("GET", "assignments/hw/gradebook.csv").body;
  EXPECT_THAT(csv, HasSubstr("ada,,enrolled,90.5,100,overridden,1,1,"));
  EXPECT_THAT(csv, HasSubstr(",prof,'=1+1\r\n" + bob + ",100,missing,0,"));
  decide("overrides", {{"student", "ada"}, {"score", nullptr}});
  EXPECT_EQ(score(), 75);
  const Json events = prof.get("assignments/hw/history")["events"];
  ASSERT_EQ(events.size(), 2);
  EXPECT_EQ(events[1]["change"], "score 90.5");
  EXPECT_EQ(events[1]["by"], "prof");
}

TEST_F(Grades, ARegradeChangesNothingUntilItIsApplied) {
  open();
  ada.graded(compiler(kLenientCompiler));
  const Json preview = decide("regrades", {{"void", {2}}}).json();
  EXPECT_EQ(preview["changes"],
            Json::parse(R"([{"login":"ada","name":"","before":75,"after":100}])"));
  EXPECT_EQ(score(), 75);
  EXPECT_EQ(apply(preview).json()["state"], "applied");
  EXPECT_EQ(score(), 100);
  EXPECT_EQ(ada.get("submissions/1")["verdict"], "pass");
  EXPECT_EQ(apply(preview).status, 409);
  EXPECT_EQ(prof.get("assignments/hw/history")["events"][0]["change"],
            "voided fails; 1 score changed");

  EXPECT_EQ(decide("regrades", {{"void", {1, 3, 4}}}).status, 400);
  EXPECT_EQ(decide("regrades", {{"void", {5}}}).status, 400);
  apply(decide("regrades", {{"restore", {2}}}).json());
  EXPECT_EQ(score(), 75);
}

TEST_F(Grades, ARerunSeesTheHostAsItIsNow) {
  open();
  ada.graded(pack({{"build.sh", "test -n \"$MENDED\""}, {"compiler", kRightCompiler}}));
  serve("--workers 0");
  const Json regrade = decide("regrades", {{"rerun", true}}).json();
  EXPECT_EQ(regrade["pending"], 1);
  EXPECT_EQ(apply(regrade).status, 409);
  serve("--workers 1 --env MENDED=yes");
  EXPECT_EQ(prof.await("regrades/1", "ready")["changes"][0]["after"], 100);
  EXPECT_EQ(score(), 0);
  apply(regrade);
  EXPECT_EQ(score(), 100);
  EXPECT_EQ(ada.get("assignments/hw")["attempts_used"], 1);
}

TEST_F(Grades, AnErrorNeverReplacesAScoreOrUsesAnAttempt) {
  open("attempts = 2\ncounts = 'last'");
  ada.graded(compiler(kLenientCompiler));
  break_the_sandbox();
  const Json undecided = ada.graded(compiler(kRightCompiler));
  EXPECT_EQ(undecided["verdict"], "error");
  EXPECT_EQ(undecided["score"], nullptr);
  EXPECT_THAT(prof.get("submissions/2")["message"].get<std::string>(), HasSubstr("bubblewrap"));
  EXPECT_EQ(ada.get("assignments/hw")["attempts_used"], 1);
  EXPECT_EQ(score(), 75);

  decide("regrades", {{"rerun", true}});
  const Json regrade = prof.await("regrades/1", "ready");
  EXPECT_EQ(regrade["errors"], 2);
  apply(regrade);
  EXPECT_EQ(score(), 75);
}

}  // namespace
}  // namespace uir::server
