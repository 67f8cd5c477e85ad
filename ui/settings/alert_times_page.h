// The page of an alert's dialog that limits when it tells of activity, and of whom and where.
#pragma once

#include "camera/settings/settings.h"

#include <QCoreApplication>
#include <QWidget>

class QComboBox;

namespace watchpost {

class CheckList;
class ScheduleGrid;

class AlertTimesPage final : public QWidget {
    Q_DECLARE_TR_FUNCTIONS(AlertTimesPage)

public:
    AlertTimesPage(const AlertSettings& alert, const Settings& station);

    void applyTo(AlertSettings& alert) const;

private:
    QComboBox* mode_;
    CheckList* labels_;
    CheckList* places_;
    ScheduleGrid* schedule_;
};

} // namespace watchpost
