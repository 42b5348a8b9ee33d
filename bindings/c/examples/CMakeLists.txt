cmake_minimum_required(VERSION 3.16)
project(tablebase-examples C)
find_package(tablebase 0.2 REQUIRED)

add_executable(probe probe.c)
target_link_libraries(probe tablebase::tablebase)

add_executable(alpha_beta alpha_beta.c)
target_link_libraries(alpha_beta tablebase::static)
