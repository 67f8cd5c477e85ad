// A real station on Qt's loop, with a data folder of its own.
#pragma once

#include "camera/station/local_station.h"
#include "tests/support/cameras.h"
#include "tests/support/event_record.h"
#include "tests/support/waiting.h"

#include <QTemporaryDir>

#include <gmock/gmock.h>

namespace watchpost::test {

/// One that records nothing.
[[nodiscard]] CameraSettings cameraAt(const QString& url, const QString& name = "Porch");
/// The station's grab deadline grows when a busy machine makes a camera seem slow. A camera's own stays exact.
[[nodiscard]] CameraSettings withOwnGrab(CameraSettings camera, Milliseconds limit);

class StationTest : public testing::Test {
protected:
    /// Makes the station without running it.
    void make(Settings settings, Configuration::Setup configuration = {});
    void start(Settings settings, Configuration::Setup configuration = {});
    void start(const CameraSettings& camera) { start({.station = "Home", .cameras = {camera}}); }
    void change(const std::function<void(Settings&)>& edit);
    /// Shuts down, and fails the test if a task stays behind.
    void endTasks();
    void stop();
    void TearDown() override { stop(); }

    [[nodiscard]] LocalCamera& camera(const QString& name = "Porch") const {
        return dynamic_cast<LocalCamera&>(*station->camera(name));
    }
    [[nodiscard]] bool live(const QString& name = "Porch") const {
        return camera(name).status(StreamKind::Watched).live();
    }
    [[nodiscard]] qint64 received(const QString& name = "Porch") const { return camera(name).outlet().counts.received; }
    /// Waits for this many more frames.
    [[nodiscard]] bool flows(int frames = 10, const QString& name = "Porch") const;
    /// Waits for the first loss, and returns its reason.
    [[nodiscard]] QString firstLoss() const;
    /// The logged cancellations that this scope owns.
    [[nodiscard]] std::vector<LogEntry> loggedBy(const QString& scope) const;

    QTemporaryDir folder;
    Runtime runtime;
    EventRecord events;
    std::map<qint64, LogEntry> logged;
    std::optional<LocalStation> station;
};

} // namespace watchpost::test
