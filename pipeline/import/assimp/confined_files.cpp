#include <assimp/MemoryIOWrapper.h>

#include "import/assimp/conversion.hpp"

namespace kiln::pipeline::assimp {
namespace {

class ConfinedFiles : public Assimp::IOSystem {
public:
    ConfinedFiles(std::string name, ByteSpan model, const ImportContext& context)
        : name_(std::move(name)), model_(model), context_(context) {}

    bool Exists(const char* path) const override {
        return path == name_ || !context_.sources.find_file(path, context_.name).name.empty();
    }

    char getOsSeparator() const override { return '/'; }

    Assimp::IOStream* Open(const char* path, const char* /*mode*/) override {
        ByteSpan bytes = model_;
        if (path != name_) {
            const FoundFile found = context_.sources.find_file(path, context_.name);
            if (found.name.empty()) {
                return nullptr;
            }
            warn_if_uncertain(found, "file", path, Code::LibraryAmbiguous, {}, context_.diagnostics);
            bytes = opened_.emplace_back(context_.sources.read(found.name)).bytes();
        }
        return new Assimp::MemoryIOStream(reinterpret_cast<const std::uint8_t*>(bytes.data()), bytes.size());
    }

    void Close(Assimp::IOStream* stream) override { delete stream; }

private:
    std::string name_;
    ByteSpan model_;
    const ImportContext& context_;
    std::vector<Blob> opened_;
};

} // namespace

std::unique_ptr<Assimp::IOSystem> confined_files(std::string name, ByteSpan model, const ImportContext& context) {
    return std::make_unique<ConfinedFiles>(std::move(name), model, context);
}

} // namespace kiln::pipeline::assimp
