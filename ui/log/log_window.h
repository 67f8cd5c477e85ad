// The cancellation log: what was cancelled, by which scope, and how it ended.
#pragma once

#include "ui/common/context.h"
#include "ui/common/widgets.h"
#include "ui/log/log_model.h"

class QComboBox;
class QLineEdit;
class QPlainTextEdit;
class QSplitter;
class QStackedWidget;
class QTableView;

namespace watchpost {

class EntryPicture;
class ShutdownDiagram;

class LogWindow final : public QWidget {
    Q_DECLARE_TR_FUNCTIONS(LogWindow)
public:
    LogWindow(Context& context, QWidget* parent);

    void showEntry(qint64 id);

private:
    using Format = QByteArray (*)(const std::vector<LogEntry>&);

    QLayout* buildFilters();
    QLayout* buildButtons();
    void buildTable();
    Async<> loadStored();
    Async<> exportTo(QString path, Format format);
    void applyFilter();
    void clearFilters();
    void showLastShutdown();
    void showCurrent();
    void toggleSteps(const QModelIndex& index);
    void showCount();
    void updateFromSelection();
    void copySelected();

    Context& context_;
    LogModel* model_;
    QTableView* table_;
    QPlainTextEdit* details_;
    EntryPicture* picture_;
    QLineEdit* search_;
    QComboBox* camera_;
    QComboBox* cause_;
    QComboBox* period_;
    QLabel* note_;
    QLabel* emptiness_;
    ShutdownDiagram* shutdown_;
    QStackedWidget* below_; ///< Shows the entry's deadlines and details, or its shutdown.
    QSplitter* split_;
    bool loaded_ = false;
    qint64 wanted_ = 0; ///< The entry to show once the log is read.
    Job loading_;
    Job exporting_;
};

} // namespace watchpost
