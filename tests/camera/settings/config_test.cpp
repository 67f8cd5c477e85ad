#include "camera/base/files.h"
#include "camera/settings/config_file.h"
#include "camera/settings/merge.h"
#include "tests/support/waiting.h"

#include <QRegularExpression>
#include <QSet>
#include <QTemporaryDir>

#include <gmock/gmock.h>

namespace watchpost::test {
namespace {

QString complaintAbout(const QByteArray& text) {
    try {
        static_cast<void>(parseConfig(text, "my.toml"));
    } catch (const ConfigError& error) {
        return error.what();
    }
    return "accepted";
}

TEST(Config, TheExampleIsReadAsItSays) {
    const Settings settings = loadConfig(WATCHPOST_SOURCE_DIR "/resources/config.example.toml");
    EXPECT_EQ(settings.limits[Limit::Grab], 2s);
    EXPECT_EQ(settings.limitsFor("Gate")[Limit::Grab], 8s);
    EXPECT_EQ(settings.cameras.at(0).subUrl, "rtsp://camera.example/sub");
    EXPECT_EQ(settings.cameras.at(0).access.password, "typed as it is");
    EXPECT_EQ(settings.cameras.at(0).snapshotEvery, 60s);
    EXPECT_EQ(settings.uplinks.at(0).name, "NAS");
}

TEST(Config, OnlyTheUrlIsNeededAndNamesHoldNoSecret) {
    const Settings settings =
        parseConfig("[[camera]]\nurl = 'rtsp://u:secret@cam.example/a'\n[[camera]]\nurl = 'rtsp://cam.example/b'", "");
    EXPECT_EQ(settings.cameras.at(0).name, "cam.example");
    EXPECT_EQ(settings.cameras.at(1).name, "cam.example 2");
}

TEST(Config, AFileSavedOnWindowsReadsTheSame) {
    const QByteArray clean = "[[camera]]\nname = \"Tür\"\nurl = \"rtsp://cam.example/\"\n";
    EXPECT_EQ(parseConfig("\xEF\xBB\xBF" + QByteArray(clean).replace("\n", " \r\n"), ""), parseConfig(clean, ""));
    EXPECT_CONTAINS(complaintAbout(QByteArray("\xFF\xFEv\0e\0", 6)), "save it as UTF-8");
}

TEST(Config, AMistakeIsGivenWithFileLineAndCause) {
    const std::vector<std::pair<QByteArray, QString>> cases{
        {"version = 1\n[timeouts]\ngrab_ms = -5", "my.toml:3: grab_ms must be a number from 1 to"},
        {"[timeouts]\ngrab_ms = \"2s\"", "my.toml:2: grab_ms must be a number"},
        {"[timeouts]\ngrab_ms = nan", "my.toml:2: grab_ms must be a number"},
        {"[timeouts]\n\ngrab = 5", "my.toml:3: unknown key \"grab\""},
        {"version = 2", "my.toml:1: this Watchpost reads only version 1"},
        {"\n[[camera]]\nname = 'x'", "my.toml:2: url: the address is missing"},
        {"[camera]\nurl = 'rtsp://a'", "my.toml:1: write each camera as [[camera]]"},
        {"[[camera]]\nurl = 'ftp://a/'", "my.toml:2: url: a camera is rtsp"},
        {"[[camera]]\nurl = '192.0.2.1:554/live'", "my.toml:2: url: the address must begin with its kind"},
        {"[[camera]]\nurl = 'rtsp://a'\nrecord = 'yes'", "my.toml:3: record must be \"motion\" or"},
        {"[[camera]]\nurl = 'rtsp://a'\npassword = 1234", "my.toml:3: password must be text in quotes"},
        {"[[camera]]\nurl = 'rtsp://a'\nzones = [[[0, 0], [2, 0], [0, 1]]]", "my.toml:3: zones must be"},
        {"[[camera]]\nname='a'\nurl='rtsp://a'\n[[camera]]\nname='a'\nurl='rtsp://b'",
         "my.toml:5: the name \"a\" is used twice"},
        {"[[camera]]\nname='a'\nurl='rtsp://a'\n[[camera]]\nname='b'\nid='a'\nurl='rtsp://b'",
         "the id \"a\" is used twice"},
        {"\n\n[timeouts", "my.toml:3: "},
    };
    for (const auto& [text, expected] : cases)
        EXPECT_CONTAINS(complaintAbout(text), expected);
    EXPECT_FALSE(complaintAbout("[[camera]]\npassword = trusno1").contains("trus"));
}

TEST(Config, WhatIsSavedReadsBackTheSame) {
    const QTemporaryDir folder;
    Settings settings{.station = "Barn", .storage = {2500ms, 7s, 90s, 7, 1.5, 0.25}};
    for (const LimitInfo& info : allLimits())
        settings.limits.set[info.limit] = 1234ms + Milliseconds(settings.limits.set.size());
    settings.cameras.push_back(
        {.name = "\"Tür\" \\ #1\t<b>",
         .url = "rtsp://cam.example/a?b=c",
         .subUrl = "rtsp://cam.example/sub",
         .access = {.username = "u", .password = "p\"'\\\n#", .certificatePin = "sha256//abc"},
         .transport = Transport::Udp,
         .record = Recording::Always,
         .snapshotEvery = 1500ms,
         .poll = 750ms,
         .paused = true,
         .motion = {70, {QPolygonF({{0, 0}, {0.5, 0.25}, {1, 1}})}, {QPolygonF({{0, 1}, {0.125, 0.5}, {1, 0}})}},
         .limits = {{{Limit::Connect, 9s}}},
         .ownId = "Door"});
    settings.uplinks.push_back(
        {.name = "S3", .url = "s3://store.example/bucket", .auth = Auth::Bearer, .region = "eu", .tls = false});
    Settings withDemo = settings;
    withDemo.cameras.push_back({.name = "Demo", .url = "http://127.0.0.1/", .origin = Origin::Demo});

    const QString path = folder.filePath("new/config.toml");
    saveConfig(withDemo, path);
    EXPECT_EQ(loadConfig(path), settings);
    EXPECT_EQ(QFile::permissions(path) & (QFile::ReadGroup | QFile::ReadOther), QFile::Permissions());
}

TEST(Config, SavingNeverOverwritesABadFileAndKeepsACopyOfComments) {
    const QTemporaryDir folder;
    const QString path = folder.filePath("config.toml");
    writeAtomically(path, "version = ");
    EXPECT_THROW(saveConfig({}, path), ConfigError);
    EXPECT_EQ(readWhole(path), "version = ");

    writeAtomically(path, "# mine\n");
    saveConfig({}, path);
    saveConfig({.station = "Barn"}, path);
    EXPECT_EQ(readWhole(path + ".bak"), "# mine\n");
}

TEST(Config, TheCommentedCopyHoldsNoSecretAndAnOlderCopyLosesThoseThatAreRemoved) {
    const QTemporaryDir folder;
    const QString path = folder.filePath("config.toml");
    const QByteArray typed = "# The shed's camera\n[[camera]]\nurl = 'rtsp://admin:hidden1@shed/live?key=hidden2'\n"
                             "password = \"hid\\\"den3\" # or hidden1\n# url = rtsp://a:hidden4@old/\n"
                             "# password = 'hidden5'\n[heartbeat]\nurl = '''https://ping.example/hidden6'''\n";
    writeAtomically(path, typed + "# The old password: hidden7\n");
    saveConfig({}, path);
    EXPECT_FALSE(QString(readWhole(path + ".bak")).contains(QRegularExpression("den[0-9]")))
        << readWhole(path + ".bak").data();
    EXPECT_CONTAINS(readWhole(path + ".bak"), "# The shed's camera");

    writeAtomically(path + ".bak", typed);
    saveConfig({.heartbeat = {"https://ping.example/hidden6"}}, path);
    EXPECT_FALSE(QString(readWhole(path + ".bak")).contains(QRegularExpression("den[2-5]")));
    EXPECT_CONTAINS(readWhole(path + ".bak"), "hidden6");
}

TEST(Config, TwoEditsOfTheSameSettingsBothSurvive) {
    const Settings before{.limits = {{{Limit::Grab, 3s}}}, .cameras = {{.name = "a"}, {.name = "b"}, {.name = "c"}}};
    Settings one = before;
    one.limits = {{{Limit::Connect, 4s}}};
    one.cameras = {{.name = "A", .ownId = "a"}, {.name = "c", .paused = true}, {.name = "d"}};
    Settings other = before;
    other.limits.set[Limit::Upload] = 9s;
    other.storage.keepDays = 90;
    other.cameras = {{.name = "a", .paused = true}, {.name = "b", .paused = true}, {.name = "e"}};

    mergeChanges(before, one, other);
    EXPECT_EQ(other,
              (Settings{.limits = {{{Limit::Connect, 4s}, {Limit::Upload, 9s}}},
                        .storage = {.keepDays = 90},
                        .cameras = {{.name = "A", .paused = true, .ownId = "a"}, {.name = "d"}, {.name = "e"}}}));
}

TEST(Config, APasswordThatIsTypedInSurvivesASaveAndAnEditOfTheUserName) {
    const QByteArray camera = "[[camera]]\nurl = 'rtsp://a'\npassword_keyring = 'k'\n";
    const Settings before = parseConfig(camera, "");
    Settings typed = parseConfig(camera + "password = 'new'", "");
    Settings inDialog = before;
    inDialog.cameras[0].access.username = "viewer";
    mergeChanges(before, inDialog, typed);
    EXPECT_EQ(parseConfig(formatConfig(typed), "").cameras[0].access, (Access{"viewer", "new"}));
}

TEST(Config, TheManualNamesEveryDeadline) {
    const QString manual = readWhole(WATCHPOST_SOURCE_DIR "/docs/timeouts.md");
    for (const LimitInfo& info : allLimits())
        EXPECT_TRUE(manual.contains('`' + QString(info.key) + '`')) << info.key;
}

template <class T>
void addKeyNames(const T& record, QStringList& names) {
    if constexpr (HasKeys<T>) {
        const auto add = [&](const Key& key, const auto& value) {
            names << QString(key.name).section('.', -1);
            addKeyNames(value, names);
        };
        forEachField(add, record);
    }
}

TEST(Config, TheManualNamesEveryKey) {
    QStringList names;
    std::apply([&](const auto&... table) { (addKeyNames(table, names), ...); },
               std::tuple<Settings, CameraSettings, UplinkSettings, AlertSettings, ApiSettings, RemoteSettings>());
    names.removeAll("");
    EXPECT_GT(names.size(), 50);
    const QString manual = readWhole(WATCHPOST_SOURCE_DIR "/docs/configuration.md");
    for (const QString& name : names)
        EXPECT_TRUE(manual.contains(QRegularExpression("`\\[*" + name + "\\]*`"))) << qPrintable(name);
}

TEST(Config, AValueFromADialogIsHeldToTheRulesOfTheFile) {
    EXPECT_CONTAINS(mistakeIn({.storage = {.preRoll = 61s}}), "pre_roll_s must be a number from 0 to 60");
    EXPECT_CONTAINS(mistakeIn({.cameras = {{.name = "Porch"}}}), "url: the address is missing");
    EXPECT_EQ(mistakeIn({.cameras = {{.name = "Porch", .origin = Origin::Demo}}}), "");
}

TEST(Config, AnInnerDeadlineThatCannotFireIsWarnedOf) {
    EXPECT_TRUE(Limits().warnings().isEmpty());
    EXPECT_EQ((Limits{{{Limit::Connect, 15s}}}.warnings()),
              QStringList("The connect deadline (15 s) can never fire: start-up (12 s) ends first."));
}

TEST(Config, ANameIsOnePartOfAPathAndStaysDistinct) {
    const QStringList names{"Front door", "Front_door",      "Front/door",    "..", ".", "../../etc", "a+#",
                            "Tür",        QString(100, 'x'), QString(99, 'x')};
    QSet<QString> safe;
    for (const QString& name : names) {
        EXPECT_FALSE(safeName(name).contains(QRegularExpression(R"([/+# ]|^\.)"))) << name.toStdString();
        safe << safeName(name);
    }
    EXPECT_EQ(safe.size(), names.size());
    EXPECT_EQ(safeName("Front door"), "Front_door");
}

} // namespace
} // namespace watchpost::test
