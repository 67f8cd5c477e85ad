// The names of a backup's pieces, below the station's folder. They are stored:
//
//     backup/settings/2026-03-01-N.bin     the configuration, the protected ranges, and which hours there are
//     backup/WRITER/HOUR-SEQUENCE-PART.bin the index's rows of one hour, which is counted from 1970
//     backup/WRITER/recent-N.bin           the rows of the last minutes, and the hours that are newer than the settings
//     backup/days.txt                      each writer's newest settings, as a hint for servers that do not list
//
// Settings come in pairs, and all writers share the numbers of a day, so they can be found by their date. No name of
// settings or of an hour is written twice. The recent pieces go round a ring of eight, so each replaces one that is
// seven pieces out of date. On a server that lets nothing be replaced, each round takes the next eight numbers.
//
// Version 1 had backup/GENERATION/head.bin, HOUR.bin and recent.bin, with generations from 1 on.
#pragma once

#include "camera/settings/settings.h"

#include <QDate>

namespace watchpost::backupNames {

inline constexpr qint64 ringSize = 8;
inline constexpr qint64 hourMs = toMilliseconds(1h);
inline constexpr const char* root = "backup";
inline constexpr const char* settingsFolder = "backup/settings";
inline constexpr const char* days = "backup/days.txt";

struct SettingsName {
    [[nodiscard]] static std::optional<SettingsName> parse(const QString& fileName);
    [[nodiscard]] QString fileName() const;
    [[nodiscard]] QString name() const { return QString(settingsFolder) + '/' + fileName(); }

    QDate day;
    qint64 number = 1;

    /// The writer is named only where the server lets nothing be read, so that no number is known to be free.
    QString writer;
};

/// The pieces that hold one hour.
struct HourPieces {
    [[nodiscard]] QString nameOfPart(const QString& writer, qint64 part) const;

    qint64 hour = 0;
    qint64 sequence = 0;
    qint64 parts = 1;
};

/// The name of each writer's newest settings, by writer.
using NewestSettings = std::map<QString, SettingsName>;

[[nodiscard]] QDate dayOf(WallTime time);
[[nodiscard]] bool isWriter(const QString& text);
[[nodiscard]] QString recent(const QString& writer, qint64 number);
/// Parses the name of one part of an hour. In the result, `parts` is that part's number plus one.
[[nodiscard]] std::optional<HourPieces> parseHour(const QString& fileName);

[[nodiscard]] QByteArray formatDays(const NewestSettings& newest);
/// Returns no value if the text is not a days.txt.
[[nodiscard]] std::optional<NewestSettings> parseDays(const QByteArray& text);

/// The writer id that stands for a generation of version 1 among the predecessors.
[[nodiscard]] QString writerOfGeneration(const UplinkSettings& uplink, const QString& folder,
                                         const QString& generation);

} // namespace watchpost::backupNames
