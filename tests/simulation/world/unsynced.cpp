#include "tests/simulation/world/unsynced.h"

#include "tests/simulation/audit/clips.h"

#include <sys/stat.h>

namespace watchpost::simulated {
namespace {

using namespace std::chrono_literals;

constexpr audit::Time bytesAreSafeAfter = 30s;
constexpr audit::Time namesAreSafeAfter = 5s;

} // namespace

void Unsynced::File::applyFirstWrite() {
    const Write& write = writes.front();
    const auto offset = static_cast<std::size_t>(write.offset);
    safe.resize(write.bytes ? std::max(safe.size(), offset + write.bytes->size()) : offset);
    if (write.bytes)
        safe.replace(offset, write.bytes->size(), *write.bytes);
    writes.pop_front();
}

void Unsynced::noteWrite(int descriptor, ino_t file, Write write) {
    // Opening a file again would take SQLite's locks away when it is closed, but no other process could see those.
    if (!files_.contains(file))
        files_[file].safe = audit::contentOf("/proc/self/fd/" + std::to_string(descriptor));
    File& written = files_[file];
    while (!written.writes.empty() && written.writes.front().time + bytesAreSafeAfter < write.time)
        written.applyFirstWrite();
    write.mark = ++marks_;
    written.writes.push_back(std::move(write));
}

void Unsynced::noteNameChange(const std::string& path, audit::Time time) {
    std::erase_if(names_, [time](const NameChange& change) { return change.time + namesAreSafeAfter < time; });
    names_.push_back(
        {time, path, std::filesystem::exists(path) ? std::optional(audit::contentOf(path)) : std::nullopt, ++marks_});
}

void Unsynced::syncFile(ino_t file, Mark upTo) {
    if (!files_.contains(file))
        return;
    for (File& synced = files_[file]; !synced.writes.empty() && synced.writes.front().mark <= upTo;)
        synced.applyFirstWrite();
}

void Unsynced::syncNames(Mark upTo) {
    std::erase_if(names_, [upTo](const NameChange& change) { return change.mark <= upTo; });
}

void Unsynced::forget(const std::string& path) {
    if (struct stat entry{}; stat(path.c_str(), &entry) == 0)
        files_.erase(entry.st_ino);
    std::erase_if(names_, [&path](const NameChange& change) { return change.path == path; });
}

bool Unsynced::takeFrom(Files& files, audit::Time now, QRandomGenerator& dice) {
    bool hasLost = false;
    for (auto& [path, bytes] : files) {
        struct stat entry{};
        if (stat(path.c_str(), &entry) != 0 || !files_.contains(entry.st_ino))
            continue;
        File& file = files_[entry.st_ino];
        // Mostly the kernel has not begun to write, and at times it has come some of the way.
        const double share = dice.generateDouble();
        const std::size_t mostLost =
            dice.bounded(3) > 0 ? file.writes.size() : std::lround(share * static_cast<double>(file.writes.size()));
        while (!file.writes.empty() &&
               (file.writes.size() > mostLost || file.writes.front().time + bytesAreSafeAfter < now))
            file.applyFirstWrite();
        hasLost |= !file.writes.empty();
        bytes = file.safe;
    }
    for (; !names_.empty() && names_.back().time + namesAreSafeAfter >= now; names_.pop_back()) {
        if (const NameChange& change = names_.back(); change.before)
            files[change.path] = *change.before;
        else
            files.erase(change.path);
    }
    return hasLost;
}

} // namespace watchpost::simulated
