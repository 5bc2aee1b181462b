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

# Sets the variable to the files' text, one after another.
function(embed variable)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${ARGN})
  set(whole "")
  foreach(file IN LISTS ARGN)
    file(READ ${file} text)
    string(APPEND whole "${text}")
  endforeach()
  set(${variable} "${whole}" PARENT_SCOPE)
endfunction()

embed(PAGE web/page.html)
embed(PAGE_STYLE web/page.css)
embed(PAGE_SCRIPT web/report.js)
embed(COMPONENTS_SCRIPT web/dom.js web/table.js web/plot.js web/runs.js web/overview.js)
embed(CHART_LIBRARY ${D3_SCRIPT})
configure_file(report/page_assets.hpp.in generated/report/page_assets.hpp @ONLY)

file(GLOB screens CONFIGURE_DEPENDS web/workbench/*.js)
list(FILTER screens EXCLUDE REGEX "/main.js$")
embed(WORKBENCH web/workbench/workbench.html)
embed(WORKBENCH_STYLE web/workbench/workbench.css)
embed(WORKBENCH_SCRIPT ${screens} web/workbench/main.js)
configure_file(web/assets.hpp.in generated/web/assets.hpp @ONLY)

embed(PRELOADER probe/preloader.py)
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
# Boost.Beast takes as long to compile as the rest of its folder.
set_source_files_properties(base/http.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

add_executable(howbig cli/main.cpp)
target_link_libraries(howbig PRIVATE howbig_core $<$<BOOL:${HOWBIG_STATIC}>:-static>)
set_target_properties(howbig PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
