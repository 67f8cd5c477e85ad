// What a route's handler works with: the request's arguments, the station, and the ways to reply.
#pragma once

#include "camera/account/audit_trail.h"
#include "camera/api/authenticator.h"
#include "camera/api/exchange.h"
#include "camera/api/guard.h"
#include "camera/api/http_error.h"
#include "camera/api/metrics.h"
#include "camera/api/routes.h"
#include "camera/api/staged_export.h"
#include "camera/contract/served.h"
#include "camera/storage/archive.h"
#include "core/semaphore.h"
#include "core/thread_pool.h"

namespace watchpost {

class Call;

/// What all requests share.
struct ApiServices {
    struct Player {
        std::shared_ptr<Playback> playback;
        TimePoint lastUsed;
    };

    /// A player asks for one export in many ranges, which must all be of the same file.
    struct KeptExport {
        StagedExport staged;
        TimePoint lastUsed;
    };

    /// A camera's newest picture at one size, which all walls share.
    struct TilePicture {
        TimePoint captured;
        QByteArray jpeg;
        Shapes privacy; ///< The camera's mask when the picture was made.
    };

    ApiServices(ServedStation& served, Archive& itsArchive)
        : station(served), archive(itsArchive), metrics(served), authenticator(served) {}

    static constexpr Duration playerKeptFor = 30s;
    void forgetIdlePlayers();
    /// Cancels each running request whose user has lost their password, or has other permissions now.
    void cancelOutdatedCalls() const;
    void cancelCallsOfDevice(qint64 device) const;

    ServedStation& station;
    Archive& archive;
    Metrics metrics;
    Authenticator authenticator;
    std::set<Call*> admittedCalls; ///< The running requests of users on the network.
    qint64 settingsRevision = 0;
    Semaphore exports{"an earlier export", 1};
    /// The recorders share the pool, and must always find room in it.
    Semaphore reads{"its turn at the index", ThreadPool::usualSize / 2};
    Semaphore seeks{"its turn at a decoder", 12};
    Semaphore encoders{"its turn at an encoder", 2};
    std::map<std::pair<QString, int>, TilePicture>
        tilePictures;                          ///< The key is the camera's id and the picture's width.
    std::map<QString, Player> players;         ///< The key is the user's name and the client's id for the player.
    std::map<QString, KeptExport> keptExports; ///< The key names the user, the camera, the container and the range.

    /// The deadline of each camera's newest move, by camera id. The move's client renews the deadline.
    std::map<QString, Timeout*> moves;
};

class Call {
public:
    Call(Exchange& request, ApiServices& shared) : exchange(request), services(shared), station(shared.station) {}

    /// Takes the arguments from the query of a GET, or from the JSON object of a POST. This method and the accessors
    /// below throw for bad input.
    void readArguments(const std::vector<Parameter>& declared);
    template <class T>
    [[nodiscard]] T argument(const QString& name, T otherwise = {}) const {
        const auto text = exchange.query.find(name);
        if (exchange.method != "GET")
            wire::Decoder::refusingUnknownFields().readField(body_, {name}, otherwise);
        else if (text != exchange.query.end())
            wire::Decoder().readField({{name, std::same_as<T, QString> ? text->second : jsonOrText(text->second)}},
                                      {name}, otherwise);
        return otherwise;
    }
    void replaceArgument(const QString& name, const QJsonValue& value) { body_[name] = value; }
    /// Returns the range of the arguments `from` and `to`, which are in ISO 8601. By default `to` is now, and `from` is
    /// a day before `to`.
    [[nodiscard]] TimeRange range() const;
    /// Returns the user's cameras, in the order of the settings.
    [[nodiscard]] std::vector<std::shared_ptr<ServedCamera>> cameras() const;
    /// Returns the camera that the path names.
    [[nodiscard]] std::shared_ptr<ServedCamera> camera() const;
    /// Returns the id of the camera that the path names, which may be a removed camera that is still in the ledger.
    Async<QString> recordedCameraId() const;
    [[nodiscard]] wire::SharedSettings sharedSettings() const;
    [[nodiscard]] Caller caller() const;
    [[nodiscard]] const QString& dataFolder() const { return services.archive.store()->folder(); }
    /// Only the station's own user gets to see where its data folder is.
    [[nodiscard]] wire::Encoder encoder() const {
        return {.hiddenFolder = user().isLocal() ? QString() : dataFolder(), .hidesFiles = !user().seesStation()};
    }
    [[nodiscard]] const Permissions& user() const { return identity.account.permissions; }
    [[nodiscard]] Actor actor() const;
    void cancelForAccess();
    /// Returns the message with only the last part of any path in it.
    [[nodiscard]] QString withoutPaths(const QString& message) const;

    /// Sends a whole reply.
    Async<> reply(QByteArray type, QByteArray bytes, unsigned status = 200) const;
    /// Replies with a value as JSON, after the guard has filtered it. The value may be large or hold a picture, so it
    /// is encoded on the pool.
    template <class T>
    Async<> replyWith(T value) const {
        if constexpr (Filtered<T>)
            guard.filter(value);
        const QByteArray text = co_await read(
            onPool("the reply", [owned = std::move(value), json = encoder()] { return wire::toText(json.of(owned)); }));
        co_await reply("application/json", text + '\n');
    }
    Async<> replyDone() const { return reply("application/json", "{}\n"); }
    template <class T>
    static Async<T> inTurn(Semaphore& turns, Async<T> work) {
        const Semaphore::Permit permit = co_await turns.acquire();
        co_return co_await std::move(work);
    }
    template <class T>
    Async<T> read(Async<T> work) const {
        return inTurn(services.reads, std::move(work));
    }
    /// Sends a part of a reply that has begun. Each slice is under the send deadline.
    Async<> send(QByteArray bytes) const;

    Exchange& exchange;
    ApiServices& services;
    ServedStation& station;
    /// A stranger has no action and no camera.
    Identity identity{.account = {.permissions = {.cameraIds = QStringList()}}};
    const Guard guard{user(), station};
    QString cameraInPath;
    /// This callback is called once, before the first bytes of the reply are sent.
    mutable std::function<void()> beforeSending;

private:
    static QJsonValue jsonOrText(const QString& text);

    TaskNode& task_ = currentTask();
    bool hasLostAccess_ = false;
    QJsonObject body_;
};

} // namespace watchpost
