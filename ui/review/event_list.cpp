#include "ui/review/event_list.h"

#include "camera/base/fault.h"
#include "core/finally.h"

#include <QDateTime>

namespace watchpost {
namespace {

/// More than a screenful. Rows that were scrolled past are forgotten.
constexpr std::size_t mostWanted = 48;

} // namespace

EventList::EventList(Station& station, QObject* parent) : QAbstractListModel(parent), station_(station) {
    blank_.fill(QColor(128, 128, 128, 50));
}

void EventList::show(std::shared_ptr<const Catalogue> catalogue, const QString& camera, const QString& label) {
    beginResetModel();
    catalogue_ = std::move(catalogue);
    rows_.clear();
    for (const Catalogue::Event& event : catalogue_->events) {
        if ((camera.isEmpty() || event.camera == camera) && (label.isEmpty() || event.segment.labels.contains(label)))
            rows_.push_back(&event);
    }
    endResetModel();
}

QVariant EventList::data(const QModelIndex& index, int role) const {
    const Catalogue::Event& event = at(index.row());
    const bool motion = event.motion;
    if (role == Qt::DecorationRole)
        return const_cast<EventList*>(this)->thumbnail(motion ? event.segment.text : QString());
    if (role == Qt::ToolTipRole && !motion)
        return plainToolTip(event.segment.text);
    if (role != Qt::DisplayRole)
        return {};
    const QString labels = event.segment.labels.join(", ");
    return event.camera + '\n' + QDateTime::fromMSecsSinceEpoch(event.segment.start).toString("MMM d HH:mm:ss") + '\n' +
           (motion ? (labels.isEmpty() ? tr("Motion") : labels.left(1).toUpper() + labels.mid(1)) + ", %1"
                   : "▲ " + tr("Lost for %1"))
               .arg(spoken(Milliseconds(event.segment.end - event.segment.start)));
}

QPixmap EventList::thumbnail(const QString& path) {
    if (const QPixmap* known = path.isEmpty() ? &blank_ : thumbnails_.object(path))
        return *known;
    if (std::ranges::count(wanted_, path) == 0)
        wanted_.push_back(path);
    if (wanted_.size() > mostWanted)
        wanted_.pop_front();
    if (!job_.running())
        job_.start("thumbnails", loadThumbnails());
    return blank_;
}

Async<> EventList::loadThumbnails() {
    while (!wanted_.empty()) {
        const QString path = wanted_.back();
        const auto image = co_await attempt(station_.thumbnail(path, thumbnailSize));
        std::erase(wanted_, path);
        thumbnails_.insert(
            path, new QPixmap(image.ok() && !image.value().isNull() ? QPixmap::fromImage(image.value()) : blank_));
        if (!rows_.empty())
            emit dataChanged(index(0), index(rowCount() - 1), {Qt::DecorationRole});
    }
}

} // namespace watchpost
