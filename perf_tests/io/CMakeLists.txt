add_executable(io_benchmarks read_benchmark.cpp ../support/main.cpp)
target_include_directories(io_benchmarks PRIVATE ..)
set_up_benchmarks(io_benchmarks)
