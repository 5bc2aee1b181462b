if(HOWBIG_STATIC)
  set(CMAKE_FIND_LIBRARY_SUFFIXES .a)
  set(Boost_USE_STATIC_LIBS ON)
  set(OPENSSL_USE_STATIC_LIBS ON)
endif()
find_package(Boost 1.74 CONFIG REQUIRED COMPONENTS program_options)
find_package(nlohmann_json 3.10 REQUIRED)
find_package(fmt 9 REQUIRED)
find_package(OpenSSL REQUIRED COMPONENTS Crypto)
find_package(Threads REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(RE2 REQUIRED IMPORTED_TARGET re2)
find_path(TOML_INCLUDE_DIR toml++/toml.h REQUIRED)
find_path(CSV_INCLUDE_DIR csv.h REQUIRED)
find_library(CSV_LIBRARY csv REQUIRED)
find_file(D3_SCRIPT d3.min.js REQUIRED
  PATHS /usr/share/nodejs/d3/dist DOC "The D3 library, version 5, which the HTML report embeds")

set(scripts dom table plot runs report)
list(TRANSFORM scripts REPLACE ".+" "web/\\0.js")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS
  web/page.html web/page.css ${scripts} ${D3_SCRIPT})
file(READ web/page.html PAGE)
file(READ web/page.css PAGE_STYLE)
file(READ ${D3_SCRIPT} CHART_LIBRARY)
foreach(script IN LISTS scripts)
  file(READ ${script} text)
  string(APPEND PAGE_SCRIPT "${text}")
endforeach()
configure_file(web/assets.hpp.in generated/web/assets.hpp @ONLY)

set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS probe/preloader.py)
file(READ probe/preloader.py PRELOADER)
configure_file(probe/preloader_script.hpp.in generated/probe/preloader_script.hpp @ONLY)

file(GLOB sources CONFIGURE_DEPENDS */*.cpp)
list(FILTER sources EXCLUDE REGEX "cli/main.cpp$")
add_library(howbig_core STATIC ${sources})
target_include_directories(howbig_core PUBLIC .)
target_include_directories(howbig_core SYSTEM PRIVATE
  ${CMAKE_CURRENT_BINARY_DIR}/generated ${TOML_INCLUDE_DIR} ${CSV_INCLUDE_DIR})
target_compile_definitions(howbig_core PUBLIC HOWBIG_VERSION="${PROJECT_VERSION}"
  $<$<BOOL:${HOWBIG_STATIC}>:HOWBIG_STATIC>)
target_link_libraries(howbig_core
  PUBLIC howbig::search nlohmann_json::nlohmann_json $<IF:$<BOOL:${HOWBIG_STATIC}>,fmt::fmt-header-only,fmt::fmt>
  PRIVATE Boost::program_options OpenSSL::Crypto PkgConfig::RE2 ${CSV_LIBRARY} ${CMAKE_DL_LIBS}
    Threads::Threads)
compile_by_folder(howbig_core)

add_executable(howbig cli/main.cpp)
target_link_libraries(howbig PRIVATE howbig_core $<$<BOOL:${HOWBIG_STATIC}>:-static>)
set_target_properties(howbig PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
