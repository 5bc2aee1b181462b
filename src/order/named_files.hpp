// The files that an order names, and so depends on.
#pragma once

#include <vector>

#include "order/order.hpp"

namespace howbig {

struct NamedFile {
  enum class Role {
    executable,
    input,
    argument,
    redirection,  ///< A script in the command sends output to it.
  };
  Role role;
  std::string key;  ///< What the record calls it: target.executable or target.file.NAME.
  fs::path path;
  bool varies;  ///< From probe to probe.
};

/// The program that a probe would execute, whether or not it exists yet.
std::optional<fs::path> executable_path(const Order& order, const Bindings& bindings);

/// The regular files that exist now among the executable, the inputs, and the words of the
/// command and of --prepare. Declared output files are left out.
std::vector<NamedFile> named_files(const Order& order, const Bindings& bindings);

/// The words that a shell script visibly overwrites, or with `appending` also adds to.
Strings redirected_to(std::string_view script, bool appending);
/// The words of anything like a script.
Strings script_words(std::string_view script);

/// Relative to the order where possible, so that it survives a move of the whole tree.
std::string file_label(const Order& order, const std::string& name);

/// For looking at an order before any probe has a scratch folder.
Bindings first_bindings(const Order& order);

}  // namespace howbig
