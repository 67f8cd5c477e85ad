#include "camera/check/archive_checks.h"

#include "camera/check/settings_checks.h"
#include "camera/history/health_reader.h"
#include "camera/model/deletion.h"
#include "camera/storage/ledger_reader.h"

namespace watchpost {
namespace {

/// A backup is rehearsed every day.
constexpr Duration rehearsalHoldsFor = 48h;
/// A range may protect what is being recorded now, and those files are still on their way.
constexpr Duration timeToUpload = 10min;
/// A rate from less than a day lacks the night, which usually takes less room.
constexpr Duration wholeDay = 23h;
constexpr double marginOfYoungRate = 1.5;
constexpr double marginOfRate = 1.1;

QString sizeInWords(double bytes) { return formatSize(std::llround(std::min(bytes, 1e18))); }

} // namespace

ArchiveFacts ArchiveFacts::read(const QString& dataFolder, const Settings& settings, qint64 roomBytes) {
    ArchiveFacts facts{.rates = readStorageRates(dataFolder, settings, roomBytes)};
    LedgerReader ledger(dataFolder);
    for (const UplinkSettings& uplink : uplinksForFiles(settings))
        facts.rehearsals[uplink.id()] = ledger.rehearsal(uplink.id());
    for (const ProtectedRange& one : ledger.protectedRanges()) {
        facts.hasProtectedFootage = true;
        const TimeRange due{one.range.from, std::min(one.range.to, ledger.present() - toMilliseconds(timeToUpload))};
        if (facts.cameraWithUnsentFootage.isEmpty() && due.length() > 0 && ledger.hasClipOnlyHere(one.camera, due))
            facts.cameraWithUnsentFootage = one.camera;
    }
    return facts;
}

Check checkRoom(const Settings& settings, const StorageRates& rates, bool hasFailed) {
    const RetentionRules rules = RetentionRules::of(settings);
    double needed = 0;
    double surelyNeeded = 0; // Only the terms that the owner has asked for count here.
    for (const StorageRates::OfCamera& rate : rates.cameras) {
        const CameraSettings* camera = settings.cameraWithId(rate.id);
        if (!camera || !camera->isRecorded() || rules.termOf(rate.id, Tier::Objects) == unlimited)
            continue;
        const bool isSettled = rate.measuredFor >= wholeDay;
        const bool isSteady = camera->record == Recording::Always && !camera->schedule;
        const double ofShortestTerm = StorageRates::OfCamera{rate.id, rate.everything}.bytesUnder(rules);
        const double bytes = isSettled ? rate.bytesUnder(rules) : isSteady ? ofShortestTerm : 0;
        const double margin = isSettled ? marginOfRate : marginOfYoungRate;
        needed += bytes;
        if (rules.asksForTermOf(rate.id, Tier::Everything))
            surelyNeeded += hasFailed ? bytes : bytes / margin;
    }
    const auto room = static_cast<double>(rates.roomUnder(rules));
    if (needed <= room)
        return {"room", Check::State::Ok, "The terms fit on the disk, as far as the cameras' rates show"};
    return {"room", surelyNeeded > room ? Check::State::Failed : Check::State::Advice,
            "The terms need about " + sizeInWords(needed) + ", and there is room for " + sizeInWords(room) +
                ", so the oldest footage will go early",
            Check::Remedy::Storage};
}

Check checkBackup(const UplinkSettings& uplink, const ArchiveFacts& facts) {
    const auto finding = [&](Check::State state, const QString& words) {
        return Check{"backup " + uplink.name, state, "The backup on " + uplink.name + ' ' + words,
                     Check::Remedy::Uplinks};
    };
    const Rehearsal last = facts.rehearsals.contains(uplink.id()) ? facts.rehearsals.at(uplink.id()) : Rehearsal();
    const auto isRecent = [](WallTime time) {
        return Milliseconds(std::abs(wallTimeNow() - time)) < rehearsalHoldsFor;
    };
    if (last.isUnreadable() && isRecent(last.triedAt))
        return finding(Check::State::Advice, "cannot be tried, since its login may not read");
    if (isRecent(last.workedAt))
        return finding(Check::State::Ok, "has passed a trial restore");
    return finding(Check::State::Failed, last.workedAt == 0 ? "has not yet passed a trial restore"
                                                            : "has passed no trial restore for two days");
}

Check checkProtectedFootage(const Settings& settings, const ArchiveFacts& facts) {
    const char* name = "protected footage";
    if (facts.cameraWithUnsentFootage.isEmpty())
        return {name, Check::State::Ok, "No protected footage is waiting to leave this computer"};
    return {name, uplinksForFiles(settings).empty() ? Check::State::Advice : Check::State::Failed,
            "Protected footage of " + settings.nameOf(facts.cameraWithUnsentFootage) + " is only on this disk",
            Check::Remedy::Uplinks};
}

} // namespace watchpost
