#include "camera/feed/sight_keeper.h"

#include "camera/base/files.h"
#include "core/finally.h"
#include "core/sleep.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QScopeGuard>

namespace watchpost {
namespace {

/// A grid is stored as a byte for each cell. The edges are small numbers, so they are stored ten times as large.
constexpr double scaleOfEdges = 10;

QString pathOfViews(const Store& store, const QString& cameraId) {
    return store.folder() + "/views/" + safeName(cameraId) + ".json";
}

QString textOfGrid(const cv::Mat& grid, double scale) {
    cv::Mat bytes;
    grid.convertTo(bytes, CV_8U, scale);
    return QByteArray(bytes.ptr<char>(), static_cast<qsizetype>(bytes.total())).toBase64();
}

/// Returns an empty grid if the text is damaged.
cv::Mat gridFrom(const QJsonValue& text, double scale) {
    QByteArray bytes = QByteArray::fromBase64(text.toString().toLatin1());
    cv::Mat grid;
    if (bytes.size() == qsizetype{View::rows} * View::columns)
        cv::Mat(View::rows, View::columns, CV_8U, bytes.data()).convertTo(grid, CV_32F, 1 / scale);
    return grid;
}

QByteArray textOfSight(const UsualSight& usual) {
    QJsonArray views;
    for (const View& view : usual.views)
        views << QJsonObject{{"brightness", textOfGrid(view.brightness, 1)},
                             {"edges", textOfGrid(view.edges, scaleOfEdges)},
                             {"mean", view.mean},
                             {"contrast", view.contrast},
                             {"detail", view.detail}};
    return QJsonDocument({{"version", 1},
                          {"views", views},
                          {"has_dusk", usual.hasDusk},
                          {"was_long_dark", usual.wasLongDark},
                          {"goes_dark", usual.goesDark},
                          {"goes_blank", usual.goesBlank},
                          {"stands_still", usual.standsStill}})
        .toJson();
}

UsualSight sightFrom(const QJsonObject& json) {
    UsualSight usual{.hasDusk = json["has_dusk"].toBool(),
                     .wasLongDark = json["was_long_dark"].toBool(),
                     .goesDark = json["goes_dark"].toBool(),
                     .goesBlank = json["goes_blank"].toBool(),
                     .standsStill = json["stands_still"].toBool()};
    for (const QJsonValue one : json["views"].toArray()) {
        const View view{gridFrom(one["brightness"], 1), gridFrom(one["edges"], scaleOfEdges), one["mean"].toDouble(),
                        one["contrast"].toDouble(), one["detail"].toDouble()};
        if (!view.brightness.empty() && !view.edges.empty())
            usual.views.push_back(view);
    }
    return usual;
}

} // namespace

Async<> SightKeeper::run() {
    co_await archive_.health.checked();
    while (true) {
        if (isLoaded_ && !unsaved_) {
            co_await changed_.wait("a new view");
            continue;
        }
        const bool isDone = archive_.health.outage().isEmpty() && (co_await attempt(isLoaded_ ? save() : load())).ok();
        if (!isDone) // A disk that fails has its own alarm.
            co_await sleep(1min, "the disk");
    }
}

void SightKeeper::review() {
    if (!isLoaded_)
        return;
    if (std::optional<UsualSight> usual = outlet_.takeUsualSight()) {
        unsaved_ = std::move(usual);
        changed_.notifyAll();
    }
}

Async<> SightKeeper::load() {
    const std::optional<QJsonObject> stored = co_await archive_.use([id = cameraId_](const Store& store) {
        store.index.requireDiskOf({});
        return readJsonIfThere(pathOfViews(store, id));
    });
    if (stored) {
        static_cast<void>(outlet_.takeUsualSight()); // It lacks what is stored, and must not take the file's place.
        outlet_.changeSight([earlier = sightFrom(*stored)](Sight& sight) { sight.remember(earlier); });
    }
    isLoaded_ = true;
}

Async<> SightKeeper::save() {
    const UsualSight usual = *std::exchange(unsaved_, std::nullopt);
    auto keepUnsaved = qScopeGuard([&] { unsaved_ = unsaved_.value_or(usual); });
    co_await archive_.use([id = cameraId_, text = textOfSight(usual)](Store& store) {
        store.index.check(); // This throws unless the folder is ours, and its disk is there.
        makeFolderOf(pathOfViews(store, id));
        writeAtomically(pathOfViews(store, id), text);
    });
    keepUnsaved.dismiss();
    co_await sleep(5s, "the next save");
}

} // namespace watchpost
