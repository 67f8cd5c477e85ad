// The cancellation log: what was cancelled, by which scope, and how it ended.
#pragma once

#include "ui/context.h"
#include "ui/log/log_model.h"
#include "ui/widgets.h"

class QComboBox;
class QLineEdit;
class QPlainTextEdit;
class QTableView;

namespace watchpost {

class LogWindow final : public QWidget {
    Q_DECLARE_TR_FUNCTIONS(LogWindow)
public:
    LogWindow(Context& context, QWidget* parent);

private:
    using Format = QByteArray (*)(const std::vector<LogEntry>&);

    QLayout* buildFilters();
    QLayout* buildButtons();
    void buildTable();
    Async<> loadStored();
    Async<> exportTo(QString path, Format format);
    void applyFilter();
    void showCurrent();
    void showCount();
    void followSelection();
    void copySelected();

    Context& context_;
    LogModel* model_;
    QTableView* table_;
    QPlainTextEdit* details_;
    QLineEdit* search_;
    QComboBox* camera_;
    QComboBox* cause_;
    QComboBox* period_;
    QLabel* note_;
    Job loading_;
    Job exporting_;
};

} // namespace watchpost
