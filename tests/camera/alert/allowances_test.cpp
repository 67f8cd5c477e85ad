// What a service takes from an alert, and what waits meanwhile.
#include "camera/alert/alert_queue.h"
#include "camera/alert/allowances.h"

#include <gtest/gtest.h>

namespace watchpost::test {
namespace {

TEST(DailyLimit, OfMailIsSharedAmongItsRecipients) {
    AlertSettings mail{.url = "smtp://mail.example", .to = {"a@example.org", "b@example.org"}};
    EXPECT_EQ(dailyLimitOf(mail, {.alerts = {mail}}), 125);
    mail.dailyLimit = 0;
    EXPECT_EQ(dailyLimitOf(mail, {.alerts = {mail}}), 0);
    EXPECT_EQ(dailyLimitOf({.url = "https://hook.example"}, {}), 0);
}

TEST(AttachmentBudget, StopsVideosFirstAndThenShrinksPictures) {
    using enum Message::PictureSize;
    const AlertSettings ntfy{.url = "https://ntfy.example/home", .format = AlertFormat::Ntfy};
    AttachmentBudget budget;
    budget.configure(ntfy, {.alerts = {ntfy}});
    EXPECT_TRUE(budget.hasRoomForVideo(2'000'000));
    budget.noteSent(8'000'000);
    EXPECT_FALSE(budget.hasRoomForVideo(2'000'000));
    EXPECT_EQ(budget.largestPicture(), Full);
    budget.noteSent(7'000'000);
    EXPECT_EQ(budget.largestPicture(), Small);
    budget.noteSent(3'000'000);
    EXPECT_EQ(budget.largestPicture(), None);
}

TEST(WaitingMessages, AnEndDoesNotOvertakeItsRefusedTroubleButOtherTroubleDoes) {
    const StationMode mode;
    AlertQueue queue(mode);
    queue.add({.kind = Message::Kind::Trouble, .event = {{"event", "camera.lost"}}, .notBefore = now() + 1h});
    queue.add({.kind = Message::Kind::End, .event = {{"event", "camera.live"}}});
    EXPECT_FALSE(queue.next());
    queue.add({.kind = Message::Kind::Trouble, .event = {{"event", "disk.alarm"}}});
    EXPECT_EQ(queue.next().value().message.about(), "disk.alarm");
}

TEST(WaitingMessages, NewsOfOneTroubleKeepsItsOrderAndARelapseIsNotKeptWaiting) {
    const StationMode mode;
    AlertQueue queue(mode);
    queue.add(
        {.kind = Message::Kind::Trouble, .text = "1", .event = {{"event", "camera.lost"}}, .notBefore = now() + 1h});
    queue.add({.kind = Message::Kind::End, .text = "2", .event = {{"event", "camera.live"}}});
    queue.add({.kind = Message::Kind::Trouble, .text = "3", .event = {{"event", "camera.lost"}}});
    QString order;
    while (const auto batch = queue.next()) {
        order += batch->message.text;
        queue.noteSent(*batch);
    }
    EXPECT_EQ(order.toStdString(), "123");
}

TEST(WaitingMessages, AVideoDoesNotOutlastAQuietTime) {
    StationMode mode;
    AlertQueue queue(mode);
    queue.add({.kind = Message::Kind::Clip, .cameraId = "Porch", .video = "video"});
    queue.add({.kind = Message::Kind::Clip, .cameraId = "Yard", .video = "video"});
    mode.quiets.push_back({"Porch", wallTimeNow() + 60'000});
    queue.dropFollowUpsInQuiet();
    mode.quiets.clear();
    ASSERT_EQ(queue.size(), 1);
    EXPECT_EQ(queue.next().value().message.cameraId, "Yard");
}

} // namespace
} // namespace watchpost::test
