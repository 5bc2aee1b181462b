# Someone else's project, which takes howbig's libraries from an installation or from git.
cmake_minimum_required(VERSION 4.4)
project(consumer CXX)

if(HOWBIG_GIT)
  # Only this way needs the headers of Eigen and Boost.
  include(FetchContent)
  FetchContent_Declare(howbig GIT_REPOSITORY ${HOWBIG_GIT} GIT_TAG HEAD)
  FetchContent_MakeAvailable(howbig)
else()
  find_package(howbig 1 REQUIRED)
endif()

add_executable(consumer main.cpp)
target_link_libraries(consumer PRIVATE howbig::search howbig::kernel)
