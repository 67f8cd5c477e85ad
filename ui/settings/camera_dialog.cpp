#include "ui/settings/camera_dialog.h"

#include "camera/base/address.h"
#include "camera/settings/merge.h"
#include "camera/settings/references.h"
#include "core/finally.h"
#include "ui/settings/check_list.h"
#include "ui/settings/discovery_dialog.h"
#include "ui/settings/place_editor.h"
#include "ui/settings/privacy_editor.h"
#include "ui/settings/schedule_grid.h"
#include "ui/settings/term_box.h"
#include "ui/settings/test_panel.h"
#include "ui/settings/zone_editor.h"

#include <QCheckBox>
#include <QComboBox>
#include <QDialogButtonBox>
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

QString termInWords(double days) {
    return days == 0 ? CameraDialog::tr("no limit") : CameraDialog::tr("%L1 days").arg(days);
}

void copyRecordingPage(const CameraSettings& from, CameraSettings& to) {
    std::tie(to.record, to.snapshotEvery, to.objects, to.keepDays, to.keepQuietDays, to.keepObjectsDays, to.schedule) =
        std::tie(from.record, from.snapshotEvery, from.objects, from.keepDays, from.keepQuietDays, from.keepObjectsDays,
                 from.schedule);
}

/// Where all cameras record always, and for the same terms, so does the next. No other choice is passed on, since it
/// could make the new camera record less than the owner expects.
CameraSettings newCameraAt(const Settings& station) {
    const auto choiceOf = [](const CameraSettings& one) {
        return std::tie(one.record, one.keepDays, one.keepQuietDays, one.keepObjectsDays);
    };
    CameraSettings camera;
    if (station.cameras.empty())
        return camera;
    const CameraSettings& first = station.cameras.front();
    const auto isLikeFirst = [&](const CameraSettings& one) {
        return one.origin == Origin::File && choiceOf(one) == choiceOf(first);
    };
    if (first.record == Recording::Always && std::ranges::all_of(station.cameras, isLikeFirst))
        std::tie(camera.record, camera.keepDays, camera.keepQuietDays, camera.keepObjectsDays) = choiceOf(first);
    return camera;
}

} // namespace

CameraDialog::CameraDialog(Context& context, const QString& name, QWidget* parent)
    : QDialog(parent), context_(context),
      original_(name.isEmpty() ? newCameraAt(context.station.settings()) : *context.station.settings().camera(name)),
      name_(named(new QLineEdit(name), "name")), url_(named(new QLineEdit(original_.url), "url")),
      subUrl_(named(new QLineEdit(original_.subUrl), "subUrl")), transport_(new QComboBox),
      record_(named(new QComboBox, "record")), snapshotEvery_(new QDoubleSpinBox),
      objects_(named(new CheckList, "objects", tr("Objects that count"))),
      schedule_(new ScheduleGrid(original_.schedule)),
      zones_(new ZoneEditor(original_.motion, context.station.camera(name).get(),
                            context.station.budgets[Limit::Picture])),
      places_(new PlaceEditor(context, original_.places)),
      privacy_(new PrivacyEditor(original_.privacy, original_.orientation.rotation)),
      isFormerCamera_(
          named(new QCheckBox(tr("It is the camera that had this name before, and takes over its recordings")),
                "isFormerCamera")) {
    setObjectName("cameraDialog");
    setWindowTitle(name.isEmpty() ? tr("Add camera") : tr("Edit camera"));
    tabs_ = named(new QTabWidget, "tabs", windowTitle());
    tabs_->addTab(makeScrolling(buildConnectionPage()), tr("&Connection"));
    tabs_->addTab(makeScrolling(zones_), tr("&Motion zones"));
    tabs_->addTab(makeScrolling(buildRecordingPage()), tr("&Recording"));
    tabs_->addTab(makeScrolling(places_), tr("P&laces"));
    tabs_->addTab(makeScrolling(privacy_), tr("Privac&y"));
    zones_->onPicture = [this](const QImage& picture) {
        places_->canvas().setPicture(picture);
        privacy_->setPicture(picture);
    };
    connect(rotation_, &QComboBox::currentIndexChanged, this, [this](int turns) { privacy_->setRotation(turns * 90); });
    connect(tabs_, &QTabWidget::currentChanged, this, [this](int page) {
        // A camera on the wall lends its picture, and may serve no second connection.
        const std::shared_ptr<Camera> shown = context_.station.camera(original_.name);
        const bool hasPicture = places_->canvas().hasPicture() || (shown && shown->screen(StreamKind::Watched).frame());
        privacy_->setMayBeSteered(!onvifUrl_->text().trimmed().isEmpty() && !(shown && shown->activity().lacksMotors));
        if ((page == ZonesPage || page == PlacesPage || page == PrivacyPage) && !hasPicture && !fetching_.running())
            fetching_.start("fetching a picture", fetchPicture());
    });

    auto* layout = new QVBoxLayout(this);
    layout->addWidget(tabs_, 1);
    layout->addWidget(buildDetectorWarning());
    layout->addLayout(buildButtons());
    placeWindow(this, {740, 680});
    url_->setFocus();
    isFormerCamera_->hide();
    if (name.isEmpty())
        readingNames_.start("reading the cameras' names", readFormerNames());
}

