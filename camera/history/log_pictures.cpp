#include "camera/history/log_pictures.h"

#include "camera/contract/wire_forms.h"
#include "camera/storage/records.h"

namespace watchpost {

void LogPictures::plan(qint64 entry, const QString& laneKey, TimePoint moment) {
    constexpr std::size_t mostPlanned = 2000;
    // A repeat must not put a picture off for ever, so a picture that is planned already keeps its moment.
    if (planned_.size() < mostPlanned && !laneKey.isEmpty())
        planned_.try_emplace(entry, Planned{laneKey, moment});
}

std::optional<LogPicture> LogPictures::take(const Planned& planned) const {
    const auto found = history_.lanes().find(planned.laneKey);
    if (found == history_.lanes().end())
        return std::nullopt;
    LogPicture picture{planned.moment, now(), found->second};
    picture.lane.forgetBefore(planned.moment - LogPicture::before);
    // If there are too many spans, only the spans that ran at the moment stay, the outermost first.
    auto& spans = picture.lane.spans;
    if (spans.size() > LogPicture::mostSpans)
        std::erase_if(spans, [&](const auto& entry) {
            return entry.second.start > planned.moment || entry.second.end.value_or(planned.moment) < planned.moment;
        });
    if (spans.size() > LogPicture::mostSpans)
        spans.erase(std::next(spans.begin(), LogPicture::mostSpans), spans.end());
    return picture;
}

Async<> LogPictures::save(bool all) {
    if (planned_.empty())
        co_return;
    history_.sample();
    std::map<qint64, LogPicture> due;
    std::erase_if(planned_, [&](const auto& entry) {
        if (!all && now() < entry.second.moment + LogPicture::after)
            return false;
        if (auto picture = take(entry.second))
            due[entry.first] = std::move(*picture);
        return true;
    });
    if (due.empty())
        co_return;
    co_await archive_.use([pictures = std::move(due)](Store& store) {
        std::map<qint64, QString> texts;
        for (const auto& [entry, picture] : pictures)
            texts[entry] = qCompress(wire::toText(wire::encode(picture))).toBase64();
        records::savePictures(store.index, texts, LogPicture::mostKept);
    });
}

Async<std::optional<LogPicture>> LogPictures::read(qint64 entry) {
    if (const auto planned = planned_.find(entry); planned != planned_.end()) {
        const Planned wanted = planned->second;
        history_.sample();
        co_return take(wanted);
    }
    co_return co_await archive_.use([entry](Store& store) -> std::optional<LogPicture> {
        const QString text = records::picture(store.index, entry);
        if (text.isEmpty())
            return std::nullopt;
        return wire::Decoder().as<LogPicture>(wire::fromText(qUncompress(QByteArray::fromBase64(text.toLatin1()))));
    });
}

} // namespace watchpost
