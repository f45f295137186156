uir_library(uir_fuzz uir_suite)
# Every file instantiates the same containers of statements.
set_target_properties(uir_fuzz PROPERTIES UNITY_BUILD ON)
