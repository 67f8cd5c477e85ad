// What is done with a range of some cameras: exporting it, or protecting it.
#pragma once

#include "ui/common/context.h"
#include "ui/review/site_footage.h"

#include <QDialog>

class QCheckBox;
class QFormLayout;
class QPlainTextEdit;
class QVBoxLayout;

namespace watchpost {

class CheckList;
class ExportFolder;
class ProgressBar;
class TimeField;

struct RangeChoice {
    TimeRange range;
    QStringList cameras;
    QStringList chosen;
};

/// Runs some work on footage, and reports on it.
class WorkDialog : public QDialog {
    Q_DECLARE_TR_FUNCTIONS(WorkDialog)

protected:
    WorkDialog(SiteFootage& footage, const QString& verb, QWidget* parent);

    /// The dialog shows any error that this work throws.
    virtual Async<> work() = 0;
    /// While the work runs, rejecting only stops the work and leaves the dialog open.
    void reject() override;
    /// One export that fails does not stop the others.
    Async<> exportEach(std::vector<ExportRequest> requests);

    SiteFootage& footage_;
    QVBoxLayout* column_;
    QFormLayout* form_;
    QPlainTextEdit* report_;

private:
    Async<> run();
    void setRunning(bool running);

    ProgressBar* progress_;
    QPushButton* go_;
    QPushButton* close_;
    Job job_;
};

class RangeDialog : public WorkDialog {
protected:
    RangeDialog(SiteFootage& footage, const RangeChoice& choice, const QString& verb, QWidget* parent);

    virtual Async<> act(TimeRange range, QStringList cameras) = 0;

private:
    Async<> work() override;

    TimeField* from_;
    TimeField* to_;
    CheckList* cameras_;
};

class ExportDialog final : public RangeDialog {
public:
    ExportDialog(SiteFootage& footage, Preferences& preferences, const RangeChoice& choice, QWidget* parent);

    /// Adds a button that closes this dialog, and leads to an export of the visitor who was played.
    void offerVisitorAlone(const std::function<void()>& chosen);

private:
    Async<> act(TimeRange range, QStringList cameras) override;

    ExportFolder* folder_;
    QCheckBox* caption_;
};

class ProtectDialog final : public RangeDialog {
public:
    ProtectDialog(SiteFootage& footage, const RangeChoice& choice, QWidget* parent);

private:
    Async<> act(TimeRange range, QStringList cameras) override;

    QLineEdit* note_;
};

} // namespace watchpost
