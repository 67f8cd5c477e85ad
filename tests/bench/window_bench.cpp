// Measures the real windows from inside, and prints JSON. windows.py runs it.
//
//     window-bench wall CONFIG SECONDS    the GUI loop's delay, and packet in to picture painted
//     window-bench panel CONFIG SECONDS   what the deadline panel costs the GUI thread
//     window-bench lists                  scrolling the log and the review window with 100,000 entries
//     window-bench health CONFIG          opening a month of those cameras, recorded without a break
//     window-bench seek CONFIG            seeking in the recordings of the camera c0
//     window-bench site CONFIG SECONDS PID  the wall of remote stations; then it freezes that process, and kills it
#include "camera/remote/remote_site.h"
#include "camera/settings/config_file.h"
#include "camera/station/local_station.h"
#include "camera/storage/ledger.h"
#include "core/sleep.h"
#include "ui/desktop/desktop.h"
#include "ui/review/player_grid.h"
#include "ui/review/review_timeline.h"
#include "ui/wall/tile.h"

#include <QAction>
#include <QApplication>
#include <QComboBox>
#include <QJsonArray>
#include <QJsonDocument>
#include <QLineEdit>
#include <QMainWindow>
#include <QScrollBar>
#include <QTableView>
#include <QTemporaryDir>

#include <opencv2/core/utility.hpp>

#include <QTabWidget>
#include <csignal>
#include <iostream>

