#include "camera/detect/helper/fast_layers.h"

#include <opencv2/dnn.hpp>
#include <opencv2/dnn/all_layers.hpp>

#include <algorithm>
#include <array>
#include <bit>

namespace watchpost {
namespace {

/// OpenCV calls exp once for each value. This function vectorises, and is within 2e-6 of OpenCV's result.
#if defined(__x86_64__) && !__has_feature(thread_sanitizer) // The choice of a clone is made before TSan is ready.
[[gnu::target_clones("avx2", "default")]]
#endif
void sigmoid(const float* in, float* out, std::size_t count) {
    constexpr float log2OfE = 1.442695F;
    constexpr float widest = 80;
    constexpr int exponentBias = 127;
    for (std::size_t i = 0; i < count; ++i) {
        // e to the -x is 2 to a whole number, which is a float's exponent, times 2 to a rest within a half.
        const float power = std::max(-widest, std::min(widest, -in[i] * log2OfE));
        const int biased = static_cast<int>(power + (exponentBias + 0.5F));
        const float r = (power - static_cast<float>(biased - exponentBias)) / log2OfE;
        const float series = 1 + (r * (1 + r * (0.5F + r * (1 / 6.0F + r * (1 / 24.0F + r * (1 / 120.0F))))));
        out[i] = 1 / (1 + series * std::bit_cast<float>(static_cast<unsigned>(biased) << 23U));
    }
}

std::vector<cv::Mat> matsOf(cv::InputArrayOfArrays arrays) {
    std::vector<cv::Mat> mats;
    arrays.getMatVector(mats);
    return mats;
}

class FastSigmoid final : public cv::dnn::Layer {
public:
    explicit FastSigmoid(const cv::dnn::LayerParams& params) : Layer(params) {}

    void forward(cv::InputArrayOfArrays inputs, cv::OutputArrayOfArrays outputs,
                 cv::OutputArrayOfArrays /*internals*/) override {
        const cv::Mat in = matsOf(inputs).at(0);
        sigmoid(in.ptr<float>(), matsOf(outputs).at(0).ptr<float>(), in.total());
    }
};

/// OpenCV copies a slice with steps one value at a time, through a recursive call. This layer speeds up that copy, and
/// leaves all else to OpenCV.
class FastSlice final : public cv::dnn::Layer {
public:
    explicit FastSlice(const cv::dnn::LayerParams& params)
        : Layer(params), stock_(cv::dnn::SliceLayer::create(params)) {}

    bool getMemoryShapes(const std::vector<cv::dnn::MatShape>& inputs, int requiredOutputs,
                         std::vector<cv::dnn::MatShape>& outputs,
                         std::vector<cv::dnn::MatShape>& internals) const override {
        return stock_->getMemoryShapes(inputs, requiredOutputs, outputs, internals);
    }

    void finalize(cv::InputArrayOfArrays inputs, cv::OutputArrayOfArrays outputs) override {
        stock_->finalize(inputs, outputs);
    }

    void forward(cv::InputArrayOfArrays inputs, cv::OutputArrayOfArrays outputs,
                 cv::OutputArrayOfArrays internals) override {
        const cv::Mat in = matsOf(inputs).at(0);
        cv::Mat out = matsOf(outputs).at(0);
        if (!copyWithSteps(in, out))
            stock_->forward(inputs, outputs, internals);
    }

private:
    static constexpr int axes = 4;

    bool copyWithSteps(const cv::Mat& in, cv::Mat& out) const {
        if (in.dims != axes || out.dims != axes || stock_->sliceRanges.size() != 1 || stock_->sliceSteps.size() != 1)
            return false;
        std::array<int, axes> first{};
        std::array<int, axes> step{};
        for (int axis = 0; axis < axes; ++axis) {
            const auto at = static_cast<std::size_t>(axis);
            first[at] = at < stock_->sliceRanges[0].size() ? stock_->sliceRanges[0][at].start : 0;
            first[at] = first[at] == cv::Range::all().start ? 0 : first[at];
            step[at] = at < stock_->sliceSteps[0].size() ? stock_->sliceSteps[0][at] : 1;
            if (first[at] < 0 || step[at] < 1 || first[at] + (out.size[axis] - 1) * step[at] >= in.size[axis])
                return false;
        }
        auto* to = out.ptr<float>();
        for (int line = 0; line < out.size[0] * out.size[1] * out.size[2]; ++line) {
            const int plane = line / out.size[2];
            const auto* from =
                in.ptr<float>(first[0] + (plane / out.size[1] * step[0]), first[1] + (plane % out.size[1] * step[1]),
                              first[2] + (line % out.size[2] * step[2]));
            for (int x = 0; x < out.size[3]; ++x)
                *to++ = from[first[3] + (x * step[3])];
        }
        return true;
    }

    cv::Ptr<cv::dnn::SliceLayer> stock_;
};

template <class Kind>
cv::Ptr<cv::dnn::Layer> makeLayer(cv::dnn::LayerParams& params) {
    return cv::makePtr<Kind>(params);
}

} // namespace

void registerFastLayers() {
    if (cv::getVersionMajor() != 4 || cv::getVersionMinor() != 6)
        return;
    cv::dnn::LayerFactory::registerLayer("Sigmoid", makeLayer<FastSigmoid>);
    cv::dnn::LayerFactory::registerLayer("Slice", makeLayer<FastSlice>);
}

} // namespace watchpost
