// A YOLOX, YOLOv8 or YOLO11 model in ONNX: the sizes that it takes, and what its output means.
#pragma once

#include "camera/detect/helper/engine.h"
#include "camera/detect/helper/protocol.h"

namespace watchpost {

class Network {
public:
    /// Runs the model once. Throws, with the reason, if it is no usable model.
    explicit Network(std::unique_ptr<Engine> engine);

    [[nodiscard]] std::string engineName() const { return engine_->name(); }
    [[nodiscard]] int side() const { return side_; }
    [[nodiscard]] bool takesAnyShape() const { return takesAnyShape_; }
    /// The size to which a picture is padded. The size is empty if the picture fits no input of the model.
    [[nodiscard]] cv::Size inputFor(cv::Size picture) const;
    /// The picture must be BGRA, and must fit an input of the model.
    protocol::Reply find(const cv::Mat& picture);

private:
    enum class Layout : std::uint8_t {
        Grids,   ///< YOLOX: [1,N,85], a row for each cell of three grids.
        Columns, ///< Ultralytics: [1,84,N], a column for each box.
    };

    cv::Mat run(const cv::Mat& picture, cv::Size size);
    void tryOtherShape();
    void learnLayout(const cv::Mat& output);

    std::unique_ptr<Engine> engine_;
    int side_ = 0;
    bool takesAnyShape_ = false;
    Layout layout_ = Layout::Grids;
};

} // namespace watchpost
