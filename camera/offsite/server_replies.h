// Reads what web, WebDAV and S3 servers answer.
#pragma once

#include "camera/base/fault.h"

#include <QStringList>

namespace watchpost {

class HttpRequest;

/// The bucket has moved the file to cold storage, from which its owner must bring it back first.
class Archived final : public Refusal {
public:
    explicit Archived(const QString& answer)
        : Refusal(Step::Path, "the server has archived it (" + answer + ")", true) {}
};

/// The bucket is in another region than the request was signed for.
class WrongRegion final : public Refusal {
public:
    WrongRegion(const QString& message, QString named) : Refusal(Step::Path, message, true), region(std::move(named)) {}

    QString region;
};

/// S3's word for an error, such as "AccessDenied"; empty if the reply has none.
[[nodiscard]] QString errorCodeOf(const HttpRequest& request);
/// Throws the `Refusal` for a reply that is no success, with the server's own message in it.
[[noreturn]] void refuse(const HttpRequest& request);

/// The texts of the elements that lie at the end of this path of names, whatever their prefixes. There is no value
/// unless the document is well-formed and has this root.
[[nodiscard]] std::optional<QStringList> textsIn(const QByteArray& xml, const QString& root, const QStringList& path);

/// The region that an S3 host has in its name; empty if it has none.
[[nodiscard]] QString regionOfHost(const QString& host);

} // namespace watchpost
