// What one alert has yet to send, and what goes next: trouble first, then people, and activity only as far as quiet
// times and the service's daily limit allow. It does no input or output. Use it from the runtime's thread.
#pragma once

#include "camera/alert/message.h"
#include "camera/model/station_mode.h"

#include <QJsonArray>
#include <deque>
#include <memory>

namespace watchpost {

class AlertQueue {
public:
    static constexpr std::size_t mostWaiting = 200;
    /// Messages of activity that are older than this go as one message.
    static constexpr Duration staleAfter = 1min;

    /// One message, and the entries that it stands for.
    struct Batch {
        Message message;
        std::vector<std::shared_ptr<Message>> entries;
    };

    /// The mode must outlive the queue.
    explicit AlertQueue(const StationMode& mode) : mode_(mode) {}

    /// Sets the service's daily limit; zero means no limit. In any 24 hours, activity takes at most four fifths of the
    /// limit.
    void setDailyLimit(int messages) { dailyLimit_ = messages; }

    /// Returns the messages that had to make room.
    std::vector<Message> add(Message message);
    /// Returns what to send next, or no value if nothing may go now.
    [[nodiscard]] std::optional<Batch> next() const;
    /// When time alone may let a message go; `TimePoint::max()` if it never will. The end of a quiet time is an event.
    [[nodiscard]] TimePoint nextChange() const;
    void noteSent(const Batch& batch);
    void remove(const std::vector<std::shared_ptr<Message>>& entries);
    /// Drops the videos and pictures that were to follow, for the cameras that are quiet now.
    void dropFollowUpsInQuiet();
    /// The first message that waits for its video to be made, unless a message that has its video is still to go.
    [[nodiscard]] std::shared_ptr<Message> nextClipToMake() const;
    /// Whether the daily limit can spare a message for a video.
    [[nodiscard]] bool hasRoomForClip() const { return mayDraw(keptFromClips); }

    /// Whether the daily limit is keeping a person, or any activity for long, from being told of.
    [[nodiscard]] bool holdsBackActivity() const;

    [[nodiscard]] qint64 size() const { return std::ssize(queue_); }
    void saveTo(QJsonObject& state) const;
    /// Restores the saved messages, and puts them before the messages that have come since.
    void restore(const QJsonObject& state);

private:
    /// The shares of the allowance that must remain, so that a busy branch leaves some for a person.
    static constexpr double keptFromMotion = 0.3;
    static constexpr double keptFromClips = 0.5;

    [[nodiscard]] double allowance() const;
    [[nodiscard]] double spentNow() const;
    [[nodiscard]] bool mayDraw(double kept) const;
    [[nodiscard]] bool awaitsEarlierNews(const Message& message) const;
    [[nodiscard]] bool isHeld(const Message& message) const;
    [[nodiscard]] std::optional<Batch> nextActivity() const;

    const StationMode& mode_;
    std::deque<std::shared_ptr<Message>> queue_;
    int dailyLimit_ = 0;
    double spent_ = 0; ///< The spent part of the allowance, which grows back at a steady rate.
    WallTime spentAt_ = 0;
};

} // namespace watchpost
