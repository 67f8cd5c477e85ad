// Blocking file calls that either succeed whole or throw a `Fault`.
#pragma once

#include "camera/base/descriptor.h"

#include <QJsonObject>

#include <optional>

namespace watchpost {

enum class Readers : std::uint8_t { Owner, Usual };

/// Returns the path of a file in the user's state folder that is about `subject`, such as a path or a URL. The file's
/// name does not reveal the subject.
[[nodiscard]] QString stateFileOf(const QString& kind, const QString& subject);
/// Returns whether the file was written. A failure only warns, since a user with no home can still record. `what`
/// follows "cannot remember".
bool writeStateOrWarn(const QString& path, const QJsonObject& state, const char* what);

void makeFolderOf(const QString& path);
/// Makes a new file's name survive a power cut.
void syncFolderOf(const QString& path);
/// Works like `syncFolderOf`, but sets `errno` and returns false where that would throw.
[[nodiscard]] bool trySyncFolderOf(const QString& path);
/// Writes a file so that its bytes are on the disk before its name appears, and both are there when the call
/// returns.
void writeAtomically(const QString& path, const QByteArray& bytes, Readers readers = Readers::Usual);
/// Returns nothing only if the file does not exist. A file that cannot be read, or holds no JSON object,
/// gives an empty object.
[[nodiscard]] std::optional<QJsonObject> readJsonIfThere(const QString& path);
/// Returns `path`, with a number added to the name if such a file exists already.
[[nodiscard]] QString unusedPath(const QString& path);
/// Whether the path still names the file or folder that was opened.
[[nodiscard]] bool leadsTo(const QString& path, const Descriptor& opened);
/// Whether the file is known not to exist. A file that is merely out of reach is not gone.
[[nodiscard]] bool isGone(const QString& path);
/// Throws a `Fault` for the current `errno`.
[[noreturn]] void throwDiskFault(const QString& what);

} // namespace watchpost
