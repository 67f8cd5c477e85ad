#include "camera/camera_outlet.h"

namespace watchpost {
namespace {

class DecodeAll final : public FrameWatcher {
    bool wants(const Packet& /*packet*/) override { return true; }
    void look(const AVFrame& /*frame*/, TimePoint /*arrival*/) override {}
};

} // namespace

std::unique_ptr<FrameWatcher> CameraOutlet::makeWatcher() {
    return role_ == Role::Watched ? std::make_unique<DecodeAll>() : nullptr;
}

} // namespace watchpost
