// What the makers' messages mean, and for how long.
#include "camera/trigger/cross_check.h"
#include "camera/trigger/reported_states.h"
#include "tests/support/onvif_events.h"
#include "tests/support/waiting.h"

#include <gmock/gmock.h>

namespace watchpost::test {
namespace {

std::vector<CameraReport> reportsIn(const QByteArray& message) {
    return reportsOf(XmlElement::parse(message).first("NotificationMessage"));
}

QString summaryOf(const QByteArray& message) {
    QStringList parts;
    for (const CameraReport& report : reportsIn(message))
        parts << report.text + ' ' + std::array{"off", "on", "pulse"}.at(static_cast<int>(report.state));
    return parts.join(", ");
}

TEST(Topics, OfEachMakerMeanWhatTheirCamerasSaw) {
    const std::vector<std::tuple<QByteArray, QByteArrayList, QString>> messages{
        // Hikvision and Dahua
        {"tns1:VideoSource/MotionAlarm", {"State", "true"}, "motion on"},
        {"tns1:RuleEngine/CellMotionDetector/Motion//.", {"IsMotion", "false"}, "motion off"},
        {"tns1:RuleEngine/LineDetector/Crossed", {"ObjectId", "1"}, "line crossed pulse"},
        {"tns1:RuleEngine/FieldDetector/ObjectsInside", {"IsInside", "true"}, "object on"},
        {"tns1:RuleEngine/TamperDetector/Tamper", {"IsTamper", "true"}, "tampering on"},
        {"tns1:VideoSource/ImageTooDark/ImagingService", {"State", "true"}, "that it is too dark to see on"},
        // Reolink
        {"tns1:RuleEngine/MyRuleDetector/PeopleDetect", {"State", "true"}, "person on"},
        {"tns1:RuleEngine/MyRuleDetector/VehicleDetect", {"State", "false"}, "vehicle off"},
        {"tns1:RuleEngine/MyRuleDetector/DogCatDetect", {"State", "true"}, "animal on"},
        {"tns1:RuleEngine/MyRuleDetector/Visitor", {"State", "true"}, "doorbell on"},
        {"tns1:RuleEngine/MyRuleDetector/Non_Motor_VehicleDetect", {"State", "true"}, "two-wheeler on"},
        // Bosch
        {"tns1:IVA/EnteringField/Country_lane", {"State", "true"}, "object on"},
        {"tns1:IVA/CrossingLine/Person_gate", {"State", "false"}, "line crossed off"},
        // Wired sensors
        {"tns1:Device/Trigger/DigitalInput", {"LogicalState", "true"}, "alarm input on"},
        {"tns1:Device/tnsaxis:IO/Port", {"state", "1"}, "alarm input on"},
        {"tns1:Acme/Badger", {"State", "true"}, "Acme/Badger pulse"},
        // Tapo
        {"tns1:RuleEngine/PeopleDetector/People", {"IsPeople", "true"}, "person on"},
        {"tns1:RuleEngine/TPSmartEventDetector/TPSmartEvent",
         {"IsVehicle", "true", "IsPet", "false"},
         "vehicle on, animal off"},
        // Axis
        {"tnsaxis:CameraApplicationPlatform/VMD/Camera1Profile1", {"active", "1"}, "motion on"},
        {"tnsaxis:CameraApplicationPlatform/ObjectAnalytics/Device1Scenario1",
         {"active", "1", "classTypes", "human"},
         "object on, person pulse"},
        {"tns1:VideoSource/tnsaxis:Tampering", {"tampering", "1"}, "tampering on"},
        // These are not about the picture.
        {"tns1:Device/Trigger/Relay", {"LogicalState", "active"}, ""},
        {"tns1:Monitoring/ProcessorUsage", {"Value", "1"}, ""},
        {"tns1:RuleEngine/CountAggregation/Counter", {"Count", "7"}, ""},
        {"tns1:AudioAnalytics/Audio/DetectedSound", {"IsSoundDetected", "true"}, ""}};
    for (const auto& [topic, data, meaning] : messages)
        EXPECT_EQ(summaryOf(notification(topic, data)), meaning) << topic.toStdString();
}

TEST(Topics, TheLastLineThatWasCrossedIsNoNewsToANewSubscription) {
    EXPECT_EQ(summaryOf(notification("tns1:RuleEngine/LineDetector/Crossed", {"ObjectId", "4"}, "Initialized")), "");
}

class Reported : public testing::Test {
protected:
    void take(const QByteArray& topic, const char* state, Duration at, const QByteArray& operation = "Changed") {
        states.take(reportsIn(notification(topic, {"State", state}, operation)).at(0), start + at);
    }
    [[nodiscard]] std::size_t activitiesAt(Duration at) const { return states.activities(start + at).size(); }

