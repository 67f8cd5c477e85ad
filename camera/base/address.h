// A URL as people paste it, taken apart. Its password may hold any character, encoded or not.
#pragma once

#include "camera/base/access.h"

namespace watchpost {

/// Stands for a secret that has been left out.
inline constexpr const char* hiddenMark = "(hidden)";

struct Address {
    QString scheme; ///< Lower case; "file" for a plain path, "usb" for a video device.
    QString host;
    int port = -1;
    QString path; ///< With the query, exactly as typed.
    QString username;
    QString password;

    /// These throw a `Fault` that says what is wrong, without repeating the text.
    static Address parse(const QString& text);
    static Address ofCamera(const QString& text);
    static Address ofUplink(const QString& text);
    static Address ofAlert(const QString& text);
    static Address ofWeb(const QString& text);

    [[nodiscard]] bool isFile() const { return scheme == "file"; }
    [[nodiscard]] QString authority() const;
    /// Without the login.
    [[nodiscard]] QString url() const;
    /// Safe to show: the host, or the file's name.
    [[nodiscard]] QString label() const;
    /// A login in the fields goes before one in the URL. Throws a `Fault` if a backup has left out the path, since what
    /// remains may lead to a stranger.
    [[nodiscard]] Address loggedInWith(const Access& access) const;
};

} // namespace watchpost
