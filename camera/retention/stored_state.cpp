#include "camera/retention/stored_state.h"

#include "camera/base/fault.h"
#include "camera/base/files.h"
#include "camera/contract/wire.h"
#include "camera/storage/inventory_rows.h"

#include <QJsonDocument>

namespace watchpost {

// These names are stored.
WATCHPOST_NAMED_FIELDS(AgreedRules::Space, (mostGigabytes, "max_gb"), (freeGigabytes, "min_free_gb"));
WATCHPOST_NAMED_FIELDS(Notice, (terms, "terms"), (absences, "absences"), (foundFiles, "found_files"), (space, "space"),
                       (spaceBytes, "space_bytes"));
WATCHPOST_NAMED_FIELDS(RetentionState::CutShort, (age, "age_ms"), (term, "term_ms"));
WATCHPOST_NAMED_FIELDS(RetentionState, (notice, "notice"), (noticeLeft, "notice_left_ms"),
                       (absencesBelievedTo, "absences_believed_to"), (foundFilesAgreedTo, "found_files_agreed_to"),
                       (shrinkage, "shrinkage"), (shrankAt, "shrank_at"), (cutShort, "cut_short"));

namespace {

constexpr const char* rulesFile = "/retention.json";
constexpr int rulesVersion = 1;

} // namespace

AgreedRules readAgreedRules(const QString& dataFolder) {
    const std::optional<QJsonObject> json = readJsonIfThere(dataFolder + rulesFile);
    if (!json)
        return {};
    const QJsonObject days = (*json)["keep_days"].toObject();
    const auto isDays = [](const QJsonValue& value) { return value.toDouble(-1) >= 0 && value.toDouble() < 1e6; };
    if ((*json)["version"] != rulesVersion || !(*json)["keep_days"].isObject() ||
        !std::all_of(days.begin(), days.end(), isDays))
        throw Fault(Fault::Step::Disk, dataFolder + rulesFile +
                                           " cannot be read, so nothing is deleted for its age until it is mended or "
                                           "removed");
    AgreedRules rules;
    for (const QString& folder : days.keys())
        rules.terms[folder] = termOfDays(days[folder].toDouble());
    if (const QJsonValue space = (*json)["space"]; space.isObject())
        rules.space = {space["max_gb"].toDouble(), space["min_free_gb"].toDouble()};
    return rules;
}

void saveAgreedRules(const QString& dataFolder, const AgreedRules& rules) {
    QJsonObject days;
    for (const auto& [folder, term] : rules.terms)
        days[folder] = term == unlimited ? 0 : toSeconds(Milliseconds(term)) / toSeconds(24h);
    const QJsonObject json{{"version", rulesVersion}, {"keep_days", days}, {"space", wire::encode(rules.space)}};
    writeAtomically(dataFolder + rulesFile, QJsonDocument(json).toJson());
}

RetentionState readRetentionState(Database& index) {
    const inventoryRows::StoredState stored = inventoryRows::state(index);
    RetentionState state;
    if (!stored.json.isEmpty())
        state = wire::Decoder().as<RetentionState>(wire::fromText(stored.json.toUtf8()));
    state.noticeLeft = stored.noticeLeft;
    if (state.noticeLeft == 0ms)
        state.notice.reset();
    return state;
}

void saveRetentionState(Database& index, const RetentionState& state) {
    inventoryRows::saveState(index, {wire::toText(wire::encode(state)), state.noticeLeft});
}

} // namespace watchpost
