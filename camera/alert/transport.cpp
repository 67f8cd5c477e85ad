#include "camera/alert/transport.h"

#include "camera/alert/alert_picture.h"
#include "camera/alert/mail.h"
#include "camera/alert/webhook.h"

namespace watchpost {

Receipt sendMessage(const AlertSettings& alert, const QString& station, const Message& message,
                    const std::stop_token& stop, const std::function<void()>& onHandedOver) {
    if (alert.access.awaitsKeyring())
        throw Fault(Fault::Step::Login, "the password is in the desktop's keyring, which has not given it");
    const auto sendWith = [&](const Letter::File& file) {
        const Letter letter{alert, station, message, file};
        Receipt receipt = alert.isMail() ? sendMail(letter, stop, onHandedOver) : postLetter(letter, stop);
        receipt.fileBytes = file.bytes.size();
        return receipt;
    };
    if (!message.video.isEmpty())
        return sendWith({message.video, "clip.mp4", "video/mp4"});

    const QByteArray picture = pictureOf(message);
    const bool isOnlyForPicture = message.kind == Message::Kind::Picture;
    if (picture.isEmpty() && isOnlyForPicture)
        throw MessageRefused("a picture that was still to be sent is gone");
    if (picture.isEmpty() || isOnlyForPicture)
        return sendWith({picture});
    try {
        return sendWith({picture});
    } catch (const MessageRefused&) {
        return sendWith({});
    }
}

} // namespace watchpost
