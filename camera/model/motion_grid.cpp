#include "camera/model/motion_grid.h"

#include <QBitArray>

namespace watchpost {

MotionGrid MotionGrid::of(const QRectF& box) {
    MotionGrid grid;
    const QRect cells =
        QRectF(box.x() * columns, box.y() * rows, box.width() * columns, box.height() * rows).toAlignedRect() &
        QRect(0, 0, columns, rows);
    for (int row = cells.top(); row <= cells.bottom(); ++row) {
        for (int column = cells.left(); column <= cells.right(); ++column)
            grid.cells_.set((row * columns) + column);
    }
    return grid;
}

MotionGrid MotionGrid::fromText(const QString& text) {
    MotionGrid grid;
    const QByteArray bytes = QByteArray::fromHex(text.toLatin1());
    const QBitArray bits = QBitArray::fromBits(bytes.constData(), bytes.size() * 8);
    for (int cell = 0; cell < bits.size() && bits.size() == qsizetype{columns} * rows; ++cell)
        grid.cells_[cell] = bits[cell];
    return grid;
}

QString MotionGrid::toText() const {
    QBitArray bits(qsizetype{columns} * rows);
    for (int cell = 0; cell < bits.size(); ++cell)
        bits[cell] = cells_[cell];
    return empty() ? QString("") : QByteArray(bits.bits(), bits.size() / 8).toHex();
}

} // namespace watchpost
