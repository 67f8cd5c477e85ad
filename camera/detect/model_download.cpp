#include "camera/detect/model_download.h"

#include "camera/base/files.h"
#include "camera/net/http.h"

#include <QCryptographicHash>

namespace watchpost {

void downloadModel(const ModelOffer& offer, const QString& path, const Progress& progress,
                   const std::stop_token& stop) {
    const Address address = Address::ofWeb(offer.url);
    HttpRequest request(address, {});
    request.set(CURLOPT_FOLLOWLOCATION, 1L);
    request.set(CURLOPT_MAXREDIRS, 3L);
    QByteArray model;
    request.onBody = [&](QByteArrayView bytes) {
        if (model.append(bytes).size() > offer.bytes)
            throw Fault(Fault::Step::Stream, address.host + " sent more than the model's size");
        *progress = static_cast<double>(model.size()) / static_cast<double>(offer.bytes);
    };
    if (const long status = request.perform(stop); status != 200)
        throw Fault(Fault::Step::Path, QString("%1 answered HTTP %2").arg(address.host).arg(status));
    if (QCryptographicHash::hash(model, QCryptographicHash::Sha256).toHex() != offer.sha256)
        throw Fault(Fault::Step::Stream, "the download has the wrong SHA-256, so it was thrown away");
    writeAtomically(path, model);
}

} // namespace watchpost
