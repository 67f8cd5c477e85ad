// A station that compares an uplink's files with what it should have, and what real services answer.
#include "camera/export/range_export.h"
#include "camera/offsite/comparison.h"
#include "camera/offsite/copy_questions.h"
#include "camera/offsite/server_replies.h"
#include "camera/storage/fetched_files.h"
#include "camera/storage/ledger_reader.h"
#include "core/finally.h"
#include "tests/support/filmed.h"
#include "tests/support/run_on_loop.h"
#include "tests/support/shelf.h"
#include "tests/support/shifted_clocks.h"
#include "tests/support/station_fixture.h"

namespace watchpost::test {
namespace {

class Copies : public StationTest {
protected:
    /// Puts clips of four seconds into the data folder, the first of them an hour old.
    void plant(int count) {
        const QTemporaryDir scratch;
        Store store(folder.filePath("data"));
        const std::shared_ptr<Store> shared(&store, [](Store*) {});
        const std::vector<Packet> packets = Film{.seconds = 4}.packets(scratch);
        for (int number = 0; number < count; ++number) {
            Recorder recorder(shared, {"Porch"},
                              [this](const Recorder::News& news) { clips.push_back(news.saved.at(0)); });
            recorder.follow({.until = TimePoint::max()});
            const TimePoint first = std::chrono::steady_clock::now() - 1h + (number * 1min);
            for (Packet packet : packets) {
                packet.arrival = first + Milliseconds(std::llround(packet.stamp().value_or(0) * 1000));
                recorder.take(packet);
                recorder.work(packet.arrival);
            }
            recorder.finishClip();
        }
    }

    void startWith(std::vector<UplinkSettings> uplinks) {
        start({.station = "Home",
               .storage = {.keepDays = 0},
               .cameras = {{.name = "Porch", .url = "rtsp://127.0.0.1/", .paused = true}},
               .uplinks = std::move(uplinks)});
    }
    /// Returns once the server has confirmed each of them.
    void sendAll(int count, const UplinkSettings& uplink) {
        plant(count);
        startWith({uplink});
        ASSERT_EVENTUALLY(inState(Copy::State::Checked) == count);
    }
    void deleteLocalFiles() {
        for (const StoredFile& clip : clips)
            QFile::remove(store().pathOf(clip));
        ASSERT_EVENTUALLY(store().index.query("SELECT 1 FROM files").empty());
    }

    [[nodiscard]] UplinkSettings nas(double keepDays = 0) const {
        return {.name = "NAS", .url = shelf.url(), .live = true, .keepDays = keepDays};
    }
    [[nodiscard]] Store& store() { return *station->archive().store(); }
    [[nodiscard]] qint64 inState(Copy::State state) {
        return std::ssize(store().index.query("SELECT 1 FROM copies WHERE state = ?", {static_cast<int>(state)}));
    }
    [[nodiscard]] CoverageSpan spanOf(const StoredFile& clip) const {
        return LedgerReader(folder.filePath("data")).coverage("Porch", clip.start + 1000, clip.start + 1001).front();
    }
    Result<Exported> exportOf(TimeRange range) {
        return runOnLoop(
            attempt(station->exportRange({"Porch", range, elsewhere.filePath("out.mp4"), true}, makeProgress())));
    }
    void doubtNewest() { copies::doubtNewest(store(), "NAS"); }

