// usage: watchpost-detect MODEL [--opencv|--stock]
//
// Runs a model for Watchpost. It is a program of its own so that a run can be killed, a bad model can crash nothing
// else, and its library is loaded only when it is needed. For tests and the benchmark, --opencv leaves out ONNX
// Runtime, and --stock also keeps OpenCV's own layers.
#include "camera/detect/helper/fast_layers.h"
#include "camera/detect/helper/network.h"

#include <opencv2/core/utility.hpp>
#include <opencv2/core/utils/logger.hpp>
#include <sys/resource.h>

#include <cstdio>
#include <filesystem>
#include <string_view>

namespace watchpost {
namespace {

/// The helper's priority is below the decoders', so that a model never takes a frame's time.
constexpr int niceness = 15;
constexpr std::uintmax_t largestModel = 512U << 20U;

Network loadNetwork(const std::string& path, std::string_view option) {
    std::error_code trouble;
    const std::uintmax_t bytes = std::filesystem::file_size(path, trouble);
    if (trouble)
        throw std::runtime_error("it cannot be read: " + trouble.message());
    if (bytes > largestModel)
        throw std::runtime_error("it is past the limit of 512 MiB");
    if (option != "--stock")
        registerFastLayers();
#ifdef WATCHPOST_HAS_ONNX_RUNTIME
    try {
        if (option.empty())
            return Network(loadWithOnnxRuntime(path));
    } catch (const std::runtime_error&) { // ONNX Runtime refuses some files that OpenCV runs, such as newer ones.
        return Network(loadWithOpenCv(path));
    }
#endif
    return Network(loadWithOpenCv(path));
}

template <class Message>
bool send(const Message& message) {
    return std::fwrite(&message, sizeof message, 1, stdout) == 1 && std::fflush(stdout) == 0;
}

void serve(Network& network) {
    for (protocol::Request request; std::fread(&request, sizeof request, 1, stdin) == 1;) {
        if (network.inputFor({request.width, request.height}).empty())
            return;
        const cv::Mat picture(request.height, request.width, CV_8UC4);
        if (std::fread(picture.data, picture.elemSize() * picture.total(), 1, stdin) != 1 ||
            !send(network.find(picture)))
            return;
    }
}

} // namespace
} // namespace watchpost

int main(int argc, char** argv) try {
    using namespace watchpost;
    if (argc < 2)
        return 2;
    setpriority(PRIO_PROCESS, 0, getpriority(PRIO_PROCESS, 0) + niceness);
    cv::utils::logging::setLogLevel(cv::utils::logging::LOG_LEVEL_SILENT); // OpenCV would log among the replies.
    cv::setNumThreads(0);
    Network network = loadNetwork(argv[1], argc > 2 ? argv[2] : "");
    protocol::Greeting greeting{network.side(), network.takesAnyShape() ? 1 : 0};
    network.engineName().copy(greeting.text.data(), greeting.text.size() - 1);
    if (send(greeting))
        serve(network);
    return 0;
} catch (const std::exception& error) {
    watchpost::protocol::Greeting greeting;
    std::string_view(error.what()).copy(greeting.text.data(), greeting.text.size() - 1);
    watchpost::send(greeting);
    return 1;
}
