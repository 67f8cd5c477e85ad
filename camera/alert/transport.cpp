#include "camera/alert/transport.h"

#include "camera/alert/mail.h"
#include "camera/alert/webhook.h"

#include <QFile>

namespace watchpost {

Receipt sendMessage(const AlertSettings& alert, const QString& station, const Message& message,
                    const std::stop_token& stop, const std::function<void()>& onHandedOver) {
    constexpr qint64 largestPicture = 8'000'000;
    if (alert.access.awaitsKeyring())
        throw Fault(Fault::Step::Login, "the password is in the desktop's keyring, which has not given it");
    const auto sendWith = [&](const Letter::File& file) {
        const Letter letter{alert, station, message, file};
        return alert.isMail() ? sendMail(letter, stop, onHandedOver) : postLetter(letter, stop);
    };
    if (!message.video.isEmpty())
        return sendWith({message.video, "clip.mp4", "video/mp4"});

    // Retention may have taken the picture meanwhile.
    QFile picture(message.picture);
    if (message.picture.isEmpty() || picture.size() > largestPicture || !picture.open(QIODevice::ReadOnly))
        return sendWith({});
    try {
        return sendWith({picture.readAll()});
    } catch (const MessageRefused&) {
        return sendWith({});
    }
}

} // namespace watchpost
