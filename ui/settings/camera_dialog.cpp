#include "ui/settings/camera_dialog.h"

#include "camera/base/address.h"
#include "camera/settings/merge.h"
#include "ui/settings/check_list.h"
#include "ui/settings/discovery_dialog.h"
#include "ui/settings/place_editor.h"
#include "ui/settings/schedule_grid.h"
#include "ui/settings/test_panel.h"
#include "ui/settings/zone_editor.h"

#include <QCheckBox>
#include <QComboBox>
#include <QDir>
#include <QFormLayout>
#include <QLineEdit>
#include <QSpinBox>
#include <QTabWidget>

namespace watchpost {

namespace {

QString stepInWords(Fault::Step step) {
    return QStringList{CameraDialog::tr("Address"),     CameraDialog::tr("Name"),  CameraDialog::tr("Connection"),
                       CameraDialog::tr("Certificate"), CameraDialog::tr("Login"), CameraDialog::tr("Path"),
                       CameraDialog::tr("Codec")}
        .value(static_cast<int>(step), CameraDialog::tr("Video"));
}

Async<TestPanel::Finding> testStreams(CameraSettings camera, Station& station, ZoneEditor& zones) {
    TestPanel::Finding finding;
    for (const QString& url : {camera.url, camera.subUrl}) {
        if (url.isEmpty())
            continue;
        const Probe probe = co_await station.testCamera(camera, url != camera.url, {960, 960});
        const QString stream =
            finding.text.isEmpty() ? CameraDialog::tr("The stream") : CameraDialog::tr("The sub-stream");
        finding.passed = !probe.failedStep;
        finding.untrustedPin = probe.untrustedPin;
        if (probe.failedStep) {
            finding.text += "✕ " + CameraDialog::tr("%1 failed at the step “%2”: %3")
                                       .arg(stream, stepInWords(*probe.failedStep), probe.reason);
            break;
        }
        finding.preview = probe.preview;
        zones.setPicture(probe.preview);
        finding.text +=
            "✓ " +
            CameraDialog::tr("%1 works, at %2×%3.").arg(stream).arg(probe.size.width()).arg(probe.size.height()) + '\n';
    }
    co_return finding;
}

} // namespace

CameraDialog::CameraDialog(Context& context, const QString& name, QWidget* parent)
    : QDialog(parent), context_(context),
      original_(name.isEmpty() ? CameraSettings() : *context.station.settings().camera(name)),
      name_(named(new QLineEdit(name), "name")), url_(named(new QLineEdit(original_.url), "url")),
      subUrl_(named(new QLineEdit(original_.subUrl), "subUrl")), transport_(new QComboBox),
      record_(named(new QComboBox, "record")), snapshotEvery_(new QDoubleSpinBox),
      objects_(named(new CheckList, "objects", tr("Objects that count"))),
      keepDays_(named(new QDoubleSpinBox, "keepDays")), schedule_(new ScheduleGrid(original_.schedule)),
      zones_(new ZoneEditor(original_.motion, context.station.camera(name).get(),
                            context.station.budgets[Limit::Picture])),
      places_(new PlaceEditor(original_.places, !context.station.settings().model.isEmpty())) {
    setObjectName("cameraDialog");
    setWindowTitle(name.isEmpty() ? tr("Add camera") : tr("Edit camera"));
    auto* tabs = named(new QTabWidget, "tabs", windowTitle());
    tabs->addTab(makeScrolling(buildConnectionPage()), tr("&Connection"));
    tabs->addTab(makeScrolling(zones_), tr("&Motion zones"));
    tabs->addTab(makeScrolling(buildRecordingPage()), tr("&Recording"));
    tabs->addTab(makeScrolling(places_), tr("P&laces"));
    zones_->onPicture = [this](const QImage& picture) { places_->setPicture(picture); };

    auto* layout = new QVBoxLayout(this);
    layout->addWidget(tabs, 1);
    layout->addWidget(buildDetectorWarning());
    layout->addLayout(makeSaveRowThatWaits(this, [this](const SaveOutcome& done) { save(done); }));
    placeWindow(this, {740, 660});
    url_->setFocus();
}

QWidget* CameraDialog::buildDetectorWarning() {
    QLabel* warning = named(makeParagraph("▲ " + tr("The sensitivity is off, so this camera will record nothing. Raise "
                                                    "it, or set the camera to record always."),
                                          "warning"),
                            "detectorWarning");
    zones_->onSensitivityChanged = [this, warning] {
        const CameraSettings chosen{.record = static_cast<Recording>(record_->currentData().toInt()),
                                    .motion = zones_->settings(),
                                    .triggers = triggers_->currentData().toStringList()};
        warning->setHidden(chosen.recordsOn() == chosen.record);
    };
    connect(record_, &QComboBox::currentIndexChanged, this, zones_->onSensitivityChanged);
    connect(triggers_, &QComboBox::currentIndexChanged, this, zones_->onSensitivityChanged);
    warning->setParent(this); // Showing a label that has no parent would open a window.
    zones_->onSensitivityChanged();
    return warning;
}

QWidget* CameraDialog::buildConnectionPage() {
    auto* page = new QWidget;
    auto* form = new QFormLayout(page);
    url_->setPlaceholderText(tr("rtsp://…, http://…, rtmp://…, /dev/video0, or a video file"));
    subUrl_->setPlaceholderText(tr("Optional: a small stream, for the grid and for motion"));
    name_->setPlaceholderText(tr("For example, Porch"));
    name_->setMaxLength(longestName);
    transport_->addItems({tr("Whichever the camera can do"), tr("TCP (reliable)"), tr("UDP")});
    transport_->setCurrentIndex(static_cast<int>(original_.transport));
    form->addRow(makeRow({makeLabel(tr("Paste the camera's address, or look for it with ONVIF."), "quiet"), stretch,
                          named(makeButton(tr("&Find cameras…"), this, [this] { findCameras(); }), "find")}));
    form->addRow(tr("&Address"), url_);
    form->addRow(tr("Su&b-stream"), subUrl_);
    form->addRow(tr("&Name"), name_);
    login_.emplace(form, original_.access);
    form->addRow(tr("RTSP &over"), transport_);
    buildOrientationRow(form);
    onvifUrl_ = named(new QLineEdit(original_.onvifUrl), "onvifUrl");
    onvifUrl_->setPlaceholderText(tr("Optional: its ONVIF host and port, to steer it or to use its own events"));

    form->addRow(tr("ON&VIF"), onvifUrl_);
    triggers_ = named(new QComboBox, "triggers");
    triggers_->addItem(tr("Watchpost's detector"), QStringList("motion"));
    triggers_->addItem(tr("The camera's own detector, which saves this computer work"), QStringList("camera"));
    triggers_->addItem(tr("Either of them"), QStringList{"motion", "camera"});
    if (original_.usesOwnEvents())
        triggers_->setCurrentIndex(original_.triggers.contains("motion") ? 2 : 1);
    form->addRow(tr("Events be&gin with"), triggers_);
    form->addRow(new TestPanel(*login_, [this] { return testStreams(edited(), context_.station, *zones_); }));
    for (QLineEdit* url : {subUrl_, url_}) {
        if (original_.access.password.isEmpty())
            login_->takeLoginFrom(url);
        connect(url, &QLineEdit::editingFinished, this, [this, url] { login_->takeLoginFrom(url); });
    }
    return page;
}

void CameraDialog::findCameras() {
    openOwned(new DiscoveryDialog(
        context_.station, login_->access(),
        [this](const std::vector<OnvifChannel>& channels, const Access& access) {
            login_->username->setText(access.username);
            login_->password->setText(access.password);
            fillIn(channels.front());
            if (channels.size() > 1)
                addChannels(channels);
        },
        this));
}

void CameraDialog::fillIn(const OnvifChannel& channel) {
    url_->setText(channel.mainUrl);
    subUrl_->setText(channel.subUrl);
    onvifUrl_->setText(channel.onvifUrl);
    onvifProfile_ = channel.onvifProfile;
    // Using both detectors loses nothing that our own detector would find.
    if (channel.hasEvents && triggers_->currentIndex() == 0)
        triggers_->setCurrentIndex(2);
}

/// Each channel takes the rest of this form, and a number after its name. Channels added before are left out.
void CameraDialog::addChannels(const std::vector<OnvifChannel>& channels) {
    CameraSettings camera = edited();
    const QString name = name_->text().trimmed().isEmpty() ? Address::ofCamera(camera.url).label() : camera.name;
    camera.ownId.clear();
    camera.origin = Origin::File;
    const QString problem = context_.station.change([&](Settings& settings) {
        for (int number = 1; const OnvifChannel& channel : channels) {
            camera.name = settings.unused(QString("%1 %2").arg(name.left(longestName - 8)).arg(number++));
            std::tie(camera.url, camera.subUrl, camera.onvifUrl, camera.onvifProfile) =
                std::tie(channel.mainUrl, channel.subUrl, channel.onvifUrl, channel.onvifProfile);
            if (std::ranges::count(settings.cameras, camera.url, &CameraSettings::url) == 0)
                settings.cameras.push_back(camera);
        }
    });
    if (problem.isEmpty())
        accept();
    else
        findChild<QLabel*>("problem")->setText(capitalised(problem));
}

void CameraDialog::buildOrientationRow(QFormLayout* form) {
    aspect_ = named(new QComboBox, "aspect", tr("Shape of the picture"));
    aspect_->addItem(tr("As the camera says"), QSize());
    for (const QSize aspect : {QSize(16, 9), QSize(4, 3), QSize(1, 1), QSize(9, 16), original_.orientation.aspect}) {
        if (aspect_->findData(aspect) < 0)
            aspect_->addItem(QString("%1:%2").arg(aspect.width()).arg(aspect.height()), aspect);
    }
    aspect_->setCurrentIndex(aspect_->findData(original_.orientation.aspect));
    rotation_ = named(new QComboBox, "rotation", tr("Rotation"));
    rotation_->addItems({tr("Not rotated"), tr("Rotated to the right"), tr("Upside down"), tr("Rotated to the left")});
    rotation_->setCurrentIndex(original_.orientation.rotation / 90);
    form->addRow(tr("Picture"), makeRow({aspect_, rotation_}));
}

/// The first choice records always, with a term for quiet footage, so that a miss of the detector loses nothing.
void CameraDialog::buildRecordChoice() {
    for (const auto& [words, mode] :
         {std::pair{tr("Everything for some days, and events for longer"), Recording::Always},
          {tr("On motion"), Recording::Motion},
          {tr("When an object is seen"), Recording::Objects},
          {tr("Always"), Recording::Always},
          {tr("Never"), Recording::Off}})
        record_->addItem(words, static_cast<int>(mode));
    const bool isPlainAlways = original_.record == Recording::Always && !original_.keepQuietDays;
    record_->setCurrentIndex(isPlainAlways ? record_->findText(tr("Always"))
                                           : record_->findData(static_cast<int>(original_.record)));
    connect(record_, &QComboBox::currentIndexChanged, this, [this](int index) {
        constexpr double usualQuietDays = 3;
        if (index == 0 && quietDays_->value() < 0)
            quietDays_->setValue(usualQuietDays);
        else if (index != 0)
            quietDays_->setValue(-1);
    });
}

void CameraDialog::buildTermRows(QFormLayout* form) {
    quietDays_ = named(new QDoubleSpinBox, "quietDays");
    objectsDays_ = named(new QDoubleSpinBox, "objectsDays");
    for (const auto& [label, box, days] :
         {std::tuple{tr("&Keep files for"), keepDays_, original_.keepDays},
          {tr("…but footage with no e&vent for"), quietDays_, original_.keepQuietDays},
          {tr("…and &people and objects for"), objectsDays_, original_.keepObjectsDays}}) {
        box->setRange(-1, 36500);
        box->setDecimals(1);
        box->setSuffix(' ' + tr("days (0 is no limit)"));
        box->setSpecialValueText(tr("As long as the station does"));
        box->setValue(days.value_or(-1));
        form->addRow(label, box);
    }
}

QWidget* CameraDialog::buildRecordingPage() {
    auto* page = new QWidget;
    auto* form = new QFormLayout(page);
    buildRecordChoice();
    snapshotEvery_->setRange(0, toSeconds(24h * 7));
    snapshotEvery_->setDecimals(1);
    snapshotEvery_->setSuffix(" s");
    snapshotEvery_->setSpecialValueText(tr("Never"));
    snapshotEvery_->setValue(toSeconds(original_.snapshotEvery));
    form->addRow(tr("Recor&d"), record_);
    form->addRow(tr("Snapshot &every"), snapshotEvery_);
    objects_->setFlow(QListView::LeftToRight);
    objects_->setWrapping(true);
    objects_->setResizeMode(QListView::Adjust);
    objects_->setFixedHeight(fontMetrics().height() * 4);
    QStringList labels =
        original_.objects + usualLabels() + QStringList{"cat", "dog", "bird", "horse", "cow", "sheep", "bear", "boat"};
    labels.removeDuplicates();
    for (const QString& label : std::as_const(labels))
        objects_->add(label, label, original_.objects.contains(label));
    form->addRow(tr("&Objects that count"), objects_);
    if (context_.station.settings().model.isEmpty())
        form->addRow(QString(),
                     makeLabel(tr("Objects need a model: see Settings. Until then all motion counts."), "quiet"));
    buildTermRows(form);
    mayBeDark_ = named(new QCheckBox(tr("It may go dark, as in a room whose &light is switched off")), "mayBeDark");
    mayBeDark_->setChecked(original_.mayBeDark);
    form->addRow(QString(), mayBeDark_);
    form->addRow(makeRow({makeLabel(tr("Record at these times")), stretch,
                          makeButton(tr("Always"), this, [this] { schedule_->fill(true); }),
                          named(makeButton(tr("Clear"), this, [this] { schedule_->fill(false); }), "clearSchedule")}));
    form->addRow(schedule_);
    return page;
}

CameraSettings CameraDialog::edited() {
    const auto checked = [](const QLineEdit* field) {
        const Address address = Address::ofCamera(field->text());
        return address.isFile() ? QDir().absoluteFilePath(address.path) : field->text().trimmed();
    };
    CameraSettings camera = original_;
    camera.url = checked(url_);
    camera.subUrl = subUrl_->text().trimmed().isEmpty() ? QString() : checked(subUrl_);
    camera.name = name_->text().trimmed();
    if (camera.name.isEmpty())
        camera.name = context_.station.settings().freeNameFor(camera.url);
    // A camera keeps its id for life, and a new camera must not take the id of a renamed camera.
    const Settings& station = context_.station.settings();
    const bool isNew = original_.name.isEmpty() || (original_.origin == Origin::Demo && camera.url != original_.url);
    const QString id =
        isNew ? (station.cameraWithId(camera.name) ? station.unused(camera.name) : camera.name) : original_.id();
    camera.ownId = id == camera.name && original_.ownId.isEmpty() ? QString() : id;
    camera.access = login_->access();
    camera.schedule = schedule_->schedule();
    for (const auto& [box, days] : {std::pair{keepDays_, &camera.keepDays},
                                    {quietDays_, &camera.keepQuietDays},
                                    {objectsDays_, &camera.keepObjectsDays}}) {
        if (box->value() != days->value_or(-1))
            *days = box->value() < 0 ? std::nullopt : std::optional(box->value());
    }
    camera.objects = objects_->ticked();
    camera.mayBeDark = mayBeDark_->isChecked();
    camera.motion = zones_->settings();
    camera.places = places_->places();
    camera.transport = static_cast<Transport>(transport_->currentIndex());
    camera.orientation = {aspect_->currentData().toSize(), rotation_->currentIndex() * 90};
    const QString onvif = onvifUrl_->text().trimmed();
    camera.onvifUrl = onvif.isEmpty() || onvif.contains("://") ? onvif : "http://" + onvif;
    camera.onvifProfile = onvif.isEmpty() ? QString() : onvifProfile_;
    camera.triggers = triggers_->currentData().toStringList();
    if (camera.usesOwnEvents() && onvif.isEmpty())
        throw Fault(Fault::Step::Address, tr("the camera's own detector needs its ONVIF address"));
    camera.record = static_cast<Recording>(record_->currentData().toInt());
    camera.snapshotEvery = Milliseconds(std::llround(snapshotEvery_->value() * 1000));
    if (camera.origin == Origin::CommandLine || camera.url != original_.url)
        camera.origin = Origin::File;
    return camera;
}

void CameraDialog::save(const SaveOutcome& done) {
    if (url_->isModified())
        login_->takeLoginFrom(url_);
    CameraSettings camera = edited();
    if (camera.name != original_.name && context_.station.camera(camera.name))
        throw Fault(Fault::Step::Address, tr("another camera is called %1").arg(camera.name));
    change_.make(
        [this, camera](Settings& settings) { mergeOrAdd(original_, camera, settings.cameras, &CameraSettings::id); },
        done);
}

} // namespace watchpost
