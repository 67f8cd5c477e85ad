#include "ui/log/log_model.h"

#include "camera/base/fault.h"
#include "ui/common/widgets.h"

#include <QDateTime>

namespace watchpost {
namespace {

QString timeInWords(WallTime time) { return QDateTime::fromMSecsSinceEpoch(time).toString("MMM d HH:mm:ss"); }

/// Wording a sentence for each of 100,000 entries would stall the window, so entries of one kind share an answer.
class Search {
public:
    explicit Search(const LogFilter& filter) : filter_(filter) {}

    bool passes(const LogEntry& entry) {
        if (entry.time < filter_.since || (!filter_.camera.isEmpty() && entry.camera != filter_.camera) ||
            (!filter_.cause.isEmpty() && entry.shownCause() != filter_.cause))
            return false;
        if (filter_.search.isEmpty())
            return true;
        const auto kind = qHashMulti(0, entry.task, entry.camera, entry.scope, entry.cause, entry.outcome, entry.wait,
                                     entry.budgetMs, entry.reason, entry.uplinkWorker, entry.shutdown ? entry.id : 0,
                                     entry.outagesMs.isEmpty(), entry.lostMs.count(0) == entry.lostMs.size());
        const auto [answer, isNew] = answers_.try_emplace(kind, false);
        if (isNew) {
            const QStringList texts{
                entry.sentence(), entry.outcomeOfOutages(),     entry.task, entry.scope, entry.endedBy(), entry.cause,
                entry.outcome,    outcomeInWords(entry.outcome)};
            answer->second = texts.join('\n').contains(filter_.search, Qt::CaseInsensitive);
        }
        return answer->second;
    }

