#include "cli/searching.hpp"

namespace howbig {

Command run_command() {
  return {"run",
          "find and prove the largest size that fits a budget",
          {"BUDGET [OPTIONS] -- COMMAND..."},
          {"n=$(howbig run --time 60s --memory 4GiB -- ./model --philosophers {n})",
           "howbig run --time 8h --ok-exit 10,20 --out night --resume -- minisat php-{n:03}.cnf",
           "howbig run --time 1m --cwd {dir} --prepare \"cc -DN={n} $PWD/m.c\" -- ./a.out",
           "howbig run --gpu 0 --gpu-memory 95% --multiple-of 8 -- python train.py --batch {n}"},
          search_options(),
          [](const Arguments& arguments) { return start_search(arguments, kSearch); }};
}

}  // namespace howbig
