#include <csignal>
#include <list>
#include <thread>

#include "classroom.hpp"
#include "common/csv.hpp"
#include "queue/redis.hpp"

namespace uir::server {
namespace {

class Failures : public Classroom {
 protected:
  void open_one_test() const {
    work.write("tests/adds.uir", "# expect: pass\n%ok = assert 1 1\n");
    work.write("hw.toml", "name = 'hw'\nsuite = 'tests'\n");
    admin("assignment open hw.toml");
  }

  /// A compiler that passes, but not before the file `gate/open` exists.
  std::string held_compiler() const {
    work.shell("mkdir -p gate && chmod 755 gate");
    return compiler(
        fmt::format("until [ -e '{}/gate/open' ]; do sleep 0.1; done", work.path().string()));
  }

  void await_running(int count) const {
    eventually("jobs run", [&] { return anyone().get("queue")["running"] == count; });
  }

  void expect_one_result_each(size_t at_least) const {
    eventually("the queue is empty", [&] { return query("SELECT count(*) FROM jobs") == "0"; });
    const std::string submissions = query("SELECT count(*) FROM submissions");
    EXPECT_GE(std::stoul(submissions), at_least);
    EXPECT_EQ(query("SELECT count(*) FROM gradings"), submissions);
    EXPECT_EQ(query("SELECT count(*) FROM submissions s JOIN gradings g ON g.id = s.grading "
                    "WHERE g.submission = s.id AND outcomes = 'p'"),
              submissions);
  }
};

TEST_F(Failures, SigkillAmid200SubmissionsLosesNoneThatWasAcknowledged) {
  constexpr size_t kStudents = 200;
  open_one_test();
  std::string roster = "login\n";
  for (size_t k = 0; k < kStudents; ++k) roster += fmt::format("s{}\n", k);
  work.write("roster.csv", roster);
  const std::vector<CsvRow> tokens = parse_csv(admin("roster roster.csv"), ',');
  const std::string options = "--workers 2 --lease-seconds 3";
  serve(options);

  const int server_pid = process->pid();
  std::vector<std::string> locations(kStudents);
  std::atomic<size_t> acknowledged = 0;
  std::vector<std::jthread> students;
  for (size_t k = 0; k < kStudents; ++k) {
    students.emplace_back([&, k] {
      Reply reply = Client{port, tokens[k + 1][2]}.submit(compiler(fmt::format("# {}", k)));
      if (reply.status != 202) return;
      locations[k] = reply.headers["Location"];
      if (++acknowledged == kStudents / 2) kill(server_pid, SIGKILL);
    });
  }
  students.clear();
  ASSERT_GE(acknowledged, kStudents / 2);
  EXPECT_NE(query("SELECT count(*) FROM jobs"), "0");

  serve(options);
  expect_one_result_each(acknowledged);
  for (size_t k = 0; k < kStudents; ++k) {
    if (locations[k].empty()) continue;
    EXPECT_EQ((Client{port, tokens[k + 1][2]}.get(locations[k])["score"]), 100);
  }
}

TEST_F(Failures, ALongJobKeepsItsLeaseAndAStopHandsItBack) {
  open_one_test();
  const std::string archive = held_compiler();
  serve("--workers 1 --lease-seconds 4 --toolchain gate");
  anyone().submit(archive);
  await_running(1);
  const std::string held = query("SELECT held_until FROM jobs");
  eventually("it is renewed", [&] { return query("SELECT held_until FROM jobs") > held; });
  EXPECT_EQ(process->stop(SIGTERM), 0);
  EXPECT_EQ(query("SELECT tries || started || held_until FROM jobs"), "000");

  process.reset();
  work.write("gate/open", "");
  const Background worker(work, "worker", "uir-server worker --db class.db --toolchain gate");
  expect_one_result_each(1);
}

TEST_F(Failures, AWorkerRedisAndTheServerCanEachDie) {
  const int redis_port = free_port();
  std::optional<Background> redis;
  const auto start_redis_empty = [&] {
    redis.emplace(
        work, "redis",
        fmt::format("redis-server --bind 127.0.0.1 --port {} --save '' --requirepass p@ss",
                    redis_port));
  };
  const std::string queue = fmt::format("--queue redis://:p@ss@127.0.0.1:{}/1", redis_port);
  const std::string options = queue + " --lease-seconds 4 --jobs-per-student 20";
  const std::string archive = held_compiler();
  open_one_test();
  start_redis_empty();
  serve(options);
  std::list<Background> workers;
  for (int k = 0; k < 3; ++k) {
    workers.emplace_back(work, "worker", "uir-server worker --workers 1 --toolchain gate " + queue);
  }
  for (int k = 0; k < 10; ++k) ASSERT_EQ(anyone().submit(archive).status, 202);
  await_running(3);

  workers.pop_front();
  start_redis_empty();
  ASSERT_EQ(anyone().submit(archive).status, 202);
  serve(options);
  work.write("gate/open", "");
  expect_one_result_each(11);
  EXPECT_THAT(work.read("server.err"), HasSubstr("worker_lost"));
  for (Background& worker : workers) EXPECT_EQ(worker.stop(SIGTERM), 0);
}

TEST(RedisUrl, HasOptionalParts) {
  const auto spelled = [](const char* url) {
    const RedisAddress a = RedisAddress::parse(url);
    return fmt::format("{}|{}|{}|{}|{}", a.user, a.password, a.host, a.port, a.database);
  };
  EXPECT_EQ(spelled("redis://queue"), "||queue|6379|0");
  EXPECT_EQ(spelled("redis://me:a:b@[::1]:7/2"), "me|a:b|::1|7|2");
  for (const char* url : {"queue", "redis://", "redis://queue:port", "redis://queue:0"}) {
    EXPECT_THROW(spelled(url), Undecided) << url;
  }
}

TEST_F(Failures, AFullDiskRefusesASubmissionAndLosesNothing) {
  open_one_test();
  serve("--workers 0", "env --ignore-signal=XFSZ prlimit --fsize=1000000");
  work.shell("head -c 2000000 /dev/urandom >noise");
  EXPECT_EQ(anyone().submit(compiler("")).status, 202);
  EXPECT_EQ(anyone().submit(pack({{"compiler", ""}, {"noise", work.read("noise")}})).status, 503);
  serve();
  expect_one_result_each(1);
  EXPECT_EQ(query("SELECT count(*) FROM submissions"), "1");
}

TEST_F(Failures, ABackupIsWholeOrLeavesTheLastOneAlone) {
  open_one_test();
  serve();
  anyone().graded(compiler(""));
  admin("backup copy.db");
  EXPECT_EQ(admin("export hw --db copy.db"), admin("export hw"));
  EXPECT_EQ(work.shell("stat -c %a copy.db").out, "600\n");
  const std::string first = work.read("copy.db");

  anyone().graded(compiler("# another"));
  // At the limit on file size, the signal kills it in mid-write, or if ignored the write fails.
  const std::string cramped =
      "prlimit --core=0 --fsize=40000 uir-server backup copy.db --db class.db; exit $?";
  EXPECT_EQ(work.shell(cramped).exit, 128 + SIGXFSZ);
  EXPECT_EQ(work.read("copy.db"), first);
  EXPECT_THAT(work.shell("env --ignore-signal=XFSZ " + cramped).err, HasSubstr("cannot back up"));
  EXPECT_EQ(work.read("copy.db"), first);
  EXPECT_EQ(work.shell("ls copy*").out, "copy.db\n");
  work.shell(cramped);
  admin("backup copy.db");
  EXPECT_EQ(query("SELECT count(*) FROM gradings", "copy.db"), "2");
  EXPECT_THAT(server("backup class.db").err, HasSubstr("the database itself"));
  EXPECT_THAT(server("backup copy.db --db missing.db").err, HasSubstr("no database at missing.db"));
}

}  // namespace
}  // namespace uir::server
