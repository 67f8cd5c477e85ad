#include "camera/onvif/ptz_head.h"

#include "camera/onvif/profiles.h"

#include <algorithm>

namespace watchpost {
namespace {

bool turns(PtzVelocity velocity) { return velocity.pan != 0 || velocity.tilt != 0 || velocity.zoom == 0; }

QString speedOf(double share) { return QString::number(std::clamp(share, -1.0, 1.0), 'f', 2); }

} // namespace

PtzHead::PtzHead(const Address& device, const QString& certificatePin, const QString& profile,
                 const std::stop_token& stop)
    : client_(device, certificatePin, stop), profile_(profile) {
    if (!client_.offers(SoapClient::Service::Ptz))
        throw Fault(Fault::Step::Path, "this camera offers no pan, tilt or zoom over ONVIF");
    if (profile_.isEmpty())
        profile_ = withMediaService(client_, [&](SoapClient::Service service) {
            const std::vector<MediaProfile> profiles = profilesOf(client_, service, stop);
            const auto steered = std::ranges::find_if(profiles, &MediaProfile::steerable);
            return steered != profiles.end() ? steered->token : profiles.front().token;
        });
}

XmlElement PtzHead::call(const char* operation, const QString& arguments, const std::stop_token& stop) const {
    return client_.call(SoapClient::Service::Ptz, operation,
                        "<ProfileToken>" + profile_.toHtmlEscaped() + "</ProfileToken>" + arguments, stop);
}

void PtzHead::move(PtzVelocity velocity, std::chrono::seconds timeout, const std::stop_token& stop) const {
    QString axes;
    if (turns(velocity))
        axes += QString(R"(<tt:PanTilt x="%1" y="%2"/>)").arg(speedOf(velocity.pan), speedOf(velocity.tilt));
    if (velocity.zoom != 0)
        axes += QString(R"(<tt:Zoom x="%1"/>)").arg(speedOf(velocity.zoom));
    const QString move = "<Velocity>" + axes + "</Velocity>";
    const auto moveWithoutTimeout = [&] {
        call("ContinuousMove", move, stop);
        refusesTimeouts_ = true;
    };
    if (refusesTimeouts_) {
        moveWithoutTimeout();
        return;
    }
    try {
        call("ContinuousMove", move + QString("<Timeout>PT%1S</Timeout>").arg(timeout.count()), stop);
    } catch (const SoapFault&) {
        moveWithoutTimeout();
    }
}

void PtzHead::halt(PtzVelocity velocity, const std::stop_token& stop) const {
    call("Stop",
         QString("<PanTilt>%1</PanTilt><Zoom>%2</Zoom>")
             .arg(turns(velocity) ? "true" : "false", velocity.zoom != 0 ? "true" : "false"),
         stop);
}

std::vector<PtzPreset> PtzHead::presets(const std::stop_token& stop) const {
    constexpr std::size_t mostPresets = 300;
    std::vector<PtzPreset> found;
    for (const XmlElement reply = call("GetPresets", {}, stop); const XmlElement* preset : reply.all("Preset")) {
        const QString token = preset->attributes["token"];
        const QString name = preset->first("Name").text.simplified().left(100);
        if (found.size() < mostPresets)
            found.push_back({token, name.isEmpty() ? token : name});
    }
    return found;
}

void PtzHead::goTo(const QString& preset, const std::stop_token& stop) const {
    call("GotoPreset", "<PresetToken>" + preset.toHtmlEscaped() + "</PresetToken>", stop);
}

} // namespace watchpost
