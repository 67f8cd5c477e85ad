// A library that runs an ONNX model.
#pragma once

#include <opencv2/core/mat.hpp>

#include <memory>
#include <string>

namespace watchpost {

class Engine {
public:
    virtual ~Engine() = default;

    /// The input and the output are tensors of floats. The output is valid until the next call. Throws a
    /// `std::runtime_error` if the model takes no input of this shape, and can be run again after that.
    virtual cv::Mat run(const cv::Mat& input) = 0;
    /// The library's name and version.
    [[nodiscard]] virtual std::string name() const = 0;
};

/// Each of these throws a `std::runtime_error` with the reason if its library cannot load the file.
[[nodiscard]] std::unique_ptr<Engine> loadWithOpenCv(const std::string& path);
#ifdef WATCHPOST_HAS_ONNX_RUNTIME
[[nodiscard]] std::unique_ptr<Engine> loadWithOnnxRuntime(const std::string& path);
#endif

} // namespace watchpost
