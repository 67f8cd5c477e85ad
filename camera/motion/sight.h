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
    Interval during;       ///< The time from the first frame that showed the fault to the latest such frame.
    bool clearing = false; ///< Later frames have not shown the fault, but they are too few to be sure.
    QString reported;      ///< The reason, if the camera itself has reported the blindness.
};

class Sight {
public:
    /// A shorter fault is no blindness: it may be a person who passes close by, or an exposure that hunts.
    static constexpr Duration confirmAfter = 8s;
    /// A turned camera counts as blind for this long, so that an alert can be sent. The new view then becomes the usual
    /// view.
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
        cv::Mat brightness; ///< `brightness` and `edges` hold one value for each cell of a coarse grid.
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
    std::deque<View> recent_; ///< The views of the last few seconds.
    std::optional<Suspicion> suspicion_;
    Freezing freezing_;
};

} // namespace watchpost
