// Blocking file calls that either succeed whole or throw a `Fault`.
#pragma once

#include "camera/base/descriptor.h"

#include <QString>

namespace watchpost {

enum class Readers : std::uint8_t { Owner, Usual };

void makeFolderOf(const QString& path);
/// The bytes are on the disk before the name appears.
void writeAtomically(const QString& path, const QByteArray& bytes, Readers readers = Readers::Usual);
/// The path, or if a file has it, the same with a number.
[[nodiscard]] QString unusedPath(const QString& path);
/// Whether the path still names the file or folder that was opened.
[[nodiscard]] bool leadsTo(const QString& path, const Descriptor& opened);
/// Throws for the current `errno`.
[[noreturn]] void throwDiskFault(const QString& what);

} // namespace watchpost
