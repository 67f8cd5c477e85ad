// "Find cameras": lists ONVIF devices, or takes a typed address, and asks the device for its streams.
#pragma once

#include "camera/contract/station.h"
#include "ui/common/widgets.h"
#include "ui/settings/login_fields.h"

#include <QDialog>

class QListWidget;

namespace watchpost {

class DiscoveryDialog final : public QDialog {
    Q_DECLARE_TR_FUNCTIONS(DiscoveryDialog)
public:
    /// Receives the selected channel, or all of them.
    using Chosen = std::function<void(const std::vector<OnvifChannel>&, const Access&)>;

    /// The dialog sends nothing until the user asks.
    DiscoveryDialog(Station& station, const Access& access, Chosen chosen, QWidget* parent);

private:
    Async<> search();
    Async<> query();
    void say(const QString& text, const char* role = "quiet");

    Station& station_;
    QListWidget* devices_;
    QListWidget* channels_;
    QLineEdit* address_;
    std::optional<LoginFields> login_;
    QLabel* note_;
    std::vector<OnvifChannel> found_;
    Job job_;
};

} // namespace watchpost
