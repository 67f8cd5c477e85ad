// Getting a model in Settings, and finding its labels in Review.
#include "camera/base/files.h"
#include "tests/support/models.h"
#include "tests/ui/window_fixture.h"
#include "ui/settings/objects_page.h"

#include <QCryptographicHash>
#include <QMessageBox>
#include <QTableView>

namespace watchpost::test {
namespace {

using Labelling = WindowTest;

TEST_F(Labelling, AModelIsRefusedDownloadedCheckedAndThenLabelsEvents) {
    const QByteArray model = readWhole(tinyModel(folder));
    std::atomic<bool> tampered = true;
    const TcpServer origin([&](Connection& client) {
        client.readRequest();
        client.reply("200 OK", {}, tampered ? model.chopped(1) + '!' : model);
    });
    Driveway driveway;
    open({.limits = {{{Limit::Detect, 30s}, {Limit::Identify, 40s}}},
          .cameras = {{.name = "Porch", .url = driveway.server.url()}}});
    trigger("settings");
    auto* page = find<ObjectsPage>("objectsPage");
    find<QTabWidget>("tabs")->setCurrentWidget(page);
    writeAtomically(folder.filePath("notes.onnx"), "no model");
    click("chooseModel");
    static_cast<void>(chooseFile("notes.onnx"));
    ASSERT_EVENTUALLY(textOf("modelNote").contains("is no usable model"));

    page->offer.url = origin.url();
    page->offer.bytes = model.size();
    page->offer.sha256 = QCryptographicHash::hash(model, QCryptographicHash::Sha256).toHex();
    click("downloadModel");
    EXPECT_CONTAINS(page->findChild<QMessageBox*>()->text(), "Apache-2.0");
    EXPECT_EQ(origin.connections(), 0);
    click("confirm");
    ASSERT_EVENTUALLY(textOf("modelNote").contains("wrong SHA-256"));
    EXPECT_EQ(station->settings().model, "");
    tampered = false;
    click("downloadModel");
    click("confirm");
    ASSERT_EVENTUALLY(textOf("modelNote").contains("is in use"));
    EXPECT_EQ(readWhole(station->settings().model), model);

    for (const QRgb visitor : {Driveway::shadow, Driveway::person}) {
        const int ended = events.count("motion.end");
        driveway.visitor = visitor;
        ASSERT_TRUE(flows(15));
        ASSERT_EVENTUALLY(visitor == Driveway::shadow || events.count("object.start") == 1);
        driveway.visitor = 0;
        ASSERT_EVENTUALLY(events.count("motion.end") > ended);
    }
    openTimeline();
    const QAbstractItemModel* rows = find<QTableView>("events")->model();
    ASSERT_EVENTUALLY(rows->rowCount() == 2);
    find<QComboBox>("eventsWith")->setCurrentText("person");
    ASSERT_EVENTUALLY(rows->rowCount() == 1);
    EXPECT_CONTAINS(rows->index(0, 0).data().toString(), "Person");
}

} // namespace
} // namespace watchpost::test
