# A program of somebody else's, built against the installed package.
cmake_minimum_required(VERSION 3.25)
project(Example LANGUAGES CXX)
find_package(Watchpost REQUIRED)
add_executable(example example.cxx)
target_link_libraries(example PRIVATE Watchpost::core)