namespace watchpost {
namespace {

constexpr int entries = 100'000;

double percentile99(std::vector<Duration> spans) {
    std::ranges::sort(spans);
    return spans.empty() ? -1 : toSeconds(spans[spans.size() * 99 / 100]) * 1000;
}

Async<> untilAllLive(LocalStation& station) {
    while (!std::ranges::all_of(station.localCameras(),
                                [](const auto& camera) { return camera->status(StreamKind::Watched).live(); }))
        co_await sleep(100ms);
    co_await sleep(3s);
}

/// Cameras that start together send their keyframes together. This starts the paused ones across one keyframe interval.
Async<> resumeInTurn(LocalStation& station) {
    for (Settings settings = station.settings(); CameraSettings & camera : settings.cameras) {
        if (std::exchange(camera.paused, false)) {
            station.apply(settings);
            co_await sleep(Duration(2s) / settings.cameras.size());
        }
    }
}

Async<QJsonObject> measureWall(LocalStation& station, QWidget& window, Duration span) {
    co_await resumeInTurn(station);
    window.findChild<QAction*>("fullscreen")->trigger();
    co_await untilAllLive(station);
    const auto received = [&] {
        qint64 total = 0;
        for (const auto& camera : station.localCameras())
            total += camera->outlet().counts.received;
        return total;
    };
    QObject listener;
    std::vector<Duration> paintDelays;
    std::vector<Duration> loopDelays;
    for (const auto& camera : station.localCameras())
        QObject::connect(camera.get(), &Camera::shown, &listener,
                         [&](TimePoint arrival) { paintDelays.push_back(now() - arrival); });
    const qint64 before = received();
    for (const TimePoint end = now() + span; now() < end;) {
        const TimePoint due = now() + 7ms;
        co_await sleepUntil(due);
        loopDelays.push_back(now() - due);
    }
    const auto tenth = std::ssize(paintDelays) / 10;
    co_return QJsonObject{{"received", received() - before},
                          {"shown", qint64{std::ssize(paintDelays)}},
                          {"loop_p99_ms", percentile99(loopDelays)},
                          {"paint_p99_ms", percentile99(paintDelays)},
                          {"first_tenth_p99_ms", percentile99({paintDelays.begin(), paintDelays.begin() + tenth})},
                          {"last_tenth_p99_ms", percentile99({paintDelays.end() - tenth, paintDelays.end()})}};
}

/// The process is the first station's, whose cameras fill the first page.
Async<QJsonObject> measureSite(const Site& site, QWidget& window, Duration span, pid_t first) {
    const auto count = [&](const QString& words, bool onShow) {
        return std::ranges::count_if(window.findChildren<QWidget*>(), [&](const QWidget* widget) {
            return dynamic_cast<const Tile*>(widget) && widget->isVisible() == onShow &&
                   widget->accessibleDescription().contains(words);
        });
    };
    const auto untilShown = [&](QString words, qint64 wanted) -> Async<double> {
        const TimePoint start = now();
        while (count(words, true) != wanted)
            co_await sleep(10ms);
        co_return toSeconds(now() - start) * 1000;
    };
    co_await untilShown("Live", 16);
    co_await sleep(5s);
    QObject listener;
    std::vector<Duration> paintDelays;
    std::vector<Duration> loopDelays;
    std::vector<std::shared_ptr<Camera>> cameras;
    for (const Site::Member& member : site.members())
        std::ranges::copy(member.station->cameras(), std::back_inserter(cameras));
    for (const auto& camera : cameras)
        QObject::connect(camera.get(), &Camera::shown, &listener,
                         [&](TimePoint arrival) { paintDelays.push_back(now() - arrival); });
    for (const TimePoint end = now() + span; now() < end;) {
        const TimePoint due = now() + 7ms;
        co_await sleepUntil(due);
        loopDelays.push_back(now() - due);
    }
    const auto camerasThat = [&](auto holds) { return qint64{std::ranges::count_if(cameras, holds)}; };
    const auto isLive = [](const auto& camera) { return camera->status(StreamKind::Watched).live(); };
    QJsonObject figures{{"live", camerasThat(isLive)},
                        {"streamed", camerasThat([](const auto& camera) {
                             return now() - camera->screen(StreamKind::Watched).frameCaptured() < 15s;
                         })},
                        {"shown", qint64{std::ssize(paintDelays)}},
                        {"loop_p99_ms", percentile99(loopDelays)},
                        {"paint_p99_ms", percentile99(paintDelays)}};
    kill(first, SIGSTOP);
    figures["frozen_ms"] = co_await untilShown("Live", 0);
    kill(first, SIGCONT);
    co_await untilShown("Live", 16);
    kill(first, SIGKILL);
    figures["killed_ms"] = co_await untilShown("cannot be reached", 16);
    figures["live_after"] = camerasThat(isLive);
    co_return figures;
}

double threadSeconds() {
    timespec time{};
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
    return static_cast<double>(time.tv_sec) + (static_cast<double>(time.tv_nsec) / 1e9);
}

Async<QJsonObject> measurePanel(LocalStation& station, QWidget& window, Duration span) {
    co_await untilAllLive(station);
    window.findChild<QWidget*>("wall")->hide(); // Its painting would drown what is being measured.
    QJsonObject percent;
    for (const bool open : {true, false}) {
        window.findChild<QWidget*>("deadlineList")->setVisible(open);
        const double before = threadSeconds();
        co_await sleep(span);
        percent[open ? "open" : "closed"] = (threadSeconds() - before) / toSeconds(span) * 100;
    }
    co_return percent;
}

void fill(Store& store) {
    store.index.use([](Database& index) {
        index.transaction([&] {
            for (int i = 0; i < entries; ++i) {
                const WallTime time = wallTimeNow() - (WallTime{entries - i} * 20'000);
                const QString camera = QString("Camera %1").arg(i % 16);
                const LogEntry entry{i + 1,      time,        time,    1,    camera, camera, "grab",
                                     "deadline", "timed_out", "video", 2000, 12,     500,    {{"grab", 2s, 0s}}};
                index.run("INSERT INTO cancellations VALUES (?, ?)",
                          {entry.id, QString(QJsonDocument(entry.toJson()).toJson())});
                index.run("INSERT INTO events (id, camera, kind, start_ms, end_ms, detail) VALUES (?, ?, 0, ?, ?, '')",
                          {i, camera, time, time + 9000});
                ledger::noteClip(index, {.camera = camera, .start = time, .end = time + 9000}, ledger::Fate::Kept);
            }
        });
    });
}

/// Clips of five minutes, and an outage for each camera in every 80.
void fillLedger(Store& store, const Settings& settings) {
    constexpr WallTime clip = 300'000;
    const WallTime end = wallTimeNow();
    const WallTime start = end - toMilliseconds(24h * 30);
    std::vector<ledger::CameraState> states;
    store.index.transaction([&](Database& index) {
        for (const QString& id : settings.cameraIds()) {
            for (WallTime time = start; time < end; time += clip) {
                const bool outage = (time - start) / clip % 16 == 15;
                ledger::noteClip(index, {.camera = id, .start = time, .end = time + clip - (outage ? 9000 : 0)},
                                 ledger::Fate::Kept);
                if (outage) {
                    states.push_back(
                        {id, {time - (15 * clip), time + clip - 9000, Coverage::Idle, OutageKind::None, true}});
                    states.push_back(
                        {id, {time + clip - 9000, time + clip, Coverage::Lost, OutageKind::Stall, true, "no video"}});
                }
            }
        }
    });
    ledger::save(store, {{start, end, Coverage::Off, OutageKind::Shutdown}}, states, {});
}

Async<QJsonObject> measureHealth(LocalStation& station, QWidget& window, Duration /*span*/) {
    fillLedger(*station.archive().store(), station.settings());
    window.findChild<QAction*>("health")->trigger();
    window.findChild<QComboBox*>("healthPeriod")->setCurrentIndex(2);
    QJsonArray times;
    for (int round = 0; round < 5; ++round) {
        window.findChild<QWidget*>("healthWindow")->close();
        co_await sleep(1s);
        const TimePoint start = now();
        window.findChild<QAction*>("health")->trigger();
        auto* table = window.findChild<QTableView*>("coverage");
        while (table->model()->rowCount() == 0)
            co_await sleep(1ms);
        table->repaint();
        times << toSeconds(now() - start) * 1000;
    }
    co_return QJsonObject{{"open_ms", times}};
}

/// From the click to the exact picture, painted. The data folder is the configuration's.
Async<QJsonObject> measureSeeks(LocalStation& station, QWidget& window, Duration /*span*/) {
    const auto clips =
        (co_await station.readCatalogue({wallTimeNow() - toMilliseconds(24h)}, 0))->cameras.at("c0").clips;
    window.findChild<QAction*>("review")->trigger();
    window.findChild<QTabWidget*>("reviewPages")->setCurrentIndex(1);
    auto* players = window.findChild<PlayerGrid*>();
    co_await sleep(2s);
    players->choose("c0");
    QJsonArray times;
    for (int seek = 0; seek < 60; ++seek) {
        co_await sleep(300ms);
        const Catalogue::Segment& clip = clips[seek % clips.size()];
        const WallTime time = clip.start + (seek * WallTime{47'137} % (clip.end - clip.start));
        const TimePoint start = now();
        players->clock.seek(time);
        while (players->current()->busy())
            co_await sleep(1ms);
        players->repaint();
        if (!players->current()->hasPicture() || !players->current()->frame().shown.holds(time))
            throw std::runtime_error("a seek gave the wrong picture");
        times << toSeconds(now() - start) * 1000;
    }
    co_return QJsonObject{{"seek_ms", times}};
}

/// The 99th percentile of doing it and painting the result.
Async<double> timeFrames(QWidget& widget, std::function<void(int)> change) {
    std::vector<Duration> spans;
    for (int frame = 0; frame < 200; ++frame) {
        const TimePoint start = now();
        change(frame);
        widget.repaint();
        spans.push_back(now() - start);
        co_await sleep(1ms);
    }
    co_return percentile99(spans);
}

Async<QJsonObject> measureLists(QWidget& window) {
    QJsonObject figures;
    for (const auto& [action, list] : {std::pair{"log", "entries"}, {"review", "events"}}) {
        window.findChild<QAction*>(action)->trigger();
        auto* table = window.findChild<QTableView*>(list);
        if (auto* timeline = window.findChild<ReviewTimeline*>()) {
            window.findChild<QTabWidget*>("reviewPages")->setCurrentIndex(1);
            co_await sleep(1s);
            timeline->showRange(wallTimeNow() - toMilliseconds(24h * 30), wallTimeNow());
        }
        Duration longestStall{};
        for (TimePoint before = now(); table->model()->rowCount() < entries;) {
            co_await sleep(1ms);
            longestStall = std::max(longestStall, now() - before);
            before = now();
        }
        figures[action + QString("_open_stall_ms")] = toSeconds(longestStall) * 1000;
        figures[action + QString("_scroll_ms")] =
            co_await timeFrames(*table, [table](int frame) { table->verticalScrollBar()->setValue(frame * 499); });
    }
    auto* search = window.findChild<QLineEdit*>("search");
    figures["log_search_ms"] =
        co_await timeFrames(*search, [search](int frame) { search->setText(QString("Camera %1").arg(frame % 16)); });
    auto* timeline = static_cast<ReviewTimeline*>(window.findChild<QWidget*>("recordings"));
    figures["timeline_zoom_ms"] = co_await timeFrames(*timeline, [timeline](int frame) {
        timeline->showRange(wallTimeNow() - ((frame + 1) * WallTime{12'000'000}), wallTimeNow());
    });
    co_return figures;
}

} // namespace
} // namespace watchpost

int main(int argc, char** argv) try {
    using namespace watchpost;
    const QStringList arguments(argv, argv + argc);
    const QTemporaryDir folder;
    qputenv("XDG_CONFIG_HOME", folder.path().toUtf8());
    cv::setNumThreads(0);
    const auto application = makeDesktopApplication(argc, argv);
    const Runtime runtime;
    const bool lists = arguments.value(1) == "lists";
    const Settings settings = lists ? Settings() : loadConfig(arguments.value(2));
    LocalStation station(settings,
                         settings.storage.folder.isEmpty() ? folder.filePath("data") : settings.storage.folder);
    if (lists)
        fill(*station.archive().store());
    RemoteSite site(station);
    const auto desktop = Desktop::open({.station = station, .site = &site, .quit = [] {}});
    const auto windows = QApplication::topLevelWidgets();
    QWidget& window =
        **std::ranges::find_if(windows, [](QWidget* widget) { return qobject_cast<QMainWindow*>(widget) != nullptr; });

    spawn(LocalStation::taskName(), station.run());
    spawn(RemoteSite::taskName(), site.run());
    spawn("measurement", [&]() -> Async<> {
        const Duration span = arguments.value(3).toInt() * 1s;
        const auto measure = QMap<QString, decltype(&measureWall)>{
            {"wall", measureWall},
            {"health", measureHealth},
            {"seek",
             measureSeeks}}.value(arguments.value(1), measurePanel);
        Async<QJsonObject> measurement = lists ? measureLists(window)
                                         : arguments.value(1) == "site"
                                             ? measureSite(site, window, span, arguments.value(4).toInt())
                                             : measure(station, window, span);
        std::cout << QJsonDocument(co_await std::move(measurement)).toJson().constData();
        co_await shutdown(20s);
        QCoreApplication::exit();
    });
    return QCoreApplication::exec();
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
