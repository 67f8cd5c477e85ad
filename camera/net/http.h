// One blocking libcurl transfer that a stop token interrupts at once. Use each object on one thread.
#pragma once

#include "camera/base/address.h"
#include "camera/base/fault.h"
#include "camera/base/seam.h"

#include <QIODevice>
#include <QStringList>

#include <curl/curl.h>

#include <array>
#include <functional>
#include <memory>
#include <mutex>
#include <stop_token>

namespace watchpost {

/// This exception unwinds a worker thread after a stop request. It is reported to nobody.
class Stopped final : public std::runtime_error {
public:
    Stopped() : std::runtime_error("stopped") {}
};

/// A request and its reply, as a simulated server sees them. Each header is a whole line.
struct PlainRequest {
    QByteArray method;
    Address address;
    QByteArrayList headers;
    QByteArray body;
};
struct PlainReply {
    long status = 0;
    QByteArrayList headers;
    QByteArray body;
};
/// Stands in for libcurl and the network. It may pause, and may throw a `Fault`.
inline Seam<PlainReply(const PlainRequest&, const std::stop_token&)> serverSeam;

/// The server held the request for a long time, and then closed the connection with no answer.
class HungUp final : public Fault {
public:
    using Fault::Fault;
};

/// Keeps a connection open from one request to the next. It serves one request at a time, on any thread.
class HttpConnection {
public:
    HttpConnection();
    HttpConnection(const HttpConnection&) = delete;
    HttpConnection& operator=(const HttpConnection&) = delete;
    ~HttpConnection() { curl_multi_cleanup(multi_); }

private:
    friend class HttpRequest;

    std::mutex mutex_; ///< The mutex lets another thread read the sockets.
    std::vector<curl_socket_t> sockets_;
    CURLM* multi_;
};

class HttpRequest {
public:
    /// With a pin, only the pinned key is trusted. Without a pin, the system's certificate authorities are trusted.
    HttpRequest(const Address& address, const QString& certificatePin,
                std::shared_ptr<HttpConnection> connection = std::make_shared<HttpConnection>());
    HttpRequest(const HttpRequest&) = delete;
    HttpRequest& operator=(const HttpRequest&) = delete;
    ~HttpRequest();

    template <class Value>
    void set(CURLoption option, Value value) {
        curl_easy_setopt(easy_.get(), option, value);
    }
    void addHeader(const QByteArray& line);
    /// Without this call, the method is GET, or POST for a request that has a body.
    void setMethod(const QByteArray& method);
    void setBody(const QByteArray& bytes);
    /// Makes the request a PUT of `content`, which must outlive it. Only a trickle is sent while `givesWay` holds.
    void upload(QIODevice& content, std::function<bool()> givesWay);
    /// For a request that the server may hold: a close with no answer after this long throws `HungUp`.
    void expectHangUpAfter(Duration span);
    /// Makes the body a form or a mail of several parts, and adds a part.
    curl_mimepart* addPart(const QByteArray& bytes);
    /// Ends every wait for the server, as if the server had hung up. Any thread may call this.
    void stopReading();
    /// Sets the request up for a camera: it answers a Basic or Digest challenge, and goes through no proxy.
    void aimAtCamera();

    /// This callback gets the body of a 2xx reply as it arrives, and may throw. If it is not set, the first 256 KiB are
    /// kept in `body`.
    std::function<void(QByteArrayView)> onBody;
    /// This callback is called at least four times a second, with the number of bytes that the other end has taken.
    std::function<void(qint64)> onProgress;

    /// Returns the status. Throws a `Fault` if there was no whole reply.
    long perform(const std::stop_token& stop);
    /// A reader that pulls can perform the request in steps: call `begin`, and then `proceed` until it returns false.
    void begin();
    bool proceed(const std::stop_token& stop);
    [[nodiscard]] long status() const;
    [[nodiscard]] QStringList headers(const QByteArray& name) const;
    /// The size of the body as the reply states it, or -1 if the reply states no size.
    [[nodiscard]] qint64 contentLength() const;
    /// How long ago the kernel last received something. It goes on receiving while this process stands still.
    [[nodiscard]] Duration sinceLastReceived() const;
    [[nodiscard]] const QByteArray& body() const { return body_; }
    [[nodiscard]] CURL* handle() const { return easy_.get(); }

private:
    CURLcode run(const std::stop_token& stop);
    /// Advances the transfer. Returns its result, or nothing while the transfer goes on.
    std::optional<CURLcode> step(const std::stop_token& stop);
    [[noreturn]] void fail(CURLcode code, const std::stop_token& stop) const;
    [[nodiscard]] QString presentedPin(const std::stop_token& stop) const;
    void askSimulatedServer(const std::stop_token& stop);
    std::size_t readUpload(char* into, std::size_t room);
    void reportProgress() const;
    void take(QByteArrayView bytes);

    Address address_;
    std::shared_ptr<HttpConnection> connection_;
    CURLM* multi_;
    std::unique_ptr<curl_mime, void (*)(curl_mime*)> parts_{nullptr, curl_mime_free};
    std::unique_ptr<CURL, void (*)(CURL*)> easy_{nullptr, curl_easy_cleanup};
    std::unique_ptr<curl_slist, void (*)(curl_slist*)> requestHeaders_{nullptr, curl_slist_free_all};
    std::array<char, CURL_ERROR_SIZE> detail_{};
    QList<QByteArray> replyHeaders_;
    QByteArray body_;
    std::exception_ptr thrown_;
    bool hasStepped_ = false;
    PlainRequest plain_;
    std::optional<long> simulatedStatus_;
    QIODevice* upload_ = nullptr;
    std::function<bool()> givesWay_;
    bool wasSent_ = false;
    TimePoint mayHangUpFrom_ = TimePoint::max();
};

/// Throws the fault for the `errno` of a failed connection attempt. Only a refusal shows that the host is there.
[[noreturn]] void throwCannotConnect(const Address& address, int error);

/// Explains why a 401 came: no login, a Digest algorithm outside `supported`, or a wrong login.
[[nodiscard]] Fault loginFault(const Address& address, const QStringList& challenges, const QStringList& supported);

} // namespace watchpost
