#pragma once

#include <span>
#include <string_view>

#include "api/call.hpp"

namespace uir::server {

enum class Access : uint8_t { Anyone, Student, Instructor };

struct Route {
  std::string_view method;
  std::string_view path;  ///< With {name} for any segment, and {id} for a number.
  Access access;          ///< The least role that may use it.
  Response (*answer)(Call&);
};

/// Every route but the page's files. The tests hold this against openapi.json.
std::span<const Route> routes();

// service_routes.cpp
Response get_health(Call& call);
Response get_metrics(Call& call);
Response get_openapi(Call& call);
Response get_me(Call& call);
Response get_examples(Call& call);
Response get_queue(Call& call);

// program_routes.cpp
Response post_check(Call& call);
Response post_run(Call& call);
Response post_eval(Call& call);
Response post_diagnose(Call& call);
Response post_explain(Call& call);
Response post_kernel(Call& call);
Response post_shape(Call& call);
Response get_results(Call& call);
Response get_result(Call& call);

// assignment_routes.cpp
Response get_assignments(Call& call);
Response get_assignment(Call& call);
Response get_tests(Call& call);
Response get_test(Call& call);
Response get_tests_tarball(Call& call);

// submission_routes.cpp
Response post_submission(Call& call);
Response get_submissions(Call& call);
Response get_submission(Call& call);
Response get_archive(Call& call);
Response post_reduction(Call& call);
Response get_reduction(Call& call);

// grade_routes.cpp
Response get_gradebook(Call& call);
Response get_assignment_csv(Call& call);
Response get_course_csv(Call& call);
Response post_override(Call& call);
Response post_extension(Call& call);
Response get_history(Call& call);
Response post_regrade(Call& call);
Response get_regrade(Call& call);
Response post_regrade_apply(Call& call);

}  // namespace uir::server
