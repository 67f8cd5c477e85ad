#include "ui/log/log_window.h"

#include "camera/base/files.h"
#include "core/finally.h"
#include "core/thread.h"
#include "ui/log/entry_picture.h"
#include "ui/log/log_export.h"
#include "ui/log/shutdown_diagram.h"

#include <QApplication>
#include <QClipboard>
#include <QComboBox>
#include <QDateTime>
#include <QHeaderView>
#include <QLineEdit>
#include <QMenu>
#include <QPlainTextEdit>
#include <QSplitter>
#include <QStackedWidget>
#include <QTableView>

namespace watchpost {
namespace {

QStringList detailsOf(const LogEntry& entry) {
    QStringList lines{entry.sentence()};
    if (entry.repeats > 1)
        lines << LogWindow::tr("%1 times since %2.")
                     .arg(entry.repeats)
                     .arg(QDateTime::fromMSecsSinceEpoch(entry.firstTime).toString("MMM d HH:mm:ss"));
    if (!entry.outagesMs.isEmpty())
        lines.prepend(entry.outcomeOfOutages() + '.');
    lines << entry.task;
    QString indent = "    ";
    for (const CrossedScope& scope : entry.scopes) {
        const QString name = QString::fromStdString(scope.name);
        const QString left =
            scope.left && scope.budget
                ? LogWindow::tr("%1 left of %2")
                      .arg(formatDuration(std::max(*scope.left, Duration::zero())), formatDuration(*scope.budget))
                : LogWindow::tr("no deadline");
        lines << indent + "└ " + name + ": " + left +
                     (name == entry.scope ? "  ← " + LogWindow::tr("this ended the wait") : QString());
        indent += "    ";
    }
    if (!entry.wait.isEmpty())
        lines << indent + "└ " + LogWindow::tr("waiting for %1").arg(entry.wait);
    for (const QString& reached : entry.reached)
        lines << indent + "    → " + reached;
    return lines;
}

} // namespace

LogWindow::LogWindow(Context& context, QWidget* parent)
    : QWidget(parent, Qt::Window), context_(context), model_(new LogModel(this)),
      table_(named(new QTableView, "entries", tr("Cancellations"))),
      details_(named(new QPlainTextEdit, "details", tr("Details"))), picture_(new EntryPicture(context.station)),
      search_(named(new QLineEdit, "search", tr("Search"))), camera_(named(new QComboBox, "camera", tr("Camera"))),
      cause_(named(new QComboBox, "cause", tr("Cause"))), period_(named(new QComboBox, "period", tr("Time"))),
      note_(named(makeLabel({}, "quiet"), "note")), emptiness_(named(makeParagraph({}, "quiet"), "emptyLog")),
      shutdown_(new ShutdownDiagram), below_(new QStackedWidget), split_(new QSplitter(Qt::Vertical)) {
    setObjectName("logWindow");
    setWindowTitle(tr("Cancellation log"));
    buildTable();
    details_->setReadOnly(true);
    details_->setPlaceholderText(tr("Select an entry to see its deadlines, and how much time each had left."));
    auto* ofEntry = new QSplitter;
    ofEntry->addWidget(picture_);
    ofEntry->addWidget(details_);
    ofEntry->setSizes({600, 600});
    below_->addWidget(ofEntry);
    below_->addWidget(makeScrolling(shutdown_));
    split_->addWidget(table_);
    split_->addWidget(below_);
    split_->setSizes({340, 260});
    emptiness_->setAlignment(Qt::AlignCenter);
    (new QVBoxLayout(table_->viewport()))->addWidget(emptiness_);

    auto* column = new QVBoxLayout(this);
    column->addLayout(buildFilters());
    column->addWidget(split_, 1);
    column->addLayout(buildButtons());
    placeWindow(this, {1220, 720});

    addAction({}, QKeySequence::Close, this, &QWidget::close);
    connect(&context.station, &Station::logged, this, [this](const LogEntry& entry) {
        model_->put(entry);
        showCount();
    });
    connect(&context.selection, &Selection::changed, this, [this] { updateFromSelection(); });
    loading_.start("reading the log", loadStored());
}

void LogWindow::buildTable() {
    table_->setModel(model_);
    table_->setSelectionBehavior(QAbstractItemView::SelectRows);
    table_->setShowGrid(false);

    table_->setTabKeyNavigation(false);
    table_->setAlternatingRowColors(true);
    table_->verticalHeader()->hide();
    table_->verticalHeader()->setSectionResizeMode(QHeaderView::Fixed);
    table_->verticalHeader()->setDefaultSectionSize((2 * fontMetrics().lineSpacing()) + 8);
    QHeaderView* header = table_->horizontalHeader();
    header->setSectionResizeMode(LogModel::Sentence, QHeaderView::Stretch);
    header->setHighlightSections(false);
    header->setDefaultAlignment(Qt::AlignLeft);
    for (const auto& [column, sample] : {std::pair{LogModel::Time, "Dec 28 00:00:00"},
                                         {LogModel::Scope, "snapshot all timeout"},
                                         {LogModel::CauseName, "Not needed"}})
        header->resizeSection(column, fontMetrics().horizontalAdvance(sample) + 16);
    connect(table_, &QTableView::clicked, this, [this](const QModelIndex& index) {
        if (index.column() == LogModel::Time)
            toggleSteps(index);
    });
    for (const Qt::Key key : {Qt::Key_Return, Qt::Key_Space})
        table_->addAction({}, key, this, [this] { toggleSteps(table_->currentIndex()); })
            ->setShortcutContext(Qt::WidgetShortcut);
    connect(table_->selectionModel(), &QItemSelectionModel::currentRowChanged, this, &LogWindow::showCurrent);
}

QLayout* LogWindow::buildFilters() {
    search_->setPlaceholderText(tr("Search"));
    search_->setClearButtonEnabled(true);
    camera_->addItem(tr("All cameras"), QString());
    for (const CameraSettings& camera : context_.station.settings().cameras)
        camera_->addItem(camera.name, camera.name);
    cause_->addItem(tr("All causes"), QString());
    for (const QString cause : {"deadline", "failure", "user", "unneeded", "shutdown"})
        cause_->addItem(LogModel::causeInWords(cause), cause);
    for (const auto& [minutes, text] : {std::pair{0, tr("Any time")},
                                        {10, tr("Last 10 minutes")},
                                        {60, tr("Last hour")},
                                        {1440, tr("Last day")},
                                        {10080, tr("Last week")}})
        period_->addItem(text, minutes);
    connect(search_, &QLineEdit::textChanged, this, &LogWindow::applyFilter);
    for (QComboBox* box : {camera_, cause_, period_})
        connect(box, &QComboBox::currentIndexChanged, this, &LogWindow::applyFilter);
    return makeRow({search_, camera_, cause_, period_});
}

QLayout* LogWindow::buildButtons() {
    auto* exports = new QMenu(this);
    for (const auto& [text, ending, format] : {std::tuple{tr("CSV"), "csv", &logAsCsv},
                                               {tr("JSON Lines"), "jsonl", &logAsJsonLines},
                                               {tr("Trace for Perfetto"), "json", &logAsTrace}}) {
        exports->addAction(text + "…", this, [this, text, ending, format] {
            askWhereToSave(
                this, QString("cancellations.") + ending, text + " (*." + ending + ')',
                [this, format](const QString& path) { exporting_.start("exporting the log", exportTo(path, format)); });
        });
    }
    auto* exportButton = named(new QPushButton(tr("&Export")), "export");
    exportButton->setMenu(exports);
    QPushButton* copy = named(makeButton(tr("&Copy"), this, [this] { copySelected(); }), "copy");
    table_->addAction({}, QKeySequence::Copy, this, &LogWindow::copySelected)->setShortcutContext(Qt::WidgetShortcut);
    QPushButton* shutdown =
        named(makeButton(tr("&Last shutdown"), this, [this] { showLastShutdown(); }), "lastShutdown");
    return makeRow({note_, stretch, shutdown, copy, exportButton});
}

void LogWindow::showLastShutdown() {
    clearFilters();
    cause_->setCurrentIndex(cause_->findData(QString(nameOf(Cause::Shutdown))));
    table_->selectRow(0);
    if (model_->rowCount() > 0)
        split_->setSizes({160, 440});
}

Async<> LogWindow::loadStored() {
    auto stored = co_await attempt(context_.station.readLog());
    if (!stored.ok()) {
        note_->setText(tr("Earlier entries could not be read: %1").arg(explain(stored.error())));
        co_return;
    }
    model_->addStored(std::move(stored).value());
    loaded_ = true;
    showCount();
    updateFromSelection();
    if (wanted_ != 0)
        showEntry(wanted_);
}

void LogWindow::showEntry(qint64 id) {
    wanted_ = id;
    if (!loaded_)
        return;
    clearFilters();
    if (const LogEntry* entry = model_->find(id))
        model_->open(entry->partOf != 0 ? entry->partOf : id);
    if (const int row = model_->rowOf(id); row >= 0) {
        table_->setCurrentIndex(model_->index(row, 0));
        table_->scrollTo(table_->currentIndex(), QAbstractItemView::PositionAtCenter);
    } else {
        note_->setText(tr("That entry is no longer in the log, which keeps the newest %L1.").arg(LogEntry::mostKept));
    }
}

void LogWindow::clearFilters() {
    search_->clear();
    for (QComboBox* box : {camera_, cause_, period_})
        box->setCurrentIndex(0);
}

Async<> LogWindow::exportTo(QString path, Format format) {
    auto write = [path, format, entries = model_->shownEntries()] { writeAtomically(path, format(entries)); };
    const Result<> written =
        co_await attempt(waitFor(context_.station.budgets[Limit::Export], onThread("the export", std::move(write))));
    note_->setText(written.ok() ? tr("Exported to %1").arg(path) : explain(written.error()));
}

void LogWindow::applyFilter() {
    const qint64 minutes = period_->currentData().toInt();
    model_->setFilter({camera_->currentData().toString(), cause_->currentData().toString(),
                       minutes > 0 ? wallTimeNow() - (minutes * 60'000) : 0, search_->text().trimmed()});
    details_->clear();
    picture_->showEntry(0);
    below_->setCurrentIndex(0);
    showCount();
}

void LogWindow::showCount() {
    note_->setText(tr("Entries shown: %L1").arg(model_->rowCount()));
    const bool isFiltered = !search_->text().isEmpty() || camera_->currentIndex() > 0 || cause_->currentIndex() > 0 ||
                            period_->currentIndex() > 0;
    emptiness_->setText(isFiltered ? tr("No entry fits this search.")
                                   : tr("Watchpost has not had to give up on anything yet.\nA camera that stalls, a "
                                        "server that hangs, and each shutdown will be listed here."));
    emptiness_->setVisible(loaded_ && model_->rowCount() == 0);
}

void LogWindow::showCurrent() {
    if (!table_->currentIndex().isValid())
        return;
    const LogEntry entry = model_->entryAt(table_->currentIndex().row());
    QStringList lines = detailsOf(entry);
    for (const LogEntry& step : model_->stepsOf(entry.id))
        lines << QString() << detailsOf(step);
    if (entry.shutdown)
        shutdown_->setRecord(*entry.shutdown);
    below_->setCurrentIndex(entry.shutdown ? 1 : 0);
    picture_->showEntry(entry.id);
    details_->setPlainText(lines.join('\n'));
    if (context_.station.camera(entry.camera))
        context_.selection.select(entry.camera);
}

void LogWindow::toggleSteps(const QModelIndex& index) {
    if (!index.isValid())
        return;
    if (const qint64 id = model_->entryAt(index.row()).id; !model_->stepsOf(id).empty())
        model_->open(id == model_->opened() ? 0 : id);
}

void LogWindow::updateFromSelection() {
    const QString& camera = context_.selection.camera();
    const QModelIndex current = table_->currentIndex();
    if (camera.isEmpty() || (current.isValid() && model_->entryAt(current.row()).camera == camera))
        return;
    for (int row = 0; row < model_->rowCount(); ++row) {
        if (model_->entryAt(row).camera == camera) {
            table_->setCurrentIndex(model_->index(row, 0));
            return;
        }
    }
}

void LogWindow::copySelected() {
    QStringList lines;
    for (const QItemSelectionRange& range : table_->selectionModel()->selection()) {
        for (int row = range.top(); row <= range.bottom(); ++row)
            lines << model_->index(row, LogModel::Time).data().toString().section('\n', 0, 0) + "  " +
                         model_->index(row, LogModel::Sentence).data().toString();
    }
    QApplication::clipboard()->setText(lines.join('\n'));
}

} // namespace watchpost
