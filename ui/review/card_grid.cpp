#include "ui/review/card_grid.h"

#include "core/finally.h"
#include "ui/common/theme.h"

#include <QAbstractItemDelegate>
#include <QDateTime>
#include <QPainter>

namespace watchpost {

namespace {

constexpr QSize cardPictureSize(240, 150);
constexpr int cardGap = 6;
/// This limit is more than a screenful. Cards that were scrolled past are forgotten.
constexpr std::size_t mostWantedCards = 64;

/// A visit that goes on may get a better picture, and its footage may not be in a file yet.
QString pictureKeyOf(const Card& card) {
    return card.key() + ' ' + card.snapshot + QString::number(card.visit ? card.visit->bestAfterMs : 0);
}

QString whereAndWhen(const Card& card) {
    const QDateTime time = QDateTime::fromMSecsSinceEpoch(card.range.from);
    return time.toString(time.date() == QDate::currentDate() ? "HH:mm:ss" : "MMM d HH:mm") + " · " +
           card.camera.simplified();
}

/// Takes the picture of the part around the box. Without the frame, a card of two people would not say whose it is.
QImage withFrameAround(const QRectF& box, QImage picture) {
    if (picture.isNull())
        return picture;
    const QRectF part = partAround(box);
    const QTransform toPixels = QTransform::fromTranslate(-part.x(), -part.y()) *
                                QTransform::fromScale(picture.width() / part.width(), picture.height() / part.height());
    picture.convertTo(QImage::Format_RGB32);
    QPainter painter(&picture);
    painter.setPen(QPen(theme().accent, 2));
    painter.drawRect(toPixels.mapRect(box).adjusted(-3, -3, 3, 3));
    painter.end();
    return picture;
}

} // namespace

class CardGrid::Model final : public QAbstractListModel {
public:
    explicit Model(CardGrid& grid) : QAbstractListModel(&grid), grid_(grid) {}

    using QAbstractListModel::beginResetModel;
    using QAbstractListModel::endResetModel;

    [[nodiscard]] int rowCount(const QModelIndex& parent) const override {
        return parent.isValid() ? 0 : static_cast<int>(grid_.cards_.size());
    }
    [[nodiscard]] QVariant data(const QModelIndex& index, int role) const override {
        if (role != Qt::AccessibleTextRole && role != Qt::ToolTipRole)
            return {};
        const Card& card = grid_.cards_.at(index.row());
        const QString words = card.title + '\n' + whereAndWhen(card) + '\n' +
                              (QStringList(card.detail) + card.alerts).join('\n').trimmed();
        const QStringList states{tr("Unseen"), tr("Seen"),         tr("Not ticked"),
                                 tr("Ticked"), tr("Closed group"), tr("Open group")};
        return role == Qt::ToolTipRole ? plainToolTip(words.trimmed())
                                       : words + '\n' + states.at(static_cast<int>(grid_.stateOf_(card)));
    }

private:
    CardGrid& grid_;
};

class CardGrid::Painter final : public QAbstractItemDelegate {
public:
    explicit Painter(CardGrid& grid) : QAbstractItemDelegate(&grid), grid_(grid) {}

