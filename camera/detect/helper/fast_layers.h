// Replacements for the layers in which OpenCV 4.6 spends half of a YOLOX run.
#pragma once

namespace watchpost {

/// Call this before a model is read. It does nothing with an OpenCV later than 4.6.
void registerFastLayers();

} // namespace watchpost
