// What the API needs of the station in its own process, beyond what a window may ask. Use it from the runtime's thread.
#pragma once

#include "camera/contract/station.h"
#include "camera/media/packet.h"
#include "core/thread_channel.h"

namespace watchpost {

class AuditTrail;
class Logins;

class ServedCamera : public Camera {
public:
    /// Sends the stream's packets to `packets`, from the last keyframe. The main stream runs for as long as the result
    /// is kept.
    [[nodiscard]] virtual std::shared_ptr<void> addViewer(StreamKind stream,
                                                          const ThreadChannel<Packet>::Sender& packets) = 0;
    virtual Async<QByteArray> liveJpeg() = 0;
    /// Has frames decoded until the watched screen has one that was captured since `oldest`, or `latest` has come.
    virtual Async<> decodeFrameSince(TimePoint oldest, TimePoint latest) = 0;
    [[nodiscard]] virtual bool moving() const = 0;
};

class ServedStation : public Station {
public:
    [[nodiscard]] virtual std::vector<std::shared_ptr<ServedCamera>> servedCameras() const = 0;
    [[nodiscard]] virtual AuditTrail& auditTrail() = 0;
    [[nodiscard]] virtual Logins& logins() = 0;
    /// Puts the newest of the ledger, the log and the rest on the disk, as happens by itself every two seconds.
    virtual Async<> saveRecords() = 0;
};

} // namespace watchpost
