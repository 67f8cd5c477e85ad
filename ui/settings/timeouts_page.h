// Every timeout, for the station or one camera: what it guards, how long that wait has taken, and how they nest.
#pragma once

#include "ui/common/context.h"

#include <QCoreApplication>
#include <QWidget>

class QCheckBox;
class QComboBox;
class QLabel;
class QPushButton;
class QTableWidget;

namespace watchpost {

class DurationEdit;
class NestingDiagram;
class WaitHistogram;

class TimeoutsPage final : public QWidget {
    Q_DECLARE_TR_FUNCTIONS(TimeoutsPage)
public:
    /// `apply` puts the dialog's changes to work.
    TimeoutsPage(Context& context, const Settings& settings, std::function<void()> apply);

    void show(const QString& camera, std::optional<Limit> limit);
    /// The camera is empty while the page shows the station's own timeouts.
    [[nodiscard]] QString camera() const;
    void restoreDefaults();
    void writeTo(Settings& settings) const;
    /// Returns why the typed values cannot be used, or an empty text if they can.
    [[nodiscard]] QString problem() const;
    /// Returns a sentence for each changed value that is so far from its usual value that it may be a slip.
    [[nodiscard]] QStringList slips() const;

private:
    enum Column : std::uint8_t { Name, Own, Value, Guards, Usually, Slowest, Fired, ColumnCount };
    struct Line {
        int row;
        QCheckBox* own;
        DurationEdit* value;
    };

    void timerEvent(QTimerEvent* /*event*/) override { showMeasurements(); }
    void buildTable();
    void addLine(const LimitInfo& info);
    [[nodiscard]] WaitRecord waits(Limit limit) const;
    void set(Limit limit, std::optional<Milliseconds> value);
    void usePreset(const Limits& preset);
    /// Shows the limits in place of whatever has been typed.
    void showLimitsAfresh();
    void showLimits();
    void showWarnings();
    QWidget* buildEvidence();
    [[nodiscard]] Limit examined() const;
    void showEvidence();
    [[nodiscard]] Milliseconds inUse(const QString& camera, Limit limit) const;
    [[nodiscard]] std::optional<Milliseconds> advice() const;
    void showMeasurements();

    Context& context_;
    std::function<void()> apply_;
    std::map<QString, Limits> drafts_; ///< The edited limits, by camera. The empty name holds the station's limits.
    std::map<Limit, Line> lines_;
    QComboBox* camera_;
    QCheckBox* showAll_;
    QTableWidget* table_;
    NestingDiagram* diagram_;
    QLabel* warnings_;
    QComboBox* evidenceOf_ = nullptr;
    WaitHistogram* histogram_ = nullptr;
    QLabel* verdict_ = nullptr;
    QPushButton* applyToOne_ = nullptr;
    QPushButton* advice_ = nullptr;
};

} // namespace watchpost
