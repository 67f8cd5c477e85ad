// Replacements for the layers in which OpenCV 4.6 spends half of a YOLOX run.
#pragma once

namespace watchpost {

/// Call before a model is read. It does nothing with a later OpenCV.
void registerFastLayers();

} // namespace watchpost
