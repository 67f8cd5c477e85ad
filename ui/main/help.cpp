#include "ui/main/help.h"

#include "ui/common/theme.h"
#include "ui/common/widgets.h"

#include <QBoxLayout>
#include <QDesktopServices>
#include <QDir>
#include <QHeaderView>
#include <QListWidget>
#include <QTextBlock>
#include <QTextBrowser>
#include <QTextTable>
#include <QTreeWidget>

namespace watchpost {
namespace {

QString readManualPage(const QString& name) {
    QFile file(":/docs/" + name);
    return file.open(QIODevice::ReadOnly) ? QString::fromUtf8(file.readAll()) : QString();
}

/// Qt lays out Markdown with no room between paragraphs or inside tables, so this function adds some.
void spaceOut(QTextDocument& document) {
    for (QTextFrame* frame : document.rootFrame()->childFrames()) {
        if (auto* table = qobject_cast<QTextTable*>(frame)) {
            QTextTableFormat format = table->format();
            format.setBorderCollapse(true);
            format.setBorderBrush(theme().line);
            format.setCellPadding(5);
            format.setTopMargin(8);
            table->setFormat(format);
        }
    }
    for (QTextBlock block = document.begin(); block.isValid(); block = block.next()) {
        QTextCursor cursor(block);
        QTextBlockFormat format = block.blockFormat();
        if (cursor.currentTable() || format.hasProperty(QTextFormat::BlockCodeFence))
            continue;
        format.setTopMargin(format.headingLevel() > 0 ? 18 : 8);
        cursor.setBlockFormat(format);
    }
}

} // namespace

KeysWindow::KeysWindow(Context& /*context*/, QWidget* parent) : QWidget(parent, Qt::Window) {
    setObjectName("keysWindow");
    setWindowTitle(tr("Keys"));
    auto* list = named(new QTreeWidget, "keyList", tr("Keys"));
    list->setColumnCount(2);
    list->setHeaderHidden(true);
    list->setRootIsDecorated(false);
    list->header()->setSectionResizeMode(QHeaderView::ResizeToContents);
    const auto addGroup = [list](const QString& title, const QList<QStringList>& keys) {
        auto* group = new QTreeWidgetItem(list, {title});
        QFont bold = list->font();
        bold.setBold(true);
        group->setFont(0, bold);
        for (const QStringList& key : keys)
            new QTreeWidgetItem(group, key);
    };
    QList<QStringList> ofActions;
    for (const QAction* action : parent->actions()) {
        if (!action->shortcut().isEmpty() && !action->text().isEmpty())
            ofActions.push_back(
                {action->shortcut().toString(QKeySequence::NativeText), action->text().remove('&').remove("…")});
    }
    addGroup(tr("The main window"), ofActions);
    addGroup(tr("The wall"),
             {{tr("Arrows"), tr("Select a camera")}, {tr("Enter"), tr("Enlarge it")}, {tr("Esc"), tr("Go back")}});
    addGroup(tr("An enlarged camera that can be steered"), {{tr("Arrows"), tr("Pan and tilt")},
                                                            {tr("I and O"), tr("Zoom the lens in or out")},
                                                            {tr("1 to 9"), tr("Go to a preset")}});
    addGroup(tr("Review"), {{"U", tr("Play the unseen visits")},
                            {"S", tr("Mark a card as seen, or as unseen")},
                            {tr("Space"), tr("Play or pause")},
                            {tr(", and ."), tr("One frame back or forward")},
                            {tr("P and N"), tr("The previous or next event")},
                            {tr("I and O"), tr("Begin or end the range here")},
                            {tr("Ctrl+G"), tr("Go to a time")},
                            {tr("Ctrl+E"), tr("Export the range")},
                            {tr("Left and Right"), tr("Move along the timeline")},
                            {tr("Up and Down"), tr("Choose a camera")},
                            {tr("Insert"), tr("Add the next camera beside it")},
                            {tr("+ and -"), tr("Zoom the timeline")}});
    list->expandAll();
    (new QVBoxLayout(this))->addWidget(list);
    addAction({}, QKeySequence::Close, this, &QWidget::close);
    placeWindow(this, {520, 760});
}

ManualWindow::ManualWindow(Context& /*context*/, QWidget* parent) : QWidget(parent, Qt::Window) {
    setObjectName("manualWindow");
    setWindowTitle(tr("Manual"));
    auto* pages = named(new QListWidget, "pages", tr("Pages"));
    auto* text = named(new QTextBrowser, "page", tr("Page"));
    QStringList names = QDir(":/docs").entryList();
    names.move(names.indexOf("getting-started.md"), 0);
    for (const QString& name : std::as_const(names))
        pages->addItem(readManualPage(name).section('\n', 0, 0).mid(2));
    pages->setFixedWidth(pages->sizeHintForColumn(0) + 24);
    text->setOpenLinks(false);

    connect(pages, &QListWidget::currentRowChanged, text, [text, names](int row) {
        // A document that is on show would be laid out again after each edit, which takes seconds.
        auto* page = new QTextDocument(text);
        page->setMarkdown(readManualPage(names.value(row)));
        page->setDocumentMargin(18);
        spaceOut(*page);
        const QPointer<QTextDocument> last = text->document();
        text->setDocument(page);
        delete last;
    });
    connect(text, &QTextBrowser::anchorClicked, pages, [pages, names](const QUrl& link) {
        if (!link.isRelative())
            QDesktopServices::openUrl(link);
        else if (names.contains(link.fileName()))
            pages->setCurrentRow(static_cast<int>(names.indexOf(link.fileName())));
    });
    pages->setCurrentRow(0);
    setLayout(makeRow({pages, text}));
    addAction({}, QKeySequence::Close, this, &QWidget::close);
    placeWindow(this, {1080, 760});
}

} // namespace watchpost
