#include "camera/motion/detector.h"

#include "camera/media/planes.h"

#include <opencv2/imgproc.hpp>

#include <bit>
#include <span>

namespace watchpost {
namespace {

constexpr float learningRate = 0.04F;
/// The margin multiplies the median residual, which gives about 4.7 standard deviations.
constexpr float noiseMargin = 7;
constexpr float blackLevel = 16;
constexpr float usualBrightness = 80;
constexpr float leastDimming = 0.3F;
constexpr float edgeMargin = 0.15F;
constexpr int framesBetweenEdges = 16;
constexpr int activeFrames = 2;
constexpr int framesUntilBackground = 12;
constexpr int settlingFrames = 4;
constexpr double suddenShare = 0.25;
constexpr unsigned proofWindow = 0xFF;
constexpr int proofFrames = 3;

} // namespace

void MotionDetector::configure(const MotionSettings& settings) {
    if (settings != settings_)
        *this = MotionDetector(settings);
}

void MotionDetector::learnAfresh(const cv::Mat& luma) {
    watched_ = cv::Mat(luma.size(), CV_8U, settings_.zones.empty() ? 1 : 0);
    watched_.setTo(1, rasterOf(settings_.zones, luma.size()));
    watched_.setTo(0, rasterOf(settings_.masks, luma.size()));
    luma.convertTo(background_, CV_32F);
    background_.copyTo(reference_);
    age_ = cv::Mat(luma.size(), CV_8U, framesUntilBackground);
    active_.create(luma.size(), CV_8U);
    recentlyMoved_ = 0;
    framesSinceEdges_ = 0;
    changedBefore_ = 0;
}

/// Fits the frame to the background as a straight line, through a sample of the pixels that agree with most others.
MotionDetector::Light MotionDetector::measureLight(const cv::Mat& luma) const {
    constexpr int samplesAcross = 16;
    constexpr double pullToUnitGain = 30; // A flat scene has no slope to measure.
    std::vector<cv::Point2f> samples;
    samples.reserve(samplesAcross * samplesAcross);
    for (int i = 0; i < samplesAcross * samplesAcross; ++i) {
        const cv::Point at((2 * (i % samplesAcross) + 1) * luma.cols / (2 * samplesAcross),
                           (2 * (i / samplesAcross) + 1) * luma.rows / (2 * samplesAcross));
        samples.emplace_back(background_.at<float>(at), luma.at<uchar>(at));
    }

    Light light;
    const auto residual = [&light](cv::Point2f sample) {
        return std::abs(sample.y - (light.gain * sample.x) - light.offset);
    };
    const auto agreeing = std::ssize(samples) * 3 / 4;
    for (int round = 0; round < 2; ++round) {
        std::ranges::nth_element(samples, samples.begin() + agreeing, {}, residual);
        cv::Point2d mean;
        for (const cv::Point2d sample : std::span(samples).first(agreeing))
            mean += sample / static_cast<double>(agreeing);
        cv::Point2d spread(pullToUnitGain, pullToUnitGain);
        for (const cv::Point2d sample : std::span(samples).first(agreeing))
            spread += (sample - mean) * (sample.x - mean.x);
        light.gain = static_cast<float>(spread.y / spread.x);
        light.offset = static_cast<float>(mean.y - (light.gain * mean.x));
    }
    const auto middle = samples.begin() + (std::ssize(samples) / 2);
    std::ranges::nth_element(samples, middle, {}, residual);
    light.noise = residual(*middle);
    std::ranges::nth_element(samples, middle, {}, &cv::Point2f::y);
    light.brightness = middle->y;
    return light;
}

#if defined(__x86_64__) && !__has_feature(thread_sanitizer) // The choice of a clone is made before TSan is ready.
[[gnu::target_clones("avx2", "default")]]
#endif
MotionDetector::Counts MotionDetector::compare(const cv::Mat& luma, const Light& light) {
    // In a dim picture, a visitor differs from the ground by less too.
    // After a light has gone out, the threshold falls no faster than the background is learnt.
    const float dimming = std::clamp((light.brightness - blackLevel) / usualBrightness, leastDimming, 1.0F);
    dimming_ = std::max(dimming, dimming_ * (1 - (learningRate / 2)));
    const float threshold = std::max(20 * dimming_ * std::exp2(static_cast<float>(50 - settings_.sensitivity) / 36),
                                     light.noise * noiseMargin);
    if (framesSinceEdges_++ % framesBetweenEdges == 0)
        cv::morphologyEx(background_, edges_, cv::MORPH_GRADIENT, {});
    framesSinceEdges_ %= framesBetweenEdges;
    const float gain = light.gain;
    const float offset = light.offset;
    const int columns = luma.cols;
    int changedCount = 0;
    int activeCount = 0;
    for (int y = 0; y < luma.rows; ++y) {
        const uchar* __restrict pixel = luma.ptr(y);
        const uchar* __restrict watched = watched_.ptr(y);
        auto* __restrict background = background_.ptr<float>(y);
        auto* __restrict reference = reference_.ptr<float>(y);
        const auto* __restrict edges = edges_.ptr<float>(y);
        uchar* __restrict age = age_.ptr(y);
        uchar* __restrict active = active_.ptr(y);
        for (int x = 0; x < columns; ++x) { // The loop has no branches, so that it vectorises.
            const float value = pixel[x];
            const float expected = std::min((gain * background[x]) + offset, 255.0F);
            const float before = std::min((gain * reference[x]) + offset, 255.0F);
            const int changed = static_cast<int>(std::abs(value - before) > threshold);
            const int foreign = static_cast<int>(std::abs(value - expected) > threshold + (edgeMargin * edges[x]));
            const int newAge = std::min(age[x] + 1, framesUntilBackground) * (1 - changed);
            const float rate = foreign != 0 ? static_cast<float>(newAge == framesUntilBackground) : learningRate;
            const int counts = foreign & static_cast<int>(newAge <= activeFrames) & watched[x];
            background[x] = expected + (rate * (value - expected));
            reference[x] = before + ((changed != 0 ? 1 : learningRate) * (value - before));
            age[x] = static_cast<uchar>(newAge);
            active[x] = static_cast<uchar>(counts);
            changedCount += changed;
            activeCount += counts;
        }
    }
    return {changedCount, activeCount};
}

bool MotionDetector::findBoxes(std::vector<QRectF>& boxes) {
    const double smallest =
        std::max(2.0, static_cast<double>(active_.total()) * 4e-4 * std::exp2((50 - settings_.sensitivity) / 20.0));
    bool movedNow = false;
    for (const cv::Rect& box : patches_.find(active_)) {
        int area = 0;
        int fresh = 0;
        for (int y = box.y; y < box.br().y; ++y) {
            for (int x = box.x; x < box.br().x; ++x) {
                area += active_.at<uchar>(y, x);
                fresh += age_.at<uchar>(y, x) == 0 ? active_.at<uchar>(y, x) : 0;
            }
        }
        if (area < smallest)
            continue;
        movedNow |= fresh * 10 >= area;
        boxes.emplace_back(1.0 * box.x / active_.cols, 1.0 * box.y / active_.rows, 1.0 * box.width / active_.cols,
                           1.0 * box.height / active_.rows);
    }
    return movedNow;
}

Motion MotionDetector::analyse(const cv::Mat& luma, bool slow) {
    if (settings_.sensitivity == 0 || luma.empty())
        return {};
    if (luma.size() != background_.size() || framesToSettle_ > 0) {
        framesToSettle_ = std::max(framesToSettle_ - 1, 0);
        learnAfresh(luma);
        return {};
    }

    const Counts counts = compare(luma, measureLight(luma));
    // Nothing that walks covers a quarter of the picture from one frame to the next; an infrared filter does.
    const auto newlyChanged = counts.changed - changedBefore_;
    changedBefore_ = counts.changed;
    if (newlyChanged > suddenShare * static_cast<double>(luma.total())) {
        framesToSettle_ = slow ? 1 : settlingFrames;
        return {};
    }

    Motion motion{.judged = true};
    const bool moved = counts.active > 0 && findBoxes(motion.boxes);
    recentlyMoved_ = (recentlyMoved_ << 1U) | (moved ? 1 : 0);
    motion.confirmed =
        moved && (std::popcount(recentlyMoved_ & proofWindow) >= proofFrames || (slow && (recentlyMoved_ & 2U) != 0));
    return motion;
}

bool showDifferentThings(const cv::Mat& earlier, const cv::Mat& later, const MotionSettings& settings) {
    constexpr double marginOfClock = 1.0 / 6;
    MotionDetector detector(settings);
    detector.analyse(earlier);
    const Motion motion = detector.analyse(later);
    return !motion.judged || std::ranges::any_of(motion.boxes, [](const QRectF& box) {
        return box.bottom() > marginOfClock && box.top() < 1 - marginOfClock;
    });
}

} // namespace watchpost
