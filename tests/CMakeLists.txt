find_package(Catch2 REQUIRED)
find_package(Threads REQUIRED)
find_package(nlohmann_json REQUIRED)

# Tiny real programs to probe. They are never sanitized, as that would change what they weigh.
add_executable(misbehave programs/misbehave.cpp)
target_link_libraries(misbehave PRIVATE Threads::Threads)
add_executable(tiny_kernel programs/tiny_kernel.cpp)
target_link_libraries(tiny_kernel PRIVATE howbig::kernel)
add_library(suspending_clock MODULE programs/suspending_clock.cpp)
add_library(stand_in_nvml SHARED programs/stand_in_nvml.cpp)
set_target_properties(stand_in_nvml PROPERTIES
  OUTPUT_NAME nvidia-ml SOVERSION 1 LIBRARY_OUTPUT_DIRECTORY nvml)
add_library(stand_in_cuda SHARED programs/stand_in_cuda.cpp)
set_target_properties(stand_in_cuda PROPERTIES
  OUTPUT_NAME cuda SOVERSION 1 LIBRARY_OUTPUT_DIRECTORY cuda)

file(GLOB sources CONFIGURE_DEPENDS support/*.cpp */*_test.cpp)
add_executable(howbig_tests ${sources})
compile_by_folder(howbig_tests)
target_include_directories(howbig_tests PRIVATE .)
# The code under test is optimised; the tests' own would only take longer to compile.
target_compile_options(howbig_tests PRIVATE -O0)
target_compile_definitions(howbig_tests PRIVATE SOURCE_FOLDER="${PROJECT_SOURCE_DIR}"
  $<$<BOOL:${HOWBIG_SANITIZE}>:SANITIZED>)
target_link_libraries(howbig_tests PRIVATE howbig_core Catch2::Catch2WithMain)
add_dependencies(howbig_tests howbig misbehave tiny_kernel suspending_clock stand_in_nvml
  stand_in_cuda)

foreach(area search order probe gpu preload record app environment table study report cli web kernel fuzz)
  add_test(NAME ${area} COMMAND howbig_tests "[${area}]")
  set_tests_properties(${area} PROPERTIES TIMEOUT 1200)
endforeach()

# tests/system/packages builds this as a project of its own; here it meets the warnings and the linter.
add_executable(consumer consumer/main.cpp)
target_link_libraries(consumer PRIVATE howbig::search howbig::kernel)
