// The frames that files really hold, as FFmpeg alone reads them.
#pragma once

#include "tests/simulation/audit/truth.h"

#include <filesystem>

namespace watchpost::audit {

using Frames = std::set<Frame>;

[[nodiscard]] bool isClip(std::string_view path);
[[nodiscard]] bool isLivePart(std::string_view path);
[[nodiscard]] std::string contentOf(const std::filesystem::path& file);
/// Returns the frames from the first keyframe on.
[[nodiscard]] Frames framesIn(std::string_view clip);
/// Returns whether either of the camera's streams has a frame within the period.
[[nodiscard]] bool hasFrame(const Frames& frames, int camera, Period period);

/// The clips below a folder. Each is read again only when its size has changed.
class ClipFolder {
public:
    explicit ClipFolder(std::filesystem::path folder) : folder_(std::move(folder)) {}

    /// Returns the frames of each clip, by its path.
    const std::map<std::string, Frames>& clips();
    [[nodiscard]] Frames frames();

private:
    std::filesystem::path folder_;
    std::map<std::string, Frames> clips_;
    std::map<std::string, std::uintmax_t> sizes_;
};

} // namespace watchpost::audit
