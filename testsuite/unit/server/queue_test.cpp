#include "queue/queue.hpp"

#include "classroom.hpp"
#include "jobs/machine_lock.hpp"

namespace uir::server {
namespace {

/// The server takes submissions, and the test is its only worker.
class Queueing : public Classroom {
 protected:
  Queueing() {
    serve("--workers 0 --queue-capacity 5 --jobs-per-student 3");
    open();
  }

  Job take() { return queue.take({}).value(); }
  void expire_leases() const { query("UPDATE jobs SET held_until = 0"); }

  static JobResult outcomes(const std::string& letters) {
    const Json test{{"name", "t"}, {"verdict", "fail"}};
    return {.built = true, .outcomes = letters, .tests = {test, test, test, test}};
  }

  store::Database database{work.path() / "class.db"};
  Queue queue{database, kDay};
};

TEST_F(Queueing, StudentsTakeTurnsAndSeeTheirPlace) {
  const Client ada = account("ada");
  const Client bob = account("bob");
  const Client cy = account("cy");
  for (const int place : {1, 2, 3}) EXPECT_EQ(ada.submit(compiler("")).json()["place"], place);
  EXPECT_EQ(ada.submit(compiler("")).status, 429);
  EXPECT_EQ(bob.submit(compiler("")).json()["place"], 2);
  EXPECT_EQ(bob.submit(compiler("")).json()["place"], 4);
  EXPECT_EQ(cy.submit(compiler("")).status, 503);

  const Job first = take();
  queue.report(first, 4);
  EXPECT_EQ(ada.get("submissions/1")["progress"], Json({{"done", 3}, {"total", 4}}));
  EXPECT_EQ(bob.get("submissions/4")["place"], 1);
  const Json shown = account("prof", "instructor").get("queue");
  EXPECT_EQ(shown["running"], 1);
  EXPECT_EQ(shown["jobs"][1]["student"], "bob");
  queue.finish(first, outcomes("pppp"));
  cy.submit(compiler(""));
  for (const int id : {4, 6, 2, 5, 3}) EXPECT_EQ(take().id, id);
}

TEST_F(Queueing, AResultIsAppliedOnceHoweverOftenItComes) {
  anyone().submit(compiler(""));
  const Job slow = take();
  EXPECT_FALSE(queue.lease());
  expire_leases();
  EXPECT_TRUE(queue.renew(slow));
  EXPECT_FALSE(queue.lease());
  expire_leases();
  const Job again = take();
  EXPECT_FALSE(queue.renew(slow));

  Job of_another_database = again;
  of_another_database.archive = "other";
  queue.finish(of_another_database, outcomes("ffff"));
  queue.finish(slow, {.error = "too late to matter"});
  queue.finish(slow, outcomes("ppff"));
  queue.finish(again, outcomes("pppp"));
  EXPECT_EQ(anyone().get("submissions/1")["score"], 50);
  EXPECT_EQ(query("SELECT count(*) FROM gradings"), "1");
}

TEST_F(Queueing, TriesAreBoundedAndOnlyStartedOnesCount) {
  anyone().submit(compiler(""));
  for (int i = 0; i < 2 * kMaxTries; ++i) {
    queue.give_back(take());
    ASSERT_TRUE(queue.lease());
    expire_leases();
  }
  for (int i = 0; i < kMaxTries; ++i) {
    take();
    expire_leases();
  }
  EXPECT_FALSE(queue.lease());
  EXPECT_EQ(anyone().get("submissions/1")["verdict"], "error");
}

TEST_F(Queueing, OneUndecidedTestShowsAStudentNothingUntilItIsVoided) {
  const Client ada = account("ada");
  const Client prof = account("prof", "instructor");
  ada.submit(compiler(""));
  for (int i = 0; i < kMaxTries; ++i) {
    queue.finish(take(), outcomes("ppfe"));
    expire_leases();
  }
  EXPECT_FALSE(ada.get("submissions/1").contains("tests"));
  EXPECT_THAT(admin("export hw"), HasSubstr("ada,,enrolled,,100,error,0,"));
  prof.post("assignments/hw/regrades", {{"void", {4}}, {"reason", "broken"}});
  prof.request("POST", "regrades/1/apply");
  EXPECT_EQ(ada.get("submissions/1")["score"], 66.67);
  prof.post("assignments/hw/regrades", {{"restore", {4}}, {"reason", "or not"}});
  EXPECT_THAT(prof.request("POST", "regrades/2/apply").detail(), HasSubstr("would lose its score"));
}

using Timing = Classroom;

TEST_F(Timing, ASpeedTestWaitsUntilNoOtherJobRuns) {
  work.write("tests/quick.uir", "# speed: 0.001\n%b = buffer 1 dtype=i32 slot=0\n");
  open();
  serve();
  setenv("XDG_CACHE_HOME", (work.path() / ".cache").c_str(), 1);
  std::optional<MachineLock> other_job(MachineLock::Use::Job);
  unsetenv("XDG_CACHE_HOME");
  anyone().submit(compiler("[ $1 = render ] && echo 'void kernel(int *b) {}'\n" + kRightCompiler));
  // A timing that waits stands in the turnstile. It is the third test.
  eventually("it waits", [&] {
    return anyone().get("submissions/1")["progress"] == Json({{"done", 2}, {"total", 5}}) &&
           work.shell("flock -n .cache/*/locks/jobs-turnstile true").exit == 1;
  });
  other_job.reset();
  EXPECT_EQ(anyone().await("submissions/1")["score"], 100);
}

}  // namespace
}  // namespace uir::server
