// A URL as people paste it, taken apart. Its password may hold any character, encoded or not.
#pragma once

#include "camera/base/access.h"

namespace watchpost {

/// This mark stands for a secret that has been left out.
inline constexpr const char* hiddenMark = "(hidden)";

struct Address {
    QString scheme; ///< The scheme is in lower case. It is "file" for a plain path, and "usb" for a video device.
    QString host;
    int port = -1;
    QString path; ///< The path includes the query, and is kept as typed, except that a URL's spaces become %20.
    QString username;
    QString password;

    /// Each parser throws a `Fault` that says what is wrong, without repeating the text.
    static Address parse(const QString& text);
    static Address ofCamera(const QString& text);
    static Address ofUplink(const QString& text);
    static Address ofAlert(const QString& text);
    static Address ofWeb(const QString& text);

    [[nodiscard]] bool isFile() const { return scheme == "file"; }
    [[nodiscard]] QString authority() const;
    /// Returns the URL without the login.
    [[nodiscard]] QString url() const;
    /// Returns a name that is safe to show: the host, or the file's name.
    [[nodiscard]] QString label() const;
    /// Returns the address with the login of `access`, which overrides a login in the URL. Throws a `Fault` if a backup
    /// has left out the path, since what remains may lead to a stranger.
    [[nodiscard]] Address loggedInWith(const Access& access) const;
};

} // namespace watchpost
