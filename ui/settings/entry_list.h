// A table of entries, such as uplinks, with how each is doing, and the buttons that add, edit and remove an entry.
#pragma once

#include <QCoreApplication>
#include <QWidget>

class QHBoxLayout;
class QLabel;
class QTreeWidget;

namespace watchpost {

class EntryList final : public QWidget {
    Q_DECLARE_TR_FUNCTIONS(EntryList)

public:
    struct Setup {
        QString handle; ///< "Uplink" gives the table "uplinks", and the buttons "addUplink" and so on.
        QString accessibleName;
        QStringList headings;
        /// The list calls `rows` twice a second.
        std::function<QList<QStringList>()> rows;
        std::function<void()> add;
        std::function<void(int row)> edit;
        /// Returns why the entry could not be removed, or an empty text.
        std::function<QString(int row)> remove;
    };

    explicit EntryList(Setup setup);

    /// Adds a button that works on the selected row.
    void addButton(const QString& verb, const QString& text, std::function<void(int row)> act);
    void refresh();

private:
    void timerEvent(QTimerEvent* /*event*/) override { refresh(); }

    Setup setup_;
    QTreeWidget* list_;
    QHBoxLayout* buttons_;
    QLabel* problem_;
    QList<QWidget*> needSelection_;
};

/// Returns the text for a column that says how an entry is doing.
[[nodiscard]] QString stateInWords(const QString& problem);

} // namespace watchpost
