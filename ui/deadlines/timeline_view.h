// The scrolling list of rows, with its selection and what can be done from a row.
#pragma once

#include "ui/common/context.h"
#include "ui/deadlines/rows.h"

#include <QAbstractScrollArea>
#include <QCoreApplication>

namespace watchpost {

class TimelineView final : public QAbstractScrollArea {
    Q_OBJECT
public:
    explicit TimelineView(Context& context);

    /// Empty follows the present.
    void showTime(std::optional<TimePoint> time);
    void showEveryTask(bool every);
    /// Good until the runtime next runs.
    [[nodiscard]] std::vector<Row> rows();
    void select(const Row& row);

    /// Whether the selected row has a wait to cancel, and a setting to open.
    [[nodiscard]] bool canCancel() { return context_.station.canCancelWait(selectedSpan()); }
    [[nodiscard]] std::optional<Limit> selectedLimit();
    void cancelSelected();
    void openSelectedSetting();

signals:
    void sampled();

private:
    void timerEvent(QTimerEvent* event) override;
    void paintEvent(QPaintEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent* /*event*/) override { openSelectedSetting(); }
    void keyPressEvent(QKeyEvent* event) override;

    [[nodiscard]] int rowHeight() const;
    [[nodiscard]] std::optional<Row> selectedRow();
    /// The newest in the selected row, or 0.
    [[nodiscard]] std::uint64_t selectedSpan();
    /// What has happened, a tab, and what is happening.
    [[nodiscard]] QString summary(const Row& row) const;
    void updateFromSelection();
    void scrollToSelected();

    Context& context_;
    RowChoice choice_;
    std::optional<TimePoint> pausedAt_;
    QString selectedKey_;
};

} // namespace watchpost
