#include "camera/net/http.h"

#include "core/thread_condition.h"

#include <QCryptographicHash>
#include <QRegularExpression>
#include <QSslCertificate>
#include <QSslKey>

#include <linux/sockios.h>
#include <netinet/tcp.h>
#include <sys/ioctl.h>
#include <unistd.h>

namespace watchpost {
namespace {

constexpr qsizetype longestKeptBody = 256 * 1024;
constexpr qsizetype mostHeaders = 200;
constexpr int pollMilliseconds = 250;

} // namespace

HttpConnection::HttpConnection() {
    [[maybe_unused]] static const CURLcode started = curl_global_init(CURL_GLOBAL_DEFAULT);
    multi_ = curl_multi_init();
}

HttpRequest::HttpRequest(const Address& address, const QString& certificatePin,
                         std::shared_ptr<HttpConnection> connection)
    : address_(address), connection_(std::move(connection)), multi_(connection_->multi_) {
    easy_.reset(curl_easy_init());
    if (!multi_ || !easy_)
        throw std::bad_alloc();

    set(CURLOPT_URL, address.url().replace('#', "%23").toUtf8().constData());
    set(CURLOPT_PROTOCOLS_STR, "http,https,rtsp,smtp,smtps");
    set(CURLOPT_REDIR_PROTOCOLS_STR, address.scheme == "https" ? "https" : "http,https");
    set(CURLOPT_USERAGENT, "Watchpost");
    set(CURLOPT_NOSIGNAL, 1L);
    set(CURLOPT_HTTP_VERSION, long{CURL_HTTP_VERSION_1_1});
    set(CURLOPT_ERRORBUFFER, detail_.data());
    if (!address.username.isEmpty()) {
        set(CURLOPT_USERNAME, address.username.toUtf8().constData());
        set(CURLOPT_PASSWORD, address.password.toUtf8().constData());
    }
    if (!certificatePin.isEmpty()) {
        set(CURLOPT_PINNEDPUBLICKEY, certificatePin.toUtf8().constData());
        set(CURLOPT_SSL_VERIFYPEER, 0L);
        set(CURLOPT_SSL_VERIFYHOST, 0L);
    }

    set(CURLOPT_WRITEDATA, this);
    set(
        CURLOPT_WRITEFUNCTION, +[](char* data, std::size_t, std::size_t size, HttpRequest* self) -> std::size_t {
            try {
                self->take({data, static_cast<qsizetype>(size)});
                return size;
            } catch (...) { // An exception must not cross libcurl's C frames.
                self->thrown_ = std::current_exception();
                return CURL_WRITEFUNC_ERROR;
            }
        });
    set(CURLOPT_HEADERDATA, this);
    set(
        CURLOPT_HEADERFUNCTION, +[](char* data, std::size_t, std::size_t size, HttpRequest* self) {
            const QByteArray line(data, static_cast<qsizetype>(size));
            if (line.startsWith("HTTP/"))
                self->replyHeaders_.clear();
            if (self->replyHeaders_.size() < mostHeaders)
                self->replyHeaders_ << line;
            return size;
        });
    // libcurl does not tell its socket in the middle of a transfer.
    set(CURLOPT_SOCKOPTDATA, connection_.get());
    set(
        CURLOPT_SOCKOPTFUNCTION, +[](HttpConnection* owner, curl_socket_t socket, curlsocktype) {
            const std::scoped_lock lock(owner->mutex_);
            owner->sockets_.push_back(socket);
            return CURL_SOCKOPT_OK;
        });
    set(CURLOPT_CLOSESOCKETDATA, connection_.get());
    set(
        CURLOPT_CLOSESOCKETFUNCTION, +[](HttpConnection* owner, curl_socket_t socket) {
            const std::scoped_lock lock(owner->mutex_);
            std::erase(owner->sockets_, socket);
            return close(socket);
        });
}

HttpRequest::~HttpRequest() { curl_multi_remove_handle(multi_, easy_.get()); }

void HttpRequest::addHeader(const QByteArray& line) {
    if (line.contains('\r') || line.contains('\n'))
        throw Fault(Fault::Step::Login, "a token or header cannot hold a line break");
    requestHeaders_.reset(curl_slist_append(requestHeaders_.release(), line.constData()));
    set(CURLOPT_HTTPHEADER, requestHeaders_.get());
    plain_.headers << line;
}

void HttpRequest::setMethod(const QByteArray& method) {
    plain_.method = method;
    if (method == "HEAD")
        set(CURLOPT_NOBODY, 1L);
    else
        set(CURLOPT_CUSTOMREQUEST, method.constData());
}

void HttpRequest::setBody(const QByteArray& bytes) {
    plain_.body = bytes;
    set(CURLOPT_POSTFIELDSIZE_LARGE, curl_off_t{bytes.size()});
    set(CURLOPT_POSTFIELDS, plain_.body.constData());
}

void HttpRequest::upload(QIODevice& content, std::function<bool()> givesWay) {
    plain_.method = "PUT";
    upload_ = &content;
    givesWay_ = std::move(givesWay);
    content.seek(0);
    // Qt gives 0 for a file whose size cannot be read, and a server would gladly store an empty file.
    const qint64 size = content.size();
    if (char first = 0; size == 0 && content.peek(&first, 1) != 0)
        throw Fault(Fault::Step::Disk, "cannot read the size of the file");
    set(CURLOPT_UPLOAD, 1L);
    set(CURLOPT_INFILESIZE_LARGE, curl_off_t{size});
    set(CURLOPT_READDATA, this);
    set(
        CURLOPT_READFUNCTION,
        +[](char* into, std::size_t, std::size_t room, HttpRequest* self) { return self->readUpload(into, room); });
    // A kept connection may turn out to be closed, and libcurl then starts again on a new connection.
    set(CURLOPT_SEEKDATA, &content);
    set(
        CURLOPT_SEEKFUNCTION, +[](QIODevice* in, curl_off_t offset, int) {
            return in->seek(offset) ? CURL_SEEKFUNC_OK : CURL_SEEKFUNC_FAIL;
        });
}

std::size_t HttpRequest::readUpload(char* into, std::size_t room) {
    if (constexpr std::size_t trickle = 1024; givesWay_()) {
        pauseUntil(now() + 50ms, {});
        room = std::min(room, trickle);
    }
    const qint64 count = upload_->read(into, static_cast<qint64>(room));
    return count < 0 ? CURL_READFUNC_ABORT : static_cast<std::size_t>(count);
}

void HttpRequest::expectHangUpAfter(Duration span) {
    mayHangUpFrom_ = now() + span;
    // When a kept connection is closed, libcurl sends the request again, and the server would hold the second request
    // too.
    set(CURLOPT_PREREQDATA, this);
    set(
        CURLOPT_PREREQFUNCTION, +[](HttpRequest* self, char*, char*, int, int) {
            const bool isSentAgain = std::exchange(self->wasSent_, true);
            return isSentAgain && now() >= self->mayHangUpFrom_ ? CURL_PREREQFUNC_ABORT : CURL_PREREQFUNC_OK;
        });
}

curl_mimepart* HttpRequest::addPart(const QByteArray& bytes) {
    if (!parts_) {
        parts_.reset(curl_mime_init(easy_.get()));
        set(CURLOPT_MIMEPOST, parts_.get());
    }
    curl_mimepart* part = curl_mime_addpart(parts_.get());
    curl_mime_data(part, bytes.constData(), bytes.size());
    if (serverSeam)
        plain_.body += bytes;
    return part;
}

void HttpRequest::stopReading() {
    const std::scoped_lock lock(connection_->mutex_);
    for (const curl_socket_t socket : connection_->sockets_)
        ::shutdown(socket, SHUT_RD);
}

void HttpRequest::aimAtCamera() {
    set(CURLOPT_HTTPAUTH, CURLAUTH_BASIC | CURLAUTH_DIGEST);
    set(CURLOPT_PROXY, "");
}

void HttpRequest::take(QByteArrayView bytes) {
    if (onBody && status() < 300) {
        onBody(bytes);
    } else if (body_.size() < longestKeptBody) {
        body_.append(bytes);
    } else {
        throw Fault(Fault::Step::Stream,
                    QString("%1 sent an overlong reply (HTTP %2)").arg(address_.host).arg(status()));
    }
}

long HttpRequest::status() const {
    long code = 0;
    curl_easy_getinfo(easy_.get(), CURLINFO_RESPONSE_CODE, &code);
    return simulatedStatus_.value_or(code);
}

qint64 HttpRequest::contentLength() const {
    bool isNumber = false;
    const qint64 bytes = headers("content-length").value(0).toLongLong(&isNumber);
    return isNumber ? bytes : -1;
}

Duration HttpRequest::sinceLastReceived() const {
    std::vector<Duration> spans;
    for (const curl_socket_t socket : connection_->sockets_) {
        tcp_info info{};
        socklen_t size = sizeof info;
        getsockopt(socket, SOL_TCP, TCP_INFO, &info, &size);
        spans.emplace_back(Milliseconds(info.tcpi_last_data_recv));
    }
    return spans.empty() ? 0s : std::ranges::min(spans);
}

QStringList HttpRequest::headers(const QByteArray& name) const {
    QStringList values;
    for (const QByteArray& line : replyHeaders_) {
        if (line.toLower().startsWith(name + ':'))
            values << QString::fromUtf8(line.mid(name.size() + 1)).trimmed();
    }
    return values;
}

void HttpRequest::reportProgress() const {
    // What libcurl has sent may sit in the kernel for minutes on a slow link; count only what has left the kernel.
    curl_off_t written = 0;
    curl_easy_getinfo(easy_.get(), CURLINFO_SIZE_UPLOAD_T, &written);
    for (const curl_socket_t socket : connection_->sockets_) {
        int queued = 0;
        ioctl(socket, SIOCOUTQ, &queued);
        written -= queued;
    }
    onProgress(std::max<qint64>(written, 0));
}

void HttpRequest::begin() {
    body_.clear();
    hasStepped_ = false;
    curl_multi_remove_handle(multi_, easy_.get());
    curl_multi_add_handle(multi_, easy_.get());
}

std::optional<CURLcode> HttpRequest::step(const std::stop_token& stop) {
    if (hasStepped_) {
        const std::stop_callback interrupt(stop, [this] { curl_multi_wakeup(multi_); });
        curl_multi_poll(multi_, nullptr, 0, pollMilliseconds, nullptr);
    }
    hasStepped_ = true;
    if (stop.stop_requested()) {
        // Closing politely would go on sending what the kernel still holds; a reset ends the request on the wire.
        const linger reset{1, 0};
        for (const curl_socket_t socket : onProgress ? connection_->sockets_ : std::vector<curl_socket_t>())
            setsockopt(socket, SOL_SOCKET, SO_LINGER, &reset, sizeof reset);
        throw Stopped();
    }

    int count = 0;
    if (curl_multi_perform(multi_, &count) != CURLM_OK)
        return CURLE_OUT_OF_MEMORY;
    if (const CURLMsg* done = curl_multi_info_read(multi_, &count))
        return done->data.result;
    if (onProgress)
        reportProgress();
    return std::nullopt;
}

CURLcode HttpRequest::run(const std::stop_token& stop) {
    for (begin(); true;) {
        if (const std::optional<CURLcode> code = step(stop))
            return *code;
    }
}

void HttpRequest::askSimulatedServer(const std::stop_token& stop) {
    PlainRequest request = plain_;
    request.address = address_;
    if (upload_)
        request.body = upload_->readAll();
    if (upload_ && request.body.size() != upload_->size()) // libcurl gives up in the same way.
        throw Fault(Fault::Step::Disk, "cannot read the file: " + upload_->errorString());
    if (request.method.isEmpty())
        request.method = request.body.isEmpty() ? "GET" : "POST";
    const PlainReply reply = serverSeam(request, stop);
    if (stop.stop_requested())
        throw Stopped();
    if (onProgress)
        onProgress(request.body.size());
    simulatedStatus_ = reply.status;
    replyHeaders_ = reply.headers;
    if (!reply.body.isEmpty())
        take(reply.body);
}

bool HttpRequest::proceed(const std::stop_token& stop) {
    if (serverSeam) {
        askSimulatedServer(stop);
        return false;
    }
    const std::optional<CURLcode> code = step(stop);
    if (!code)
        return true;
    if (thrown_)
        std::rethrow_exception(std::exchange(thrown_, nullptr));
    if (*code != CURLE_OK)
        fail(*code, stop);
    return false;
}

long HttpRequest::perform(const std::stop_token& stop) {
    for (begin(); proceed(stop);) {
    }
    return status();
}

QString HttpRequest::presentedPin(const std::stop_token& stop) const {
    const QString scheme = address_.scheme.startsWith("smtp") ? address_.scheme : "https";
    HttpRequest look(Address{.scheme = scheme, .host = address_.host, .port = address_.port}, {});
    look.set(CURLOPT_USE_SSL, long{CURLUSESSL_ALL});
    look.set(CURLOPT_SSL_VERIFYPEER, 0L); // This connection only looks at the certificate, and sends nothing.
    look.set(CURLOPT_SSL_VERIFYHOST, 0L);
    look.set(CURLOPT_CONNECT_ONLY, 1L);
    look.set(CURLOPT_CERTINFO, 1L);
    look.aimAtCamera();
    curl_certinfo* chain = nullptr;
    if (look.run(stop) != CURLE_OK || curl_easy_getinfo(look.handle(), CURLINFO_CERTINFO, &chain) != CURLE_OK ||
        chain->num_of_certs == 0)
        return {};
    for (const curl_slist* field = chain->certinfo[0]; field; field = field->next) {
        if (const QByteArray line(field->data); line.startsWith("Cert:")) {
            const QByteArray key = QSslCertificate(line.mid(5)).publicKey().toDer();
            return "sha256//" + QCryptographicHash::hash(key, QCryptographicHash::Sha256).toBase64();
        }
    }
    return {};
}

void HttpRequest::fail(CURLcode code, const std::stop_token& stop) const {
    using Step = Fault::Step;
    long systemError = 0;
    curl_easy_getinfo(easy_.get(), CURLINFO_OS_ERRNO, &systemError);
    const bool isUnanswered =
        code == CURLE_GOT_NOTHING || code == CURLE_RECV_ERROR || code == CURLE_ABORTED_BY_CALLBACK;
    if (isUnanswered && now() >= mayHangUpFrom_)
        throw HungUp(Step::Stream, address_.host + " closed the connection");
    switch (code) {
    case CURLE_COULDNT_RESOLVE_HOST:
        throw Unreachable(Step::Name, "the name " + address_.host + " was not found");
    case CURLE_COULDNT_CONNECT:
        throwCannotConnect(address_, static_cast<int>(systemError));
    case CURLE_PEER_FAILED_VERIFICATION: {
        const QString pin = presentedPin(stop);
        throw UntrustedCertificate(QString("the certificate of %1 is not trusted (%2); its certificate_pin is %3")
                                       .arg(address_.host, detail_.data(), pin),
                                   pin);
    }
    case CURLE_SSL_PINNEDPUBKEYNOTMATCH:
        throw UntrustedCertificate("the certificate of " + address_.host + " is not the one that you trusted",
                                   presentedPin(stop));
    case CURLE_LOGIN_DENIED:
        throw Fault(Step::Login, address_.host + " rejected the login");
    case CURLE_USE_SSL_FAILED:
        throw Fault(Step::Certificate, address_.host + " offers no TLS, so the password was not sent");
    case CURLE_TOO_MANY_REDIRECTS:
        throw Fault(Step::Path, address_.host + " redirects too often");
    case CURLE_GOT_NOTHING:
    case CURLE_PARTIAL_FILE:
    case CURLE_RECV_ERROR:
    case CURLE_SEND_ERROR:
        throw Fault(Step::Stream, address_.host + " closed the connection");
    default:
        throw Fault(Step::Connection, address_.host + ": " + (detail_[0] ? detail_.data() : curl_easy_strerror(code)));
    }
}

void throwCannotConnect(const Address& address, int error) {
    const QString message = "cannot connect to " + address.authority() + ": " + qt_error_string(error).toLower();
    if (error == ECONNREFUSED)
        throw Fault(Fault::Step::Connection, message);
    throw Unreachable(Fault::Step::Connection, message);
}

Fault loginFault(const Address& address, const QStringList& challenges, const QStringList& supported) {
    static const QRegularExpression algorithm(R"(^Digest\b.*\balgorithm\s*=\s*"?([\w-]{1,32}))",
                                              QRegularExpression::CaseInsensitiveOption);
    if (address.username.isEmpty())
        return {Fault::Step::Login, "a login is required: enter a user name and password"};
    QStringList unsupported;
    for (const QString& challenge : challenges) {
        const QString name = algorithm.match(challenge).captured(1);
        if (!name.isEmpty() && !supported.contains(name.toUpper().remove("-SESS")))
            unsupported << name;
    }
    if (!unsupported.isEmpty() && unsupported.size() == challenges.size())
        return {Fault::Step::Login, "the login uses an unsupported Digest algorithm (" + unsupported.join(", ") +
                                        "); set the camera to " + supported.join(" or ")};
    return {Fault::Step::Login, "the login was rejected: check the user name and password"};
}

} // namespace watchpost
