// Sets the process's time zone for the length of one test.
#pragma once

#include <QtGlobal>

#include <QByteArray>

#include <ctime>

namespace watchpost::test {

class TimeZone {
public:
    explicit TimeZone(const char* rule) {
        qputenv("TZ", rule);
        tzset();
    }
    TimeZone(const TimeZone&) = delete;
    TimeZone& operator=(const TimeZone&) = delete;
    ~TimeZone() {
        if (before_.isEmpty())
            qunsetenv("TZ");
        else
            qputenv("TZ", before_);
        tzset();
    }

private:
    QByteArray before_ = qgetenv("TZ");
};

} // namespace watchpost::test
