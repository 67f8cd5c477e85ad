// One blocking libcurl transfer that a stop token interrupts at once. Use each object on one thread.
#pragma once

#include "camera/base/address.h"
#include "camera/base/fault.h"

#include <QStringList>

#include <curl/curl.h>

#include <array>
#include <functional>
#include <memory>
#include <mutex>
#include <stop_token>

namespace watchpost {

/// Thrown on a worker thread to unwind it after a stop request. Nobody is told.
class Stopped final : public std::runtime_error {
public:
    Stopped() : std::runtime_error("stopped") {}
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

    std::mutex mutex_; ///< Lets another thread read the sockets.
    std::vector<curl_socket_t> sockets_;
    CURLM* multi_;
};

class HttpRequest {
public:
    /// With a pin, only the key that it names is trusted; without, the system's authorities are.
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
    /// Makes the body a form or a mail of several parts, and adds one.
    curl_mimepart* addPart(const QByteArray& bytes);
    /// Ends every wait for the server, as if it had hung up. Any thread.
    void stopReading();
    /// For a camera: answers a Basic or Digest challenge, and goes through no proxy.
    void aimAtCamera();

    /// Gets the body of a 2xx reply as it arrives, and may throw. Without it, the first 256 KiB are kept in `body`.
    std::function<void(QByteArrayView)> onBody;
    /// Called at least four times a second, with the bytes that the other end has taken.
    std::function<void(qint64)> onProgress;

    /// Returns the status. Throws a `Fault` if there was no whole reply.
    long perform(const std::stop_token& stop);
    /// The same in steps, for a reader that pulls: `begin`, and then `proceed` until it returns false.
    void begin();
    bool proceed(const std::stop_token& stop);
    [[nodiscard]] long status() const;
    [[nodiscard]] QStringList headers(const QByteArray& name) const;
    [[nodiscard]] const QByteArray& body() const { return body_; }
    [[nodiscard]] CURL* handle() const { return easy_.get(); }

private:
    CURLcode run(const std::stop_token& stop);
    /// Empty while the transfer goes on.
    std::optional<CURLcode> step(const std::stop_token& stop);
    [[noreturn]] void fail(CURLcode code, const std::stop_token& stop) const;
    [[nodiscard]] QString presentedPin(const std::stop_token& stop) const;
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
};

/// For an `errno` of connecting. Only a refusal shows that the host is there.
[[noreturn]] void throwCannotConnect(const Address& address, int error);

/// Why a 401 came: no login, a Digest algorithm outside `supported`, or a wrong login.
[[nodiscard]] Fault loginFault(const Address& address, const QStringList& challenges, const QStringList& supported);

} // namespace watchpost
