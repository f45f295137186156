#include "api/routes.hpp"

namespace uir::server {

std::span<const Route> routes() {
  static constexpr Route kRoutes[]{
      {"GET", "/healthz", Access::Anyone, get_health},
      {"GET", "/metrics", Access::Instructor, get_metrics},
      {"GET", "/api/v1/openapi.json", Access::Anyone, get_openapi},
      {"GET", "/api/v1/me", Access::Student, get_me},
      {"GET", "/api/v1/examples", Access::Student, get_examples},
      {"GET", "/api/v1/queue", Access::Instructor, get_queue},

      {"POST", "/api/v1/check", Access::Student, post_check},
      {"POST", "/api/v1/run", Access::Student, post_run},
      {"POST", "/api/v1/eval", Access::Student, post_eval},
      {"POST", "/api/v1/diagnose", Access::Student, post_diagnose},
      {"POST", "/api/v1/explain", Access::Student, post_explain},
      {"POST", "/api/v1/kernel", Access::Student, post_kernel},
      {"POST", "/api/v1/shape", Access::Student, post_shape},
      {"GET", "/api/v1/results", Access::Student, get_results},
      {"GET", "/api/v1/results/{id}", Access::Student, get_result},

      {"GET", "/api/v1/assignments", Access::Student, get_assignments},
      {"GET", "/api/v1/assignments/{name}", Access::Student, get_assignment},
      {"GET", "/api/v1/assignments/{name}/tests", Access::Student, get_tests},
      {"GET", "/api/v1/assignments/{name}/tests/{id}", Access::Student, get_test},
      {"GET", "/api/v1/assignments/{name}/tests.tar.gz", Access::Student, get_tests_tarball},

      {"POST", "/api/v1/submissions", Access::Student, post_submission},
      {"GET", "/api/v1/submissions", Access::Student, get_submissions},
      {"GET", "/api/v1/submissions/{id}", Access::Student, get_submission},
      {"GET", "/api/v1/submissions/{id}/archive", Access::Student, get_archive},
      {"POST", "/api/v1/submissions/{id}/reductions", Access::Student, post_reduction},
      {"GET", "/api/v1/reductions/{id}", Access::Student, get_reduction},

      {"GET", "/api/v1/assignments/{name}/gradebook", Access::Instructor, get_gradebook},
      {"GET", "/api/v1/assignments/{name}/gradebook.csv", Access::Instructor, get_assignment_csv},
      {"GET", "/api/v1/gradebook.csv", Access::Instructor, get_course_csv},
      {"POST", "/api/v1/assignments/{name}/overrides", Access::Instructor, post_override},
      {"POST", "/api/v1/assignments/{name}/extensions", Access::Instructor, post_extension},
      {"GET", "/api/v1/assignments/{name}/history", Access::Instructor, get_history},
      {"POST", "/api/v1/assignments/{name}/regrades", Access::Instructor, post_regrade},
      {"GET", "/api/v1/regrades/{id}", Access::Instructor, get_regrade},
      {"POST", "/api/v1/regrades/{id}/apply", Access::Instructor, post_regrade_apply},
  };
  return kRoutes;
}

}  // namespace uir::server
