cmake_minimum_required(VERSION 3.25)
project(evaluate LANGUAGES CXX)

find_package(uir 0.1 REQUIRED)
add_executable(evaluate evaluate.cpp)
target_link_libraries(evaluate PRIVATE uir::interp)
