// What is done with a range of some cameras: exporting it, or protecting it.
#pragma once

#include "ui/common/context.h"
#include "ui/review/site_footage.h"

#include <QDialog>

class QFormLayout;
class QPlainTextEdit;

namespace watchpost {

class CheckList;
class ProgressBar;
class TimeField;

struct RangeChoice {
    TimeRange range;
    QStringList cameras;
    QStringList chosen;
};

class RangeDialog : public QDialog {
    Q_DECLARE_TR_FUNCTIONS(RangeDialog)

protected:
    RangeDialog(SiteFootage& footage, const RangeChoice& choice, const QString& verb, QWidget* parent);

    /// The dialog shows any error that this work throws.
    virtual Async<> act(TimeRange range, QStringList cameras) = 0;
    /// While the work runs, rejecting only stops the work and leaves the dialog open.
    void reject() override;

    SiteFootage& footage_;
    QFormLayout* form_;
    ProgressBar* progress_;
    QPlainTextEdit* report_;

private:
    Async<> run();
    void setRunning(bool running);

    TimeField* from_;
    TimeField* to_;
    CheckList* cameras_;
    QPushButton* go_;
    QPushButton* close_;
    Job job_;
};

class ExportDialog final : public RangeDialog {
public:
    ExportDialog(SiteFootage& footage, Preferences& preferences, const RangeChoice& choice, QWidget* parent);

private:
    Async<> act(TimeRange range, QStringList cameras) override;

    Preferences& preferences_;
    QLineEdit* folder_;
};

class ProtectDialog final : public RangeDialog {
public:
    ProtectDialog(SiteFootage& footage, const RangeChoice& choice, QWidget* parent);

private:
    Async<> act(TimeRange range, QStringList cameras) override;

    QLineEdit* note_;
};

} // namespace watchpost
