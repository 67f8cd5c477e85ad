// The uplinks, how each is doing, and the way to retry what one has refused.
#pragma once

#include "ui/context.h"

#include <QCoreApplication>
#include <QWidget>

class QTreeWidget;

namespace watchpost {

class UplinksPage final : public QWidget {
    Q_DECLARE_TR_FUNCTIONS(UplinksPage)
public:
    explicit UplinksPage(Context& context);

private:
    void timerEvent(QTimerEvent* /*event*/) override { refresh(); }
    void refresh();

    Context& context_;
    QTreeWidget* list_;
    QList<QWidget*> needSelection_;
};

} // namespace watchpost
