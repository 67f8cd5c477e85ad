// The entries that pass a filter, newest first.
#pragma once

#include "camera/contract/log_entry.h"

#include <QAbstractTableModel>
#include <QCoreApplication>

#include <deque>

namespace watchpost {

struct LogFilter {

    QString camera;
    QString cause;
    WallTime since = 0;
    QString search;
};

class LogModel final : public QAbstractTableModel {
    Q_DECLARE_TR_FUNCTIONS(LogModel)
public:
    enum Column : std::uint8_t {
        Time,
        Sentence,
        Outages,
        TaskName,
        Scope,
        CauseName,
        BudgetSize,
        Cleanup,
        OutcomeName,
        ColumnCount
    };

    using QAbstractTableModel::QAbstractTableModel;

    /// Entries from the disk. They give way to versions that have come meanwhile.
    void addStored(std::map<qint64, LogEntry> stored);
    void put(const LogEntry& entry);
    void setFilter(LogFilter filter);

    [[nodiscard]] const LogEntry& entryAt(int row) const { return entries_.at(shown_.at(shown_.size() - 1 - row)); }
    /// -1 if it is not shown.
    [[nodiscard]] int rowOf(qint64 id) const;
    /// Oldest first.
    [[nodiscard]] std::vector<LogEntry> shownEntries() const;

    [[nodiscard]] int rowCount(const QModelIndex& parent = {}) const override {
        return parent.isValid() ? 0 : static_cast<int>(shown_.size());
    }
    [[nodiscard]] int columnCount(const QModelIndex& /*parent*/ = {}) const override { return ColumnCount; }
    [[nodiscard]] QVariant data(const QModelIndex& index, int role) const override;
    [[nodiscard]] QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

private:
    std::map<qint64, LogEntry> entries_;
    std::deque<qint64> shown_; ///< Ids, rising.
    LogFilter filter_;
};

} // namespace watchpost
