// Blocking file calls that either succeed whole or throw a `Fault`.
#pragma once

#include <QString>

namespace watchpost {

enum class Readers : std::uint8_t { Owner, Usual };

void makeFolderOf(const QString& path);
/// The bytes are on the disk before the name appears.
void writeAtomically(const QString& path, const QByteArray& bytes, Readers readers = Readers::Usual);
/// Throws for the current `errno`.
[[noreturn]] void throwDiskFault(const QString& what);

} // namespace watchpost
