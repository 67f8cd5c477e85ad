// Shows when each camera recorded and why it did not, for ten minutes up to a month.
#pragma once

#include "ui/common/context.h"
#include "ui/common/widgets.h"

#include <QDateTime>

class QComboBox;

namespace watchpost {

class HealthTable;

class HealthWindow final : public QWidget {
    Q_DECLARE_TR_FUNCTIONS(HealthWindow)

public:
    HealthWindow(Context& context, QWidget* parent);

private:
    void timerEvent(QTimerEvent* event) override;
    void step(int periods);
    void zoom(WallTime around, bool closer);
    /// Whole days stay whole across a change of summer time.
    [[nodiscard]] QDateTime shifted(const QDateTime& time, int periods) const;
    [[nodiscard]] bool showsWholeDays() const;
    void refresh();
    Async<> load(WallTime from, WallTime to);
    void showTotals(const Health& health);
    void openSpan(const QString& camera, const CoverageSpan& span, WallTime time);
    Async<> exportTo(QString path);

    Context& context_;
    std::optional<QDateTime> periodEnd_; ///< The end is empty for the period that ends now.
    QComboBox* period_;
    QPushButton* later_;
    QLabel* range_;
    HealthTable* table_;
    QLabel* disk_;
    QLabel* uplinks_;
    QLabel* note_;
    Job loading_;
    Job exporting_;
};

} // namespace watchpost
