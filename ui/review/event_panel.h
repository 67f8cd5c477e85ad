// The side of Review: the events in view with their filters, and the protected ranges.
#pragma once

#include "ui/common/widgets.h"
#include "ui/review/site_footage.h"

#include <QTabWidget>

class QComboBox;
class QListWidget;
class QTableView;

namespace watchpost {

class EventList;

class EventPanel final : public QTabWidget {
    Q_OBJECT

public:
    explicit EventPanel(SiteFootage& footage);

    void show(std::shared_ptr<const Catalogue> catalogue);
    /// Keeps only the camera's events in which something moved inside `place`.
    void setPlace(const QString& camera, const QRectF& place);

    [[nodiscard]] EventFilter filter() const;
    [[nodiscard]] bool searchesByPlace() const;
    [[nodiscard]] const QRectF& place() const { return place_; }

signals:
    void filterChanged();
    void eventChosen(const watchpost::Catalogue::Event& event);
    void rangeChosen(const watchpost::ProtectedRange& range);
    void releaseWanted(const watchpost::ProtectedRange& range);

private:
    QWidget* buildEvents();
    QWidget* buildProtected();
    void refilter();

    std::shared_ptr<const Catalogue> catalogue_ = std::make_shared<Catalogue>();
    EventList* events_;
    QComboBox* camera_;
    QComboBox* label_;
    QPushButton* byPlace_;
    QLabel* count_;
    QListWidget* protected_;
    QRectF place_;
};

} // namespace watchpost
