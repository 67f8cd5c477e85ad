#include "camera/detect/helper/engine.h"

#include <onnx/onnx_pb.h>
#include <onnxruntime_cxx_api.h>

#include <fstream>

namespace watchpost {
namespace {

/// ONNX Runtime holds a model to the sizes that its file declares, although the layers may work at any size.
std::string readWithVariableSize(const std::string& path) {
    std::ifstream file(path, std::ios::binary);
    onnx::ModelProto model;
    if (!model.ParseFromIstream(&file) || model.graph().input_size() == 0)
        throw std::runtime_error("it is no ONNX file");
    onnx::GraphProto& graph = *model.mutable_graph();
    onnx::TensorShapeProto& shape = *graph.mutable_input(0)->mutable_type()->mutable_tensor_type()->mutable_shape();
    if (shape.dim_size() != 4)
        throw std::runtime_error("its input is no picture");
    shape.mutable_dim(2)->set_dim_param("height");
    shape.mutable_dim(3)->set_dim_param("width");
    graph.clear_value_info();
    for (onnx::ValueInfoProto& output : *graph.mutable_output())
        output.mutable_type()->mutable_tensor_type()->clear_shape();
    return model.SerializeAsString();
}

class OnnxRuntimeEngine final : public Engine {
public:
    explicit OnnxRuntimeEngine(const std::string& model) {
        Ort::SessionOptions options;
        options.SetIntraOpNumThreads(1); // Watchpost starts more helpers when it needs more cores.
        session_ = Ort::Session(environment_, model.data(), model.size(), options);
        const Ort::AllocatorWithDefaultOptions allocator;
        inputName_ = session_.GetInputNameAllocated(0, allocator).get();
        outputName_ = session_.GetOutputNameAllocated(0, allocator).get();
    }

    cv::Mat run(const cv::Mat& input) override try {
        const std::vector<std::int64_t> shape(input.size.p, input.size.p + input.dims);
        const auto memory = Ort::MemoryInfo::CreateCpu(OrtArenaAllocator, OrtMemTypeDefault);
        const auto tensor = Ort::Value::CreateTensor(memory, input.data, input.total() * input.elemSize(), shape.data(),
                                                     shape.size(), ONNX_TENSOR_ELEMENT_DATA_TYPE_FLOAT);
        const char* inputName = inputName_.c_str();
        const char* outputName = outputName_.c_str();
        output_ = std::move(session_.Run({}, &inputName, &tensor, 1, &outputName, 1).front());
        const auto form = output_.GetTensorTypeAndShapeInfo();
        if (form.GetElementType() != ONNX_TENSOR_ELEMENT_DATA_TYPE_FLOAT)
            throw std::runtime_error("its output is not of floats");
        const std::vector<std::int64_t> sizes = form.GetShape();
        return {std::vector<int>(sizes.begin(), sizes.end()), CV_32F, output_.GetTensorMutableData<float>()};
    } catch (const Ort::Exception& error) {
        throw std::runtime_error(error.what());
    }

    [[nodiscard]] std::string name() const override { return "ONNX Runtime " + Ort::GetVersionString(); }

private:
    Ort::Env environment_{ORT_LOGGING_LEVEL_FATAL};
    Ort::Session session_{nullptr};
    std::string inputName_;
    std::string outputName_;
    Ort::Value output_{nullptr};
};

} // namespace

std::unique_ptr<Engine> loadWithOnnxRuntime(const std::string& path) try {
    return std::make_unique<OnnxRuntimeEngine>(readWithVariableSize(path));
} catch (const Ort::Exception& error) {
    throw std::runtime_error(error.what());
}

} // namespace watchpost
