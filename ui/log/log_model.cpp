#include "ui/log/log_model.h"

#include "camera/base/fault.h"
#include "ui/common/widgets.h"

#include <QDateTime>

namespace watchpost {
namespace {

/// Wording a sentence for each of 100,000 entries would stall the window, so entries of one kind share an answer.
class Search {
public:
    explicit Search(const LogFilter& filter) : filter_(filter) {}

    bool passes(const LogEntry& entry) {
        if (entry.time < filter_.since || (!filter_.camera.isEmpty() && entry.camera != filter_.camera) ||
            (!filter_.cause.isEmpty() && entry.cause != filter_.cause))
            return false;
        if (filter_.search.isEmpty())
            return true;
        const auto kind = qHashMulti(0, entry.task, entry.camera, entry.scope, entry.cause, entry.outcome, entry.wait,
                                     entry.budgetMs);
        const auto [answer, isNew] = answers_.try_emplace(kind, false);
        if (isNew) {
            const QStringList texts{entry.sentence(), entry.task, entry.scope, entry.cause,
                                    outcomeInWords(entry.outcome)};
            answer->second = texts.join('\n').contains(filter_.search, Qt::CaseInsensitive);
        }
        return answer->second;
    }

private:
    const LogFilter& filter_;
    std::unordered_map<std::size_t, bool> answers_;
};

} // namespace

void LogModel::addStored(std::map<qint64, LogEntry> stored) {
    for (const auto& [id, entry] : entries_)
        stored[id] = entry;
    entries_ = std::move(stored);
    setFilter(filter_);
}

void LogModel::put(const LogEntry& entry) {
    entries_[entry.id] = entry;
    const auto place = std::ranges::lower_bound(shown_, entry.id);
    const int newer = static_cast<int>(shown_.end() - place);
    if (place != shown_.end() && *place == entry.id) {
        emit dataChanged(index(newer - 1, 0), index(newer - 1, ColumnCount - 1));
    } else if (Search(filter_).passes(entry)) {
        beginInsertRows({}, newer, newer);
        shown_.insert(place, entry.id);
        endInsertRows();
    }

    if (entries_.size() <= LogEntry::mostKept)
        return;
    if (!shown_.empty() && shown_.front() == entries_.begin()->first) {
        beginRemoveRows({}, rowCount() - 1, rowCount() - 1);
        shown_.pop_front();
        endRemoveRows();
    }
    entries_.erase(entries_.begin());
}

void LogModel::setFilter(LogFilter filter) {
    beginResetModel();
    filter_ = std::move(filter);
    shown_.clear();
    Search search(filter_);
    for (const auto& [id, entry] : entries_) {
        if (search.passes(entry))
            shown_.push_back(id);
    }
    endResetModel();
}

int LogModel::rowOf(qint64 id) const {
    const auto place = std::ranges::lower_bound(shown_, id);
    return place != shown_.end() && *place == id ? static_cast<int>(shown_.end() - place) - 1 : -1;
}

std::vector<LogEntry> LogModel::shownEntries() const {
    std::vector<LogEntry> list;
    list.reserve(shown_.size());
    for (const qint64 id : shown_)
        list.push_back(entries_.at(id));
    return list;
}

QVariant LogModel::data(const QModelIndex& index, int role) const {
    if (role == Qt::ToolTipRole)
        return plainToolTip(data(index, Qt::DisplayRole).toString());
    if (role != Qt::DisplayRole)
        return {};
    const LogEntry& entry = entryAt(index.row());
    switch (index.column()) {
    case Time:
        return QDateTime::fromMSecsSinceEpoch(entry.time).toString("MMM d HH:mm:ss");
    case Outages:
        return entry.outagesInWords();
    case TaskName:
        return entry.task;
    case Scope:
        return entry.scope;
    case CauseName:
        return entry.cause;
    case BudgetSize:
        return entry.budgetMs < 0 ? QString() : formatDuration(Milliseconds(entry.budgetMs));
    case Cleanup:
        return formatDuration(Milliseconds(entry.cleanupMs));
    case OutcomeName:
        return outcomeInWords(entry.outcome);
    default:
        return (entry.repeats > 1 ? QString("%1× ").arg(entry.repeats) : QString()) + entry.sentence();
    }
}

QVariant LogModel::headerData(int section, Qt::Orientation orientation, int role) const {
    if (role != Qt::DisplayRole || orientation != Qt::Horizontal)
        return {};
    return QStringList{tr("Time"),  tr("What happened"), tr("Gone for"), tr("Task"),   tr("Owner"),
                       tr("Cause"), tr("Budget"),        tr("Cleanup"),  tr("Outcome")}
        .value(section);
}

} // namespace watchpost
