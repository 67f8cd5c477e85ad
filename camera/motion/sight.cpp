#include "camera/motion/sight.h"

#include <opencv2/imgproc.hpp>

namespace watchpost {
namespace {

using Kind = Blindness::Kind;

constexpr Duration betweenViews = 900ms;
constexpr int viewsInUsual = 60;
constexpr int viewsBeforeComparing = 2;
/// Whatever passes a lens that is smeared brings a little detail with it, so a few clear views end no suspicion.
constexpr Duration clearAfter = 5s;
constexpr double faultyShare = 0.6;

// These thresholds are levels of brightness, from 0 to 255.
constexpr double noContrast = 2.5;
constexpr double faintContrast = 6;
constexpr double darkMean = 45;
/// Darkness is sudden if the picture has lost this much brightness in a moment, or had this much contrast just before.
constexpr double suddenDimming = 25;
constexpr double clearContrast = 3 * noContrast;
constexpr Duration aMoment = 4s;

// These thresholds are shares of the usual view's values, and correlations with that view.
constexpr double lostDetail = 0.55;
constexpr double keptDetail = 0.8;
constexpr double dimContrast = 0.4;
constexpr double noEdges = 0.2;
constexpr double unlikeEdges = 0.35;
constexpr double sameView = 0.7;

double correlation(const cv::Mat& a, const cv::Mat& b) {
    const cv::Mat x = a - cv::mean(a)[0];
    const cv::Mat y = b - cv::mean(b)[0];
    return x.dot(y) / std::max(std::sqrt(x.dot(x) * y.dot(y)), 1e-6);
}

double quantile(const cv::Mat& values, double share) {
    std::vector<float> all(values.begin<float>(), values.end<float>());
    const auto place = all.begin() + static_cast<std::ptrdiff_t>(share * static_cast<double>(all.size() - 1));
    std::ranges::nth_element(all, place);
    return *place;
}

/// A camera that shakes is blurred for a moment, which has nothing to do with another fault seconds later.
bool isUnrelated(const Blindness& suspected, std::optional<Kind> fault) {
    return suspected.kind == Kind::Blurred && suspected.clearing && fault && *fault != Kind::Blurred;
}

} // namespace

QString Blindness::reason() const {
    if (!reported.isEmpty())
        return reported;
    switch (kind) {
    case Kind::Dusk:
        return "it has grown too dark to see";
    case Kind::Dark:
        return "the picture is black, as if the lens were covered";
    case Kind::Covered:
        return "the lens seems to be covered";
    case Kind::Blurred:
        return "the picture is blurred, as if the lens were sprayed or out of focus";
    case Kind::Turned:
        return "the camera seems to have been turned away";
    default:
        return "the picture is frozen";
    }
}

Sight::View Sight::viewOf(const cv::Mat& luma, TimePoint captured) {
    const cv::Size grid(24, 16);
    constexpr int samplesPerCell = 4;
    cv::Mat small;
    cv::resize(luma, small, grid * samplesPerCell, 0, 0, cv::INTER_LINEAR);
    cv::Mat detail;
    cv::Laplacian(small, detail, CV_32F);
    small.convertTo(small, CV_32F);
    View view{captured};
    cv::resize(small, view.brightness, grid, 0, 0, cv::INTER_AREA);
    cv::resize(cv::abs(detail), view.edges, grid, 0, 0, cv::INTER_AREA);
    // The measures are quantiles, so that a clock or a name that the camera writes into the picture does not count as
    // sight.
    view.mean = quantile(view.brightness, 0.5);
    view.contrast = (quantile(view.brightness, 0.92) - quantile(view.brightness, 0.08)) / 3;
    view.detail = quantile(view.edges, 0.85);
    cv::sqrt(view.edges, view.edges); // A few strong edges must not outvote the rest.
    return view;
}

void Sight::look(const cv::Mat& luma, TimePoint captured, const cv::Mat& grain) {
    const Duration sinceView = recent_.empty() ? betweenViews : captured - recent_.back().captured;
    // A backlog that comes after newer frames tells nothing of the present.
    if (luma.empty() || sinceView < 0s || (sinceView < betweenViews && grain.empty()))
        return;
    freezing_.look(luma, captured, grain);
    if (sinceView < betweenViews)
        return;
    const View view = viewOf(luma, captured);
    // `faultOf` is stricter while there is a suspicion, so the view is judged again once the suspicion has been
    // dropped.
    if (suspicion_ && !suspicion_->confirmed &&
        (isPlainlyUsual(view) || isUnrelated(suspicion_->blindness, faultOf(view))))
        suspicion_.reset();
    follow(faultOf(view), captured);
    if (suspicion_ && suspicion_->blindness.kind == Kind::Turned && suspicion_->blindness.during.length() > turnedFor)
        forgetView();
    if (!suspicion_)
        learn(view);
    recent_.push_back(view);
    while (recent_.front().captured < captured - aMoment)
        recent_.pop_front();
}

bool Sight::isPlainlyUsual(const View& view) const {
    return viewsLearnt_ >= viewsBeforeComparing && view.detail >= keptDetail * usual_.detail &&
           correlation(view.edges, usual_.edges) >= sameView;
}

Kind Sight::darknessOf(const View& view) const {
    const std::optional<Kind> before = suspicion_ ? std::optional(suspicion_->blindness.kind) : std::nullopt;
    const bool sudden = recent_.empty() || recent_.back().contrast > clearContrast ||
                        std::abs(recent_.front().mean - view.mean) > suddenDimming;
    if (before == Kind::Dusk || (!sudden && before != Kind::Dark && before != Kind::Covered))
        return Kind::Dusk;
    return view.mean < darkMean ? Kind::Dark : Kind::Covered;
}

std::optional<Kind> Sight::faultOf(const View& view) const {
    const bool knowsView = viewsLearnt_ >= viewsBeforeComparing;
    const double edges = knowsView ? correlation(view.edges, usual_.edges) : 0;
    const double brightness = knowsView ? correlation(view.brightness, usual_.brightness) : 0;
    // A dark view counts as dark until the picture is clearly better, or the verdict would flicker through every dusk.
    const bool wasDark = suspicion_ && suspicion_->blindness.kind <= Kind::Dark;
    if (view.contrast < (wasDark ? 1.5 * noContrast : noContrast) && std::min(edges, brightness) < sameView)
        return darknessOf(view);
    if (!knowsView || usual_.contrast < faintContrast)
        return std::nullopt;
    // A dim light takes contrast and detail alike. Blur takes mostly the detail.
    const double detail = view.detail / usual_.detail;
    const double contrast = view.contrast / usual_.contrast;
    if (detail < lostDetail * std::min(contrast, 1.0) && view.contrast >= faintContrast)
        return Kind::Blurred;
    if (detail < lostDetail && edges < noEdges)
        return Kind::Covered;
    // A lamp or an infrared filter changes the brightness of things, and leaves their edges where they were.
    if (edges >= unlikeEdges || brightness >= sameView)
        return std::nullopt;
    return contrast < dimContrast ? Kind::Covered : Kind::Turned;
}

void Sight::follow(std::optional<Kind> fault, TimePoint captured) {
    if (fault && !suspicion_)
        suspicion_ = Suspicion{Blindness{*fault, {captured, captured}}};
    if (!suspicion_)
        return;
    Suspicion& suspicion = *suspicion_;
    ++suspicion.views;
    suspicion.blindness.clearing = !fault;
    if (fault) {
        ++suspicion.faultyViews;
        // What passes in front of a blind camera must not pass for a turn, which ends by itself.
        if (*fault != Kind::Turned || !suspicion.confirmed)
            suspicion.blindness.kind = *fault;
        suspicion.blindness.during.to = captured;
    }
    const bool isLong = suspicion.blindness.during.length() >= confirmAfter;
    const bool mostlyFaulty = suspicion.faultyViews >= faultyShare * suspicion.views;
    suspicion.confirmed |= isLong && mostlyFaulty;
    if (captured - suspicion.blindness.during.to >= clearAfter ||
        (captured - suspicion.blindness.during.from > 2 * confirmAfter && !suspicion.confirmed))
        suspicion_.reset();
}

void Sight::learn(const View& view) {
    viewsLearnt_ = std::min(viewsLearnt_ + 1, viewsInUsual);
    if (viewsLearnt_ == 1) {
        usual_ = view;
        usual_.brightness = view.brightness.clone();
        usual_.edges = view.edges.clone();
        return;
    }
    const double weight = 1.0 / viewsLearnt_;
    cv::accumulateWeighted(view.brightness, usual_.brightness, weight);
    cv::accumulateWeighted(view.edges, usual_.edges, weight);
    usual_.contrast += weight * (view.contrast - usual_.contrast);
    // What passes over bare ground has many times the ground's detail, and the ground alone must not seem blurred
    // afterwards.
    const double detail = std::min(view.detail, std::max(usual_.detail / keptDetail, 1.0));
    usual_.detail += weight * (detail - usual_.detail);
}

void Sight::forgetView() {
    viewsLearnt_ = 0;
    if (suspicion_ && suspicion_->blindness.kind > Kind::Dark)
        suspicion_.reset();
}

std::optional<Blindness> Sight::blindness() const {
    if (suspicion_)
        return suspicion_->confirmed ? std::optional(suspicion_->blindness) : std::nullopt;
    const std::optional<Interval> frozen = freezing_.frozen();
    return frozen ? std::optional(Blindness{Kind::Frozen, *frozen}) : std::nullopt;
}

} // namespace watchpost
