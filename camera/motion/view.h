// A coarse summary of what a camera sees, for telling whether it still sees the same.
#pragma once

#include <opencv2/core/mat.hpp>

namespace watchpost {

struct View {
    /// The size of `brightness` and `edges`.
    static constexpr int columns = 24;
    static constexpr int rows = 12;
    /// Only views whose edges agree well have this likeness.
    static constexpr double plainlyAlike = 1.75;

    /// The top and the bottom of the picture are left out, since a camera draws its clock there whatever it sees.
    [[nodiscard]] static View of(const cv::Mat& luma);

    /// A lamp or an infrared filter changes the brightness of things, and leaves their edges where they were. Blur
    /// does the reverse. So either is enough. The result is 1 or more for views of the same place.
    [[nodiscard]] double likenessTo(const View& other) const;
    /// Whether the same parts of the two views are bright and dark. Even a very dim picture keeps that.
    [[nodiscard]] bool hasLayoutOf(const View& other) const;
    /// Whether a good part of the picture is just as bright as in the other view, as when somebody hides the rest.
    [[nodiscard]] bool isPartlyTheSameAs(const View& other) const;
    /// A dim light takes contrast and detail alike. Blur takes mostly the detail.
    [[nodiscard]] bool isBlurredBeside(const View& usual) const;
    /// Moves this view toward the other by this share.
    void blendIn(const View& other, double share);

    cv::Mat brightness; ///< `brightness` and `edges` hold a float for each cell of a grid.
    cv::Mat edges;
    double mean = 0; ///< This and the members below are in levels of brightness, from 0 to 255.
    double contrast = 0;
    double detail = 0; ///< The strength of the fine edges.
};

/// What is normal for one camera.
struct UsualSight {
    static constexpr std::size_t mostViews = 16;

    std::vector<View> views;  ///< The view that was seen last comes first.
    bool hasDusk = false;     ///< The view has faded to darkness before, so a start in the dark is no surprise.
    bool wasLongDark = false; ///< The view has once gone black at once, and come back after a long time.
    bool goesDark = false;    ///< The view goes black at once, as when a room's light is switched off.
    bool goesBlank = false;   ///< The view may show nothing although it is bright.
    bool standsStill = false; ///< The picture may stay the very same although the camera works.
};

} // namespace watchpost