    ShiftedClocks clocks;
    Shelf shelf;
    Shelf other;
    QTemporaryDir elsewhere;
    std::vector<StoredFile> clips;
};

TEST_F(Copies, FootageFromBeforeTheUplinkIsSentAndAnEmptiedServerGetsItAgain) {
    sendAll(6, nas());
    ASSERT_EVENTUALLY(runOnLoop(station->readHealth({0, 1})).uplinks.at(0).rehearsed.has_value());
    shelf.setFiles({});
    stop();
    startWith({nas()});
    ASSERT_EVENTUALLY(shelf.paths("Z.mp4").size() == 6 && shelf.paths("/settings/").size() == 2);
    for (const StoredFile& clip : clips)
        EXPECT_EQ(shelf.files()["/store/" + clip.remotePath("Home")], readWhole(store().pathOf(clip)));
}

TEST_F(Copies, AServerThatSwallowsIsToldOfAndNotFloodedAndGetsAllOnceItIsMended) {
    shelf.setQuirk([](const Request& request, bool) {
        return Shelf::Reply{request.method == "PUT" && request.target.endsWith(".mp4") ? "201 Created" : ""};
    });
    plant(4);
    startWith({nas()});
    ASSERT_EVENTUALLY(events.count("upload.done") == 8 && inState(Copy::State::Missing) == 4);
    ASSERT_EVENTUALLY(events.last("uplink.down", "reason").contains("lacks files that it had taken"));
    EXPECT_EQ(runOnLoop(station->readHealth({0, 1})).uplinks.at(0).missing, 4);
    shelf.setQuirk({});
    clocks.pass(10min);
    stop();
    startWith({nas()});
    ASSERT_EVENTUALLY(inState(Copy::State::Checked) == 4 && shelf.paths("Z.mp4").size() == 4);
}

TEST_F(Copies, ATimeOf404ErasesNothing) {
    sendAll(5, nas());
    deleteLocalFiles();
    shelf.setQuirk(
        [](const Request& request, bool) { return Shelf::Reply{request.target.endsWith(".mp4") ? "404 No" : ""}; });
    doubtNewest();
    ASSERT_EVENTUALLY(inState(Copy::State::Missing) == 5 && events.count("uplink.down") > 0);
    EXPECT_EQ(spanOf(clips[0]).state, Coverage::Deleted);
    shelf.setQuirk({});
    clocks.pass(2min);
    ASSERT_EVENTUALLY(inState(Copy::State::Checked) == 5 && events.count("uplink.up") > 0);
    EXPECT_EQ(spanOf(clips[0]).where, "NAS");
}

TEST_F(Copies, ANewAddressThatHasOurFilesIsTheSameUplink) {
    sendAll(2, nas());
    deleteLocalFiles();
    change([&](Settings& settings) { settings.uplinks = {{.name = "Attic", .url = other.url()}}; });
    ASSERT_EVENTUALLY(!other.log().filter("Z.mp4").isEmpty());
    EXPECT_EQ(spanOf(clips[0]).state, Coverage::Deleted) << "this server lacks them";
    other.setFiles(shelf.files());
    EXPECT_TRUE(station->retryUplink("Attic"));
    ASSERT_EVENTUALLY(spanOf(clips[0]).where == "Attic");
    change([&](Settings& settings) { settings.uplinks = {{.name = "Loft", .url = other.url(), .ownId = "Attic"}}; });
    ASSERT_EVENTUALLY(spanOf(clips[0]).where == "Loft");
    EXPECT_TRUE(exportOf({clips[0].start, clips[0].end}).ok());
}

TEST_F(Copies, ASecondUplinkWithTheSameFilesDoesNotPassForOneThatIsAway) {
    plant(2);
    const UplinkSettings cloud{.name = "Cloud", .url = other.url(), .live = true};
    startWith({nas(), cloud});
    ASSERT_EVENTUALLY(inState(Copy::State::Checked) == 4);
    RemoteFolder server(cloud, {});
    EXPECT_FALSE(hasFilesOf("NAS", store(), server));
    RemoteFolder sameServer({.name = "Attic", .url = shelf.url()}, {});
    EXPECT_TRUE(hasFilesOf("NAS", store(), sameServer));
}

TEST_F(Copies, ALoginThatMayNotReadStillDeletesByKeepDays) {
    shelf.setQuirk([](const Request& request, bool) {
        return Shelf::Reply{request.method == "GET" || request.method == "HEAD" ? "401 No" : ""};
    });
    plant(2);
    startWith({nas(10)});
    ASSERT_EVENTUALLY(inState(Copy::State::Unconfirmed) == 2);
    clocks.pass(11 * day);
    ASSERT_EVENTUALLY(shelf.paths("Z.mp4").isEmpty());
}

TEST_F(Copies, ANewAddressKnowsNoVersionOfTheOldBucket) {
    sendAll(1, nas());
    Copy copy = copies::newest(store(), "NAS", 1).at(0);
    copy.version = "v1";
    copies::add(store(), {copy});
    const auto versions = [&] { return copies::detailsOf(store(), copies::newest(store(), "NAS", 1).at(0)).versions; };
    EXPECT_EQ(versions(), QStringList("v1"));
    other.setFiles(shelf.files());
    change([&](Settings& settings) { settings.uplinks[0].url = other.url(); });
    ASSERT_EVENTUALLY(versions().isEmpty());
}

TEST_F(Copies, FootageThatOnlyTheUplinkHasIsProtectedAndARefusalToDeleteIsTold) {
    sendAll(3, nas(10));
    deleteLocalFiles();
    runOnLoop(station->setProtected({"Porch", {clips[0].start, clips[0].end}}, true));
    shelf.setQuirk([](const Request& request, bool) {
        return request.method == "DELETE" ? s3Error("403 No", "AccessDenied", "<Message>Object is locked.</Message>")
                                          : Shelf::Reply();
    });
    clocks.pass(11 * day);
    ASSERT_EVENTUALLY(inState(Copy::State::Undeletable) == 2 && events.count("uplink.down") > 0);
    EXPECT_CONTAINS(events.last("uplink.down", "reason"), "keep_days frees no room");
    EXPECT_CONTAINS(events.last("uplink.down", "reason"), "Object is locked");
    shelf.setQuirk({});
    EXPECT_TRUE(station->retryUplink("NAS"));
    ASSERT_EVENTUALLY(shelf.paths("Z.mp4").size() == 1 && events.count("uplink.up") > 0);
    EXPECT_EQ(spanOf(clips[0]).where, "NAS");
}

TEST_F(Copies, OnlyProtectedFootageIsSentPastTheUplinksTerm) {
    plant(3);
    clocks.pass(20h);
    startWith({nas(0.5)});
    runOnLoop(station->setProtected({"Porch", {clips[1].start, clips[1].end}}, true));
    ASSERT_EVENTUALLY(inState(Copy::State::Checked) == 1);
    EXPECT_EQ(shelf.paths("Z.mp4"), QStringList("/store/" + clips[1].remotePath("Home")));
}

TEST_F(Copies, AnExportTriesEachUplinkAndGivesWhatIsHereWithoutAny) {
    plant(2);
    startWith({nas(), {.name = "Cloud", .url = other.url(), .live = true}});
    ASSERT_EVENTUALLY(inState(Copy::State::Checked) == 4);
    const std::size_t frames = frameTimes(store().pathOf(clips[0])).size();
    QFile::remove(store().pathOf(clips[0]));
    ASSERT_EVENTUALLY(!spanOf(clips[0]).where.isEmpty());
    const Shelf::Quirk down = [](const Request&, bool) { return Shelf::Reply{"503 Busy"}; };
    for (const auto& [broken, working] : {std::pair{&shelf, &other}, {&other, &shelf}}) {
        broken->setQuirk(down);
        working->setQuirk({});
        EXPECT_EQ(frameTimes(exportOf({clips[0].start, clips[1].end}).value().path).size(), 2 * frames);
        fetchedFiles::trimTo(store().folder(), 0);
    }
    shelf.setQuirk(down);
    const Exported partly = exportOf({clips[0].start, clips[1].end}).value();
    EXPECT_EQ(frameTimes(partly.path).size(), frames);
    EXPECT_CONTAINS(partly.note, "cannot be fetched: the server answered HTTP 503");
    EXPECT_FALSE(exportOf({clips[0].start, clips[0].end}).ok());
}

TEST_F(Copies, AFetchEndsAtItsDeadline) {
    sendAll(1, nas());
    deleteLocalFiles();
    const TcpServer trickle([](Connection& client) {
        client.readRequest();
        client.send("HTTP/1.1 200 OK\r\nContent-Length: 100000000\r\n\r\n");
        while (client.send("x") && client.pause(5ms)) {
        }
    });
    const CopyCache cache{store().folder(), {{.name = "NAS", .url = trickle.url()}}, {}, 300ms};
    const Copy copy = LedgerReader(store().folder()).copiesOfFile(clips[0].path).at(0);
    EXPECT_THROW(static_cast<void>(cache.fetch(copy, makeProgress(), {})), TimeoutError);
}

TEST(Servers, ADownloadFollowsARedirectWithoutTheLogin) {
    Shelf signedLinks;
    signedLinks.setFiles({{"/store/a.mp4", "footage"}});
    signedLinks.setQuirk([](const Request& request, bool) {
        const bool isAllowed = request.method == "GET" && request.header("Authorization").isEmpty();
        return Shelf::Reply{isAllowed ? "" : "403 No"};
    });
    Shelf share;
    share.setQuirk([&](const Request&, bool) {
        return Shelf::Reply{"302 Found", "Location: " + signedLinks.url().toUtf8() + "a.mp4?signature=a%2Fb\r\n"};
    });
    for (const Auth auth : {Auth::Basic, Auth::Bearer}) {
        RemoteFolder server({.url = share.url(), .access = {"owner", "secret"}, .auth = auth}, {});
        EXPECT_EQ(server.readStart("a.mp4", 100), "footage");
        EXPECT_EQ(server.ask("a.mp4").presence, Presence::There);
        EXPECT_THROW(server.put("a.mp4", "x"), Refusal);
    }
}

TEST(Servers, A403IsNeitherAWrongLoginNorProofOfAFile) {
    Shelf bucket;
    RemoteFolder server({.url = bucket.url("s3"), .access = {"id", "key"}, .tls = false}, {});
    const auto seenAfter = [&](const char* code, bool canRead) {
        bucket.setQuirk([code](const Request&, bool) { return s3Error("403 Forbidden", code); });
        return seenIn(server.ask("a.mp4"), {}, canRead);
    };
    EXPECT_EQ(seenAfter("AccessDenied", true), Seen::Lacking);
    EXPECT_EQ(seenAfter("AccessDenied", false), Seen::Untold);
    EXPECT_EQ(seenAfter("InvalidObjectState", true), Seen::Untold);
    EXPECT_THAT([&] { seenAfter("SignatureDoesNotMatch", true); },
                testing::ThrowsMessage<Refusal>(testing::HasSubstr("rejected the login")));
}

TEST(Servers, ABucketGetsAChecksumAndIsListedPageByPage) {
    Shelf bucket;
    bucket.setQuirk([](const Request& request, bool) -> Shelf::Reply {
        if (request.method == "PUT")
            return {request.header("Content-MD5") == "kAFQmDzST7DWlj99KOF/cg==" ? "" : "400 No"};
        const bool isFirst = !request.target.contains("continuation-token=a%2Bb&");
        return {"200 OK",
                {},
                isFirst ? "<ListBucketResult><NextContinuationToken>a+b</NextContinuationToken><Contents><Key>x/a</"
                          "Key></Contents></ListBucketResult>"
                        : "<ListBucketResult><Prefix>x/</Prefix><CommonPrefixes><Prefix>x/b/</Prefix></"
                          "CommonPrefixes></ListBucketResult>"};
    });
    RemoteFolder server({.url = bucket.url("s3"), .access = {"id", "key"}, .tls = false}, {});
    EXPECT_NO_THROW(server.put("a.txt", "abc")); // RFC 1321 gives its sum.
    EXPECT_EQ(server.list("x"), QStringList({"a", "b/"}));
}

TEST(Servers, TheRegionIsReadFromTheHostsName) {
    for (const auto& [host, region] : {std::pair{"s3.eu-west-1.amazonaws.com", "eu-west-1"},
                                       {"s3.dualstack.ap-southeast-2.amazonaws.com", "ap-southeast-2"},
                                       {"s3-fips.us-gov-west-1.amazonaws.com", "us-gov-west-1"},
                                       {"s3-us-west-2.amazonaws.com", "us-west-2"},
                                       {"s3.cn-north-1.amazonaws.com.cn", "cn-north-1"},
                                       {"s3.fr-par.scw.cloud", "fr-par"},
                                       {"s3.us-west-004.backblazeb2.com", "us-west-004"},
                                       {"s3.gra.io.cloud.ovh.net", "gra"},
                                       {"nyc3.digitaloceanspaces.com", "nyc3"},
                                       {"s3.amazonaws.com", ""},
                                       {"s3.my-home.example", ""}})
        EXPECT_EQ(regionOfHost(host), region) << host;
}

TEST(Comparison, AsksAgainEverMoreRarelyAndGivesUpOnlyWhatNobodyProtects) {
    CopyFacts facts{.seen = Seen::Lacking};
    for (Milliseconds before = 0ms; facts.details.timesAbsent < 8; ++facts.details.timesAbsent) {
        EXPECT_EQ(compare(facts).kind, Remedy::Kind::AskAgain);
        EXPECT_GT(compare(facts).askAgainIn, std::exchange(before, compare(facts).askAgainIn));
    }
    facts.details.absentFor = 91 * day;
    EXPECT_EQ(compare(facts).kind, Remedy::Kind::Forget);
    facts.isProtected = true;
    EXPECT_EQ(compare(facts).kind, Remedy::Kind::AskAgain);
}

TEST(Comparison, TellsAServersOwnExpiryFromALoss) {
    const auto isExpected = [](Milliseconds sentAgo, std::optional<Milliseconds> afterOldest) {
        return compare({.seen = Seen::Lacking, .details = {.sentAgo = sentAgo, .sentAfterOldest = afterOldest}})
            .isExpected;
    };
    EXPECT_TRUE(isExpected(30 * day, -1h));
    EXPECT_FALSE(isExpected(10 * day, 20 * day)) << "older ones are still there";
    EXPECT_FALSE(isExpected(30 * day, std::nullopt)) << "nothing is left";
    EXPECT_FALSE(isExpected(5min, -1h)) << "no rule is that quick";
}

} // namespace
} // namespace watchpost::test
