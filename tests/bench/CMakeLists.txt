# Built on demand by ./dev bench.
find_package(benchmark REQUIRED)
add_custom_target(benchmarks)

function(watchpost_add_benchmark name source)
    add_executable(${name} EXCLUDE_FROM_ALL ${source})
    target_link_libraries(${name} PRIVATE ${ARGN})
    add_dependencies(benchmarks ${name})
endfunction()

watchpost_add_benchmark(runtime-bench runtime_bench.cpp Watchpost::core benchmark::benchmark)
watchpost_add_benchmark(asio-bench asio_bench.cpp benchmark::benchmark)
# Asio 1.22 looks for coroutines only where Clang had them before C++20.
target_compile_definitions(asio-bench PRIVATE ASIO_HAS_CO_AWAIT ASIO_HAS_STD_COROUTINE)
