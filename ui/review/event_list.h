// Motion and outages, newest first. Thumbnails are read off the GUI thread, and only for rows that are seen.
#pragma once

#include "camera/contract/station.h"
#include "ui/common/widgets.h"
#include "ui/review/site_footage.h"

#include <QAbstractListModel>
#include <QCache>

#include <deque>

namespace watchpost {

class EventList final : public QAbstractListModel {
    Q_DECLARE_TR_FUNCTIONS(EventList)
public:
    static constexpr QSize thumbnailSize{96, 54};

    EventList(SiteFootage& footage, QObject* parent);

    /// If only newer events have come, the existing rows stay and keep their selection.
    void show(std::shared_ptr<const Catalogue> catalogue, const EventFilter& filter);
    [[nodiscard]] const Catalogue::Event& at(int row) const { return *rows_.at(row); }

    [[nodiscard]] int rowCount(const QModelIndex& parent = {}) const override {
        return parent.isValid() ? 0 : static_cast<int>(rows_.size());
    }
    [[nodiscard]] QVariant data(const QModelIndex& index, int role) const override;

private:
    using Snapshot = std::pair<QString, QString>; ///< The row of the snapshot's camera, and the snapshot's path.

    QPixmap thumbnail(const Snapshot& snapshot);
    Async<> loadThumbnails();

    SiteFootage& footage_;
    std::shared_ptr<const Catalogue> catalogue_;
    std::vector<const Catalogue::Event*> rows_;
    QCache<Snapshot, QPixmap> thumbnails_{500};
    QPixmap blank_{thumbnailSize};
    std::deque<Snapshot> wanted_;
    Job job_;
};

} // namespace watchpost
