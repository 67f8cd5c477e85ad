#include "tests/simulation/run/config_text.h"

#include "tests/simulation/world/world.h"

#include <QTime>

namespace watchpost::simulated {
namespace {

QString numbered(const char* name, std::int64_t number) {
    return number == 0 ? QString(name) : QString("%1 %2").arg(name).arg(number);
}

QString quoted(const QString& text) { return '"' + text + '"'; }

class ConfigWriter {
public:
    ConfigWriter(const audit::Truth& truth, Time time) : truth_(truth), time_(time) {}

    QString write() {
        add("station", quoted(stationName));
        writeStorage();
        for (int camera = 0; camera < audit::cameraCount; ++camera) {
            if (value(Fact::Added, camera) != 0)
                writeCamera(camera);
        }
        for (int server = 0; server < audit::uplinkCount; ++server) {
            if (value(Fact::UplinkAdded, server) != 0)
                writeUplink(server);
        }
        writeAlert();
        if (value(Fact::Passphrase) != 0)
            text_ += "[backup]\npassphrase = " + quoted(passphrase) + '\n';
        return text_;
    }

private:
    [[nodiscard]] std::int64_t value(Fact fact, int subject = 0) const { return truth_(fact, subject).at(time_); }
    void add(const char* key, const QString& text) { text_ += key + (" = " + text) + '\n'; }
    void addNumber(const char* key, std::int64_t count, std::int64_t perUnit) {
        add(key, QString::number(static_cast<double>(count) / static_cast<double>(perUnit), 'f', 12));
    }
    void addSeconds(const char* key, std::int64_t milliseconds) { addNumber(key, milliseconds, 1000); }
    void addDays(const char* key, std::int64_t milliseconds) { addNumber(key, milliseconds, Time(24h).count()); }

    void addSchedule(std::int64_t minute) {
        const QTime opening = QTime(0, 0).addSecs(static_cast<int>(minute - 1) * 60);
        if (minute != 0)
            add("schedule", '[' +
                                quoted(opening.toString("HH:mm-") +
                                       opening.addMSecs(audit::shiftLength.count()).toString("HH:mm")) +
                                ']');
    }

    void writeStorage() {
        text_ += "[storage]\n";
        addSeconds("pre_roll_s", value(Fact::PreRoll));
        addSeconds("post_roll_s", value(Fact::PostRoll));
        addSeconds("clip_length_s", value(Fact::ClipLength));
        addDays("keep_days", value(Fact::Term));
        if (value(Fact::QuietTerm) != 0)
            addDays("keep_quiet_days", value(Fact::QuietTerm));
        addNumber("max_gb", value(Fact::MostKilobytes), 1'000'000);
        addNumber("min_free_gb", audit::bytesKeptFree, 1'000'000'000);
    }

    void writeCamera(int camera) {
        const QString host = Cameras::hostOf(camera);
        text_ += "[[camera]]\n";
        add("name", quoted(nameOfCamera(truth_, camera, time_)));
        add("id", quoted(audit::cameraNames.at(camera)));
        add("url", quoted("rtsp://" + host + "/main"));
        if (value(Fact::UsesSubStream, camera) != 0)
            add("sub_url", quoted("rtsp://" + host + "/sub"));
        if (value(Fact::UsesOwnEvents, camera) != 0) {
            add("onvif_url", quoted("http://" + host + '/'));
            add("triggers", R"(["camera"])");
        }
        if (value(Fact::RecordsNothing, camera) != 0)
            add("record", quoted("off"));
        else if (value(Fact::RecordsAlways, camera) != 0)
            add("record", quoted("always"));
        add("paused", value(Fact::Paused, camera) != 0 ? "true" : "false");
        addSeconds("snapshot_every_s", value(Fact::SnapshotPause, camera));
        addSchedule(value(Fact::CameraHours, camera));
    }

    void writeUplink(int server) {
        text_ += "[[uplink]]\n";
        add("name", quoted(numbered(audit::serverNames.at(server), value(Fact::UplinkNumber, server))));
        add("id", quoted(audit::serverNames.at(server)));
        add("url", quoted(Servers::urlOf(server, value(Fact::UplinkAddress, server))));
        add("live", value(Fact::UplinkLive, server) != 0 ? "true" : "false");
        addDays("keep_days", value(Fact::UplinkTerm, server));
    }

    void writeAlert() {
        text_ += "[[alert]]\n";
        add("name", quoted(audit::serverNames.at(audit::phone)));
        add("url", quoted(Servers::urlOf(audit::phone)));
        add("on", R"(["motion.start", "camera.lost", "camera.blind", "recording.stopped", "disk.alarm", "uplink.down",
                      "offsite.late", "retention.paused", "config.rejected", "check.failed"])");
        addSeconds("after_s", value(Fact::AlertAfter));
        if (value(Fact::AlertOnlyAway) != 0)
            add("modes", R"(["away"])");
        if (value(Fact::AlertWantsPeople) != 0)
            add("labels", R"(["person"])");
        if (value(Fact::AlertWantsPlace) != 0)
            add("places", R"(["Gate"])");
        addSchedule(value(Fact::AlertHours));
        QStringList chosen;
        bool ignoresAny = false;
        for (int camera = 0; camera < audit::cameraCount; ++camera) {
            ignoresAny |= value(Fact::IgnoredByAlert, camera) != 0;
            if (value(Fact::Added, camera) != 0 && value(Fact::IgnoredByAlert, camera) == 0)
                chosen << quoted(nameOfCamera(truth_, camera, time_));
        }
        if (ignoresAny)
            add("cameras", '[' + chosen.join(", ") + ']');
    }

    const audit::Truth& truth_;
    Time time_;
    QString text_;
};

} // namespace

QByteArray configText(const audit::Truth& truth, Time time) { return ConfigWriter(truth, time).write().toUtf8(); }

QString nameOfCamera(const audit::Truth& truth, int camera, Time time) {
    return numbered(audit::cameraNames.at(camera), truth(Fact::CameraNumber, camera).at(time));
}

} // namespace watchpost::simulated
