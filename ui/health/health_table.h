// A row for each camera: its coverage over the period, the causes of its gaps, and its figures.
#pragma once

#include "camera/contract/health.h"
#include "ui/health/coverage_strip.h"

#include <QTableWidget>

namespace watchpost {

class HealthTable final : public QTableWidget {
    Q_OBJECT

public:
    enum Column : std::uint8_t { CameraName, Strip, Uptime, Missed, Disk, ColumnCount };

    HealthTable();

    void setHealth(Health health);
    [[nodiscard]] const Health& health() const { return health_; }
    /// Returns the row's coverage strip, in the viewport's coordinates.
    [[nodiscard]] CoverageStrip stripOf(int row) const;

signals:
    void zoomed(watchpost::WallTime around, bool closer);
    void chosen(const QString& camera, const watchpost::CoverageSpan& span, watchpost::WallTime time);

private:
    class Axis;

    void paintEvent(QPaintEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    bool viewportEvent(QEvent* event) override;
    [[nodiscard]] const CoverageSpan* spanAt(QPoint point) const;

    Health health_{.to = 1};
};

/// Returns a span's state, times and reason in one line.
[[nodiscard]] QString describeSpan(const CoverageSpan& span);
/// Returns a sentence for each cause of the camera's gaps. Each sentence begins with a capital.
[[nodiscard]] QStringList causesOf(const CameraHealth& camera);

} // namespace watchpost
