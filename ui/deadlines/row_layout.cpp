#include "ui/deadlines/row_layout.h"

#include <QCoreApplication>
#include <QFontMetrics>

namespace watchpost {
namespace {

constexpr int rowMargin = 10;
constexpr int boxIndent = 16;
constexpr int boxPadding = 4;
constexpr int wordGap = 8;
constexpr int gaugeHeight = 4;
constexpr int nearnessWidth = 70;

class Arranger {
    Q_DECLARE_TR_FUNCTIONS(DeadlinePanel)
public:
    Arranger(RowLayout& layout, const Row& row, const QFont& font)
        : layout_(layout), row_(row), plain_(font), bold_(RowLayout::bold(font)), lineHeight_(plain_.height() + 8) {}

    void arrange(int width) {
        layout_.heading = {0, 0, width, lineHeight_ + 4};
        arrangeHeading(layout_.heading.adjusted(rowMargin, 0, -rowMargin, 0));
        bottom_ = layout_.heading.height();
        if (row_.unfolded) {
            const int left = rowMargin + boxIndent;
            addParagraph(row_.sentence, TextLook::Plain, left, width - rowMargin - left);
            for (std::size_t next = 0; next < row_.boxes.size();)
                next = arrangeBox(next, left, width - rowMargin - left);
            addParagraph(row_.lastCancellation, TextLook::Quiet, left, width - rowMargin - left);
            addArrows();
            bottom_ += boxPadding;
        }
        layout_.height = bottom_;
    }

private:
    /// Puts the text at one end of the room, shortened if need be, and shrinks the room by the text's width.
    void take(QRect& room, Qt::Edge side, const QString& text, TextLook look, Tone tone = Tone::Neutral) {
        const QFontMetrics& metrics = look == TextLook::Bold || look == TextLook::Badge ? bold_ : plain_;
        const int padding = look == TextLook::Badge ? 12 : 2;
        const QString fitted = metrics.elidedText(text.simplified(), Qt::ElideRight, room.width() - padding);
        if (fitted.isEmpty() || fitted == "…")
            return;
        QRect place(0, 0, metrics.horizontalAdvance(fitted) + padding, metrics.height() + 1);
        place.moveCenter(room.center());
        if (side == Qt::LeftEdge) {
            place.moveLeft(room.left());
            room.setLeft(place.right() + wordGap);
        } else {
            place.moveRight(room.right());
            room.setRight(place.left() - wordGap);
        }
        layout_.texts.push_back({place, fitted, look, tone});
    }

    void arrangeHeading(QRect room) {
        layout_.dot = {room.left(), room.center().y() - 4, 9, 9};
        room.setLeft(room.left() + boxIndent);
        take(room, Qt::RightEdge, row_.unfolded ? "▾" : "▸", TextLook::Quiet);
        take(room, Qt::LeftEdge, bold_.elidedText(row_.name, Qt::ElideRight, room.width() * 2 / 3), TextLook::Bold);
        if (row_.nearness && room.width() > 3 * nearnessWidth) {
            layout_.gauges.push_back(
                {{room.right() - nearnessWidth, room.center().y() - 2, nearnessWidth, gaugeHeight + 2},
                 *row_.nearness,
                 row_.tone,
                 tr("How near the slowest wait of the last seconds came to its deadline.")});
            room.setRight(room.right() - nearnessWidth - wordGap);
        }
        take(room, Qt::RightEdge, row_.status, row_.tone >= Tone::Warning ? TextLook::Toned : TextLook::Quiet,
             row_.tone);
    }

    void addParagraph(const QString& text, TextLook look, int left, int width) {
        if (text.isEmpty())
            return;
        const int height = plain_.boundingRect({0, 0, width, 0}, Qt::TextWordWrap, text).height();
        layout_.texts.push_back({{left, bottom_, width, height}, text, look});
        bottom_ += height + boxPadding + 2;
    }

    [[nodiscard]] static QString badgeOf(const DeadlineBox& box) {
        switch (box.mark) {
        case DeadlineBox::Mark::FiresNext:
            return tr("fires next");
        case DeadlineBox::Mark::Owner:
            return tr("ended the wait");
        default:
            return {};
        }
    }

    /// Lays out this box and the boxes inside it, and returns the index of the next box.
    std::size_t arrangeBox(std::size_t index, int left, int width) {
        const DeadlineBox& box = row_.boxes[index];
        const int top = bottom_;
        QRect room(left + wordGap, top, width - (2 * wordGap), lineHeight_);
        take(room, Qt::LeftEdge, box.name, TextLook::Bold);
        take(room, Qt::LeftEdge, badgeOf(box), TextLook::Badge,
             box.mark == DeadlineBox::Mark::Owner ? box.tone : Tone::Neutral);
        take(room, Qt::RightEdge, box.state, box.tone >= Tone::Warning ? TextLook::Toned : TextLook::Plain, box.tone);
        if (box.moreLikeIt > 0)
            take(room, Qt::LeftEdge, tr("and %1 more like it").arg(box.moreLikeIt), TextLook::Quiet);
        if (box.mark == DeadlineBox::Mark::Passed)
            take(room, Qt::LeftEdge, tr("passed it outward"), TextLook::Quiet);
        else if (!box.wait.isEmpty())
            take(room, Qt::LeftEdge, tr("waiting for %1").arg(box.wait), TextLook::Quiet);
        bottom_ += lineHeight_;
        if (box.used) {
            layout_.gauges.push_back({{left + wordGap, bottom_ - 2, width - (2 * wordGap), gaugeHeight},
                                      *box.used,
                                      box.tone,
                                      tr("How much of its time “%1” has used.").arg(box.name)});
            bottom_ += gaugeHeight + boxPadding;
        }

        layout_.boxes.emplace_back();
        std::size_t next = index + 1;
        while (next < row_.boxes.size() && row_.boxes[next].depth > box.depth)
            next = arrangeBox(next, left + boxIndent, width - boxIndent - boxPadding - 2);
        bottom_ += next > index + 1 ? 2 : 0;
        layout_.boxes[index] = {left, top, width, bottom_ - top};
        bottom_ += boxPadding;
        return next;
    }

    void addArrows() {
        const std::vector<DeadlineBox>& boxes = row_.boxes;
        for (std::size_t owner = 0; owner < boxes.size(); ++owner) {
            if (boxes[owner].mark != DeadlineBox::Mark::Owner)
                continue;
            const QRect& outer = layout_.boxes[owner];
            const int x = outer.left() + (boxIndent / 2);
            for (std::size_t inner = owner + 1; inner < boxes.size() && boxes[inner].depth > boxes[owner].depth;
                 ++inner) {
                const QPoint start = layout_.boxes[inner].topLeft() + QPoint(0, lineHeight_ / 2);
                if (boxes[inner].cancellation == boxes[owner].cancellation)
                    layout_.arrows.push_back(QList<QPoint>{start, {x, start.y()}, {x, outer.top() + lineHeight_ - 3}});
            }
        }
    }

    RowLayout& layout_;
    const Row& row_;
    QFontMetrics plain_;
    QFontMetrics bold_;
    int lineHeight_;
    int bottom_ = 0;
};

} // namespace

RowLayout::RowLayout(const Row& row, const QFont& font, int width) { Arranger(*this, row, font).arrange(width); }

QFont RowLayout::bold(QFont font) {
    font.setWeight(QFont::DemiBold);
    return font;
}

} // namespace watchpost
