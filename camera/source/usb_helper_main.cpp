// watchpost-usb DEVICE: writes a USB camera's pictures to standard output as JPEGs, and exits with 1 if it does not
// open.
//
// It is a program of its own because OpenCV waits for the device with select(), which fails from descriptor 1,024, and
// because its videoio brings GStreamer and GDAL along, which every start would otherwise pay for in time and memory.
#include <opencv2/imgcodecs.hpp>
#include <opencv2/videoio.hpp>

#include <cstdio>

int main(int argc, char** argv) {
    cv::VideoCapture capture;
    if (argc != 2 || !capture.open(argv[1], cv::CAP_V4L2))
        return 1;
    capture.set(cv::CAP_PROP_FOURCC, cv::VideoWriter::fourcc('M', 'J', 'P', 'G'));
    capture.set(cv::CAP_PROP_FRAME_WIDTH, 1280);
    capture.set(cv::CAP_PROP_FRAME_HEIGHT, 720);
    cv::Mat picture;
    std::vector<uchar> jpeg;
    while (capture.read(picture) && cv::imencode(".jpg", picture, jpeg, {cv::IMWRITE_JPEG_QUALITY, 85})) {
        if (std::fwrite(jpeg.data(), jpeg.size(), 1, stdout) != 1 || std::fflush(stdout) != 0)
            break;
    }
    return 0;
}
