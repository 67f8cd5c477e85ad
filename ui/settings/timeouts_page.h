// Every timeout, for the station or one camera: what it guards, how long that wait has taken, and how they nest.
#pragma once

#include "ui/context.h"

#include <QCoreApplication>
#include <QWidget>

class QCheckBox;
class QComboBox;
class QGridLayout;
class QLabel;
class QPushButton;
class QSpinBox;

namespace watchpost {

class NestingDiagram;

class TimeoutsPage final : public QWidget {
    Q_DECLARE_TR_FUNCTIONS(TimeoutsPage)
public:
    explicit TimeoutsPage(Context& context);

    void show(const QString& camera, std::optional<Limit> limit);
    void restoreDefaults() { setShown({}); }
    void writeTo(Settings& settings) const;

private:
    struct Line {
        QList<QWidget*> widgets;
        QCheckBox* own;
        QSpinBox* value;
        QList<QLabel*> figures;
        QPushButton* suggestion;
    };

    void timerEvent(QTimerEvent* /*event*/) override { showMeasurements(); }
    void addLine(QGridLayout* grid, const LimitInfo& info);
    [[nodiscard]] QString camera() const;
    void set(Limit limit, std::optional<Milliseconds> value);
    void setShown(const Limits& limits);
    void showLimits();
    void showMeasurements();

    Context& context_;
    std::map<QString, Limits> drafts_; ///< By camera; the station's has no name.
    std::map<Limit, Line> lines_;
    QComboBox* camera_;
    NestingDiagram* diagram_;
    QLabel* warnings_;
};

} // namespace watchpost