    /// A step has a row of its own only where the filter hides the entry that it is part of.
    bool givesRow(const LogEntry& entry, const LogEntry* head) { return passes(entry) && (!head || !passes(*head)); }

private:
    const LogFilter& filter_;
    std::unordered_map<std::size_t, bool> answers_;
};

} // namespace

void LogModel::addStored(std::map<qint64, LogEntry> stored) {
    for (const auto& [id, entry] : entries_)
        stored[id] = entry;
    entries_ = std::move(stored);
    for (const auto& [id, entry] : entries_) {
        if (entries_.contains(entry.partOf))
            steps_[entry.partOf].insert(id);
    }
    setFilter(filter_);
}

void LogModel::put(const LogEntry& entry) {
    const LogEntry* known = find(entry.id);
    if (!known)
        add(entry);
    else if (known->time != entry.time && placeOf({known->time, entry.id}) >= 0)
        moveToItsTime(entry);
    else
        entries_[entry.id] = entry;
    for (const qint64 changed : {entry.id, entry.partOf}) {
        if (const int row = rowOf(changed); row >= 0)
            emit dataChanged(index(row, 0), index(row, ColumnCount - 1));
    }
    if (entries_.size() > LogEntry::mostKept)
        dropOldest();
}

void LogModel::add(const LogEntry& entry) {
    entries_[entry.id] = entry;
    const LogEntry* head = find(entry.partOf);
    if (head)
        steps_[head->id].insert(entry.id);
    if (Search(filter_).givesRow(entry, head)) {
        const auto place = std::ranges::lower_bound(shown_, Key{entry.time, entry.id});
        const int row = rowOfPlace(static_cast<int>(shown_.end() - place));
        beginInsertRows({}, row, row);
        shown_.insert(place, {entry.time, entry.id});
        endInsertRows();
    } else if (head && head->id == opened_) {
        const int row = rowOf(opened_) + 1 + static_cast<int>(openSteps_.size());
        beginInsertRows({}, row, row);
        openSteps_.push_back(entry.id);
        endInsertRows();
    }
}

/// A repeated entry moves to its latest time, and the selection moves with the entry.
void LogModel::moveToItsTime(const LogEntry& entry) {
    emit layoutAboutToBeChanged();
    const QModelIndexList held = persistentIndexList();
    QList<qint64> heldIds;
    for (const QModelIndex& place : held)
        heldIds << entryAt(place.row()).id;
    shown_.erase(std::ranges::lower_bound(shown_, Key{entries_.at(entry.id).time, entry.id}));
    entries_[entry.id] = entry;
    shown_.insert(std::ranges::lower_bound(shown_, Key{entry.time, entry.id}), {entry.time, entry.id});
    for (qsizetype i = 0; i < held.size(); ++i)
        changePersistentIndex(held[i], index(rowOf(heldIds[i]), held[i].column()));
    emit layoutChanged();
}

void LogModel::dropOldest() {
    const Key oldest{entries_.begin()->second.time, entries_.begin()->first};
    if (oldest.second == opened_)
        open(0);
    if (const int row = rowOf(oldest.second); row >= 0) {
        beginRemoveRows({}, row, row);
        shown_.erase(std::ranges::lower_bound(shown_, oldest));
        endRemoveRows();
    }
    steps_.erase(oldest.second);
    entries_.erase(entries_.begin());
}

void LogModel::setFilter(LogFilter filter) {
    beginResetModel();
    filter_ = std::move(filter);
    shown_.clear();
    openSteps_.clear();
    opened_ = 0;
    Search search(filter_);
    for (const auto& [id, entry] : entries_) {
        if (search.givesRow(entry, entry.partOf == 0 ? nullptr : find(entry.partOf)))
            shown_.emplace_back(entry.time, id);
    }
    std::ranges::sort(shown_);
    endResetModel();
}

void LogModel::open(qint64 id) {
    if (const int row = rowOf(opened_); row >= 0) {
        beginRemoveRows({}, row + 1, row + static_cast<int>(openSteps_.size()));
        openSteps_.clear();
        endRemoveRows();
        opened_ = 0;
        emit dataChanged(index(row, 0), index(row, 0));
    }
    if (const int row = rowOf(id); row >= 0 && steps_.contains(id)) {
        const std::set<qint64>& steps = steps_.at(id);
        opened_ = id;
        beginInsertRows({}, row + 1, row + static_cast<int>(steps.size()));
        openSteps_.assign(steps.begin(), steps.end());
        endInsertRows();
        emit dataChanged(index(row, 0), index(row, 0));
    }
}

const LogEntry* LogModel::find(qint64 id) const {
    const auto entry = entries_.find(id);
    return entry != entries_.end() ? &entry->second : nullptr;
}

int LogModel::placeOf(Key key) const {
    const auto place = std::ranges::lower_bound(shown_, key);
    return place != shown_.end() && *place == key ? static_cast<int>(shown_.end() - place) - 1 : -1;
}

int LogModel::rowOfPlace(int place) const {
    const bool isBelowSteps = opened_ != 0 && place > placeOf({entries_.at(opened_).time, opened_});
    return place + (isBelowSteps ? static_cast<int>(openSteps_.size()) : 0);
}

int LogModel::rowOf(qint64 id) const {
    if (const auto step = std::ranges::find(openSteps_, id); step != openSteps_.end())
        return rowOf(opened_) + 1 + static_cast<int>(step - openSteps_.begin());
    const LogEntry* entry = find(id);
    return entry ? rowOfPlace(placeOf({entry->time, id})) : -1;
}

const LogEntry& LogModel::entryAt(int row) const {
    if (const int head = rowOf(opened_); head >= 0 && row > head) {
        if (row - head <= std::ssize(openSteps_))
            return entries_.at(openSteps_.at(row - head - 1));
        row -= static_cast<int>(openSteps_.size());
    }
    return entries_.at(shown_.at(shown_.size() - 1 - row).second);
}

std::vector<LogEntry> LogModel::shownEntries() const {
    std::vector<LogEntry> list;
    Search search(filter_);
    for (const auto& [id, entry] : entries_) {
        if (search.passes(entry))
            list.push_back(entry);
    }
    return list;
}

std::vector<LogEntry> LogModel::stepsOf(qint64 id) const {
    std::vector<LogEntry> list;
    if (const auto steps = steps_.find(id); steps != steps_.end()) {
        for (const qint64 step : steps->second)
            list.push_back(entries_.at(step));
    }
    return list;
}

QString LogModel::causeInWords(const QString& cause) {
    static const std::map<QString, const char*> words{{"deadline", QT_TR_NOOP("A deadline")},
                                                      {"user", QT_TR_NOOP("You")},
                                                      {"unneeded", QT_TR_NOOP("Not needed")},
                                                      {"shutdown", QT_TR_NOOP("Shutdown")},
                                                      {"failure", QT_TR_NOOP("A failure")}};
    return words.contains(cause) ? tr(words.at(cause)) : cause;
}

QString LogModel::sentenceOf(const LogEntry& entry) const {
    if (entry.cause == nameOf(Cause::Shutdown) && !entry.shutdown && steps_.contains(entry.id)) {
        const auto isClean = [](const LogEntry& step) { return step.outcome == nameOf(Outcome::Cancelled); };
        return isClean(entry) && std::ranges::all_of(stepsOf(entry.id), isClean)
                   ? tr("Watchpost quit, and every worker stopped.")
                   : tr("Watchpost quit, but not every worker stopped cleanly.");
    }
    QStringList parts{entry.camera.isEmpty() ? capitalised(entry.sentence()) : entry.sentence()};
    if (!entry.outagesMs.isEmpty())
        parts.prepend(entry.outcomeOfOutages() + '.');
    if (entry.repeats > 1)
        parts << tr("%L1 times since %2.").arg(entry.repeats).arg(timeInWords(entry.firstTime));
    return parts.join(' ');
}

QVariant LogModel::data(const QModelIndex& index, int role) const {
    if (role == Qt::ToolTipRole && index.column() == Scope) {
        const LogEntry& entry = entryAt(index.row());
        return plainToolTip(
            tr("The cancellation's owner is “%1”, and its outcome is “%2”.").arg(entry.scope, entry.outcome));
    }
    if (role == Qt::ToolTipRole)
        return plainToolTip(data(index, Qt::DisplayRole).toString());
    if (role != Qt::DisplayRole)
        return {};
    const LogEntry& entry = entryAt(index.row());
    const bool isStep = opened_ != 0 && entry.partOf == opened_;
    switch (index.column()) {
    case Time:
        if (isStep)
            return "      └ " + QDateTime::fromMSecsSinceEpoch(entry.time).toString("HH:mm:ss");
        return timeInWords(entry.time) + (steps_.contains(entry.id)
                                              ? '\n' + QString(entry.id == opened_ ? "▾ " : "▸ ") + tr("its steps")
                                              : QString());
    case Scope:
        return entry.endedBy();
    case CauseName:
        return causeInWords(entry.shownCause());
    default:
        return sentenceOf(entry);
    }
}

QVariant LogModel::headerData(int section, Qt::Orientation orientation, int role) const {
    if (role != Qt::DisplayRole || orientation != Qt::Horizontal)
        return {};
    return QStringList{tr("Time"), tr("What happened"), tr("Ended by"), tr("Cause")}.value(section);
}

} // namespace watchpost
