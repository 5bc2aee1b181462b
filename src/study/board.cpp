#include "study/board.hpp"

#include <algorithm>

#include "study/sections.hpp"
#include "study/study_file.hpp"

namespace howbig {
namespace {

Square square_of(const Layers& layers) {
  if (layers.leaves_out()) return {};
  if (layers.has_files()) return {.runs_files = true};
  return {layers.searches(),
          layers.instances() != nullptr ? layers.instances()->values : Strings()};
}

bool is_inherited_instances(const TomlEntry& entry) {
  return entry.path.back() == "instances" && entry.path.front() != "model";
}

// The keys of one model, which are at the top if the file has no model.
class RowWriter {
 public:
  RowWriter(TomlEditor& file, const Board& board, std::size_t row)
      : file_(file),
        tools_(board.tools),
        row_(row),
        section_(board.models.empty() ? Strings() : Strings{"model", board.models[row]}) {}

  void write(const std::vector<Square>& wanted) {
    const auto first = std::ranges::find_if_not(wanted, &Square::is_empty);
    const bool share_sizes = std::ranges::all_of(wanted, [&](const Square& square) {
      return square.is_empty() || square.instances == first->instances;
    });
    const bool has_none = std::ranges::any_of(
        wanted, [](const Square& square) { return square.searches && square.instances.empty(); });
    if (has_none) {
      file_.remove(path({"instances"}), section_.size());
      if (std::ranges::any_of(file_.entries(), is_inherited_instances)) {
        set_sizes({"instances"}, {});
      }
    } else if (share_sizes && first != wanted.end() && !first->runs_files) {
      set_sizes({"instances"}, first->instances);
    }
    const Sections sections = read_sections(file_.text(), "");
    for (std::size_t i = 0; i < tools_.size(); ++i) write_sizes(sections, i, wanted[i]);
    if (now() != wanted) write_search(wanted);
    if (now() != wanted) refuse("a key at the top of the file stands in the way; edit the text");
  }

 private:
  Strings path(const Strings& key) const {
    Strings whole = section_;
    whole.append_range(key);
    return whole;
  }

  std::vector<Square> now() const { return board_of(file_.text()).rows[row_]; }

  void set_sizes(const Strings& key, Strings sizes) {
    std::ranges::transform(sizes, sizes.begin(), toml_scalar);
    file_.set_array(path(key), sizes);
  }

  void write_sizes(const Sections& sections, std::size_t column, const Square& wanted) {
    const Section none;
    const Layers layers{{&sections.top, &sections.tools.at(column),
                         section_.empty() ? &none : &sections.models.at(row_)}};
    const TomlEntry* usual = layers.find("instances");
    const bool is_usual = wanted.instances == (usual != nullptr ? usual->values : Strings());
    if (wanted.is_empty() || (!is_usual && !wanted.runs_files)) {
      return set_sizes({"only", tools_[column]}, wanted.instances);
    }
    file_.remove(path({"only", tools_[column]}), section_.size());
  }

  void write_search(const std::vector<Square>& wanted) {
    Strings searchers;
    bool all_search = true;
    for (std::size_t i = 0; i < tools_.size(); ++i) {
      if (wanted[i].searches) searchers.push_back(toml_string(tools_[i]));
      all_search = all_search && (wanted[i].searches || wanted[i].is_empty());
    }
    if (!searchers.empty() && !all_search) return file_.set_array(path({"search"}), searchers);
    file_.set(path({"search"}), searchers.empty() ? "false" : "true");
  }

  TomlEditor& file_;
  const Strings& tools_;
  std::size_t row_;
  Strings section_;
};

// `only.TOOL`, and a `search` that lists it. Without a new name they lose it.
void follow_tool(TomlEditor& file, const std::string& tool,
                 const std::optional<std::string>& name) {
  for (const TomlEntry& entry : std::vector(file.entries())) {
    const Strings& path = entry.path;
    const Strings key(path.begin() + (path.size() > 2 ? 2 : 0), path.end());
    if (key == Strings{"only", tool}) {
      name ? file.rename(path, *name) : file.remove(path, path.size() - key.size());
    }
    if (key != Strings{"search"} || !entry.is_array) continue;
    Strings tools;
    for (const std::string& listed : entry.values) {
      if (listed != tool || name) tools.push_back(toml_string(listed == tool ? *name : listed));
    }
    file.set_array(path, tools);
  }
}

void check_name_is_free(const TomlEditor& file, const std::string& kind, const std::string& name) {
  if (trim(name).empty()) refuse("a {} needs a name", kind);
  if (file.find({kind, name}) != nullptr) refuse("there is a {} '{}' already", kind, name);
}

}  // namespace

Board board_of(const std::string& text) {
  Sections sections = read_sections(text, "");
  Board board;
  for (const Section& tool : sections.tools) board.tools.push_back(tool.name);
  for (const Section& model : sections.models) board.models.push_back(model.name);
  check_count_of_pairs(board.tools.size(), board.models.size(), {});
  if (sections.models.empty()) sections.models.emplace_back();
  for (const Section& model : sections.models) {
    std::vector<Square>& row = board.rows.emplace_back();
    for (const Section& tool : sections.tools) {
      row.push_back(square_of({{&sections.top, &tool, &model}}));
    }
  }
  return board;
}

void set_square(TomlEditor& file, std::size_t row, std::size_t column, const Square& wanted) {
  const Board board = board_of(file.text());
  if (row >= board.rows.size() || column >= board.tools.size()) refuse("there is no such cell");
  std::vector<Square> squares = board.rows[row];
  if (std::exchange(squares[column], wanted) != wanted) RowWriter(file, board, row).write(squares);
}

void add_section(TomlEditor& file, const Strings& section) {
  check_name_is_free(file, section.at(0), section.at(1));
  file.add_table(section);
}

void rename_section(TomlEditor& file, const Strings& section, const std::string& name) {
  if (name == section.at(1)) return;
  check_name_is_free(file, section[0], name);
  file.rename(section, name);
  if (section[0] == "tool") follow_tool(file, section[1], name);
}

void remove_section(TomlEditor& file, const Strings& section) {
  file.remove(section);
  if (section.at(0) == "tool") follow_tool(file, section.at(1), {});
}

}  // namespace howbig
