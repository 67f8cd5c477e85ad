// Keeps each spell of motion and each outage in the index, for the review window.
#pragma once

#include "camera/storage/archive.h"

namespace watchpost {

struct Spell {
    /// The values are stored.
    enum class Kind : std::uint8_t { Motion, Outage };

    QString camera;
    Kind kind = Kind::Motion;
    WallTime start = 0;
    WallTime end = 0;
    QString detail; ///< Why a camera was lost.
};

class Journal final : public QObject {
public:
    Journal(Archive& archive, Events& events);

    /// A spell that goes on is saved anew each time, so a crash leaves it nearly whole.
    Async<> save();

private:
    void hear(const QString& event, const QJsonObject& fields);
    void close(const QString& camera, Spell::Kind kind);

    struct Open {
        /// Its length is measured on the monotonic clock.
        [[nodiscard]] Spell untilNow() const;
        Spell spell;
        TimePoint since = now();
    };

    Archive& archive_;
    std::map<std::pair<QString, Spell::Kind>, Open> open_;
    std::vector<Spell> closed_;
};

} // namespace watchpost
