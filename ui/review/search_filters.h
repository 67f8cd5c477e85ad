// The row of choices above a search: the time, the cameras, the object and its colours.
#pragma once

#include "ui/review/site_footage.h"

#include <QWidget>

class QComboBox;
class QMenu;
class QPushButton;

namespace watchpost {

class TimeField;

class SearchFilters final : public QWidget {
    Q_OBJECT
public:
    SearchFilters();

    void offer(const QStringList& rows, const QStringList& labels);
    /// A search for similar visits has no use for the object and the colours.
    void setLooksEnabled(bool isEnabled);
    /// Throws a `Fault` if a typed time is not one.
    [[nodiscard]] SiteFootage::Search question() const;

signals:
    void changed();

private:
    QComboBox* makeColourChoice(const QString& any, const QString& form);
    [[nodiscard]] QStringList tickedRows() const;
    void followChoices();

    QComboBox* period_;
    TimeField* from_;
    TimeField* to_;
    QPushButton* cameras_;
    QMenu* cameraMenu_;
    QComboBox* label_;
    QComboBox* upper_;
    QComboBox* lower_;
};

} // namespace watchpost
