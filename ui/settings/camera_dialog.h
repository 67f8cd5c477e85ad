// Adds a camera, or edits one.
#pragma once

#include "ui/common/context.h"
#include "ui/settings/login_fields.h"
#include "ui/settings/settings_change.h"

#include <QDialog>

class QCheckBox;
class QComboBox;
class QDoubleSpinBox;
class QLabel;
class QTabWidget;

namespace watchpost {

class CheckList;
class PlaceEditor;
class PrivacyEditor;
class ScheduleGrid;
class TermBox;
class ZoneEditor;

class CameraDialog final : public QDialog {
    Q_DECLARE_TR_FUNCTIONS(CameraDialog)
public:
    /// An empty name opens the dialog for a new camera.
    CameraDialog(Context& context, const QString& name, QWidget* parent);

    void showPageFor(const Check& check);

    /// The dialog calls this after it has added a camera, if the owner wants to add another.
    std::function<void()> onWantsAnother = [] {};

private:
    enum Page : std::uint8_t { ConnectionPage, ZonesPage, RecordingPage, PlacesPage, PrivacyPage };

    QLayout* buildButtons();
    Async<> fetchPicture();
    Async<> readFormerNames();
    [[nodiscard]] QString freeIdFor(const QString& name) const;
    QWidget* buildConnectionPage();
    QWidget* buildRecordingPage();
    void buildRecordChoice();
    void buildTermRows(QFormLayout* form);
    QWidget* buildDetectorWarning();
    void findCameras();
    void fillIn(const OnvifChannel& channel);
    void addChannels(const std::vector<OnvifChannel>& channels);
    void buildOrientationRow(QFormLayout* form);
    /// Throws a `Fault` if the typed address is not valid.
    CameraSettings edited();
    void save(const SaveOutcome& done);

    Context& context_;
    CameraSettings original_;
    QLineEdit* name_;
    QLineEdit* url_;
    QLineEdit* subUrl_;
    std::optional<LoginFields> login_;
    QComboBox* transport_;
    QComboBox* aspect_ = nullptr;
    QComboBox* rotation_ = nullptr;
    QCheckBox* mayBeDark_ = nullptr;
    QLineEdit* onvifUrl_ = nullptr;
    QComboBox* triggers_ = nullptr;
    QString onvifProfile_ = original_.onvifProfile;
    QComboBox* record_;
    QDoubleSpinBox* snapshotEvery_;
    CheckList* objects_;
    TermBox* keepDays_ = nullptr;
    TermBox* quietDays_ = nullptr;
    TermBox* objectsDays_ = nullptr;
    ScheduleGrid* schedule_;
    ZoneEditor* zones_;
    PlaceEditor* places_;
    PrivacyEditor* privacy_;
    QCheckBox* isFormerCamera_;
    QStringList formerNames_; ///< The removed cameras of which the station still has a record.
    QTabWidget* tabs_ = nullptr;
    QCheckBox* forAllCameras_ = nullptr;
    bool wantsAnother_ = false;
    Job fetching_;
    Job readingNames_;
    SettingsChange change_{context_.station, *this};
};

} // namespace watchpost
