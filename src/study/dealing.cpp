#include "study/dealing.hpp"

#include <algorithm>
#include <cmath>
#include <span>

namespace howbig {
namespace {

using Hands = std::map<std::string, Size>;  // The number of each file's job.

Hands hands_of(std::span<const Cell> model, const std::vector<Cell>& earlier) {
  const std::string prefix = model.front().job + "-";
  Hands hands;
  Size last = 0;
  for (const Cell& cell : earlier) {
    if (!cell.job.starts_with(prefix)) continue;
    const Size hand = to_integer(cell.job.substr(prefix.size())).value_or(0);
    for (const std::string& file : cell.files) hands[file] = hand;
    last = std::max(last, hand);
  }
  std::vector<Size*> added;
  for (const Cell& cell : model) {
    for (const std::string& file : cell.files) {
      if (const auto [entry, is_new] = hands.try_emplace(file); is_new) {
        added.push_back(&entry->second);
      }
    }
  }
  // As many jobs as each has files. Neighbours are often alike, so they go to different ones.
  const auto jobs = static_cast<Size>(std::ceil(std::sqrt(added.size())));
  for (Size turn = 0; Size* hand : added) *hand = last + 1 + turn++ % jobs;
  return hands;
}

void deal_model(std::span<Cell> model, const std::vector<Cell>& earlier, std::vector<Cell>& dealt) {
  const Hands hands = hands_of(model, earlier);
  std::map<std::pair<Size, const Cell*>, Strings> shares;
  for (Cell& cell : model) {
    for (const std::string& file : std::exchange(cell.files, {})) {
      shares[{hands.at(file), &cell}].push_back(file);
    }
  }
  for (auto& [owner, files] : shares) {
    Cell& share = dealt.emplace_back(*owner.second);
    share.name += "-" + std::to_string(owner.first);
    share.job += "-" + std::to_string(owner.first);
    share.files = std::move(files);
  }
}

}  // namespace

std::vector<Cell> deal_files(std::vector<Cell> cells, const std::vector<Cell>& earlier) {
  std::vector<Cell> dealt;
  for (auto first = cells.begin(); first != cells.end();) {
    if (first->files.empty()) {
      dealt.push_back(std::move(*first++));
      continue;
    }
    const auto last =
        std::find_if(first, cells.end(), [&](const Cell& cell) { return cell.job != first->job; });
    deal_model({first, last}, earlier, dealt);
    first = last;
  }
  return dealt;
}

}  // namespace howbig
