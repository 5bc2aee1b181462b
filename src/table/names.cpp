#include "table/names.hpp"

#include <algorithm>
#include <cctype>

#include "base/error.hpp"
#include "table/titles.hpp"

namespace howbig {
namespace {

struct Name {
  Row* row;
  Strings numbers{};
};

// Names that differ only in their numbers. A number stands after each of the texts but the last.
struct Family {
  const Strings& texts;
  const std::vector<Name>& names;

  bool varies(std::size_t place) const {
    return std::any_of(names.begin(), names.end(), [&](const Name& name) {
      return name.numbers[place] != names.front().numbers[place];
    });
  }
  // The k of "/k:8" or " --k=8".
  std::string key(std::size_t place) const {
    const std::string& text = texts[place];
    if (!text.ends_with(':') && !text.ends_with('=')) return "";
    const std::string head = text.substr(0, text.size() - 1);
    return head.substr(head.find_last_of("/ ,[(") + 1);
  }
  // Unlike the 32 of int32.
  bool stands_alone(std::size_t place) const {
    return texts[place].empty() ||
           std::isalpha(static_cast<unsigned char>(texts[place].back())) == 0;
  }
  bool follows(std::size_t place, std::size_t size) const {
    std::map<std::string_view, std::string_view> by_size;
    return varies(place) && std::all_of(names.begin(), names.end(), [&](const Name& name) {
             return by_size.emplace(name.numbers[size], name.numbers[place]).first->second ==
                    name.numbers[place];
           });
  }
};

std::vector<std::size_t> places_of_size(const Family& family) {
  std::vector<std::size_t> places;
  for (std::size_t place = 0; place + 1 < family.texts.size(); ++place) {
    const std::string key = family.key(place);
    if (rank_as(kSizeRole, key) && family.varies(place)) return {place};
    if (!matches_any({"threads", "repeats", "iterations"}, key)) places.push_back(place);
  }
  const auto narrow = [&](auto holds) {
    if (std::none_of(places.begin(), places.end(), holds)) return false;
    std::erase_if(places, std::not_fn(holds));
    return true;
  };
  const bool varied = narrow([&](std::size_t place) { return family.varies(place); });
  const bool alone = narrow([&](std::size_t place) { return family.stands_alone(place); });
  if (!varied && (!alone || places.size() > 1)) places.clear();
  return places;
}

void take_sizes(const Family& family, std::size_t size, std::size_t from, std::size_t to) {
  std::vector<bool> follows;
  for (std::size_t place = 0; place + 1 < family.texts.size(); ++place) {
    follows.push_back(family.follows(place, size));
  }
  for (const Name& name : family.names) {
    std::string pattern = family.texts.front();
    for (std::size_t place = 0; place < name.numbers.size(); ++place) {
      const std::string other = follows[place] ? "*" : name.numbers[place];
      pattern.append(place == size ? kSizeMark : other).append(family.texts[place + 1]);
    }
    name.row->set(from, std::move(pattern));
    name.row->set(to, name.numbers[size]);
  }
}

}  // namespace

std::size_t split_names(Sheet& sheet, std::size_t column, std::optional<std::size_t> chosen) {
  std::map<Strings, std::vector<Name>> families;
  for (Row& row : sheet.rows) {
    Name name{&row};
    Strings texts(1);
    for (const char c : row.at(column)) {
      if (c < '0' || c > '9') {
        texts.back() += c;
        continue;
      }
      if (name.numbers.empty() || !texts.back().empty()) {
        name.numbers.emplace_back();
        texts.emplace_back();
      }
      name.numbers.back() += c;
    }
    families[texts].push_back(std::move(name));
  }
  const std::size_t sizes = sheet.add_column("n");
  for (const auto& [texts, names] : families) {
    const Family family{texts, names};
    std::vector<std::size_t> places = places_of_size(family);
    if (chosen && *chosen < texts.size()) places = {*chosen - 1};
    if (places.size() > 1) {
      Strings options;
      for (const std::size_t place : places) {
        options.push_back(
            fmt::format("--column {} for its {}",
                        shell_quote(fmt::format("size={}:{}", sheet.title(column), place + 1)),
                        names.back().numbers[place]));
      }
      refuse("{}: several numbers in '{}' could be the size; give {}",
             sheet.place(*names.back().row), names.back().row->at(column), join(options, ", or "));
    }
    if (!places.empty()) take_sizes(family, places.front(), column, sizes);
  }
  return sizes;
}

}  // namespace howbig