    ReportedStates states;
    TimePoint start{1h};
};

TEST_F(Reported, MotionUnderTwoTopicsIsOneEventUntilBothHaveEnded) {
    take("tns1:VideoSource/MotionAlarm", "true", 0s);
    take(OnvifEvents::motionTopic, "true", 1s);
    take(OnvifEvents::motionTopic, "true", 2s);
    EXPECT_EQ(activitiesAt(2s), 1U);
    take(OnvifEvents::motionTopic, "false", 3s);
    EXPECT_EQ(activitiesAt(4s), 1U);
    take("tns1:VideoSource/MotionAlarm", "false", 5s);
    EXPECT_EQ(activitiesAt(5s), 0U);
    EXPECT_FALSE(states.needsSecondLook(start + 5s));
}

TEST_F(Reported, MotionThatNeverEndsLapsesWhileOurOwnDetectorLooks) {
    take(OnvifEvents::motionTopic, "true", 0s);
    EXPECT_FALSE(states.needsSecondLook(start + 5s));
    EXPECT_EQ(activitiesAt(19s), 1U);
    EXPECT_EQ(activitiesAt(21s), 0U);
    EXPECT_TRUE(states.needsSecondLook(start + 15s) && states.needsSecondLook(start + 25s));
    EXPECT_FALSE(states.needsSecondLook(start + 30s));
}

TEST_F(Reported, MotionThatBeginsAndEndsInOneAnswerIsSeen) {
    take(OnvifEvents::motionTopic, "true", 0s);
    take(OnvifEvents::motionTopic, "false", 0s);
    EXPECT_EQ(activitiesAt(0s), 1U);
    EXPECT_EQ(activitiesAt(2s), 0U);
}

TEST_F(Reported, MotionThatTheCameraConfirmsGoesOn) {
    take(OnvifEvents::motionTopic, "true", 0s);
    EXPECT_FALSE(states.needsConfirming(start + 5s));
    for (Duration at = 10s; at <= 2min; at += 10s) {
        EXPECT_TRUE(states.needsConfirming(start + at));
        EXPECT_EQ(activitiesAt(at), 1U);
        take(OnvifEvents::motionTopic, "true", at, "Initialized");
    }
}

TEST_F(Reported, ACameraThatTellsOfEndsIsNotBelievedIdleOrSeeingUntilItDoes) {
    const QByteArray tampering = "tns1:RuleEngine/TamperDetector/Tamper";
    for (const char* state : {"false", "true"}) {
        take(OnvifEvents::motionTopic, state, 0s);
        take(tampering, state, 0s);
    }
    EXPECT_TRUE(states.needsSecondLook(start + 1h) && states.blindness(start + 1h));
    take(OnvifEvents::motionTopic, "false", 1h);
    take(tampering, "false", 1h);
    EXPECT_FALSE(states.needsSecondLook(start + 1h) || states.blindness(start + 1h));
}

TEST_F(Reported, AnInputThatIsOnAtRestIsSetOffByOpeningAndEndsSoonAfterClosing) {
    const QByteArray input = "tns1:Device/Trigger/DigitalInput";
    take(input, "true", 0s, "Initialized");
    EXPECT_EQ(activitiesAt(0s), 0U);
    take(input, "false", 9s);
    EXPECT_EQ(activitiesAt(9s), 1U);
    take(input, "true", 15s);
    take(input, "true", 22s, "Initialized");
    EXPECT_EQ(activitiesAt(22s), 0U);
}

TEST_F(Reported, AStuckStateHidesNoOtherTopicAndIsLeftToLapse) {
    const QByteArray stuck = "tns1:VideoSource/MotionAlarm";
    const CameraReport other = reportsIn(notification(OnvifEvents::motionTopic, {"State", "true"})).at(0);
    take(stuck, "true", 0s);
    EXPECT_FALSE(states.isNewBesideHeld(other, start + 1s)) << "that is the same motion";
    for (Duration at = 10s; at <= 6min; at += 10s) {
        take(stuck, "true", at, "Initialized");
        EXPECT_EQ(states.isNewBesideHeld(other, start + at), at >= 20s && at < 5min + 20s);
    }
    EXPECT_EQ(activitiesAt(6min), 0U);
    take(stuck, "true", 7min);
    EXPECT_EQ(activitiesAt(7min), 1U);
}

TEST_F(Reported, TamperingThatIsNeverEndedLapsesAndTheNextIsAnEventAgain) {
    const QByteArray tampering = "tns1:RuleEngine/TamperDetector/Tamper";
    take(tampering, "false", 0s, "Initialized");
    take(tampering, "true", 5s);
    EXPECT_FALSE(states.blindness(start + 130s));
    take(tampering, "true", 131s);
    EXPECT_EQ(activitiesAt(131s), 1U);
}

class CameraSilence : public testing::Test {
protected:
    /// The camera is heard each second, and a keyframe is compared each fifth. Returns how much was vouched for.
    Duration pass(int seconds, bool somebodyWalks, bool isReported = false) {
        Duration vouched{};
        for (int second = 1; second <= seconds; ++second) {
            time += 1s;
            CrossCheck::Picture picture;
            if (check.needsOurDetector(time) && somebodyWalks)
                picture.moved.add({time - 1s, time});
            else if (!check.needsOurDetector(time) && second % 5 == 0)
                (somebodyWalks ? picture.changed : picture.alike).add({time - 5s, time});
            if (isReported)
                check.noteReporting(time);
            check.noteHeard({time - 1s, time});
            for (const Interval& one : check.check(picture, time))
                vouched += one.length();
        }
        return vouched;
    }

    CrossCheck check;
    TimePoint time{1h};
};

TEST_F(CameraSilence, IsEvidenceWhereThePictureAgreesOrTheCameraReports) {
    EXPECT_EQ(pass(60, false), 60s);
    EXPECT_EQ(pass(60, true, true), 60s);
    EXPECT_FALSE(check.needsOurDetector(time));
}

TEST_F(CameraSilence, IsNoEvidenceFromTheLastStillKeyframeUntilTheCameraReportsAgain) {
    pass(60, false);
    EXPECT_EQ(pass(60, true), 0s);
    EXPECT_TRUE(check.isDeaf());
    EXPECT_EQ(pass(600, false), 0s);
    pass(5, true, true);
    EXPECT_FALSE(check.needsOurDetector(time));
}

TEST_F(CameraSilence, OverOneChangeIsDoubtedAndThenBelievedAgain) {
    EXPECT_EQ(pass(5, true) + pass(55, false), 53s);
    EXPECT_FALSE(check.needsOurDetector(time));
}

} // namespace
} // namespace watchpost::test
