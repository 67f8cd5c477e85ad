#include "camera/motion/view.h"

#include "camera/motion/likeness.h"

#include <opencv2/imgproc.hpp>

namespace watchpost {
namespace {

constexpr double likeEdges = 0.4;
constexpr double likeBrightness = 0.75;
constexpr double lostDetail = 0.55;
constexpr double lostDetailWithEdges = 0.85;

double quantile(const cv::Mat& values, double share) {
    std::vector<float> all(values.begin<float>(), values.end<float>());
    const auto place = all.begin() + static_cast<std::ptrdiff_t>(share * static_cast<double>(all.size() - 1));
    std::ranges::nth_element(all, place);
    return *place;
}

} // namespace

View View::of(const cv::Mat& luma) {
    const cv::Size grid(columns, rows);
    constexpr int samplesPerCell = 4;
    cv::Mat small;
    cv::resize(luma.rowRange(luma.rows / 8, luma.rows - (luma.rows / 8)), small, grid * samplesPerCell, 0, 0,
               cv::INTER_LINEAR);
    cv::Mat detail;
    cv::Laplacian(small, detail, CV_32F);
    small.convertTo(small, CV_32F);
    View view;
    cv::resize(small, view.brightness, grid, 0, 0, cv::INTER_AREA);
    cv::resize(cv::abs(detail), view.edges, grid, 0, 0, cv::INTER_AREA);
    // The measures are quantiles, so that a lamp or a name in the picture does not count as sight.
    view.mean = quantile(view.brightness, 0.5);
    view.contrast = (quantile(view.brightness, 0.92) - quantile(view.brightness, 0.08)) / 3;
    view.detail = quantile(view.edges, 0.85);
    cv::sqrt(view.edges, view.edges); // A few strong edges must not outvote the rest.
    return view;
}

double View::likenessTo(const View& other) const {
    // Edges agree a little by chance, so they must agree better where bright and dark have changed places.
    const double ofBrightness = correlationOf(brightness, other.brightness);
    return std::max(correlationOf(edges, other.edges) / (likeEdges - (std::min(ofBrightness, 0.0) / 3)),
                    ofBrightness / likeBrightness);
}

bool View::hasLayoutOf(const View& other) const {
    return correlationOf(brightness, other.brightness) >= likeBrightness;
}

bool View::isPartlyTheSameAs(const View& other) const {
    const cv::Mat difference = cv::abs(brightness - other.brightness);
    return quantile(difference, 0.4) < std::max(contrast, other.contrast) / 5;
}

bool View::isBlurredBeside(const View& usual) const {
    // On bare ground, noise is half of the detail, and a smear shows mainly in that the few edges have gone.
    const bool hasLostEdges = correlationOf(edges, usual.edges) < likeEdges / 2 && hasLayoutOf(usual);
    return detail <
           (hasLostEdges ? lostDetailWithEdges : lostDetail) * usual.detail * std::min(contrast / usual.contrast, 1.0);
}

void View::blendIn(const View& other, double share) {
    // The grids are made anew, since copies of a view share them.
    brightness = cv::Mat((brightness * (1 - share)) + (other.brightness * share));
    edges = cv::Mat((edges * (1 - share)) + (other.edges * share));
    mean = std::lerp(mean, other.mean, share);
    contrast = std::lerp(contrast, other.contrast, share);
    // What passes over bare ground has many times the ground's detail, and the ground alone must not seem blurred
    // afterwards.
    constexpr double mostGain = 1.25;
    detail = std::lerp(detail, std::min(other.detail, std::max(detail * mostGain, 1.0)), share);
}

} // namespace watchpost
