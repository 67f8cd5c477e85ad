// What the USB module offers. It is loaded only for a USB camera, because OpenCV's videoio brings GStreamer and GDAL
// with it, which every start would otherwise pay for in time and memory.
#pragma once

#include <cstddef>

extern "C" {

/// Gets each picture as a JPEG, and returns false to stop.
using WatchpostUsbReceiver = bool (*)(void* context, const unsigned char* jpeg, std::size_t size);

/// Blocks while reading. False if the device did not open.
bool watchpostCaptureUsb(const char* device, WatchpostUsbReceiver receiver, void* context);
}
