#include "camera/detect/helper/engine.h"

#include <opencv2/dnn.hpp>

namespace watchpost {
namespace {

std::string firstLineOf(const cv::Exception& error) {
    const std::size_t start = std::min(error.err.find_first_not_of("> \n"), error.err.size());
    return error.err.substr(start, std::min<std::size_t>(error.err.find('\n', start) - start, 200));
}

class OpenCvEngine final : public Engine {
public:
    explicit OpenCvEngine(std::string path) : path_(std::move(path)) { load(); }

    cv::Mat run(const cv::Mat& input) override {
        try {
            net_.setInput(input);
            return net_.forward();
        } catch (const cv::Exception& error) {
            load(); // A run that fails leaves the network half set up.
            throw std::runtime_error(firstLineOf(error));
        }
    }

    [[nodiscard]] std::string name() const override { return "OpenCV " CV_VERSION; }

private:
    void load() {
        try {
            net_ = cv::dnn::readNetFromONNX(path_);
        } catch (const cv::Exception& error) {
            throw std::runtime_error("OpenCV " CV_VERSION " cannot load it as ONNX (" + firstLineOf(error) +
                                     "); YOLOv8 and YOLO11 need OpenCV 4.10");
        }
    }

    std::string path_;
    cv::dnn::Net net_;
};

} // namespace

std::unique_ptr<Engine> loadWithOpenCv(const std::string& path) { return std::make_unique<OpenCvEngine>(path); }

} // namespace watchpost
