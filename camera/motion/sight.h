// Tells whether a camera can still see, by comparing its small frames with its usual views. It knows no thread or
// clock.
#pragma once

#include "camera/model/shapes.h"
#include "camera/motion/freezing.h"
#include "camera/motion/view.h"

#include <deque>

#include <QString>

namespace watchpost {

struct Blindness {
    enum class Kind : std::uint8_t {
        Dusk,       ///< It is too dark to see, and nothing suggests a cover.
        Haze,       ///< The picture has slowly gone blank.
        Unchanging, ///< The picture may be frozen, or the camera may merely have no noise.
        Dark,
        Covered,
        Blurred,
        Turned,
        Frozen,
    };

    [[nodiscard]] QString reason() const;
    /// Whether the owner is to be woken. The other kinds are only written in the ledger.
    [[nodiscard]] bool isTrouble() const { return kind >= Kind::Dark; }

    Kind kind = Kind::Covered;
    Interval during;       ///< The time from the first frame that showed the fault to the latest such frame.
    bool clearing = false; ///< Later frames have not shown the fault, but they are too few to be sure.
    QString reported;      ///< The reason, if the camera itself has reported the blindness.
};

class Sight {
public:
    /// A shorter fault is no blindness: it may be a person who passes close by, or an exposure that hunts.
    static constexpr Duration confirmAfter = 8s;
    /// A camera on patrol stays at each of its stops for less than this, or else that stop is told of once.
    static constexpr Duration confirmOtherViewAfter = 15'500ms;
    /// A turned camera counts as blind for this long, so that an alert can be sent. The new view is then a usual one.
    static constexpr Duration turnedFor = 45s;

    /// `grain` is a sample of the full-sized picture's pixels, for a frame that was coded by itself; otherwise it is
    /// empty. A real sensor's noise makes two such frames differ, whereas the frames between them may be left empty.
    void look(const cv::Mat& luma, TimePoint captured, const cv::Mat& grain = {});
    /// The camera is being steered, so whatever it sees next is a usual view.
    void expectNewView();
    /// A privacy mask looks the same whatever the camera sees, so it must not count as a part of the view.
    void leaveOut(const Shapes& privacy);
    /// The owner says that what the camera shows now is normal.
    void acceptAsUsual();
    /// Forgets all that was usual, and begins again with the next view.
    void forgetUsual();
    /// Goes back to what was usual in an earlier run.
    void remember(const UsualSight& earlier);

    [[nodiscard]] std::optional<Blindness> blindness() const;
    /// Whether a fault is suspected, and the next seconds will decide.
    [[nodiscard]] bool isUndecided() const { return suspicion_ && !suspicion_->confirmed; }
    [[nodiscard]] const UsualSight& usual() const { return usual_; }
    /// Grows whenever `usual` gains something that is worth storing.
    [[nodiscard]] int revision() const { return revision_; }

private:
    struct Seen {
        TimePoint captured;
        View view;
    };
    struct Suspicion {
        Blindness blindness;
        Seen stop;               ///< The unknown view at which the camera stands, and since when.
        bool hasMovedOn = false; ///< Most of the picture has changed at once since the stop began.
        int views = 0;
        int faultyViews = 0;
        bool confirmed = false;
    };

    [[nodiscard]] std::optional<Blindness::Kind> faultOf(const Seen& seen) const;
    [[nodiscard]] Blindness::Kind blanknessOf(const Seen& seen, bool showsTrace) const;
    void follow(std::optional<Blindness::Kind> fault, const Seen& seen);
    void noteFault(Blindness::Kind fault, const Seen& seen);
    void followTurn(const Seen& seen);
    void endSuspicion();
    void learn(const View& view);
    void addUsual(const View& view);

    [[nodiscard]] cv::Mat withoutMask(const cv::Mat& luma) const;

    Shapes privacy_;
    UsualSight usual_;
    int revision_ = 0;
    int timesLearnt_ = 0; ///< How many views in a row have gone into the first of the usual views.
    bool expectsNewView_ = true;
    std::optional<TimePoint> duskAt_; ///< When the camera was last in the dusk.
    std::deque<Seen> recent_;         ///< The views of the last few seconds.
    std::optional<Suspicion> suspicion_;
    Freezing freezing_;
};

} // namespace watchpost
