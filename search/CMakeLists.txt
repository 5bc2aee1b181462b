find_package(Eigen3 REQUIRED NO_MODULE)

add_library(howbig_search STATIC
  belief.cpp decide.cpp doubt.cpp evidence.cpp forecast.cpp growth.cpp guess.cpp lookahead.cpp readings.cpp
  shape.cpp sizes.cpp strategy.cpp trend.cpp)
add_library(howbig::search ALIAS howbig_search)
set_target_properties(howbig_search PROPERTIES POSITION_INDEPENDENT_CODE ON)
target_compile_features(howbig_search PUBLIC cxx_std_20)
target_include_directories(howbig_search PUBLIC
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
# Eigen is all headers, so users of the installed library do not need it.
target_link_libraries(howbig_search PRIVATE $<BUILD_INTERFACE:Eigen3::Eigen>)
target_compile_options(howbig_search PUBLIC ${sanitizers})
target_link_options(howbig_search PUBLIC ${sanitizers})
compile_by_folder(howbig_search)
