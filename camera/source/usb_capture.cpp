#include "camera/source/usb_capture.h"

#include <opencv2/imgcodecs.hpp>
#include <opencv2/videoio.hpp>

bool watchpostCaptureUsb(const char* device, WatchpostUsbReceiver receiver, void* context) {
    cv::VideoCapture capture(device, cv::CAP_V4L2);
    if (!capture.isOpened())
        return false;
    capture.set(cv::CAP_PROP_FOURCC, cv::VideoWriter::fourcc('M', 'J', 'P', 'G'));
    capture.set(cv::CAP_PROP_FRAME_WIDTH, 1280);
    capture.set(cv::CAP_PROP_FRAME_HEIGHT, 720);
    cv::Mat picture;
    std::vector<uchar> jpeg;
    while (capture.read(picture) && cv::imencode(".jpg", picture, jpeg, {cv::IMWRITE_JPEG_QUALITY, 85})) {
        if (!receiver(context, jpeg.data(), jpeg.size()))
            break;
    }
    return true;
}
