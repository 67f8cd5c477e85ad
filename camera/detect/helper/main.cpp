// usage: watchpost-detect MODEL [--stock]
//
// Runs a model for Watchpost. It is a program of its own so that a run can be killed, a bad model can crash nothing
// else, and dnn is loaded only when it is needed. --stock keeps OpenCV's own layers, for the benchmark.
#include "camera/detect/helper/fast_layers.h"
#include "camera/detect/helper/network.h"

#include <opencv2/core/utils/logger.hpp>
#include <sys/resource.h>

#include <cstdio>
#include <string_view>

namespace watchpost {
namespace {

/// The helper's priority is below the decoders', so that a model never takes a frame's time.
constexpr int niceness = 15;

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
    if (argc < 3 || std::string_view(argv[2]) != "--stock")
        registerFastLayers();
    Network network(argv[1]);
    if (send(protocol::Greeting{network.side(), network.takesAnyShape() ? 1 : 0}))
        serve(network);
    return 0;
} catch (const std::exception& error) {
    watchpost::protocol::Greeting greeting;
    std::string_view(error.what()).copy(greeting.refusal.data(), greeting.refusal.size() - 1);
    watchpost::send(greeting);
    return 1;
}
