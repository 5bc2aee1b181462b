find_package(nlohmann_json 3.10 REQUIRED)
find_package(fmt 9 REQUIRED)
find_package(Threads REQUIRED)

add_library(replaying STATIC cases.cpp play.cpp random_costs.cpp scores.cpp scripts.cpp teams.cpp)
target_compile_definitions(replaying PRIVATE CURVES="${CMAKE_CURRENT_SOURCE_DIR}/curves")
target_link_libraries(replaying
  PUBLIC howbig::search howbig::kernel fmt::fmt Threads::Threads PRIVATE nlohmann_json::nlohmann_json)
compile_by_folder(replaying)

foreach(program replay tune)
  add_executable(${program} ${program}.cpp)
  target_link_libraries(${program} PRIVATE replaying)
endforeach()
