// Every timeout, for the station or one camera: what it guards, how long that wait has taken, and how they nest.
#pragma once

#include "ui/common/context.h"

#include <QCoreApplication>
#include <QWidget>

class QCheckBox;
class QComboBox;
class QGridLayout;
class QLabel;
class QPushButton;
class QScrollArea;
class QSpinBox;

namespace watchpost {

class NestingDiagram;
class WaitHistogram;

class TimeoutsPage final : public QWidget {
    Q_DECLARE_TR_FUNCTIONS(TimeoutsPage)
public:
    /// `apply` puts the dialog's changes to work.
    TimeoutsPage(Context& context, const Settings& settings, std::function<void()> apply);

    void show(const QString& camera, std::optional<Limit> limit);
    /// Empty for the station's own.
    [[nodiscard]] QString camera() const;
    void restoreDefaults();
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
    [[nodiscard]] WaitRecord waits(Limit limit) const;
    void set(Limit limit, std::optional<Milliseconds> value);
    void usePreset(const Limits& preset);
    void showLimits();
    QLayout* buildEvidence();
    [[nodiscard]] Limit examined() const;
    void showEvidence();
    void showMeasurements();

    Context& context_;
    std::function<void()> apply_;
    std::map<QString, Limits> drafts_; ///< By camera; the station's has no name.
    std::map<Limit, Line> lines_;
    QComboBox* camera_;
    QCheckBox* showAll_;
    QScrollArea* scroller_;
    NestingDiagram* diagram_;
    QLabel* warnings_;
    QComboBox* evidenceOf_ = nullptr;
    WaitHistogram* histogram_ = nullptr;
    QLabel* verdict_ = nullptr;
    QPushButton* applyToOne_ = nullptr;
};

} // namespace watchpost
