// Follows each clip on the disk and on the servers, and checks each deletion as it happens: nothing goes before its
// agreed term unless room needs it, and nothing protected goes at all.
#pragma once

#include "tests/simulation/audit/clips.h"
#include "tests/simulation/audit/verdict.h"

#include <functional>

namespace watchpost::audit {

class Archive {
public:
    /// Why frames may have left the disk.
    enum class Cause : std::uint8_t { Age, Size, Room, Taken, LeftBehind };

    /// A clip or a live part on a server.
    struct Copy {
        Frames frames;
        Time stored{};
    };

    struct Protection {
        int camera = 0;
        Period footage;
        Period during; ///< From the station's yes until the owner's release.
    };

    Archive(const Truth& truth, Verdict& verdict, const std::filesystem::path& clipFolder)
        : disk(clipFolder), truth_(truth), verdict_(verdict), clipFolder_(clipFolder) {}

    /// Call this just before the station deletes the file.
    void checkDeletion(const std::string& path, Time now, std::int64_t freeBytes);
    void checkDeletionOnServer(int server, const std::string& path, Time now);
    /// Call this just before anybody else takes the clip.
    void noteTaken(const std::string& path, Cause cause);
    /// The station has sent these bytes, and the server has said yes, whether or not it keeps them.
    void noteSent(int server, const std::string& path, std::string_view bytes);
    void noteStored(int server, const std::string& path, std::string_view bytes, Time now);
    /// Returns whether the protection held at this time, and the station cannot have lost its record.
    [[nodiscard]] bool stands(const Protection& protection, Time time) const;
    /// Returns a clip from before `madeBefore` that is on the disk, and that this uplink should have and lacks, or else
    /// nothing.
    [[nodiscard]] std::optional<std::string> missingOn(int server, Time madeBefore, Time now);
    /// Returns a clip that is well past its term, and that nothing should hold back, or else nothing.
    [[nodiscard]] std::optional<std::string> overdue(Time now);

    ClipFolder disk;
    std::array<std::map<std::string, Copy>, uplinkCount> servers; ///< The key is the path on the server.
    std::array<Frames, uplinkCount> everSent;
    Frames livePictures; ///< A link that is too slow for video gets these.
    /// A live picture of a video is encoded anew, which takes its mark. Each frame here has the time of the upload.
    Frames unmarkedLivePictures;
    std::map<Cause, Frames> gone;
    Time firstDeletionForRoom = endOfTime;
    std::vector<Protection> protections;

private:
    [[nodiscard]] bool isProtected(const Frame& frame, Time now) const;
    /// Returns the longest term that the station must have agreed to for a file that was there from `since`.
    [[nodiscard]] Time agreedTerm(const std::function<Time(Time)>& termAt, Time since, Time now) const;
    [[nodiscard]] Time termOf(const Frame& frame, Time since, Time now) const;
    /// Returns the frame's age, or more where a wrong clock has left the station no way to know it.
    [[nodiscard]] Time believableAge(const Frame& frame, Time now) const;
    [[nodiscard]] std::vector<Cause> lacksOfRoom(Time now, std::int64_t freeBytes) const;
    void checkSentBeforeDeletion(const Frames& clip, Time now);

    const Truth& truth_;
    Verdict& verdict_;
    std::int64_t bytesTaken_ = 0;
    std::filesystem::path clipFolder_;
};

[[nodiscard]] std::string describe(const Frame& frame);

} // namespace watchpost::audit
