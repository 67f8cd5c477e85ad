// What the sources that FFmpeg reads have in common: the checks of opening one, and taking out its dated packets.
#pragma once

#include "camera/base/address.h"
#include "camera/media/packet.h"

#include <stop_token>

struct AVIOContext;

namespace watchpost {

/// Throws a `Fault` if FFmpeg would silently cut the path short.
void requireShortPath(const Address& address, const char* protocol);
/// Throws a `Fault` if FFmpeg's code or complaint says that it never reached the camera.
void throwIfUnreached(int code, const QString& complaint, const Address& address);

/// Delivers the input's packets to the sink. Blocks until a stop is requested, or throws a `Fault`.
void deliverLive(AVFormatContext& input, const Address& address, PacketSink& sink, const std::stop_token& stop);
/// Works like `deliverLive`, for FLV from a source of bytes. Nothing that the stream names is opened.
void deliverFlv(AVIOContext& bytes, const Address& address, PacketSink& sink, const std::stop_token& stop);

} // namespace watchpost
