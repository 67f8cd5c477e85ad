// Turns a stream's packets into clips. `run` is the only part that touches the disk, so a disk that hangs stops
// neither the reader nor the live view.
#pragma once

#include "camera/recording/clip_writer.h"
#include "camera/settings/settings.h"
#include "camera/storage/store.h"

#include <atomic>
#include <stop_token>

namespace watchpost {

/// Any thread, except where noted.
class Recorder {
public:
    static constexpr qsizetype mostBytesHeld = largestPart;

    struct News {
        std::vector<StoredFile> saved;
        QString trouble;
    };

    Recorder(std::shared_ptr<Store> store, CameraId camera, std::function<void()> onNews)
        : store_(std::move(store)), camera_(std::move(camera)), onNews_(std::move(onNews)) {}

    void configure(const StorageSettings& storage);
    /// Packets that arrive up to this time are wanted, and the pre-roll before them.
    void recordUntil(TimePoint time) { until_ = time; }
    void take(const Packet& packet);
    /// The stream has ended: so does the clip.
    void cut() { take({}); }
    [[nodiscard]] News takeNews();
    [[nodiscard]] bool recording() const { return recording_; }

    /// On a thread of its own. Once stopped, it writes what it has and finishes the clip.
    void run(const std::stop_token& stop);
    /// One round of that: writes what has come.
    void work(TimePoint now);
    void finishClip();

private:
    struct Clip {
        StoredFile file;
        VideoFormat format;
        TimePoint start;
        std::optional<ClipWriter> writer;
    };

    void handle(const Packet& packet);
    void keepAsPreRoll(const Packet& packet);
    void forgetPreRoll();
    void record(const Packet& packet);
    void keepingTrouble(const std::function<void()>& step);
    void closeClip();

    std::shared_ptr<Store> store_;
    CameraId camera_;
    std::function<void()> onNews_;
    std::atomic<TimePoint> until_;
    std::atomic<bool> recording_ = false;

    std::mutex mutex_;
    StorageSettings newSettings_;
    std::vector<Packet> inbox_;
    qsizetype inboxBytes_ = 0;
    TimePoint inboxSince_;
    bool toldOfHang_ = false;
    News news_;

    // Only for the thread in `run`.
    StorageSettings settings_;
    std::deque<Packet> preRoll_;
    std::deque<TimePoint> keyframes_;
    qsizetype preRollBytes_ = 0;
    std::optional<Clip> clip_;
    TimePoint restUntil_;
};

} // namespace watchpost