/// Whoever is given a camera may review all that was recorded under its id. A new camera therefore takes over a removed
/// camera's id only on request.
Async<> CameraDialog::readFormerNames() {
    const auto catalogue = co_await attempt(context_.station.readCatalogue({0, wallTimeNow()}, wallTimeNow()));
    if (!catalogue.ok())
        co_return;
    formerNames_ = catalogue.value()->names;
    formerNames_.removeIf([this](const QString& name) { return context_.station.settings().camera(name); });
    const auto offer = [this] { isFormerCamera_->setVisible(formerNames_.contains(name_->text().trimmed())); };
    connect(name_, &QLineEdit::textChanged, this, offer);
    offer();
}

QString CameraDialog::freeIdFor(const QString& name) const {
    const Settings& station = context_.station.settings();
    const auto isFormer = [this](const QString& id) { return formerNames_.contains(id, Qt::CaseInsensitive); };
    if (!station.cameraWithId(name) && (!isFormer(name) || isFormerCamera_->isChecked()))
        return name;
    for (int number = 2;; ++number) {
        const QString id = QString("%1 %2").arg(name.left(longestName - 4)).arg(number);
        if (station.unused(id) == id && !isFormer(id))
            return id;
    }
}

QLayout* CameraDialog::buildButtons() {
    QLayout* row = makeSaveRowThatWaits(this, [this](const SaveOutcome& done) { save(done); });
    if (!original_.name.isEmpty())
        return row;
    auto* buttons = findChild<QDialogButtonBox*>();
    QPushButton* another =
        named(buttons->addButton(tr("Save, and add anot&her"), QDialogButtonBox::AcceptRole), "addAnother");
    another->setAutoDefault(false);
    connect(buttons, &QDialogButtonBox::clicked, this,
            [this, another](QAbstractButton* button) { wantsAnother_ = button == another; });
    connect(this, &QDialog::accepted, this, [this] {
        if (wantsAnother_)
            onWantsAnother();
    });
    return row;
}

void CameraDialog::showPageFor(const Check& check) {
    const bool isOfConnection =
        check.name.startsWith("camera.") || check.name.startsWith("recording.") || check.name == "names";
    tabs_->setCurrentIndex(isOfConnection ? ConnectionPage : RecordingPage);
}

