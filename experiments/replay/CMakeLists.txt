find_package(nlohmann_json 3.10 REQUIRED)
find_package(fmt 9 REQUIRED)
find_package(Threads REQUIRED)

add_library(replaying STATIC cases.cpp play.cpp scores.cpp scripts.cpp)
target_compile_definitions(replaying PRIVATE CURVES="${CMAKE_CURRENT_SOURCE_DIR}/curves/measured.json")
target_link_libraries(replaying
  PUBLIC howbig::search howbig::kernel fmt::fmt Threads::Threads PRIVATE nlohmann_json::nlohmann_json)
compile_by_folder(replaying)

add_executable(replay replay.cpp)
target_link_libraries(replay PRIVATE replaying)

# Only the tuner needs NLopt, which scripts/replay installs. Debian keeps its C++ build apart.
find_package(NLopt QUIET CONFIG PATH_SUFFIXES lib/${CMAKE_LIBRARY_ARCHITECTURE}/cmake/nlopt_cxx)
if(NLopt_FOUND)
  add_executable(tune tune.cpp)
  target_link_libraries(tune PRIVATE replaying ${NLOPT_LIBRARIES})
endif()
