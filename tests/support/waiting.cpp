#include "tests/support/waiting.h"

#include <QDeadlineTimer>
#include <QEventLoop>
#include <QFile>
#include <QTimer>

#include <ostream>

void PrintTo(const QString& text, std::ostream* out) { *out << '"' << text.toStdString() << '"'; }
void PrintTo(const QByteArray& bytes, std::ostream* out) { *out << '"' << bytes.left(200).toStdString() << '"'; }

namespace watchpost::test {

bool eventually(const std::function<bool()>& holds) {
    const QDeadlineTimer deadline(qEnvironmentVariableIsSet("WATCHPOST_TEST_PATIENCE_S")
                                      ? qEnvironmentVariableIntValue("WATCHPOST_TEST_PATIENCE_S") * 1s
                                      : 45s);
    while (!holds()) {
        if (deadline.hasExpired())
            return false;
        QEventLoop loop;
        QTimer::singleShot(5, &loop, &QEventLoop::quit);
        loop.exec();
    }
    return true;
}

void keepRunningFor(Duration span) {
    QEventLoop loop;
    QTimer::singleShot(Milliseconds(toMilliseconds(span)), Qt::PreciseTimer, &loop, &QEventLoop::quit);
    loop.exec();
}

QByteArray readWhole(const QString& path) {
    QFile file(path);
    return file.open(QIODevice::ReadOnly) ? file.readAll() : QByteArray();
}

} // namespace watchpost::test
