// Wraps one RTSP session of libavformat. Calls block until they are done or stopped.
#pragma once

#include "camera/base/address.h"
#include "camera/media/av.h"
#include "core/clock.h"

#include <optional>
#include <stop_token>

namespace watchpost {

class RtspSession {
public:
    struct Options {
        bool udp = false;
        bool sound = true;
    };

    explicit RtspSession(std::stop_token stop) : stop_(std::move(stop)) {}
    RtspSession(const RtspSession&) = delete;
    RtspSession& operator=(const RtspSession&) = delete;
    ~RtspSession();

    /// Returns FFmpeg's code. Throws a `Fault` for an address that FFmpeg would cut short.
    int open(const Address& address, Options way);
    [[nodiscard]] AVFormatContext& input() const { return *input_; }

    /// These tell how far `open` came: whether the camera described its tracks, whether a track is audio, and where the
    /// camera redirected to.
    [[nodiscard]] bool described() const { return described_; }
    [[nodiscard]] bool offersSound() const { return offersSound_; }
    [[nodiscard]] const std::optional<QString>& redirect() const { return redirect_; }

private:
    void copyOpeningDetails();
    bool onInterruptCheck();

    std::stop_token stop_;
    std::optional<TimePoint> closeBy_;
    const AVFormatContext* opening_ = nullptr;
    const char* firstUrl_ = nullptr;
    bool described_ = false;
    bool offersSound_ = false;
    std::optional<QString> redirect_;
    AvPtr<AVFormatContext> input_;
};

} // namespace watchpost
