# Everything that judges. Each folder is a library that links this floor.
add_library(uir_oracle_floor INTERFACE)
target_include_directories(uir_oracle_floor INTERFACE ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(uir_oracle_floor INTERFACE uir_interp nlohmann_json::nlohmann_json)

uir_add_folders()
