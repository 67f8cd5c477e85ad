// Tells whether a camera can still see, by comparing its small frames with its usual view. It knows no thread or clock.
#pragma once

#include "camera/motion/freezing.h"

#include <deque>

#include <QString>

namespace watchpost {

struct Blindness {
    enum class Kind : std::uint8_t { Dusk, Dark, Covered, Blurred, Turned, Frozen };

    [[nodiscard]] QString reason() const;

    Kind kind = Kind::Covered;
    Interval during;       ///< From the first frame that showed it to the latest.
    bool clearing = false; ///< Later frames have not shown it, but too few to be sure.
    QString reported;      ///< The reason, if the camera itself has said so.
};

class Sight {
public:
    /// A shorter fault is no blindness: it may be a person who passes close by, or an exposure that hunts.
    static constexpr Duration confirmAfter = 8s;
    /// Long enough for an alert to be sent. The new view is then the usual one.
    static constexpr Duration turnedFor = 45s;

    /// `grain` is a sample of the full-sized picture's pixels, for a frame that was coded by itself; otherwise it is
    /// empty. A real sensor's noise makes two such frames differ, whereas the frames between them may be left empty.
    void look(const cv::Mat& luma, TimePoint captured, const cv::Mat& grain = {});
    /// The camera is being steered, so whatever it sees next is its usual view.
    void forgetView();

    [[nodiscard]] std::optional<Blindness> blindness() const;

private:
    struct View {
        TimePoint captured;
        cv::Mat brightness; ///< Of each cell of a coarse grid, and so for the next member.
        cv::Mat edges;
        double mean = 0;
        double contrast = 0;
        double detail = 0; ///< The strength of the fine edges.
    };
    struct Suspicion {
        Blindness blindness;
        int views = 0;
        int faultyViews = 0;
        bool confirmed = false;
    };

    [[nodiscard]] static View viewOf(const cv::Mat& luma, TimePoint captured);
    [[nodiscard]] std::optional<Blindness::Kind> faultOf(const View& view) const;
    [[nodiscard]] bool isPlainlyUsual(const View& view) const;
    [[nodiscard]] Blindness::Kind darknessOf(const View& view) const;
    void follow(std::optional<Blindness::Kind> fault, TimePoint captured);
    void learn(const View& view);

    View usual_;
    int viewsLearnt_ = 0;
    std::deque<View> recent_; ///< Of the last few seconds.
    std::optional<Suspicion> suspicion_;
    Freezing freezing_;
};

} // namespace watchpost
