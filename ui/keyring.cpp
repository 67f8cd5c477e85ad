#include "ui/keyring.h"

#include "camera/base/fault.h"
#include "camera/base/secrets.h"
#include "core/doorbell.h"

#include <QThread>

#include <qt6keychain/keychain.h>

namespace watchpost::keyring {
namespace {

constexpr const char* service = "Watchpost";

/// QtKeychain makes blocking D-Bus calls, and binds itself to the first thread that uses it. So it has its own, which
/// is never joined: a keyring that hangs must not hold up the exit.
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

struct Answer {
    std::atomic<bool> given = false;
    QString error;
    QString text;
};

template <class Job>
Async<QString> run(QString id, QString password = {}) {
    Doorbell bell;
    const auto answer = std::make_shared<Answer>();
    QMetaObject::invokeMethod(&worker(), [id, password, answer, ring = bell.ringer()] {
        auto* job = new Job(service);
        job->setKey(id);
        if constexpr (std::is_same_v<Job, QKeychain::WritePasswordJob>)
            job->setTextData(password);
        QObject::connect(job, &QKeychain::Job::finished, [job, answer, ring] {
            if (job->error() != QKeychain::NoError)
                answer->error = "the keyring failed: " + job->errorString();
            if constexpr (std::is_same_v<Job, QKeychain::ReadPasswordJob>)
                answer->text = job->textData();
            answer->given = true;
            ring();
        });
        job->start();
    });
    while (!answer->given)
        co_await bell.wait("the keyring");
    if (!answer->error.isEmpty())
        throw Fault(Fault::Step::Login, answer->error);
    rememberSecret(answer->text);
    co_return answer->text;
}

} // namespace

Async<QString> read(QString id) { return run<QKeychain::ReadPasswordJob>(std::move(id)); }

Async<> write(QString id, QString password) {
    co_await run<QKeychain::WritePasswordJob>(std::move(id), std::move(password));
}

Async<> erase(QString id) { co_await run<QKeychain::DeletePasswordJob>(std::move(id)); }

} // namespace watchpost::keyring
