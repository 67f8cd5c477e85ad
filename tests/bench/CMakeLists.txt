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

if(WATCHPOST_CORE_ONLY)
    return()
endif()

watchpost_add_benchmark(window-bench window_bench.cpp watchpost_ui watchpost_camera)
watchpost_add_benchmark(decode-bench decode_bench.cpp watchpost_camera)

# The parsers are compiled again with coverage; the linker takes these objects before the library's.
set(parsers base/address.cpp onvif/discovery.cpp onvif/xml.cpp settings/config_reader.cpp settings/config_section.cpp
    settings/config_writer.cpp settings/validation.cpp source/jpeg_splitter.cpp)
list(TRANSFORM parsers PREPEND ${PROJECT_SOURCE_DIR}/camera/)
add_executable(watchpost-fuzz EXCLUDE_FROM_ALL fuzz.cpp ${parsers})
target_link_libraries(watchpost-fuzz PRIVATE watchpost_camera)
target_compile_options(watchpost-fuzz PRIVATE -g -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all)
target_link_options(watchpost-fuzz PRIVATE -fsanitize=fuzzer,address,undefined)
