// What a camera does with a stream's frames and packets, on the stream's threads.
#pragma once

#include "camera/video/outlet.h"

namespace watchpost {

class CameraOutlet final : public Outlet {
public:
    enum class Role : std::uint8_t { Watched, Main };

    explicit CameraOutlet(Role role) : role_(role) {}

    std::unique_ptr<FrameWatcher> makeWatcher() override;

    std::atomic<qint64> analysed = 0;

private:
    Role role_;
};

} // namespace watchpost
