// Blocking file calls that either succeed whole or throw a `Fault`.
#pragma once

#include "camera/base/descriptor.h"
#include "camera/base/seam.h"

#include <QJsonObject>

#include <optional>

namespace watchpost {

/// Gives the `errno` with which a write to that path fails, or 0 to let it through.
inline Seam<int(const QString& path)> writeSeam;
/// Call before each write to a file. Throws a `Fault` if a simulated disk refuses it.
void checkWrite(const QString& path);

enum class Readers : std::uint8_t { Owner, Usual };

/// A file in the user's state folder that is about the subject, such as a path or a URL, which its name does not show.
[[nodiscard]] QString stateFileOf(const QString& kind, const QString& subject);

void makeFolderOf(const QString& path);
/// Makes a new file's name survive a power cut.
void syncFolderOf(const QString& path);
/// The bytes are on the disk before the name appears.
void writeAtomically(const QString& path, const QByteArray& bytes, Readers readers = Readers::Usual);
/// Empty only if the file does not exist. One that cannot be read, or holds no JSON object, gives an empty object.
[[nodiscard]] std::optional<QJsonObject> readJsonIfThere(const QString& path);
/// The path, or if a file has it, the same with a number.
[[nodiscard]] QString unusedPath(const QString& path);
/// Whether the path still names the file or folder that was opened.
[[nodiscard]] bool leadsTo(const QString& path, const Descriptor& opened);
/// Not merely out of reach.
[[nodiscard]] bool isGone(const QString& path);
/// Throws for the current `errno`.
[[noreturn]] void throwDiskFault(const QString& what);

} // namespace watchpost
