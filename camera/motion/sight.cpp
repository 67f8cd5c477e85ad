#include "camera/motion/sight.h"

#include "camera/media/planes.h"

#include <opencv2/imgproc.hpp>

#include <algorithm>

namespace watchpost {
namespace {

using Kind = Blindness::Kind;

constexpr Duration betweenViews = 900ms;
constexpr int viewsInUsual = 60;
/// Whatever passes a lens that is smeared brings a little detail with it, so a few clear views end no suspicion.
constexpr Duration clearAfter = 5s;
constexpr Duration aMoment = 4s;
/// Darkness becomes usual when it has lasted this long twice. Once, it may have been a cover.
constexpr Duration shortestNight = 1h;
/// A floodlight goes off within this time, and the darkness that then returns is still the night's.
constexpr Duration longestFloodlight = 1h;

// These two thresholds are levels of brightness, from 0 to 255.
constexpr double noContrast = 2.5;
constexpr double darkMean = 45;

bool isBlank(Kind kind) { return kind == Kind::Dusk || kind == Kind::Haze || kind == Kind::Dark; }

/// A view with little contrast has too little detail to be called blurred or different.
bool isFaint(const View& view) { return view.contrast < 2 * noContrast; }

/// A light that comes on in the dark shows things that were not to be seen before, beside the few that were.
bool isOtherLight(const View& one, const View& other) {
    const View& dimmer = one.mean < other.mean ? one : other;
    return dimmer.mean < darkMean && std::max(one.mean, other.mean) > 1.5 * dimmer.mean &&
           (isFaint(dimmer) || one.likenessTo(other) >= 0.5);
}

/// Whatever is right before the lens is out of focus, so it has bright and dark parts but no edges. A real scene has
/// about as much detail as contrast.
bool looksCovered(const View& view, const View& last) {
    const double mostDetail = view.isBlurredBeside(last) ? 0.7 : 0.3;
    return view.detail < mostDetail * view.contrast || (isFaint(view) && view.isBlurredBeside(last));
}

} // namespace

QString Blindness::reason() const {
    if (!reported.isEmpty())
        return reported;
    switch (kind) {
    case Kind::Dusk:
        return "it is too dark to see";
    case Kind::Haze:
        return "the picture is blank, as in fog";
    case Kind::Unchanging:
        return "the picture does not change at all, so it may be frozen";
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

void Sight::look(const cv::Mat& luma, TimePoint captured, const cv::Mat& grain) {
    const Duration sinceView = recent_.empty() ? betweenViews : captured - recent_.back().captured;
    // A backlog that comes after newer frames tells nothing of the present.
    if (luma.empty() || sinceView < 0s || (sinceView < betweenViews && grain.empty()))
        return;
    freezing_.look(luma, captured, grain);
    if (sinceView < betweenViews)
        return;
    const Seen seen{captured, View::of(withoutMask(luma))};
    const std::optional<Kind> fault = faultOf(seen);
    follow(fault, seen);
    if (!fault && (!suspicion_ || isBlank(suspicion_->blindness.kind)))
        learn(seen.view);
    recent_.push_back(seen);
    while (recent_.front().captured < captured - aMoment)
        recent_.pop_front();
}

std::optional<Kind> Sight::faultOf(const Seen& seen) const {
    const View& view = seen.view;
    const auto isLike = [&](const View& usual) { return view.likenessTo(usual) >= 1; };
    const auto isSharpAndLike = [&](const View& usual) {
        return isLike(usual) && (isFaint(usual) || !view.isBlurredBeside(usual));
    };
    const bool isKnown = std::ranges::any_of(usual_.views, isLike);
    // A blank view counts as blank until the picture is clearly better, or the verdict would flicker through every
    // dusk.
    const bool wasBlank = suspicion_ && isBlank(suspicion_->blindness.kind);
    const bool isPlainToSee = std::ranges::any_of(usual_.views, [&](const View& usual) {
        return view.hasLayoutOf(usual) && view.likenessTo(usual) >= View::plainlyAlike;
    });
    if (view.contrast < (wasBlank ? 1.5 : 1) * noContrast && !isPlainToSee)
        return blanknessOf(
            seen, std::ranges::any_of(usual_.views, [&](const View& usual) { return view.hasLayoutOf(usual); }));
    if (expectsNewView_ || usual_.views.empty() || std::ranges::any_of(usual_.views, isSharpAndLike))
        return std::nullopt;
    if (isKnown) // An encoder smooths a dark picture.
        return isFaint(view) && view.mean < darkMean ? std::nullopt : std::optional(Kind::Blurred);
    const View& last = usual_.views.front();
    const bool isDawn = wasBlank && !suspicion_->blindness.isTrouble();
    if (looksCovered(view, last))
        return isFaint(view) && (isDawn || isFaint(last)) ? std::nullopt : std::optional(Kind::Covered);
    return isDawn || isFaint(last) || isOtherLight(view, last) ? std::nullopt : std::optional(Kind::Turned);
}

/// A cover comes at once and leaves no trace of the view. A verdict that is sure stands for as long as the picture is
/// blank.
Kind Sight::blanknessOf(const Seen& seen, bool showsTrace) const {
    const bool isDark = seen.view.mean < darkMean;
    const Kind expected = isDark ? Kind::Dusk : Kind::Haze;
    const Kind unexpected = isDark ? Kind::Dark : Kind::Covered;
    if (isDark ? usual_.goesDark : usual_.goesBlank)
        return expected;
    const std::optional<Kind> before = suspicion_ ? std::optional(suspicion_->blindness.kind) : std::nullopt;
    if (before == expected || (before == unexpected && (suspicion_->confirmed || !showsTrace || !isDark)))
        return *before;
    if (isDark && (showsTrace || (duskAt_ && seen.captured - *duskAt_ < longestFloodlight)))
        return expected;
    if (timesLearnt_ == 0) { // The camera has shown nothing else since the start.
        const bool mayBeItsView = usual_.views.empty() && seen.view.contrast > noContrast / 5;
        return mayBeItsView || (isDark && usual_.hasDusk) ? expected : unexpected;
    }
    const bool isSudden = recent_.back().view.contrast > 3 * noContrast ||
                          std::abs(recent_.front().view.mean - seen.view.mean) > darkMean / 2;
    return isSudden || (suspicion_ && suspicion_->blindness.isTrouble()) ? unexpected : expected;
}

void Sight::follow(std::optional<Kind> fault, const Seen& seen) {
    const TimePoint captured = seen.captured;
    if (suspicion_ && fault != suspicion_->blindness.kind) {
        // A shake and a later passer-by do not add up, and a long night is no proof of the cover that follows it.
        const bool isOver = isUndecided() && suspicion_->blindness.clearing;
        if (isOver || (fault && Blindness{*fault}.isTrouble() && !suspicion_->blindness.isTrouble()))
            suspicion_.reset();
    }
    if (fault && !suspicion_)
        suspicion_ = Suspicion{Blindness{*fault, {captured, captured}}, seen};
    if (!suspicion_)
        return;
    Suspicion& suspicion = *suspicion_;
    Blindness& blindness = suspicion.blindness;
    ++suspicion.views;
    if (!fault && blindness.kind == Kind::Dusk && seen.view.contrast < 3 * noContrast)
        duskAt_.reset(); // The light has come back slowly, so it is no floodlight.
    blindness.clearing = !fault;
    if (!fault) {
        if (captured - blindness.during.to >= clearAfter)
            endSuspicion();
        return;
    }
    noteFault(*fault, seen);
}

void Sight::noteFault(Kind fault, const Seen& seen) {
    Suspicion& suspicion = *suspicion_;
    Blindness& blindness = suspicion.blindness;
    ++suspicion.faultyViews;
    // What passes in front of a blind camera must not pass for a turn, which ends by itself.
    if (fault == Kind::Turned && blindness.kind == Kind::Dark)
        suspicion.stop = seen;
    if (fault != Kind::Turned || !suspicion.confirmed || blindness.kind == Kind::Dark)
        blindness.kind = fault;
    blindness.during.to = seen.captured;
    if (blindness.kind == Kind::Dusk && suspicion.confirmed) {
        duskAt_ = seen.captured;
        revision_ += std::exchange(usual_.hasDusk, true) ? 0 : 1;
    }
    const bool mayBePatrol = blindness.kind == Kind::Turned || (blindness.kind == Kind::Covered && !isFaint(seen.view));
    if (blindness.kind == Kind::Turned)
        followTurn(seen);
    if (suspicion_ && 3 * suspicion.faultyViews >= 2 * suspicion.views)
        suspicion.confirmed |= blindness.during.length() >= (mayBePatrol ? confirmOtherViewAfter : confirmAfter);
}

/// A camera on patrol goes from stop to stop, and one that was turned away stays.
void Sight::followTurn(const Seen& seen) {
    Suspicion& suspicion = *suspicion_;
    const Seen& previous = recent_.empty() ? seen : recent_.back();
    // Whoever has turned the camera may walk about before it. That is no new stop, since the rest of the picture stays.
    suspicion.hasMovedOn |= previous.captured >= suspicion.stop.captured && !seen.view.isPartlyTheSameAs(previous.view);
    constexpr double likenessOfSameStop = 0.65;
    if (!suspicion.hasMovedOn || seen.view.likenessTo(suspicion.stop.view) >= likenessOfSameStop) {
        suspicion.stop.view.blendIn(seen.view, 0.25);
    } else if (seen.view.likenessTo(previous.view) >= 1) {
        if (suspicion.confirmed)
            addUsual(suspicion.stop.view);
        else
            suspicion.blindness.during.from = previous.captured;
        suspicion.stop = previous;
        suspicion.hasMovedOn = false;
    }
    if (seen.captured - suspicion.stop.captured > turnedFor)
        endSuspicion();
}

/// What has been told of, and has turned out to be harmless, is not told of again.
void Sight::endSuspicion() {
    const Suspicion ended = *std::exchange(suspicion_, std::nullopt);
    if (ended.confirmed && ended.blindness.kind == Kind::Turned)
        addUsual(ended.stop.view);
    if (ended.blindness.kind == Kind::Dark && ended.blindness.during.length() >= shortestNight) {
        usual_.goesDark |= std::exchange(usual_.wasLongDark, true);
        ++revision_;
    }
}

void Sight::learn(const View& view) {
    std::vector<View>& views = usual_.views;
    const auto nearest = std::ranges::max_element(views, {}, [&](const View& usual) { return view.likenessTo(usual); });
    const bool isNew =
        nearest == views.end() || view.likenessTo(*nearest) < 1 || (expectsNewView_ && view.isBlurredBeside(*nearest));
    expectsNewView_ = false;
    if (isNew) {
        addUsual(view);
        return;
    }
    timesLearnt_ = std::min(timesLearnt_ + 1, viewsInUsual);
    nearest->blendIn(view, 1.0 / timesLearnt_);
    std::rotate(views.begin(), nearest, nearest + 1);
}

void Sight::addUsual(const View& view) {
    usual_.views.insert(usual_.views.begin(), view);
    usual_.views.resize(std::min(usual_.views.size(), UsualSight::mostViews));
    timesLearnt_ = 1;
    ++revision_;
}

void Sight::expectNewView() {
    expectsNewView_ = true;
    if (suspicion_ && !isBlank(suspicion_->blindness.kind))
        suspicion_.reset();
}

void Sight::leaveOut(const Shapes& privacy) {
    privacy_ = privacy;
    expectNewView();
}

/// The mask takes the mean brightness of the rest.
cv::Mat Sight::withoutMask(const cv::Mat& luma) const {
    if (privacy_.empty())
        return luma;
    cv::Mat hidden = rasterOf(privacy_, luma.size());
    cv::dilate(hidden, hidden, {}, {-1, -1}, 3);
    cv::Mat rest = luma.clone();
    rest.setTo(cv::mean(luma, ~hidden), hidden);
    return rest;
}

void Sight::acceptAsUsual() {
    const std::optional<Blindness> told = blindness();
    if (!told || !told->isTrouble())
        return;
    const View& view = recent_.back().view;
    ++revision_;
    if (told->kind == Kind::Frozen) {
        usual_.standsStill = true;
    } else if (view.contrast < 1.5 * noContrast) {
        const bool isDark = view.mean < darkMean;
        (isDark ? usual_.goesDark : usual_.goesBlank) = true;
        suspicion_->blindness.kind = isDark ? Kind::Dusk : Kind::Haze;
    } else {
        addUsual(view);
        suspicion_.reset();
    }
}

void Sight::forgetUsual() {
    Sight fresh;
    fresh.privacy_ = privacy_;
    fresh.revision_ = revision_ + 1;
    *this = fresh;
}

void Sight::remember(const UsualSight& earlier) {
    // The view at the start must not pass for a usual one, since it may be of a cover.
    if (!earlier.views.empty()) {
        usual_.views = earlier.views;
        usual_.views.resize(std::min(usual_.views.size(), UsualSight::mostViews));
        expectsNewView_ = false;
    }
    usual_.wasLongDark |= earlier.wasLongDark;
    usual_.hasDusk |= earlier.hasDusk;
    usual_.goesDark |= earlier.goesDark;
    usual_.goesBlank |= earlier.goesBlank;
    usual_.standsStill |= earlier.standsStill;
    ++revision_;
    if (isUndecided())
        suspicion_.reset();
}

std::optional<Blindness> Sight::blindness() const {
    if (suspicion_ && suspicion_->confirmed)
        return suspicion_->blindness;
    const std::optional<Interval> frozen = suspicion_ ? std::nullopt : freezing_.frozen();
    if (!frozen)
        return std::nullopt;
    return Blindness{freezing_.wasNoisy() && !usual_.standsStill ? Kind::Frozen : Kind::Unchanging, *frozen};
}

} // namespace watchpost
