find_package(Eigen3 REQUIRED NO_MODULE)

foreach(kernel cholesky matrix_product row_reduction)
  add_executable(${kernel} kernels/${kernel}.cpp)
  target_link_libraries(${kernel} PRIVATE howbig::kernel Eigen3::Eigen)
endforeach()

add_executable(load benchmarks/load.cpp)

add_subdirectory(replay)
