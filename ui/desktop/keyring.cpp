#include "ui/desktop/keyring.h"

#include "camera/base/fault.h"
#include "camera/base/secrets.h"
#include "core/thread_channel.h"

#include <QThread>

#include <qt6keychain/keychain.h>

namespace watchpost {
namespace {

constexpr const char* keyringService = "Watchpost";

/// QtKeychain makes blocking D-Bus calls, and binds itself to the first thread that uses it. So QtKeychain has a thread
/// of its own, which is never joined: a keyring that hangs must not hold up the exit.
QObject& worker() {
    static QObject* const object = [] {
        auto* thread = new QThread;
        auto* resident = new QObject;
        resident->moveToThread(thread);
        thread->start();
        return resident;
    }();
    return *object;
}

template <class KeyringJob>
Async<QString> runJob(QString id, QString password = {}) {
    ThreadChannel<QString> answer("the keyring", 1);
    QMetaObject::invokeMethod(&worker(), [id, password, out = answer.sender()] {
        auto* job = new KeyringJob(keyringService);
        job->setKey(id);
        if constexpr (std::is_same_v<KeyringJob, QKeychain::WritePasswordJob>)
            job->setTextData(password);
        QObject::connect(job, &QKeychain::Job::finished, [job, out] {
            out.closeAfter([&] {
                if (job->error() != QKeychain::NoError)
                    throw Fault(Fault::Step::Login, "the keyring failed: " + job->errorString());
                if constexpr (std::is_same_v<KeyringJob, QKeychain::ReadPasswordJob>)
                    out.trySend(job->textData());
            });
        });
        job->start();
    });
    const QString text = (co_await answer.receive()).value_or(QString());
    rememberSecret(text);
    co_return text;
}

} // namespace

Async<QString> DesktopKeyring::read(QString id) { return runJob<QKeychain::ReadPasswordJob>(std::move(id)); }

Async<> DesktopKeyring::write(QString id, QString password) {
    co_await runJob<QKeychain::WritePasswordJob>(std::move(id), std::move(password));
}

Async<> DesktopKeyring::erase(QString id) { co_await runJob<QKeychain::DeletePasswordJob>(std::move(id)); }

} // namespace watchpost