    void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override {
        painter->save();
        grid_.paintCard(*painter, option.rect, grid_.cards_.at(index.row()), index == grid_.currentIndex());
        painter->restore();
    }
    [[nodiscard]] QSize sizeHint(const QStyleOptionViewItem& /*option*/, const QModelIndex& /*index*/) const override {
        return grid_.cardSize();
    }

private:
    CardGrid& grid_;
};

CardGrid::CardGrid(SiteFootage& footage, std::function<State(const Card&)> stateOf)
    : footage_(footage), playback_(footage.openPlayback()), stateOf_(std::move(stateOf)), model_(new Model(*this)) {
    setModel(model_);
    setItemDelegate(new Painter(*this));
    setFlow(LeftToRight);
    setWrapping(true);
    setResizeMode(Adjust);
    setUniformItemSizes(true);
    setVerticalScrollMode(ScrollPerPixel);
}

void CardGrid::show(std::vector<Card> cards) {
    const QString current = currentIndex().isValid() ? cards_.at(currentIndex().row()).key() : QString();
    if (std::ranges::equal(cards, cards_, {}, &Card::key, &Card::key)) {
        cards_ = std::move(cards);
    } else {
        model_->beginResetModel();
        cards_ = std::move(cards);
        model_->endResetModel();
        setAutoScroll(false);
        setCurrentIndex(
            model_->index(static_cast<int>(std::ranges::find(cards_, current, &Card::key) - cards_.begin())));
        setAutoScroll(true);
    }
    for (const QString& key : pictures_.keys()) { // Missing pictures are asked for again, since footage may have come.
        if (pictures_[key]->isNull())
            pictures_.remove(key);
    }
    viewport()->update();
}

bool CardGrid::hasPicture(const Card& card) const {
    const QImage* picture = pictures_.object(pictureKeyOf(card));
    return picture && !picture->isNull();
}

QSize CardGrid::cardSize() const {
    return cardPictureSize + QSize(2 * cardGap, (2 * cardGap) + (4 * fontMetrics().lineSpacing()) + 12);
}

void CardGrid::paintCard(QPainter& painter, const QRect& cell, const Card& card, bool isCurrent) {
    const QRect whole = cell.marginsRemoved({cardGap, cardGap, cardGap, cardGap});
    const State state = stateOf_(card);
    const bool isSeen = state == State::Seen;
    painter.fillRect(whole, theme().raised);
    painter.setOpacity(isSeen ? 0.45 : 1);
    paintPictureOf(painter, {whole.topLeft(), cardPictureSize}, card);
    painter.setOpacity(1);
    if (state == State::Unticked || state == State::Ticked)
        paintTickBox(painter, whole, state == State::Ticked);

    QRect line(whole.left() + 8, whole.top() + cardPictureSize.height() + 6, whole.width() - 16,
               fontMetrics().lineSpacing());
    painter.setPen(isSeen ? theme().quiet : theme().accent);
    const QStringList badges{"●", "✓ " + tr("seen"), "", "", tr("open") + " ▸", tr("close") + " ▾"};
    painter.drawText(line, Qt::AlignRight, badges.at(static_cast<int>(state)));
    const QString detail = card.kind == Card::Kind::Outage ? QString() : card.detail;
    for (const auto& [text, isTitle] :
         {std::pair{card.title, true}, {whereAndWhen(card), false}, {detail, false}, {card.alerts.join("; "), false}}) {
        if (text.isEmpty())
            continue;
        QFont lineFont = font();
        lineFont.setWeight(isTitle ? QFont::DemiBold : QFont::Normal);
        painter.setFont(lineFont);
        painter.setPen(isTitle && !isSeen ? theme().text : theme().quiet);
        painter.drawText(line, Qt::AlignLeft, painter.fontMetrics().elidedText(text, Qt::ElideRight, line.width()));
        line.translate(0, line.height());
    }
    painter.setPen(QPen(isCurrent ? theme().accent : theme().line, isCurrent ? 2 : 1));
    painter.drawRect(whole);
}

void CardGrid::paintTickBox(QPainter& painter, const QRect& card, bool isTicked) {
    const QRect box(card.topLeft() + QPoint(8, 8), QSize(22, 22));
    painter.fillRect(box, isTicked ? theme().accent : theme().raised);
    painter.setPen(isTicked ? theme().raised : theme().quiet);
    painter.drawRect(box);
    painter.drawText(box, Qt::AlignCenter, isTicked ? "✓" : "");
}

void CardGrid::paintPictureOf(QPainter& painter, const QRect& room, const Card& card) {
    const bool isOutage = card.kind == Card::Kind::Outage;
    painter.fillRect(room, isOutage ? faded(theme().danger, 0.15) : theme().panel);
    painter.setPen(isOutage ? theme().danger : theme().quiet);
    const QImage* picture = pictures_.object(pictureKeyOf(card));
    if (isOutage || (picture && picture->isNull())) {
        painter.drawText(room.adjusted(10, 0, -10, 0), Qt::AlignCenter | Qt::TextWordWrap,
                         isOutage ? "▲ " + card.detail : tr("No picture"));
    } else if (picture) {
        QRect shown({}, picture->size().scaled(room.size(), Qt::KeepAspectRatioByExpanding));
        shown.moveCenter(room.center());
        painter.setClipRect(room);
        painter.setRenderHint(QPainter::SmoothPixmapTransform);
        painter.drawImage(shown, *picture);
        painter.setClipping(false);
    } else if (std::ranges::count(wanted_, card.key(), &Card::key) == 0) {
        wanted_.push_back(card);
        if (wanted_.size() > mostWantedCards)
            wanted_.pop_front();
        if (!job_.running())
            job_.start("pictures of cards", loadPictures());
    }
}

Async<QImage> CardGrid::fetchPicture(Card card) {
    const QSize size = cardPictureSize * 1.3 * devicePixelRatioF();
    Playback::Request request{.camera = card.camera, .time = card.range.from, .box = size, .localOnly = true};
    if (card.visit) {
        request.time += card.visit->bestAfterMs;
        request.part = partAround(card.visit->bestBox);
    }
    const std::shared_ptr<Playback> playback = playback_;
    QImage picture;
    if (card.visit || card.snapshot.isEmpty())
        picture = (co_await playback->frameAt(request)).picture;
    if (card.visit)
        picture = withFrameAround(card.visit->bestBox, picture);
    if (picture.isNull() && card.visit && !card.visit->picture.isEmpty()) {
        const Result<QImage> own = co_await attempt(
            footage_.thumbnail(card.camera, card.visit->picture, size, partAround(card.visit->pictureBox)));
        picture = own.ok() ? withFrameAround(card.visit->pictureBox, own.value()) : QImage();
    }
    if (picture.isNull() && !card.snapshot.isEmpty())
        picture = co_await footage_.thumbnail(card.camera, card.snapshot, size);
    co_return picture;
}

Async<> CardGrid::loadPictures() {
    while (!wanted_.empty()) {
        const Card card = wanted_.front();
        const Result<QImage> picture = co_await attempt(fetchPicture(card));
        std::erase_if(wanted_, [&](const Card& one) { return one.key() == card.key(); });
        pictures_.insert(pictureKeyOf(card), new QImage(picture.ok() ? picture.value() : QImage()));
        viewport()->update();
    }
}

} // namespace watchpost