Async<> CameraDialog::fetchPicture() {
    PlaceCanvas& canvas = places_->canvas();
    if (url_->text().trimmed().isEmpty()) {
        canvas.setPlaceholder(tr("The picture comes once the camera has its address."));
        co_return;
    }
    canvas.setPlaceholder(tr("Fetching the camera's picture…"));
    const Result<Probe> probe = co_await attempt([this]() -> Async<Probe> {
        const CameraSettings camera = edited();
        co_return co_await context_.station.testCamera(camera, !camera.subUrl.isEmpty(), {960, 960});
    });
    if (probe.ok() && !probe.value().failedStep)
        zones_->setPicture(probe.value().preview);
    else
        canvas.setPlaceholder(
            tr("There is no picture: %1").arg(probe.ok() ? probe.value().reason : explain(probe.error())));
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
    form->addRow(tr("&Name"), name_);
    form->addRow(QString(), isFormerCamera_);
    form->addRow(tr("Su&b-stream"), subUrl_);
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
    if (original_.name.isEmpty() && original_.record == Recording::Always) {
        const RetentionRules rules = RetentionRules::of(context_.station.settings());
        const auto termOf = [&](Tier tier) {
            const Term term = rules.termOf(context_.station.settings().cameras.front().id(), tier);
            return termInWords(term == unlimited ? 0 : daysIn(term));
        };
        form->addRow(named(
            makeParagraph(
                tr("Like your other cameras, it will record always, and keep everything for %1 and events for %2.")
                    .arg(termOf(Tier::Everything), termOf(Tier::Events)),
                "good"),
            "inherited"));
    }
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
    camera.origin = Origin::File;
    const QString problem = context_.station.change([&](Settings& settings) {
        for (int number = 1; const OnvifChannel& channel : channels) {
            camera.name = settings.unused(QString("%1 %2").arg(name.left(longestName - 8)).arg(number++));
            camera.ownId = freeIdFor(camera.name) == camera.name ? QString() : freeIdFor(camera.name);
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
    const bool hasStationTerm = context_.station.settings().storage.keepQuietDays.has_value();
    const bool isPlainAlways = original_.record == Recording::Always && !original_.keepQuietDays && !hasStationTerm;
    record_->setCurrentIndex(isPlainAlways ? record_->findText(tr("Always"))
                                           : record_->findData(static_cast<int>(original_.record)));
    constexpr double usualQuietDays = 3;
    auto followChoice = [this, days = hasStationTerm ? -1 : usualQuietDays](int index) mutable {
        days = quietDays_->value() >= 0 ? quietDays_->value() : days; // The owner's own number is never replaced.
        quietDays_->setValue(index == 0 ? days : -1);
    };
    connect(record_, &QComboBox::currentIndexChanged, this, std::move(followChoice));
}

void CameraDialog::buildTermRows(QFormLayout* form) {
    const StorageSettings& storage = context_.station.settings().storage;
    const auto ofStation = [](std::optional<double> days) {
        return days ? tr("As the station: %1").arg(termInWords(*days)) : tr("As long as events");
    };
    quietDays_ = named(new TermBox(original_.keepQuietDays, ofStation(storage.keepQuietDays)), "quietDays");
    keepDays_ =
        named(new TermBox(original_.keepDays, ofStation(storage.keepDays.value_or(StorageSettings::usualKeepDays))),
              "keepDays");
    objectsDays_ = named(new TermBox(original_.keepObjectsDays, ofStation(storage.keepObjectsDays)), "objectsDays");
    form->addRow(tr("Keep e&verything for"), quietDays_);
    form->addRow(tr("&Keep events for"), keepDays_);
    form->addRow(tr("Keep &people and objects for"), objectsDays_);
    // Only a camera that records always has footage with no event.
    const auto followChoice = [this, form] {
        const bool recordsAlways = static_cast<Recording>(record_->currentData().toInt()) == Recording::Always;
        form->setRowVisible(quietDays_, recordsAlways || quietDays_->days());
    };
    followChoice();
    connect(record_, &QComboBox::currentIndexChanged, this, followChoice);
    connect(record_, &QComboBox::activated, this, [this](int index) {
        if (index == 0)
            quietDays_->setFocus();
    });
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
    buildTermRows(form);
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
    QLabel* lacksModel = makeLabel(tr("With no model, all motion counts. Choose one under Places."), "quiet");
    form->addRow(QString(), lacksModel);
    const auto followModel = [this, form, lacksModel] {
        form->setRowVisible(lacksModel, context_.station.settings().model.isEmpty());
    };
    followModel();
    connect(&context_.station, &Station::settingsChanged, this, followModel);
    mayBeDark_ = named(new QCheckBox(tr("It may go dark, as in a room whose &light is switched off")), "mayBeDark");
    mayBeDark_->setChecked(original_.mayBeDark);
    form->addRow(QString(), mayBeDark_);
    form->addRow(makeRow({makeLabel(tr("Record at these times")), stretch,
                          makeButton(tr("Always"), this, [this] { schedule_->fill(true); }),
                          named(makeButton(tr("Clear"), this, [this] { schedule_->fill(false); }), "clearSchedule")}));
    form->addRow(schedule_);
    forAllCameras_ = named(new QCheckBox(tr("Record like this on &all cameras, with these terms, objects and times")),
                           "forAllCameras");
    form->addRow(forAllCameras_);
    form->setRowVisible(forAllCameras_,
                        std::ranges::any_of(context_.station.settings().cameras, [this](const CameraSettings& other) {
                            return other.origin != Origin::Demo && other.name != original_.name;
                        }));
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
    const bool isNew = original_.name.isEmpty() || (original_.origin == Origin::Demo && camera.url != original_.url);
    const QString id = isNew ? freeIdFor(camera.name) : original_.id();
    camera.ownId = id == camera.name && original_.ownId.isEmpty() ? QString() : id;
    camera.access = login_->access();
    camera.schedule = schedule_->schedule();
    for (const auto& [box, days] : {std::pair{keepDays_, &camera.keepDays},
                                    {quietDays_, &camera.keepQuietDays},
                                    {objectsDays_, &camera.keepObjectsDays}}) {
        if (box->value() != days->value_or(-1))
            *days = box->days();
    }
    camera.objects = objects_->ticked();
    camera.mayBeDark = mayBeDark_->isChecked();
    camera.motion = zones_->settings();
    camera.places = places_->canvas().places();
    camera.privacy = privacy_->privacy();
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
    for (const CameraSettings& other : context_.station.settings().cameras) {
        // A disk or a server that ignores case would give two such cameras one folder.
        const bool clashes = other.name == camera.name || (other.origin != Origin::Demo &&
                                                           other.name.compare(camera.name, Qt::CaseInsensitive) == 0);
        if (camera.name != original_.name && other.name != original_.name && clashes)
            throw Fault(Fault::Step::Address, tr("another camera is called %1").arg(other.name));
    }
    const auto edit = [this, camera, newNames = places_->canvas().newNames(),
                       isForAll = forAllCameras_->isChecked()](Settings& settings) {
        mergeOrAdd(original_, camera, settings.cameras, &CameraSettings::id);
        followRenamedPlaces(settings, camera.id(), newNames);
        for (CameraSettings& other : settings.cameras) {
            if (isForAll && other.origin != Origin::Demo)
                copyRecordingPage(camera, other);
        }
    };
    change_.make(edit, done);
}

} // namespace watchpost
