find_package(Eigen3 REQUIRED NO_MODULE)
find_package(Boost 1.74 CONFIG REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_library(howbig_search STATIC ${sources})
add_library(howbig::search ALIAS howbig_search)
set_target_properties(howbig_search PROPERTIES POSITION_INDEPENDENT_CODE ON)
target_compile_features(howbig_search PUBLIC cxx_std_23)
target_include_directories(howbig_search PUBLIC
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_compile_options(howbig_search PUBLIC ${sanitizers})
target_link_options(howbig_search PUBLIC ${sanitizers})
compile_by_folder(howbig_search)

# The project's own tests and replay see the planner's inside. Other projects do not, and since Eigen
# and Boost.Math are all headers, users of the installed library need neither.
if(PROJECT_IS_TOP_LEVEL)
  set(inside PUBLIC)
else()
  set(inside PRIVATE)
endif()
target_include_directories(howbig_search ${inside} $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}>)
target_link_libraries(howbig_search
  ${inside} $<BUILD_INTERFACE:Eigen3::Eigen> PRIVATE $<BUILD_INTERFACE:Boost::headers>)
