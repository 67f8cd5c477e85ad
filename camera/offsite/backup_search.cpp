#include "camera/offsite/backup_search.h"

#include <QJsonArray>
#include <QRegularExpression>

namespace watchpost {
namespace {

using backupNames::HourPieces;
using backupNames::ringSize;
using backupNames::SettingsName;
using Depth = BackupSearch::Depth;

// These limits bound what a server can make a search read and hold.
constexpr std::size_t mostWriters = 32;
constexpr std::size_t mostHours = 24UL * 366 * 30;
constexpr std::size_t mostSettings = 5000;
constexpr qint64 mostPartsOfHour = 500;
constexpr qint64 lastHour = 24LL * 366 * 1000;

void addHour(FoundBackup& backup, const HourPieces& pieces) {
    if (pieces.hour < 0 || pieces.hour > lastHour || pieces.parts < 1 || pieces.parts > mostPartsOfHour ||
        backup.hours.size() >= mostHours)
        return;
    HourPieces& known = backup.hours.try_emplace(pieces.hour, pieces).first->second;
    if (std::pair(pieces.sequence, pieces.parts) > std::pair(known.sequence, known.parts))
        known = pieces;
}

void addHours(FoundBackup& backup, const QJsonValue& list) {
    for (const auto& entry : list.toArray()) {
        const QJsonArray numbers = entry.toArray();
        addHour(backup, {numbers.at(0).toInteger(-1), numbers.at(1).toInteger(), numbers.at(2).toInteger()});
    }
}

QString nameInGeneration(const QString& generation, const QString& piece) {
    return QString("%1/%2/%3.bin").arg(backupNames::root, generation, piece);
}

/// The rounds of a ring follow each other with no gap, so the last one is found in steps that double and then halve.
qint64 lastRoundOf(PieceReader& reader, const QString& writer, qint64 round) {
    constexpr qint64 longestStep = 1 << 20;
    const auto exists = [&](qint64 one) {
        return reader.read(backupNames::recent(writer, one * ringSize)).isWhole() ||
               reader.read(backupNames::recent(writer, (one * ringSize) + 1)).isWhole();
    };
    qint64 step = 1;
    for (; step < longestStep && exists(round + step); step *= 2)
        round += step;
    for (step /= 2; step > 0; step /= 2)
        round += exists(round + step) ? step : 0;
    return round;
}

} // namespace

std::vector<FoundBackup::Rows> FoundBackup::rows() const {
    std::vector<Rows> all = recent;
    for (const auto& [hour, pieces] : hours) {
        Rows& ofHour = all.emplace_back(Rows{.sequence = pieces.sequence, .hour = hour});
        for (qint64 part = 0; part < pieces.parts; ++part)
            ofHour.names << (generation.isEmpty() ? pieces.nameOfPart(writer, part)
                                                  : nameInGeneration(generation, QString::number(hour)));
    }
    std::ranges::sort(all, std::greater(), &Rows::sequence);
    return all;
}

Predecessors FoundBackup::predecessors() const {
    Predecessors all;
    const QJsonObject named = settings.value("took_over").toObject();
    for (auto one = named.begin(); one != named.end(); ++one)
        all[one.key()] = {one->toArray().at(0).toInteger(), one->toArray().at(1).toBool()};
    // Version 1 did not note how much it had taken over.
    for (const auto& included : settings.value("includes").toArray())
        all[writer.section('/', 0, 0) + '/' + included.toString()] = {.isWhole = false};
    return all;
}

std::vector<ProtectedRange> FoundBackup::protectedRanges() const {
    std::vector<ProtectedRange> ranges;
    for (const auto& json : settings.value("protected").toArray()) {
        const QJsonArray row = json.toArray();
        const ProtectedRange one{row.at(0).toString(),
                                 {row.at(1).toInteger(), row.at(2).toInteger()},
                                 row.at(3).toString().left(ProtectedRange::longestNote)};
        if (!one.camera.isEmpty() && one.range.from >= 0 && one.range.to > one.range.from &&
            ranges.size() < 2 * ProtectedRange::most)
            ranges.push_back(one);
    }
    return ranges;
}

void BackupSearch::noteLoss(const QString& name, const ReadPiece& piece) {
    losses[name] = {.state = piece.state, .why = piece.why, .isDenied = piece.isDenied};
}

bool BackupSearch::readSettings(PieceReader& reader, const SettingsName& name, bool isExpected) {
    if (read_.contains(name.name()) || read_.size() >= mostSettings)
        return read_.contains(name.name());
    ReadPiece piece = reader.read(name.name());
    const QString writer = piece.content.value("writer").toString();
    if (piece.isWhole() &&
        (!backupNames::isWriter(writer) || (backups.size() >= mostWriters && !backups.contains(writer))))
        piece = {ReadPiece::State::Damaged, "it is not from a station that can be taken in"};
    if (!piece.isWhole() && (isExpected || piece.state != ReadPiece::State::Absent))
        noteLoss(name.name(), piece);
    if (!piece.isWhole() && piece.state != ReadPiece::State::Locked)
        return false;
    read_.insert(name.name());
    if (name.writer.isEmpty())
        highestNumbers_[name.day] = std::max(highestNumbers_[name.day], name.number);
    if (!piece.isWhole())
        return true;
    losses.erase(name.name());
    FoundBackup& backup = backups[writer];
    backup.writer = writer;
    backup.settingsNames << name.name();
    if (piece.content.value("sequence").toInteger() > backup.settings.value("sequence").toInteger()) {
        backup.settings = piece.content;
        backup.isEncrypted = piece.isEncrypted;
        backup.written = piece.content.value("written").toInteger();
    }
    return true;
}

void BackupSearch::probeDay(PieceReader& reader, QDate day, int mostMisses) {
    for (qint64 number = 1, misses = 0; misses < mostMisses; ++number)
        misses = readSettings(reader, {day, number}, false) ? 0 : misses + 1;
}

/// A listing may be minutes old, so the last two days are looked at in any case.
void BackupSearch::probeDays(PieceReader& reader, bool goesFar) {
    constexpr int daysIfNothingIsKnown = 400;
    constexpr int daysAfterAFind = 14;
    const QDate today = backupNames::dayOf(wallTimeNow());
    for (const auto& [day, highest] : goesFar ? highestNumbers_ : std::map<QDate, qint64>())
        probeAfterHighest(reader, day);
    // Deleted pieces leave a gap at the start of a day.
    for (const int daysAgo : {0, 1})
        probeDay(reader, today.addDays(-daysAgo), goesFar ? 12 : 3);
    if (!goesFar)
        return;
    probeDay(reader, today.addDays(1), 2);
    const auto hasFoundAny = [this] { return !read_.empty() || !backups.empty(); };
    for (int daysAgo = 2, daysLeft = daysAfterAFind; daysLeft > 0 && daysAgo <= daysIfNothingIsKnown; ++daysAgo) {
        probeDay(reader, today.addDays(-daysAgo), 2);
        daysLeft -= hasFoundAny() ? 1 : 0;
    }
}

void BackupSearch::probeAfterHighest(PieceReader& reader, QDate day) {
    for (qint64 number = highestNumbers_[day] + 1; number <= highestNumbers_[day] + 2; ++number)
        readSettings(reader, {day, number}, false);
}

void BackupSearch::readTwins(PieceReader& reader) {
    for (const auto& [writer, backup] : std::map(backups)) {
        for (const QString& fileName : backup.settings.value("pair").toVariant().toStringList().mid(0, 2)) {
            if (const auto name = SettingsName::parse(fileName))
                readSettings(reader, *name, true);
        }
    }
}

bool BackupSearch::readGeneration(PieceReader& reader, const QString& generation) {
    const QString name = nameInGeneration(generation, "head");
    const ReadPiece head = reader.read(name);
    const bool isEmptyClaim = head.isWhole() && head.content.isEmpty();
    if (head.state == ReadPiece::State::Absent || isEmptyClaim || backups.size() >= mostWriters)
        return isEmptyClaim;
    if (!head.isWhole())
        noteLoss(name, head);
    if (head.isWhole() || reader.read(nameInGeneration(generation, "recent")).isWhole()) {
        const QString writer = backupNames::writerOfGeneration(reader.server().uplink(), reader.folder(), generation);
        backups[writer] = {writer, generation, head.content, {name}, head.isEncrypted};
        findRowsOfGeneration(reader, backups[writer]);
    }
    return head.isWhole() || head.state == ReadPiece::State::Locked;
}

void BackupSearch::findGenerations(PieceReader& reader, const QStringList& listed, int mostMisses) {
    static const QRegularExpression generationName(R"(\A(\d{1,4}|\d{4}-\d\d-\d\dT[\d.-]{12}Z)\z)");
    for (const QString& name : listed.filter(generationName))
        readGeneration(reader, name);
    for (int number = 1, misses = 0; listed.isEmpty() && misses < mostMisses && number <= 1000; ++number)
        misses = readGeneration(reader, QString::number(number)) ? 0 : misses + 1;
}

void BackupSearch::findSettings(PieceReader& reader, Depth depth) {
    constexpr std::size_t listedInSample = 12;
    const std::optional<QStringList> listing = reader.list(backupNames::settingsFolder);
    std::vector<SettingsName> listed;
    for (const QString& fileName : listing.value_or(QStringList())) {
        if (const auto name = SettingsName::parse(fileName))
            listed.push_back(*name);
    }
    std::ranges::sort(listed, std::greater(), [](const SettingsName& one) { return std::pair(one.day, one.number); });
    listed.resize(std::min(listed.size(), depth == Depth::Sample ? listedInSample : mostSettings / 2));

    const bool isWhole = depth == Depth::Whole;
    const std::optional<QStringList> inRoot = isWhole ? reader.list(backupNames::root) : std::nullopt;
    QStringList folders = inRoot.value_or(QStringList()).mid(0, 2000).replaceInStrings("/", "");
    const QStringList listedFolders = folders;
    for (auto [writer, name] : reader.readDays()) {
        readSettings(reader, name, false);
        ++name.number;
        readSettings(reader, name, false);
        folders << writer;
    }
    for (const SettingsName& name : listed)
        readSettings(reader, name, false);
    findGenerations(reader, listedFolders, isWhole ? 10 : 2);
    probeDays(reader, isWhole && !inRoot && !reader.server().isListingShare());
    readTwins(reader);
    // A writer of which no settings are left may still have rows.
    for (const QString& writer : isWhole ? folders : QStringList()) {
        if (backupNames::isWriter(writer) && backups.size() < mostWriters)
            backups[writer].writer = writer;
    }
}

void BackupSearch::findNewSettings(PieceReader& reader) {
    constexpr qint64 clocksDifferBy = toMilliseconds(1h);
    for (const QDate day : std::set{backupNames::dayOf(wallTimeNow() - clocksDifferBy),
                                    backupNames::dayOf(wallTimeNow() + clocksDifferBy)})
        probeAfterHighest(reader, day);
}

void BackupSearch::findRowsOfGeneration(PieceReader& reader, FoundBackup& backup) {
    constexpr qint64 secondsInHour = 3600;
    for (const auto& run : backup.settings.value("hours").toArray()) {
        const qint64 last = std::min(run.toArray().at(1).toInteger(-1), lastHour);
        for (qint64 hour = run.toArray().at(0).toInteger(-1);
             hour >= 0 && hour <= last && backup.hours.size() < mostHours; ++hour)
            addHour(backup, {hour, hour * secondsInHour});
    }
    const QString name = nameInGeneration(backup.generation, "recent");
    for (const auto& run : reader.read(name).content.value("runs").toArray())
        backup.written = std::max(backup.written, run.toArray().at(1).toInteger());
    // A head that is lost took the list of hours along. The newest hours are then found by their dates.
    const qint64 newestHour = backup.written / backupNames::hourMs;
    for (qint64 hour = newestHour, misses = 0; backup.settings.isEmpty() && hour > 0 && misses < 48; --hour) {
        const bool isThere = reader.read(nameInGeneration(backup.generation, QString::number(hour))).isWhole();
        misses = isThere && backup.hours.size() < mostHours ? 0 : misses + 1;
        if (isThere)
            addHour(backup, {hour, hour * secondsInHour});
    }
    const qint64 lastListed = backup.hours.empty() ? 0 : backup.hours.rbegin()->first;
    backup.written = std::max(backup.written, lastListed * backupNames::hourMs);
    backup.recent = {{{name}, (std::max(lastListed, newestHour) * secondsInHour) + 1}};
}

void BackupSearch::readRing(PieceReader& reader, FoundBackup& backup, qint64 round) {
    std::map<qint64, ReadPiece> bad;
    qint64 lastWhole = -1;
    qint64 newest = 0;
    for (qint64 number = round * ringSize; number < (round + 1) * ringSize; ++number) {
        const QString name = backupNames::recent(backup.writer, number);
        const ReadPiece piece = reader.read(name);
        const qint64 sequence = piece.content.value("sequence").toInteger();
        if (!piece.isWhole()) {
            bad[number] = piece;
            continue;
        }
        lastWhole = number;
        backup.recent.push_back({{name}, sequence});
        backup.isEncrypted |= piece.isEncrypted && backup.settings.isEmpty();
        addHours(backup, piece.content.value("hours"));
        if (sequence > newest) {
            newest = sequence;
            if (sequence > backup.settings.value("sequence").toInteger())
                backup.written = piece.content.value("written").toInteger();
        }
    }
    // The first ring is written whole at once. A later ring is filled in order.
    const bool hasWritten = !backup.settings.isEmpty() || !backup.recent.empty();
    for (const auto& [number, piece] : bad) {
        if ((round == 0 && hasWritten) || number < lastWhole || piece.state != ReadPiece::State::Absent)
            noteLoss(backupNames::recent(backup.writer, number), piece);
    }
}

void BackupSearch::listHours(PieceReader& reader, FoundBackup& backup) {
    for (const QString& fileName :
         reader.list(QString(backupNames::root) + '/' + backup.writer).value_or(QStringList())) {
        if (const std::optional<HourPieces> pieces = backupNames::parseHour(fileName))
            addHour(backup, *pieces);
    }
}

void BackupSearch::findRows(PieceReader& reader, const QString& writer) {
    FoundBackup& backup = backups.at(writer);
    if (!backup.generation.isEmpty())
        return;
    backup.recent.clear();
    addHours(backup, backup.settings.value("hours"));
    const qint64 firstRound = std::clamp<qint64>(backup.settings.value("round").toInteger(), 0, 1'000'000'000);
    const qint64 round = lastRoundOf(reader, writer, firstRound);
    if (round > 0)
        readRing(reader, backup, round - 1);
    readRing(reader, backup, round);
    const bool hasLostNames = backup.settings.isEmpty() || std::ranges::any_of(losses, [&](const auto& loss) {
                                  return loss.first.contains(writer) && loss.second.state != ReadPiece::State::Locked;
                              });
    if (hasLostNames)
        listHours(reader, backup);
}

std::vector<const FoundBackup*> BackupSearch::inOrder() const {
    std::set<QString> takenOver;
    std::vector<const FoundBackup*> all;
    for (const auto& [writer, backup] : backups) {
        all.push_back(&backup);
        for (const auto& [earlier, predecessor] : backup.predecessors()) {
            if (backups.contains(earlier) && backups.at(earlier).written <= predecessor.until)
                takenOver.insert(earlier);
        }
    }
    std::ranges::sort(all, std::greater(), [&](const FoundBackup* one) {
        return std::tuple(!takenOver.contains(one->writer), one->written, one->writer);
    });
    return all;
}

} // namespace watchpost
