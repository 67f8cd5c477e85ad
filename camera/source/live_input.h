// Takes a camera's packets out of an open FFmpeg input, and dates them.
#pragma once

#include "camera/base/address.h"
#include "camera/media/packet.h"

#include <stop_token>

struct AVIOContext;

namespace watchpost {

/// Blocks until it is stopped, or throws a `Fault`.
void deliverLive(AVFormatContext& input, const Address& address, PacketSink& sink, const std::stop_token& stop);
/// The same for FLV from a source of bytes. Nothing that the stream names is opened.
void deliverFlv(AVIOContext& bytes, const Address& address, PacketSink& sink, const std::stop_token& stop);

} // namespace watchpost
