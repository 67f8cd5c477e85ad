// The entries that pass a filter, newest first. An outage or a quit is one row, which opens into its steps.
#pragma once

#include "camera/contract/log_entry.h"

#include <QAbstractTableModel>
#include <QCoreApplication>

#include <deque>
#include <set>

namespace watchpost {

struct LogFilter {
    QString camera;
    QString cause; ///< The cause, in the words of LogEntry::shownCause.
    WallTime since = 0;
    QString search;
};

class LogModel final : public QAbstractTableModel {
    Q_DECLARE_TR_FUNCTIONS(LogModel)
public:
    enum Column : std::uint8_t { Time, Sentence, Scope, CauseName, ColumnCount };

    using QAbstractTableModel::QAbstractTableModel;

    /// Adds entries from the disk. A stored entry gives way to a version that has come meanwhile.
    void addStored(std::map<qint64, LogEntry> stored);
    void put(const LogEntry& entry);
    void setFilter(LogFilter filter);

    /// Shows the steps of this entry below it, and hides the steps of any other entry. An id of zero hides all steps.
    void open(qint64 id);
    [[nodiscard]] qint64 opened() const { return opened_; }

    [[nodiscard]] const LogEntry& entryAt(int row) const;
    /// Returns null if the log no longer has the entry.
    [[nodiscard]] const LogEntry* find(qint64 id) const;
    /// Returns -1 if the entry is not shown.
    [[nodiscard]] int rowOf(qint64 id) const;
    /// Returns the entries that pass the filter, steps included, oldest first.
    [[nodiscard]] std::vector<LogEntry> shownEntries() const;
    [[nodiscard]] std::vector<LogEntry> stepsOf(qint64 id) const;
    [[nodiscard]] static QString causeInWords(const QString& cause);

    [[nodiscard]] int rowCount(const QModelIndex& parent = {}) const override {
        return parent.isValid() ? 0 : static_cast<int>(shown_.size() + openSteps_.size());
    }
    [[nodiscard]] int columnCount(const QModelIndex& /*parent*/ = {}) const override { return ColumnCount; }
    [[nodiscard]] QVariant data(const QModelIndex& index, int role) const override;
    [[nodiscard]] QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

private:
    /// An entry's time and its id.
    using Key = std::pair<WallTime, qint64>;

    /// Returns the row that the key would have if no entry were open, or -1 if the key is not shown.
    [[nodiscard]] int placeOf(Key key) const;
    [[nodiscard]] int rowOfPlace(int place) const;
    [[nodiscard]] QString sentenceOf(const LogEntry& entry) const;
    void add(const LogEntry& entry);
    void moveToItsTime(const LogEntry& entry);
    void dropOldest();

    std::map<qint64, LogEntry> entries_;
    std::map<qint64, std::set<qint64>> steps_; ///< The ids of the steps, by the entry that they are part of.
    std::deque<Key> shown_;                    ///< The keys of the rows in rising order, without the steps.
    qint64 opened_ = 0;
    std::vector<qint64> openSteps_;
    LogFilter filter_;
};

} // namespace watchpost
