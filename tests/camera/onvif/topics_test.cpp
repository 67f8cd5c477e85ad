// What the makers' messages mean, and for how long.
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
    void take(const QByteArray& topic, const char* state, Duration at) {
        states.take(reportsIn(notification(topic, {"State", state})).at(0), start + at);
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

} // namespace
} // namespace watchpost::test
