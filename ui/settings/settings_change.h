// Makes a dialog's change of settings. If the change would delete footage, it first says how much, and asks.
#pragma once

#include "camera/contract/station.h"
#include "ui/common/widgets.h"

namespace watchpost {

class SettingsChange {
    Q_DECLARE_TR_FUNCTIONS(SettingsChange)
public:
    using Edit = std::function<void(Settings&)>;
    /// Receives what is wrong with the change, or an empty text once the change is made. The callback is not called if
    /// the owner says no.
    using Done = std::function<void(const QString& problem)>;

    /// The dialog must own this object.
    SettingsChange(Station& station, QWidget& dialog) : station_(station), dialog_(dialog) {}

    /// A change that can delete nothing is done before this call returns.
    void make(const Edit& edit, const Done& done);

private:
    Async<> measureThenAsk(RetentionRules rules, Edit edit, Done done);
    Async<> makeAndAgree(Edit edit, Done done);

    Station& station_;
    QWidget& dialog_;
    Job measuring_;
    Job agreeing_;
};

} // namespace watchpost
