#include "camera/detect/helper/network.h"

#include <opencv2/core.hpp>

#include <algorithm>
#include <cmath>
#include <numeric>

namespace watchpost {
namespace {

using protocol::Found;

constexpr std::array strides{8, 16, 32};
/// The first side that a model takes is used. At 320, YOLOX-nano is both quicker and more precise than at its own 416.
constexpr std::array sides{320, 640, 416, 256, 512};
constexpr int boxValues = 4;
/// The threshold is low, because the tracker continues a track with sightings that are too weak to begin a track.
constexpr float leastScore = 0.12F;
constexpr float sameObjectOverlap = 0.45F;
constexpr float padding = 114;

void consider(std::vector<Found>& found, const float* scores, float objectness, cv::Point2f centre, cv::Size2f size) {
    const float* best = std::max_element(scores, scores + protocol::classes);
    if (objectness * *best >= leastScore && std::isfinite(centre.x + centre.y + size.area()))
        found.push_back({static_cast<int>(best - scores), objectness * *best, centre.x - (size.width / 2),
                         centre.y - (size.height / 2), size.width, size.height});
}

std::vector<Found> readGrids(const cv::Mat& output, cv::Size input) {
    std::vector<Found> found;
    const auto* row = output.ptr<float>();
    for (const int stride : strides) {
        const int across = input.width / stride;
        for (int cell = 0; cell < across * (input.height / stride); ++cell, row += output.size[2]) {
            const cv::Point2f corner = cv::Point(cell % across, cell / across);
            const auto scale = static_cast<float>(stride);
            if (row[boxValues] >= leastScore)
                consider(found, row + boxValues + 1, row[boxValues], (corner + cv::Point2f(row[0], row[1])) * scale,
                         {std::exp(row[2]) * scale, std::exp(row[3]) * scale});
        }
    }
    return found;
}

std::vector<Found> readColumns(const cv::Mat& output) {
    std::vector<Found> found;
    const cv::Mat rows = output.reshape(1, output.size[1]).t();
    for (int index = 0; index < rows.rows; ++index) {
        const auto* row = rows.ptr<float>(index);
        consider(found, row + boxValues, 1, {row[0], row[1]}, {row[2], row[3]});
    }
    return found;
}

bool sameObject(const Found& a, const Found& b) {
    const cv::Rect2f first(a.x, a.y, a.width, a.height);
    const cv::Rect2f second(b.x, b.y, b.width, b.height);
    const float shared = (first & second).area();
    return a.label == b.label && shared > sameObjectOverlap * (first.area() + second.area() - shared);
}

int cellsOf(cv::Size input) {
    return std::accumulate(strides.begin(), strides.end(), 0,
                           [input](int sum, int stride) { return sum + (input / stride).area(); });
}

} // namespace

Network::Network(std::unique_ptr<Engine> engine) : engine_(std::move(engine)) {
    std::string refusal;
    for (const int side : sides) {
        cv::Mat output;
        try {
            side_ = side;
            output = run({}, {side, side});
            learnLayout(output);
            tryOtherShape();
            return;
        } catch (const std::runtime_error& error) {
            if (!output.empty())
                refusal = error.what();
            else if (refusal.empty())
                refusal = std::string("it takes no picture of a usual size (") + error.what() + ')';
        }
    }
    throw std::runtime_error(refusal);
}

void Network::tryOtherShape() {
    const cv::Size wide(protocol::longSide, protocol::shortSide);
    try {
        const cv::Mat output = run({}, wide);
        takesAnyShape_ = output.dims == 3 && output.size[layout_ == Layout::Grids ? 1 : 2] == cellsOf(wide);
    } catch (const std::runtime_error&) {
        takesAnyShape_ = false;
    }
}

cv::Size Network::inputFor(cv::Size picture) const {
    const cv::Size square(side_, side_);
    for (const cv::Size input :
         {square, {protocol::longSide, protocol::shortSide}, {protocol::shortSide, protocol::longSide}}) {
        if (!picture.empty() && picture.width <= input.width && picture.height <= input.height &&
            (input == square || takesAnyShape_))
            return input;
    }
    return {};
}

void Network::learnLayout(const cv::Mat& output) {
    const int cells = cellsOf({side_, side_});
    const bool plain = output.dims == 3 && output.size[0] == 1 && output.type() == CV_32F;
    if (plain && output.size[1] == cells && output.size[2] == boxValues + 1 + protocol::classes) {
        layout_ = Layout::Grids;
    } else if (plain && output.size[1] == boxValues + protocol::classes) {
        layout_ = Layout::Columns;
    } else {
        std::string shape;
        for (int axis = 0; axis < output.dims; ++axis)
            shape += (axis > 0 ? "," : "") + std::to_string(output.size[axis]);
        throw std::runtime_error("its output is [" + shape + "], and neither YOLOX's [1,N,85] nor YOLOv8's [1,84,N]");
    }
}

cv::Mat Network::run(const cv::Mat& picture, cv::Size size) {
    // Ultralytics models take RGB from 0 to 1, and YOLOX takes BGR from 0 to 255.
    const bool columns = layout_ == Layout::Columns;
    const float scale = columns ? 1 / 255.0F : 1;
    cv::Mat input(std::vector{1, 3, size.height, size.width}, CV_32F, cv::Scalar(padding * scale));
    for (int channel = 0; channel < 3; ++channel) {
        for (int y = 0; y < picture.rows; ++y) {
            const auto* from = picture.ptr<cv::Vec4b>(y);
            auto* to = input.ptr<float>(0, columns ? 2 - channel : channel, y);
            for (int x = 0; x < picture.cols; ++x)
                to[x] = static_cast<float>(from[x][channel]) * scale;
        }
    }
    return engine_->run(input);
}

protocol::Reply Network::find(const cv::Mat& picture) {
    const cv::Size input = inputFor(picture.size());
    const cv::Mat output = run(picture, input);
    std::vector<Found> found = layout_ == Layout::Grids ? readGrids(output, input) : readColumns(output);
    std::ranges::sort(found, std::greater(), &Found::score);
    protocol::Reply reply;
    for (const Found& one : found) {
        const bool known = std::any_of(reply.found.begin(), reply.found.begin() + reply.count,
                                       [&](const Found& better) { return sameObject(one, better); });
        if (!known && reply.count < std::ssize(reply.found))
            reply.found[reply.count++] = one;
    }
    return reply;
}

} // namespace watchpost
