#include "camera/history/journal.h"

#include <QScopeGuard>

namespace watchpost {
namespace {

constexpr std::size_t mostUnsaved = 10'000;

} // namespace

Journal::Journal(Archive& archive, Events& events) : archive_(archive) {
    events.add(this, std::bind_front(&Journal::hear, this));
}

Spell Journal::Open::untilNow() const {
    Spell whole = spell;
    whole.end = spell.start + toMilliseconds(now() - since);
    return whole;
}

void Journal::hear(const QString& event, const QJsonObject& fields) {
    const QString camera = fields["camera"].toString();
    if (event == "motion.start" || event == "camera.lost") {
        const auto kind = event == "motion.start" ? Spell::Kind::Motion : Spell::Kind::Outage;
        open_.try_emplace({camera, kind}, Open{{camera, kind, wallTimeNow(), 0, fields["reason"].toString("")}});
    } else if (event == "motion.end") {
        close(camera, Spell::Kind::Motion);
    } else if (event == "camera.live" || event == "camera.stopped") {
        close(camera, Spell::Kind::Outage);
    }
}

void Journal::close(const QString& camera, Spell::Kind kind) {
    if (auto spell = open_.extract({camera, kind}); spell && closed_.size() < mostUnsaved)
        closed_.push_back(spell.mapped().untilNow());
}

Async<> Journal::save() {
    std::vector<Spell> spells = std::exchange(closed_, {});
    auto keepUnsaved =
        qScopeGuard([this, unsaved = spells] { closed_.insert(closed_.begin(), unsaved.begin(), unsaved.end()); });
    for (const auto& [key, spell] : open_)
        spells.push_back(spell.untilNow());
    if (spells.empty())
        co_return;
    co_await archive_.use([spells](Store& store) {
        store.withIndex([&](Database& index) {
            index.transaction([&] {
                for (const Spell& spell : spells)
                    index.run("INSERT INTO events (camera, kind, start_ms, end_ms, detail) VALUES (?, ?, ?, ?, ?)"
                              " ON CONFLICT DO UPDATE SET end_ms = excluded.end_ms",
                              {spell.camera, static_cast<int>(spell.kind), spell.start, spell.end, spell.detail});
            });
        });
    });
    keepUnsaved.dismiss();
}

} // namespace watchpost
