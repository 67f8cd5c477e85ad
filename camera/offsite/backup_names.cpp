#include "camera/offsite/backup_names.h"

#include <QCryptographicHash>
#include <QRegularExpression>

namespace watchpost::backupNames {
namespace {

constexpr const char* daysHeading =
    "This is a backup of a Watchpost station. Restore it from the window, or with watchpost --restore.\n";
constexpr qsizetype mostWritersInDays = 32;

} // namespace

std::optional<SettingsName> SettingsName::parse(const QString& fileName) {
    static const QRegularExpression form(R"(\A(\d{4}-\d\d-\d\d)-([1-9]\d{0,6})(?:-([0-9a-f]{16}))?\.bin\z)");
    const auto parts = form.match(fileName);
    const QDate day = QDate::fromString(parts.captured(1), Qt::ISODate);
    if (!day.isValid())
        return std::nullopt;
    return SettingsName{day, parts.captured(2).toLongLong(), parts.captured(3)};
}

QString SettingsName::fileName() const {
    return day.toString(Qt::ISODate) + '-' + QString::number(number) + (writer.isEmpty() ? "" : '-' + writer) + ".bin";
}

QString HourPieces::nameOfPart(const QString& writer, qint64 part) const {
    return QString("%1/%2/%3-%4-%5.bin").arg(root, writer).arg(hour).arg(sequence).arg(part);
}

QDate dayOf(WallTime time) { return QDate::fromString(isoTime(time).left(10), Qt::ISODate); }

bool isWriter(const QString& text) {
    static const QRegularExpression form(R"(\A[0-9a-f]{16}\z)");
    return form.match(text).hasMatch();
}

QString recent(const QString& writer, qint64 number) {
    return QString("%1/%2/recent-%3.bin").arg(root, writer).arg(number);
}

std::optional<HourPieces> parseHour(const QString& fileName) {
    static const QRegularExpression form(R"(\A(\d{1,8})-(\d{1,13})-(\d{1,3})\.bin\z)");
    const auto parts = form.match(fileName);
    if (!parts.hasMatch())
        return std::nullopt;
    return HourPieces{parts.captured(1).toLongLong(), parts.captured(2).toLongLong(),
                      parts.captured(3).toLongLong() + 1};
}

QByteArray formatDays(const NewestSettings& newest) {
    QStringList lines;
    for (const auto& [writer, name] : newest)
        lines << name.fileName() + ' ' + writer + '\n';
    std::ranges::sort(lines, std::greater());
    return daysHeading + lines.mid(0, mostWritersInDays).join(QString()).toUtf8();
}

std::optional<NewestSettings> parseDays(const QByteArray& text) {
    if (!text.startsWith(daysHeading))
        return std::nullopt;
    NewestSettings newest;
    for (const QString& line : QString::fromUtf8(text).split('\n').mid(1, mostWritersInDays)) {
        if (const auto name = SettingsName::parse(line.section(' ', 0, 0)); name && isWriter(line.section(' ', 1)))
            newest[line.section(' ', 1)] = *name;
    }
    return newest;
}

QString writerOfGeneration(const UplinkSettings& uplink, const QString& folder, const QString& generation) {
    QString url = Address::ofUplink(uplink.url).url();
    url += (url.endsWith('/') ? "" : "/") + folder;
    return QCryptographicHash::hash(url.toUtf8(), QCryptographicHash::Sha256).toHex() + '/' + generation;
}

} // namespace watchpost::backupNames
